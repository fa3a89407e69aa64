//! Shares a tick's budget among the agents that need routes.
//!
//! Invariant: which routes are found on which tick depends on the budget alone, never on the number of threads.

mod backlog;
mod guesses;
mod queue;

pub use guesses::Departure;

use super::{
    Orders, routing, shortcuts,
    tuning::{LEAST_SHARE, MANY_SEARCHES, PAIR_OF_WALKERS, SEARCH_QUEUES},
};
use crate::{Grid, Work, agents::Agents, motors::Motors, parallel};
use backlog::Backlog;
use guesses::Guesses;
use queue::{Inputs, SearchQueue};

/// What one call of [`Crowd::plan`](crate::crowd::Crowd::plan) did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanningStats {
    /// The number of searches that ended, with a route or with an error.
    pub searches: usize,
    /// Searches that are still to be done.
    pub queued: usize,
    /// The work spent.
    pub work: Work,
    /// What is left of the budget for other work on this thread.
    pub spare: Work,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Planner {
    queues: Box<[SearchQueue; SEARCH_QUEUES]>,
    /// What moving the agents takes in this tick.
    load: Work,
    backlog: Backlog,
    guesses: Guesses,
}

impl Planner {
    /// Notes how many agents have routes to follow in this tick.
    pub(crate) fn expect_walking(&mut self, count: usize) {
        self.load = Work(count as u64 * PAIR_OF_WALKERS.0 / 2);
    }

    pub(crate) fn set_departure(&mut self, departure: Departure) {
        self.guesses.departure = departure;
    }

    /// `pace` is what large groups need.
    pub(crate) fn budget(&self, usual: Work, peak: Work, pace: Work) -> Work {
        Work(self.backlog.budget(usual, peak).0.saturating_add(pace.0)).min(peak.max(usual))
    }

    pub(crate) fn share_for_tables(&self, budget: Work, pace: Work) -> Work {
        let budget = budget.0 - Self::share_for_groups(budget, pace);
        let least = budget / LEAST_SHARE;
        Work(if self.queued() < MANY_SEARCHES { least } else { budget - least })
    }

    fn share_for_groups(budget: Work, pace: Work) -> u64 {
        pace.0.min(budget.0 - budget.0 / LEAST_SHARE)
    }

    pub(crate) fn plan(
        &mut self,
        agents: &mut Agents,
        motors: &mut Motors,
        orders: &mut Orders,
        grid: &Grid,
        budget: Work,
    ) -> PlanningStats {
        if self.queued() == 0 {
            shortcuts::take_second_looks(agents);
        }
        let for_groups = Self::share_for_groups(budget, orders.pace(agents));
        let budget = Work(budget.0 - for_groups);
        let third = budget.0 / 3;
        let two_thirds = budget.0 - third;
        let budget = budget.0 - two_thirds.min(self.load.0);
        let for_guesses = if self.guesses.enlist(agents.take_those_without_routes()) { budget / 2 } else { 0 };
        let budget = budget - for_guesses;

        self.deal(agents);
        let for_orders = if self.busy_queues() > 0 { budget / 2 } else { budget.min(two_thirds) }.max(1);
        let mut left = Work(for_orders + for_groups);
        let searches = orders.plan(agents, motors, grid, &mut left);
        let mut stats =
            PlanningStats { searches, work: Work(for_orders + for_groups - left.0), ..PlanningStats::default() };

        // What the groups leave of their own share is not for others.
        let budget = budget + stats.work.0.min(for_groups);

        self.deal(agents);
        if let Some(share) = budget.saturating_sub(stats.work.0).checked_div(self.busy_queues()) {
            let inputs = Inputs { agents, motors, grid };
            let share = Work(share.min(third).max(1));
            let busy: Vec<_> = self.queues.iter_mut().filter(|queue| !queue.is_empty()).collect();
            let effort = Work(busy.iter().fold(0, |sum, queue| queue.effort(share).0.saturating_add(sum)));
            parallel::map(busy, effort, |queue| queue.run(inputs, share));
        }
        self.deliver(agents, motors, grid, &mut stats);
        let mut left = Work(for_guesses.max(1));
        self.guesses.hand_out(agents, motors, grid, &mut left);
        stats.work.0 += for_guesses.max(1) - left.0;

        self.deal(agents);
        stats.spare = Work(budget.min(two_thirds + for_groups).saturating_sub(stats.work.0));
        stats.queued = self.queued() + orders.queued();
        let oldest = self.queues.iter().filter_map(SearchQueue::oldest_ticket).chain(orders.oldest_ticket()).min();
        self.backlog.note(oldest, agents.tickets_issued());
        stats
    }

    fn deal(&mut self, agents: &mut Agents) {
        for ticket in agents.take_new_searches() {
            self.queues[(ticket.number % SEARCH_QUEUES as u64) as usize].push(ticket);
        }
    }

    pub(crate) fn queued(&self) -> usize {
        self.queues.iter().map(SearchQueue::len).sum()
    }

    fn busy_queues(&self) -> u64 {
        self.queues.iter().filter(|queue| !queue.is_empty()).count() as u64
    }

    fn deliver(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, stats: &mut PlanningStats) {
        for queue in self.queues.iter_mut() {
            let results = queue.take_results();
            stats.searches += results.answers.len();
            stats.work.0 += results.work.0;
            if let Some(ticket) = queue.paused().filter(|&ticket| agents.is_valid(ticket)) {
                agents[ticket.slot].note_search_paused();
            }
            results.doubtful.into_iter().for_each(|slot| shortcuts::book_second_look(agents, slot));
            for (ticket, answer) in results.answers {
                match answer {
                    Ok(route) => {
                        let route = self.guesses.rejoined(agents, motors, grid, ticket.slot, route);
                        routing::accept(agents, motors, grid, ticket.slot, route);
                    }
                    Err(error) => routing::refuse(agents, motors, grid, ticket.slot, error),
                }
            }
        }
    }
}
