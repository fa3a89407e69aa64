//! Tells a slow queue from a hopeless one.
//!
//! A walker *gains* when it comes nearer to its destination than ever before, and shares the gains of those that it
//! waits for. There can be only so many gains, so every wait ends.

use super::{
    Clock, Crowd,
    roster::Slot,
    walker::{Course, Seat, Walker},
};
use crate::{PathError, space::Cost};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// The least that the guide has cost, and the most since then.
    least: Cost,
    most: Cost,
    /// How much dearer the guide has become since it was planned.
    pub(super) strayed: Cost,
    /// The steps since its own last gain.
    pub(super) fruitless_steps: u32,
    pub(super) gained_at: Duration,
    /// When a walker with an order last pushed this one, which has none. Unlike a gain, it is not shared.
    pub(super) disturbed_at: Duration,
    /// The tick from which its right of way counts.
    pub(super) since: u64,
    /// The cost of its route when it set out, which orders those that set out together.
    pub(super) first_cost: Cost,
}

impl Progress {
    pub(super) fn restart(&mut self, cost: Cost, clock: &Clock) {
        *self = Self {
            least: cost,
            most: cost,
            gained_at: clock.now,
            since: self.since,
            first_cost: cost,
            ..Self::default()
        };
    }

    /// Getting home again is no gain, so that walkers who keep displacing each other give up in the end.
    pub(super) fn leave_home(&mut self, clock: &Clock) {
        self.since = clock.tick;
    }

    pub(super) fn note_step(&mut self, before: Cost, after: Cost) {
        self.strayed += after - before;
        if after < self.least {
            (self.least, self.most, self.fruitless_steps) = (after, after, 0);
        } else {
            (self.most, self.fruitless_steps) = (self.most.max(after), self.fruitless_steps.saturating_add(1));
        }
    }

    pub(super) fn note_detour(&mut self, before: Cost, after: Cost) {
        (self.strayed, self.most) = (self.strayed + after - before, self.most.max(after));
    }

    /// A longer route is not the walker's fault, so it does not have to make up for it.
    pub(super) fn note_new_route(&mut self, before: Cost, after: Cost) {
        (self.least, self.most, self.strayed) =
            (self.least + (after - before), self.most + (after - before), Cost::ZERO);
    }
}

impl Walker {
    #[inline]
    pub(super) fn is_gaining(&self) -> bool {
        self.progress.fruitless_steps == 0
    }

    /// The time that it takes over a cost.
    pub(super) fn time_for(&self, cost: Cost) -> Duration {
        Duration::try_from_secs_f64(cost.steps() / f64::from(self.traits.speed)).unwrap_or(Duration::MAX)
    }

    /// Besides its patience, it gets the time to walk back as far as it had to and forward again.
    #[inline]
    fn is_out_of_patience(&self, now: Duration) -> bool {
        let overdue =
            (now - self.progress.gained_at.max(self.progress.disturbed_at)).saturating_sub(self.traits.patience);
        !overdue.is_zero() && overdue > self.time_for((self.progress.most - self.progress.least + Cost::STRAIGHT) * 2)
    }
}

impl Crowd {
    pub(super) fn give_up_where_hopeless(&mut self) {
        for at in 0..self.busy.len() {
            let slot = self.busy[at];
            let walker = &mut self.walkers[slot];
            if walker.seat != Seat::Taken || walker.traits.is_frozen() || walker.course == Course::Unplanned {
                walker.progress.gained_at = self.clock.now;
            } else if walker.is_out_of_patience(self.clock.now) && walker.ticket.is_none() && !walker.guide.is_empty() {
                self.fail(slot, PathError::Blocked);
            }
        }
    }

    /// Lets a walker count another's gains as its own.
    pub(super) fn share_gains(&mut self, slot: Slot, other: Slot) {
        let other = &self.walkers[other];
        if !other.traits.is_frozen() && other.course != Course::Unplanned {
            let gained_at = other.progress.gained_at;
            let progress = &mut self.walkers[slot].progress;
            progress.gained_at = progress.gained_at.max(gained_at);
        }
    }
}
