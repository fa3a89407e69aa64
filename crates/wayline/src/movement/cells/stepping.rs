//! Begins, reverses and ends a step.

use super::{
    board::Board,
    coasting::Stretch,
    motion::{Motion, Step, StepPhase},
    patience,
};
use crate::{
    Grid,
    agents::{Notice, Slot, lifecycle},
    space::{Cell, Dir, Ground},
};

/// The corridor's next step, unless a door is closed there. If an edit has barred it, the agent asks for a new route.
#[inline]
pub(super) fn legal_next_step(board: &mut Board, grid: &Grid, slot: Slot) -> Option<(Dir, Cell)> {
    let (dir, next) = board.next_step(slot)?;
    let agent = &board.agents[slot];
    let ground = grid.ground_for(agent.profile());
    // Only a route that began in a wall may lead on through one.
    let is_way_out = || {
        let is_current = board.parts.inspected[slot] == board.agents.revision();
        !ground.is_open(agent.cell())
            && ground.allows(agent.cell(), dir)
            && (ground.is_open(next) || is_current)
            && !agent.is_searching()
    };
    if !ground.exits(agent.cell()).has(dir) && !ground.ledges(agent.cell()).has(dir) && !is_way_out() {
        board.agents.ask_for_route_unless_searching(slot);
        return None;
    }
    let Some(door) = grid.door_ahead(agent.profile(), agent.cell(), dir) else { return Some((dir, next)) };
    patience::wait_at_door(board, grid, slot, door);
    None
}

/// Sets a standing agent off. If it is solid, the cell ahead must have no claimant.
pub(super) fn begin_step(board: &mut Board, grid: &Grid, slot: Slot, dir: Dir) {
    let agent = &board.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let from = agent.cell();
    let to = ground.lattice.step(from, dir);
    let cost = ground.lattice.length(dir) * ground.pace(to).into();
    let holds_one_cell = agent.is_solid() && !agent.is_large();
    let leader = agent.is_solid().then(|| board.parts.occupancy.leaver(to)).flatten();
    let phase = if leader.is_some() { StepPhase::Following } else { StepPhase::Forward };
    let step = Step { from, to, dir, phase, leader: leader.unwrap_or(slot), cost, done: 0 };
    *board.parts.steppers[slot].motion_mut() = Motion::Stepping(step);
    board.parts.waiting[slot].note_step();
    board.agents[slot].corridor_mut().restart_link_wait();
    note_step(board, ground, slot, dir);
    board.parts.steppers[slot].set_stretch(Stretch::ahead_of(board.agents, grid, slot, dir));
    if holds_one_cell {
        board.parts.occupancy.begin_step(slot, from, to);
        board.parts.wake(board.agents, slot);
    }
}

/// Moves an agent's cell one step on, and everything that is reckoned from it.
#[inline]
pub(super) fn note_step(board: &mut Board, ground: &Ground, slot: Slot, dir: Dir) {
    let progress = &mut board.parts.progress[slot];
    if board.agents[slot].is_at_rest() {
        progress.join_queue(board.agents.clock());
    }
    let agent = &mut board.agents[slot];
    let before = agent.corridor().whole_cost();
    agent.take_step(ground, dir);
    progress.note_step(before, agent.corridor().whole_cost());
    if progress.is_gaining() {
        board.parts.waiting[slot].note_gain();
        agent.drop_search_for_way_round();
        if agent.has_order() && !board.parts.waiting[slot].is_in_knot() {
            progress.allow_knots();
        }
    }
    board.parts.steppers[slot].turn_to(dir);
}

pub(super) fn finish_step(board: &mut Board, slot: Slot, step: Step) {
    let agent = &board.agents[slot];
    if agent.is_solid() && agent.is_large() {
        let size = board.lattice().size;
        for cell in agent.extent().swept(step.from, step.to, size) {
            board.parts.occupancy.hand_over(cell, None);
        }
        for cell in agent.extent().cells(agent.cell(), size) {
            board.parts.occupancy.claim(cell, slot);
        }
    } else if agent.is_solid() {
        board.parts.occupancy.finish_leaving(step.from);
        if step.phase == StepPhase::Back {
            board.release(slot, step.to);
        }
    }
    *board.parts.steppers[slot].motion_mut() = Motion::Standing;
    if step.phase != StepPhase::Back {
        board.agents.notify(slot, Notice::Entered(step.to.xy()));
    }
    lifecycle::arrive_if_there(board.agents, board.parts, slot);
}

/// Reverses a step, and those of the agents that follow it. Each keeps its claim until it is back.
pub(super) fn turn_back(board: &mut Board, grid: &Grid, first: Slot) {
    let mut next = Some(first);
    while let Some(slot) = next.take().inspect(|&slot| board.parts.rouse(board.agents, slot))
        && let Motion::Stepping(step) = board.parts.steppers[slot].motion_mut()
        && step.phase != StepPhase::Back
    {
        step.phase = StepPhase::Back;
        let step = *step;
        let has_nowhere_to_go = board.agents[slot].is_at_rest();
        note_step(board, grid.ground_for(board.agents[slot].profile()), slot, step.dir.opposite());
        if board.agents[slot].is_solid() {
            next = board.claimant(step.from);
            board.parts.occupancy.claim(step.from, next.unwrap_or(slot));
        }
        if has_nowhere_to_go {
            lifecycle::rest(board.agents, board.parts, slot);
        }
    }
}
