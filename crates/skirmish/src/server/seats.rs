//! Hands seats from bots to clients, and back.

use crate::{
    game::{Bot, Player, PlayerName, Score, Seat},
    net::{Hello, Rejection, VERSION, Verdict},
};
use bevy::prelude::*;
use bevy_replicon::prelude::*;

/// Who last left a seat. Coming back under that name, they get it again.
#[derive(Component, Default)]
struct LastPlayer(Option<PlayerName>);

pub(super) fn empty(seat: Seat) -> impl Bundle {
    (Replicated, seat, Player::Bot, Score::default(), Bot::new(seat.0.into()), LastPlayer::default())
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, greet.after(ServerSystems::Receive)).add_observer(vacate);
}

fn greet(
    mut hellos: MessageReader<FromClient<Hello>>,
    mut players: Query<(&Seat, &mut Player, &LastPlayer)>,
    protocol: Res<ProtocolHash>,
    mut commands: Commands,
) {
    for FromClient { client_id, message: hello } in hellos.read() {
        let Some(client) = client_id.entity() else { continue };
        let mut take_seat = || {
            if (hello.version, hello.protocol) != (VERSION, *protocol) {
                return Err(Rejection::OtherVersion);
            }
            let name: PlayerName = hello.name.parse().map_err(|_| Rejection::BadName)?;
            let free = players.iter_mut().filter(|(_, player, _)| **player == Player::Bot);
            let best = free.min_by_key(|&(&seat, _, last)| (last.0.as_ref() != Some(&name), last.0.is_some(), seat));
            let (&seat, mut player, _) = best.ok_or(Rejection::Full)?;
            info!("{name} joined as {seat}");
            *player = Player::Client(name);
            Ok(seat)
        };
        let verdict = take_seat();
        match verdict {
            Ok(seat) => _ = commands.entity(client).insert((AuthorizedClient, seat)),
            Err(rejection) => info!("turned a client away: {rejection}"),
        }
        commands.server_trigger(ToClients { targets: SendTargets::Single(*client_id), message: Verdict(verdict) });
    }
}

fn vacate(
    on: On<Remove, ConnectedClient>,
    clients: Query<&Seat>,
    mut players: Query<(&Seat, &mut Player, &mut LastPlayer)>,
) {
    if let Ok(left) = clients.get(on.entity)
        && let Some((seat, mut player, mut last)) = players.iter_mut().find(|(seat, ..)| *seat == left)
        && let Player::Client(name) = std::mem::replace(&mut *player, Player::Bot)
    {
        info!("{name} left, and a bot plays {seat}");
        last.0 = Some(name);
    }
}
