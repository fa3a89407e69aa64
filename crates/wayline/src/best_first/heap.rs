use super::{Amount, OpenList};
use std::{cmp::Reverse, collections::BinaryHeap};

/// What a [`Heap`] sorts by.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum SortKey {
    #[default]
    Total,
    /// By the total, and among equals the oldest first, as textbooks do it.
    TotalInTurn,
    EstimateAlone,
}

/// An open list for any costs. Among equals the newest comes first, so a search runs on toward its goal.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Heap {
    sort_key: SortKey,
    /// Key, then age, then node.
    entries: BinaryHeap<Reverse<u128>>,
    pushed: u32,
    /// Entries that tie with the last one popped skip the heap.
    ties: Vec<u32>,
    current: u64,
}

impl Heap {
    pub(crate) fn reset(&mut self, sort_key: SortKey) {
        self.entries.clear();
        self.ties.clear();
        self.sort_key = sort_key;
        self.pushed = 0;
        self.current = 0;
    }

    #[inline]
    fn insert(&mut self, key: u64, node: u32) {
        self.pushed = self.pushed.wrapping_add(1);
        let age = if matches!(self.sort_key, SortKey::TotalInTurn) { self.pushed } else { !self.pushed };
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
        let key = match self.sort_key {
            SortKey::Total => (g + h).key(),
            SortKey::TotalInTurn => return self.insert((g + h).key(), node),
            SortKey::EstimateAlone => h.key(),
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
