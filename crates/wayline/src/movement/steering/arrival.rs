//! How a body's way ends: on its point, beside its target, or at the edge of those who were there first.

use super::{
    body::{Aim, WallContact},
    pilot::{Berth, EndInSight, Errand, Flight, Hold, Sight, Unrest},
    progress::Progress,
    ranges::{self, Closing, is_still},
    scene::Scene,
    settings::Driver,
    sight::{self, View},
    tuning::{
        CRAWL, LONGEST_UNREST, MOST_EVICTIONS, MOST_NUDGES, NEAR_ITS_PLACE, NEAR_THE_POINT, PASSED, ROUNDING,
        SETTLE_AFTER, SKIRT_AFTER, SKIRT_UNTIL, TOUCHING, WORTH_SKIRTING,
    },
};
use crate::{
    Reach,
    agents::{Place, Quarry, Slot, lifecycle, routing},
    movement::encounters::{COVERED_CELL_RADIUS, WALKER_RADIUS},
    space::Cell,
};
use glam::Vec2;

/// Beyond this, a body that has seen its point need not work it out afresh.
const FAR_FROM_THE_END: f32 = 2.0;
/// Its cosine and sine.
const TWELFTH_OF_A_TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);

/// The point that a body's corridor leads to.
fn end_point(scene: &Scene, slot: Slot) -> Vec2 {
    let agent = &scene.agents[slot];
    let centre = scene.middle(slot, agent.corridor().destination().unwrap_or(agent.cell()));
    match (agent.assignment(), scene.fleet.pilots[slot].berth) {
        (Some(order), _) => {
            let given = order
                .end_point()
                .filter(|_| agent.stops_anywhere())
                .map(|point| scene.walls(slot).fit(scene.fleet.plane.point(point), centre));
            given.or_else(|| ranges::point_of_post(scene, slot, centre)).unwrap_or(centre)
        }
        (None, Berth::On(point)) => point,
        (None, Berth::WhereItStops) => centre,
    }
}

/// The aim of a body whose carrot is the end of its corridor.
pub(super) fn approach(scene: &mut Scene, slot: Slot) -> Aim {
    match ranges::close_in(scene, slot) {
        Some(Closing::Under(aim)) => return aim,
        Some(Closing::Done(target)) => {
            scene.agents.targets_mut().note_caught_up(slot);
            finish(scene, slot, Berth::WhereItStops, Some(target));
            return Aim::Nowhere;
        }
        None => {}
    }
    let (position, carrot) = (scene.position(slot), scene.carrot(slot));
    if let Sight::Good { end: EndInSight::Seen(end), .. } = scene.fleet.pilots[slot].sight
        && position.distance(end) > FAR_FROM_THE_END
    {
        return Aim::StopOn(end);
    }
    let end = end_point(scene, slot);
    let has_order = scene.agents[slot].has_order();
    if has_order && is_on(scene, slot, end) && !is_at_edge(scene, slot, end) {
        finish(scene, slot, Berth::On(end), None);
        return Aim::StopOn(end);
    }
    let is_in_cell = scene.fleet.bodies[slot].start == scene.agents[slot].cell();
    let is_in_sight = is_in_cell || position.distance(carrot) < PASSED || sight::sees_end(scene, slot, end);
    if is_in_sight { Aim::StopOn(end) } else { Aim::Through(carrot) }
}

/// Whether a body stands on a point, or as near as it is going to get.
fn is_on(scene: &Scene, slot: Slot, point: Vec2) -> bool {
    let body = &scene.fleet.bodies[slot];
    let distance = scene.position(slot).distance(point);
    let can_stop = body.driver == Driver::Caller || body.velocity.length() <= 2.0 * body.acceleration * body.slice;
    let is_held_back = scene.has_stalled(slot, SETTLE_AFTER)
        && body.velocity.length() < CRAWL * body.speed
        && body.aim.point() == Some(point);
    (distance <= body.tolerance() && can_stop) || (distance <= NEAR_THE_POINT && is_held_back)
}

/// The target of a pursuer that has no place of its own to go to.
fn quarry_of(scene: &Scene, slot: Slot) -> Option<Quarry> {
    scene
        .agents
        .targets()
        .quarry_of(slot)
        .filter(|_| scene.agents[slot].assignment().is_none_or(|order| order.place().is_none()))
}

/// What a body with an order would gather round, if it could get no nearer.
pub(super) fn gathering_point(scene: &Scene, slot: Slot) -> Vec2 {
    let quarry = quarry_of(scene, slot);
    quarry.map_or_else(|| end_point(scene, slot), |quarry| scene.fleet.plane.point(quarry.middle))
}

