//! Sends a group to stand in a shape.
//!
//! Invariant: a member whose ticket is valid is in exactly one troop, until it has a route or a search of its own.

mod layout;
mod march;
mod paces;
mod straightening;

pub(super) use layout::{company_of, plain_way, turned};

use super::{formation::Pace, order::Order, pairing::middle};
use crate::{
    Grid, PathQuery, Pathfinder, Route, Work,
    agents::{Agents, MarchId, Slot, Ticket},
    motors::Motors,
    orders::{routing, tuning::PLACE_A_MEMBER},
};
use glam::Vec2;
use layout::Layout;
use march::LeadRoute;
use paces::Paces;
use std::{collections::VecDeque, sync::Arc, task::Poll};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Troop {
    order: Arc<Order>,
    members: Vec<Ticket>,
    stage: Stage,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Stage {
    Called,
    /// The search for its lead route is under way.
    FieldBuilding(PathQuery),
    /// With the offset of each member that has no route yet.
    Routing(LeadRoute, Vec<Vec2>),
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Formations {
    /// The oldest first.
    troops: VecDeque<Troop>,
    finder: Pathfinder,
    last_march: MarchId,
    pub(super) paces: Paces,
}

impl Formations {
    pub(super) fn call(&mut self, members: Vec<Ticket>, order: Arc<Order>) {
        self.troops.push_back(Troop { order, members, stage: Stage::Called });
    }

    pub(super) fn queued(&self) -> usize {
        self.troops.iter().map(|troop| troop.members.len()).sum()
    }

    /// Returns the routes handed out.
    pub(super) fn plan(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) -> usize {
        let mut routes = 0;
        *budget = (*budget).max(Work(u64::from(!self.troops.is_empty())));
        while !budget.is_spent()
            && let Some(mut troop) = self.troops.pop_front()
        {
            if let Stage::Routing(lead, offsets) = &mut troop.stage {
                let Some((ticket, offset)) = troop.members.pop().zip(offsets.pop()) else { continue };
                routes += usize::from(
                    agents.is_valid(ticket) && self.set_off(agents, motors, grid, (ticket.slot, offset), lead, budget),
                );
            } else {
                self.draw_up(&mut troop, agents, motors, grid, budget);
            }
            if !troop.members.is_empty() {
                self.troops.push_front(troop);
            }
        }
        routes
    }

    /// Takes a troop a stage on, if the budget allows. Members that are to search for themselves leave it.
    fn draw_up(&mut self, troop: &mut Troop, agents: &mut Agents, motors: &Motors, grid: &Grid, budget: &mut Work) {
        let lead = match &troop.stage {
            Stage::FieldBuilding(query) => match self.finder.find_within(grid, query, budget) {
                Poll::Pending => return,
                Poll::Ready(route) => route.ok(),
            },
            _ => None,
        };
        troop.members.retain(|&ticket| agents.is_valid(ticket));
        troop.members.sort_by_key(|ticket| company_of(agents, ticket.slot));
        let slots: Vec<Slot> = troop.members.iter().map(|ticket| ticket.slot).collect();
        let keeps_pace = troop.order.formation.as_ref().is_some_and(|formation| formation.0.pace == Pace::Slowest);
        if let Some(layout) = Layout::new(agents, motors, grid, &slots, &troop.order, budget) {
            if keeps_pace && matches!(troop.stage, Stage::Called) {
                let here = middle(&layout.positions);
                let by_distance =
                    slots.iter().zip(&layout.positions).min_by_key(|(_, at)| at.distance_squared(here).to_bits());
                let start = by_distance.map_or(layout.centre, |(&slot, _)| agents[slot].cell());
                let query = troop.order.query.clone().with_profile(&layout.profile).leaving_walls();
                return troop.stage = Stage::FieldBuilding(query.starting_on(start.xy()).ending_on(layout.centre));
            }
            budget.spend(Work(4 * PLACE_A_MEMBER.0 * slots.len() as u64));
            let straighten = |route: Route| {
                budget.spend(Work(8 * route.cost() as u64));
                straightening::straightened(grid.ground_for(&layout.profile), &grid.fixtures.links, &route)
                    .filter(|_| !troop.order.query.may_bar())
                    .unwrap_or(route)
            };
            let march = lead
                .map(straighten)
                .map(|route| LeadRoute::new(grid, &layout, &route))
                .map(|lead| (lead.files(&layout), lead));
            let from = march.as_ref().map_or(&layout.positions, |((_, ends), _)| ends);
            for (slot, place) in layout.places(agents, grid, &slots, from) {
                agents.promise(slot, place, layout.centre);
            }
            if let Some(((offsets, _), lead)) = march {
                self.last_march.0 = self.last_march.0.wrapping_add(1);
                // The front sets out first.
                let mut files: Vec<_> = troop.members.iter().copied().zip(offsets).collect();
                files.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
                let (members, offsets) = files.into_iter().unzip();
                return (troop.members, troop.stage) = (members, Stage::Routing(lead, offsets));
            }
        }
        troop.members.drain(..).for_each(|ticket| agents.ask_for_route(ticket.slot));
    }

    /// Returns whether the member has its route, rather than a search of its own.
    fn set_off(
        &mut self,
        agents: &mut Agents,
        motors: &mut Motors,
        grid: &Grid,
        (slot, offset): (Slot, Vec2),
        lead: &LeadRoute,
        budget: &mut Work,
    ) -> bool {
        let query = routing::query_of(agents, motors, slot);
        let place = agents[slot].assignment().and_then(|assignment| assignment.place());
        let (route, marks) =
            place.and_then(|place| lead.route_for(grid, &query, offset, place.cell, &mut self.finder, budget)).unzip();
        agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.join_march(self.last_march));
        self.paces.enlist(agents, slot, self.last_march, marks.unwrap_or_default());
        let has_route = route.is_some();
        match route {
            Some(route) => {
                budget.spend(routing::effort_of_handing_out(&route));
                routing::accept(agents, motors, grid, slot, route);
            }
            None => agents.ask_for_route(slot),
        }
        has_route
    }
}

pub(super) fn preview(
    agents: &Agents,
    motors: &Motors,
    grid: &Grid,
    members: &[Slot],
    order: &Order,
) -> Vec<(Slot, Vec2)> {
    let mut members = members.to_vec();
    members.sort_by_key(|&slot| company_of(agents, slot));
    let members = &members[..];
    let Some(layout) = Layout::new(agents, motors, grid, members, order, &mut { Work::UNLIMITED }) else {
        return Vec::new();
    };
    let places = layout.places(agents, grid, members, &layout.positions).into_iter();
    let centre = |slot: Slot, cell| grid.lattice().axes(cell).as_vec2() + agents[slot].extent().shift();
    places
        .map(|(slot, place)| {
            (slot, place.point.filter(|_| agents[slot].stops_anywhere()).unwrap_or(centre(slot, place.cell)))
        })
        .collect()
}
