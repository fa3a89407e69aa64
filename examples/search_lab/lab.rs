//! A search problem, its whole trace, and how much of the trace has been shown.

use super::{
    look::Pointer,
    searches::{A_STAR, Search},
};
use bevy::{platform::collections::HashMap, prelude::*};
use wayline::*;

const SIZE: UVec2 = UVec2::new(44, 21);
pub const MUD: Terrain = Terrain::weighted(5);

#[derive(Clone, Copy, PartialEq)]
pub enum Playback {
    Playing,
    Paused,
}

#[derive(Resource)]
pub struct Lab {
    pub grid: Grid,
    pub start: UVec2,
    pub goal: UVec2,
    pub search: Search,
    pub playback: Playback,
    /// The latest step shown for each cell.
    pub shown: HashMap<UVec2, TraceStep<UVec2>>,
    pub expanded: u64,
    pub stats: SearchStats,
    pub best: Option<f64>,
    result: Result<Route, PathError>,
    /// The steps still to show, the next last.
    steps: Vec<TraceStep<UVec2>>,
}

impl Lab {
    pub fn new(pointer: Pointer) -> Result<Self, GridError> {
        // A finger needs larger cells, so its board has half the columns.
        let squeeze = uvec2(if pointer == Pointer::Finger { 2 } else { 1 }, 1);
        let terrain = |cell: UVec2| match (cell * squeeze).into() {
            (20, 4..=16) | (14..=20, 4 | 16) | (32, 8..) => Terrain::WALL,
            (24..=29, 1..=12) => MUD,
            _ => Terrain::OPEN,
        };
        let mut lab = Self {
            grid: Grid::from_fn(SIZE / squeeze, Moves::Four, terrain)?,
            start: UVec2::new(6, 10) / squeeze,
            goal: UVec2::new(38, 12) / squeeze,
            search: A_STAR,
            playback: Playback::Playing,
            shown: default(),
            expanded: 0,
            stats: default(),
            best: None,
            result: Err(PathError::Unreachable),
            steps: Vec::new(),
        };
        lab.restart();
        Ok(lab)
    }

    pub fn restart(&mut self) {
        let mut finder = Pathfinder::default();
        let query = PathQuery::new(self.start, self.goal);
        self.grid.optimize();
        self.best = finder.find(&self.grid, &query).ok().map(|route| route.cost());
        (self.steps, self.shown, self.expanded) = default();
        self.result =
            finder.find_traced(&self.grid, &query.with_algorithm(self.search.algorithm), |step| self.steps.push(step));
        self.stats = finder.stats();
        self.steps.reverse();
    }

    /// Shows one node closed, and the entries that it adds.
    pub fn step(&mut self) {
        let target = self.expanded + 1;
        while let Some(step) = self.steps.pop_if(|step| step.action != TraceAction::Closed || self.expanded < target) {
            self.expanded += u64::from(step.action == TraceAction::Closed);
            self.shown.insert(step.node, step);
        }
    }

    pub fn finish(&mut self) {
        while !self.steps.is_empty() {
            self.step();
        }
    }

    /// `None` until the last step has been shown.
    pub fn result(&self) -> Option<&Result<Route, PathError>> {
        self.steps.is_empty().then_some(&self.result)
    }
}
