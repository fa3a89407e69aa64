//! Sends a group to one cell: a place for each member, and for a large group one flow field for all.
//!
//! Invariant: a member whose ticket is valid is in exactly one group, until it has a route or a search of its own.

mod formation;
mod march;
mod places;

use crate::{
    Algorithm, Grid, PathQuery, Pathfinder, Profile, Route, Work,
    agents::{
        routing,
        seam::Movement,
        store::{Agents, Ticket},
        tuning::{APPROACH, FLOOD_SLICE, MUSTER_A_MEMBER, PLACE_A_MEMBER, SMALL_GROUP},
    },
    best_first::Stop,
    search::{Ends, Flood},
    space::Cell,
};
use glam::IVec2;
use march::March;
use places::Site;
use std::{
    collections::{BTreeMap, VecDeque},
    task::Poll,
};

#[derive(Default)]
pub(crate) struct Groups {
    queue: VecDeque<Group>,
}

struct Group {
    query: PathQuery,
    /// Those still without a route, the next last.
    members: Vec<Ticket>,
    stage: GroupStage,
}

enum GroupStage {
    Called,
    /// The first `covered` members are known to stand on the field.
    Flooding {
        site: Site,
        flood: Box<Flood>,
        covered: usize,
    },
    Routing {
        march: Box<March>,
        finder: Box<Pathfinder>,
    },
}

impl Groups {
    /// Members with different profiles cannot share a field, so each profile makes a group.
    pub(super) fn call(&mut self, agents: &Agents, members: &[Ticket], query: &PathQuery) {
        let mut by_profile = BTreeMap::<&Profile, Vec<Ticket>>::new();
        for &ticket in members {
            by_profile.entry(agents[ticket.slot].profile()).or_default().push(ticket);
        }
        for (profile, members) in by_profile {
            self.queue.push_back(Group {
                query: query.clone().with_profile(profile),
                members,
                stage: GroupStage::Called,
            });
        }
    }

    /// How many members are waiting for routes.
    pub(crate) fn queued(&self) -> usize {
        self.queue.iter().map(|group| group.members.len()).sum()
    }

    /// The number of a ticket that has waited longest.
    pub(super) fn oldest_ticket(&self) -> Option<u64> {
        Some(self.queue.front()?.members.first()?.number)
    }

    /// New groups are placed at once. Large ones then take turns with the budget. Returns the routes handed out.
    pub(crate) fn plan(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        grid: &Grid,
        budget: &mut Work,
    ) -> usize {
        for group in self.queue.iter_mut().filter(|group| matches!(group.stage, GroupStage::Called)) {
            group.muster(agents, grid, budget);
        }
        self.queue.retain(|group| !group.members.is_empty());
        *budget = (*budget).max(Work(1));
        let mut routes = 0;
        while !budget.is_spent()
            && let Some(group) = self.queue.front_mut()
        {
            match group.stage {
                GroupStage::Routing { .. } => routes += usize::from(group.route_next(agents, movement, grid, budget)),
                _ => group.flood(agents, grid, budget),
            }
            self.queue.pop_front_if(|group| group.members.is_empty());
        }
        routes
    }
}

impl Group {
    /// Finds the site, sends those who cannot reach it on their own, and places a small group.
    fn muster(&mut self, agents: &mut Agents, grid: &Grid, budget: &mut Work) {
        self.members.retain(|&ticket| agents.is_valid(ticket));
        let cell_of = |ticket: &Ticket| agents[ticket.slot].cell();
        let view = grid.view_for(&self.query.profile).unwrap_or(&grid.view);
        let goal = grid.lattice().cell(self.query.goal.as_uvec2());
        let is_cut_off = |cell: &Cell| !goal.is_some_and(|goal| grid.joins(view, *cell, goal));
        let Some(leader) = self.members.iter().map(cell_of).min_by_key(is_cut_off) else { return };
        self.query.start = leader.xy();
        let ends = Ends::resolve(grid, &self.query, budget).ok();
        let site = ends.and_then(|ends| {
            let centre = ends.goals.into_iter().min_by_key(|&cell| grid.lattice().distance_between(leader, cell))?;
            Some(Site { centre, reach: ends.reach })
        });
        let can_come = |ticket: &Ticket| site.is_some_and(|site| grid.joins(view, cell_of(ticket), site.centre));
        let (coming, apart): (Vec<Ticket>, Vec<Ticket>) = self.members.drain(..).partition(can_come);
        let cells: Vec<Cell> = coming.iter().map(cell_of).collect();
        for ticket in apart {
            agents.ask_for_route(ticket.slot);
        }
        budget.spend(Work(MUSTER_A_MEMBER.0 * cells.len() as u64));
        let Some(site) = site else { return };
        let shares_field = self.query.algorithm == Algorithm::Auto
            && self.query.avoided.is_none()
            && !coming.iter().any(|ticket| routing::must_not_squeeze(agents, ticket.slot));
        if coming.len() > SMALL_GROUP && shares_field {
            let flood = Box::new(Flood::new(grid, vec![site.centre], Some(corners(grid, &cells))));
            self.members = coming;
            self.stage = GroupStage::Flooding { site, flood, covered: 0 };
            return;
        }
        places::place_directly(agents, &view.ground, &coming, site);
        for ticket in coming {
            agents.ask_for_route(ticket.slot);
        }
    }

