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

/// A route, as a library gives it.
pub enum Answer {
    Cost(f64),
    /// Reads out its cells or turns, which is not timed.
    Points(Box<dyn FnOnce() -> Vec<UVec2>>),
}

pub trait Contender {
    /// The route to the nearest of the goals.
    fn find(&mut self, start: UVec2, goals: &[UVec2]) -> Option<Answer>;

    /// Changes cells, and does what the library needs before its next search.
    fn set(&mut self, edits: &[(UVec2, Terrain)]) -> Result;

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
    fn find(&mut self, start: UVec2, goals: &[UVec2]) -> Option<Answer> {
        let query = match *goals {
            [goal] => PathQuery::new(start, goal),
            _ => PathQuery::to_any(start, goals.iter().copied()),
        };
        Some(Answer::Cost(self.finder.find(&self.grid, &query.with_algorithm(self.algorithm)).ok()?.cost()))
    }

    fn set(&mut self, edits: &[(UVec2, Terrain)]) -> Result {
        Ok(self.grid.set_many(edits.iter().copied())?)
    }

    fn stats(&self) -> SearchStats {
        self.finder.stats()
    }
}
