//! Which cells a unit can get to, at any cost.

use super::PathQuery;
use crate::{Grid, PathError, Work, grid::View, space::Cell, tables::Region};
use glam::UVec2;
use std::fmt;

/// All that can be reached from one cell. It takes no search, and a question about a cell takes a few lookups.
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
}

impl Grid {
    /// For a query's start and profile. Its goal and the cells that it avoids play no part.
    pub fn reachable(&self, query: &PathQuery) -> Result<Reachable<'_>, PathError> {
        let view = self.view_for(&query.profile)?;
        let start =
            view.region(self.existing(query.start).ok_or(PathError::StartOutside)?).ok_or(PathError::StartBlocked)?;
        let mut regions: Vec<_> =
            view.regions_in_reach(&self.fixtures.links, start, &mut { Work::UNLIMITED }).collect();
        regions.sort_unstable();
        Ok(Reachable { view, regions })
    }
}

impl Reachable<'_> {
    /// Whether a route leads to a cell.
    pub fn contains(&self, cell: impl Into<UVec2>) -> bool {
        self.view.ground.lattice.cell(cell.into()).is_some_and(|cell| self.has(cell))
    }

    /// Whether one leads to it or, as for a rock that is to be mined, to beside it.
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
    }
}

impl fmt::Debug for Reachable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Reachable").field("regions", &self.regions.len()).finish_non_exhaustive()
    }
}
