//! What every tick reads of an agent that walks from cell to cell.
//!
//! Invariant: in one tick it goes no farther than its speed allows.

use super::{
    coasting::Stretch,
    motion::{Motion, Step},
    rounds::Rounds,
};
use crate::{
    agents::{Activity, Stride, Traits},
    space::{Cost, Dir},
};
use std::num::NonZeroU64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gear {
    Driven,
    Coasting,
}

/// One cache line.
#[repr(align(64))]
pub(super) struct Stepper {
    motion: Motion,
    /// How much farther it may go in this tick or, while it coasts, in each. A fine cost.
    allowance: u64,
    gear: Gear,
    /// If it coasts, the tick that its motion is as of.
    since: Stride,
    /// The last round in which it was moved.
    advanced_in: u64,
    /// The last in which it got anywhere, or `None` if a whole tick has passed since.
    moved_in: Option<NonZeroU64>,
    heading: Option<Dir>,
    stretch: Stretch,
    /// Its activity when its state was last handed out; `None` if it has changed since in any case.
    reported: Option<Activity>,
}

const _: () = assert!(size_of::<Stepper>() == 64);

impl Default for Stepper {
    fn default() -> Self {
        Self {
            motion: Motion::Standing,
            allowance: 0,
            gear: Gear::Driven,
            since: Stride::default(),
            advanced_in: 0,
            moved_in: None,
            heading: None,
            stretch: Stretch::default(),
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
        let coasted = self.coasting_since().map_or(0, |since| u64::from(now.since(since)) * self.allowance);
        self.motion.step().map(|step| Step { done: step.done + coasted, ..*step })
    }

    #[inline]
    pub(super) fn is_coasting(&self) -> bool {
        self.gear == Gear::Coasting
    }

    #[inline]
    pub(super) fn begin_coasting(&mut self, now: Stride, stride: u64) {
        (self.gear, self.since, self.allowance) = (Gear::Coasting, now, stride);
    }

    #[inline]
    pub(super) fn coasting_since(&self) -> Option<Stride> {
        self.is_coasting().then_some(self.since)
    }

    /// It keeps this tick's allowance, unless it has coasted through the tick already.
    #[inline]
    pub(super) fn end_coasting(&mut self, motion: Motion, rounds: &Rounds) {
        (self.motion, self.gear, self.stretch) = (motion, Gear::Driven, Stretch::default());
        self.allowance = if rounds.count_in_tick() == 0 { self.allowance } else { 0 };
        self.reported = None;
        self.note_advanced(rounds.current());
        self.note_moved(rounds.current());
    }

    #[inline]
    pub(super) fn stretch(&self) -> Stretch {
        self.stretch
    }

    #[inline]
    pub(super) fn set_stretch(&mut self, stretch: Stretch) {
        self.stretch = stretch;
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
