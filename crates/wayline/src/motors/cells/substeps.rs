//! Which agents take part in a tick, and in each of its *substeps*. In a substep an agent moves to the next centre at
//! most.
//!
//! Invariant: no agent is listed twice as busy or as running. An agent that is not busy costs nothing, and one that
//! moves by dead reckoning costs a comparison.

use crate::{
    agents::{Clock, PerAgent, Slot, Stride},
    following::sleep::Awake,
    prefetch::prefetch,
};

/// With so many busy, and at least one in so many of all, they are called in the order in which they lie in memory.
const MANY: usize = 4096;
const MANY_SHARE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Listing {
    Stopped,
    Running,
    /// Left alone up to and including this tick.
    Reckoning(Stride),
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

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Substeps {
    listings: PerAgent<Listing>,
    /// The agents that have something to do.
    busy: Awake,
    /// Those that may yet move in this tick.
    running: Vec<Slot>,
    /// Those of them that were on a centre when the substep began.
    standing: Vec<Slot>,
    /// Counts on from tick to tick, so it can serve as a stamp.
    substep: u64,
    before_tick: u64,
    stride: Stride,
    reckoning: usize,
    /// As of the latest tick in which agents moved.
    stride_clock: Clock,
}

impl Substeps {
    pub(super) fn add(&mut self, slot: Slot) {
        self.busy.add(slot);
        if self.busy.is_dozing(slot) {
            self.strike_dismissed();
        }
        self.listings.put(slot, Listing::Stopped);
    }

    /// Takes an agent out of the substeps. It stays on the lists until [`Substeps::strike_dismissed`].
    pub(super) fn dismiss(&mut self, slot: Slot) {
        self.listings[slot] = Listing::Stopped;
        self.busy.sleep(slot);
    }

    /// One pass over the lists serves any number that were dismissed.
    pub(super) fn strike_dismissed(&mut self) {
        if self.busy.prune() {
            for list in [&mut self.running, &mut self.standing] {
                list.retain(|&slot| self.busy.has(slot));
            }
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.before_tick = self.substep;
    }

    /// Lists the agents that need a look in this tick. Each must then [`Substeps::answer`].
    pub(super) fn call_roll(&mut self, clock: &Clock) -> Vec<Slot> {
        self.standing.clear();
        self.running.clear();
        let is_due = |&slot: &Slot| !self.lasts(self.listings[slot], clock) && self.busy.has(slot);
        if self.busy().len() >= MANY.max(self.listings.len() / MANY_SHARE) {
            return self.listings.iter().map(|(slot, _)| slot).filter(is_due).collect();
        }
        self.busy().iter().copied().filter(is_due).collect()
    }

    /// Whether its dead reckoning goes on through the tick that has begun.
    #[inline]
    fn lasts(&self, listing: Listing, clock: &Clock) -> bool {
        matches!(listing, Listing::Reckoning(last) if last != self.stride) && clock.delta() == self.stride_clock.delta()
    }

    #[inline]
    pub(super) fn reckons_through_tick(&self, slot: Slot, clock: &Clock) -> bool {
        self.lasts(self.listings[slot], clock)
    }

    /// Enters an agent for the first substep, unless it has become idle.
    #[inline]
    pub(super) fn answer(&mut self, slot: Slot, readiness: Readiness) {
        match readiness {
            Readiness::Idle => self.dismiss(slot),
            Readiness::Held => self.stop(slot),
            _ => self.go_on(slot, readiness),
        }
    }

    /// Returns those that move in it. Each must then [`Substeps::go_on`], [`Substeps::stop`] or
    /// [`Substeps::begin_reckoning`].
    pub(super) fn begin_substep(&mut self, clock: &Clock) -> Vec<Slot> {
        if self.count_in_tick() == 0 {
            (self.stride, self.stride_clock) = (self.stride.after(1), *clock);
        }
        self.substep += 1;
        self.standing.clear();
        std::mem::take(&mut self.running)
    }

    /// The agent needs no look in the next so many ticks.
    #[inline]
    pub(super) fn begin_reckoning(&mut self, slot: Slot, ticks: u16) {
        self.listings[slot] = Listing::Reckoning(self.stride.after(ticks));
        self.reckoning += 1;
    }

    #[inline]
    pub(super) fn end_reckoning(&mut self, slot: Slot) {
        self.listings[slot] = Listing::Stopped;
        self.reckoning -= 1;
    }

    /// How many agents move by dead reckoning.
    pub(super) fn reckoning(&self) -> usize {
        self.reckoning
    }

    /// How many more ticks an agent moves by dead reckoning, if it does.
    #[inline]
    pub(super) fn reckoning_left(&self, slot: Slot) -> Option<u16> {
        if let Listing::Reckoning(last) = self.listings[slot] { Some(last.since(self.stride)) } else { None }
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
        !self.busy.has(slot)
    }

    /// Returns whether it was idle.
    #[inline]
    pub(super) fn enlist(&mut self, slot: Slot) -> bool {
        self.busy.wake(slot)
    }

    /// Enters an agent for the next substep.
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
        self.listings[slot] = Listing::Stopped;
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        prefetch(&self.listings[slot]);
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
        self.busy.listed()
    }

    #[inline]
    pub(super) fn standing(&self) -> &[Slot] {
        &self.standing
    }

    #[inline]
    pub(super) fn current(&self) -> u64 {
        self.substep
    }

    #[inline]
    pub(super) fn is_of_this_tick(&self, substep: u64) -> bool {
        substep > self.before_tick
    }

    #[inline]
    pub(super) fn count_in_tick(&self) -> u64 {
        self.substep - self.before_tick
    }
}
