//! Whether a body is getting anywhere.
//!
//! Invariant: only a true gain, or a wait that the game must end, renews anyone's patience. So every wait ends.

use super::{
    pilot::Moment,
    tuning::{GAIN, MOST_NEW_WAYS, UNHINDERED_SHARE},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Going {
    Freely,
    Hindered,
}

#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The least distance that it has had left.
    best: f32,
    /// The same on any of its ways, and how many it has been given since.
    record: f32,
    new_ways: u8,
    /// Since its own last gain.
    stalled: f32,
    /// The latest gain that it knows of: its own, or that of one that it queues with.
    gained_at: Moment,
}

impl Default for Progress {
    fn default() -> Self {
        Self { best: f32::INFINITY, record: f32::INFINITY, new_ways: 0, stalled: 0.0, gained_at: 0.0 }
    }
}

impl Progress {
    pub(super) fn note(&mut self, distance_left: f32, now: Moment, elapsed: f32, going: Going) {
        if self.best.is_infinite() {
            self.best = distance_left;
        } else if distance_left < self.best - GAIN {
            *self = Self { best: distance_left, stalled: 0.0, gained_at: now, ..*self };
            if distance_left < self.record - GAIN {
                (self.record, self.new_ways) = (distance_left, 0);
            }
        } else {
            self.stalled += if going == Going::Hindered { elapsed } else { elapsed * UNHINDERED_SHARE };
        }
    }

    /// It has another way, whose length says nothing about gains. That holds for only so many in a row.
    pub(super) fn rebase(&mut self) {
        if self.new_ways < MOST_NEW_WAYS && self.best.is_finite() {
            self.new_ways += 1;
            self.best = f32::INFINITY;
        }
    }

    /// An idle body starts back. How often it may be moved again has a limit of its own.
    pub(super) fn set_out(&mut self) {
        self.best = f32::INFINITY;
        self.stalled = 0.0;
    }

    pub(super) fn note_setback(&mut self, seconds: f32) {
        self.stalled += seconds;
    }

    /// Only the game can end this wait, so it tries nobody's patience.
    pub(super) fn excuse(&mut self, now: Moment) {
        self.stalled = 0.0;
        self.gained_at = now;
    }

    /// It waits on, though nobody has gained.
    pub(super) fn persist(&mut self) {
        self.stalled = 0.0;
    }

    pub(super) fn gained_at(&self) -> Moment {
        self.gained_at
    }

    pub(super) fn share_gain_at(&mut self, moment: Moment) {
        self.gained_at = self.gained_at.max(moment);
    }

    pub(super) fn stalled(&self) -> f32 {
        self.stalled
    }

    /// How long neither it nor those near it have gained ground.
    pub(super) fn jammed(&self, now: Moment) -> f32 {
        self.stalled.min((now - self.gained_at) as f32)
    }
}
