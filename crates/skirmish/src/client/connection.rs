//! Joins a server, and says how the connection stands.

use super::{
    glide,
    knocking::{self, Knocking},
};
use crate::{
    game::{PlayerName, Seat},
    net::{self, Hello, JoinCode, PlayerKey, Rejection, VERSION, Verdict, transport},
};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::{
    RenetClient,
    netcode::{NetcodeClientTransport, NetcodeDisconnectReason},
};
use std::{io, net::SocketAddr};

/// All that it takes to join a server.
#[derive(Resource, Clone)]
#[allow(missing_docs)]
pub struct Invitation {
    pub server: SocketAddr,
    pub code: JoinCode,
    pub name: PlayerName,
}

/// How the connection stands.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Connection {
    /// The server has not answered yet.
    Connecting,
    /// This client commands a seat.
    Seated(Seat),
    /// It is over.
    Lost(Loss),
}

impl Connection {
    /// The seat that this client commands.
    pub fn seat(self) -> Option<Seat> {
        if let Self::Seated(seat) = self { Some(seat) } else { None }
    }
}

/// Why there is no connection.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Loss {
    #[error("no answer from {0}: no server of this version is running there, or its port is closed")]
    NoAnswer(SocketAddr),
    #[error("the join code is wrong for the server at {0}, which makes a new one each time that it starts")]
    WrongCode(SocketAddr),
    #[error("{0} knows the join code, but is not the server that made it")]
    Impostor(SocketAddr),
    #[error(transparent)]
    Rejected(Rejection),
    #[error("the server closed the connection")]
    Closed,
    #[error("the server stopped answering")]
    Silent,
}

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
