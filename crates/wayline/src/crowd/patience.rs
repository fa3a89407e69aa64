//! Tells a slow queue from a hopeless one.
//!
//! A walker *gains* when it comes nearer to its destination than ever before, and shares the gains of those that it
//! waits for. There can be only so many gains, so every wait ends.

use super::{Clock, Crowd, roster::Slot, walker::Walker};
use crate::space::{Cell, Cost};
use glam::UVec2;
use std::time::Duration;

const EARSHOT: UVec2 = UVec2::splat(4);

/// The fields that every tick uses come first.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Progress {
    /// The steps since its own last gain.
    pub(super) fruitless_steps: u32,
    pub(super) gained_at: Duration,
    /// The least that the guide has cost, and the most since then.
    least: Cost,
    most: Cost,
    /// How much dearer the guide has become since it was planned.
    pub(super) strayed: Cost,
    /// When it was last frozen or, having no order, pushed for one that has. It never passes to a walker with an order.
    pub(super) disturbed_at: Duration,
    /// The tick from which its right of way counts.
    pub(super) since: u64,
    /// The cost of its route when it set out, which orders those that set out together.
    pub(super) first_cost: Cost,
}

impl Progress {
    /// For a first route.
    pub(super) fn set_out(&mut self, cost: Cost, clock: &Clock) {
        self.come_to_rest();
        (self.least, self.most, self.first_cost, self.gained_at) = (cost, cost, cost, clock.now);
    }

    pub(super) fn come_to_rest(&mut self) {
        let Self { gained_at, disturbed_at, .. } = *self;
        *self = Self { gained_at, disturbed_at, ..Self::default() };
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

    /// The record goes with the home, so that trading it back and forth is no gain.
    pub(super) fn note_trade(&mut self, former_owner: Self, cost: Cost) {
        (self.least, self.most, self.strayed) = (former_owner.least.min(cost), cost, Cost::ZERO);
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
    pub(super) fn is_out_of_patience(&self, now: Duration) -> bool {
        let overdue =
            (now - self.progress.gained_at.max(self.progress.disturbed_at)).saturating_sub(self.traits.patience);
        !overdue.is_zero() && overdue > self.time_for((self.progress.most - self.progress.least + Cost::STRAIGHT) * 2)
    }
}

impl Crowd {
    /// A walker that only its own team holds up may be milling at the back of a crowd, behind nobody in particular.
    /// So before it gives up, it looks for gains round about.
    pub(super) fn is_hopeless(&mut self, slot: Slot) -> bool {
        let walker = &self.walkers[slot];
        if !walker.is_out_of_patience(self.clock.now) {
            return false;
        }
        if walker.refusals == 0 {
            let (at, team) = (walker.cell.xy(), walker.traits.team);
            for cell in Cell::rectangle(at.saturating_sub(EARSHOT), (at + EARSHOT + 1).min(self.lattice.size)) {
                if let Some(other) = self.floor.claimant(cell).filter(|&other| self.walkers[other].traits.team == team)
                {
                    let gained_at = self.walkers[other].progress.gained_at;
                    let progress = &mut self.walkers[slot].progress;
                    progress.gained_at = progress.gained_at.max(gained_at);
                }
            }
        }
        self.walkers[slot].is_out_of_patience(self.clock.now)
    }

    /// Lets a walker count another's gains as its own.
    pub(super) fn share_gains(&mut self, slot: Slot, other: Slot) {
        let (theirs, has_order) = (self.walkers[other].progress, self.walkers[other].order.is_some());
        let walker = &mut self.walkers[slot];
        walker.progress.gained_at = walker.progress.gained_at.max(theirs.gained_at);
        if walker.order.is_none() {
            let disturbed_at = if has_order { self.clock.now } else { theirs.disturbed_at };
            walker.progress.disturbed_at = walker.progress.disturbed_at.max(disturbed_at);
        }
    }
}
