//! Tells a slow queue from a hopeless one.
//!
//! An agent *gains* when it comes nearer to its destination than ever before, and shares the gains of those that it
//! waits for. Invariant: there can be only so many gains, so every wait ends.

use super::tuning::{FRESH_STARTS, STRAY_LIMIT, STUCK_AFTER};
use crate::{
    agents::{Agent, Caution, Clock, Course, Slot},
    space::Cost,
};
use std::time::Duration;

/// Right of way. The lowest value goes first: a large agent's order, then the oldest, then the shortest. The small can
/// always be pushed through a crowd, and the large cannot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(u128);

impl Priority {
    pub(super) const FIRST: Self = Self(0);
    pub(super) const NONE: Self = Self(u128::MAX);
}

/// What every tick reads comes first, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Progress {
    gained_at: Duration,
    /// The farthest that those it waits for have had to walk back since then.
    others_setback: Cost,
    /// When it was last frozen, held by an idle agent's knot or, having no order, pushed for one that has. It never
    /// passes to an agent with an order.
    disturbed_at: Duration,
    trip: Trip,
    /// How often its patience has been renewed for this order.
    fresh_starts: u8,
    /// Since it last had an order, or made way for one that has, and gained.
    knots: u8,
}

/// Whether an agent pushes those in its way.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stance {
    #[default]
    Pushing,
    /// Until its next gain, because it could only get on at another's cost.
    Conceding,
}

/// What is forgotten when the agent comes to rest.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Trip {
    /// The steps since its own last gain.
    fruitless_steps: u32,
    /// The least that the corridor has cost, and the most since then.
    least: Cost,
    most: Cost,
    /// How much dearer the corridor has become since it was planned.
    strayed: Cost,
    /// The tick from which its right of way counts.
    since: u64,
    /// The same, for as long as it gains nothing before an agent that will not make way.
    deferring_since: Option<u64>,
    /// The cost of its route when it set out, which orders those that set out together.
    first_cost: Cost,
    stance: Stance,
}

impl Progress {
    #[inline]
    pub(super) fn priority(&self, agent: &Agent, slot: Slot) -> Priority {
        let cost = self.trip.first_cost.0.min(u32::MAX.into());
        let goes_first = agent.is_large() && agent.has_order() && self.trip.deferring_since.is_none();
        let since = self.trip.deferring_since.unwrap_or(self.trip.since);
        Priority(u128::from(!goes_first) << 127 | u128::from(since) << 64 | u128::from(cost) << 32 | u128::from(slot.0))
    }

    /// Its right of way counts from now, so all who are under way go before it.
    pub(super) fn join_queue(&mut self, clock: &Clock) {
        self.trip.since = clock.tick();
        self.trip.deferring_since = None;
    }

    /// The same until its next gain, when it has its old place in the queue again.
    pub(super) fn defer(&mut self, clock: &Clock) {
        self.trip.deferring_since = Some(clock.tick());
    }

    #[inline]
    pub(super) fn fruitless_steps(&self) -> u32 {
        self.trip.fruitless_steps
    }

    #[inline]
    pub(super) fn is_gaining(&self) -> bool {
        self.trip.fruitless_steps == 0
    }

    #[inline]
    pub(super) fn has_strayed(&self) -> bool {
        self.trip.strayed > STRAY_LIMIT
    }

    pub(super) fn forgive_straying(&mut self) {
        self.trip.strayed = Cost::ZERO;
    }

    pub(super) fn allow_fresh_starts(&mut self) {
        self.fresh_starts = 0;
        self.allow_knots();
    }

    #[inline]
    pub(super) fn allow_knots(&mut self) {
        self.knots = 0;
    }

    pub(super) fn knots(&self) -> usize {
        self.knots.into()
    }

    pub(super) fn note_knot(&mut self) {
        self.knots = self.knots.saturating_add(1);
    }

    pub(super) fn concede(&mut self) {
        self.trip.stance = Stance::Conceding;
    }

    pub(super) fn has_conceded(&self) -> bool {
        self.trip.stance == Stance::Conceding
    }

    /// An idle agent has a new home, and gains as it nears that.
    pub(super) fn set_out(&mut self, clock: &Clock) {
        self.trip =
            Trip { least: Cost(u64::MAX / 2), most: Cost(u64::MAX / 2), since: clock.tick(), ..Trip::default() };
        self.renew_patience(clock);
    }

    /// Getting home again is no gain, so that agents who keep displacing each other give up in the end.
    pub(super) fn come_to_rest(&mut self) {
        self.trip = Trip::default();
    }

