//! The cheapest way to a goal from everywhere at once.

use super::{
    Route,
    estimate::{Aim, Flow},
    records::CellRecords,
};
use crate::{
    Grid, PathError, Profile, Revision, Work,
    best_first::{BestFirst, Buckets, Heap, OpenList, Space, State, Stop},
    space::{Cell, CellSet, Cost, Dirs, Ground, Lattice, Links},
};
use glam::UVec2;
use std::fmt;

/// For every cell, the cheapest way to the nearest of some goals. One search serves any number of units.
///
/// A field is a snapshot: make a new one when [`FlowField::is_current`] says that the grid has changed.
///
/// ```
/// # use wayline::*;
/// let grid = Grid::from_picture("..3..", Moves::Four)?;
/// let field = FlowField::new(&grid, [UVec2::new(0, 0), UVec2::new(4, 0)])?;
/// assert_eq!(field.next((1, 0)), Some(UVec2::new(0, 0)));
/// assert_eq!(field.cost((2, 0)), Some(2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct FlowField {
    lattice: Lattice,
    revision: Revision,
    records: CellRecords,
    /// The cells that are best left through a link.
    entries: CellSet,
}

impl FlowField {
    /// Floods all that can reach the goals. Each goal must be an open cell, and there must be at least one.
    pub fn new(grid: &Grid, goals: impl IntoIterator<Item = UVec2>) -> Result<Self, PathError> {
        Self::for_profile(grid, &Profile::default(), goals)
    }

    /// The same for units that see the ground another way, or are larger than a cell.
    pub fn for_profile(
        grid: &Grid,
        profile: &Profile,
        goals: impl IntoIterator<Item = UVec2>,
    ) -> Result<Self, PathError> {
        let ground = &grid.view_for(profile)?.ground;
        let checked = |goal| {
            let cell = grid.lattice().cell(goal).ok_or(PathError::GoalOutside)?;
            ground.is_open(cell).then_some(cell).ok_or(PathError::GoalBlocked)
        };
        let goals: Vec<Cell> = goals.into_iter().map(checked).collect::<Result<_, _>>()?;
        if goals.is_empty() {
            return Err(PathError::Unreachable);
        }
        let mut flood = Flood::new(grid, goals, None);
        flood.grow(ground, &grid.fixtures.links, &mut { Work::UNLIMITED });
        let (links, records) = (&grid.fixtures.links, &flood.field.records);
        let taken = links.usable(ground).filter(|hop| records.leads(hop.to, hop.from, hop.cost));
        Ok(Self { entries: taken.map(|hop| hop.from).collect(), ..flood.field })
    }

    /// The cost from a cell to its nearest goal, or `None` if no route leads from it.
    pub fn cost(&self, cell: impl Into<UVec2>) -> Option<f64> {
        self.cost_from(self.lattice.cell(cell.into())?).map(Cost::steps)
    }

    /// The cell to step or take a link to, or `None` on a goal and where no route leads from the cell.
    pub fn next(&self, cell: impl Into<UVec2>) -> Option<UVec2> {
        let cell = self.lattice.cell(cell.into())?;
        self.records.parent(cell).map(Cell::xy)
    }

    /// The whole route from a cell, or `None` if there is none.
    pub fn route(&self, start: impl Into<UVec2>) -> Option<Route> {
        let start = self.lattice.cell(start.into())?;
        let cells: Vec<Cell> = std::iter::successors(Some(start), |&cell| self.records.parent(cell)).collect();
        Some(Route::linked(&self.lattice, &cells, |from, _| self.entries.contains(&from), self.cost_from(start)?))
    }

    /// Whether this is the grid that the field was made from, with no edit since.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.revision == grid.revision()
    }

    pub(crate) fn cost_from(&self, cell: Cell) -> Option<Cost> {
        self.records.if_closed(cell).map(|record| record.g)
    }

    /// The cells from `start` to a goal. It goes straight on where that is as cheap, so neighbours walk abreast.
    pub(crate) fn descent(&self, ground: &Ground, start: Cell) -> impl Iterator<Item = Cell> {
        let onward = move |&(before, cell): &(Cell, Cell)| {
            let dir = self.lattice.heading(before, cell);
            let cost = self.cost_from(cell)?;
            let ahead = (before != cell && ground.exits(cell).has(dir)).then(|| self.lattice.step(cell, dir));
            let is_as_cheap =
                |&next: &Cell| self.cost_from(next).is_some_and(|g| g + ground.step_cost(dir, next) == cost);
            Some((cell, ahead.filter(is_as_cheap).or_else(|| self.records.parent(cell))?))
        };
        std::iter::successors(Some((start, start)), onward).map(|(_, cell)| cell)
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("FlowField").field("size", &self.lattice.size).finish_non_exhaustive()
    }
}

/// A field in the making.
pub(crate) struct Flood {
    pub(crate) field: FlowField,
    seeds: Vec<Cell>,
    /// Cells whose box is filled first.
    toward: Option<Vec<Cell>>,
    heap: Heap,
    buckets: Buckets,
}

impl Flood {
    pub(crate) fn new(grid: &Grid, goals: Vec<Cell>, toward: Option<Vec<Cell>>) -> Self {
        let mut records = CellRecords::default();
        records.reset(grid.size());
        let field =
            FlowField { lattice: *grid.lattice(), revision: grid.revision(), records, entries: CellSet::default() };
        Self { field, seeds: goals, toward, heap: Heap::default(), buckets: Buckets::default() }
    }

    pub(crate) fn grow(&mut self, ground: &Ground, links: &Links, budget: &mut Work) -> Stop {
        let aim = self.toward.as_deref().map(|cells| Aim::new(ground, cells).allowing_for(links, Flow::Backward));
        let space = Upstream { ground, links, aim };
        let records = &mut self.field.records;
        let seeds = &mut self.seeds;
        if self.field.lattice.dirs == Dirs::EIGHT || !links.is_empty() {
            space.flood(records, &mut self.heap, seeds, budget)
        } else {
            space.flood(records, &mut self.buckets, seeds, budget)
        }
    }
}

/// The grid with every step reversed.
struct Upstream<'a> {
    ground: &'a Ground,
    links: &'a Links,
    aim: Option<Aim<'a>>,
}

impl Upstream<'_> {
    fn flood(
        mut self,
        records: &mut CellRecords,
        open: &mut impl OpenList<Cost>,
        seeds: &mut Vec<Cell>,
        budget: &mut Work,
    ) -> Stop {
        let mut search = BestFirst { space: &mut self, records, open, tracer: &mut (), improves: State::Open };
        seeds.drain(..).for_each(|seed| search.seed(seed.0));
        search.run(budget, &mut 0)
    }
}

impl Space for Upstream<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, _: u32) -> bool {
        false
    }

    fn estimate(&self, node: u32) -> Cost {
        self.aim.as_ref().map_or(Cost::ZERO, |aim| aim.estimate(Cell(node)))
    }

    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        for (dir, before) in self.ground.neighbours(Cell(node)) {
            visit(self, before.0, self.ground.step_cost(dir, Cell(node)));
        }
        if !self.links.is_empty() {
            self.links.entering(self.ground, Cell(node)).for_each(|hop| visit(self, hop.from.0, hop.cost));
        }
        Work(1)
    }
}
