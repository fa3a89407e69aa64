//! A large group whose flow field is being made.

use super::{
    march::March,
    places::{self, Site, cells_of},
    route_batch::RouteBatch,
};
use crate::{
    Grid, Profile, Work,
    agents::{Agents, Ticket},
    orders::tuning::{APPROACH, FLOOD_SLICE, FLOODED_PER_WORK, GROUP_LANES, PACKED_CELLS, PLACE_A_MEMBER},
    search::Flood,
    space::Cell,
};
use glam::IVec2;
use std::{cmp::Reverse, sync::Arc};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FieldBuilding {
    profile: Profile,
    members: Vec<Ticket>,
    site: Site,
    flood: Flood,
    /// This many members, from the first, are known to stand on the field.
    covered: usize,
    expected: Work,
    spent: Work,
}

impl FieldBuilding {
    pub(super) fn new(agents: &Agents, grid: &Grid, profile: Profile, members: Vec<Ticket>, site: Site) -> Self {
        let cells = cells_of(agents, &members);
        let extreme = |side: IVec2| cells.iter().copied().max_by_key(|&cell| grid.lattice().axes(cell).dot(side));
        let corners: Vec<Cell> =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().flat_map(extreme).collect();
        let expected = Work(area_round(corners.iter().copied().chain([site.centre])) / FLOODED_PER_WORK);
        let flood = Flood::new(grid, vec![site.centre], corners);
        Self { profile, members, site, flood, covered: 0, expected, spent: Work(0) }
    }

    pub(super) fn waiting(&self) -> usize {
        self.members.len()
    }

    /// A guess. A flood that has outrun its box, as in a maze, is taken to be half done.
    pub(super) fn flood_left(&self) -> Work {
        match self.expected.0.checked_sub(self.spent.0) {
            _ if self.is_done() => Work(0),
            Some(left) => Work(left),
            None => Work(self.spent.0 - self.expected.0),
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.covered == self.members.len() || self.flood.is_exhausted()
    }

    /// Makes more of the field, until it covers the group.
    pub(super) fn flood(&mut self, agents: &Agents, grid: &Grid, budget: &mut Work) {
        let view = grid.view_for(&self.profile).unwrap_or(&grid.view);
        while !budget.is_spent() && !self.is_done() {
            let slice = FLOOD_SLICE.min(*budget);
            budget.spend(slice);
            self.spent.0 += slice.0;
            self.flood.grow(view, &grid.fixtures.links, &mut { slice });
            let is_covered = |&&ticket: &&Ticket| {
                !agents.is_valid(ticket) || self.flood.covers(&view.ground, agents[ticket.slot].cell())
            };
            self.covered += self.members[self.covered..].iter().take_while(is_covered).count();
        }
    }

    /// Promises each member its place, and deals them into route batches.
    pub(super) fn into_batches(self, agents: &mut Agents, grid: &Grid, budget: &mut Work) -> Vec<RouteBatch> {
        let Self { profile, mut members, site, flood, .. } = self;
        let (ground, field) = (grid.ground_for(&profile), flood.field());
        members.retain(|&ticket| agents.is_valid(ticket));
        budget.spend(Work(PLACE_A_MEMBER.0 * members.len() as u64));
        let edge = places::place_by_field(agents, ground, field, &members, site) + APPROACH;
        let cells = cells_of(agents, &members);
        let is_packed = members.first().is_some_and(|ticket| agents[ticket.slot].is_solid())
            && area_round(cells.iter().copied()) < PACKED_CELLS * members.len() as u64;
        let mut lanes = vec![Vec::new(); GROUP_LANES];
        if is_packed {
            // The front sets out first, or it would hold up the rest.
            let mut by_cost: Vec<_> = cells.iter().map(|&cell| Reverse(field.cost_from(cell))).zip(0..).collect();
            by_cost.sort_unstable();
            (0..GROUP_LANES).cycle().zip(by_cost).for_each(|(lane, (_, at))| lanes[lane].push(members[at]));
        } else {
            // In the order given, which is how an engine most likely has them in memory.
            let runs = members.chunks(members.len().div_ceil(GROUP_LANES).max(1));
            lanes = runs.map(|run| run.iter().rev().copied().collect()).collect();
        }
        let march = Arc::new(March::new(ground, flood, &cells, site.centre, edge));
        lanes.into_iter().map(|lane| RouteBatch::new(march.clone(), profile.clone(), lane)).collect()
    }
}

/// Of the box that holds them.
fn area_round(cells: impl Iterator<Item = Cell>) -> u64 {
    let bounds = cells.map(|cell| (cell.xy(), cell.xy())).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    bounds.map_or(0, |(min, max)| (max - min + 1).element_product().into())
}
