//! A grid as a game would keep it for a general search library, and the `pathfinding` crate's A* on it.

use super::{Answer, Contender};
use crate::Result;
use std::collections::HashMap;
use wayline::{IVec2, Moves, Terrain, UVec2};
use wayline_bench::kinds::World;

const STRAIGHT: u32 = 408;
const DIAGONAL: u32 = 577;
/// Four-way grids have the first four, and hexagons the first six.
const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (-1, 1), (1, -1), (1, 1), (-1, -1)];

#[derive(Clone, Copy, PartialEq)]
enum Ways {
    Four = 4,
    Six = 6,
    Eight = 8,
}

#[derive(Clone)]
pub struct Flat {
    pub size: UVec2,
    /// Zero for a wall.
    weights: Vec<u8>,
    ways: Ways,
    /// Exits and costs, by entry.
    links: HashMap<UVec2, Vec<(UVec2, u32)>>,
}

impl Flat {
    pub fn new(World { grid, passages }: &World) -> Self {
        let ways = match grid.moves() {
            _ if grid.tiling().is_hex() => Ways::Six,
            Moves::Four => Ways::Four,
            _ => Ways::Eight,
        };
        let mut links = HashMap::<_, Vec<_>>::new();
        for passage in passages {
            let [a, b] = passage.ends;
            for (entry, exit) in [(a, b), (b, a)] {
                links.entry(entry).or_default().push((exit, u32::from(passage.steps) * STRAIGHT));
            }
        }
        let weights = grid.iter().map(|(_, terrain)| terrain.weight().unwrap_or(0)).collect();
        Self { size: grid.size(), weights, ways, links }
    }

    pub fn without_links(self) -> Self {
        Self { links: HashMap::new(), ..self }
    }

    pub fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    pub fn set(&mut self, edits: &[(UVec2, Terrain)]) {
        for &(cell, terrain) in edits {
            let index = self.index(cell);
            self.weights[index] = terrain.weight().unwrap_or(0);
        }
    }

    fn weight(&self, cell: UVec2) -> u32 {
        if cell.cmplt(self.size).all() { self.weights[self.index(cell)].into() } else { 0 }
    }

    pub fn steps(&self, cell: UVec2) -> impl Iterator<Item = (UVec2, u32)> + use<'_> {
        STEPS[..self.ways as usize].iter().filter_map(move |&(x, y)| {
            let next = cell.wrapping_add_signed(IVec2::new(x, y));
            let is_straight = x == 0 || y == 0 || self.ways == Ways::Six;
            let is_legal = self.weight(next) > 0
                && (is_straight || self.weight(cell.with_x(next.x)) * self.weight(cell.with_y(next.y)) > 0);
            is_legal.then(|| (next, self.weight(next) * if is_straight { STRAIGHT } else { DIAGONAL }))
        })
    }

    pub fn estimate(&self, cell: UVec2, goal: UVec2) -> u32 {
        let offset = goal.as_ivec2() - cell.as_ivec2();
        let (x, y) = offset.abs().as_uvec2().into();
        match self.ways {
            Ways::Four => STRAIGHT * (x + y),
            Ways::Six => STRAIGHT * x.max(y).max(offset.element_sum().unsigned_abs()),
            Ways::Eight => STRAIGHT * x.abs_diff(y) + DIAGONAL * x.min(y),
        }
    }

    /// The cost of walking through these points, whether or not that is legal.
    pub fn cost(&self, mut at: UVec2, points: &[UVec2]) -> f64 {
        let mut cost = 0;
        for &point in points {
            while at != point {
                let next = at.wrapping_add_signed((point.as_ivec2() - at.as_ivec2()).signum());
                cost += u64::from(self.weight(next).max(1) * self.estimate(at, next));
                at = next;
            }
        }
        cost as f64 / f64::from(STRAIGHT)
    }
}

pub struct Reference {
    flat: Flat,
    /// A link that is a shortcut leaves A* no estimate.
    has_shortcuts: bool,
}

impl Reference {
    pub fn new(flat: Flat) -> Self {
        let is_shortcut = |entry, &(exit, cost): &(UVec2, u32)| cost < flat.estimate(entry, exit);
        let has_shortcuts = flat.links.iter().any(|(&entry, exits)| exits.iter().any(|exit| is_shortcut(entry, exit)));
        Self { flat, has_shortcuts }
    }
}

impl Contender for Reference {
    fn find(&mut self, start: UVec2, goals: &[UVec2]) -> Option<Answer> {
        use pathfinding::prelude::astar;
        let flat = &self.flat;
        let (_, cost) = match *goals {
            [goal] if flat.links.is_empty() => {
                astar(&start, |&cell| flat.steps(cell), |&cell| flat.estimate(cell, goal), |&cell| cell == goal)
            }
            _ => astar(
                &start,
                |&cell| flat.steps(cell).chain(flat.links.get(&cell).into_iter().flatten().copied()),
                |&cell| {
                    goals.iter().filter(|_| !self.has_shortcuts).map(|&to| flat.estimate(cell, to)).min().unwrap_or(0)
                },
                |cell| goals.contains(cell),
            ),
        }?;
        Some(Answer::Cost(f64::from(cost) / f64::from(STRAIGHT)))
    }

    fn set(&mut self, edits: &[(UVec2, Terrain)]) -> Result {
        self.flat.set(edits);
        Ok(())
    }
}
