//! Checks orders, and turns them into Wayline's.

use crate::game::*;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_wayline::prelude::*;

/// One at a time, so that each sees what the one before has changed.
#[derive(Event)]
struct Given<T> {
    order: T,
    seat: Seat,
    /// Who is told of a refusal.
    sender: ClientId,
}

pub(super) fn plugin(app: &mut App) {
    let hear = (hear_clients::<Order>, hear_clients::<Manoeuvre>, hear_bots).chain();
    app.add_systems(PreUpdate, hear.after(ServerSystems::Receive)).add_observer(obey).add_observer(manoeuvre);
}

fn hear_clients<T: Message>(
    mut orders: ResMut<Messages<FromClient<T>>>,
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
        if let Some(order) = bot.defend(&board, seat) {
            commands.trigger(Given { order, seat, sender: ClientId::Server });
        }
    }
}

fn obey(on: On<Given<Order>>, board: Board, navigation: Navigation, mut commands: Commands) {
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

fn manoeuvre(on: On<Given<Manoeuvre>>, board: Board, mut commands: Commands) {
    match group_move(&on.order, on.seat, &board) {
        Ok(group) => commands.trigger(group),
        Err(message) => commands.server_trigger(ToClients { targets: SendTargets::Single(on.sender), message }),
    }
}

fn group_move(manoeuvre: &Manoeuvre, seat: Seat, board: &Board) -> Result<GroupMove, Refusal> {
    let arena = board.arena_in_play().ok_or(Refusal::NotNow)?;
    match *manoeuvre {
        Manoeuvre::Form { ref units, shape, at, towards } => {
            arena.grid().get(at.cell()).ok_or(Refusal::OffTheMap)?;
            check_units(units, seat, board)?;
            let request = PathRequest::to_world(at.point()).or_nearest().in_formation(shape.formation().keeping_pace());
            let facing = (towards.point() - at.point()).extend(0.0);
            Ok(GroupMove::new(units.clone(), if towards == at { request } else { request.facing(facing) }))
        }
        Manoeuvre::Engage { ref units, target } => {
            board.owner(target).ok_or(Refusal::Gone)?;
            check_units(units, seat, board)?;
            let request = PathRequest::follow(target).at_least(*rules::RANGE.start()).within(*rules::RANGE.end());
            Ok(GroupMove::new(units.iter().copied().filter(|&unit| unit != target), request.in_sight().taking_turns()))
        }
    }
}

fn check_units(units: &[Entity], seat: Seat, board: &Board) -> Result<(), Refusal> {
    refuse_if(units.len() > rules::LARGEST_SQUAD.into(), Refusal::TooLarge)?;
    let mut owners = units.iter().map(|&unit| board.owner(unit).ok_or(Refusal::Gone));
    owners.try_for_each(|owner| refuse_if(owner? != seat, Refusal::NotYours))
}

fn refuse_if(is_wrong: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_wrong { Err(refusal) } else { Ok(()) }
}

fn check(order: &Order, seat: Seat, board: &Board, navigation: &Navigation) -> Result<(), Refusal> {
    let (arena, map) = board.arena_in_play().zip(navigation.only_map()).ok_or(Refusal::NotNow)?;
    let terrain = |cell: UVec2| arena.grid().get(cell).ok_or(Refusal::OffTheMap);
    match *order {
        Order::Move(ref units, goal) => terrain(goal).and_then(|_| check_units(units, seat, board)),
        Order::Halt(ref units) => check_units(units, seat, board),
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
