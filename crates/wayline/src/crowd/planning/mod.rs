//! Shares a tick's budget among the walkers that need routes.

mod formation;
mod gathering;
mod lane;

pub use lane::PlanningTask;

use super::{Body, Crowd, Team, roster::Slot, walker::Seat};
use crate::{Grid, Work, space::CellSet};
use gathering::Gathering;
use lane::Lane;
use rustc_hash::FxHashMap;
use std::{collections::VecDeque, sync::Arc};

/// A tick's planning, unless the caller says otherwise: about three milliseconds of one core.
pub const PLANNING_BUDGET: Work = Work(39_000);
/// About what it takes to move two walkers for a tick, and to show them.
const PAIR_OF_WALKERS: Work = Work(5);
/// Fixed, so that results do not depend on the number of threads.
const LANES: usize = 4;
/// How many ticks a list of those that will not make way is used for.
const SIGHTING_TICKS: u64 = 16;

/// What one call of [`Crowd::plan`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanningStats {
    /// Routes found or refused.
    pub searches: usize,
    /// Searches that are still to be done.
    pub queued: usize,
    /// The work spent.
    pub work: Work,
    /// What is left of the budget for other work on this thread.
    pub spare: Work,
}

/// One asking for a route. It is void once its walker holds another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ticket {
    slot: Slot,
    number: u64,
}

#[derive(Default)]
pub(super) struct Planning {
    lanes: Vec<Lane>,
    gatherings: VecDeque<Gathering>,
    issued: u64,
    /// How many walkers have routes to follow in this tick.
    pub(super) walking: u64,
    /// For each team, the cells of those that will not make way for it, and the tick on which they were seen.
    sightings: FxHashMap<Team, (u64, Arc<CellSet>)>,
}

impl Planning {
    pub(super) fn unyielding(&self, team: Team) -> Option<&Arc<CellSet>> {
        self.sightings.get(&team).map(|(_, cells)| cells)
    }
}

impl Crowd {
    /// Searches for the routes that are needed, oldest first, until the budget is spent. A long search pauses, and
    /// shares later budgets with newer ones.
    ///
    /// Walkers that are on their way use up to two thirds of the budget, so that ticks cost about the same while a
    /// large crowd sets out. One task gets no more than a third, since a huge search misses the cache at every step.
    ///
    /// `execute` must run every task, in any order and on any threads.
    #[doc(hidden)]
    pub fn plan(&mut self, grid: &Grid, budget: Work, execute: impl FnOnce(Vec<PlanningTask>)) -> PlanningStats {
        let mut stats = PlanningStats::default();
        if !self.is_for(grid) {
            return stats;
        }
        let (third, most) = (budget.0 / 3, budget.0 - budget.0 / 3);
        let budget = Work(budget.0 - most.min(self.planning.walking * PAIR_OF_WALKERS.0 / 2));
        let has_singles = self.planning.lanes.iter().any(|lane| lane.queued() > 0);
        self.plan_gatherings(
            grid,
            Work(if has_singles { budget.0 / 2 } else { budget.0.min(most) }.max(1)),
            &mut stats,
        );
        let mut lanes = std::mem::take(&mut self.planning.lanes);
        let busy = lanes.iter().filter(|lane| lane.queued() > 0).count() as u64;
        if let Some(share) = budget.0.saturating_sub(stats.work.0).checked_div(busy) {
            let busy = lanes.iter_mut().filter(|lane| lane.queued() > 0);
            execute(
                busy.map(|lane| PlanningTask { lane, crowd: self, grid, budget: Work(share.min(third).max(1)) })
                    .collect(),
            );
        }
        self.planning.lanes = lanes;
        for at in 0..self.planning.lanes.len() {
            let report = self.planning.lanes[at].take_report();
            stats.searches += report.answers.len();
            stats.work.0 += report.work.0;
            if let Some(ticket) = report.paused.filter(|&ticket| self.is_valid(ticket)) {
                self.walkers[ticket.slot].pushed_since_search.get_or_insert_default();
            }
            for (ticket, answer) in report.answers {
                self.answer(grid, ticket.slot, answer);
            }
        }
        stats.spare = Work(budget.0.min(most).saturating_sub(stats.work.0));
        stats.queued = self.planning.lanes.iter().map(Lane::queued).sum::<usize>()
            + self.planning.gatherings.iter().map(Gathering::queued).sum::<usize>();
        stats
    }

    fn issue_ticket(&mut self, slot: Slot) -> Ticket {
        self.planning.issued += 1;
        let ticket = Ticket { slot, number: self.planning.issued };
        let walker = &mut self.walkers[slot];
        walker.cancel_search();
        walker.ticket = Some(ticket);
        ticket
    }

    fn is_valid(&self, ticket: Ticket) -> bool {
        self.walkers[ticket.slot].ticket == Some(ticket)
    }

    pub(super) fn ask_for_route(&mut self, slot: Slot) {
        let ticket = self.issue_ticket(slot);
        self.planning.lanes.resize_with(LANES, Lane::default);
        self.planning.lanes[ticket.number as usize % LANES].push(ticket);
    }

    /// Notes where those stand that will not make way for a team, unless that was done a moment ago.
    pub(super) fn sight_unyielding(&mut self, team: Team) {
        let (sightings, tick) = (&mut self.planning.sightings, self.clock.tick);
        if sightings.get(&team).is_some_and(|(seen, _)| seen + SIGHTING_TICKS > tick) {
            return;
        }
        let mut cells = CellSet::default();
        for (_, walker) in self.walkers.iter().filter(|(_, walker)| walker.seat == Seat::Taken) {
            let is_stubborn = walker.traits.body == Body::Firm || walker.traits.team != team || walker.is_large();
            let is_stopped = walker.is_standing() && (walker.wait.is_some() || !walker.wants_to_walk());
            if walker.traits.is_frozen() || (is_stubborn && is_stopped) {
                cells.extend(walker.cells(self.lattice.size));
            }
        }
        sightings.insert(team, (tick, Arc::new(cells)));
    }
}
