//! A grid as a game would keep it for a general search library, and the `pathfinding` crate's A* on it.

use super::Contender;
use crate::Result;
use wayline::{Grid, IVec2, Moves, Terrain, UVec2};

const STRAIGHT: u32 = 408;
const DIAGONAL: u32 = 577;
const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[derive(Clone)]
pub struct Flat {
    pub size: UVec2,
    /// Zero for a wall.
    weights: Vec<u8>,
    moves: Moves,
}

impl Flat {
    pub fn new(grid: &Grid) -> Self {
        Self {
            size: grid.size(),
            weights: grid.iter().map(|(_, terrain)| terrain.weight().unwrap_or(0)).collect(),
            moves: grid.moves(),
        }
    }

    pub fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    pub fn set(&mut self, cell: UVec2, terrain: Terrain) {
        let index = self.index(cell);
        self.weights[index] = terrain.weight().unwrap_or(0);
    }

    fn weight(&self, cell: UVec2) -> u32 {
        if cell.cmplt(self.size).all() { self.weights[self.index(cell)].into() } else { 0 }
    }

    pub fn successors(&self, cell: UVec2) -> impl Iterator<Item = (UVec2, u32)> + use<'_> {
        STEPS[..if self.moves == Moves::Four { 4 } else { 8 }].iter().filter_map(move |&(x, y)| {
            let next = cell.wrapping_add_signed(IVec2::new(x, y));
            let is_straight = x == 0 || y == 0;
            let is_legal = self.weight(next) > 0
                && (is_straight || self.weight(cell.with_x(next.x)) * self.weight(cell.with_y(next.y)) > 0);
            is_legal.then(|| (next, self.weight(next) * if is_straight { STRAIGHT } else { DIAGONAL }))
        })
    }

    pub fn estimate(&self, cell: UVec2, goal: UVec2) -> u32 {
        let x = cell.x.abs_diff(goal.x);
        let y = cell.y.abs_diff(goal.y);
        if self.moves == Moves::Four { STRAIGHT * (x + y) } else { STRAIGHT * x.abs_diff(y) + DIAGONAL * x.min(y) }
    }

    /// The cost of walking through these points, whether or not that is legal.
    pub fn cost(&self, mut at: UVec2, points: &[UVec2]) -> f64 {
        let mut cost = 0;
        for &point in points {
            while at != point {
                let step = (point.as_ivec2() - at.as_ivec2()).signum();
                at = at.wrapping_add_signed(step);
                cost += u64::from(self.weight(at).max(1) * self.estimate(UVec2::ZERO, step.abs().as_uvec2()));
            }
        }
        cost as f64 / f64::from(STRAIGHT)
    }
}

pub struct Reference(pub Flat);

impl Contender for Reference {
    fn find(&mut self, start: UVec2, goal: UVec2) -> Option<Box<dyn FnOnce() -> Vec<UVec2>>> {
        let flat = &self.0;
        let (cells, _) = pathfinding::prelude::astar(
            &start,
            |&cell| flat.successors(cell),
            |&cell| flat.estimate(cell, goal),
            |&cell| cell == goal,
        )?;
        Some(Box::new(|| cells))
    }

    fn set(&mut self, cell: UVec2, terrain: Terrain) -> Result {
        self.0.set(cell, terrain);
        Ok(())
    }
}
