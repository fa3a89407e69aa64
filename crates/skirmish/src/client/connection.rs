//! Joins a server, and follows the connection.

use super::{
    glide,
    knocking::{self, Knocking},
    standing::{Connection, Invitation, Loss},
};
use crate::net::{self, Hello, PlayerKey, Rejection, VERSION, Verdict, transport};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::{
    RenetClient,
    netcode::{NetcodeClientTransport, NetcodeDisconnectReason},
};
use std::io;

impl Invitation {
    /// Makes an app a client of that server. It needs Bevy's `StatesPlugin`, which is in `DefaultPlugins`.
    pub fn accept(self, app: &mut App) -> io::Result<()> {
        self.accept_with(PlayerKey::stored(), app)
    }

    /// The same, with another key than the [stored](PlayerKey::stored) one.
    pub fn accept_with(self, key: PlayerKey, app: &mut App) -> io::Result<()> {
        app.insert_resource(Knocking::new(&self, key)?)
            .insert_resource(self)
            .insert_resource(Connection::Connecting)
            .add_plugins((net::plugin, glide::plugin))
            .add_systems(OnEnter(ClientState::Connected), say_hello)
            .add_systems(PreUpdate, knocking::knock.after(ClientSystems::Receive).run_if(resource_exists::<Knocking>))
            .add_systems(
                PreUpdate,
                notice_loss.after(ClientSystems::Receive).run_if(resource_exists::<NetcodeClientTransport>),
            )
            .add_observer(hear_verdict);
        app.insert_resource(RenetClient::new(transport::client_config(app)));
        Ok(())
    }
}

fn say_hello(invitation: Res<Invitation>, protocol: Res<ProtocolHash>, mut hellos: MessageWriter<Hello>) {
    hellos.write(Hello { version: VERSION, protocol: *protocol, name: invitation.name.to_string() });
}

fn hear_verdict(on: On<Verdict>, mut connection: ResMut<Connection>, mut client: ResMut<RenetClient>) {
    *connection = on.0.map_or_else(|rejection| Connection::Lost(Loss::Rejected(rejection)), Connection::Seated);
    if connection.seat().is_none() {
        client.disconnect();
    }
}

fn notice_loss(
    transport: Res<NetcodeClientTransport>,
    invitation: Res<Invitation>,
    mut connection: ResMut<Connection>,
) {
    use NetcodeDisconnectReason::*;
    if let Some(reason) = transport.disconnect_reason().filter(|_| !matches!(*connection, Connection::Lost(_))) {
        *connection = Connection::Lost(match reason {
            ConnectionRequestTimedOut | ConnectTokenExpired => Loss::NoAnswer(invitation.server),
            ConnectionDenied => Loss::Rejected(Rejection::Full),
            ConnectionTimedOut | ConnectionResponseTimedOut => Loss::Silent,
            DisconnectedByServer | DisconnectedByClient => Loss::Closed,
        });
    }
}
