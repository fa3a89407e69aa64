//! How a body gets another out of its way: it lends it its rank, and has it step aside or walk to a refuge.

use super::{
    arrival, avoidance,
    body::Aim,
    bookings::is_aisle,
    neighbours::{Neighbour, Standing},
    pilot::{Errand, Hold, Unrest},
    rank::{Rank, Tier},
    scene::Scene,
    sight::View,
    tuning::{
        ASIDE_MARGIN, ASK_AFTER, HEAD_ON, HINDERED, LEAST_ASIDE, LOAN, LOCKED_AFTER, MOST_ASIDE, MOST_EVICTIONS,
        NOTICE, PASSED, REFUGE_CELLS, TOUCHING, WAY_STEPS,
    },
};
use crate::{
    Work,
    agents::{Slot, routing},
    movement::{
        encounters::{Appeal, radius_of_walker},
        plane::nearest_on_segment,
    },
    space::{Cell, CellSet, Dirs, Spread},
};
use glam::Vec2;
use std::f32::consts::FRAC_1_SQRT_2;

/// Where an agent means to go, and how wide it is.
struct Way {
    /// From where it is.
    points: Vec<Vec2>,
    radius: f32,
}

impl Way {
    fn of(scene: &Scene, slot: Slot) -> Self {
        let body = &scene.fleet.bodies[slot];
        let mut points = vec![scene.position(slot)];
        match scene.fleet.pilots[slot].errand.as_deref() {
            Some(Errand::MakeWay { way, .. }) => points.extend(way.iter().rev()),
            Some(_) => points.extend(body.aim.point()),
            None => {
                points.extend(body.aim.point());
                let ahead = scene.agents[slot].steps(scene.grid.lattice()).take(WAY_STEPS);
                points.extend(ahead.map(|(_, cell)| scene.middle(slot, cell)));
            }
        }
        Self { points, radius: body.radius }
    }

    fn nearest_to(&self, point: Vec2) -> Vec2 {
        let nearest = self.points.windows(2).map(|line| nearest_on_segment(point, line[0], line[1]));
        nearest.fold(self.points[0], |a, b| if b.distance_squared(point) < a.distance_squared(point) { b } else { a })
    }

    /// For an agent on cells to keep off, the nearest first.
    fn cells(&self, scene: &Scene) -> Vec<Cell> {
        let lattice = scene.grid.lattice();
        let along = |line: &[Vec2]| {
            let (from, stride) = (line[0], (line[1] - line[0]).normalize_or_zero() / 2.0);
            (0..=(2.0 * from.distance(line[1])) as usize + 1).map(move |at| from + stride * at as f32)
        };
        let points = self.points.windows(2).flat_map(along).take(WAY_STEPS);
        let reach = self.radius + radius_of_walker(Default::default()) + ASIDE_MARGIN / 2.0;
        let mut cells: Vec<Cell> =
            points.flat_map(|point| scene.fleet.plane.cells_within(lattice, point, reach)).collect();
        let mut listed = CellSet::default();
        cells.retain(|&cell| listed.insert(cell));
        cells
    }
}

