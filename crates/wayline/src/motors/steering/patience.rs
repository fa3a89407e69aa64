//! What a body tries as it goes longer without gaining ground, and when it gives up.

use super::{
    body::Aim,
    bookings::is_aisle,
    context::StepContext,
    fixtures, gathering,
    local_search::{self, Outcome},
    neighbours::{Neighbour, Standing},
    rank::{Rank, Tier},
    resting,
    stall::Going,
    state::{Hold, KnownBlockers, PathOverride},
    tuning::{
        BLOCKER_SIGHT, BOOST_AFTER, DEADLOCK_AFTER, EVICTIONS_BEFORE_DEADLOCK, GO_ROUND_AFTER, HINDERED, REPLAN_AFTER,
        SETBACK, SETTLE_AFTER, TOUCHING, TURNS_WAITED_FOR,
    },
};
use crate::{
    agents::{Effect, RightOfWay, Slot},
    following::{insisting, timeouts},
    motors::encounters::clearance_for_steps,
    space::CellSet,
};
use glam::Vec2;
use std::{sync::Arc, time::Duration};

pub(super) fn note_progress(context: &mut StepContext, slot: Slot, elapsed: f32, neighbours: &[Neighbour]) {
    let agent = &context.agents[slot];
    if !agent.is_planned() || agent.is_frozen() || agent.is_searching() {
        return;
    }
    let distance_left = context.store.distance_left(&context.agents, slot);
    let body = &context.store.bodies[slot];
    let states = &mut context.store.states;
    let sample = body.velocity.dot(body.preferred);
    // One that is alone and slow to gather speed is not hindered.
    let wanted = if neighbours.is_empty() { 0.0 } else { HINDERED * body.preferred.length_squared() };
    let is_free = sample > wanted && body.preferred.length() > HINDERED * body.speed;
    let is_resolving = matches!(states[slot].path_override.as_deref(), Some(PathOverride::Resolve(_)));
    let is_turning = body.hull.is_some()
        && body.dodge.is_none()
        && body.heading.dot(body.desired) < HINDERED * body.desired.length();
    let going = if is_free || is_turning || is_resolving { Going::Freely } else { Going::Hindered };
    states[slot].stall.note(distance_left, context.agents.clock(), elapsed, going);
    if states[slot].evictions >= EVICTIONS_BEFORE_DEADLOCK && states[slot].path_override.is_none() {
        context.stuck.push(slot);
    }
    if states[slot].stall.stalled() < body.paced(SETTLE_AFTER) {
        return;
    }
    states[slot].look_again();
    let full_turn =
        |slot| context.store.bodies.get(slot).and_then(|body| body.hull.as_ref()).map_or(0.0, |hull| hull.full_turn());
    let slowest_near = neighbours.iter().map(|other| full_turn(other.slot)).fold(0.0, f32::max);
    states[slot].stall.allow_for_turning(full_turn(slot) + TURNS_WAITED_FOR * slowest_near);
    let in_way =
        || neighbours.iter().filter(|other| other.standing == Standing::Unyielding && other.gap < 2.0 * TOUCHING);
    let is_barred = in_way().any(|other| !context.agents.queues_behind(slot, other.slot));
    for other in neighbours
        .iter()
        .map(|neighbour| neighbour.slot)
        .filter(|&other| !is_barred && context.agents.queues_behind(slot, other))
    {
        let is_steered = context.agents[other].is_steered();
        let made_at =
            if is_steered { states[other].stall.progress.made_at() } else { context.walkers.progress_made_at(other) };
        states[slot].stall.progress.share_moment(made_at);
    }
    if matches!(states[slot].hold, Hold::Aisle { .. }) {
        return;
    }
    if states[slot].stall.has_outlasted(agent.traits().patience())
        && timeouts::is_hopeless(&context.agents, slot, &states[slot].stall.progress)
    {
        if in_way().next().is_some() || !gathering::stop_beside_place(context, slot) {
            give_up(context, slot);
        }
        return;
    }
    let is_locked_with_strangers = in_way().next().is_some() && context.is_in_jam(slot, REPLAN_AFTER);
    let is_locked = context.is_in_jam(slot, GO_ROUND_AFTER)
        && !neighbours.is_empty()
        && !is_aisle(context.ground(slot), body.start);
    if context.has_stalled(slot, REPLAN_AFTER)
        && (is_barred || is_locked_with_strangers || is_locked || is_warned(context, slot, neighbours))
    {
        search_round_blockers(context, slot);
    }
    if going == Going::Hindered && context.is_in_jam(slot, DEADLOCK_AFTER) {
        context.stuck.push(slot);
    }
    wait_for_heavier(context, slot, neighbours);
}

