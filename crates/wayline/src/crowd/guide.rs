//! The way that a walker means to go.

use super::walker::FINE_BITS;
use crate::{
    Route,
    space::{Cell, Cost, Dir, Ground, Lattice, Links},
};

/// Straight runs from the walker's cell to its end: the destination, or a link's entry. Whatever step the walker
/// takes, they still join the two.
#[derive(Clone, Default)]
pub(super) struct Guide {
    /// `None` on the destination. It is kept apart so that a step reads no other memory.
    turn: Option<Cell>,
    pub(super) cost: Cost,
    /// The turns after that, the destination first.
    later: Vec<Cell>,
    /// If the end is a link's entry, the rest.
    pub(super) onward: Option<Box<Onward>>,
}

/// The legs of a route that lie beyond links.
#[derive(Clone)]
pub(super) struct Onward {
    /// Each with its link's exit and cost, the next last. Never empty.
    legs: Vec<(Cell, Cost, Guide)>,
    /// Of all those links and legs.
    pub(super) cost: Cost,
    /// How much of the next link's cost has been waited out.
    pub(super) waited: u64,
}

impl Onward {
    pub(super) fn exit(&self) -> Cell {
        self.legs[self.legs.len() - 1].0
    }
}

impl Guide {
    pub(super) fn along(route: &Route, ground: &Ground, links: &Links) -> Self {
        let has_links = route.links().next().is_some();
        let mut legs = route.legs().map(|(start, turns)| {
            let cost = if has_links { ground.walk(start, turns.clone()).unwrap_or_default() } else { route.cost };
            let mut later: Vec<Cell> = turns.rev().collect();
            (start, Self { turn: later.pop().filter(|&turn| turn != start), cost, later, onward: None })
        });
        let Some((start, mut first)) = legs.next() else { return Self::default() };
        let mut entry = first.end().unwrap_or(start);
        let mut legs: Vec<_> = legs
            .map(|(exit, leg)| {
                let hop = links.cheapest(ground, std::mem::replace(&mut entry, leg.end().unwrap_or(exit)), exit);
                (exit, hop.map_or(Cost::ZERO, |hop| hop.cost), leg)
            })
            .collect();
        legs.reverse();
        first.onward = has_links.then(|| Box::new(Onward { legs, cost: route.cost - first.cost, waited: 0 }));
        first
    }

    /// Goes on to the leg beyond the next link.
    pub(super) fn pass_link(&mut self) {
        if let Some(mut onward) = self.onward.take()
            && let Some((_, toll, leg)) = onward.legs.pop()
        {
            (onward.cost, onward.waited) = (onward.cost - toll - leg.cost, 0);
            *self = Self { onward: Some(onward).filter(|onward| !onward.legs.is_empty()), ..leg };
        }
    }

    /// Each leg beyond a link, with the exit that it starts from.
    pub(super) fn later_legs(&self) -> impl Iterator<Item = (Cell, &Self)> {
        self.onward.iter().flat_map(|onward| onward.legs.iter().rev().map(|(exit, _, leg)| (*exit, leg)))
    }

    /// Whether a walker on `at` would find every later link and leg as it was planned, or cheaper.
    pub(super) fn is_sound_beyond(&self, ground: &Ground, links: &Links, at: Cell) -> bool {
        let mut entry = self.end().unwrap_or(at);
        self.later_legs().all(|(exit, leg)| {
            let hop = links.cheapest(ground, std::mem::replace(&mut entry, leg.end().unwrap_or(exit)), exit);
            hop.is_some() && ground.walk(exit, leg.turns()).is_some_and(|cost| cost <= leg.cost)
        })
    }

    /// The cost of all that is left, beyond links too.
    #[inline]
    pub(super) fn whole_cost(&self) -> Cost {
        self.cost + self.onward.as_ref().map_or(Cost::ZERO, |onward| onward.cost - Cost(onward.waited >> FINE_BITS))
    }

    /// Where the whole route ends.
    pub(super) fn destination(&self) -> Option<Cell> {
        self.later_legs().last().map(|(exit, leg)| leg.end().unwrap_or(exit)).or_else(|| self.end())
    }

    /// The end of this leg, if it is the last.
    pub(super) fn final_end(&self) -> Option<Cell> {
        self.end().filter(|_| self.onward.is_none())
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
