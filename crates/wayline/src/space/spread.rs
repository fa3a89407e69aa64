use super::{Cell, CellMap, Dirs, Lattice};
use std::collections::{VecDeque, hash_map::Entry};

/// A flood from one cell, fewest steps first. Its memory follows the cells it has met, not the grid.
#[derive(Clone)]
pub(crate) struct Spread {
    parents: CellMap<Cell>,
    queue: VecDeque<(Cell, u32)>,
}

impl Spread {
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
}