/// Deals with the neighbours of lower rank that a body is about to run into.
pub(super) fn press(scene: &mut Scene, slot: Slot, neighbours: &[Neighbour], horizon: f32) {
    let body = &scene.fleet.bodies[slot];
    let (wish, preferred) = (body.dodge.unwrap_or(body.preferred), body.preferred);
    let notice = body.paced(NOTICE).min(horizon);
    let is_hindered = body.velocity.dot(preferred) < HINDERED * preferred.length_squared();
    let loan = (body.rank.just_below(), scene.after(slot, LOAN));
    let mut goal = None;
    for neighbour in neighbours.iter().filter(|neighbour| neighbour.standing == Standing::Inferior) {
        let other = neighbour.slot;
        let standing_still = Neighbour { velocity: Vec2::ZERO, ..*neighbour };
        let is_blocking =
            is_hindered && neighbour.gap < TOUCHING && avoidance::hits_within(&standing_still, preferred, notice);
        if preferred == Vec2::ZERO || !(is_blocking || avoidance::hits_within(neighbour, wish, notice)) {
            continue;
        }
        let is_idle = !scene.agents[other].has_order();
        let is_follower = scene.agents.leader_of(other) == Some(slot);
        if is_idle && !is_follower && scene.fleet.pilots[slot].errand.is_none() {
            let goal = *goal.get_or_insert_with(|| arrival::gathering_point(scene, slot));
            if scene.fleet.pilots[slot].gathering.is_some() || arrival::was_there_first(scene, slot, goal, other) {
                continue;
            }
        }
        if !scene.agents[other].is_steered() {
            let way = Way::of(scene, slot).cells(scene);
            scene.appeals.push(Appeal { from: slot, to: other, way });
            continue;
        }
        let theirs = &scene.fleet.bodies[other];
        let is_going_ahead = theirs.preferred.dot(preferred) > 0.0 && theirs.preferred.dot(neighbour.offset) > 0.0;
        let stands = is_idle || matches!(theirs.aim, Aim::Nowhere) || scene.fleet.pilots[other].hold != Hold::None;
        // Those who mill at the back of a crowd gain ground even while its front is locked.
        let is_locked = || {
            scene.has_stalled(slot, LOCKED_AFTER)
                && theirs.preferred.normalize_or_zero().dot(preferred.normalize_or_zero()) < HEAD_ON
        };
        let is_cornered = (is_hindered && (scene.is_in_jam(slot, ASK_AFTER) || is_locked()))
            || is_aisle(scene.ground(other), theirs.start);
        if is_follower || is_on_errand_for(scene, other, slot) || (!is_going_ahead && (stands || is_cornered)) {
            lend(scene, other, loan);
            ask(scene, slot, other, |scene| Way::of(scene, slot));
        } else if scene.fleet.pilots[slot].errand.is_some() || loan.0.tier < Tier::UnderWay {
            // In an open crowd, loans would soon give everyone one rank.
            lend(scene, other, loan);
        }
    }
}

fn is_on_errand_for(scene: &Scene, slot: Slot, asker: Slot) -> bool {
    let id = scene.agents.id(asker);
    matches!(scene.fleet.pilots[slot].errand.as_deref(), Some(&Errand::MakeWay { asker, .. }) if asker == id)
}

fn lend(scene: &mut Scene, slot: Slot, loan: (Rank, f64)) {
    let body = &mut scene.fleet.bodies[slot];
    if loan.0 <= body.rank {
        body.rank = loan.0;
        scene.fleet.pilots[slot].loan = Some(loan);
    }
    scene.fleet.roster.wake(slot);
}

/// Asks an agent of either sort off the exit of a body's link.
pub(super) fn ask_off_exit(scene: &mut Scene, slot: Slot, other: Slot, exit: Cell) {
    let way = Way { points: vec![scene.middle(slot, exit); 2], radius: scene.fleet.bodies[slot].radius };
    if !scene.agents[other].makes_way_for(&scene.agents[slot]) {
        return;
    }
    if !scene.agents[other].is_steered() {
        return scene.appeals.push(Appeal { from: slot, to: other, way: way.cells(scene) });
    }
    // Of two that wait to change places, one must go first.
    let is_waiting = scene.fleet.pilots[other].hold == Hold::Link;
    if !scene.agents[other].has_order()
        || (is_waiting && slot < other)
        || scene.fleet.bodies[other].velocity == Vec2::ZERO && !is_waiting
    {
        lend(scene, other, (Rank { tier: Tier::InAisle, distance_left: 0.0 }, scene.after(slot, LOAN)));
        ask(scene, slot, other, |_| way);
    }
}

/// Has a body make way for an agent on cells.
pub(super) fn heed(scene: &mut Scene, appeal: &Appeal) {
    let asker = &scene.agents[appeal.from];
    if !scene.agents[appeal.to].is_steered() || !scene.agents[appeal.to].is_solid() || appeal.way.is_empty() {
        return;
    }
    if scene.agents.leader_of(appeal.from) == Some(appeal.to) && scene.agents[appeal.to].has_order() {
        return;
    }
    // A large one needs the whole box round each diagonal step.
    let radius = radius_of_walker(asker.extent()) + if asker.is_large() { FRAC_1_SQRT_2 } else { 0.0 };
    let points = appeal.way.iter().chain(appeal.way.last()).map(|&cell| scene.middle(appeal.from, cell)).collect();
    lend(scene, appeal.to, (Rank { tier: Tier::InAisle, distance_left: 0.0 }, scene.after(appeal.to, LOAN)));
    ask(scene, appeal.from, appeal.to, |_| Way { points, radius });
}

