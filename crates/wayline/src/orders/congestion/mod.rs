//! Sends agents round queues, and round those that will not make way.
//!
//! Every route begins as the cheapest. A few times a second, each solid agent is *surveyed*: it books the chokepoints
//! on the next part of its way, and learns what the bookings of others will cost it. If that is much, or a blocker
//! stands on its way, it searches for a quicker one. It books that at once, so a crowd divides itself. None of these
//! costs are in the grid's tables, so lone searches stay exact and fast.

mod blockers;
mod chokepoints;
mod flanks;
mod queues;
mod search;
mod tuning;
mod way;

use super::routing;
use crate::{
    Grid, Reach, Route, Work,
    agents::{Agent, Agents, Liberty, Slot, WalkerId},
    motors::Motors,
    scratch::Scratch,
    space::{Cell, Cost},
};
use blockers::Blockers;
use chokepoints::{Chokepoint, Gaps};
use queues::{Booking, Queues};
use rustc_hash::FxHashMap;
use search::{Found, Journey, Roads, Search};
use std::{sync::Arc, time::Duration};
use tuning::*;

/// What an agent has tried on its way to one destination.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Attempts {
    walker: WalkerId,
    destination: Cell,
    next_search: Duration,
    /// The chokepoints that it last turned away from.
    left: Vec<Chokepoint>,
    /// The least that was left of its way when it changed that, and how often it has changed it since.
    nearest: Cost,
    changes: u8,
}

/// The next part of an agent's way.
struct WayAhead {
    start: Cell,
    bookings: Vec<Booking>,
    /// Where a new way would join it, after how many moves, and how the agent would fare up to there.
    joint: (Cell, usize, Journey),
    is_barred: bool,
}

/// What a search is to find.
#[derive(Clone, Copy)]
struct Aim {
    end: Cell,
    /// It must take less than this.
    limit: Cost,
    /// How many moves of the old way it replaces. `None` if it replaces all, and ends elsewhere.
    rejoins_after: Option<usize>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Congestion {
    queues: Queues,
    blockers: Blockers,
    attempts: FxHashMap<Slot, Attempts>,
    /// The number of the slot that was surveyed last.
    cursor: usize,
    /// For searches. One may overdraw it.
    budget: Work,
    debt: Work,
    gaps: Scratch<Gaps>,
    search: Scratch<Search>,
}

impl Congestion {
    /// Surveys the agents whose turn it is. `walking` is how many have routes to follow.
    pub(crate) fn run(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, walking: usize) {
        if walking == 0 && self.queues.is_empty() {
            return;
        }
        let mut income = Work(INCOME.0.saturating_sub(walking as u64 / WALKERS_A_WORK)).max(LEAST_INCOME);
        let repaid = income.min(self.debt);
        income.spend(repaid);
        self.debt.spend(repaid);
        self.budget = Work(self.budget.0 + income.0).min(MOST_SAVED);
        let count = agents.slot_count();
        for _ in 0..count.div_ceil(SURVEY_TICKS).min(SURVEYS_A_TICK + count / SURVEYED_SHARE) {
            self.cursor = (self.cursor + 1) % count;
            self.survey(agents, motors, grid, Slot(self.cursor as u32));
        }
    }

    fn survey(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot) {
        self.blockers.survey(agents, motors, slot);
        self.queues.cancel(slot);
        let agent = &agents[slot];
        let is_under_way = agent.needs_reserved_goal() && agent.has_order() && agent.is_planned() && !agent.is_frozen();
        let destination = agent.corridor().destination().unwrap_or(agent.cell());
        if self.attempts.get(&slot).is_some_and(|own| (own.walker, own.destination) != (agents.id(slot), destination)) {
            self.attempts.remove(&slot);
        }
        // The way to a post is short, and goes round those that stand already.
        if !is_under_way || agents.targets().pursuit(slot).is_some_and(|(own, _)| own.post.is_some()) {
            return;
        }
        let mut ahead = self.way_ahead(agents, motors, grid, slot);
        if self.may_search(agents, slot)
            && let Some(aim) = self.reason_to_search(agents, motors, grid, slot, &ahead)
            && self.divert(agents, motors, grid, slot, &ahead, aim)
        {
            ahead = self.way_ahead(agents, motors, grid, slot);
        }
        self.queues.book(slot, ahead.bookings);
    }

    fn way_ahead(&mut self, agents: &Agents, motors: &Motors, grid: &Grid, slot: Slot) -> WayAhead {
        let (agent, start) = (&agents[slot], motors.own_cell(agents, slot));
        let (ground, area) = (grid.ground_for(agent.profile()), u32::from(agent.extent().0).pow(2));
        let Self { queues, blockers, gaps, .. } = self;
        let mut roads = Roads { agents, slot, grid, ground, queues, blockers, gaps, left: &[] };
        let mut ahead =
            WayAhead { start, bookings: Vec::new(), joint: (start, 0, Journey::default()), is_barred: false };
        let (mut at, mut journey, mut has_met_blocker) = (start, Journey::default(), false);
        for (count, (how, cell)) in (1..=REJOIN_STEPS).zip(way::moves(agent, ground, start)) {
            let (distance, crossing);
            (distance, (journey, crossing)) = (journey.steps, roads.go_on(journey, at, how, cell));
            let crossing = crossing.filter(|_| distance < BANDS * BAND_DEPTH);
            ahead.bookings.extend(crossing.map(|crossing| Booking { crossing, distance, area }));
            at = cell;

            // Those that stand at the very end are no reason to go round: the agent stops before them.
            if roads.is_barred(cell) {
                has_met_blocker = true;
            } else {
                (ahead.joint, ahead.is_barred) = ((cell, count, journey), has_met_blocker);
            }
        }
        ahead
    }

