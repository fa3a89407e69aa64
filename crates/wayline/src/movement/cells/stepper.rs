//! What every tick reads of an agent that walks from cell to cell.
//!
//! Invariant: in one tick it goes no farther than its speed allows.

use super::{
    motion::{Motion, Step},
    rounds::{Rounds, Stride},
};
use crate::{
    agents::{Activity, Traits},
    space::{Cost, Dir},
};
use std::num::NonZeroU64;

/// One cache line.
#[repr(align(64))]
pub(super) struct Stepper {
    motion: Motion,
    /// How much farther it may go in this tick or, while it coasts, in each. A fine cost.
    allowance: u64,
    /// If it coasts, the tick that its motion is as of.
    coasting_since: Option<Stride>,
    /// The last round in which it was moved.
    advanced_in: u64,
    /// The last in which it got anywhere, or `None` if a whole tick has passed since.
    moved_in: Option<NonZeroU64>,
    heading: Option<Dir>,
    /// Its activity when its state was last handed out; `None` if it has changed since in any case.
    reported: Option<Activity>,
}

const _: () = assert!(size_of::<Stepper>() == 64);

impl Default for Stepper {
    fn default() -> Self {
        Self {
            motion: Motion::Standing,
            allowance: 0,
            coasting_since: None,
            advanced_in: 0,
            moved_in: None,
            heading: None,
            reported: None,
        }
    }
}

/// How far an agent goes in `delta` seconds. Rounding up keeps a whole number of ticks a cell whole.
#[inline]
pub(super) fn stride(traits: &Traits, delta: f64) -> u64 {
    let exact = f64::from(traits.speed()) * delta * Cost::STRAIGHT.fine() as f64;
    let whole = exact as i64;
    if traits.is_frozen() { 0 } else { whole as u64 + u64::from((whole as f64) < exact) }
}

impl Stepper {
    /// While the agent coasts, only [`Stepper::step`] knows how much of its step is done.
    #[inline]
    pub(super) fn motion(&self) -> &Motion {
        &self.motion
    }

    #[inline]
    pub(super) fn motion_mut(&mut self) -> &mut Motion {
        debug_assert!(!self.is_coasting());
        &mut self.motion
    }

    #[inline(always)]
    pub(super) fn step(&self, now: Stride) -> Option<Step> {
        let coasted = self.coasting_since.map_or(0, |since| u64::from(now.since(since)) * self.allowance);
        self.motion.step().map(|step| Step { done: step.done + coasted, ..*step })
    }

    #[inline]
    pub(super) fn is_coasting(&self) -> bool {
        self.coasting_since.is_some()
    }

    #[inline]
    pub(super) fn begin_coasting(&mut self, now: Stride, stride: u64) {
        (self.coasting_since, self.allowance) = (Some(now), stride);
    }

    /// Brings its step up to date. It keeps this tick's allowance unless it has coasted through the tick already.
    #[inline]
    pub(super) fn end_coasting(&mut self, rounds: &Rounds) {
        self.motion = self.step(rounds.stride()).map_or(Motion::Standing, Motion::Stepping);
        self.coasting_since = None;
        self.allowance = if rounds.count_in_tick() == 0 { self.allowance } else { 0 };
        self.note_advanced(rounds.current());
        self.note_moved(rounds.current());
    }

    #[inline]
    pub(super) fn allowance(&self) -> u64 {
        self.allowance
    }

    #[inline]
    pub(super) fn renew_allowance(&mut self, traits: &Traits, delta: f64) {
        self.allowance = stride(traits, delta);
    }

    /// What is left of this tick is walked at the new speed.
    pub(super) fn change_speed(&mut self, old: &Traits, new: &Traits, delta: f64) {
        let left = u128::from(self.allowance) * u128::from(stride(new, delta));
        self.allowance = left.checked_div(stride(old, delta).into()).unwrap_or(0) as u64;
    }

    /// Uses up to `wanted` of its allowance, and returns how much.
    #[inline]
    pub(super) fn spend(&mut self, wanted: u64) -> u64 {
        let spent = wanted.min(self.allowance);
        self.allowance -= spent;
        spent
    }

    #[inline]
    pub(super) fn advanced_in(&self) -> u64 {
        self.advanced_in
    }

    #[inline]
    pub(super) fn note_advanced(&mut self, round: u64) {
        self.advanced_in = round;
    }

    #[inline]
    pub(super) fn note_moved(&mut self, round: u64) {
        self.moved_in = NonZeroU64::new(round);
    }

    /// It has had its turn, and stayed where it was.
    #[inline]
    pub(super) fn note_stood(&mut self, rounds: &Rounds) {
        self.moved_in.take_if(|round| !rounds.is_of_this_tick(round.get()));
    }

    #[inline]
    pub(super) fn is_moving(&self) -> bool {
        self.moved_in.is_some()
    }

    #[inline]
    pub(super) fn heading(&self) -> Option<Dir> {
        self.heading
    }

    #[inline]
    pub(super) fn turn_to(&mut self, dir: Dir) {
        self.heading = Some(dir);
    }

    #[inline]
    pub(super) fn reported(&self) -> Option<Activity> {
        self.reported
    }

    #[inline]
    pub(super) fn set_reported(&mut self, activity: Option<Activity>) {
        self.reported = activity;
    }
}
