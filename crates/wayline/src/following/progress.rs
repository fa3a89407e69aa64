//! Stall detection, which tells a slow queue from a hopeless one.
//!
//! An agent makes *progress* when it comes nearer to its destination than ever before, and shares the progress of those
//! that it waits for. Invariant: there can be only so much progress, so every wait ends.

use crate::{
    agents::{Agent, Clock},
    space::Cost,
};
use std::time::Duration;

/// How often others may send an agent another way before it must get nearer than it was on any of them.
const FRESH_STARTS: u8 = 12;
const UNMEASURED: Cost = Cost(u64::MAX / 2);

/// What every tick reads comes first.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Progress {
    /// Its own, or that of an agent that it waits for.
    made_at: Duration,
    /// The farthest that those it waits for have had to walk back since then.
    others_setback: Cost,
    /// When it last had a reason to wait that is not progress. That never passes to an agent with an order.
    disturbed_at: Duration,
    /// The least that the rest of its way has cost, and the most since then.
    least: Cost,
    most: Cost,
    /// The least on any of its ways, and how many it has been given since.
    record: Cost,
    fresh_starts: u8,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            made_at: Duration::ZERO,
            others_setback: Cost::ZERO,
            disturbed_at: Duration::ZERO,
            least: UNMEASURED,
            most: UNMEASURED,
            record: UNMEASURED,
            fresh_starts: 0,
        }
    }
}

/// How near it has been.
impl Progress {
    /// Takes the cost of the rest of the way. Returns whether that is less than ever, by more than `margin`.
    #[inline]
    pub(crate) fn measure(&mut self, left: Cost, margin: Cost) -> bool {
        if !self.is_measured() {
            (self.least, self.most) = (left, left);
        }
        let is_nearer = left + margin < self.least;
        (self.least, self.most) = if is_nearer { (left, left) } else { (self.least, self.most.max(left)) };
        if is_nearer && left + margin < self.record {
            (self.record, self.fresh_starts) = (left, 0);
        }
        is_nearer
    }

    #[inline]
    pub(crate) fn is_measured(&self) -> bool {
        self.least != UNMEASURED
    }

    pub(crate) fn forget_distance(&mut self) {
        self.set_distance(UNMEASURED);
    }

    pub(crate) fn set_distance(&mut self, left: Cost) {
        (self.least, self.most) = (left, left);
    }

    /// For a new way, whose length says nothing about progress. Returns whether that is still allowed.
    pub(crate) fn start_afresh(&mut self) -> bool {
        let may = !self.is_measured() || self.spend_fresh_start();
        if may {
            self.forget_distance();
        }
        may
    }

    pub(crate) fn spend_fresh_start(&mut self) -> bool {
        let has_one = self.fresh_starts < FRESH_STARTS;
        self.fresh_starts += u8::from(has_one);
        has_one
    }

    pub(crate) fn allow_fresh_starts(&mut self) {
        (self.record, self.fresh_starts) = (UNMEASURED, 0);
    }

    /// A longer way is not the agent's fault, so it does not have to make up for it.
    pub(crate) fn lengthen(&mut self, by: Cost) {
        if self.is_measured() {
            self.least += by;
            self.most += by;
        }
    }

    pub(crate) fn note_detour(&mut self, left: Cost) {
        self.most = self.most.max(left);
    }

    /// It takes over how near the former owner of its new goal has been, so that trading back and forth is no progress.
    pub(crate) fn note_trade(&mut self, former_owner: &Self, left: Cost) {
        (self.least, self.most) = (former_owner.least.min(left), left);
    }

    fn own_setback(&self) -> Cost {
        self.most - self.least
    }
}

/// How long it has waited.
impl Progress {
    #[inline]
    pub(crate) fn renew_patience(&mut self, clock: &Clock) {
        (self.made_at, self.others_setback) = (clock.now(), Cost::ZERO);
    }

    pub(crate) fn note_disturbed(&mut self, clock: &Clock) {
        self.disturbed_at = clock.now();
    }

    pub(crate) fn made_at(&self) -> Duration {
        self.made_at
    }

    /// Counts another agent's progress as its own. Returns whether there was any that is new.
    pub(crate) fn share(&mut self, other: &Self) -> bool {
        let is_news = other.made_at > self.made_at;
        (self.made_at, self.others_setback) =
            (self.made_at, self.others_setback).max((other.made_at, other.others_setback));
        self.others_setback = self.others_setback.max(other.own_setback());
        is_news
    }

    /// Counts progress of which only the time is known.
    pub(crate) fn share_moment(&mut self, made_at: Duration) {
        self.made_at = self.made_at.max(made_at);
    }

    pub(crate) fn share_disturbance(&mut self, other: &Self) {
        self.disturbed_at = self.disturbed_at.max(other.disturbed_at);
    }

    /// Besides `time`, an agent gets as long as it takes to walk back as far as it or those ahead had to, and forward
    /// again.
    #[inline]
    pub(crate) fn has_waited(&self, time: Duration, agent: &Agent, clock: &Clock) -> bool {
        let waited = clock.now().saturating_sub(self.made_at.max(self.disturbed_at));
        let overdue = waited.saturating_sub(time);
        let setback = self.own_setback().max(self.others_setback);
        !overdue.is_zero() && overdue > agent.time_for((setback + Cost::STRAIGHT) * 2)
    }
}
