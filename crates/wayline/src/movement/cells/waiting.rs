//! What a standing agent is waiting for.
//!
//! Invariant: a wait for another agent lapses by itself, after at most a few steps' time.

use super::progress::Priority;
use crate::{FixtureId, agents::Slot, space::Cell};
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
    pub(super) until: Duration,
    /// Its own, or inherited from an agent that is about to push it.
    pub(super) priority: Priority,
}

#[derive(Default)]
pub(super) struct Waiting {
    wait: Option<Wait>,
    /// The door that it has said it is waiting for.
    door: Option<FixtureId>,
    /// How often it has waited since its last step.
    count: u32,
    /// How often since its last gain it has met an agent that it could not move.
    refusals: u32,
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

    /// Returns whether that is news.
    pub(super) fn begin_at_door(&mut self, door: FixtureId) -> bool {
        self.door.replace(door) != Some(door)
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
