use super::{Cell, CellMap, Dirs, Ground, Lattice};
use crate::Work;
use std::collections::{VecDeque, hash_map::Entry};

/// A flood from one cell, fewest steps first. Its memory follows the cells it has met, not the grid.
#[derive(Clone)]
pub(crate) struct Spread {
    parents: CellMap<Cell>,
    queue: VecDeque<(Cell, u32)>,
}

impl Spread {
    /// How many cells of solid wall a unit looks through for a way out.
    const THICKEST_WALL: u32 = 64;

    pub(crate) fn new(origin: Cell) -> Self {
        Self { parents: CellMap::from_iter([(origin, origin)]), queue: VecDeque::from([(origin, 0)]) }
    }

    /// The next cell and its distance in steps. `exits` says where the flood may go from there.
    pub(crate) fn next(&mut self, lattice: &Lattice, exits: impl Fn(Cell) -> Dirs) -> Option<(Cell, u32)> {
        let (cell, steps) = self.queue.pop_front()?;
        for next in exits(cell).filter_map(|dir| lattice.neighbour(cell, dir)) {
            if let Entry::Vacant(parent) = self.parents.entry(next) {
                parent.insert(cell);
                self.queue.push_back((next, steps + 1));
            }
        }
        Some((cell, steps))
    }

    /// The cells from `end` back to the origin.
    pub(crate) fn way_back(&self, end: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(end), |cell| self.parents.get(cell).copied().filter(|parent| parent != cell))
    }

    /// The cells from `start` to the nearest open one; among those, the lowest by `preference`.
    pub(crate) fn way_out_of_walls<K: Ord>(
        ground: &Ground,
        start: Cell,
        exists: impl Fn(Cell) -> bool,
        preference: impl Fn(Cell) -> K,
        budget: &mut Work,
    ) -> Option<Vec<Cell>> {
        let mut spread = Self::new(start);
        let mut nearest = Vec::new();
        let mut limit = Self::THICKEST_WALL;
        while let Some((cell, steps)) =
            spread.next(&ground.lattice, |cell| if exists(cell) { ground.ways_out(cell) } else { Dirs::NONE })
            && steps <= limit
        {
            budget.spend(Work(3));
            if ground.is_open(cell) {
                limit = steps;
                nearest.push(cell);
            }
        }
        let mut way: Vec<Cell> = spread.way_back(nearest.into_iter().min_by_key(|&cell| preference(cell))?).collect();
        way.reverse();
        Some(way)
    }
}
