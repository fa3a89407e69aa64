//! The way that a walker means to go.

use crate::{
    Route,
    space::{Cell, Cost, Dir, Ground, Lattice},
};

/// Straight runs from the walker's cell to its destination. Whatever step the walker takes, they still join the two.
#[derive(Clone, Default)]
pub(super) struct Guide {
    /// `None` on the destination. It is kept apart so that a step reads no other memory.
    turn: Option<Cell>,
    pub(super) cost: Cost,
    /// The turns after that, the destination first.
    later: Vec<Cell>,
}

impl Guide {
    pub(super) fn along(route: &Route) -> Self {
        let is_trivial = route.waypoints() == [route.start()];
        let mut later: Vec<Cell> = route.turns().rev().collect();
        Self { turn: later.pop().filter(|_| !is_trivial), cost: route.cost, later }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.turn.is_none()
    }

    pub(super) fn end(&self) -> Option<Cell> {
        self.later.first().copied().or(self.turn)
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = Cell> + Clone {
        self.turn.into_iter().chain(self.later.iter().rev().copied())
    }

    /// The next step of a walker on `at`.
    #[inline]
    pub(super) fn next(&self, lattice: &Lattice, at: Cell) -> Option<(Dir, Cell)> {
        let dir = lattice.heading(at, self.turn?);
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
        let wanted = self.turn.map(|turn| ground.lattice.heading(from, turn));
        if wanted == Some(dir) {
            if self.turn == Some(to) {
                self.turn = self.later.pop();
            }
            self.cost = if self.is_empty() { Cost::ZERO } else { self.cost - ground.step_cost(dir, to) };
        } else {
            if wanted != Some(dir.opposite()) {
                self.later.extend(self.turn.replace(from));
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
