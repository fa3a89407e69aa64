//! Steps for solid agents that span several cells.
//!
//! Invariant: such an agent claims the whole box that it sweeps, from before a step until after it, and sets out only
//! when nobody else is in that box. So it neither follows another into a cell nor is followed. Nobody pushes it.

use super::{
    clearing,
    detour::{self, Look},
    scratch::Scratch,
};
use crate::{
    Grid,
    agents::Slot,
    movement::cells::{
        board::Board,
        resting, stepping,
        tuning::{DESTINATION_IN_SIGHT, LARGE_PUSHER_WAY},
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
    if extent.swept(cell, next, size).any(|cell| board.claimant(cell).is_some_and(|other| other != slot)) {
        detour::look_for_detour(board, grid, slot, Look::after_setbacks(board, slot), scratch);
    }
    let Some((dir, next)) = stepping::legal_next_step(board, grid, slot) else { return };
    let swept: Vec<Cell> = extent.swept(cell, next, size).collect();
    let way = board.agents[slot].steps(grid.lattice()).take(LARGE_PUSHER_WAY);
    let beyond: Vec<Cell> = way.flat_map(|(_, cell)| extent.cells(cell, size)).collect();
    if clearing::make_room(board, grid, slot, &swept, &beyond, scratch) {
        for cell in swept {
            board.parts.occupancy.claim(cell, slot);
        }
        stepping::begin_step(board, grid, slot, dir);
    }
}
