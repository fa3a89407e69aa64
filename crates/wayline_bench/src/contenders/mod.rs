//! Each library behind one interface.

mod flat;
mod jump_points;
#[cfg(feature = "northstar")]
mod northstar;
mod textbook;

pub use flat::{Flat, Reference};
pub use jump_points::JumpPoints;
#[cfg(feature = "northstar")]
pub use northstar::northstar;
pub use textbook::{OpenList, Textbook};

use crate::Result;
use wayline::{Algorithm, Grid, PathQuery, Pathfinder, SearchStats, Terrain, UVec2};

pub trait Contender {
    /// The route's cells or turns, in the form that the library gives. Reading them out is not timed.
    fn find(&mut self, start: UVec2, goal: UVec2) -> Option<Box<dyn FnOnce() -> Vec<UVec2>>>;

    /// Changes a cell, and does what the library needs before its next search.
    fn set(&mut self, cell: UVec2, terrain: Terrain) -> Result;

    /// Of the latest search, where the library tells.
    fn stats(&self) -> SearchStats {
        SearchStats::default()
    }
}

pub struct Wayline {
    grid: Grid,
    finder: Pathfinder,
    algorithm: Algorithm,
}

impl Wayline {
    pub fn new(grid: &Grid, algorithm: Algorithm) -> Self {
        let mut grid = grid.clone();
        if algorithm == Algorithm::Auto {
            grid.optimize();
        }
        Self { grid, finder: Pathfinder::default(), algorithm }
    }
}

impl Contender for Wayline {
    fn find(&mut self, start: UVec2, goal: UVec2) -> Option<Box<dyn FnOnce() -> Vec<UVec2>>> {
        let route = self.finder.find(&self.grid, &PathQuery::new(start, goal).with_algorithm(self.algorithm)).ok()?;
        Some(Box::new(move || route.waypoints().to_vec()))
    }

    fn set(&mut self, cell: UVec2, terrain: Terrain) -> Result {
        Ok(self.grid.set(cell, terrain)?)
    }

    fn stats(&self) -> SearchStats {
        self.finder.stats()
    }
}
