//! Sets agents down, gives each solid one cells of its own, and takes them back.
//!
//! Invariant: every agent whose presence is `Pending` is on one of the two lists here.

use super::{
    board::Board,
    mid_step,
    motion::Motion,
    tuning::{PLACING_BUDGET, RETRY_TICKS},
};
use crate::{
    Grid, Profile,
    agents::{Body, Presence, Slot, lifecycle},
    space::{Cell, Dirs, Ground, Vacancies},
};
use glam::Vec2;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Placing {
    newcomers: Vec<Slot>,
    /// Those for which there was no room.
    crowded_out: Vec<Slot>,
}

impl Placing {
    /// Sets an agent down at a point in `cell`.
    pub(super) fn put(&mut self, board: &mut Board, slot: Slot, position: Vec2, cell: Cell) {
        lift(board, slot);
        *board.parts.steppers[slot].motion_mut() = Motion::toward_centre(board.lattice(), position, vec![cell]);
        let agent = &mut board.agents[slot];
        agent.jump_to(cell);
        if agent.traits().body() != Body::Ghost {
            agent.set_presence(Presence::Pending);
            self.newcomers.push(slot);
        }
        lifecycle::restart(board.agents, board.parts, slot);
    }

    pub(super) fn put_down_here(&mut self, board: &mut Board, slot: Slot) {
        let walker = board.walker(slot);
        let position = walker.position(board.lattice());
        let cell = board.agents.cell_under(position).unwrap_or(walker.cell());
        self.put(board, slot, position, cell);
    }

    /// Finds cells for the solid agents that have none.
    pub(super) fn place_newcomers(&mut self, board: &mut Board, grid: &Grid) {
        if board.agents.clock().tick().is_multiple_of(RETRY_TICKS) {
            self.newcomers.append(&mut self.crowded_out);
        }
        let mut newcomers = std::mem::take(&mut self.newcomers);
        newcomers.retain(|&slot| !board.agents[slot].is_steered());
        // Whoever stands on a free cell keeps it, before any is moved.
        for &slot in &newcomers {
            let walker = board.walker(slot);
            if walker.presence() == Presence::Pending
                && walker.step().is_none()
                && mid_step::ends_of(board, grid, slot).is_none()
                && is_vacant(board, slot, walker.cell())
            {
                settle(board, slot);
            }
        }
        mid_step::resume_steps(board, grid, &newcomers, settle);
        let mut vacancies = BTreeMap::<Profile, Vacancies>::new();
        let mut budget = PLACING_BUDGET;
        for slot in newcomers {
            let walker = board.walker(slot);
            if walker.presence() != Presence::Pending {
                continue;
            }
            if budget.is_spent() {
                self.newcomers.push(slot);
                continue;
            }
            let ground = grid.ground_for(walker.profile());
            let exits = |cell| {
                if ground.is_open(cell) { grid.open_ways(walker.profile(), cell) } else { open_sides(ground, cell) }
            };
            let is_free = |cell| is_vacant(board, slot, cell);
            let vacancies = vacancies.entry(walker.profile().clone()).or_default();
            let Some(way) = vacancies.way_back(&ground.lattice, walker.cell(), exits, is_free, &mut budget) else {
                self.crowded_out.push(slot);
                continue;
            };
            let (position, cell) = (walker.position(&ground.lattice), way[0]);
            board.parts.rouse(board.agents, slot);
            *board.parts.steppers[slot].motion_mut() = Motion::toward_centre(&ground.lattice, position, way);
            board.agents[slot].jump_to(cell);
            settle(board, slot);
        }
    }
}

fn open_sides(ground: &Ground, cell: Cell) -> Dirs {
    let is_open = |&dir: &_| ground.lattice.neighbour(cell, dir).is_some_and(|next| ground.is_open(next));
    ground.ways_out(cell).filter(is_open).collect()
}

fn is_vacant(board: &Board, slot: Slot, cell: Cell) -> bool {
    let mut under = board.agents[slot].extent().cells(cell, board.lattice().size);
    under.all(|cell| board.parts.occupancy.occupant(cell).is_none() && board.body_in_way(cell, cell).is_none())
}

fn settle(board: &mut Board, slot: Slot) {
    board.agents[slot].set_presence(Presence::Solid);
    board.parts.progress[slot].note_disturbed(board.agents.clock());
    if board.walker(slot).step().is_none() {
        for cell in board.walker(slot).cells(board.lattice().size) {
            board.parts.occupancy.claim(cell, slot);
        }
    }
    lifecycle::restart(board.agents, board.parts, slot);
}

/// Frees every cell that an agent holds.
pub(super) fn lift(board: &mut Board, slot: Slot) {
    board.parts.rouse(board.agents, slot);
    board.agents.set_home(slot, None);
    let was_solid = board.agents[slot].is_solid();
    board.agents[slot].set_presence(Presence::Ghost);
    if !was_solid {
        return;
    }
    let walker = board.walker(slot);
    let (from, to) = walker.step().map_or((walker.cell(), walker.cell()), |step| (step.from, step.to));
    let held = walker.extent().swept(from, to, board.lattice().size);
    if board.parts.occupancy.leaver(from) == Some(slot) {
        board.parts.occupancy.finish_leaving(from);
    }
    for cell in held {
        board.release(slot, cell);
    }
}
