//! Agents that wait for a way to flee.

use super::ticket_without_guess;
use crate::{
    Grid, Work,
    agents::{
        lifecycle, routing,
        seam::Movement,
        store::{Agents, Slot, Ticket},
    },
    search::flee,
    space::Cell,
};
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Flights(VecDeque<Ticket>);

impl Flights {
    pub(super) fn call(&mut self, agents: &mut Agents, slot: Slot) {
        self.0.push_back(ticket_without_guess(agents, slot));
    }

    pub(super) fn queued(&self) -> usize {
        self.0.len()
    }

    /// At least one has its turn on every tick. Returns how many did.
    pub(super) fn plan(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        grid: &Grid,
        budget: &mut Work,
    ) -> usize {
        let mut searches = 0;
        while (searches == 0 || !budget.is_spent())
            && let Some(ticket @ Ticket { slot, .. }) = self.0.pop_front()
        {
            if !agents.is_valid(ticket) {
                continue;
            }
            searches += 1;
            let query = routing::query_of(agents, movement, slot);
            match flee(grid, &query, |cell| !agents.is_anothers_home(slot, cell), budget) {
                Ok(route) => {
                    let refuge = Cell::new(route.end().x, route.end().y);
                    agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.settle_on(refuge));
                    agents.promise_place(slot, refuge, refuge, route.reach());
                    routing::accept(agents, movement, grid, slot, route);
                }
                Err(error) => lifecycle::fail(agents, movement, slot, error),
            }
        }
        searches
    }
}
