//! Steps for solid agents that span several cells.
//!
//! Invariant: such an agent claims the whole box that it sweeps, from before a step until after it, and sets out only
//! when nobody else is in that box. So it neither follows another into a cell nor is followed.

use super::{
    clearing,
    detour::{self, Look},
    giving_way,
    scratch::Scratch,
};
use crate::{
    Grid,
    agents::{Course, Slot, lifecycle},
    movement::cells::{
        board::{Board, is_slower},
        resting, stepping,
        tuning::{DESTINATION_IN_SIGHT, DODGES},
    },
    space::Cell,
};

pub(super) fn decide(board: &mut Board, grid: &Grid, slot: Slot, next: Cell, scratch: &mut Scratch) {
    let agent = &board.agents[slot];
    let extent = agent.extent();
    let cell = agent.cell();
    let size = grid.size();
    let is_near =
        agent.corridor().cost() <= DESTINATION_IN_SIGHT * grid.ground_for(agent.profile()).weight(next).into();
    match agent.corridor().final_end().filter(|_| is_near) {
        Some(end) if board.agents.is_anothers_home(slot, end) => return resting::settle_nearby(board, grid, slot),
        // Two that came up to one goal together would each keep the other off it.
        Some(end) if board.agents.homes().of(slot) != Some(end) => board.agents.set_home(slot, Some(end)),
        _ => {}
    }
    let others = giving_way::others_on(board, slot, extent.swept(cell, next, size));
    let is_held_up = !others.iter().all(|&other| is_drawing_away(board, slot, other));
    let insists = board.parts.progress[slot].fruitless_steps() > DODGES
        && others.iter().all(|&other| board.agents[other].makes_way_for(&board.agents[slot]));
    if (is_held_up || board.agents[slot].course() == Course::Displaced)
        && (insists || !detour::look_for_detour(board, grid, slot, Look::after_setbacks(board, slot), scratch))
        && (join_gathering(board, grid, slot, &others) || move_over(board, grid, slot, &others))
    {
        return;
    }
    let Some((dir, next)) = stepping::legal_next_step(board, grid, slot) else {
        return lifecycle::arrive_if_there(board.agents, board.parts, slot);
    };
    let swept: Vec<Cell> = extent.swept(cell, next, size).collect();
    if clearing::make_room(board, grid, slot, &swept, &giving_way::way_of(board, slot), board.priority(slot), scratch) {
        giving_way::step_large(board, grid, slot, dir);
    }
}

/// How the next steps of two agents agree: above zero if they go the same way, and below if they meet.
fn alignment(board: &Board, slot: Slot, other: Slot) -> Option<i32> {
    Some(board.lattice().alignment(board.next_step(slot)?.0, board.next_step(other)?.0))
}

/// Whether it is better to queue behind another agent than to go round it.
fn is_drawing_away(board: &Board, slot: Slot, other: Slot) -> bool {
    alignment(board, slot, other).is_some_and(|alignment| alignment > 0)
        && board.parts.waiting[other].wait().is_none()
        && !is_slower(&board.agents[other], &board.agents[slot])
}

/// Has a member of a group stop at the edge of its gathering, and not break in. Returns whether it does.
fn join_gathering(board: &mut Board, grid: &Grid, slot: Slot, others: &[Slot]) -> bool {
    let homes = board.agents.homes();
    let has_gathered = |&other: &Slot| {
        board.agents[other].is_large()
            && board.agents[other].is_at_rest()
            && homes.rally_point(other) == homes.rally_point(slot)
    };
    let order = board.agents[slot].assignment().filter(|order| !order.query().is_area());
    let Some(place) = order.and_then(|order| order.place()).filter(|_| others.iter().any(has_gathered)) else {
        return false;
    };
    resting::settle_here(board, grid, slot, place.reach);
    true
}

/// Two that meet in the middle of a road can pass only if both keep to a side. Returns whether the agent steps right.
fn move_over(board: &mut Board, grid: &Grid, slot: Slot, others: &[Slot]) -> bool {
    let agent = &board.agents[slot];
    let is_oncoming = |&other: &Slot| {
        board.agents[other].is_large() && alignment(board, slot, other).is_some_and(|alignment| alignment < 0)
    };
    let Some((ahead, _)) = board.next_step(slot).filter(|_| others.iter().any(is_oncoming)) else { return false };
    let right = ahead.turned(-2);
    let has_tried = board.parts.progress[slot].fruitless_steps() > 2 * u32::from(agent.extent().0);
    if has_tried || !grid.open_ways(agent.profile(), agent.cell()).has(right) {
        return false;
    }
    let swept = agent.extent().swept(agent.cell(), grid.lattice().step(agent.cell(), right), grid.size());
    let has_room = giving_way::others_on(board, slot, swept).is_empty();
    if has_room {
        giving_way::step_large(board, grid, slot, right);
    }
    has_room
}
