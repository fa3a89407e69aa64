//! Moves agents of any size off another's way: priority inheritance, where one push may move several.
//!
//! A large agent may need many steps to get clear. It looks for the nearest place that is, and takes the first of them.

use super::{
    priority_inheritance::{self, Push},
    scratch::Scratch,
};
use crate::{
    Grid, Work,
    agents::Slot,
    best_first::{BestFirst, Records, SortKey, Space, State, Stop},
    movement::cells::{
        board::Board,
        patience,
        progress::Priority,
        stepping,
        tuning::{GIVING_WAY_EFFORT, LARGE_PUSHER_WAY, LONGEST_LARGE_CHAIN, LONGEST_WAIT_STEPS, push},
    },
    space::{Cell, CellSet, Cost, Dir, Dirs},
};
use smallvec::SmallVec;

/// The cells that an agent will cover over its next steps.
pub(super) fn way_of(board: &Board, slot: Slot) -> Vec<Cell> {
    let agent = &board.agents[slot];
    let steps = agent.steps(board.lattice()).take(LARGE_PUSHER_WAY);
    steps.flat_map(|(_, cell)| agent.extent().cells(cell, board.lattice().size)).collect()
}

/// Those besides `slot` that are on any of the cells, each once.
pub(super) fn others_on(board: &Board, slot: Slot, cells: impl Iterator<Item = Cell>) -> SmallVec<[Slot; 8]> {
    let occupancy = &board.parts.occupancy;
    let mut others = SmallVec::new();
    let mut note = |other: Slot| {
        if other != slot && !others.contains(&other) {
            others.push(other);
        }
    };
    for cell in cells {
        [occupancy.claimant(cell), occupancy.leaver(cell)].into_iter().flatten().for_each(&mut note);
        if occupancy.claimant(cell) != Some(slot) {
            board.bodies_on(&board.agents[slot], cell, &mut note);
        }
    }
    others
}

/// Sets a large agent off into a box that nobody else is in.
pub(super) fn step_large(board: &mut Board, grid: &Grid, slot: Slot, dir: Dir) {
    let agent = &board.agents[slot];
    for cell in agent.extent().swept(agent.cell(), grid.lattice().step(agent.cell(), dir), grid.size()) {
        board.parts.occupancy.claim(cell, slot);
    }
    stepping::begin_step(board, grid, slot, dir);
}

/// Keeps others from stepping into cells that are being cleared for an agent.
pub(super) fn reserve_briefly(board: &mut Board, slot: Slot, cells: &[Cell]) {
    let time = board.agents[slot].time_for(Cost::STRAIGHT * LONGEST_WAIT_STEPS);
    board.parts.occupancy.reserve(slot, cells, board.agents.clock().now().saturating_add(time));
}

/// Pushes those of `others` that are ready, for the last of `pushers`. Returns false if a large one has nowhere to go.
pub(super) fn clear_off(
    board: &mut Board,
    grid: &Grid,
    others: &[Slot],
    way: &[Cell],
    pushers: &mut Vec<Slot>,
    priority: Priority,
    scratch: &mut Scratch,
) -> bool {
    let pusher = pushers[pushers.len() - 1];
    let push = Push { priority, first: Dirs::EIGHT, way: way.into() };
    let mut can_clear = true;
    for &other in others {
        if !board.is_ready(other) {
            continue;
        }
        patience::share_gains(board, other, pusher);
        if board.agents[other].is_large() {
            can_clear &= push_large(board, grid, other, way, pushers, priority, scratch);
        } else {
            priority_inheritance::push(board, grid, other, pusher, &push, scratch);
        }
    }
    can_clear
}

fn push_large(
    board: &mut Board,
    grid: &Grid,
    slot: Slot,
    way: &[Cell],
    pushers: &mut Vec<Slot>,
    priority: Priority,
    scratch: &mut Scratch,
) -> bool {
    let Some(dir) = first_step_clear(board, grid, slot, way, pushers, priority, scratch) else { return false };
    let agent = &board.agents[slot];
    let swept: Vec<Cell> =
        agent.extent().swept(agent.cell(), grid.lattice().step(agent.cell(), dir), grid.size()).collect();
    let others = others_on(board, slot, swept.iter().copied());
    let Some(&first) = others.first() else {
        board.parts.occupancy.cancel_reservations(slot);
        step_large(board, grid, slot, dir);
        board.parts.wake(board.agents, slot);
        return true;
    };
    // In the first pusher's name, since this one would give them up as soon as it thought of its own way again.
    reserve_briefly(board, pushers[0], &swept);
    pushers.push(slot);
    let can_clear = pushers.len() <= LONGEST_LARGE_CHAIN
        && clear_off(board, grid, &others, &[&swept, way].concat(), pushers, priority, scratch);
    pushers.pop();
    patience::wait_for(board, slot, first, priority);
    can_clear
}

struct Escape<'a> {
    board: &'a Board<'a>,
    grid: &'a Grid,
    slot: Slot,
    way: CellSet,
    pushers: &'a [Slot],
    priority: Priority,
}

impl Space for Escape<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        self.board.agents[self.slot].extent().cells(Cell(node), self.grid.size()).all(|cell| !self.way.contains(&cell))
    }

    fn estimate(&self, _: u32) -> Cost {
        Cost::ZERO
    }

    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let board = self.board;
        let agent = &board.agents[self.slot];
        let lattice = self.grid.lattice();
        let will_stay = |&other: &Slot| {
            self.pushers.contains(&other)
                || board.walker(other).is_unyielding_to(agent)
                || (board.is_standing(other) && board.inherited_priority(other) < self.priority)
        };
        for dir in self.grid.open_ways(agent.profile(), Cell(node)) {
            let next = lattice.step(Cell(node), dir);
            let others = others_on(board, self.slot, agent.extent().swept(Cell(node), next, lattice.size));
            if !others.iter().any(will_stay) {
                visit(self, next.0, lattice.length(dir) + push::ROUSING * others.len() as u32);
            }
        }
        Work(agent.extent().0.into())
    }
}

fn first_step_clear(
    board: &Board,
    grid: &Grid,
    slot: Slot,
    way: &[Cell],
    pushers: &[Slot],
    priority: Priority,
    scratch: &mut Scratch,
) -> Option<Dir> {
    let start = board.agents[slot].cell();
    let space = &mut Escape { board, grid, slot, way: way.iter().copied().collect(), pushers, priority };
    scratch.open.reset(SortKey::Total);
    scratch.detour.reset(grid.size());
    let mut search = BestFirst {
        space,
        records: &mut scratch.detour,
        open: &mut scratch.open,
        tracer: &mut (),
        improves: State::Open,
    };
    search.seed(start.0);
    let mut left = GIVING_WAY_EFFORT;
    let stop = search.run(&mut left, &mut 0);
    scratch.budget.spend(Work(GIVING_WAY_EFFORT.0 - left.0));
    let Stop::Found(end) = stop else { return None };
    let back = std::iter::successors(Some(Cell(end)), |cell| Some(Cell(scratch.detour.get(cell.0).parent)));
    back.take_while(|&cell| cell != start).last().map(|first| grid.lattice().heading(start, first))
}
