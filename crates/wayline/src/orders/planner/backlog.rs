//! How long the oldest search has waited, and how far that stretches a tick's budget.

use crate::{
    Work,
    orders::tuning::{PATIENT_TICKS, RISING_TICKS},
};
use std::collections::VecDeque;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Backlog {
    /// For each of the latest ticks on which the oldest search was waiting, the last ticket that had been issued.
    last_tickets: VecDeque<u64>,
}

impl Backlog {
    /// Takes the numbers of two tickets at the end of a tick's planning.
    pub(super) fn note(&mut self, oldest_waiting: Option<u64>, last_issued: u64) {
        self.last_tickets.push_back(last_issued);
        let earlier = self.last_tickets.partition_point(|&last| oldest_waiting.is_none_or(|oldest| last < oldest));
        let too_many = self.last_tickets.len().saturating_sub(PATIENT_TICKS + RISING_TICKS);
        self.last_tickets.drain(..earlier.max(too_many));
    }

    pub(super) fn budget(&self, usual: Work, peak: Work) -> Work {
        let overdue = self.last_tickets.len().saturating_sub(PATIENT_TICKS) as u64;
        Work(usual.0 + peak.0.saturating_sub(usual.0) / RISING_TICKS as u64 * overdue)
    }
}
