//! Resolves *deadlocks*: agents in aisles that pushing gets nowhere. They stand still while a joint search finds moves
//! for all of them. Then they make those moves at their own speeds, and enter each cell in the order that was planned.

mod area;
mod lacam;
mod proposal;
mod puzzle;

pub(crate) use area::{Area, DeadlockSize};

use crate::{
    Grid, Work,
    agents::{Agents, Slot},
    space::{Cell, CellMap},
};
use lacam::JointSearch;
use std::{collections::VecDeque, task::Poll, time::Duration};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Deadlock {
    members: Vec<Slot>,
    /// The cell that each member is on, or has been sent to.
    positions: Vec<Cell>,
    /// Those that it may use. During the search they are listed by node.
    cells: Vec<Cell>,
    is_enclosed: bool,
    /// With the effort that is left for it.
    search: Option<(Box<JointSearch>, Work)>,
    /// For each member, the cells that it has yet to enter; and for each cell, the members.
    ways: Vec<VecDeque<Cell>>,
    entrants: CellMap<VecDeque<usize>>,
    moved_at: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Searching,
    Solved,
    /// No moves will do, and the area is all the ground that the members have.
    Impossible,
    /// The search has taken too long, its moves would, or it needs more ground.
    Abandoned,
}

impl Deadlock {
    /// `starts` has a cell of the area for each of its members, and no two are the same.
    pub(crate) fn new(
        agents: &Agents,
        grid: &Grid,
        area: Area,
        starts: Vec<Cell>,
        effort: Work,
        has_a_say: impl Fn(Slot) -> bool,
    ) -> Self {
        let search = Box::new(JointSearch::new(area.puzzle(agents, grid, &starts, has_a_say)));
        Self {
            ways: vec![VecDeque::new(); starts.len()],
            members: area.members,
            positions: starts,
            cells: area.cells,
            is_enclosed: area.is_enclosed,
            search: Some((search, effort)),
            entrants: CellMap::default(),
            moved_at: agents.clock().now(),
        }
    }

    /// Each with the cell that it is on, or has been sent to.
    pub(crate) fn members(&self) -> impl Iterator<Item = (Slot, Cell)> {
        self.members.iter().copied().zip(self.positions.iter().copied())
    }

    pub(crate) fn lead(&self) -> Slot {
        self.members[0]
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Searches on. `None` if the search had ended before.
    pub(crate) fn search(&mut self, now: Duration, budget: &mut Work) -> Option<Outcome> {
        let (search, effort) = self.search.as_mut()?;
        let before = *budget;
        let answer = search.run(budget);
        effort.spend(Work(before.0 - budget.0));
        // In a packed room the search finds solutions that would take minutes.
        let longest = 128 + self.members.len() * (self.cells.len() - self.members.len()) / 2;
        let moves = match answer {
            Poll::Pending if !effort.is_spent() => return Some(Outcome::Searching),
            Poll::Ready(Some(moves)) if moves.len() <= longest => moves,
            Poll::Ready(None) if self.is_enclosed => return Some(Outcome::Impossible),
            _ => return Some(Outcome::Abandoned),
        };
        let by_node = std::mem::replace(&mut self.cells, self.positions.clone());
        for step in moves {
            let cell = by_node[step.to.index()];
            self.ways[step.agent].push_back(cell);
            self.entrants.entry(cell).or_default().push_back(step.agent);
            self.cells.push(cell);
        }
        (self.search, self.moved_at) = (None, now);
        Some(Outcome::Solved)
    }

    /// Offers each move whose turn has come to `begin`, with the cells that it is from and to. That returns whether the
    /// member has set off.
    pub(crate) fn begin_moves(&mut self, now: Duration, mut begin: impl FnMut(Slot, Cell, Cell) -> bool) {
        let mut may_follow = true;
        while std::mem::take(&mut may_follow) {
            for (member, &slot) in self.members.iter().enumerate() {
                if let Some(&next) = self.ways[member].front()
                    && let Some(entrants) =
                        self.entrants.get_mut(&next).filter(|entrants| entrants.front() == Some(&member))
                    && !self.positions.contains(&next)
                    && begin(slot, self.positions[member], next)
                {
                    entrants.pop_front();
                    self.ways[member].pop_front();
                    (self.positions[member], self.moved_at, may_follow) = (next, now, true);
                }
            }
        }
    }

    pub(crate) fn was_solved(&self) -> bool {
        self.search.is_none()
    }

    pub(crate) fn has_moves_left(&self) -> bool {
        self.ways.iter().any(|way| !way.is_empty())
    }

    pub(crate) fn note_moving(&mut self, now: Duration) {
        self.moved_at = now;
    }

    /// How long no member has moved.
    pub(crate) fn pause(&self, now: Duration) -> Duration {
        now - self.moved_at
    }
}
