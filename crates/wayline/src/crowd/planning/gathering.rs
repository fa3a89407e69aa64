//! Sends a group to one cell: a place for each member, and for a large group one flow field for all.

use super::{
    PlanningStats, Ticket,
    formation::{Standing, in_rows, middle, nearest_places, same_shape},
};
use crate::{
    Algorithm, FlowField, Grid, PathQuery, Pathfinder, Profile, Reach, Route, Work,
    best_first::Stop,
    crowd::{Crowd, WalkerId, roster::Slot},
    search::{Ends, Flood},
    space::{Cell, CellSet, Cost, Ground, Links},
};
use glam::IVec2;
use std::collections::BTreeMap;

/// Up to this many members keep their shape and search one by one.
const SMALL_GROUP: usize = 32;
/// How much of the field is made between looks at whether it covers the group.
const FLOOD_SLICE: Work = Work(2_000);
/// Members leave the field for their own places this far before the gathering's edge.
const APPROACH: Cost = Cost::eighths(64);

pub(super) struct Gathering {
    query: PathQuery,
    /// Those still without a route, the next last.
    members: Vec<Ticket>,
    stage: Stage,
}

enum Stage {
    Called,
    /// The first `covered` members are known to stand on the field.
    Flooding {
        site: Site,
        flood: Box<Flood>,
        covered: usize,
    },
    /// Members leave the field where its cost falls to `edge`.
    Routing {
        field: Box<FlowField>,
        edge: Cost,
        finder: Box<Pathfinder>,
    },
}

/// The cell that the group gathers round.
#[derive(Clone, Copy)]
struct Site {
    centre: Cell,
    reach: Reach,
}

impl Gathering {
    pub(super) fn queued(&self) -> usize {
        self.members.len()
    }
}

impl Crowd {
    /// Gives walkers one order together, as [`Crowd::send`] does for one. Each gets its own place near the goal.
    pub fn send_group(&mut self, walkers: impl IntoIterator<Item = WalkerId>, query: PathQuery) {
        let mut parties = BTreeMap::<Profile, Vec<Ticket>>::new();
        for walker in walkers {
            let Some(slot) = self.walkers.find(walker) else { continue };
            // These find their places as they arrive.
            if query.is_area() || self.walkers[slot].is_large() {
                self.send(walker, query.clone());
                continue;
            }
            self.give_order(slot, query.clone());
            parties.entry(self.walkers[slot].profile.clone()).or_default().push(self.issue_ticket(slot));
            self.check_traits(slot);
        }
        for (profile, members) in parties {
            let query = query.clone().with_profile(&profile);
            self.planning.gatherings.push_back(Gathering { query, members, stage: Stage::Called });
        }
    }

    /// New groups are placed at once. Large ones then take turns with the budget.
    pub(super) fn plan_gatherings(&mut self, grid: &Grid, budget: Work, stats: &mut PlanningStats) {
        let (mut gatherings, mut left) = (std::mem::take(&mut self.planning.gatherings), budget);
        for gathering in gatherings.iter_mut().filter(|gathering| matches!(gathering.stage, Stage::Called)) {
            self.muster(grid, gathering, &mut left);
        }
        gatherings.retain(|gathering| !gathering.members.is_empty());
        left = left.max(Work(1));
        while !left.is_spent()
            && let Some(gathering) = gatherings.front_mut()
        {
            match gathering.stage {
                Stage::Routing { .. } => self.route_next(grid, gathering, &mut left, stats),
                _ => self.flood(grid, gathering, &mut left),
            }
            gatherings.pop_front_if(|gathering| gathering.members.is_empty());
        }
        self.planning.gatherings = gatherings;
        stats.work.0 += budget.0 - left.0;
    }

