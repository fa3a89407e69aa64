//! Agents that stroll about a home, and when each next sets off.
//!
//! Invariant: each wanderer is on the timetable once, under the time that it is due.

use super::slots::Slot;
use crate::space::Cell;
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, time::Duration};

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Wanderer {
    pub(crate) home: Cell,
    pub(crate) radius: f32,
    /// How many random numbers it has drawn.
    pub(crate) draws: u32,
    pub(crate) due: Duration,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Wanderers {
    by_slot: FxHashMap<Slot, Wanderer>,
    timetable: BTreeSet<(Duration, Slot)>,
}

impl Wanderers {
    #[inline]
    pub(crate) fn has(&self, slot: Slot) -> bool {
        !self.by_slot.is_empty() && self.by_slot.contains_key(&slot)
    }

    pub(crate) fn put(&mut self, slot: Slot, wanderer: Wanderer) {
        self.remove(slot);
        self.by_slot.insert(slot, wanderer);
        self.timetable.insert((wanderer.due, slot));
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        if let Some(wanderer) = self.by_slot.remove(&slot) {
            self.timetable.remove(&(wanderer.due, slot));
        }
    }

    /// The one that has been due longest.
    pub(crate) fn first_due(&self, now: Duration) -> Option<(Slot, Wanderer)> {
        let &(_, slot) = self.timetable.first().filter(|&&(due, _)| due <= now)?;
        Some((slot, *self.by_slot.get(&slot)?))
    }
}
