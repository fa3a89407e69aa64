//! Limits what a connection can make the server do. It looks at bytes, before anything is decoded.

use super::port::Port;
use crate::{
    game::{Refusal, Seat},
    net::{ClientChannel, MANOEUVRE_CHANNEL},
};
use bevy::prelude::*;
use bevy_replicon::{prelude::*, shared::backend::connected_client::NetworkId};

use std::time::Duration;

/// A connection that has no seat after this long is closed. That also leaves a rejection time to get through.
pub const TIME_TO_GREET: Duration = Duration::from_secs(5);
/// How many orders a client may give at once.
pub const ORDER_BURST: u32 = 20;
/// After a burst, it may give one in this time.
const ORDER_INTERVAL: Duration = Duration::from_millis(100);
/// A client that goes on for this many orders beyond its allowance is disconnected.
const FLOOD: u32 = 200;
/// The largest squad fits, at up to ten bytes a unit.
const ORDER_BYTES: usize = 2560;
const HELLO_BYTES: usize = 256;

#[derive(Component, Default)]
struct Conduct {
    age: Duration,
    greeting: Greeting,
    /// Each order adds an interval, and time takes it away.
    debt: Duration,
    /// A client hears of one fault a frame, so that a flood earns no flood in return.
    fault: Option<Refusal>,
}

/// How long ago a client was last heard from.
#[derive(Component, Default)]
pub(super) struct Silence(pub(super) Duration);

#[derive(Default, PartialEq)]
enum Greeting {
    #[default]
    Awaited,
    Heard,
}

pub(super) fn plugin(app: &mut App) {
    let screens = (screen_hellos, screen_orders, judge_conduct).chain();
    app.add_observer(|on: On<Add, ConnectedClient>, mut commands: Commands| {
        commands.entity(on.entity).insert((Conduct::default(), Silence::default()));
    })
    .add_systems(PreUpdate, screens.after(ServerSystems::ReceivePackets).before(ServerSystems::Receive));
}

fn screen(messages: &mut ServerMessages, channel: usize, mut admits: impl FnMut(Entity, usize) -> bool) {
    let admitted = messages.drain_received(channel).filter(|(client, bytes)| admits(*client, bytes.len()));
    for (client, bytes) in admitted.collect::<Vec<_>>() {
        messages.insert_received(client, channel, bytes);
    }
}

fn screen_hellos(mut messages: ResMut<ServerMessages>, mut clients: Query<&mut Conduct>) {
    screen(&mut messages, ClientChannel::Hello.into(), |client, length| {
        let before = clients.get_mut(client).map(|mut own| std::mem::replace(&mut own.greeting, Greeting::Heard));
        before == Ok(Greeting::Awaited) && length <= HELLO_BYTES
    });
}

fn screen_orders(mut messages: ResMut<ServerMessages>, mut clients: Query<(&mut Conduct, Has<AuthorizedClient>)>) {
    let mut admits = |client: Entity, length: usize| {
        let Ok((mut conduct, is_authorized)) = clients.get_mut(client) else { return false };
        conduct.debt += ORDER_INTERVAL;
        let fault = match length {
            _ if conduct.debt > ORDER_INTERVAL * ORDER_BURST => Refusal::TooFast,
            0..=ORDER_BYTES => return is_authorized,
            _ => Refusal::TooLarge,
        };
        conduct.fault = Some(fault);
        false
    };
    for channel in [ClientChannel::Order.into(), MANOEUVRE_CHANNEL] {
        screen(&mut messages, channel, &mut admits);
    }
}

fn judge_conduct(
    mut clients: Query<(Entity, &NetworkId, &mut Conduct, &mut Silence, Has<Seat>)>,
    port: Res<Port>,
    time: Res<Time<Real>>,
    mut disconnects: MessageWriter<DisconnectRequest>,
    mut commands: Commands,
) {
    for (client, id, mut conduct, mut silence, is_seated) in &mut clients {
        silence.0 = port.silence_of(id.get()).unwrap_or(silence.0);

        let is_flooding = conduct.debt > ORDER_INTERVAL * (ORDER_BURST + FLOOD);
        if is_flooding || (!is_seated && conduct.age > TIME_TO_GREET) {
            disconnects.write(DisconnectRequest { client });
        } else if let Some(message) = conduct.fault.take() {
            commands.server_trigger(ToClients { targets: SendTargets::Single(client.into()), message });
        }
        conduct.age += time.delta();
        conduct.debt = conduct.debt.saturating_sub(time.delta());
    }
}
