//! The way that a walker means to go.

use crate::{
    Route,
    space::{Cell, Cost, Dir, Ground, Lattice},
};

/// Straight runs from the walker's cell to its destination. Whatever step the walker takes, they still join the two.
#[derive(Clone, Default)]
pub(super) struct Guide {
    /// The destination first, and the next turn last. Empty on the destination.
    turns: Vec<Cell>,
    pub(super) cost: Cost,
}

impl Guide {
    pub(super) fn along(route: &Route) -> Self {
        let is_trivial = route.waypoints() == [route.start()];
        Self { turns: route.turns().rev().filter(|_| !is_trivial).collect(), cost: route.cost }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    pub(super) fn end(&self) -> Option<Cell> {
        self.turns.first().copied()
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = Cell> + Clone {
        self.turns.iter().rev().copied()
    }

    /// The next step of a walker on `at`.
    #[inline]
    pub(super) fn next(&self, lattice: &Lattice, at: Cell) -> Option<(Dir, Cell)> {
        let dir = lattice.heading(at, *self.turns.last()?);
        Some((dir, lattice.step(at, dir)))
    }

    /// Every step of a walker on `at`.
    #[inline]
    pub(super) fn steps(&self, lattice: &Lattice, at: Cell) -> impl Iterator<Item = (Dir, Cell)> {
        std::iter::once(at).chain(self.turns()).zip(self.turns()).flat_map(|(from, to)| lattice.run(from, to))
    }

    /// Keeps up with a step, along the guide or off it, and returns the cell that it enters.
    #[inline]
    pub(super) fn follow(&mut self, ground: &Ground, from: Cell, dir: Dir) -> Cell {
        let to = ground.lattice.step(from, dir);
        let wanted = self.turns.last().map(|&turn| ground.lattice.heading(from, turn));
        if wanted == Some(dir) {
            self.turns.pop_if(|turn| *turn == to);
            self.cost = if self.is_empty() { Cost::ZERO } else { self.cost - ground.step_cost(dir, to) };
        } else {
            if wanted != Some(dir.opposite()) {
                self.turns.push(from);
            }
            self.cost += ground.step_cost(dir, from);
        }
        to
    }

    /// Replaces the first `count` steps by others, which are given last first and end on the same cell.
    pub(super) fn splice(&mut self, ground: &Ground, mut at: Cell, count: usize, backward: impl Iterator<Item = Dir>) {
        for _ in 0..count {
            if let Some((dir, _)) = self.next(&ground.lattice, at) {
                at = self.follow(ground, at, dir);
            }
        }
        backward.for_each(|dir| at = self.follow(ground, at, dir.opposite()));
    }
}
