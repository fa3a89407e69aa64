//! Everywhere that a unit can get to for a price.

use super::{PathQuery, Route, estimate::Aim, records::CellRecords, stepping::Stepping};
use crate::{
    FloorCell, FloorId, Grid, PathError,
    best_first::{BestFirst, Heap, OpenList, State},
    space::{AtlasPages, Cell, CellSet, Cost, Lattice},
};
use glam::UVec2;
use std::{fmt, sync::Arc};

/// All cells within a movement budget, each with its cheapest route. It is a snapshot, which no later edit changes.
///
/// ```
/// # use wayline::*;
/// let grid = Grid::from_picture("..3..", Moves::Four)?;
/// let range = MoveRange::new(&grid, &PathQuery::from_cell((1, 0)), 3.0)?;
/// assert_eq!(range.cells().count(), 3);
/// assert_eq!(range.cost((2, 0)), Some(3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct MoveRange {
    lattice: Lattice,
    records: CellRecords,
    /// The cells that are best entered through a link.
    exits: CellSet,
    /// In an atlas, the floor whose cells it speaks of.
    floor: Option<(FloorId, Arc<AtlasPages>)>,
}

/// Lets nothing in that costs more than the limit.
struct Capped(Heap, Cost);

impl OpenList<Cost> for Capped {
    fn push(&mut self, node: u32, g: Cost, h: Cost) {
        if g <= self.1 {
            self.0.push(node, g, h);
        }
    }

    fn pop(&mut self) -> Option<u32> {
        OpenList::<Cost>::pop(&mut self.0)
    }
}

impl MoveRange {
    /// Finds every cell that costs at most `budget` to reach from the query's start, where a step over open ground
    /// costs 1. It uses the query's profile, and goes round the cells that the query avoids. The query's goal is
    /// ignored.
    pub fn new(grid: &Grid, query: &PathQuery, budget: f64) -> Result<Self, PathError> {
        let ground = grid.checked_ground_for(&query.profile)?;
        let links = &grid.fixtures.links;
        let start = grid.existing(query.start).ok_or(PathError::StartOutside)?;
        if !ground.is_open(start) {
            return Err(PathError::StartBlocked);
        }
        if budget.is_nan() || budget < 0.0 {
            return Err(PathError::InvalidRange);
        }
        let mut records = CellRecords::default();
        records.reset(grid.size());
        let space = &mut Stepping { ground, links, query, aim: &Aim::new(ground, &[]), scale: |zero| zero };
        let open = &mut Capped(Heap::default(), Cost((budget * Cost::STRAIGHT.0 as f64).round() as u64));
        let mut search = BestFirst { space, records: &mut records, open, tracer: &mut (), improves: State::Open };
        search.seed(start.0);
        search.finish();
        let entering =
            records.closed().filter(|_| !links.is_empty()).flat_map(|(cell, _)| links.entering(ground, cell));
        let exits = entering.filter(|hop| hop.link().is_some() && records.leads(hop.from, hop.to, hop.cost));
        Ok(Self { lattice: ground.lattice, exits: exits.map(|hop| hop.to).collect(), records, floor: None })
    }

    /// Each cell in range with the cost of getting there, the start included.
    pub fn cells(&self) -> impl Iterator<Item = (UVec2, f64)> {
        let number = |cell: Cell| match &self.floor {
            Some((floor, pages)) => {
                pages.floor_cell(cell.xy().as_ivec2()).filter(|at| at.floor == *floor).map(|at| at.cell.as_uvec2())
            }
            None => Some(cell.xy()),
        };
        self.records.closed().filter_map(move |(cell, cost)| Some((number(cell)?, cost.steps())))
    }

    /// A copy of this range that lists and takes the cells of `floor`, another floor of its [`Atlas`](crate::Atlas).
    /// `None` if the range is not from an atlas.
    pub fn on_floor(&self, floor: FloorId) -> Option<Self> {
        self.floor.as_ref().map(|(_, pages)| self.clone().numbered(floor, pages.clone()))
    }

    pub(crate) fn numbered(self, floor: FloorId, pages: Arc<AtlasPages>) -> Self {
        Self { floor: Some((floor, pages)), ..self }
    }

    fn cell(&self, number: UVec2) -> Option<Cell> {
        match &self.floor {
            Some((floor, pages)) => pages.cell(FloorCell::new(*floor, number.as_ivec2())),
            None => self.lattice.cell(number),
        }
    }

    /// The cost of getting to a cell, or `None` if it is out of range.
    pub fn cost(&self, cell: impl Into<UVec2>) -> Option<f64> {
        self.records.if_closed(self.cell(cell.into())?).map(|record| record.g.steps())
    }

    /// The cheapest route to a cell, or `None` if it is out of range.
    pub fn route(&self, goal: impl Into<UVec2>) -> Option<Route> {
        let goal = self.cell(goal.into())?;
        let mut cells: Vec<Cell> = std::iter::successors(Some(goal), |&cell| self.records.parent(cell)).collect();
        cells.reverse();
        let route =
            Route::linked(&self.lattice, &cells, |_, to| self.exits.contains(&to), self.records.if_closed(goal)?.g);
        Some(match &self.floor {
            Some((_, pages)) => route.on_floors(pages),
            None => route,
        })
    }
}

impl fmt::Debug for MoveRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("MoveRange").field("cells", &self.cells().count()).finish_non_exhaustive()
    }
}
