//! Small A* searches, which lead an agent round those near it and back to its corridor.

use crate::{
    Grid, PathQuery, Work,
    agents::{Agents, MotorView, Slot},
    best_first::{BestFirst, Heap, Records, SortKey, Space, State, Stop},
    scratch::Scratch,
    search::CellRecords,
    space::{Cell, Cost, Dir, Ground, Lattice},
};

/// What it takes to begin a search.
const SETUP: Work = Work(4);
/// What a detour pays for a cell that the agent's route goes round.
const SHUNNED: Cost = Cost::steps_of(32);

/// How far a detour looks.
#[derive(Clone, Copy)]
pub(crate) struct Horizon {
    /// It rejoins the corridor so many steps on.
    pub(crate) steps: usize,
    /// After this effort the agent keeps its corridor as it is.
    pub(crate) effort: Work,
}

/// The ends of a detour.
#[derive(Clone, Copy)]
pub(crate) struct Detour {
    slot: Slot,
    start: Cell,
    /// The cell on which it rejoins the corridor, and how many steps of that it replaces.
    pub(crate) target: Cell,
    skipped: usize,
    effort: Work,
}

impl Detour {
    pub(crate) fn new(agents: &Agents, slot: Slot, start: Cell, horizon: Horizon) -> Self {
        let ahead = (1..).zip(agents[slot].steps(agents.lattice()).map(|(_, cell)| cell)).take(horizon.steps);
        let (skipped, target) = ahead.last().unwrap_or((0, agents[slot].cell()));
        Self { slot, start, target, skipped, effort: horizon.effort }
    }
}

/// The memory and the budget that a tick's small searches share.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LocalSearch {
    open: Scratch<Heap>,
    records: Scratch<CellRecords>,
    /// What is left in this tick.
    pub(crate) budget: Work,
}

impl LocalSearch {
    /// Returns the goal that it has found.
    pub(crate) fn run(
        &mut self,
        space: &mut impl Space<Cost = Cost>,
        lattice: &Lattice,
        start: Cell,
        effort: Work,
    ) -> Option<Cell> {
        let (open, records) = (&mut *self.open, &mut *self.records);
        open.reset(SortKey::Total);
        records.reset(lattice.size);
        let mut search = BestFirst { space, records, open, tracer: &mut (), improves: State::Open };
        search.seed(start.0);
        let mut left = effort;
        let stop = search.run(&mut left, &mut 0);
        self.budget.spend(Work(SETUP.0 + effort.0 - left.0));
        if let Stop::Found(end) = stop { Some(Cell(end)) } else { None }
    }

    /// The steps from `start` to the `end` that the latest search has found, last first.
    pub(crate) fn steps_back(&mut self, lattice: &Lattice, start: Cell, mut end: Cell) -> impl Iterator<Item = Dir> {
        std::iter::from_fn(move || {
            let parent = (end != start).then(|| Cell(self.records.get(end.0).parent))?;
            Some(lattice.heading(parent, std::mem::replace(&mut end, parent)))
        })
    }

    /// Returns whether there is a way. `toll` says what a step costs beyond its ground, or `None` where the agent
    /// cannot go. An agent that turns on the spot gives its `heading`, and of ways that cost the same gets a straight
    /// one.
    pub(crate) fn find(
        &mut self,
        agents: &Agents,
        grid: &Grid,
        detour: Detour,
        heading: Option<Dir>,
        toll: impl Fn(Cell, Dir, Cell) -> Option<Cost>,
    ) -> bool {
        let agent = &agents[detour.slot];
        let ground = grid.ground_for(agent.profile());
        let restrictions = agent.assignment().map(|order| order.query()).filter(|query| query.may_bar());
        let must_not_squeeze = agents.must_not_squeeze(detour.slot);
        let shunned = agent.assignment().and_then(|order| order.shunned());
        let toll = |from, dir, next| {
            let shunning = SHUNNED * shunned.is_some_and(|cells| cells.contains(&next)).into();
            // It keeps to the breach that its route has, which others may share.
            let is_other_wall = agent.profile().breaks_walls()
                && ground.is_breakable(next)
                && next != detour.target
                && !agent.steps(&ground.lattice).take(detour.skipped).any(|(_, cell)| cell == next);
            if is_other_wall || (must_not_squeeze && ground.is_squeeze(from, dir)) {
                None
            } else {
                Some(toll(from, dir, next)? + shunning)
            }
        };
        let space = &mut Surroundings { ground, target: detour.target, heading, restrictions, toll };
        self.run(space, &ground.lattice, detour.start, detour.effort).is_some()
    }

    /// Makes the way that [`LocalSearch::find`] has found the start of the agent's corridor.
    pub(crate) fn take(
        &mut self,
        agents: &mut MotorView,
        grid: &Grid,
        Detour { slot, start, target, skipped, .. }: Detour,
    ) {
        let ground = grid.ground_for(agents[slot].profile());
        agents.splice(slot, ground, skipped, self.steps_back(&ground.lattice, start, target));
    }
}

struct Surroundings<'a, T> {
    ground: &'a Ground,
    target: Cell,
    heading: Option<Dir>,
    /// The agent's query, if it bars any step.
    restrictions: Option<&'a PathQuery>,
    toll: T,
}

impl<T: Fn(Cell, Dir, Cell) -> Option<Cost>> Space for Surroundings<'_, T> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        node == self.target.0
    }

    #[inline]
    fn estimate(&self, node: u32) -> Cost {
        self.ground.lattice.distance_between(Cell(node), self.target) * self.ground.lightest()
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (cell, ground, lattice) = (Cell(node), self.ground, &self.ground.lattice);
        let ahead = self.heading.map(|first| if node == parent { first } else { lattice.heading(Cell(parent), cell) });
        // A round body may stand where its square does not fit.
        let leads_out = |&dir: &Dir| lattice.neighbour(cell, dir).is_some_and(|next| ground.is_open(next));
        let steps = if node == parent && !ground.is_open(cell) {
            ground.ways_out(cell).filter(leads_out).collect()
        } else {
            ground.steps(cell)
        };
        for dir in steps.ending_with(ahead.unwrap_or(Dir::EAST.turned(-1))) {
            let next = lattice.step(cell, dir);
            if next.0 != parent && !self.restrictions.is_some_and(|query| query.bars(ground, cell, dir)) {
                visit(self, next.0, ground.step_cost(dir, next));
            }
        }
        Work(1)
    }

    #[inline]
    fn toll(&self, from: u32, to: u32) -> Option<Cost> {
        (self.toll)(Cell(from), self.ground.lattice.heading(Cell(from), Cell(to)), Cell(to))
    }
}
