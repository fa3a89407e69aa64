//! Sets agents off toward their goals while their searches go on.
//!
//! Invariant: an agent that follows a guess is waiting for a search, and cannot arrive before that ends.

use crate::{
    Grid, Route, Work,
    agents::{Agents, Caution, Slot, Ticket},
    motors::Motors,
    orders::{
        routing,
        tuning::{GUESS, REJOIN, REJOIN_AHEAD},
    },
    scratch::Scratch,
    search::Guesser,
    space::Cell,
};

/// When an agent starts to walk, if its route is not found on the tick of its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum Departure {
    /// The agent waits until it has the cheapest route.
    #[default]
    WhenRouted,
    /// The agent starts at once, on a best guess. It joins the cheapest route when the search ends, and may have to
    /// turn back to do so.
    AtOnce,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Guesses {
    pub(super) departure: Departure,
    /// The newest are served first, since their searches come last.
    waiting: Vec<Ticket>,
    guesser: Scratch<Guesser>,
}

impl Guesses {
    /// Takes the tickets of new orders. Returns whether any may need a guess.
    pub(super) fn enlist(&mut self, tickets: impl Iterator<Item = Ticket>) -> bool {
        self.waiting.extend(tickets.filter(|_| self.departure == Departure::AtOnce));
        !self.waiting.is_empty()
    }

    pub(super) fn hand_out(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) {
        while !budget.is_spent()
            && let Some(ticket @ Ticket { slot, .. }) = self.waiting.pop()
        {
            let is_trusting = agents[slot].assignment().is_some_and(|order| order.caution() == Caution::Trusting);
            if !agents.is_valid(ticket) || agents[slot].is_planned() || !is_trusting {
                continue;
            }
            let query = routing::query_of(agents, motors, slot);
            let Some(aim) = query.aim_from(grid, agents[slot].cell()) else { continue };
            let aim = aim.clamp(glam::IVec2::ZERO, grid.size().as_ivec2() - 1).as_uvec2();
            let mut slice = GUESS;
            let guess = self.guesser.toward(grid, &query, Cell::new(aim.x, aim.y), &mut slice);
            budget.spend(Work(GUESS.0 - slice.0));
            if let Some(guess) = guess {
                routing::take_guess(agents, motors, grid, slot, &guess);
            }
        }
    }

    /// For an agent that has walked on a guess since its search began: the way from where it is now into the route
    /// that was found, and on along that.
    pub(super) fn rejoined(
        &mut self,
        agents: &mut Agents,
        motors: &Motors,
        grid: &Grid,
        slot: Slot,
        route: Route,
    ) -> Route {
        let steps = agents[slot].steps_since_search_began();
        if steps == 0 || !agents[slot].corridor().is_guess() {
            return route;
        }
        let (ground, links) = (grid.ground_for(agents[slot].profile()), &grid.fixtures.links);
        let cells: Vec<Cell> = route.cells().map(|at| Cell::new(at.x, at.y)).collect();
        let on_foot = cells.windows(2).take_while(|step| !links.is_taken(ground, step[0], step[1]));
        let meeting = on_foot.take(steps + REJOIN_AHEAD).count();
        let query = routing::query_of(agents, motors, slot);
        let bridge = self.guesser.toward(grid, &query, cells[meeting], &mut { REJOIN });
        let joined = bridge.filter(|bridge| bridge.end() == cells[meeting].xy()).and_then(|bridge| {
            let way: Vec<Cell> =
                bridge.cells().map(|at| Cell::new(at.x, at.y)).chain(cells[meeting + 1..].to_vec()).collect();
            Route::over(ground, links, &way)
        });
        // Otherwise it goes back the way that it came.
        let Some(mut joined) = joined else { return route };
        joined.reach = route.reach;
        agents[slot].forget_steps_since_search_began();
        joined
    }
}
