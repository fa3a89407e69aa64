//! A queue of searches that one thread works through.

use super::Ticket;
use crate::{Grid, PathError, PathQuery, Pathfinder, Route, Work, crowd::Crowd};
use std::{collections::VecDeque, fmt, task::Poll};

/// A search that needs more than this moves over, so that it holds up no short one.
const FIRST_TRY: Work = Work(4_000);

#[derive(Default)]
pub(super) struct Lane {
    untried: VecDeque<Ticket>,
    long: VecDeque<Ticket>,
    /// The search that is paused in `long_finder`.
    paused: Option<(Ticket, PathQuery)>,
    finder: Pathfinder,
    long_finder: Pathfinder,
    report: Report,
}

#[derive(Default)]
pub(super) struct Report {
    pub(super) answers: Vec<(Ticket, Result<Route, PathError>)>,
    pub(super) paused: Option<Ticket>,
    pub(super) work: Work,
}

impl Lane {
    pub(super) fn push(&mut self, ticket: Ticket) {
        self.untried.push_back(ticket);
    }

    pub(super) fn queued(&self) -> usize {
        self.untried.len() + self.long.len() + usize::from(self.paused.is_some())
    }

    pub(super) fn take_report(&mut self) -> Report {
        Report { paused: self.paused.as_ref().map(|(ticket, _)| *ticket), ..std::mem::take(&mut self.report) }
    }

    fn try_new(&mut self, crowd: &Crowd, grid: &Grid, budget: Work) {
        let (limit, slice) = (self.report.work.0.saturating_add(budget.0), FIRST_TRY.min(budget));
        while self.report.work.0 < limit
            && let Some(ticket) = self.untried.pop_front()
        {
            if !crowd.is_valid(ticket) {
                continue;
            }
            if let Some(route) = crowd.given_route(grid, ticket.slot) {
                self.report.work.0 += route.cells().count() as u64;
                self.report.answers.push((ticket, Ok(route)));
                continue;
            }
            let (query, mut left) = (crowd.query_of(ticket.slot), slice);
            match self.finder.find_within(grid, &query, &mut left) {
                Poll::Ready(answer) => self.report.answers.push((ticket, answer)),
                Poll::Pending if self.paused.is_none() && self.long.is_empty() => {
                    std::mem::swap(&mut self.finder, &mut self.long_finder);
                    self.paused = Some((ticket, query));
                }
                Poll::Pending => self.long.push_back(ticket),
            }
            self.report.work.0 += slice.0 - left.0;
        }
    }

    fn continue_long(&mut self, crowd: &Crowd, grid: &Grid, budget: Work) {
        let mut left = budget;
        while !left.is_spent() {
            let next = || self.long.pop_front().map(|ticket| (ticket, crowd.query_of(ticket.slot)));
            let Some((ticket, query)) = self.paused.take().or_else(next) else { break };
            if !crowd.is_valid(ticket) {
                continue;
            }
            match self.long_finder.find_within(grid, &query, &mut left) {
                Poll::Ready(answer) => self.report.answers.push((ticket, answer)),
                Poll::Pending => self.paused = Some((ticket, query)),
            }
        }
        self.report.work.0 += budget.0 - left.0;
    }
}

/// A share of one tick's searches, which may run beside the other shares.
pub struct PlanningTask<'a> {
    pub(super) lane: &'a mut Lane,
    pub(super) crowd: &'a Crowd,
    pub(super) grid: &'a Grid,
    pub(super) budget: Work,
}

impl PlanningTask<'_> {
    /// Does the searches.
    pub fn run(self) {
        let Self { lane, crowd, grid, budget } = self;
        let has_long = lane.queued() > lane.untried.len();
        lane.try_new(crowd, grid, Work(if has_long { budget.0.div_ceil(2) } else { budget.0 }));
        let left = budget.0.saturating_sub(lane.report.work.0);
        lane.continue_long(crowd, grid, Work(if has_long { left.max(budget.0.div_ceil(2)) } else { left }));
    }
}

impl fmt::Debug for PlanningTask<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PlanningTask").field("budget", &self.budget).finish_non_exhaustive()
    }
}