    /// Finds the site, sends those who cannot reach it on their own, and places a small group.
    fn muster(&mut self, grid: &Grid, gathering: &mut Gathering, budget: &mut Work) {
        let Gathering { query, members, stage } = gathering;
        members.retain(|&ticket| self.is_valid(ticket));
        let cell_of = |ticket: &Ticket| self.walkers[ticket.slot].cell;
        let (view, lattice) = (grid.view_for(&query.profile).unwrap_or(&grid.view), grid.lattice());
        let goal = lattice.cell(query.goal.as_uvec2());
        let leader =
            members.iter().map(cell_of).min_by_key(|&cell| !goal.is_some_and(|goal| grid.joins(view, cell, goal)));
        let Some(leader) = leader else { return };
        query.start = leader.xy();
        let site =
            Ends::resolve(grid, query, budget).ok().map(|ends| Site { centre: ends.goals[0], reach: ends.reach });
        let can_come = |ticket: &Ticket| site.is_some_and(|site| grid.joins(view, cell_of(ticket), site.centre));
        let (coming, apart): (Vec<Ticket>, Vec<Ticket>) = members.drain(..).partition(can_come);
        let cells: Vec<Cell> = coming.iter().map(cell_of).collect();
        apart.into_iter().for_each(|ticket| self.ask_for_route(ticket.slot));
        budget.spend(Work(4 * cells.len() as u64));
        let Some(site) = site else { return };
        let shares_field =
            query.algorithm == Algorithm::Auto && query.avoided.is_none() && grid.fixtures.links.is_empty();
        if coming.len() > SMALL_GROUP && shares_field {
            let flood = Box::new(Flood::new(grid, vec![site.centre], Some(corners(grid, &cells))));
            (*members, *stage) = (coming, Stage::Flooding { site, flood, covered: 0 });
            return;
        }
        let ground = &view.ground;
        let is_free = |cell| !self.homes.contains_key(&cell);
        let shape = (cells.len() <= SMALL_GROUP).then(|| same_shape(ground, &cells, site.centre, is_free)).flatten();
        let pairs: Vec<(Slot, Cell)> = match shape {
            Some(places) => coming.iter().map(|ticket| ticket.slot).zip(places).collect(),
            None => {
                let forward = lattice.axes(site.centre) - middle(lattice, &cells);
                let standing = |cell| Standing::facing(forward, lattice.axes(cell));
                let column = coming.iter().zip(&cells).map(|(ticket, &cell)| (standing(cell), ticket.slot));
                let places = nearest_places(ground, site.centre, cells.len(), is_free);
                in_rows(column.collect())
                    .zip(in_rows(places.iter().map(|&cell| (standing(cell), cell)).collect()))
                    .collect()
            }
        };
        pairs.into_iter().for_each(|(slot, place)| self.promise_place(slot, place, site.centre, site.reach));
        coming.into_iter().for_each(|ticket| self.ask_for_route(ticket.slot));
    }

    fn flood(&mut self, grid: &Grid, gathering: &mut Gathering, budget: &mut Work) {
        let Stage::Flooding { site, flood, covered } = &mut gathering.stage else { return gathering.members.clear() };
        let mut slice = FLOOD_SLICE.min(*budget);
        budget.spend(slice);
        let ground = grid.ground_for(&gathering.query.profile);
        let is_exhausted = matches!(flood.grow(ground, &Links::default(), &mut slice), Stop::Exhausted);
        let is_covered = |&&ticket: &&Ticket| {
            !self.is_valid(ticket) || flood.field.cost_from(self.walkers[ticket.slot].cell).is_some()
        };
        *covered += gathering.members[*covered..].iter().take_while(is_covered).count();
        if !is_exhausted && *covered < gathering.members.len() {
            return;
        }
        let site = *site;
        let Stage::Flooding { flood, .. } = std::mem::replace(&mut gathering.stage, Stage::Called) else { return };
        let members = &mut gathering.members;
        members.retain(|&ticket| self.is_valid(ticket));
        budget.spend(Work(12 * members.len() as u64));
        let edge = self.place_column(ground, &flood.field, members, site) + APPROACH;
        // The front sets out first.
        members.sort_by_cached_key(|ticket| std::cmp::Reverse(flood.field.cost_from(self.walkers[ticket.slot].cell)));
        gathering.stage = Stage::Routing { field: Box::new(flood.field), edge, finder: Box::default() };
    }

