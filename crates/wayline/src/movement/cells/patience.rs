//! How an agent waits for another or for a door, and when it gives up.

use super::{
    board::Board,
    progress::Priority,
    round_bodies, sightings,
    tuning::{EARSHOT_CELLS, LONGEST_WAIT_STEPS, WAITS_BEFORE_SEARCH, WAITS_BETWEEN_SEARCHES, WAITS_FOR_BODIES},
    waiting::{Closing, Wait},
};
use crate::{
    FixtureId, Grid,
    agents::{Caution, Notice, Purpose, Slot, lifecycle},
    space::{Cell, Cost},
};
use glam::UVec2;

pub(super) fn wait_for(board: &mut Board, slot: Slot, other: Slot, priority: Priority) {
    if board.agents[other].is_teammate_of(&board.agents[slot]) || board.agents.queues_behind(slot, other) {
        share_gains(board, slot, other);
    }
    if board.parts.waiting[other].is_in_knot() {
        board.parts.progress[slot].note_disturbed(board.agents.clock());
    }
    if board.agents[other].is_steered() {
        round_bodies::appeal(board, slot, other);
        if board.parts.waiting[slot].count() % WAITS_BETWEEN_SEARCHES == WAITS_FOR_BODIES {
            search_warily(board, slot);
        }
        if board.agents.queues_behind(slot, other) {
            board.parts.progress[slot].share_gain_at(board.discs.gained_at(other).min(board.agents.clock().now()));
        }
    }
    let awaited = board.walker(other);
    let cell = awaited.cell();
    let own_step = board.agents[slot].time_for(Cost::STRAIGHT);
    let time = match awaited.step() {
        Some(step) => awaited.time_for(step.cost).clamp(own_step, own_step.saturating_mul(LONGEST_WAIT_STEPS)),
        None => own_step,
    };
    let next = board.next_step(slot).map(|(_, next)| next);
    let barred_step = next.filter(|&next| board.body_in_way(board.agents[slot].cell(), next) == Some(other));
    let wait = Wait {
        barred_step,
        cell,
        seen: board.look_at(cell),
        until: board.agents.clock().now().saturating_add(time),
        priority,
    };
    board.parts.waiting[slot].begin(wait);
}

/// Meanwhile it gives up its priority, so that it shuts in nobody who could get out past it.
pub(super) fn wait_before_unyielding(board: &mut Board, slot: Slot, other: Slot) {
    let refusals = board.parts.waiting[slot].note_refusal();
    if refusals >= WAITS_BEFORE_SEARCH {
        board.parts.progress[slot].defer(board.agents.clock());
    }
    wait_for(board, slot, other, board.priority(slot));
    if refusals % WAITS_BETWEEN_SEARCHES == WAITS_BEFORE_SEARCH {
        search_warily(board, slot);
    }
}

/// Asks for a route round all those that will not make way.
fn search_warily(board: &mut Board, slot: Slot) {
    let agent = &mut board.agents[slot];
    let team = agent.traits().team();
    if matches!(agent.search_purpose(), Some(Purpose::Route | Purpose::WayRound)) {
        return;
    }
    let Some(assignment) = agent.assignment_mut() else { return };
    assignment.set_caution(Caution::Wary);
    let tick = board.agents.clock().tick();
    if !board.parts.sightings.is_fresh(team, tick) {
        let on_cells = board.agents.iter().filter(|(_, agent)| !agent.is_steered());
        let mut cells = sightings::unyielding(on_cells.map(|(slot, _)| board.walker(slot)), team, board.lattice().size);
        cells.extend(round_bodies::unyielding(board, team));
        board.parts.sightings.record(team, tick, cells);
    }
    board.agents.search_for(slot, Purpose::WayRound);
}

/// Only the game can open a door, so the wait tries nobody's patience, here or in the queue behind. It has a limit of
/// its own.
pub(super) fn wait_at_door(board: &mut Board, grid: &Grid, slot: Slot, door: FixtureId) {
    if !board.agents[slot].has_order() {
        return;
    }
    board.parts.progress[slot].renew_patience(board.agents.clock());
    let closing = Closing { door, on: grid.fixtures.doors.closed_on(door) };
    let Some(waited) = board.parts.waiting[slot].wait_at_door(closing, board.agents.clock().now()) else {
        return board.agents.notify(slot, Notice::AtDoor(door));
    };
    if board.agents[slot].traits().gives_up_on_door_after(waited)
        && let Some(assignment) = board.agents[slot].assignment_mut()
    {
        assignment.give_up_on_door(grid.fixtures.doors.doorway(door));
        lifecycle::plan_afresh(board.agents, board.parts, slot);
    }
}

/// Lets an agent count another's gains as its own.
pub(super) fn share_gains(board: &mut Board, slot: Slot, other: Slot) {
    let theirs = board.parts.progress_now(other);
    let progress = &mut board.parts.progress[slot];
    if progress.share_gains(theirs) && !board.agents[slot].has_order() && board.agents[other].has_order() {
        progress.allow_knots();
    }
    match (board.agents[slot].has_order(), board.agents[other].has_order()) {
        (true, _) => {}
        (false, true) => progress.note_disturbed(board.agents.clock()),
        (false, false) => progress.share_disturbance(theirs),
    }
}

#[inline]
pub(super) fn is_hopeless(board: &mut Board, slot: Slot) -> bool {
    let may_find_way = || matches!(board.agents[slot].search_purpose(), Some(Purpose::Route | Purpose::WayRound));
    if !board.is_out_of_patience(slot) || may_find_way() {
        return false;
    }
    listen_for_gains(board, slot);
    board.is_out_of_patience(slot)
}

/// A knot would stop a crowd that is still moving, so there must be no gains round about either.
#[inline]
pub(super) fn is_stuck(board: &mut Board, slot: Slot) -> bool {
    if !board.parts.progress[slot].is_stuck(&board.agents[slot], board.agents.clock()) {
        return false;
    }
    listen_for_gains(board, slot);
    board.parts.progress[slot].is_stuck(&board.agents[slot], board.agents.clock())
}

/// An agent that only its own team holds up may be milling at the back of a crowd, behind nobody in particular.
fn listen_for_gains(board: &mut Board, slot: Slot) {
    if board.parts.waiting[slot].refusals() > 0 {
        return;
    }
    let at = board.agents[slot].cell().xy();
    let earshot = UVec2::splat(EARSHOT_CELLS);
    for cell in Cell::rectangle(at.saturating_sub(earshot), (at + earshot + 1).min(board.lattice().size)) {
        if let Some(other) = board.claimant(cell)
            && board.agents[other].is_teammate_of(&board.agents[slot])
        {
            let theirs = board.parts.progress_now(other);
            board.parts.progress[slot].share_gains(theirs);
        }
    }
}