/// A body that has strayed too far from its corridor plans again, unless it has done so too often in vain.
pub(super) fn note_lost_way(context: &mut StepContext, slot: Slot) {
    let stall = &mut context.store.states[slot].stall;
    stall.note_setback(SETBACK);
    let is_hopeless = stall.has_outlasted(context.agents[slot].traits().patience())
        && timeouts::is_out_of_patience(&context.agents, slot, &stall.progress);
    if !is_hopeless || context.agents[slot].has_order() {
        context.plan_from_here(slot);
    }
    if is_hopeless {
        give_up(context, slot);
    }
}

/// For the nearest heavier teammate ahead of a body.
fn wait_for_heavier(context: &mut StepContext, slot: Slot, neighbours: &[Neighbour]) {
    let preferred = context.store.bodies[slot].preferred;
    let is_heavier = |other: &&Neighbour| {
        other.offset.dot(preferred) > 0.0 && insisting::must_defer(&context.agents[slot], &context.agents[other.slot])
    };
    if let Some(other) = neighbours.iter().find(is_heavier) {
        let waited = Duration::from_secs_f32(context.store.states[slot].stall.stalled());
        insisting::wait_for(&mut context.agents, slot, other.slot, waited);
    }
}

fn give_up(context: &mut StepContext, slot: Slot) {
    if !context.agents[slot].has_order() {
        return resting::rest_here(context, slot);
    }
    let stall = &mut context.store.states[slot].stall;
    timeouts::give_up(&mut context.agents, slot, &mut stall.progress);
    stall.end();
}

/// Whether a neighbour has turned back from cells that a body still means to cross. So a whole queue learns of them.
fn is_warned(context: &StepContext, slot: Slot, neighbours: &[Neighbour]) -> bool {
    neighbours.iter().filter(|other| context.agents[other.slot].is_steered()).any(|other| {
        let KnownBlockers::Shunning(cells) = &context.store.states[other.slot].known_blockers else { return false };
        let mut ahead = context.agents[slot].steps(context.grid.lattice()).take(BLOCKER_SIGHT as usize);
        ahead.any(|(_, cell)| cells.contains(&cell))
    })
}

/// Asks for a route round all those near that will not make way or have failed to, and any that it has met before.
fn search_round_blockers(context: &mut StepContext, slot: Slot) {
    let agent = &context.agents[slot];
    let state = &context.store.states[slot];
    if !agent.has_order()
        || agent.search_purpose().is_some()
        || context.now < state.next_blocker_search
        || state.path_override.is_some()
    {
        return;
    }
    let (position, plane) = (context.position(slot), context.store.plane);
    let body = &context.store.bodies[slot];
    let mut cells: CellSet = state.known_blockers.cells().map(|cells| CellSet::clone(cells)).unwrap_or_default();
    let shuns_team = context.is_in_jam(slot, GO_ROUND_AFTER) && state.blocker_searches.is_multiple_of(2);
    let mut shun = |other: Slot, at: Vec2, radius: f32, velocity: Vec2| {
        if other != slot
            && (shuns_team || !context.agents[other].makes_way_for(agent))
            && velocity.length() <= HINDERED * body.speed
        {
            let reach = clearance_for_steps(radius + body.radius.min(0.5));
            cells.extend(plane.cells_within(context.grid.lattice(), at, reach));
        }
    };
    context.discs_near(slot, position, BLOCKER_SIGHT, |other, at, radius| {
        shun(other, at, radius, context.store.bodies[other].velocity)
    });
    context.walkers_near(slot, position, BLOCKER_SIGHT, &mut |other| {
        shun(other.slot, other.position, other.radius, other.velocity)
    });
    agent.extent().cells(body.start, context.grid.size()).for_each(|cell| _ = cells.remove(&cell));
    let end = agent.corridor().destination().unwrap_or(agent.cell());
    agent.extent().cells(end, context.grid.size()).filter(|_| shuns_team).for_each(|cell| _ = cells.remove(&cell));
    context.store.states[slot].blocker_searches = state.blocker_searches.wrapping_add(1);
    context.store.states[slot].next_blocker_search = context.after(slot, 2.0 * REPLAN_AFTER);
    if local_search::rejoin(context, slot) == Outcome::Joined {
        context.store.states[slot].known_blockers = KnownBlockers::Searching(Arc::new(cells));
        context.agents.ask(slot, Effect::SearchRoundBlockers);
    }
}

