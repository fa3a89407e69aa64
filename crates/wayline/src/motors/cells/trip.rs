//! An agent's present trip: its right of way, and how well it is getting on.

use super::tuning::{STRAY_LIMIT, STUCK_AFTER};
use crate::{
    agents::{Agent, Caution, Clock, Course, RightOfWay, Slot},
    following::progress::Progress,
    space::Cost,
};

/// Right of way. The lowest value goes first: the heaviest agent's order, then the oldest, then the shortest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Priority(u128);

impl Priority {
    pub(super) const FIRST: Self = Self(0);
    pub(super) const NONE: Self = Self(u128::MAX);
}

/// Whether an agent pushes those in its way.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Stance {
    #[default]
    Pushing,
    /// Until its next progress, because it could only get on at another's cost.
    Conceding,
}

/// What every tick reads comes first, in one cache line.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C, align(64))]
pub(super) struct Trip {
    /// The steps since its own last progress.
    fruitless_steps: u32,
    stance: Stance,
    /// How many it has been in since it last had an order, or made way for one that has, and made progress.
    deadlocks: u8,
    pub(super) progress: Progress,
    /// How much dearer the corridor has become since it was planned.
    strayed: Cost,
    /// The tick from which its right of way counts.
    since: u64,
    /// In place of that, for as long as it makes no progress before an agent that will not make way.
    deferring_since: Option<u64>,
    /// The cost of its route when it set out, which orders those that set out together.
    first_cost: Cost,
}

impl Trip {
    #[inline]
    pub(super) fn priority(&self, agent: &Agent, slot: Slot) -> Priority {
        let cost = self.first_cost.0.min(u32::MAX.into());
        let goes_by_mass = agent.has_order() && self.deferring_since.is_none();
        let right_of_way =
            agent.right_of_way().max(if goes_by_mass { RightOfWay::FIRST } else { RightOfWay::ORDINARY });
        let since = self.deferring_since.unwrap_or(self.since);
        Priority(
            u128::from(right_of_way.0) << 112 | u128::from(since) << 64 | u128::from(cost) << 32 | u128::from(slot.0),
        )
    }

    /// Its right of way counts from now, so all who are under way go before it.
    pub(super) fn join_queue(&mut self, clock: &Clock) {
        self.since = clock.tick();
        self.deferring_since = None;
    }

    /// All who are under way go before it until its next progress, when it has its old place in the queue again.
    pub(super) fn defer(&mut self, clock: &Clock) {
        self.deferring_since = Some(clock.tick());
    }

    #[inline]
    pub(super) fn fruitless_steps(&self) -> u32 {
        self.fruitless_steps
    }

    #[inline]
    pub(super) fn is_progressing(&self) -> bool {
        self.fruitless_steps == 0
    }

    #[inline]
    pub(super) fn has_strayed(&self) -> bool {
        self.strayed > STRAY_LIMIT
    }

    pub(super) fn forgive_straying(&mut self) {
        self.strayed = Cost::ZERO;
    }

    #[inline]
    pub(super) fn allow_deadlocks(&mut self) {
        self.deadlocks = 0;
    }

    pub(super) fn deadlocks(&self) -> usize {
        self.deadlocks.into()
    }

    pub(super) fn note_deadlock(&mut self) {
        self.deadlocks = self.deadlocks.saturating_add(1);
    }

    pub(super) fn concede(&mut self) {
        self.stance = Stance::Conceding;
    }

    pub(super) fn has_conceded(&self) -> bool {
        self.stance == Stance::Conceding
    }

    pub(super) fn allow_fresh_starts(&mut self) {
        self.progress.allow_fresh_starts();
        self.allow_deadlocks();
    }

    fn begin(&mut self, since: u64) {
        *self = Self { progress: self.progress, deadlocks: self.deadlocks, since, ..Self::default() };
    }

    /// An idle agent has a new goal to rest on, and makes progress as it nears that.
    pub(super) fn set_out(&mut self, clock: &Clock) {
        self.begin(clock.tick());
        self.progress.forget_distance();
        self.progress.renew_patience(clock);
    }

    /// Getting back is no progress, so that agents who keep displacing each other give up in the end.
    pub(super) fn come_to_rest(&mut self) {
        self.begin(0);
        self.progress.set_distance(Cost::ZERO);
    }

    /// Moving counts only along a step that makes progress.
    #[inline]
    pub(super) fn note_moving(&mut self, clock: &Clock) {
        if self.is_progressing() {
            self.progress.renew_patience(clock);
        }
    }

    #[inline]
    pub(super) fn note_step(&mut self, before: Cost, after: Cost) {
        self.strayed += after - before;
        if !self.progress.is_measured() {
            self.progress.set_distance(before);
        }
        if self.progress.measure(after, Cost::ZERO) {
            (self.fruitless_steps, self.stance, self.deferring_since) = (0, Stance::Pushing, None);
        } else {
            self.fruitless_steps = self.fruitless_steps.saturating_add(1);
        }
    }

    pub(super) fn note_trade(&mut self, former_owner: Self, cost: Cost) {
        self.progress.note_trade(&former_owner.progress, cost);
        self.forgive_straying();
    }

    pub(super) fn note_detour(&mut self, before: Cost, after: Cost) {
        self.strayed = self.strayed + after - before;
        self.progress.note_detour(after);
    }

    pub(super) fn note_dearer_way(&mut self, before: Cost, after: Cost) {
        self.progress.lengthen(after - before);
        self.forgive_straying();
    }

    /// The agent has just been given a corridor. The map can excuse any number of longer ones, and others only a few.
    pub(super) fn note_route(&mut self, agent: &Agent, old_cost: Cost, old_course: Course, clock: &Clock) {
        let (cost, is_first) = (agent.corridor().whole_cost(), old_course == Course::Unplanned);
        match agent.assignment().map(|assignment| assignment.caution()) {
            Some(_) if is_first && self.progress.start_afresh() => {
                self.begin(self.since);
                self.first_cost = cost;
                self.progress.set_distance(cost);
                self.progress.renew_patience(clock);
            }
            Some(Caution::Trusting) if !is_first => self.note_dearer_way(old_cost, cost),
            Some(_) if cost <= old_cost || self.progress.spend_fresh_start() => self.note_dearer_way(old_cost, cost),
            _ => self.forgive_straying(),
        }
    }

    pub(super) fn is_stuck(&self, agent: &Agent, clock: &Clock) -> bool {
        self.progress.has_waited(agent.time_for(STUCK_AFTER).min(agent.traits().patience() / 2), agent, clock)
    }
}
