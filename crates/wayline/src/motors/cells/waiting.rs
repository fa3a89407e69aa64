//! What a standing agent is waiting for.
//!
//! Invariant: a wait for another agent lapses by itself, after at most a few steps' time.

use super::trip::Priority;
use crate::{agents::Slot, following::doors::DoorWait, space::Cell};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Posture {
    Standing,
    Moving,
}

/// An agent stands until something changes on a cell, or for as long as a step would take.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Wait {
    pub(super) cell: Cell,
    pub(super) seen: Option<(Slot, Posture)>,
    /// The step that a round body bars. The wait ends as soon as that is clear.
    pub(super) barred_step: Option<Cell>,
    pub(super) until: Duration,
    /// Its own, or inherited from an agent that is about to push it.
    pub(super) priority: Priority,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Waiting {
    wait: Option<Wait>,
    pub(super) door: Option<Box<DoorWait>>,
    /// How often it has waited since its last step.
    count: u32,
    /// How often since its last progress it has met an agent that it could not move.
    refusals: u32,
    /// When since then it first waited for a heavier one, in seconds.
    deferred_at: Option<f32>,
    control: Control,
}

/// Who chooses an agent's steps.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Control {
    #[default]
    Own,
    Deadlock,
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
    pub(super) fn is_in_deadlock(&self) -> bool {
        self.control == Control::Deadlock
    }

    pub(super) fn join_deadlock(&mut self) {
        self.control = Control::Deadlock;
    }

    pub(super) fn leave_deadlock(&mut self) {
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

    /// Returns how long it has been waiting for heavier ones. Others may have pushed it about meanwhile.
    pub(super) fn note_deferral(&mut self, now: Duration) -> Duration {
        now.saturating_sub(
            Duration::try_from_secs_f32(*self.deferred_at.get_or_insert(now.as_secs_f32())).unwrap_or(now),
        )
    }

    #[inline]
    pub(super) fn note_progress(&mut self) {
        (self.refusals, self.deferred_at) = (0, None);
    }
}
