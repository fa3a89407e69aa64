//! Which agents take part in a tick, and in each of its *rounds*. In a round an agent moves to the next centre at most.
//!
//! Invariant: no agent is listed twice as busy or as running. An agent that is not busy costs nothing.

use crate::agents::{PerAgent, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listing {
    Idle,
    Busy,
    Running,
}

/// What an agent is about when a tick begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readiness {
    Idle,
    Standing,
    Moving,
}

#[derive(Default)]
pub(super) struct Rounds {
    listings: PerAgent<Listing>,
    /// The agents that have something to do.
    busy: Vec<Slot>,
    /// Those that may yet move in this tick.
    running: Vec<Slot>,
    /// Those of them that were on a centre when the round began.
    standing: Vec<Slot>,
    /// Counts on from tick to tick, so it can serve as a stamp.
    round: u64,
    before_tick: u64,
}

impl Rounds {
    pub(super) fn add(&mut self, slot: Slot) {
        if self.listings.get(slot).is_none() {
            self.listings.put(slot, Listing::Idle);
        }
    }

    /// Takes an agent out of this tick's rounds.
    pub(super) fn dismiss(&mut self, slot: Slot) {
        // A newcomer is the last in each list.
        for list in [&mut self.busy, &mut self.running, &mut self.standing] {
            if self.listings[slot] != Listing::Idle
                && let Some(at) = list.iter().rposition(|&other| other == slot)
            {
                list.remove(at);
            }
        }
        self.listings[slot] = Listing::Idle;
    }

    pub(super) fn begin_tick(&mut self) {
        self.before_tick = self.round;
    }

    /// Drops the agents that have become idle, and enters the others for the first round.
    #[inline]
    pub(super) fn call_roll(&mut self, mut readiness: impl FnMut(Slot) -> Readiness) {
        self.standing.clear();
        self.busy.retain(|&slot| {
            let readiness = readiness(slot);
            self.listings[slot] = if readiness == Readiness::Idle { Listing::Idle } else { Listing::Running };
            if readiness == Readiness::Standing {
                self.standing.push(slot);
            }
            readiness != Readiness::Idle
        });
        self.running.clone_from(&self.busy);
    }

    /// Returns those that move in it. Each must then [`Rounds::go_on`] or [`Rounds::stop`].
    pub(super) fn begin_round(&mut self) -> Vec<Slot> {
        self.round += 1;
        self.standing.clear();
        std::mem::take(&mut self.running)
    }

    /// Returns whether it was idle.
    #[inline]
    pub(super) fn enlist(&mut self, slot: Slot) -> bool {
        let was_idle = self.listings[slot] == Listing::Idle;
        if was_idle {
            self.listings[slot] = Listing::Busy;
            self.busy.push(slot);
        }
        was_idle
    }

    /// Enters an agent for the next round.
    #[inline]
    pub(super) fn go_on(&mut self, slot: Slot, readiness: Readiness) {
        self.listings[slot] = Listing::Running;
        self.running.push(slot);
        if readiness == Readiness::Standing {
            self.standing.push(slot);
        }
    }

    /// The agent has done all that it can in this tick.
    #[inline]
    pub(super) fn stop(&mut self, slot: Slot) {
        self.listings[slot] = Listing::Busy;
    }

    #[inline]
    pub(super) fn is_running(&self, slot: Slot) -> bool {
        self.listings[slot] == Listing::Running
    }

    pub(super) fn has_running(&self) -> bool {
        !self.running.is_empty()
    }

    #[inline]
    pub(super) fn busy(&self) -> &[Slot] {
        &self.busy
    }

    #[inline]
    pub(super) fn standing(&self) -> &[Slot] {
        &self.standing
    }

    #[inline]
    pub(super) fn current(&self) -> u64 {
        self.round
    }

    #[inline]
    pub(super) fn is_of_this_tick(&self, round: u64) -> bool {
        round > self.before_tick
    }

    #[inline]
    pub(super) fn count_in_tick(&self) -> u64 {
        self.round - self.before_tick
    }
}
