//! What a standing agent is waiting for.
//!
//! Invariant: a wait for another agent lapses by itself, after at most a few steps' time.

use super::progress::Priority;
use crate::{FixtureId, Revision, agents::Slot, space::Cell};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Posture {
    Standing,
    Moving,
}

/// An agent stands until something changes on a cell, or for as long as a step would take.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    pub(super) cell: Cell,
    pub(super) seen: Option<(Slot, Posture)>,
    /// The step that a round body bars. The wait ends as soon as that is clear.
    pub(super) barred_step: Option<Cell>,
    pub(super) until: Duration,
    /// Its own, or inherited from an agent that is about to push it.
    pub(super) priority: Priority,
}

/// A door, from when it shuts until it next opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Closing {
    pub(super) door: FixtureId,
    pub(super) on: Option<Revision>,
}

#[derive(Default)]
pub(super) struct Waiting {
    wait: Option<Wait>,
    /// The door that it has said it is waiting for, and since when.
    door: Option<(Closing, Duration)>,
    /// How often it has waited since its last step.
    count: u32,
    /// How often since its last gain it has met an agent that it could not move.
    refusals: u32,
    control: Control,
}

/// Who chooses an agent's steps.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Control {
    #[default]
    Own,
    Knot,
}

impl Waiting {
    #[inline]
    pub(super) fn wait(&self) -> Option<&Wait> {
        self.wait.as_ref()
    }

    #[inline]
    pub(super) fn is_held_up(&self) -> bool {
        self.wait.is_some() || self.door.is_some()
    }

    #[inline]
    pub(super) fn count(&self) -> u32 {
        self.count
    }

    pub(super) fn begin(&mut self, wait: Wait) {
        self.wait = Some(wait);
        self.count = self.count.saturating_add(1);
    }

    #[inline]
    pub(super) fn end(&mut self) {
        self.wait = None;
    }

    /// Returns how long it has waited for this closing, or `None` if it has only now begun to.
    pub(super) fn wait_at_door(&mut self, closing: Closing, now: Duration) -> Option<Duration> {
        let waited = self.door.filter(|&(known, _)| known == closing).map(|(_, since)| now - since);
        if waited.is_none() {
            self.door = Some((closing, now));
        }
        waited
    }

    /// What it waited for was on a way that it no longer takes.
    #[inline]
    pub(super) fn forget(&mut self) {
        self.wait = None;
        self.door = None;
    }

    #[inline]
    pub(super) fn note_step(&mut self) {
        self.forget();
        self.count = 0;
    }

    #[inline]
    pub(super) fn is_in_knot(&self) -> bool {
        self.control == Control::Knot
    }

    pub(super) fn join_knot(&mut self) {
        self.control = Control::Knot;
    }

    pub(super) fn leave_knot(&mut self) {
        self.control = Control::Own;
    }

    pub(super) fn refusals(&self) -> u32 {
        self.refusals
    }

    /// Returns how many there have been.
    pub(super) fn note_refusal(&mut self) -> u32 {
        self.refusals = self.refusals.saturating_add(1);
        self.refusals
    }

    #[inline]
    pub(super) fn note_gain(&mut self) {
        self.refusals = 0;
    }
}
