//! How agents are named, and the arrays that those names index.
//!
//! Invariant: an id never comes to name another agent, and a slot is not reused in the tick that freed it.

use crate::prefetch::prefetch;
use std::{
    collections::BTreeSet,
    ops::{Index, IndexMut},
};

/// The id of an agent in its [`Crowd`](crate::crowd::Crowd). An id is never reused for another agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WalkerId {
    slot: Slot,
    serial: u64,
}

impl WalkerId {
    /// A small number that no other agent in the crowd has, for indexing arrays. After the agent is removed, the number
    /// may be reused from the next tick on.
    #[inline]
    pub fn index(self) -> usize {
        self.slot.index()
    }
}

/// An agent's index in every [`PerAgent`] array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slot(pub(crate) u32);

impl Slot {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

const VACANT: u64 = 0;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Slots {
    serials: PerAgent<u64>,
    added: u64,
    /// Lists elsewhere may still hold these, so they are not given out yet.
    vacated: Vec<Slot>,
    free: Vec<Slot>,
}

impl Slots {
    pub(super) fn take(&mut self) -> Slot {
        self.added += 1;
        let slot = self.free.pop().unwrap_or(Slot(self.serials.len() as u32));
        self.serials.put(slot, self.added);
        slot
    }

    pub(super) fn vacate(&mut self, slot: Slot) {
        self.serials[slot] = VACANT;
        self.vacated.push(slot);
    }

    pub(super) fn is_in_use(&self, slot: Slot) -> bool {
        self.serials[slot] != VACANT
    }

    pub(super) fn recycle(&mut self) {
        self.free.append(&mut self.vacated);
    }

    #[inline]
    pub(super) fn id(&self, slot: Slot) -> WalkerId {
        WalkerId { slot, serial: self.serials[slot] }
    }

    #[inline(always)]
    pub(super) fn prefetch_id(&self, slot: Slot) {
        prefetch(&self.serials[slot]);
    }

    #[inline]
    pub(super) fn find(&self, id: WalkerId) -> Option<Slot> {
        (self.serials.get(id.slot) == Some(&id.serial)).then_some(id.slot)
    }
}

/// A dense array with an entry for each slot.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PerAgent<T>(Vec<T>);

impl<T> Default for PerAgent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerAgent<T> {
    /// Fills the entry of a slot that is in use, or of the next new one.
    pub(crate) fn put(&mut self, slot: Slot, value: T) {
        match self.0.get_mut(slot.index()) {
            Some(entry) => *entry = value,
            None => self.0.push(value),
        }
    }

    /// Stores a value in an array that only some agents use.
    pub(crate) fn put_among_defaults(&mut self, slot: Slot, value: T)
    where
        T: Default,
    {
        self.0.resize_with(self.0.len().max(slot.index()), T::default);
        self.put(slot, value);
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<&T> {
        self.0.get(slot.index())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        (0..).map(Slot).zip(&self.0)
    }
}

impl<T> Index<Slot> for PerAgent<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self.0[slot.index()]
    }
}

impl<T> IndexMut<Slot> for PerAgent<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[slot.index()]
    }
}

/// A value for some of the slots. It is found without a search, and those that have none cost nothing to pass.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SomeAgents<T> {
    values: Vec<Option<Box<T>>>,
    slots: BTreeSet<Slot>,
}

impl<T> Default for SomeAgents<T> {
    fn default() -> Self {
        Self { values: Vec::new(), slots: BTreeSet::new() }
    }
}

impl<T> SomeAgents<T> {
    pub(super) fn insert(&mut self, slot: Slot, value: T) {
        self.values.resize_with(self.values.len().max(slot.index() + 1), || None);
        self.values[slot.index()] = Some(Box::new(value));
        self.slots.insert(slot);
    }

    pub(super) fn remove(&mut self, slot: Slot) {
        if self.values.get_mut(slot.index()).and_then(Option::take).is_some() {
            self.slots.remove(&slot);
        }
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<&T> {
        self.values.get(slot.index())?.as_deref()
    }

    #[inline]
    pub(super) fn get_mut(&mut self, slot: Slot) -> Option<&mut T> {
        self.values.get_mut(slot.index())?.as_deref_mut()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// In the order of the slots.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        self.slots.iter().filter_map(|&slot| Some((slot, self.get(slot)?)))
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut().filter_map(Option::as_deref_mut)
    }
}
