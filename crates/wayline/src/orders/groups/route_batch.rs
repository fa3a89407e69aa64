//! Some members of a large group, who read their routes off its field.

use super::march::March;
use crate::{
    Grid, Pathfinder, Profile, Route, Work,
    agents::{Agents, Slot, Ticket},
    motors::Motors,
    orders::{
        routing,
        tuning::{CELLS_PER_WORK, FLOOD_SLICE},
    },
    space::{Cell, Ground},
};
use glam::IVec2;
use std::sync::Arc;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct RouteBatch {
    march: Arc<March>,
    profile: Profile,
    /// Those still without a route, the next last.
    members: Vec<Ticket>,
    /// `None` for one that must search by itself: an edit has spoilt the field, or its place is a long way round.
    routes: Vec<(Slot, Option<Route>)>,
}

impl RouteBatch {
    pub(super) fn new(march: Arc<March>, profile: Profile, members: Vec<Ticket>) -> Self {
        Self { march, profile, members, routes: Vec::new() }
    }

    pub(super) fn waiting(&self) -> usize {
        self.members.len()
    }

    pub(super) fn is_outdated(&self, grid: &Grid) -> bool {
        self.march.is_outdated(grid)
    }

    pub(super) fn take_routes(&mut self) -> impl Iterator<Item = (Slot, Option<Route>)> {
        self.routes.drain(..)
    }

    pub(super) fn find_routes(
        &mut self,
        agents: &Agents,
        motors: &Motors,
        grid: &Grid,
        finder: &mut Pathfinder,
        budget: &mut Work,
    ) {
        while !budget.is_spent()
            && let Some(ticket @ Ticket { slot, .. }) = self.members.pop()
        {
            if !agents.is_valid(ticket) {
                continue;
            }
            let route = self.march.route_from(grid, &self.profile, agents[slot].cell(), budget).and_then(|march| {
                let edge = Cell::new(march.end().x, march.end().y);
                let place = agents[slot].assignment()?.place().map(|place| place.cell);
                let direct = place.and_then(|place| direct_route(grid.ground_for(&self.profile), edge, place, budget));
                let approach = direct.or_else(|| {
                    let mut query = routing::query_of(agents, motors, slot);
                    query.start = edge.xy();
                    finder.find_briefly(grid, &query, FLOOD_SLICE, budget)
                });
                Some(march.followed_by(&approach?))
            });
            budget.spend(route.as_ref().map_or(Work(1), routing::effort_of_handing_out));
            self.routes.push((slot, route));
        }
    }
}

/// Two straight runs, if no way on foot could be cheaper.
fn direct_route(ground: &Ground, from: Cell, to: Cell, budget: &mut Work) -> Option<Route> {
    let lattice = &ground.lattice;
    let (start, end) = (lattice.axes(from), lattice.axes(to));
    let least = lattice.distance(end - start) * ground.lightest();
    let sweep = lattice.elbow(end - start);
    budget.spend(Work((end - start).abs().max_element() as u64 / CELLS_PER_WORK));
    let by = |elbow: IVec2| {
        let turns = [lattice.cell_at_axes(elbow)?, to];
        let is_cheapest = ground.is_open(from) && ground.walk(from, turns) == Some(least);
        is_cheapest.then(|| Route::through(lattice, from, turns.into_iter(), least))
    };
    by(start + sweep).or_else(|| by(end - sweep))
}