/// A body's own rank, or a better one that it has on loan.
pub(super) fn rank(context: &mut StepContext, slot: Slot) -> Rank {
    let body = &context.store.bodies[slot];
    let state = &context.store.states[slot];
    let has_order = context.is_under_orders(slot);
    let mut distance_left = context.store.distance_left(&context.agents, slot);
    let mut right_of_way = RightOfWay::FIRST;
    let tier = match body.aim {
        _ if state.held.is_some() => Tier::InAisle,
        _ if matches!(state.path_override.as_deref(), Some(PathOverride::Resolve(_))) => Tier::InDeadlock,
        Aim::Nowhere if !has_order => Tier::Resting,
        _ if !has_order => {
            // The farthest first, or those that are back would shut it out.
            distance_left = 1.0 / (1.0 + distance_left);
            Tier::GoingBack
        }
        _ if let Some(distance) = fixtures::distance_to_link(context, slot) => {
            // The nearest goes in first, and all make way for those who have come out.
            (right_of_way, distance_left) = (RightOfWay::LAST, distance);
            Tier::UnderWay
        }
        Aim::Nowhere => Tier::Waiting,
        _ if matches!(state.hold, Hold::Aisle { .. }) => Tier::Waiting,
        _ if context.is_in_jam(slot, BOOST_AFTER) => {
            distance_left = lot(slot, (context.now / f64::from(body.paced(BOOST_AFTER))) as u32);
            Tier::Boosted
        }
        _ if state.path_override.is_none() && is_aisle(context.ground(slot), body.start) => {
            right_of_way = body.right_of_way;
            Tier::InAisle
        }
        _ => {
            right_of_way = body.right_of_way;
            // In a long queue the nearest goes first, or those from behind would wedge it in the mouth of the aisle.
            if let Some(mouth) = context.store.bookings.crowded_mouth(slot) {
                distance_left = context.position(slot).distance(context.middle(slot, mouth));
            }
            Tier::UnderWay
        }
    };
    let own = behind_leader(context, slot, Rank { tier, right_of_way, distance_left });
    // A loan that outlived its override would have an idle body push its way back.
    if !has_order && state.path_override.is_none() {
        return own;
    }
    state.loan.filter(|&(loan, until)| context.now < until && loan < own).map_or(own, |(loan, _)| loan)
}

/// A follower never outranks a leader that is under way, so that a whole pack parts before it.
fn behind_leader(context: &StepContext, slot: Slot, own: Rank) -> Rank {
    let is_going = |&leader: &Slot| {
        let agent = &context.agents[leader];
        agent.is_steered()
            && agent.has_order()
            && !agent.is_frozen()
            && context.agents[slot].makes_way_for(agent)
            && context.store.bodies[leader].leader.is_none()
    };
    let Some(leader) = context.store.bodies[slot].leader.filter(is_going) else { return own };
    let theirs = context.store.bodies[leader].rank;
    if own.tier > theirs.tier || own.tier == Tier::InDeadlock {
        own
    } else {
        Rank { distance_left: theirs.distance_left + own.distance_left, ..theirs }.just_below()
    }
}

/// A number from 1 to 1025 that looks random, by Fibonacci hashing.
fn lot(slot: Slot, draw: u32) -> f32 {
    let mixed = (slot.0.wrapping_mul(0x9E37_79B9) ^ draw.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0x9E37_79B9);
    1.0 + (mixed >> 22) as f32
}
