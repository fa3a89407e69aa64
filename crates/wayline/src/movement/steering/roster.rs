//! Which round bodies take part in a tick. A body at rest sleeps, and costs nothing until it is touched or told.
//!
//! Invariant: a body is on the list at most once, and is on it if it is awake.

use crate::agents::{PerAgent, Slot};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Wakefulness {
    #[default]
    Asleep,
    /// Still on the list.
    Dozing,
    Awake,
}

#[derive(Default)]
pub(super) struct Roster {
    states: PerAgent<Wakefulness>,
    listed: Vec<Slot>,
}

impl Roster {
    pub(super) fn add(&mut self, slot: Slot) {
        if self.states.get(slot).is_none() {
            self.states.put_among_defaults(slot, Wakefulness::Asleep);
        }
        self.wake(slot);
    }

    #[inline]
    pub(super) fn wake(&mut self, slot: Slot) {
        if std::mem::replace(&mut self.states[slot], Wakefulness::Awake) == Wakefulness::Asleep {
            self.listed.push(slot);
        }
    }

    pub(super) fn sleep(&mut self, slot: Slot) {
        if self.is_awake(slot) {
            self.states[slot] = Wakefulness::Dozing;
        }
    }

    #[inline]
    pub(super) fn is_awake(&self, slot: Slot) -> bool {
        self.states[slot] == Wakefulness::Awake
    }

    pub(super) fn awake(&mut self) -> &[Slot] {
        self.listed.retain(|&slot| {
            let state = &mut self.states[slot];
            if *state == Wakefulness::Dozing {
                *state = Wakefulness::Asleep;
            }
            *state == Wakefulness::Awake
        });
        &self.listed
    }
}
