//! Agents that wait for a way to flee. Those whose turn does not come at once bolt on a guess.

use super::{lifecycle, routing, ticket_without_guess, tuning::FEW_FLIGHTS};
use crate::{
    Grid, Work,
    agents::{Agents, Slot, Ticket},
    motors::Motors,
    search::{bolt, flee},
    space::Cell,
};
use std::collections::VecDeque;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flights {
    queue: VecDeque<Ticket>,
    /// Those of them that have had no guess yet.
    standing: Vec<Ticket>,
}

impl Flights {
    pub(super) fn call(&mut self, agents: &mut Agents, slot: Slot) {
        let ticket = ticket_without_guess(agents, slot);
        self.queue.push_back(ticket);
        self.standing.push(ticket);
    }

    pub(super) fn queued(&self) -> usize {
        self.queue.len()
    }

    /// At least one has its turn on every tick. Returns how many did.
    pub(super) fn plan(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) -> usize {
        if self.queue.len() > FEW_FLIGHTS {
            self.bolt(agents, motors, grid, budget);
        }
        let mut searches = 0;
        while (searches == 0 || !budget.is_spent())
            && let Some(ticket @ Ticket { slot, .. }) = self.queue.pop_front()
        {
            if !agents.is_valid(ticket) {
                continue;
            }
            searches += 1;
            let query = routing::query_of(agents, motors, slot);
            match flee(grid, &query, |cell| !agents.is_reserved_by_other(slot, cell), budget) {
                Ok(route) => {
                    let refuge = Cell::new(route.end().x, route.end().y);
                    agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.settle_on(refuge));
                    agents.promise_place(slot, refuge, refuge, route.reach());
                    routing::accept(agents, motors, grid, slot, route);
                }
                Err(error) => lifecycle::fail(agents, motors, slot, error),
            }
        }
        if self.queue.is_empty() {
            self.standing.clear();
        }
        searches
    }

    fn bolt(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) {
        while !budget.is_spent()
            && let Some(ticket @ Ticket { slot, .. }) = self.standing.pop()
        {
            if agents.is_valid(ticket)
                && !agents[slot].is_planned()
                && let Some(guess) = bolt(grid, &routing::query_of(agents, motors, slot), budget)
            {
                routing::take_guess(agents, motors, grid, slot, &guess);
            }
        }
    }
}
