//! Moves agents of any size off another's way: priority inheritance, where one push may move several.
//!
//! A large agent may need many steps to get clear. It looks for the nearest place that is, and takes the first of them.

use super::{
    priority_inheritance::{self, Push},
    searches::Searches,
};
use crate::{
    Grid, Work,
    agents::Slot,
    best_first::Space,
    motors::cells::{
        context::StepContext,
        patience, stepping,
        trip::Priority,
        tuning::{GIVING_WAY_EFFORT, LARGE_PUSHER_WAY, LONGEST_LARGE_CHAIN, LONGEST_WAIT_STEPS, push},
    },
    space::{Cell, CellSet, Cost, Dir, Dirs, Spread},
};
use smallvec::SmallVec;

/// The cells that an agent will cover over its next steps.
pub(super) fn way_of(context: &StepContext, slot: Slot) -> Vec<Cell> {
    let agent = &context.agents[slot];
    let steps = agent.steps(context.lattice()).take(LARGE_PUSHER_WAY);
    steps.flat_map(|(_, cell)| agent.extent().cells(cell, context.lattice().size)).collect()
}

/// Those besides `slot` that are on any of the cells, each once.
pub(super) fn others_on(context: &StepContext, slot: Slot, cells: impl Iterator<Item = Cell>) -> SmallVec<[Slot; 8]> {
    let occupancy = &context.store.occupancy;
    let mut others = SmallVec::new();
    let mut note = |other: Slot| {
        if other != slot && !others.contains(&other) {
            others.push(other);
        }
    };
    for cell in cells {
        [occupancy.claimant(cell), occupancy.leaver(cell)].into_iter().flatten().for_each(&mut note);
        if occupancy.claimant(cell) != Some(slot) {
            context.bodies_on(&context.agents[slot], cell, &mut note);
        }
    }
    others
}

/// Sets a large agent off into a box that nobody else is in.
pub(super) fn step_large(context: &mut StepContext, grid: &Grid, slot: Slot, dir: Dir) {
    let agent = &context.agents[slot];
    for cell in agent.extent().swept(agent.cell(), grid.lattice().step(agent.cell(), dir), grid.size()) {
        context.store.occupancy.claim(cell, slot);
    }
    stepping::begin_step(context, grid, slot, dir);
}

/// Keeps others from stepping into cells that are being cleared for an agent.
pub(super) fn reserve_briefly(context: &mut StepContext, slot: Slot, cells: &[Cell]) {
    let time = context.agents[slot].time_for(Cost::STRAIGHT * LONGEST_WAIT_STEPS);
    context.store.occupancy.reserve(slot, cells, context.agents.clock().now().saturating_add(time));
}

/// Pushes those of `others` that are ready, for the last of `pushers`. Returns false if one has nowhere to go.
pub(super) fn clear_off(
    context: &mut StepContext,
    grid: &Grid,
    others: &[Slot],
    way: &[Cell],
    pushers: &mut Vec<Slot>,
    priority: Priority,
    searches: &mut Searches,
) -> bool {
    let pusher = pushers[pushers.len() - 1];
    let push = Push { priority, first: Dirs::EIGHT, way: way.into() };
    let mut can_clear = true;
    for &other in others {
        if !context.is_ready(other) {
            continue;
        }
        patience::share_progress(context, other, pusher);
        if context.agents[other].is_large() {
            can_clear &= push_large(context, grid, other, way, pushers, priority, searches);
        } else if is_shut_in(context, grid, other, pusher, way) {
            can_clear = false;
        } else {
            priority_inheritance::push(context, grid, other, pusher, &push, searches);
        }
    }
    can_clear
}

/// Whether a small agent that has somewhere to go could get off a large one's way only by passing it.
fn is_shut_in(context: &StepContext, grid: &Grid, slot: Slot, pusher: Slot, way: &[Cell]) -> bool {
    let agent = &context.agents[slot];
    if !context.agents[pusher].is_large() || !agent.has_order() {
        return false;
    }
    let is_pushers = |cell: Cell| context.claimant(cell) == Some(pusher);
    let exits = |cell: Cell| -> Dirs {
        grid.open_ways(agent.profile(), cell).filter(|&dir| !is_pushers(grid.lattice().step(cell, dir))).collect()
    };
    let mut flood = Spread::new(agent.cell());
    agent.steps(grid.lattice()).take(LARGE_PUSHER_WAY).any(|(_, cell)| is_pushers(cell))
        && std::iter::from_fn(|| flood.next(grid.lattice(), exits)).all(|(cell, _)| way.contains(&cell))
}

fn push_large(
    context: &mut StepContext,
    grid: &Grid,
    slot: Slot,
    way: &[Cell],
    pushers: &mut Vec<Slot>,
    priority: Priority,
    searches: &mut Searches,
) -> bool {
    let Some(dir) = first_step_clear(context, grid, slot, way, pushers, priority, searches) else { return false };
    let agent = &context.agents[slot];
    let swept: Vec<Cell> =
        agent.extent().swept(agent.cell(), grid.lattice().step(agent.cell(), dir), grid.size()).collect();
    let others = others_on(context, slot, swept.iter().copied());
    let Some(&first) = others.first() else {
        context.store.occupancy.cancel_reservations(slot);
        step_large(context, grid, slot, dir);
        context.store.wake(&mut context.agents, slot);
        return true;
    };
    // In the first pusher's name, since this one would give them up as soon as it thought of its own way again.
    reserve_briefly(context, pushers[0], &swept);
    pushers.push(slot);
    let can_clear = pushers.len() <= LONGEST_LARGE_CHAIN
        && clear_off(context, grid, &others, &[&swept, way].concat(), pushers, priority, searches);
    pushers.pop();
    patience::wait_for(context, slot, first, priority);
    can_clear
}

struct Escape<'a> {
    context: &'a StepContext<'a>,
    grid: &'a Grid,
    slot: Slot,
    way: CellSet,
    pushers: &'a [Slot],
    priority: Priority,
}

impl Space for Escape<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        self.context.agents[self.slot]
            .extent()
            .cells(Cell(node), self.grid.size())
            .all(|cell| !self.way.contains(&cell))
    }

    fn estimate(&self, _: u32) -> Cost {
        Cost::ZERO
    }

    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let context = self.context;
        let agent = &context.agents[self.slot];
        let lattice = self.grid.lattice();
        let will_stay = |&other: &Slot| {
            self.pushers.contains(&other)
                || context.walker(other).is_unyielding_to(agent)
                || (context.is_standing(other) && context.inherited_priority(other) < self.priority)
        };
        for dir in self.grid.open_ways(agent.profile(), Cell(node)) {
            let next = lattice.step(Cell(node), dir);
            let others = others_on(context, self.slot, agent.extent().swept(Cell(node), next, lattice.size));
            if !others.iter().any(will_stay) {
                visit(self, next.0, lattice.length(dir) + push::ROUSING * others.len() as u32);
            }
        }
        Work(agent.extent().0.into())
    }
}

fn first_step_clear(
    context: &StepContext,
    grid: &Grid,
    slot: Slot,
    way: &[Cell],
    pushers: &[Slot],
    priority: Priority,
    searches: &mut Searches,
) -> Option<Dir> {
    let start = context.agents[slot].cell();
    let space = &mut Escape { context, grid, slot, way: way.iter().copied().collect(), pushers, priority };
    let end = searches.local.run(space, grid.lattice(), start, GIVING_WAY_EFFORT)?;
    searches.local.steps_back(grid.lattice(), start, end).last()
}
