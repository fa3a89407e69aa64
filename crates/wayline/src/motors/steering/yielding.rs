//! How a body gets another out of its way: it lends it its rank, and has it step aside or walk to a refuge.

use super::{
    avoidance,
    body::Aim,
    bookings::is_aisle,
    context::StepContext,
    gathering,
    neighbours::{Neighbour, Standing},
    rank::{Rank, Tier},
    resting,
    sight::View,
    state::{Hold, PathOverride, Sight, Unrest},
    tuning::{
        ASIDE_MARGIN, ASK_AFTER, HEAD_ON, HINDERED, KEEPS_AIM, LEAST_ASIDE, LOAN, LOCKED_AFTER, MOST_ASIDE,
        MOST_EVICTIONS, NOTICE, PASSED, REFUGE_CELLS, TOUCHING, WAY_STEPS,
    },
};
use crate::{
    Work,
    agents::Slot,
    motors::{
        encounters::{YieldRequest, radius_of_walker},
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
    fn of(context: &StepContext, slot: Slot) -> Self {
        let body = &context.store.bodies[slot];
        let mut points = vec![context.position(slot)];
        match context.store.states[slot].path_override.as_deref() {
            Some(PathOverride::MakeWay { way, .. }) => points.extend(way.iter().rev()),
            Some(_) => points.extend(body.aim.point()),
            None => {
                points.extend(body.aim.point());
                let ahead = context.agents[slot].steps(context.grid.lattice()).take(WAY_STEPS);
                points.extend(ahead.map(|(_, cell)| context.middle(slot, cell)));
            }
        }
        Self { points, radius: body.radius }
    }

    fn nearest_to(&self, point: Vec2) -> Vec2 {
        let nearest = self.points.windows(2).map(|line| nearest_on_segment(point, line[0], line[1]));
        nearest.fold(self.points[0], |a, b| if b.distance_squared(point) < a.distance_squared(point) { b } else { a })
    }

    /// For an agent on cells to keep off, the nearest first.
    fn cells(&self, context: &StepContext) -> Vec<Cell> {
        let lattice = context.grid.lattice();
        let along = |line: &[Vec2]| {
            let (from, stride) = (line[0], (line[1] - line[0]).normalize_or_zero() / 2.0);
            (0..=(2.0 * from.distance(line[1])) as usize + 1).map(move |at| from + stride * at as f32)
        };
        let points = self.points.windows(2).flat_map(along).take(WAY_STEPS);
        let reach = self.radius + radius_of_walker(Default::default()) + ASIDE_MARGIN / 2.0;
        let mut cells: Vec<Cell> =
            points.flat_map(|point| context.store.plane.cells_within(lattice, point, reach)).collect();
        let mut listed = CellSet::default();
        cells.retain(|&cell| listed.insert(cell));
        cells
    }
}

/// Deals with the neighbours of lower rank that a body is about to run into.
pub(super) fn press(context: &mut StepContext, slot: Slot, neighbours: &[Neighbour], horizon: f32) {
    let body = &context.store.bodies[slot];
    let (wish, preferred) = (body.dodge.unwrap_or(body.preferred), body.preferred);
    let notice = body.paced(NOTICE).min(horizon);
    let is_hindered = body.velocity.dot(preferred) < HINDERED * preferred.length_squared();
    let loan = (body.rank.just_below(), context.after(slot, LOAN));
    let mut goal = None;
    for neighbour in neighbours.iter().filter(|neighbour| neighbour.standing == Standing::Inferior) {
        let other = neighbour.slot;
        let standing_still = Neighbour { velocity: Vec2::ZERO, ..*neighbour };
        let is_blocking =
            is_hindered && neighbour.gap < TOUCHING && avoidance::hits_within(&standing_still, preferred, notice);
        if preferred == Vec2::ZERO || !(is_blocking || avoidance::hits_within(neighbour, wish, notice)) {
            continue;
        }
        let is_idle = !context.is_under_orders(other);
        let is_follower = context.agents.leader_of(other) == Some(slot);
        if is_idle && !is_follower && context.store.states[slot].path_override.is_none() {
            let goal = *goal.get_or_insert_with(|| gathering::gathering_point(context, slot));
            let is_gathered = context.store.states[slot].gathering.is_some()
                && !context.agents[slot].outweighs(&context.agents[other]);
            if is_gathered || gathering::was_there_first(context, slot, goal, other) {
                continue;
            }
        }
        if !context.agents[other].is_steered() {
            let way = Way::of(context, slot).cells(context);
            context.yield_requests.push(YieldRequest { from: slot, to: other, way });
            continue;
        }
        if marches_with(context, slot, other) || is_setting_out(context, other) {
            continue;
        }
        let theirs = &context.store.bodies[other];
        let is_going_ahead = theirs.preferred.dot(preferred) > 0.0 && theirs.preferred.dot(neighbour.offset) > 0.0;
        let stands = is_idle || matches!(theirs.aim, Aim::Nowhere) || context.store.states[other].hold != Hold::None;
        // Those who mill at the back of a crowd gain ground even while its front is locked.
        let is_locked = || {
            context.has_stalled(slot, LOCKED_AFTER)
                && theirs.preferred.normalize_or_zero().dot(preferred.normalize_or_zero()) < HEAD_ON
        };
        let is_cornered = (is_hindered && (context.is_in_jam(slot, ASK_AFTER) || is_locked()))
            || is_aisle(context.ground(other), theirs.start);
        if is_follower || has_override_for(context, other, slot) || (!is_going_ahead && (stands || is_cornered)) {
            lend(context, other, loan);
            ask(context, slot, other, |context| Way::of(context, slot));
        } else if context.store.states[slot].path_override.is_some() || loan.0.tier < Tier::UnderWay {
            // In an open crowd, loans would soon give everyone one rank.
            lend(context, other, loan);
        }
    }
}

/// Whether a pursuer stands only because its order is new. When a file charges, the front should not step aside for the
/// rear.
fn is_setting_out(context: &StepContext, slot: Slot) -> bool {
    let (agent, state) = (&context.agents[slot], &context.store.states[slot]);
    matches!(context.store.bodies[slot].aim, Aim::Nowhere)
        && agent.has_order()
        && context.agents.targets().is_pursuing(slot)
        && state.hold == Hold::None
        && state.path_override.is_none()
        && if agent.is_planned() { matches!(state.sight, Sight::Fresh) } else { state.unrouted < KEEPS_AIM }
}

/// Whether two are under way in one formation, with room to pass. One that made way would be driven along in front of
/// the other.
fn marches_with(context: &StepContext, slot: Slot, other: Slot) -> bool {
    let is_under_way =
        |slot: Slot| !context.agents[slot].corridor().is_finished() && context.store.states[slot].hold == Hold::None;
    context.agents[slot].marches_with(&context.agents[other])
        && is_under_way(slot)
        && is_under_way(other)
        && !is_aisle(context.ground(other), context.store.bodies[other].start)
        && !context.is_in_jam(slot, LOCKED_AFTER)
}

fn has_override_for(context: &StepContext, slot: Slot, asker: Slot) -> bool {
    let id = context.agents.id(asker);
    matches!(context.store.states[slot].path_override.as_deref(), Some(&PathOverride::MakeWay { asker, .. }) if asker == id)
}

fn lend(context: &mut StepContext, slot: Slot, loan: (Rank, f64)) {
    let body = &mut context.store.bodies[slot];
    if loan.0 <= body.rank {
        body.rank = loan.0;
        context.store.states[slot].loan = Some(loan);
    }
    context.store.awake.wake(slot);
}

/// Asks an agent of either sort off the exit of a body's link.
pub(super) fn ask_off_exit(context: &mut StepContext, slot: Slot, other: Slot, exit: Cell) {
    let way = Way { points: vec![context.middle(slot, exit); 2], radius: context.store.bodies[slot].radius };
    if !context.agents[other].makes_way_for(&context.agents[slot]) {
        return;
    }
    if !context.agents[other].is_steered() {
        return context.yield_requests.push(YieldRequest { from: slot, to: other, way: way.cells(context) });
    }
    let is_waiting = context.store.states[other].hold == Hold::Link;
    if !context.agents[other].has_order() || is_waiting || context.store.bodies[other].velocity == Vec2::ZERO {
        lend(context, other, (Rank::first_in(Tier::InAisle), context.after(slot, LOAN)));
        ask(context, slot, other, |_| way);
    }
}

/// Has a body make way for an agent on cells.
pub(super) fn heed(context: &mut StepContext, yield_request: &YieldRequest) {
    let asker = &context.agents[yield_request.from];
    if !context.agents[yield_request.to].is_steered()
        || !context.agents[yield_request.to].is_solid()
        || yield_request.way.is_empty()
    {
        return;
    }
    if context.agents.leader_of(yield_request.from) == Some(yield_request.to)
        && context.agents[yield_request.to].has_order()
    {
        return;
    }
    // A large one needs the whole box round each diagonal step.
    let radius = radius_of_walker(asker.extent()) + if asker.is_large() { FRAC_1_SQRT_2 } else { 0.0 };
    let points = yield_request
        .way
        .iter()
        .chain(yield_request.way.last())
        .map(|&cell| context.middle(yield_request.from, cell))
        .collect();
    lend(context, yield_request.to, (Rank::first_in(Tier::InAisle), context.after(yield_request.to, LOAN)));
    ask(context, yield_request.from, yield_request.to, |_| Way { points, radius });
}

fn ask(context: &mut StepContext, asker: Slot, slot: Slot, way_of_asker: impl FnOnce(&StepContext) -> Way) {
    let now = context.now;
    let has_order = context.agents[asker].has_order() || context.is_steered_directly(asker);
    let need = match context.store.states.get(asker).and_then(|state| state.path_override.as_deref()) {
        Some(&PathOverride::MakeWay { needed_at, .. }) if !has_order => needed_at,
        _ => now,
    };
    let is_known = has_override_for(context, slot, asker);
    let is_eviction =
        !is_known && (!context.agents[asker].is_steered() || context.store.states[asker].path_override.is_none());
    // Two idle bodies could otherwise take turns to move each other for ever.
    if (is_eviction && !has_order && context.store.states[slot].evictions >= MOST_EVICTIONS)
        || context.is_steered_directly(slot)
    {
        return;
    }
    let refuge = match context.store.states[slot].path_override.as_deref() {
        // It finishes a step before it takes another's orders.
        Some(PathOverride::MakeWay { asked_at, .. })
            if !is_known && !context.has_passed(slot, *asked_at, LEAST_ASIDE) =>
        {
            return;
        }
        Some(PathOverride::MakeWay { way, .. }) => way.first().copied().filter(|_| is_known),
        Some(_) => return,
        None => None,
    };
    let theirs = way_of_asker(context);
    let room = theirs.radius + context.store.bodies[slot].radius;
    if refuge.is_some_and(|refuge| theirs.nearest_to(refuge).distance(refuge) >= room)
        && let Some(PathOverride::MakeWay { asked_at, needed_at, .. }) =
            context.store.states[slot].path_override.as_deref_mut()
    {
        *asked_at = now;
        *needed_at = need;
        return;
    }
    let Some(way) = sidestep(context, slot, &theirs).or_else(|| way_to_refuge(context, slot, &theirs)) else {
        return turn_tables(context, asker, slot);
    };
    resting::take_rest_position(context, slot);
    let state = &mut context.store.states[slot];
    if has_order {
        state.unrest = Unrest { since: now, last: now };
    }
    state.evictions = if has_order { 0 } else { state.evictions.saturating_add(u8::from(is_eviction)) };
    state.path_override =
        Some(Box::new(PathOverride::MakeWay { asker: context.agents.id(asker), asked_at: now, needed_at: need, way }));
    context.store.bookings.release(slot);
    context.store.rouse(slot);
}

/// A body that has nowhere to go outranks the one that asked it, which will have to back out.
fn turn_tables(context: &mut StepContext, asker: Slot, slot: Slot) {
    if context.search.budget.is_spent() || !context.agents[asker].is_steered() {
        return;
    }
    let is_on_its_way =
        context.store.bodies[slot].preferred != Vec2::ZERO && context.store.states[slot].path_override.is_none();
    // An idle body keeps no loan without an override.
    if is_on_its_way && context.agents[slot].has_order() {
        let rank = Rank::first_in(Tier::Boosted);
        lend(context, slot, (rank, context.after(slot, MOST_ASIDE)));
    } else if is_aisle(context.ground(slot), context.store.bodies[slot].start) {
        context.stuck.push(asker);
    }
}

/// The nearest point beside the way, if the body can walk straight there.
fn sidestep(context: &StepContext, slot: Slot, theirs: &Way) -> Option<Vec<Vec2>> {
    let position = context.position(slot);
    let radius = context.store.bodies[slot].radius;
    let room = theirs.radius + radius;
    let foot = theirs.nearest_to(position);
    let ahead = (theirs.points[1.min(theirs.points.len() - 1)] - theirs.points[0]).normalize_or(Vec2::X);
    let side = if ahead.perp_dot(position - foot) > 0.0 { ahead.perp() } else { -ahead.perp() };
    let away = (position - foot).try_normalize().filter(|_| foot != theirs.points[0]).unwrap_or(side);
    let walls = context.walls(slot).with_ledges();
    let view = View::new(context, slot);
    let try_side = |side: Vec2| {
        let point = walls.fit(foot + side * (room + ASIDE_MARGIN), foot);
        let mut is_good = theirs.nearest_to(point).distance(point) >= room
            && view.still_reaches(point)
            && !walls.is_fenced_from(point);
        context.occupants(slot, point, radius, |other| {
            is_good &= context.agents[other].makes_way_for(&context.agents[slot])
        });
        is_good.then(|| vec![point])
    };
    try_side(away).or_else(|| try_side(-side))
}

/// The way to the nearest cell off the asker's way that the body can reach without passing the asker.
fn way_to_refuge(context: &mut StepContext, slot: Slot, theirs: &Way) -> Option<Vec<Vec2>> {
    if context.search.budget.is_spent() {
        return None;
    }
    let agent = &context.agents[slot];
    let ground = context.ground(slot);
    let body = &context.store.bodies[slot];
    let room = theirs.radius + body.radius;
    let asker = theirs.points[0];
    let too_near = room.min(asker.distance(context.position(slot)));
    let may_enter = |cell: Cell| {
        let point = context.middle(slot, cell);
        let mut is_open = point.distance(asker) >= too_near && !agent.avoids(cell);
        context
            .occupants(slot, point, body.radius / 2.0, |other| is_open &= context.agents[other].makes_way_for(agent));
        is_open
    };
    let must_not_squeeze = context.agents.must_not_squeeze(slot);
    let exits = |cell: Cell| -> Dirs {
        let ways = context.grid.open_ways(agent.profile(), cell).and(ground.lattice.sides());
        let away = |next: Cell| {
            cell != body.start
                || (context.middle(slot, next) - context.position(slot)).dot(asker - context.position(slot))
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
        let point = context.middle(slot, cell);
        if theirs.nearest_to(point).distance(point) >= room {
            // Moving another on is worth a step or two, and so is not blocking an aisle.
            let cost =
                steps + 2 * u32::from(!context.is_vacant(slot, point, body.radius)) + u32::from(is_aisle(ground, cell));
            best = best.filter(|&(_, least)| least <= cost).or(Some((cell, cost)));
        }
    }
    let way = best.map(|(cell, _)| flood.way_back(cell).map(|cell| context.middle(slot, cell)).collect());
    context.search.budget.spend(Work(4 * looked_at as u64));
    way
}

/// Whether a body that has made way should stay aside.
pub(super) fn is_still_needed(context: &StepContext, slot: Slot) -> bool {
    let Some(&PathOverride::MakeWay { asker, asked_at, needed_at, .. }) =
        context.store.states[slot].path_override.as_deref()
    else {
        return false;
    };
    if context.has_passed(slot, needed_at, MOST_ASIDE) || context.agents.targets().has_inner_post(slot) {
        return false;
    }
    if !context.has_passed(slot, asked_at, LEAST_ASIDE) {
        return true;
    }
    let Some(asker) = context.agents.find(asker) else { return false };
    if !context.agents[asker].is_steered() {
        return !context.has_passed(slot, asked_at, 2.0 * LOAN);
    }
    let theirs = &context.store.bodies[asker];
    let toward = context.position(slot) - context.position(asker);
    theirs.preferred.dot(toward) > 0.0 || context.store.states[asker].hold == Hold::Link
}
