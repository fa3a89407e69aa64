//! Hands seats from bots to clients, and back.

use super::{gate::Silence, port::Port};
use crate::{
    game::{Bot, Contest, Player, PlayerName, Score, Seat, Stage},
    net::{Hello, Pass, Rejection, VERSION, Verdict},
};
use bevy::prelude::*;
use bevy_replicon::{prelude::*, shared::backend::connected_client::NetworkId};

use std::time::Duration;

/// A game that is running is heard from many times in this.
const CRASHED: Duration = Duration::from_secs(1);
/// By then, a connection that was dead when its player came back has been silent for long enough.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Who a client is. It is on the connection from its greeting on.
#[derive(Component, Clone, PartialEq)]
struct Identity {
    name: PlayerName,
    pass: Option<Pass>,
}

/// How long a client has waited for a seat.
#[derive(Component, Default)]
struct Waited(Duration);

/// Who had a seat before its bot.
#[derive(Component, Default)]
enum LastPlayer {
    #[default]
    Nobody,
    /// They are preferred, by name.
    Left(PlayerName),
    /// It is theirs alone, until the match is decided.
    CutOff(Box<Identity>),
}

/// How well a seat that a bot plays suits a client, from the best on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Kept,
    Familiar,
    Unused,
    Another,
}

impl LastPlayer {
    fn fit(&self, client: &Identity) -> Option<Fit> {
        match self {
            Self::CutOff(owner) => (**owner == *client).then_some(Fit::Kept),
            Self::Left(name) if *name == client.name => Some(Fit::Familiar),
            Self::Nobody => Some(Fit::Unused),
            Self::Left(_) => Some(Fit::Another),
        }
    }
}

pub(super) fn empty(seat: Seat) -> impl Bundle {
    (Replicated, seat, Player::Bot, Score::default(), Bot::new(seat.0.into()), LastPlayer::default())
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (greet, release_seats, seat_clients).chain().after(ServerSystems::Receive))
        .add_observer(vacate);
}

fn answer(commands: &mut Commands, client: Entity, verdict: Result<Seat, Rejection>) {
    commands.entity(client).remove::<Waited>();
    match verdict {
        Ok(seat) => _ = commands.entity(client).insert((AuthorizedClient, seat)),
        Err(rejection) => info!("turned a client away: {rejection}"),
    }
    commands.server_trigger(ToClients { targets: SendTargets::Single(client.into()), message: Verdict(verdict) });
}

fn greet(
    mut hellos: MessageReader<FromClient<Hello>>,
    ids: Query<&NetworkId>,
    protocol: Res<ProtocolHash>,
    port: Res<Port>,
    mut commands: Commands,
) {
    for FromClient { client_id, message: hello } in hellos.read() {
        let Some((client, id)) = client_id.entity().and_then(|client| Some((client, ids.get(client).ok()?))) else {
            continue;
        };
        if (hello.version, hello.protocol) != (VERSION, *protocol) {
            answer(&mut commands, client, Err(Rejection::OtherVersion));
        } else if let Ok(name) = hello.name.parse() {
            let pass = port.pass_of(id.get());
            commands.entity(client).insert((Identity { name, pass }, Waited::default()));
        } else {
            answer(&mut commands, client, Err(Rejection::BadName));
        }
    }
}

fn seat_clients(
    mut waiting: Query<(Entity, &Identity, &mut Waited)>,
    seated: Query<(Entity, &Identity, &Silence), With<Seat>>,
    mut players: Query<(&Seat, &mut Player, &LastPlayer)>,
    time: Res<Time<Real>>,
    mut disconnects: MessageWriter<DisconnectRequest>,
    mut commands: Commands,
) {
    for (client, identity, mut waited) in &mut waiting {
        waited.0 += time.delta();
        // The same player is seated already: in a game that has crashed, or in a second window.
        let twins = seated.iter().filter(|&(_, other, _)| other == identity);
        match twins.max_by_key(|(.., silence)| silence.0) {
            Some((twin, _, silence)) if silence.0 >= CRASHED => {
                disconnects.write(DisconnectRequest { client: twin });
                continue;
            }
            Some(_) if waited.0 < LONGEST_WAIT => continue,
            _ => {}
        }
        let free = players.iter_mut().filter(|(_, player, _)| **player == Player::Bot);
        let fitting = free.filter_map(|(&seat, player, last)| Some((last.fit(identity)?, seat, player)));
        let verdict = fitting.min_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1))).map(|(_, seat, mut player)| {
            info!("{} joined as {seat}", identity.name);
            *player = Player::Client(identity.name.clone());
            seat
        });
        answer(&mut commands, client, verdict.ok_or(Rejection::Full));
    }
}

fn vacate(
    on: On<Remove, ConnectedClient>,
    clients: Query<(&Seat, &Identity, &Silence)>,
    mut players: Query<(&Seat, &mut Player, &mut LastPlayer)>,
) {
    if let Ok((left, identity, silence)) = clients.get(on.entity)
        && let Some((seat, mut player, mut last)) = players.iter_mut().find(|(seat, ..)| *seat == left)
    {
        info!("{} left, and a bot plays {seat}", identity.name);
        *player = Player::Bot;
        *last = if silence.0 >= CRASHED {
            LastPlayer::CutOff(Box::new(identity.clone()))
        } else {
            LastPlayer::Left(identity.name.clone())
        };
    }
}

fn release_seats(contest: Single<&Contest>, mut seats: Query<&mut LastPlayer>) {
    for mut last in seats.iter_mut().filter(|_| matches!(contest.stage, Stage::Won(..) | Stage::Waiting)) {
        if let LastPlayer::CutOff(owner) = &*last {
            *last = LastPlayer::Left(owner.name.clone());
        }
    }
}
