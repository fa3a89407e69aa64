//! Measures the server with four clients and 1,000 units: `cargo run --release -p skirmish --example load`.

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use skirmish::{
    client::Connection,
    game::{Board, Order, Score, Trail, rules},
    rehearsal::{Conditions, FRAME, Table},
    server::Settings,
};
use std::time::Duration;

const SIDE: u32 = 160;
const PARTY: usize = 25;
const MEASURED: Duration = Duration::from_secs(60);

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
enum Units {
    Moving,
    Idle,
}

/// Rooms with wide doors, roads through them, and mud.
fn map() -> String {
    let symbol = |x: u32, y: u32| match (x, y) {
        (20, 20) => 'A',
        (140, 140) => 'B',
        (20, 140) => 'C',
        (140, 20) => 'D',
        (60, 60) => '*',
        _ if x % 40 == 20 || y % 40 == 20 => '=',
        _ if (x.is_multiple_of(40) && y % 20 > 7) || (y.is_multiple_of(40) && x % 20 > 7) => '#',
        _ if (x / 5 * 7 + y / 5 * 3).is_multiple_of(11) => ',',
        _ => '.',
    };
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| symbol(x, y)).chain(['\n'])).collect()
}

/// Sends a party somewhere far as soon as a few of it have come to rest.
fn keep_moving(
    board: Board,
    connection: Res<Connection>,
    trails: Query<&Trail>,
    wanted: Res<Units>,
    mut frame: Local<u64>,
    mut orders: MessageWriter<Order>,
) {
    *frame += 1;
    let own = board.soldiers().filter(|&(_, seat, _)| Some(seat) == connection.seat()).map(|(unit, ..)| unit);
    let Some(own) = frame.is_multiple_of(8).then(|| own.collect::<Vec<_>>()) else { return };
    let Some(party) = own.chunks(PARTY).cycle().nth(*frame as usize / 8 % 10) else { return };
    let mut rng = fastrand::Rng::with_seed(*frame * 4 + connection.seat().map_or(0, |seat| seat.0.into()));
    if *wanted == Units::Idle {
        orders.write(Order::Halt(party.to_vec()));
    } else if trails.iter_many(party).filter(|trail| trail.0.is_empty()).count() > 2 {
        orders.write(Order::Move(party.to_vec(), UVec2::new(rng.u32(..SIDE), rng.u32(..SIDE))));
    }
}

fn measure(table: &mut Table, network: &str, units: Units) {
    table.clients.iter_mut().for_each(|(client, _)| _ = client.insert_resource(units));
    table.run(Duration::from_secs(15));
    let sent = |table: &Table| table.clients.iter().map(|(_, relay)| relay.bytes_from_server()).sum::<usize>();
    let before = sent(table);
    let mut ticks = Vec::new();
    let mut walking = 0;
    let mut states = table.server.world_mut().query::<&NavState>();
    for _ in 0..MEASURED.div_duration_f32(rules::TICK).round() as u32 {
        ticks.push((0..rules::TICK.as_millis() / FRAME.as_millis()).map(|_| table.step()).sum::<Duration>());
        walking += states.iter(table.server.world()).filter(|state| state.activity() == Activity::Walking).count();
    }
    ticks.sort();
    let [median, slow, worst] = [50, 99, 100].map(|rank| ticks[(ticks.len() - 1) * rank / 100].as_secs_f32() * 1e3);
    let rate = (sent(table) - before) as f32 / table.clients.len() as f32 / MEASURED.as_secs_f32() / 1e3;
    let walking = walking / ticks.len();
    assert!(table.clients.iter().all(|(client, _)| client.world().resource::<Connection>().seat().is_some()));
    println!("| {network} | {units:?} | {walking} | {median:.1} | {slow:.1} | {worst:.1} | {rate:.2} |");
}

fn main() -> Result {
    println!("| Network | Units | Walking, mean | Tick: median ms | 99th percentile | Worst | KB/s to a client |");
    println!("|---|---|---|---|---|---|---|");
    let fair = Conditions { delay: Duration::from_millis(25), ..default() };
    for (network, conditions) in [("loopback", default()), ("25 ms each way", fair), ("poor", Conditions::POOR)] {
        let map = Some(map().parse()?);
        let target = Some(Score(u32::MAX));
        let mut table = Table::open(Settings { seats: 4, squad: rules::LARGEST_SQUAD, map, target, ..default() })?;
        for name in ["One", "Two", "Three", "Four"] {
            table.join(name, conditions)?.add_systems(Update, keep_moving);
        }
        [Units::Moving, Units::Idle].into_iter().for_each(|units| measure(&mut table, network, units));
    }
    Ok(())
}