/// Whether another agent rests on the point that a body is bound for, or has gathered round it.
pub(super) fn was_there_first(scene: &Scene, slot: Slot, point: Vec2, other: Slot) -> bool {
    let agent = &scene.agents[other];
    if agent.has_order() || (agent.makes_way_for(&scene.agents[slot]) && scene.agents.leader_of(other) == Some(slot)) {
        return false;
    }
    let overlaps = |rest: Vec2, radius: f32| {
        rest.distance(point) < radius + scene.fleet.bodies[slot].radius - NEAR_THE_POINT / 2.0
    };
    if !agent.is_steered() {
        let home = scene.agents.homes().of(other).unwrap_or(agent.cell());
        let radius = if agent.is_large() { COVERED_CELL_RADIUS } else { WALKER_RADIUS };
        return agent
            .extent()
            .cells(home, scene.grid.size())
            .any(|cell| overlaps(scene.fleet.plane.centre(cell), radius));
    }
    let (pilot, radius) = (&scene.fleet.pilots[other], scene.fleet.bodies[other].radius);
    match (pilot.gathering, pilot.berth) {
        (Some(gathering), _) => overlaps(gathering, radius),
        (None, Berth::On(berth)) => overlaps(berth, radius),
        (None, Berth::WhereItStops) => overlaps(scene.position(other), radius),
    }
}

/// Whether a solid body touches an agent that was at a point first.
fn is_at_edge(scene: &Scene, slot: Slot, point: Vec2) -> bool {
    let mut is_at_edge = false;
    let reach = scene.fleet.bodies[slot].radius + TOUCHING;
    let place =
        |other: Slot| if scene.agents[other].is_steered() { scene.position(other) } else { scene.carrot(other) };
    scene.occupants(slot, scene.position(slot), reach, |other| {
        is_at_edge |= was_there_first(scene, slot, point, other) && !scene.walls(slot).is_fenced_from(place(other))
    });
    is_at_edge && scene.agents[slot].is_solid()
}

/// Ends the way of a body that those who were there first have brought to a stop.
pub(super) fn join_gathering(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    if !scene.agents[slot].is_solid() || !scene.has_stalled(slot, SKIRT_AFTER) {
        return None;
    }
    let position = scene.position(slot);
    let point = gathering_point(scene, slot);
    let quarry = quarry_of(scene, slot).filter(|_| scene.agents[slot].has_order());
    let is_in_range = quarry.is_some() && ranges::is_in_range(scene, slot);
    if !(is_in_range || is_at_edge(scene, slot, point)) || quarry.is_some_and(|quarry| !is_still(scene, &quarry)) {
        return None;
    }
    let way_round = skirt_gathering(scene, slot, point).filter(|_| !is_in_range);
    if way_round.is_some() || !scene.has_stalled(slot, SETTLE_AFTER) {
        return way_round;
    }
    if !scene.agents[slot].has_order() {
        rest_here(scene, slot);
        return Some(Aim::Nowhere);
    }
    if quarry.is_some() {
        scene.agents.targets_mut().note_caught_up(slot);
    } else if try_another_goal(scene, slot) {
        return Some(Aim::Nowhere);
    }
    let cell = scene.fleet.bodies[slot].start;
    let order = scene.agents[slot].assignment_mut()?;
    let reach = match order.place() {
        Some(place) => place.reach,
        None if quarry.is_some() && !is_in_range => Reach::Short,
        None if position.distance(point) <= NEAR_THE_POINT => order.reach(),
        None if order.query().is_area() && order.query().is_met(scene.grid, cell) => Reach::Goal,
        None => Reach::Short,
    };
    order.end_at(Place { cell, point: Some(scene.fleet.plane.axes(position)), reach });
    finish(scene, slot, Berth::WhereItStops, Some(point));
    Some(Aim::Nowhere)
}

/// The aim of a body that goes round the edge of a gathering, to a side where there is room nearer to its point.
fn skirt_gathering(scene: &Scene, slot: Slot, point: Vec2) -> Option<Aim> {
    let position = scene.position(slot);
    let width = 2.0 * scene.fleet.bodies[slot].radius;
    let (outward, distance) = (position - point).normalize_and_length();
    let nearer = distance - WORTH_SKIRTING * width;
    if nearer < width || !scene.agents[slot].has_order() || scene.has_stalled(slot, SKIRT_UNTIL) {
        return None;
    }
    let view = View::new(scene, slot);
    let mut turned = Vec2::X;
    let mut turns = (0..6).flat_map(|_| {
        turned = turned.rotate(TWELFTH_OF_A_TURN);
        [turned, turned * Vec2::new(1.0, -1.0)]
    });
    let has_room = |turn: &Vec2| {
        let place = point + outward.rotate(*turn) * nearer;
        scene.is_vacant(slot, place, width) && view.still_reaches(place)
    };
    let turn = turns.find(has_room)?;
    let onward = position + (outward.perp() * turn.y.signum() - outward / 2.0) * 2.0 * width;
    (view.still_reaches(point) && view.still_reaches(onward)).then_some(Aim::Through(onward))
}