    fn flood(&mut self, agents: &mut Agents, grid: &Grid, budget: &mut Work) {
        let GroupStage::Flooding { site, flood, covered } = &mut self.stage else { return self.members.clear() };
        let mut slice = FLOOD_SLICE.min(*budget);
        budget.spend(slice);
        let ground = grid.ground_for(&self.query.profile);
        let is_exhausted = matches!(flood.grow(ground, &grid.fixtures.links, &mut slice), Stop::Exhausted);
        let is_covered = |&&ticket: &&Ticket| {
            !agents.is_valid(ticket) || flood.field.cost_from(agents[ticket.slot].cell()).is_some()
        };
        *covered += self.members[*covered..].iter().take_while(is_covered).count();
        if !is_exhausted && *covered < self.members.len() {
            return;
        }
        let site = *site;
        let GroupStage::Flooding { flood, .. } = std::mem::replace(&mut self.stage, GroupStage::Called) else { return };
        self.members.retain(|&ticket| agents.is_valid(ticket));
        budget.spend(Work(PLACE_A_MEMBER.0 * self.members.len() as u64));
        let edge = places::place_column(agents, ground, &flood.field, &self.members, site) + APPROACH;
        // The front sets out first.
        self.members.sort_by_cached_key(|ticket| std::cmp::Reverse(flood.field.cost_from(agents[ticket.slot].cell())));
        let cells: Vec<Cell> = self.members.iter().map(|ticket| agents[ticket.slot].cell()).collect();
        let march = Box::new(March::new(ground, &grid.fixtures.links, flood.field, &cells, site.centre, edge));
        self.stage = GroupStage::Routing { march, finder: Box::default() };
    }

    /// Returns whether the next member got a route.
    fn route_next(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        grid: &Grid,
        budget: &mut Work,
    ) -> bool {
        let GroupStage::Routing { march, finder } = &mut self.stage else { return false };
        let Some(Ticket { slot, .. }) = self.members.pop().filter(|&ticket| agents.is_valid(ticket)) else {
            return false;
        };
        let ground = grid.ground_for(&self.query.profile);
        let start = agents[slot].cell();
        let mut cells = march.way_from(ground, start);
        budget.spend(Work(1 + cells.len() as u64 / 2));
        let mut query = routing::query_of(agents, movement, slot);
        query.start = cells[cells.len() - 1].xy();
        let mut slice = FLOOD_SLICE;
        let approach = finder.find_within(grid, &query, &mut slice);
        budget.spend(Work(FLOOD_SLICE.0 - slice.0));
        if let Poll::Ready(Ok(approach)) = approach {
            cells.extend(approach.cells().skip(1).map(|at| Cell::new(at.x, at.y)));
            if let Some(route) = Route::over(ground, &grid.fixtures.links, &cells) {
                routing::accept(agents, movement, grid, slot, route);
                return true;
            }
        }
        // An edit has spoilt the field here, or the place is a long way round.
        agents.ask_for_route(slot);
        false
    }
}

/// The cells that span the box round all of them, along the axes.
fn corners(grid: &Grid, cells: &[Cell]) -> Vec<Cell> {
    let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
    sides.filter_map(|side| cells.iter().copied().max_by_key(|&cell| grid.lattice().axes(cell).dot(side))).collect()
}
