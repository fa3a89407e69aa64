use super::{Amount, OpenList};
use std::{cmp::Reverse, collections::BinaryHeap};

/// What a [`Heap`] sorts by.
#[derive(Clone, Copy, Default)]
pub(crate) enum Rank {
    #[default]
    Total,
    /// By the total, and among equals the oldest first, as textbooks do it.
    TotalInTurn,
    EstimateAlone,
}

/// An open list for any costs. Among equals the newest comes first, so a search runs on toward its goal.
#[derive(Clone, Default)]
pub(crate) struct Heap {
    rank: Rank,
    /// Key, then age, then node.
    entries: BinaryHeap<Reverse<u128>>,
    pushed: u32,
    /// Entries that tie with the last one popped skip the heap.
    ties: Vec<u32>,
    current: u64,
}

impl Heap {
    pub(crate) fn reset(&mut self, rank: Rank) {
        self.entries.clear();
        self.ties.clear();
        (self.rank, self.pushed, self.current) = (rank, 0, 0);
    }

    #[inline]
    fn insert(&mut self, key: u64, node: u32) {
        self.pushed = self.pushed.wrapping_add(1);
        let age = if matches!(self.rank, Rank::TotalInTurn) { self.pushed } else { !self.pushed };
        self.entries.push(Reverse(u128::from(key) << 64 | u128::from(age) << 32 | u128::from(node)));
    }

    /// An estimate that is not consistent has undercut the ties, so they must wait their turn.
    #[cold]
    fn demote_ties(&mut self, lower: u64) {
        for at in 0..self.ties.len() {
            self.insert(self.current, self.ties[at]);
        }
        self.ties.clear();
        self.current = lower;
    }
}

impl<C: Amount> OpenList<C> for Heap {
    #[inline]
    fn push(&mut self, node: u32, g: C, h: C) {
        let key = match self.rank {
            Rank::Total => (g + h).key(),
            Rank::TotalInTurn => return self.insert((g + h).key(), node),
            Rank::EstimateAlone => h.key(),
        };
        if key < self.current {
            self.demote_ties(key);
        }
        if key == self.current { self.ties.push(node) } else { self.insert(key, node) }
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        self.ties.pop().or_else(|| {
            let Reverse(entry) = self.entries.pop()?;
            self.current = (entry >> 64) as u64;
            Some(entry as u32)
        })
    }
}
