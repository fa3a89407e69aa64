//! Pursuers that set off after one target on one tick share a flow field from it.
//!
//! Invariant: a member whose ticket is valid is in exactly one horde, until it has a route or a search of its own.

use super::{
    routing, shortcuts,
    tuning::{FLOOD_A_PURSUER, FLOOD_SLICE, SMALLEST_HORDE},
};
use crate::{
    Algorithm, Grid, PathQuery, Work,
    agents::{Agents, Purpose, Slot, Ticket},
    motors::Motors,
    search::{Ends, Flood},
};
use std::collections::VecDeque;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Hordes {
    queue: VecDeque<Horde>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Horde {
    query: PathQuery,
    members: Vec<Ticket>,
    flood: Option<Box<Flood>>,
    /// How much more of the field is worth making.
    effort: Work,
}

impl Hordes {
    /// Takes agents that need routes to one target. Those with the same query as the first go together.
    pub(super) fn call(&mut self, agents: &mut Agents, pack: &[Slot]) {
        let mut pack: Vec<Slot> = pack.iter().copied().filter(|&slot| agents[slot].has_order()).collect();
        while let Some(query) = pack.first().and_then(|&slot| agents[slot].assignment()).map(|own| own.query().clone())
        {
            let is_alike = |slot: &mut Slot| agents[*slot].assignment().is_some_and(|own| *own.query() == query);
            let mut alike = vec![pack.remove(0)];
            alike.extend(pack.extract_if(.., is_alike));
            let can_share = query.algorithm == Algorithm::Auto && query.avoided.is_none();
            if alike.len() < SMALLEST_HORDE || !can_share || agents.must_not_squeeze(alike[0]) {
                // Many queries that all differ must not be compared in pairs.
                let rest = if alike.len() == 1 { pack.len().min(SMALLEST_HORDE) } else { 0 };
                alike.into_iter().chain(pack.drain(..rest)).for_each(|slot| agents.ask_for_route(slot));
                continue;
            }
            let effort = Work(FLOOD_A_PURSUER.0 * alike.len() as u64);
            let members = alike.into_iter().map(|slot| agents.issue_ticket(slot, Purpose::Route)).collect();
            self.queue.push_back(Horde { query, members, flood: None, effort });
        }
    }

    pub(super) fn queued(&self) -> usize {
        self.queue.iter().map(|horde| horde.members.len()).sum()
    }

    /// The number of a ticket that has waited longest.
    pub(super) fn oldest_ticket(&self) -> Option<u64> {
        self.queue.iter().filter_map(|horde| Some(horde.members.first()?.number)).min()
    }

    /// Hordes take turns, so that those near a target do not wait for those far off. Returns the fields begun.
    pub(super) fn plan(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) -> usize {
        let mut fields = 0;
        while !budget.is_spent()
            && let Some(mut horde) = self.queue.pop_front()
        {
            horde.members.retain(|&ticket| agents.is_valid(ticket));
            if horde.flood.is_none() {
                horde.flood = horde.begin_flood(agents, grid, budget);
                fields += usize::from(horde.flood.is_some());
            }
            if horde.flood_on(agents, motors, grid, budget) {
                self.queue.push_back(horde);
            } else {
                horde.members.iter().for_each(|ticket| agents.ask_for_route(ticket.slot));
            }
        }
        fields
    }
}

impl Horde {
    fn begin_flood(&mut self, agents: &Agents, grid: &Grid, budget: &mut Work) -> Option<Box<Flood>> {
        self.query.start = agents[self.members.first()?.slot].cell().xy();
        let ends = Ends::resolve(grid, &self.query.clone().exactly(), budget).ok()?;
        Some(Box::new(Flood::new(grid, ends.goals.into_iter().collect(), Vec::new())))
    }

    /// Makes more of the field, and gives routes to those that it covers. Returns whether to go on.
    fn flood_on(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) -> bool {
        let Some(flood) = &mut self.flood else { return false };
        let mut slice = FLOOD_SLICE.min(Work(self.effort.0 / 8 + 1));
        budget.spend(Work(slice.0 + self.members.len() as u64 / 8));
        self.effort.spend(slice);
        let view = grid.view_for(&self.query.profile).unwrap_or(&grid.view);
        flood.grow(view, &grid.fixtures.links, &mut slice);
        let mut is_stalled = false;
        self.members.retain(|ticket| {
            let start = agents[ticket.slot].cell();
            is_stalled |= budget.is_spent();
            if is_stalled || !flood.covers(&view.ground, start) {
                return true;
            }
            let route = flood.field().route_from(start, None);
            match route.and_then(|route| flood.field().vouch_for(route, grid, &self.query.profile)) {
                Some(route) => {
                    budget.spend(routing::effort_of_handing_out(&route));
                    routing::accept(agents, motors, grid, ticket.slot, route);
                    if flood.field().may_miss_openings(grid) {
                        shortcuts::book_second_look(agents, ticket.slot);
                    }
                }
                None => agents.ask_for_route(ticket.slot),
            }
            false
        });
        !self.members.is_empty() && (is_stalled || !(flood.is_exhausted() || self.effort.is_spent()))
    }
}
