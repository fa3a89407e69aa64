//! Decides what a body aims for: the way out of a wall, an override, its look-ahead point, or the end of its way.

use super::{
    arrival,
    body::{Aim, WallContact},
    bookings::is_aisle,
    context::StepContext,
    corners, direct, fixtures, gathering,
    local_search::Outcome,
    patience, placing, resting,
    sight::{self, Foresight, View},
    state::{Hold, KnownBlockers, PathOverride},
    tuning::{KEEPS_AIM, PASSED},
    yielding,
};
use crate::{
    agents::{Effect, Purpose, Slot},
    space::Cost,
};

pub(super) fn aim(context: &mut StepContext, slot: Slot, elapsed: f32, foreseen: Option<Foresight>) -> Aim {
    if let Some(aim) = leave_wall(context, slot) {
        return aim;
    }
    if context.agents[slot].is_frozen() {
        return resting::stand_frozen(context, slot);
    }
    if let Some(aim) = direct::aim(context, slot, elapsed) {
        return aim;
    }
    resting::note_unrest(context, slot);
    if let Some(aim) = begin_override(context, slot) {
        return aim;
    }
    let agent = &context.agents[slot];
    let state = &mut context.store.states[slot];
    if matches!(state.known_blockers, KnownBlockers::Searching(_)) && agent.search_purpose() != Some(Purpose::WayRound)
    {
        state.known_blockers = KnownBlockers::None;
    }
    if !agent.is_planned() || agent.is_search_paused() || matches!(state.known_blockers, KnownBlockers::Searching(_)) {
        return keep_aim(context, slot, elapsed);
    }
    state.unrouted = 0.0;
    if !agent.has_order()
        && let Some(aim) = resting::stay(context, slot)
    {
        return aim;
    }
    if sight::look(context, slot, foreseen) == Outcome::NoWayNear {
        patience::note_lost_way(context, slot);
        return Aim::Nowhere;
    }
    follow_corridor(context, slot, elapsed)
}

/// A new order seldom leads elsewhere at once, so stopping for its route would only make the body stutter.
fn keep_aim(context: &mut StepContext, slot: Slot, elapsed: f32) -> Aim {
    let state = &mut context.store.states[slot];
    state.unrouted += elapsed;
    if state.unrouted < KEEPS_AIM { context.store.bodies[slot].aim } else { Aim::Nowhere }
}

fn follow_corridor(context: &mut StepContext, slot: Slot, elapsed: f32) -> Aim {
    if let Some(aim) = fixtures::wait_at_door(context, slot).or_else(|| fixtures::take_link(context, slot, elapsed)) {
        return aim;
    }
    if matches!(context.store.states[slot].hold, Hold::Aisle { .. }) {
        // Those coming the other way may need the aisle that it is in.
        let is_inside = is_aisle(context.ground(slot), context.store.bodies[slot].start);
        return if is_inside { Aim::StopOn(context.look_ahead(slot)) } else { Aim::Nowhere };
    }
    context.store.states[slot].hold = Hold::None;
    if context.agents[slot].corridor().is_guess() {
        let aim = if context.agents[slot].corridor().is_empty() { Aim::StopOn } else { Aim::Through };
        return aim(context.look_ahead(slot));
    }
    if let Some(aim) = gathering::join_gathering(context, slot) {
        return aim;
    }
    if context.agents[slot].corridor().is_finished() {
        arrival::approach(context, slot)
    } else {
        Aim::Through(corners::swing_wide(context, slot))
    }
}

/// The aim of a body that is inside a wall. It keeps to its route from cell to cell, since that shuns the hard walls.
fn leave_wall(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    let (start, ground) = (context.store.bodies[slot].start, context.ground(slot));
    let is_evacuee = !ground.is_open(start) && context.agents.evacuees().get(slot).is_some();
    context.store.bodies[slot].wall_contact = if is_evacuee { WallContact::InWall } else { WallContact::Open };
    if !is_evacuee {
        let is_in_wall = !ground.is_open(context.store.bodies[slot].cell)
            && context.store.is_in_wall(&context.agents, context.grid, slot);
        return is_in_wall.then(|| {
            context.store.bodies[slot].start = context.store.bodies[slot].cell;
            context.agents.ask(slot, Effect::CheckForWall);
            Aim::Nowhere
        });
    }
    let state = &mut context.store.states[slot];
    state.path_override = None;
    state.look_again();
    let agent = &context.agents[slot];
    if agent.is_frozen() || (agent.is_at_rest() && agent.cell() == start && agent.search_purpose().is_none()) {
        return Some(resting::stand_walled_in(context, slot));
    }
    if !agent.is_planned() || agent.is_searching() {
        return Some(Aim::Nowhere);
    }
    if agent.cell() == start
        && let Some((dir, _)) = agent.next_step(&ground.lattice)
    {
        context.agents.take_step(slot, ground, dir);
    }
    let look_ahead = context.agents[slot].cell();
    if look_ahead == start || ground.lattice.distance_between(start, look_ahead) > Cost::STRAIGHT * 2 {
        patience::note_lost_way(context, slot);
        return Some(Aim::Nowhere);
    }
    Some(Aim::Through(context.look_ahead(slot)))
}

fn begin_override(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    let aim = match context.store.states[slot].path_override.as_deref()? {
        &PathOverride::Resolve(point) => Some(Aim::StopOn(point)),
        PathOverride::AwaitCarriage => Some(Aim::Nowhere),
        PathOverride::Emerge { .. } => {
            follow_override(context, slot).filter(|&aim| placing::is_still_emerging(context, slot, aim))
        }
        PathOverride::MakeWay { .. } => follow_override(context, slot)
            .filter(|_| yielding::is_still_needed(context, slot) && !fixtures::clears_way_by_leaving(context, slot)),
    };
    let state = &mut context.store.states[slot];
    state.look_again();
    if aim.is_none() {
        state.path_override = None;
        if !context.agents[slot].has_order() {
            state.stall.set_out();
        }
    }
    aim
}

fn follow_override(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    let position = context.position(slot);
    loop {
        let (PathOverride::MakeWay { way, .. } | PathOverride::Emerge { way }) =
            context.store.states[slot].path_override.as_deref()?
        else {
            return None;
        };
        let (point, after) = match way[..] {
            [] => return None,
            [end] => return Some(Aim::StopOn(end)),
            [.., after, point] => (point, after),
        };
        if position.distance(point) > PASSED && !View::new(context, slot).reaches(after) {
            return Some(Aim::Through(point));
        }
        if let Some(PathOverride::MakeWay { way, .. } | PathOverride::Emerge { way }) =
            context.store.states[slot].path_override.as_deref_mut()
        {
            way.pop();
        }
    }
}
