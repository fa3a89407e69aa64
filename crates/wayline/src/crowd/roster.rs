//! Where walkers are kept, and how they are named.

use super::walker::Walker;
use std::ops::{Index, IndexMut};

/// Names a walker in its [`Crowd`](super::Crowd). It never comes to name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WalkerId {
    slot: Slot,
    serial: u64,
}

impl WalkerId {
    /// A small number that no other present walker has, to index arrays with. It is reused from the next tick on.
    #[inline]
    pub fn index(self) -> usize {
        self.slot.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Slot(pub(super) u32);

const VACANT: u64 = 0;

#[derive(Default)]
pub(super) struct Roster {
    walkers: Vec<Walker>,
    serials: Vec<u64>,
    added: u64,
    /// Lists elsewhere may still hold these, so they are not given out yet.
    vacated: Vec<Slot>,
    free: Vec<Slot>,
}

impl Roster {
    pub(super) fn insert(&mut self, walker: Walker) -> Slot {
        self.added += 1;
        let Some(slot) = self.free.pop() else {
            self.walkers.push(walker);
            self.serials.push(self.added);
            return Slot(self.walkers.len() as u32 - 1);
        };
        (self[slot], self.serials[slot.0 as usize]) = (walker, self.added);
        slot
    }

    /// Leaves an idle ghost behind, which drops out of every list by itself.
    pub(super) fn remove(&mut self, slot: Slot) {
        self[slot].retire();
        self.serials[slot.0 as usize] = VACANT;
        self.vacated.push(slot);
    }

    pub(super) fn recycle(&mut self) {
        self.free.append(&mut self.vacated);
    }

    #[inline]
    pub(super) fn id(&self, slot: Slot) -> WalkerId {
        WalkerId { slot, serial: self.serials[slot.0 as usize] }
    }

    pub(super) fn find(&self, id: WalkerId) -> Option<Slot> {
        (self.serials.get(id.index()) == Some(&id.serial)).then_some(id.slot)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Slot, &Walker)> {
        (0..).map(Slot).zip(&self.walkers)
    }
}

impl Index<Slot> for Roster {
    type Output = Walker;

    #[inline]
    fn index(&self, slot: Slot) -> &Walker {
        &self.walkers[slot.0 as usize]
    }
}

impl IndexMut<Slot> for Roster {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Walker {
        &mut self.walkers[slot.0 as usize]
    }
}