/// Returns whether the body's order is met by another cell too, to which it now goes.
fn try_another_goal(scene: &mut Scene, slot: Slot) -> bool {
    let agent = &scene.agents[slot];
    let body = &scene.fleet.bodies[slot];
    if agent.assignment().is_some_and(|order| order.query().is_met(scene.grid, body.start)) {
        return false;
    }
    let end = agent.corridor().destination().unwrap_or(agent.cell());
    let is_free = |cell: Cell| {
        !scene.agents.is_anothers_home(slot, cell) && scene.is_vacant(slot, scene.middle(slot, cell), body.radius)
    };
    let Some(cell) = routing::free_goal_near(scene.agents, scene.grid, slot, end, is_free) else { return false };
    let rally_point = scene.agents.homes().rally_point(slot);
    scene.agents[slot].jump_to(body.start);
    lifecycle::divert(scene.agents, scene.fleet, slot, cell, rally_point, Reach::Goal);
    scene.fleet.pilots[slot].progress = Progress::default();
    true
}

fn finish(scene: &mut Scene, slot: Slot, berth: Berth, gathering: Option<Vec2>) {
    if berth == Berth::WhereItStops {
        scene.agents[slot].jump_to(scene.fleet.bodies[slot].start);
    }
    lifecycle::arrive(scene.agents, scene.fleet, slot);
    let pilot = &mut scene.fleet.pilots[slot];
    pilot.berth = berth;
    pilot.gathering = gathering;
}

/// Makes wherever an idle body stops its berth.
pub(super) fn rest_here(scene: &mut Scene, slot: Slot) {
    let pilot = &mut scene.fleet.pilots[slot];
    pilot.berth = Berth::WhereItStops;
    pilot.progress = Progress::default();
    scene.agents[slot].rest_on(scene.fleet.bodies[slot].start);
    scene.fleet.bookings.release(slot);
}

/// Makes where an idle body is its berth, if it has none.
pub(super) fn take_berth(scene: &mut Scene, slot: Slot) {
    if scene.fleet.pilots[slot].berth == Berth::WhereItStops && !scene.agents[slot].has_order() {
        let cell = scene.fleet.bodies[slot].start;
        scene.fleet.pilots[slot].berth = Berth::On(scene.position(slot));
        scene.agents[slot].rest_on(cell);
        let home = Some(cell).filter(|&cell| !scene.agents.is_anothers_home(slot, cell));
        scene.agents.set_home(slot, home);
    }
}

/// Two idle bodies whose berths all but touch could nudge each other off them for ever.
fn is_tired_of_nudges(scene: &mut Scene, slot: Slot, berth: Vec2) -> bool {
    let (body, position) = (&scene.fleet.bodies[slot], scene.position(slot));
    if !matches!(body.aim, Aim::Nowhere) {
        return false;
    }
    let mut is_by_idlers = position.distance(berth) < NEAR_THE_POINT;
    scene.occupants(slot, position, body.radius + TOUCHING, |other| is_by_idlers &= !scene.agents[other].has_order());
    let nudges = &mut scene.fleet.pilots[slot].nudges;
    *nudges = if is_by_idlers && *nudges < MOST_NUDGES { *nudges + 1 } else { 0 };
    *nudges == MOST_NUDGES
}

/// A short sleep does not end a body's unrest.
pub(super) fn note_unrest(scene: &mut Scene, slot: Slot) {
    let Unrest { since, last } = scene.fleet.pilots[slot].unrest;
    let goes_on = !scene.agents[slot].has_order() && !scene.has_passed(slot, last, SKIRT_UNTIL);
    scene.fleet.pilots[slot].unrest = Unrest { since: if goes_on { since } else { scene.now }, last: scene.now };
}

/// Whether a member of a group has jostled for its place for long enough, and is near enough to it.
fn is_weary(scene: &Scene, slot: Slot, berth: Vec2) -> bool {
    scene.has_passed(slot, scene.fleet.pilots[slot].unrest.since, LONGEST_UNREST)
        && scene.agents.latest_assignment(slot).is_some_and(|order| order.place().is_some())
        && scene.position(slot).distance(berth) < NEAR_ITS_PLACE + 2.0 * scene.fleet.bodies[slot].radius
        && !is_on(scene, slot, berth)
}

