//! What every tick reads of an agent that walks from cell to cell.
//!
//! Invariant: in one tick it goes no farther than its speed allows.

use super::{
    motion::{Motion, Step},
    substeps::Substeps,
};
use crate::{
    agents::{Activity, Stride, Traits},
    space::{Cost, Dir},
};
use std::num::NonZeroU64;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Gear {
    Driven,
    Reckoning,
}

/// The cells that a ghost is known to have before it, all alike, when it begins a step.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Straightaway {
    /// Beyond that step.
    pub(super) steps: u8,
    pub(super) weight: u8,
}

/// One cache line.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(align(64))]
pub(super) struct Stepper {
    motion: Motion,
    /// How much farther it may go in this tick or, while it moves by dead reckoning, in each. A fine cost.
    allowance: u64,
    gear: Gear,
    /// If it moves by dead reckoning, the tick that its motion is as of.
    since: Stride,
    /// The last substep in which it was moved.
    advanced_in: u64,
    /// The last in which it got anywhere, or `None` if a whole tick has passed since.
    moved_in: Option<NonZeroU64>,
    heading: Option<Dir>,
    straightaway: Straightaway,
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
            straightaway: Straightaway::default(),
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
    /// While the agent moves by dead reckoning, only [`Stepper::step`] knows how much of its step is done.
    #[inline]
    pub(super) fn motion(&self) -> &Motion {
        &self.motion
    }

    #[inline]
    pub(super) fn motion_mut(&mut self) -> &mut Motion {
        debug_assert!(!self.is_reckoned());
        &mut self.motion
    }

    #[inline(always)]
    pub(super) fn step(&self, now: Stride) -> Option<Step> {
        let reckoned = self.reckoning_since().map_or(0, |since| u64::from(now.since(since)) * self.allowance);
        self.motion.step().map(|step| Step { done: step.done + reckoned, ..*step })
    }

    #[inline]
    pub(super) fn is_reckoned(&self) -> bool {
        self.gear == Gear::Reckoning
    }

    #[inline]
    pub(super) fn begin_reckoning(&mut self, now: Stride, stride: u64) {
        (self.gear, self.since, self.allowance) = (Gear::Reckoning, now, stride);
    }

    #[inline]
    pub(super) fn reckoning_since(&self) -> Option<Stride> {
        self.is_reckoned().then_some(self.since)
    }

    /// It keeps this tick's allowance, unless it has moved by dead reckoning through the tick already.
    #[inline]
    pub(super) fn end_reckoning(&mut self, motion: Motion, substeps: &Substeps) {
        (self.motion, self.gear, self.straightaway) = (motion, Gear::Driven, Straightaway::default());
        self.allowance = if substeps.count_in_tick() == 0 { self.allowance } else { 0 };
        self.reported = None;
        self.note_advanced(substeps.current());
        self.note_moved(substeps.current());
    }

    #[inline]
    pub(super) fn straightaway(&self) -> Straightaway {
        self.straightaway
    }

    #[inline]
    pub(super) fn set_straightaway(&mut self, straightaway: Straightaway) {
        self.straightaway = straightaway;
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
    pub(super) fn note_advanced(&mut self, substep: u64) {
        self.advanced_in = substep;
    }

    #[inline]
    pub(super) fn note_moved(&mut self, substep: u64) {
        self.moved_in = NonZeroU64::new(substep);
    }

    /// It has had its turn, and stayed where it was.
    #[inline]
    pub(super) fn note_stood(&mut self, substeps: &Substeps) {
        self.moved_in.take_if(|substep| !substeps.is_of_this_tick(substep.get()));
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