fn ask(scene: &mut Scene, asker: Slot, slot: Slot, way_of_asker: impl FnOnce(&Scene) -> Way) {
    let now = scene.now;
    let has_order = scene.agents[asker].has_order();
    let need = match scene.fleet.pilots.get(asker).and_then(|pilot| pilot.errand.as_deref()) {
        Some(&Errand::MakeWay { needed_at, .. }) if !has_order => needed_at,
        _ => now,
    };
    let is_known = is_on_errand_for(scene, slot, asker);
    let is_eviction = !is_known && (!scene.agents[asker].is_steered() || scene.fleet.pilots[asker].errand.is_none());
    // Two idle bodies could otherwise take turns to move each other for ever.
    if is_eviction && !has_order && scene.fleet.pilots[slot].evictions >= MOST_EVICTIONS {
        return;
    }
    let refuge = match scene.fleet.pilots[slot].errand.as_deref() {
        // It finishes a step before it takes another's orders.
        Some(Errand::MakeWay { asked_at, .. }) if !is_known && !scene.has_passed(slot, *asked_at, LEAST_ASIDE) => {
            return;
        }
        Some(Errand::MakeWay { way, .. }) => way.first().copied().filter(|_| is_known),
        Some(_) => return,
        None => None,
    };
    let theirs = way_of_asker(scene);
    let room = theirs.radius + scene.fleet.bodies[slot].radius;
    if refuge.is_some_and(|refuge| theirs.nearest_to(refuge).distance(refuge) >= room)
        && let Some(Errand::MakeWay { asked_at, needed_at, .. }) = scene.fleet.pilots[slot].errand.as_deref_mut()
    {
        *asked_at = now;
        *needed_at = need;
        return;
    }
    let Some(way) = sidestep(scene, slot, &theirs).or_else(|| way_to_refuge(scene, slot, &theirs)) else {
        return turn_tables(scene, asker, slot);
    };
    arrival::take_berth(scene, slot);
    let pilot = &mut scene.fleet.pilots[slot];
    if has_order {
        pilot.unrest = Unrest { since: now, last: now };
    }
    pilot.evictions = if has_order { 0 } else { pilot.evictions.saturating_add(u8::from(is_eviction)) };
    pilot.errand =
        Some(Box::new(Errand::MakeWay { asker: scene.agents.id(asker), asked_at: now, needed_at: need, way }));
    scene.fleet.bookings.release(slot);
    scene.fleet.rouse(slot);
}

/// A body that has nowhere to go outranks the one that asked it, which will have to back out.
fn turn_tables(scene: &mut Scene, asker: Slot, slot: Slot) {
    if scene.search.is_spent() || !scene.agents[asker].is_steered() {
        return;
    }
    let is_on_its_way = scene.fleet.bodies[slot].preferred != Vec2::ZERO && scene.fleet.pilots[slot].errand.is_none();
    // An idle body keeps no loan without an errand.
    if is_on_its_way && scene.agents[slot].has_order() {
        let rank = Rank { tier: Tier::Boosted, distance_left: 0.0 };
        lend(scene, slot, (rank, scene.after(slot, MOST_ASIDE)));
    } else if is_aisle(scene.ground(slot), scene.fleet.bodies[slot].start) {
        scene.stuck.push(asker);
    }
}