    #[inline]
    pub(super) fn renew_patience(&mut self, clock: &Clock) {
        self.gained_at = clock.now();
        self.others_setback = Cost::ZERO;
    }

    /// Moving counts only along a step that gains.
    #[inline]
    pub(super) fn note_moving(&mut self, clock: &Clock) {
        if self.is_gaining() {
            self.renew_patience(clock);
        }
    }

    pub(super) fn note_disturbed(&mut self, clock: &Clock) {
        self.disturbed_at = clock.now();
    }

    /// Counts another's gains as its own. Returns whether there were new ones.
    pub(super) fn share_gains(&mut self, other: Self) -> bool {
        let is_news = other.gained_at > self.gained_at;
        (self.gained_at, self.others_setback) =
            (self.gained_at, self.others_setback).max((other.gained_at, other.others_setback));
        self.others_setback = self.others_setback.max(other.own_setback());
        is_news
    }

    pub(super) fn gained_at(&self) -> Duration {
        self.gained_at
    }

    /// The same for a round body's gain.
    pub(super) fn share_gain_at(&mut self, time: Duration) {
        self.gained_at = self.gained_at.max(time);
    }

    pub(super) fn share_disturbance(&mut self, other: Self) {
        self.disturbed_at = self.disturbed_at.max(other.disturbed_at);
    }

    #[inline]
    pub(super) fn note_step(&mut self, before: Cost, after: Cost) {
        let trip = &mut self.trip;
        trip.strayed += after - before;
        if after < trip.least {
            trip.least = after;
            trip.most = after;
            trip.fruitless_steps = 0;
            trip.stance = Stance::Pushing;
            trip.deferring_since = None;
        } else {
            trip.most = trip.most.max(after);
            trip.fruitless_steps = trip.fruitless_steps.saturating_add(1);
        }
    }

    /// It takes over how near the former owner of its new home has been, so that trading back and forth is no gain.
    pub(super) fn note_trade(&mut self, former_owner: Self, cost: Cost) {
        self.trip.least = former_owner.trip.least.min(cost);
        self.trip.most = cost;
        self.trip.strayed = Cost::ZERO;
    }

    pub(super) fn note_detour(&mut self, before: Cost, after: Cost) {
        self.trip.strayed = self.trip.strayed + after - before;
        self.trip.most = self.trip.most.max(after);
    }

    /// A longer way is not the agent's fault, so it does not have to make up for it.
    pub(super) fn note_dearer_way(&mut self, before: Cost, after: Cost) {
        self.trip.least += after - before;
        self.trip.most += after - before;
        self.trip.strayed = Cost::ZERO;
    }

    /// The agent has just been given a corridor. The map can excuse any number of longer ones, and others only a few.
    pub(super) fn note_route(&mut self, agent: &Agent, old_cost: Cost, old_course: Course, clock: &Clock) {
        let cost = agent.corridor().whole_cost();
        let is_first = old_course == Course::Unplanned;
        let may_start_afresh = self.fresh_starts < FRESH_STARTS;
        match agent.assignment().map(|assignment| assignment.caution()) {
            Some(_) if may_start_afresh && is_first => {
                self.fresh_starts += 1;
                self.trip =
                    Trip { least: cost, most: cost, first_cost: cost, since: self.trip.since, ..Trip::default() };
                self.renew_patience(clock);
            }
            Some(Caution::Trusting) if !is_first => self.note_dearer_way(old_cost, cost),
            Some(_) if may_start_afresh => {
                self.fresh_starts += u8::from(cost > old_cost);
                self.note_dearer_way(old_cost, cost);
            }
            _ => self.forgive_straying(),
        }
    }

    /// Besides its patience, an agent gets the time to walk back as far as it or those ahead had to, and forward again.
    #[inline]
    pub(super) fn is_out_of_patience(&self, agent: &Agent, clock: &Clock) -> bool {
        self.has_waited(agent.traits().patience(), agent, clock)
    }

    pub(super) fn is_stuck(&self, agent: &Agent, clock: &Clock) -> bool {
        self.has_waited(agent.time_for(STUCK_AFTER).min(agent.traits().patience() / 2), agent, clock)
    }

    #[inline]
    fn has_waited(&self, time: Duration, agent: &Agent, clock: &Clock) -> bool {
        let waited = clock.now() - self.gained_at.max(self.disturbed_at);
        let overdue = waited.saturating_sub(time);
        let setback = self.own_setback().max(self.others_setback);
        !overdue.is_zero() && overdue > agent.time_for((setback + Cost::STRAIGHT) * 2)
    }

    fn own_setback(&self) -> Cost {
        self.trip.most - self.trip.least
    }
}
