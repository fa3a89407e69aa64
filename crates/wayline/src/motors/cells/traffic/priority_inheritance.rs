//! Makes room for an agent by moving a chain of others one cell each.
//!
//! This is priority inheritance with backtracking (PIBT; Okumura, Machida, Défago and Tamura, 2022), with two changes:
//! agents need not step in unison, and the chain is not the first that is found but the cheapest from the pusher to a
//! free cell, where a push costs what it sets its agent back.

use super::{aisle, searches::Searches};
use crate::{
    Grid, Work,
    agents::{Agent, Slot},
    best_first::{BestFirst, SortKey, Space, State, Stop},
    motors::cells::{
        context::StepContext,
        patience, stepping,
        trip::Priority,
        tuning::{PUSHER_WAY, SHORT_CHAIN, push},
        walker::Walker,
    },
    space::{Cell, Cost, Dir, Dirs, Ground},
};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pushed {
    Now,
    Later,
    Never,
}

/// What a chain is for.
pub(super) struct Push {
    /// Those in the chain inherit it.
    pub(super) priority: Priority,
    /// The steps that the pusher may take.
    pub(super) first: Dirs,
    /// The cells that had better be left clear.
    pub(super) way: SmallVec<[Cell; PUSHER_WAY]>,
}

impl Push {
    /// For an agent that pushes on its own account.
    pub(super) fn by(context: &StepContext, slot: Slot, first: Dirs) -> Self {
        let way = context.agents[slot].steps(context.lattice()).take(PUSHER_WAY).map(|(_, cell)| cell).collect();
        Self { priority: context.priority(slot), first, way }
    }
}

struct Chains<'a> {
    grid: &'a Grid,
    context: &'a StepContext<'a>,
    ground: &'a Ground,
    pusher: Walker<'a>,
    push: &'a Push,
}

impl Chains<'_> {
    /// Whether a cell has an agent on it that can be pushed at once.
    fn is_pushable(&self, cell: Cell) -> bool {
        let context = self.context;
        context
            .claimant(cell)
            .is_some_and(|slot| context.is_ready(slot) && context.inherited_priority(slot) >= self.push.priority)
    }

    /// An agent that a wall has been built over can go out of it, or on along its own way through it. Nobody is
    /// pushed over a ledge that it does not mean to cross.
    fn ways_of(&self, agent: &Agent) -> Dirs {
        let (ground, lattice) = (self.grid.ground_for(agent.profile()), &self.ground.lattice);
        let wanted = || agent.next_step(lattice).map(|(dir, _)| dir);
        if ground.is_open(agent.cell()) {
            let is_its_way = |&dir: &Dir| {
                wanted() == Some(dir) && self.grid.barrier_ahead(agent.profile(), agent.cell(), dir).is_none()
            };
            return self
                .grid
                .open_ways(agent.profile(), agent.cell())
                .or(ground.ledges(agent.cell()).filter(is_its_way).collect());
        }
        let leads_out = |&dir: &Dir| lattice.neighbour(agent.cell(), dir).is_some_and(|next| ground.is_open(next));
        ground.ways_out(agent.cell()).filter(leads_out).chain(wanted()).collect()
    }

    /// What it adds to a chain to lead into `next`. `None` if it cannot.
    fn entry(&self, from: Cell, dir: Dir, next: Cell) -> Option<Cost> {
        let Some(slot) = self.context.blocker(from, dir, next) else { return Some(Cost::ZERO) };
        let other = &self.context.agents[slot];
        if self.context.claimant(next) != Some(slot) || other.cell() != next || !other.steps_aside_for(&self.pusher) {
            return None;
        }
        let waits = self.pusher.waiting.count().saturating_add(1).min(1 << 16);
        Some(if self.is_pushable(next) { Cost::ZERO } else { push::DELAY * waits })
    }

    /// What a step costs the agent that is made to take it.
    fn setback(&self, agent: &Agent, dir: Dir, next: Cell) -> Cost {
        let wanted = agent.next_step(&self.ground.lattice).map(|(dir, _)| dir);
        let is_empty = self.context.claimant(next).is_none();
        let is_cleared = is_empty && self.context.store.occupancy.holder(next).is_some();
        if wanted == Some(dir) && !is_cleared {
            return push::WILLING;
        }
        let is_reserved_goal =
            self.pusher.corridor().end() == Some(next) || self.context.agents.reserved_goals().owner(next).is_some();
        push::UNWILLING
            + push::ROUSING * wanted.is_none().into()
            + push::HINDRANCE * self.push.way.contains(&next).into()
            + push::SQUATTING * ((is_reserved_goal && is_empty) || is_cleared).into()
    }

    /// A little noise, the same on every run, so that no tie is broken the same way for ever.
    #[inline]
    fn jitter(&self, cell: Cell, dir: Dir) -> Cost {
        let seed = (u64::from(cell.0) << 3 | dir.index() as u64) ^ self.context.agents.clock().tick() << 35;
        Cost(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
    }
}