/// The nearest point beside the way, if the body can walk straight there.
fn sidestep(scene: &Scene, slot: Slot, theirs: &Way) -> Option<Vec<Vec2>> {
    let position = scene.position(slot);
    let radius = scene.fleet.bodies[slot].radius;
    let room = theirs.radius + radius;
    let foot = theirs.nearest_to(position);
    let ahead = (theirs.points[1.min(theirs.points.len() - 1)] - theirs.points[0]).normalize_or(Vec2::X);
    let side = if ahead.perp_dot(position - foot) > 0.0 { ahead.perp() } else { -ahead.perp() };
    let away = (position - foot).try_normalize().filter(|_| foot != theirs.points[0]).unwrap_or(side);
    let walls = scene.walls(slot).with_ledges();
    let view = View::new(scene, slot);
    let try_side = |side: Vec2| {
        let point = walls.fit(foot + side * (room + ASIDE_MARGIN), foot);
        let mut is_good = theirs.nearest_to(point).distance(point) >= room
            && view.still_reaches(point)
            && !walls.is_fenced_from(point);
        scene.occupants(slot, point, radius, |other| is_good &= scene.agents[other].makes_way_for(&scene.agents[slot]));
        is_good.then(|| vec![point])
    };
    try_side(away).or_else(|| try_side(-side))
}

/// The way to the nearest cell off the asker's way that the body can reach without passing the asker.
fn way_to_refuge(scene: &mut Scene, slot: Slot, theirs: &Way) -> Option<Vec<Vec2>> {
    if scene.search.is_spent() {
        return None;
    }
    let agent = &scene.agents[slot];
    let ground = scene.ground(slot);
    let body = &scene.fleet.bodies[slot];
    let room = theirs.radius + body.radius;
    let asker = theirs.points[0];
    let too_near = room.min(asker.distance(scene.position(slot)));
    let may_enter = |cell: Cell| {
        let point = scene.middle(slot, cell);
        let mut is_open = point.distance(asker) >= too_near && !agent.avoids(cell);
        scene.occupants(slot, point, body.radius / 2.0, |other| is_open &= scene.agents[other].makes_way_for(agent));
        is_open
    };
    let must_not_squeeze = routing::must_not_squeeze(scene.agents, slot);
    let exits = |cell: Cell| -> Dirs {
        let ways = scene.grid.open_ways(agent.profile(), cell).and(ground.lattice.sides());
        let away = |next: Cell| {
            cell != body.start
                || (scene.middle(slot, next) - scene.position(slot)).dot(asker - scene.position(slot))
                    < room * PASSED * 2.0
        };
        ways.filter(|&dir| {
            let next = ground.lattice.step(cell, dir);
            !(must_not_squeeze && ground.is_squeeze(cell, dir)) && away(next) && may_enter(next)
        })
        .collect()
    };
    let mut flood = Spread::new(body.start);
    let mut best: Option<(Cell, u32)> = None;
    let mut looked_at = 0;
    while let Some((cell, steps)) = flood.next(&ground.lattice, exits)
        && looked_at < REFUGE_CELLS
        && best.is_none_or(|(_, cost)| steps < cost)
    {
        looked_at += 1;
        let point = scene.middle(slot, cell);
        if theirs.nearest_to(point).distance(point) >= room {
            // Moving another on is worth a step or two, and so is not blocking an aisle.
            let cost =
                steps + 2 * u32::from(!scene.is_vacant(slot, point, body.radius)) + u32::from(is_aisle(ground, cell));
            best = best.filter(|&(_, least)| least <= cost).or(Some((cell, cost)));
        }
    }
    let way = best.map(|(cell, _)| flood.way_back(cell).map(|cell| scene.middle(slot, cell)).collect());
    scene.search.spend(Work(4 * looked_at as u64));
    way
}

/// Whether a body that has made way should stay aside.
pub(super) fn is_still_needed(scene: &Scene, slot: Slot) -> bool {
    let Some(&Errand::MakeWay { asker, asked_at, needed_at, .. }) = scene.fleet.pilots[slot].errand.as_deref() else {
        return false;
    };
    if scene.has_passed(slot, needed_at, MOST_ASIDE) {
        return false;
    }
    if !scene.has_passed(slot, asked_at, LEAST_ASIDE) {
        return true;
    }
    let Some(asker) = scene.agents.find(asker) else { return false };
    if !scene.agents[asker].is_steered() {
        return !scene.has_passed(slot, asked_at, 2.0 * LOAN);
    }
    let theirs = &scene.fleet.bodies[asker];
    let toward = scene.position(slot) - scene.position(asker);
    theirs.preferred.dot(toward) > 0.0 || scene.fleet.pilots[asker].hold == Hold::Link
}
