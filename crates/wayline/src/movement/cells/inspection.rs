//! Finds the agents whose steps and corridors an edit has spoilt.
//!
//! Invariant: each step is checked when it is taken, so an agent whose turn here comes late still never enters a wall.

use super::{any_angle, board::Board, motion::Motion, placing::Placing, stepping, tuning::INSPECTION_BUDGET};
use crate::{
    Grid, Revision, Work,
    agents::{
        Slot,
        routing::{self, Verdict},
        shortcuts,
    },
};

#[derive(Default)]
pub(super) struct Inspection {
    /// The last index into the busy agents.
    cursor: usize,
    /// How many in a row have been found up to date.
    clean: usize,
}

impl Inspection {
    /// Turns back every agent whose step an edit has made illegal, and starts on all corridors again.
    pub(super) fn note_edits(&mut self, board: &mut Board, placing: &mut Placing, grid: &Grid, since: Revision) {
        self.clean = 0;
        for at in 0..board.parts.rounds.busy().len() {
            let slot = board.parts.rounds.busy()[at];
            let stepper = &board.parts.steppers[slot];
            if let Some(step) = stepper.motion().step().filter(|_| stepper.is_coasting()) {
                let lattice = grid.lattice();
                let end = lattice.axes(step.to) + step.dir.offset() * i32::from(stepper.stretch().steps);
                if !grid.history.may_have_changed(since, step.from, lattice.cell_at_axes(end).unwrap_or(step.to)) {
                    continue;
                }
            }
            board.parts.rouse(board.agents, slot);
            let ground = grid.ground_for(board.agents[slot].profile());
            match board.parts.steppers[slot].motion() {
                Motion::Stepping(step) if !ground.allows(step.from, step.dir) => stepping::turn_back(board, grid, slot),
                Motion::Gliding(glide) if glide.shortcut.is_some() => {
                    any_angle::check_shortcut(board, grid, slot, since)
                }
                Motion::Gliding(glide) if glide.way.iter().any(|&cell| !ground.is_open(cell)) => {
                    placing.put_down_here(board, slot)
                }
                _ => {}
            }
        }
    }

    /// Goes on through the busy agents, as far as the budget allows.
    pub(super) fn check_corridors(&mut self, board: &mut Board, grid: &Grid) {
        let mut budget = INSPECTION_BUDGET;
        let count = board.parts.rounds.busy().len();
        while self.clean < count && !budget.is_spent() {
            self.cursor = (self.cursor + 1) % count;
            self.clean += 1;
            budget.spend(Work(1));
            let slot = board.parts.rounds.busy()[self.cursor];
            let then = std::mem::replace(&mut board.parts.inspected[slot], grid.revision());
            if then != grid.revision() {
                self.clean = 0;
                check_corridor(board, grid, slot, then, &mut budget);
                let from = board.agents[slot].cell();
                shortcuts::note_edits(board.agents, grid, slot, from, then, &mut budget);
            }
        }
    }
}

fn check_corridor(board: &mut Board, grid: &Grid, slot: Slot, then: Revision, budget: &mut Work) {
    board.parts.rouse(board.agents, slot);
    match routing::inspect(&mut board.agents[slot], grid, then, budget) {
        Verdict::Sound => return,
        Verdict::Dearer(before) => {
            board.parts.progress[slot].note_dearer_way(before, board.agents[slot].corridor().cost())
        }
        Verdict::Broken => {}
    }
    board.agents.ask_for_route_unless_searching(slot);
}
