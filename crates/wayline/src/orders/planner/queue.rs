//! A queue of searches that one thread works through.
//!
//! Invariant: at most one search is paused, and new searches get half of any budget while a long one waits.

use crate::{
    Grid, PathError, PathQuery, Pathfinder, Revision, Route, Work,
    agents::{Agents, Slot, Ticket},
    motors::Motors,
    orders::{
        routing,
        tuning::{FIRST_TRY, SEARCH_OVERHEAD},
    },
};
use std::{collections::VecDeque, task::Poll};

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SearchQueue {
    untried: VecDeque<Ticket>,
    long: VecDeque<Ticket>,
    /// The search that is paused in `long_finder`.
    paused: Option<(Ticket, PathQuery)>,
    /// The grid when that began.
    paused_on: Option<Revision>,
    finder: Pathfinder,
    long_finder: Pathfinder,
    results: Results,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Results {
    pub(super) answers: Vec<(Ticket, Result<Route, PathError>)>,
    /// Those whose searches spanned an edit, and so may have missed the cheapest route.
    pub(super) doubtful: Vec<Slot>,
    pub(super) work: Work,
}

/// All that a search reads.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) agents: &'a Agents,
    pub(super) motors: &'a Motors,
    pub(super) grid: &'a Grid,
}

impl SearchQueue {
    pub(super) fn push(&mut self, ticket: Ticket) {
        self.untried.push_back(ticket);
    }

    pub(super) fn len(&self) -> usize {
        self.untried.len() + self.long.len() + usize::from(self.paused.is_some())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of the ticket that has waited longest.
    pub(super) fn oldest_ticket(&self) -> Option<u64> {
        let fronts = [self.paused(), self.long.front().copied(), self.untried.front().copied()];
        fronts.into_iter().flatten().map(|ticket| ticket.number).min()
    }

    pub(super) fn paused(&self) -> Option<Ticket> {
        self.paused.as_ref().map(|(ticket, _)| *ticket)
    }

    pub(super) fn take_results(&mut self) -> Results {
        std::mem::take(&mut self.results)
    }

    /// A guess at how much of `budget` it will use.
    pub(super) fn effort(&self, budget: Work) -> Work {
        if self.len() > self.untried.len() { budget } else { budget.min(Work(FIRST_TRY.0 * self.len() as u64)) }
    }

    pub(super) fn run(&mut self, inputs: Inputs, budget: Work) {
        let has_long = self.len() > self.untried.len();
        let half = Work(budget.0.div_ceil(2));
        self.try_new(inputs, if has_long { half } else { budget });
        let left = Work(budget.0.saturating_sub(self.results.work.0));
        self.continue_long(inputs, if has_long { left.max(half) } else { left });
    }

    fn try_new(&mut self, Inputs { agents, motors, grid }: Inputs, budget: Work) {
        let limit = self.results.work.0.saturating_add(budget.0);
        let slice = FIRST_TRY.min(budget);
        while self.results.work.0 < limit
            && let Some(ticket) = self.untried.pop_front()
        {
            if !agents.is_valid(ticket) {
                continue;
            }
            if let Some(route) = routing::given_route(agents, grid, ticket.slot) {
                self.results.work.0 += route.cells().count() as u64;
                self.results.answers.push((ticket, Ok(route)));
                continue;
            }
            let query = routing::query_of(agents, motors, ticket.slot);
            let mut left = slice;
            match self.finder.find_within(grid, &query, &mut left) {
                Poll::Ready(answer) => {
                    self.results.work.0 += SEARCH_OVERHEAD.0.min(slice.0 - left.0);
                    self.results.answers.push((ticket, answer));
                }
                Poll::Pending if self.paused.is_none() && self.long.is_empty() => {
                    std::mem::swap(&mut self.finder, &mut self.long_finder);
                    self.paused = Some((ticket, query));
                    self.paused_on = Some(grid.revision());
                }
                Poll::Pending => {
                    self.finder.abandon();
                    self.long.push_back(ticket);
                }
            }
            self.results.work.0 += slice.0 - left.0;
        }
    }

    fn continue_long(&mut self, Inputs { agents, motors, grid }: Inputs, budget: Work) {
        let mut left = budget;
        while !left.is_spent() {
            let next = || self.long.pop_front().map(|ticket| (ticket, routing::query_of(agents, motors, ticket.slot)));
            let Some((ticket, query)) = self.paused.take().or_else(next) else { break };
            let began = self.paused_on.take().unwrap_or(grid.revision());
            if !agents.is_valid(ticket) {
                self.long_finder.abandon();
                continue;
            }
            match self.long_finder.find_within(grid, &query, &mut left) {
                Poll::Ready(answer) => {
                    self.results.doubtful.extend((began != grid.revision()).then_some(ticket.slot));
                    self.results.answers.push((ticket, answer));
                }
                Poll::Pending => (self.paused, self.paused_on) = (Some((ticket, query)), Some(began)),
            }
        }
        self.results.work.0 += budget.0 - left.0;
    }
}
