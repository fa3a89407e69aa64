//! Which agents take part in a tick. One that is at rest *sleeps*, and costs nothing until it is woken.
//!
//! Invariant: an agent is on the list at most once, and is on it if it is awake.

use crate::agents::{PerAgent, Slot};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Wakefulness {
    #[default]
    Asleep,
    /// Asleep, and still on the list.
    Dozing,
    Awake,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Awake {
    states: PerAgent<Wakefulness>,
    listed: Vec<Slot>,
    dozing: usize,
}

impl Awake {
    /// Makes room for an agent. A new one is asleep.
    pub(crate) fn add(&mut self, slot: Slot) {
        if self.states.get(slot).is_none() {
            self.states.put_among_defaults(slot, Wakefulness::Asleep);
        }
    }

    /// Returns whether it was asleep.
    #[inline]
    pub(crate) fn wake(&mut self, slot: Slot) -> bool {
        let before = std::mem::replace(&mut self.states[slot], Wakefulness::Awake);
        match before {
            Wakefulness::Asleep => self.listed.push(slot),
            Wakefulness::Dozing => self.dozing -= 1,
            Wakefulness::Awake => {}
        }
        before != Wakefulness::Awake
    }

    pub(crate) fn sleep(&mut self, slot: Slot) {
        if self.has(slot) {
            self.states[slot] = Wakefulness::Dozing;
            self.dozing += 1;
        }
    }

    #[inline]
    pub(crate) fn has(&self, slot: Slot) -> bool {
        self.states[slot] == Wakefulness::Awake
    }

    /// Whether an agent has fallen asleep since the list was last pruned.
    pub(crate) fn is_dozing(&self, slot: Slot) -> bool {
        self.states[slot] == Wakefulness::Dozing
    }

    /// Takes all that have fallen asleep off the list, in one pass. Returns whether there were any.
    pub(crate) fn prune(&mut self) -> bool {
        if std::mem::take(&mut self.dozing) == 0 {
            return false;
        }
        self.listed.retain(|&slot| {
            let state = &mut self.states[slot];
            if *state == Wakefulness::Dozing {
                *state = Wakefulness::Asleep;
            }
            *state == Wakefulness::Awake
        });
        true
    }

    /// In the order in which they woke, with any that have fallen asleep since [`Awake::prune`].
    #[inline]
    pub(crate) fn listed(&self) -> &[Slot] {
        &self.listed
    }
}
