//! A crowd's own time, which passes only in ticks.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Clock {
    now: Duration,
    delta: f64,
    tick: u64,
}

impl Clock {
    pub(super) fn advance(&mut self, delta: Duration) {
        *self = Self { now: self.now.saturating_add(delta), delta: delta.as_secs_f64(), tick: self.tick + 1 };
    }

    #[inline]
    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// The length of this tick, in seconds.
    #[inline]
    pub(crate) fn delta(&self) -> f64 {
        self.delta
    }

    #[inline]
    pub(crate) fn tick(&self) -> u64 {
        self.tick
    }
}