    /// Gives the members who will come first the far side. Returns the field's cost at the gathering's near edge.
    fn place_column(&mut self, ground: &Ground, field: &FlowField, members: &[Ticket], site: Site) -> Cost {
        let lattice = &ground.lattice;
        let cells: Vec<Cell> = members.iter().map(|ticket| self.walkers[ticket.slot].cell).collect();
        let places = nearest_places(ground, site.centre, cells.len(), |cell| !self.homes.contains_key(&cell));
        let zone: CellSet = places.iter().copied().collect();
        let Some(&rear) = cells.iter().max_by_key(|&&cell| field.cost_from(cell)) else { return Cost::ZERO };
        let march: Vec<Cell> = field.descent(ground, rear).take_while(|cell| !zone.contains(cell)).collect();
        let entry = march.last().copied().unwrap_or(rear);
        let ahead = march.get(2 * cells.len().isqrt()).copied().unwrap_or(site.centre);
        let (setting_out, coming_in) =
            (lattice.axes(ahead) - lattice.axes(rear), lattice.axes(site.centre) - lattice.axes(entry));
        let column = members.iter().zip(&cells).map(|(ticket, &cell)| {
            let standing = Standing::facing(setting_out, lattice.axes(cell));
            let depth = match field.cost_from(cell) {
                _ if zone.contains(&cell) => i64::MIN / 2 + standing.depth,
                cost => cost.map_or(i64::MAX, |cost| cost.0 as i64),
            };
            (Standing { depth, ..standing }, ticket.slot)
        });
        let rows = places.iter().map(|&cell| (Standing::facing(coming_in, lattice.axes(cell)), cell));
        for (slot, place) in in_rows(column.collect()).zip(in_rows(rows.collect())) {
            self.promise_place(slot, place, site.centre, site.reach);
        }
        field.cost_from(entry).unwrap_or_default()
    }

    fn route_next(&mut self, grid: &Grid, gathering: &mut Gathering, budget: &mut Work, stats: &mut PlanningStats) {
        let Stage::Routing { field, edge, finder } = &mut gathering.stage else { return };
        let Some(ticket) = gathering.members.pop().filter(|&ticket| self.is_valid(ticket)) else { return };
        let (ground, lattice, start) =
            (grid.ground_for(&gathering.query.profile), grid.lattice(), self.walkers[ticket.slot].cell);
        let is_far = |cell: &Cell| *cell == start || field.cost_from(*cell).is_some_and(|cost| cost > *edge);
        let mut cells: Vec<Cell> = field.descent(ground, start).take_while(is_far).collect();
        budget.spend(Work(1 + cells.len() as u64 / 2));
        let mut query = self.query_of(ticket.slot);
        query.start = cells[cells.len() - 1].xy();
        let mut slice = FLOOD_SLICE;
        let approach = finder.find_within(grid, &query, &mut slice);
        budget.spend(Work(FLOOD_SLICE.0 - slice.0));
        let route = match approach {
            std::task::Poll::Ready(Ok(approach)) if approach.links().next().is_none() => {
                cells.extend(approach.turns());
                ground
                    .walk(start, cells.iter().copied())
                    .map(|cost| Route::through(lattice, start, cells.into_iter(), cost))
            }
            _ => None,
        };
        stats.searches += usize::from(route.is_some());
        match route {
            Some(route) => self.answer(grid, ticket.slot, Ok(route)),
            // An edit has spoilt the field here, or the place is a long way round.
            None => self.ask_for_route(ticket.slot),
        }
    }
}

/// The cells that span the box round all of them, along the axes.
fn corners(grid: &Grid, cells: &[Cell]) -> Vec<Cell> {
    let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
    sides.filter_map(|side| cells.iter().copied().max_by_key(|&cell| grid.lattice().axes(cell).dot(side))).collect()
}