    fn may_search(&self, agents: &Agents, slot: Slot) -> bool {
        let agent = &agents[slot];
        let has_leave = |own: &Attempts| {
            own.next_search <= agents.clock().now()
                && (own.changes < MOST_CHANGES || agent.corridor().whole_cost() + CLEARLY_NEARER < own.nearest)
        };
        !self.budget.is_spent() && is_free_to_turn(agent) && self.attempts.get(&slot).is_none_or(has_leave)
    }

    fn reason_to_search(
        &mut self,
        agents: &Agents,
        motors: &Motors,
        grid: &Grid,
        slot: Slot,
        ahead: &WayAhead,
    ) -> Option<Aim> {
        let (end, count, journey) = ahead.joint;
        let Self { queues, blockers, gaps, .. } = self;
        let roads = Roads {
            agents,
            slot,
            grid,
            ground: grid.ground_for(agents[slot].profile()),
            queues,
            blockers,
            gaps,
            left: &[],
        };
        if let Some(end) = flanks::far_side(&roads, motors) {
            return Some(Aim { end, limit: journey.time() + LONGEST_WAY_ROUND, rejoins_after: None });
        }
        let delay = journey.delay.total();

        let limit =
            if ahead.is_barred { Cost(u64::MAX) } else { journey.time() - LEAST_GAIN - Cost(delay.0 / GAIN_SHARE) };
        (ahead.is_barred || delay > LEAST_GAIN).then_some(Aim { end, limit, rejoins_after: Some(count) })
    }

    /// Returns whether the agent has a new route.
    fn divert(
        &mut self,
        agents: &mut Agents,
        motors: &mut Motors,
        grid: &Grid,
        slot: Slot,
        ahead: &WayAhead,
        aim: Aim,
    ) -> bool {
        let Self { queues, blockers, gaps, attempts, search, budget, debt, .. } = self;
        let (agent, start) = (&agents[slot], ahead.start);
        let (ground, links) = (grid.ground_for(agent.profile()), &grid.fixtures.links);
        let destination = agent.corridor().destination().unwrap_or(agent.cell());
        let fresh = || Attempts {
            walker: agents.id(slot),
            destination,
            next_search: Duration::ZERO,
            left: Vec::new(),
            nearest: Cost(u64::MAX),
            changes: 0,
        };
        let attempts = attempts.entry(slot).or_insert_with(fresh);
        attempts.next_search = agents.clock().now().saturating_add(agent.time_for(BETWEEN_SEARCHES));

        let mut roads = Roads { agents, slot, grid, ground, queues, blockers, gaps, left: &attempts.left };
        let mut effort = LONGEST_SEARCH;
        let found = search.run(&mut roads, [start, aim.end], aim.limit, &mut effort);
        let spent = Work(LONGEST_SEARCH.0 - effort.0);
        debt.0 += spent.0.saturating_sub(budget.0);
        budget.spend(spent);
        let Some(Found { mut cells, barred }) = found else { return false };

        cells.extend(
            aim.rejoins_after
                .into_iter()
                .flat_map(|count| way::moves(agent, ground, start).skip(count))
                .map(|(_, cell)| cell),
        );
        attempts.destination = if aim.rejoins_after.is_some() { destination } else { aim.end };
        let Some(mut route) =
            Route::over(ground, links, &cells).filter(|route| route.end() == attempts.destination.xy())
        else {
            return false;
        };
        route.reach =
            agent.assignment().filter(|order| order.place().is_none()).map_or(Reach::Goal, |order| order.reach());
        let is_busy =
            |booking: &&Booking| queues.delay(booking.crossing, booking.distance, agent.lines()).total() > Cost::ZERO;
        let is_passed = |chokepoint: &Chokepoint| match *chokepoint {
            Chokepoint::Link(a, b) => cells.windows(2).any(|step| step == [a, b] || step == [b, a]),
            gap => gap.cells(ground).iter().any(|cell| cells.contains(cell)),
        };
        let busy = ahead.bookings.iter().filter(is_busy).map(|booking| booking.crossing.chokepoint);
        let avoided: Vec<Chokepoint> = busy.filter(|chokepoint| !is_passed(chokepoint)).collect();
        // To come to the same queues at another time gains nothing.
        if avoided.is_empty() && !ahead.is_barred && aim.rejoins_after.is_some() {
            return false;
        }
        attempts.left = avoided;
        let left = agent.corridor().whole_cost();
        attempts.changes = if left + CLEARLY_NEARER < attempts.nearest { 1 } else { attempts.changes + 1 };
        attempts.nearest = attempts.nearest.min(left);

        let mut shunned = barred;
        shunned.extend(attempts.left.iter().flat_map(|chokepoint| chokepoint.cells(ground)));
        routing::accept_detour(agents, motors, grid, slot, route, Arc::new(shunned));
        true
    }
}

fn is_free_to_turn(agent: &Agent) -> bool {
    agent.search_purpose().is_none()
        && !agent.corridor().is_guess()
        && agent.corridor().link_wait() == Cost::ZERO
        && agent.assignment().is_some_and(|order| order.liberty() != Liberty::KeepsToRoute)
}
