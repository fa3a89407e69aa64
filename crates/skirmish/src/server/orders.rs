//! Checks orders, and turns them into Wayline's.

use crate::game::*;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_wayline::prelude::*;

/// One at a time, so that each sees what the one before has changed.
#[derive(Event)]
struct Given {
    order: Order,
    seat: Seat,
    /// Who is told of a refusal.
    sender: ClientId,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (hear_clients, hear_bots).chain().after(ServerSystems::Receive)).add_observer(obey);
}

fn hear_clients(
    mut orders: ResMut<Messages<FromClient<Order>>>,
    seats: Query<&Seat, With<AuthorizedClient>>,
    mut commands: Commands,
) {
    for FromClient { client_id: sender, message: order } in orders.drain() {
        if let Some(&seat) = sender.entity().and_then(|client| seats.get(client).ok()) {
            commands.trigger(Given { order, seat, sender });
        }
    }
}

fn hear_bots(mut bots: Query<(&Seat, &Player, &mut Bot)>, board: Board, time: Res<Time>, mut commands: Commands) {
    for (&seat, _, mut bot) in bots.iter_mut().filter(|(_, player, _)| **player == Player::Bot) {
        for order in bot.think(&board, seat, time.delta()) {
            commands.trigger(Given { order, seat, sender: ClientId::Server });
        }
    }
}

fn obey(on: On<Given>, board: Board, navigation: Navigation, mut commands: Commands) {
    if let Err(message) = check(&on.order, on.seat, &board, &navigation) {
        return commands.server_trigger(ToClients { targets: SendTargets::Single(on.sender), message });
    }
    match on.order.clone() {
        Order::Move(units, goal) => commands.trigger(GroupMove::new(units, PathRequest::to_cell(goal).or_nearest())),
        Order::Halt(units) => units.into_iter().for_each(|entity| commands.trigger(Halt { entity })),
        Order::Barricade(cell) => {
            let obstacle = (NavObstacle::default(), Transform::from_translation(cell.as_vec2().extend(0.0)));
            commands.spawn((Replicated, Barricade(rules::BARRICADE_LIFE), on.seat, Spot(cell), obstacle));
        }
    }
}

fn refuse_if(is_wrong: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_wrong { Err(refusal) } else { Ok(()) }
}

fn check(order: &Order, seat: Seat, board: &Board, navigation: &Navigation) -> Result<(), Refusal> {
    let (arena, map) = board.arena_in_play().zip(navigation.only_map()).ok_or(Refusal::NotNow)?;
    let terrain = |cell: UVec2| arena.grid().get(cell).ok_or(Refusal::OffTheMap);
    let check_units = |units: &[Entity]| {
        refuse_if(units.len() > rules::LARGEST_SQUAD.into(), Refusal::TooLarge)?;
        let mut owners = units.iter().map(|&unit| board.owner(unit).ok_or(Refusal::Gone));
        owners.try_for_each(|owner| refuse_if(owner? != seat, Refusal::NotYours))
    };
    match *order {
        Order::Move(ref units, goal) => terrain(goal).and_then(|_| check_units(units)),
        Order::Halt(ref units) => check_units(units),
        Order::Barricade(cell) => {
            let is_taken = terrain(cell)?.is_wall() || board.barricades().any(|other| other == cell);
            refuse_if(board.barricades_left(seat) == 0, Refusal::NoBarricadeLeft)?;
            refuse_if(is_taken || map.occupant(cell).is_some() || arena.camps().contains(&cell), Refusal::Occupied)?;
            refuse_if(arena.beacons().iter().any(|&beacon| rules::is_at_beacon(cell, beacon)), Refusal::AtBeacon)?;
            // Barricades placed since the last tick are not on the grid yet.
            let is_cut_off = |&place: &UVec2| {
                map.would_cut(board.barricades().chain([cell]), &PathQuery::new(place, arena.beacons()[0]))
            };
            refuse_if(arena.camps().iter().chain(arena.beacons()).any(is_cut_off), Refusal::WouldSeal)
        }
    }
}