impl Space for Chains<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        node != self.pusher.cell().0 && !self.is_pushable(Cell(node))
    }

    fn estimate(&self, _: u32) -> Cost {
        Cost::ZERO
    }

    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let cell = Cell(node);
        let Some(agent) = self.context.claimant(cell).map(|slot| &self.context.agents[slot]) else { return Work(1) };
        let allowed = if node == parent { self.push.first } else { Dirs::EIGHT };
        for dir in self.ways_of(agent).and(allowed) {
            let next = self.ground.lattice.step(cell, dir);
            let Some(mut cost) = self.entry(cell, dir, next).filter(|_| next != self.pusher.cell()) else { continue };
            cost += self.setback(agent, dir, next);
            if self.push.way.starts_with(&[cell, next])
                && aisle::is_trap(self.context, self.ground, &self.pusher, agent, 1)
            {
                cost += push::TRAP;
            }
            let slowness = self.ground.step_cost(dir, next) - Cost::STRAIGHT * self.ground.lightest();
            visit(self, next.0, cost + slowness + self.jitter(cell, dir));
        }
        Work(1)
    }
}

/// Steps an agent in one of the push's directions, moving others on. If the chain ends at an agent that is moving or
/// has priority, the whole chain waits for that one.
pub(super) fn push(
    context: &mut StepContext,
    grid: &Grid,
    slot: Slot,
    facing: Slot,
    push: &Push,
    searches: &mut Searches,
) -> Pushed {
    let start = context.agents[slot].cell();
    let end = match find_chain(context, grid, slot, push, searches) {
        Stop::Found(end) => Cell(end),
        Stop::Exhausted => return Pushed::Never,
        Stop::OutOfBudget => {
            patience::wait_for(context, slot, facing, push.priority);
            return Pushed::Later;
        }
    };
    let awaited = context.claimant(end);
    let mut to = end;
    while to != start {
        let from = Cell(searches.chain[&to.0].parent);
        let dir = context.lattice().heading(from, to);
        let pushed = context.claimant(from).unwrap_or(slot);
        // Two steps of one chain may cross. Those beyond the crossing have moved, which does no harm.
        match awaited.or_else(|| context.blocker(from, dir, to)) {
            Some(other) => patience::wait_for(context, pushed, other, push.priority),
            None => stepping::begin_step(context, grid, pushed, dir),
        }
        patience::share_progress(context, pushed, slot);
        to = from;
    }
    if context.is_standing(slot) { Pushed::Later } else { Pushed::Now }
}

fn find_chain(context: &StepContext, grid: &Grid, slot: Slot, push: &Push, searches: &mut Searches) -> Stop {
    let pusher = context.walker(slot);
    let space = &mut Chains { context, grid, ground: grid.ground_for(pusher.profile()), pusher, push };
    searches.open.reset(SortKey::Total);
    searches.chain.clear();
    // Clearing takes as long as the table is large, and most chains are short.
    searches.chain.shrink_to(64);
    let mut search = BestFirst {
        space,
        records: &mut *searches.chain,
        open: &mut *searches.open,
        tracer: &mut (),
        improves: State::Open,
    };
    search.seed(pusher.cell().0);
    let effort = if searches.local.budget.is_spent() { SHORT_CHAIN } else { Work::UNLIMITED };
    let mut left = effort;
    let stop = search.run(&mut left, &mut 0);
    searches.local.budget.spend(Work(2 * (effort.0 - left.0)));
    stop
}
