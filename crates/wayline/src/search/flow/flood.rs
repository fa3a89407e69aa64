//! Makes a flow field, a slice at a time: Dijkstra's search from the goals, which takes only canonical steps over even
//! ground (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016).
//!
//! Invariant: a cell whose cost and estimate add up to less than the frontier has its cheapest way.

use super::{
    FlowField,
    labels::{Label, Labels},
};
use crate::{
    Grid, Work,
    best_first::Ring,
    grid::View,
    search::estimate::{Aim, Flow},
    space::{Cell, CellMap, Cost, Dir, Ground, HopKind, Links},
};

/// Keys are sorted into buckets of a little over half a step.
const BUCKET_BITS: u32 = 8;
/// A ray is followed for so many cells without the queue. What it labels too soon is labelled again.
const RAY_CELLS: u32 = 12;
/// This many cells are labelled for a unit of work, and taking one from the queue is worth so many.
const CELLS_PER_WORK: u64 = 8;
const CELLS_PER_POP: u64 = 4;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Flood {
    field: FlowField,
    seeds: Vec<Cell>,
    /// Cells whose box is filled first.
    toward: Vec<Cell>,
    /// Each cell with the low bits of its cost, which tell an entry that is out of date.
    open: Ring<(Cell, u32)>,
    frontier: Cost,
}

impl Flood {
    const EVERYWHERE: Cost = Cost(u64::MAX);

    pub(crate) fn new(grid: &Grid, goals: Vec<Cell>, toward: Vec<Cell>) -> Self {
        let (lattice, revision) = (*grid.lattice(), grid.revision());
        let field = FlowField { lattice, revision, labels: Labels::new(grid.size()), exits: CellMap::default() };
        Self { field, seeds: goals, toward, open: Ring::new(BUCKET_BITS), frontier: Cost::ZERO }
    }

    pub(crate) fn field(&self) -> &FlowField {
        &self.field
    }

    pub(crate) fn into_field(self) -> FlowField {
        self.field
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.frontier == Self::EVERYWHERE
    }

    /// True only if a cell has its cheapest way.
    pub(crate) fn covers(&self, ground: &Ground, cell: Cell) -> bool {
        let estimate = if self.toward.is_empty() { Cost::ZERO } else { Aim::new(ground, &self.toward).estimate(cell) };
        self.field.cost_from(cell).is_some_and(|cost| cost + estimate < self.frontier)
    }

    pub(crate) fn grow(&mut self, view: &View, links: &Links, budget: &mut Work) {
        let aim =
            (!self.toward.is_empty()).then(|| Aim::new(&view.ground, &self.toward).allowing_for(links, Flow::Backward));
        let mut wave = Wave { view, links, aim, field: &mut self.field, open: &mut self.open, effort: 0 };
        self.seeds.drain(..).for_each(|seed| _ = wave.offer(seed, Label::off_foot(Cost::ZERO)));
        while wave.effort / CELLS_PER_WORK < budget.0 {
            let Some((key, (cell, stamp))) = wave.open.pop(u64::MAX) else {
                self.frontier = Self::EVERYWHERE;
                break;
            };
            self.frontier = self.frontier.max(Cost(key >> BUCKET_BITS << BUCKET_BITS));
            wave.effort += CELLS_PER_POP;
            if let Some(label) = wave.field.labels.get(cell).filter(|label| label.cost().0 as u32 == stamp) {
                wave.expand(cell, label);
            }
        }
        budget.spend(Work(wave.effort.div_ceil(CELLS_PER_WORK)));
    }
}

/// A flood at work. It runs against the way that units walk.
struct Wave<'a> {
    view: &'a View,
    links: &'a Links,
    aim: Option<Aim<'a>>,
    field: &'a mut FlowField,
    open: &'a mut Ring<(Cell, u32)>,
    /// In cells.
    effort: u64,
}

impl Wave<'_> {
    #[inline(always)]
    fn enqueue(&mut self, cell: Cell, label: Label) {
        let estimate = self.aim.as_ref().map_or(Cost::ZERO, |aim| aim.estimate(cell));
        self.open.push((label.cost() + estimate).0, (cell, label.cost().0 as u32));
    }

    #[inline(always)]
    fn offer(&mut self, cell: Cell, label: Label) -> bool {
        self.effort += 1;
        let is_cheaper = self.field.labels.offer(cell, label);
        if is_cheaper {
            self.enqueue(cell, label);
        }
        is_cheaper
    }

    fn expand(&mut self, cell: Cell, label: Label) {
        let View { ground, subgoals, .. } = self.view;
        let mut dirs = ground.exits(cell);
        if let Some((subgoals, (dir, _))) = subgoals.as_ref().zip(label.run())
            && !subgoals.has(subgoals.frame().place(cell))
        {
            dirs = dirs.and(subgoals.rays(dir.opposite()).with(dir.opposite()));
        } else if !self.links.is_empty() {
            for hop in self.links.entering(ground, cell) {
                if let HopKind::Ledge(dir) = hop.kind {
                    self.offer(hop.from, label.before(dir, hop.cost));
                } else if self.offer(hop.from, Label::off_foot(label.cost() + hop.cost)) {
                    self.field.exits.insert(hop.from, cell);
                }
            }
        }
        dirs.for_each(|dir| self.cast(cell, label, dir));
    }

    /// Takes a step and, if that begins a ray, goes on for as long as there is no other way to turn.
    #[inline(always)]
    fn cast(&mut self, mut cell: Cell, mut label: Label, dir: Dir) {
        let View { ground, subgoals, .. } = self.view;
        let (back, mut step) = (dir.opposite(), ground.step_cost(dir, cell));
        let Some(subgoals) = subgoals.as_ref().filter(|subgoals| subgoals.rays(dir).is_empty()) else {
            self.offer(ground.lattice.step(cell, dir), label.before(back, step));
            return;
        };
        let mut place = subgoals.frame().place(cell);
        for steps in 1.. {
            (cell, place, label) = (ground.lattice.step(cell, dir), place.after(1, dir), label.before(back, step));
            self.effort += 1;
            if !self.field.labels.offer(cell, label) {
                return;
            }
            if steps == RAY_CELLS || subgoals.has(place) {
                return self.enqueue(cell, label);
            }
            if !ground.exits(cell).has(dir) {
                return;
            }
            if steps == 1 {
                step = ground.step_cost(dir, cell);
            }
        }
    }
}
