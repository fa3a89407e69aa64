//! Whether a body is getting anywhere.
//!
//! Invariant: only a true gain, or a wait that the game must end, renews anyone's patience. So every wait ends.

use super::{
    pilot::Moment,
    tuning::{GAIN, UNHINDERED_SHARE},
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
    /// Since its own last gain.
    stalled: f32,
    /// The latest gain that it knows of: its own, or a teammate's near it.
    gained_at: Moment,
}

impl Default for Progress {
    fn default() -> Self {
        Self { best: f32::INFINITY, stalled: 0.0, gained_at: 0.0 }
    }
}

impl Progress {
    pub(super) fn note(&mut self, distance_left: f32, now: Moment, elapsed: f32, going: Going) {
        if self.best.is_infinite() {
            self.best = distance_left;
        } else if distance_left < self.best - GAIN {
            *self = Self { best: distance_left, stalled: 0.0, gained_at: now };
        } else {
            self.stalled += if going == Going::Hindered { elapsed } else { elapsed * UNHINDERED_SHARE };
        }
    }

    /// It has another way, whose length says nothing about gains.
    pub(super) fn rebase(&mut self) {
        self.best = f32::INFINITY;
    }

    /// Only the game can end this wait, so it tries nobody's patience.
    pub(super) fn excuse(&mut self, now: Moment) {
        self.stalled = 0.0;
        self.gained_at = now;
    }

    pub(super) fn share_gains(&mut self, other: Self) {
        self.gained_at = self.gained_at.max(other.gained_at);
    }

    pub(super) fn stalled(&self) -> f32 {
        self.stalled
    }

    /// How long neither it nor those near it have gained ground.
    pub(super) fn jammed(&self, now: Moment) -> f32 {
        self.stalled.min((now - self.gained_at) as f32)
    }
}
