//! Steps for solid agents that span several cells.
//!
//! Invariant: such an agent claims the whole box that it sweeps, from before a step until after it, and sets out only
//! when nobody else is in that box. So it neither follows another into a cell nor is followed.

use super::{
    clearing,
    detour::{self, Look},
    giving_way,
    searches::Searches,
};
use crate::{
    Grid,
    agents::{Course, Effect, Slot},
    motors::cells::{
        context::{StepContext, is_slower},
        resting, stepping,
        tuning::{DESTINATION_IN_SIGHT, DODGES},
    },
    space::Cell,
};

pub(super) fn decide(context: &mut StepContext, grid: &Grid, slot: Slot, next: Cell, searches: &mut Searches) {
    let agent = &context.agents[slot];
    let extent = agent.extent();
    let cell = agent.cell();
    let size = grid.size();
    let is_near =
        agent.corridor().cost() <= DESTINATION_IN_SIGHT * grid.ground_for(agent.profile()).weight(next).into();
    match agent.corridor().final_end().filter(|_| is_near) {
        Some(end) if context.agents.is_reserved_by_other(slot, end) => {
            return resting::settle_nearby(context, grid, slot);
        }
        // Two that came up to one goal together would each keep the other off it.
        Some(end) if context.agents.reserved_goals().of(slot) != Some(end) => {
            context.agents.set_reserved_goal(slot, Some(end))
        }
        _ => {}
    }
    let others = giving_way::others_on(context, slot, extent.swept(cell, next, size));
    let is_held_up = !others.iter().all(|&other| is_drawing_away(context, slot, other));
    let insists = context.store.trips[slot].fruitless_steps() > DODGES
        && others.iter().all(|&other| context.agents[other].makes_way_for(&context.agents[slot]));
    if (is_held_up || context.agents[slot].course() == Course::Displaced)
        && (insists || !detour::look_for_detour(context, grid, slot, Look::after_setbacks(context, slot), searches))
        && (join_gathering(context, grid, slot, &others) || move_over(context, grid, slot, &others))
    {
        return;
    }
    let Some((dir, next)) = stepping::legal_next_step(context, grid, slot) else {
        return context.agents.ask(slot, Effect::ArriveIfThere);
    };
    let swept: Vec<Cell> = extent.swept(cell, next, size).collect();
    if clearing::make_room(
        context,
        grid,
        slot,
        &swept,
        &giving_way::way_of(context, slot),
        context.priority(slot),
        searches,
    ) {
        giving_way::step_large(context, grid, slot, dir);
    }
}

/// How the next steps of two agents agree: above zero if they go the same way, and below if they meet.
fn alignment(context: &StepContext, slot: Slot, other: Slot) -> Option<i32> {
    Some(context.lattice().alignment(context.next_step(slot)?.0, context.next_step(other)?.0))
}

/// Whether it is better to queue behind another agent than to go round it.
fn is_drawing_away(context: &StepContext, slot: Slot, other: Slot) -> bool {
    alignment(context, slot, other).is_some_and(|alignment| alignment > 0)
        && context.store.waiting[other].wait().is_none()
        && !is_slower(&context.agents[other], &context.agents[slot])
}

/// Has a member of a group stop at the edge of its gathering, and not break in. Returns whether it does.
fn join_gathering(context: &mut StepContext, grid: &Grid, slot: Slot, others: &[Slot]) -> bool {
    let reserved_goals = context.agents.reserved_goals();
    let has_gathered = |&other: &Slot| {
        context.agents[other].is_large()
            && context.agents[other].is_at_rest()
            && reserved_goals.rally_point(other) == reserved_goals.rally_point(slot)
    };
    let order = context.agents[slot].assignment().filter(|order| !order.query().is_area());
    let Some(place) = order.and_then(|order| order.place()).filter(|_| others.iter().any(has_gathered)) else {
        return false;
    };
    resting::settle_here(context, grid, slot, place.reach);
    true
}

/// Two that meet in the middle of a road can pass only if both keep to a side. Returns whether the agent steps right.
fn move_over(context: &mut StepContext, grid: &Grid, slot: Slot, others: &[Slot]) -> bool {
    let agent = &context.agents[slot];
    let is_oncoming = |&other: &Slot| {
        context.agents[other].is_large() && alignment(context, slot, other).is_some_and(|alignment| alignment < 0)
    };
    let Some((ahead, _)) = context.next_step(slot).filter(|_| others.iter().any(is_oncoming)) else { return false };
    let right = ahead.turned(-2);
    let has_tried = context.store.trips[slot].fruitless_steps() > 2 * u32::from(agent.extent().0);
    if has_tried || !grid.open_ways(agent.profile(), agent.cell()).has(right) {
        return false;
    }
    let swept = agent.extent().swept(agent.cell(), grid.lattice().step(agent.cell(), right), grid.size());
    let has_room = giving_way::others_on(context, slot, swept).is_empty();
    if has_room {
        giving_way::step_large(context, grid, slot, right);
    }
    has_room
}