/// Gives a body that keeps to cells, and has stopped between them, the next free centre for its berth.
fn return_to_centre(scene: &mut Scene, slot: Slot) {
    let (agent, body, pilot) = (&scene.agents[slot], &scene.fleet.bodies[slot], &scene.fleet.pilots[slot]);
    if agent.stops_anywhere() || pilot.berth != Berth::WhereItStops || pilot.evictions >= MOST_EVICTIONS {
        return;
    }
    let ahead = scene.position(slot) + body.velocity.normalize_or_zero() * (0.5 - NEAR_THE_POINT);
    let beside =
        scene.grid.open_ways(agent.profile(), body.start).map(|dir| scene.grid.lattice().step(body.start, dir));
    let is_free = |&cell: &Cell| {
        !scene.agents.is_anothers_home(slot, cell) && scene.is_vacant(slot, scene.middle(slot, cell), body.radius)
    };
    let distance = |&cell: &Cell| scene.middle(slot, cell).distance_squared(ahead);
    let free = std::iter::once(body.start).chain(beside).filter(is_free);
    let Some(cell) = free.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return };
    let centre = scene.middle(slot, cell);
    scene.agents[slot].rest_on(cell);
    scene.agents.set_home(slot, Some(cell));
    let pilot = &mut scene.fleet.pilots[slot];
    (pilot.berth, pilot.progress) = (Berth::On(centre), Progress::default());
    pilot.evictions += 1;
}

/// The aim of an idle body, unless it must go back to its berth. It falls asleep once it stands there.
pub(super) fn stay(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    return_to_centre(scene, slot);
    let pilot = &scene.fleet.pilots[slot];
    if let Berth::On(berth) = pilot.berth {
        let is_walled_up = scene.walls(slot).fit(berth, Vec2::INFINITY).distance(berth) > 2.0 * ROUNDING;
        // In a gathering one place is as good as the next.
        let is_as_good = pilot.gathering.is_some()
            && ((scene.agents[slot].stops_anywhere()
                && scene.position(slot).distance(berth) < 2.0 * scene.fleet.bodies[slot].radius)
                || scene.has_stalled(slot, SETTLE_AFTER));
        if is_walled_up || is_as_good || is_weary(scene, slot, berth) || pilot.evictions >= MOST_EVICTIONS {
            rest_here(scene, slot);
        } else if !is_on(scene, slot, berth) {
            if !is_tired_of_nudges(scene, slot, berth) {
                return None;
            }
            rest_here(scene, slot);
        } else {
            let cell = scene.agents[slot].corridor().destination().unwrap_or(scene.agents[slot].cell());
            scene.agents[slot].rest_on(cell);
        }
    }
    let is_wedged = scene.has_stalled(slot, SETTLE_AFTER);
    if is_wedged {
        scene.fleet.bodies[slot].wall_contact = WallContact::Wedged;
    }
    let body = &scene.fleet.bodies[slot];
    let is_in_wall =
        || scene.walls(slot).faces(scene.position(slot), 0.0).iter().any(|face| face.gap < -2.0 * ROUNDING);
    if body.velocity == Vec2::ZERO && body.desired == Vec2::ZERO && (is_wedged || !is_in_wall()) {
        take_berth(scene, slot);
        sleep(scene, slot);
        if std::mem::take(&mut scene.fleet.pilots[slot].flight) == Flight::Thrown {
            scene.agents.targets_mut().note_displaced(slot);
        }
    }
    Some(Aim::Nowhere)
}

fn sleep(scene: &mut Scene, slot: Slot) {
    let pilot = &mut scene.fleet.pilots[slot];
    pilot.progress = Progress::default();
    pilot.sight = Sight::Stale;
    pilot.hold = Hold::None;
    pilot.loan = None;
    scene.fleet.bookings.release(slot);
    scene.fleet.roster.sleep(slot);
}

/// A body with no speed keeps its order, and holds up no aisle by a booking.
pub(super) fn stand_frozen(scene: &mut Scene, slot: Slot) -> Aim {
    scene.fleet.pilots[slot].errand.take_if(|errand| matches!(**errand, Errand::MakeWay { .. }));
    if scene.fleet.bodies[slot].velocity == Vec2::ZERO {
        take_berth(scene, slot);
        sleep(scene, slot);
    }
    Aim::Nowhere
}

/// For a body that is in a wall and has nowhere to go. An edit, an order or a refuge wakes it.
pub(super) fn stand_walled_in(scene: &mut Scene, slot: Slot) -> Aim {
    scene.fleet.bodies[slot].velocity = Vec2::ZERO;
    sleep(scene, slot);
    Aim::Nowhere
}
