//! Which cells a unit can get to, at any cost.

use super::{Ends, PathQuery};
use crate::{
    Grid, PathError, Work,
    grid::View,
    space::{Cell, CellSet},
    tables::Region,
};
use glam::UVec2;
use std::fmt;

/// All cells that can be reached from one cell, from `Grid::reachable`. A question about a cell takes a few lookups,
/// and no search.
///
/// ```
/// # use wayline::*;
/// let grid = Grid::from_picture("..#.", Moves::Four)?;
/// let reachable = grid.reachable(&PathQuery::from_cell((0, 0)))?;
/// assert!(reachable.contains((1, 0)) && reachable.adjoins((2, 0)) && !reachable.contains((3, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Reachable<'a> {
    view: &'a View,
    /// Sorted.
    regions: Vec<Region>,
    /// For a round body that does not fit every step, the cells themselves.
    cells: Option<CellSet>,
}

impl Grid {
    /// The cells that can be reached from the query's start, with the query's profile. The query's goal, and the cells
    /// that it avoids, are ignored.
    pub fn reachable(&self, query: &PathQuery) -> Result<Reachable<'_>, PathError> {
        let view = self.view_for(&query.profile)?;
        let budget = &mut { Work::UNLIMITED };
        let start = Ends::start(self, query, budget)?;
        let region = view.region(start).ok_or(PathError::StartBlocked)?;
        let mut regions: Vec<_> = view.regions_in_reach(&self.fixtures.links, region, budget).collect();
        regions.sort_unstable();
        Ok(Reachable { view, regions, cells: query.bars_squeezes().then(|| self.flood_without_squeezing(view, start)) })
    }

    fn flood_without_squeezing(&self, View { ground, .. }: &View, start: Cell) -> CellSet {
        let (mut reached, mut open) = (CellSet::from_iter([start]), vec![start]);
        while let Some(cell) = open.pop() {
            let steps = ground.neighbours(cell).filter(|&(dir, _)| !ground.is_squeeze(cell, dir)).map(|(_, next)| next);
            let hops = self.fixtures.links.leaving(ground, cell).map(|hop| hop.to);
            open.extend(steps.chain(hops).filter(|&next| reached.insert(next)));
        }
        reached
    }
}

impl Reachable<'_> {
    /// Whether a route leads to a cell.
    pub fn contains(&self, cell: impl Into<UVec2>) -> bool {
        self.view.ground.lattice.cell(cell.into()).is_some_and(|cell| self.has(cell))
    }

    /// Whether a route leads to `cell` or to a cell beside it, as for a rock that is to be mined.
    pub fn adjoins(&self, cell: impl Into<UVec2>) -> bool {
        let ground = &self.view.ground;
        ground.lattice.cell(cell.into()).is_some_and(|cell| {
            let sides = ground.lattice.sides().minus(ground.fenced_ways(cell));
            self.has(cell)
                || sides.filter_map(|side| ground.lattice.neighbour(cell, side)).any(|beside| self.has(beside))
        })
    }

    fn has(&self, cell: Cell) -> bool {
        self.view.region(cell).is_some_and(|region| self.regions.binary_search(&region).is_ok())
            && self.cells.as_ref().is_none_or(|cells| cells.contains(&cell))
    }
}

impl fmt::Debug for Reachable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Reachable").field("regions", &self.regions.len()).finish_non_exhaustive()
    }
}
