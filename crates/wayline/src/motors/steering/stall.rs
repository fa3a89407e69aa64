//! How long a body has been held back. Unlike a step, its motion does not show whether it is getting anywhere.

use super::tuning::{LEAST_PROGRESS, UNHINDERED_SHARE};
use crate::{agents::Clock, following::progress::Progress, prefetch::prefetch, space::Cost};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Going {
    Freely,
    Hindered,
}

#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stall {
    pub(super) progress: Progress,
    /// The seconds since its own last progress, of which those without hindrance count for little.
    stalled: f32,
    /// The seconds that it waits beyond its patience, for slow hulls that it has met since then.
    grace: f32,
}

impl Stall {
    pub(super) fn note(&mut self, distance_left: f32, clock: &Clock, elapsed: f32, going: Going) {
        let cost = |steps: f32| Cost((steps * Cost::STRAIGHT.0 as f32) as u64);
        let was_measured = self.progress.is_measured();
        if self.progress.measure(cost(distance_left), cost(LEAST_PROGRESS)) {
            self.excuse(clock);
        } else if was_measured {
            self.stalled += if going == Going::Hindered { elapsed } else { elapsed * UNHINDERED_SHARE };
        }
    }

    /// An idle body starts back. How often it may be moved again has a limit of its own.
    pub(super) fn set_out(&mut self) {
        self.progress.forget_distance();
        self.end();
    }

    pub(super) fn note_setback(&mut self, seconds: f32) {
        self.stalled += seconds;
    }

    /// It counts as having made progress.
    pub(super) fn excuse(&mut self, clock: &Clock) {
        self.progress.renew_patience(clock);
        self.end();
    }

    pub(super) fn end(&mut self) {
        (self.stalled, self.grace) = (0.0, 0.0);
    }

    pub(super) fn allow_for_turning(&mut self, seconds: f32) {
        self.grace = self.grace.max(seconds);
    }

    pub(super) fn has_outlasted(&self, patience: Duration) -> bool {
        self.stalled > patience.as_secs_f32() + self.grace
    }

    #[inline(always)]
    pub(super) fn prefetch_stalled(&self) {
        prefetch(&self.stalled);
    }

    pub(super) fn stalled(&self) -> f32 {
        self.stalled
    }

    /// How long neither it nor those near it have made progress.
    pub(super) fn jammed(&self, now: f64) -> f32 {
        self.stalled.min((now - self.progress.made_at().as_secs_f64()) as f32)
    }
}
