//! Which agents take part in a tick, and in each of its *rounds*. In a round an agent moves to the next centre at most.
//!
//! Invariant: no agent is listed twice as busy or as running. An agent that is not busy costs nothing, and one that
//! coasts costs a comparison.

use crate::agents::{Clock, PerAgent, Slot, Stride};

/// With so many busy, and at least one in so many of all, they are called in the order in which they lie in memory.
const MANY: usize = 4096;
const MANY_SHARE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listing {
    Idle,
    Busy,
    Running,
    /// Busy, but left alone up to and including this tick.
    Coasting(Stride),
    /// It has become idle or moves in another way, and is still on the lists.
    Dismissed,
}

/// What an agent is about when a tick begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readiness {
    Idle,
    /// It is busy, but can do nothing in this tick unless it is woken.
    Held,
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
    stride: Stride,
    coasting: usize,
    /// As of the latest tick in which agents moved.
    stride_clock: Clock,
    dismissals: Dismissals,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Dismissals {
    #[default]
    None,
    Pending,
}

impl Rounds {
    pub(super) fn add(&mut self, slot: Slot) {
        match self.listings.get(slot) {
            None => self.listings.put(slot, Listing::Idle),
            Some(Listing::Dismissed) => self.strike_dismissed(),
            Some(_) => {}
        }
    }

    /// Takes an agent out of the rounds. It stays on the lists until [`Rounds::strike_dismissed`].
    pub(super) fn dismiss(&mut self, slot: Slot) {
        if self.listings[slot] != Listing::Idle {
            self.listings[slot] = Listing::Dismissed;
            self.dismissals = Dismissals::Pending;
        }
    }

    /// One pass over the lists serves any number that were dismissed.
    pub(super) fn strike_dismissed(&mut self) {
        if std::mem::take(&mut self.dismissals) == Dismissals::None {
            return;
        }
        for list in [&mut self.running, &mut self.standing] {
            list.retain(|&slot| self.listings[slot] != Listing::Dismissed);
        }
        self.busy.retain(|&slot| {
            let is_dismissed = self.listings[slot] == Listing::Dismissed;
            if is_dismissed {
                self.listings[slot] = Listing::Idle;
            }
            !is_dismissed
        });
    }

    pub(super) fn begin_tick(&mut self) {
        self.before_tick = self.round;
    }

    /// Lists the agents that need a look in this tick. Each must then [`Rounds::answer`].
    pub(super) fn call_roll(&mut self, clock: &Clock) -> Vec<Slot> {
        self.standing.clear();
        self.running.clear();
        let is_due = |listing: Listing| listing != Listing::Idle && !self.lasts(listing, clock);
        if self.busy.len() >= MANY.max(self.listings.len() / MANY_SHARE) {
            return self.listings.iter().filter(|(_, listing)| is_due(**listing)).map(|(slot, _)| slot).collect();
        }
        self.busy.iter().copied().filter(|&slot| is_due(self.listings[slot])).collect()
    }

    /// Whether it is a coast that goes on through the tick that has begun.
    #[inline]
    fn lasts(&self, listing: Listing, clock: &Clock) -> bool {
        matches!(listing, Listing::Coasting(last) if last != self.stride) && clock.delta() == self.stride_clock.delta()
    }

    #[inline]
    pub(super) fn coasts_through_tick(&self, slot: Slot, clock: &Clock) -> bool {
        self.lasts(self.listings[slot], clock)
    }

    /// Enters an agent for the first round, unless it has become idle.
    #[inline]
    pub(super) fn answer(&mut self, slot: Slot, readiness: Readiness) {
        match readiness {
            Readiness::Idle => self.dismiss(slot),
            Readiness::Held => self.stop(slot),
            _ => self.go_on(slot, readiness),
        }
    }

    /// Returns those that move in it. Each must then [`Rounds::go_on`], [`Rounds::stop`] or [`Rounds::coast`].
    pub(super) fn begin_round(&mut self, clock: &Clock) -> Vec<Slot> {
        if self.count_in_tick() == 0 {
            (self.stride, self.stride_clock) = (self.stride.after(1), *clock);
        }
        self.round += 1;
        self.standing.clear();
        std::mem::take(&mut self.running)
    }

    /// The agent needs no look in the next so many ticks.
    #[inline]
    pub(super) fn coast(&mut self, slot: Slot, ticks: u16) {
        self.listings[slot] = Listing::Coasting(self.stride.after(ticks));
        self.coasting += 1;
    }

    #[inline]
    pub(super) fn end_coasting(&mut self, slot: Slot) {
        self.listings[slot] = Listing::Busy;
        self.coasting -= 1;
    }

    /// How many agents are coasting.
    pub(super) fn coasting(&self) -> usize {
        self.coasting
    }

    /// How many more ticks an agent will coast for, if it is coasting.
    #[inline]
    pub(super) fn coast_left(&self, slot: Slot) -> Option<u16> {
        if let Listing::Coasting(last) = self.listings[slot] { Some(last.since(self.stride)) } else { None }
    }

    #[inline]
    pub(super) fn stride(&self) -> Stride {
        self.stride
    }

    #[inline]
    pub(super) fn stride_clock(&self) -> &Clock {
        &self.stride_clock
    }

    #[inline]
    pub(super) fn is_idle(&self, slot: Slot) -> bool {
        self.listings[slot] == Listing::Idle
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
