//! A large group whose flow field is being made.

use super::{
    column::Column,
    march::March,
    places::{self, Site, cells_of},
};
use crate::{
    Grid, Profile, Work,
    agents::{
        store::{Agents, Ticket},
        tuning::{APPROACH, FLOOD_SLICE, FLOODED_PER_WORK, GROUP_LANES, PLACE_A_MEMBER},
    },
    search::Flood,
    space::Cell,
};
use glam::{IVec2, UVec2};
use std::{cmp::Reverse, sync::Arc};

pub(super) struct Scouting {
    profile: Profile,
    members: Vec<Ticket>,
    site: Site,
    flood: Flood,
    /// So many members, from the first, are known to stand on the field.
    covered: usize,
    expected: Work,
    spent: Work,
}

impl Scouting {
    pub(super) fn new(agents: &Agents, grid: &Grid, profile: Profile, members: Vec<Ticket>, site: Site) -> Self {
        let cells = cells_of(agents, &members);
        let extreme = |side: IVec2| cells.iter().copied().max_by_key(|&cell| grid.lattice().axes(cell).dot(side));
        let corners: Vec<Cell> =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().flat_map(extreme).collect();
        let bound = |pick: fn(UVec2, UVec2) -> UVec2| corners.iter().map(|cell| cell.xy()).fold(site.centre.xy(), pick);
        let area = (bound(UVec2::max) - bound(UVec2::min) + 1).element_product();
        let expected = Work(u64::from(area) / FLOODED_PER_WORK);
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

    /// Promises each member its place, and deals them into columns.
    pub(super) fn into_columns(self, agents: &mut Agents, grid: &Grid, budget: &mut Work) -> Vec<Column> {
        let Self { profile, mut members, site, flood, .. } = self;
        let (ground, field) = (grid.ground_for(&profile), flood.field());
        members.retain(|&ticket| agents.is_valid(ticket));
        budget.spend(Work(PLACE_A_MEMBER.0 * members.len() as u64));
        let edge = places::place_column(agents, ground, field, &members, site) + APPROACH;
        let cells = cells_of(agents, &members);
        // The front sets out first.
        let mut by_cost: Vec<_> = cells.iter().map(|&cell| Reverse(field.cost_from(cell))).zip(0..).collect();
        by_cost.sort_unstable();
        let march = Arc::new(March::new(ground, flood, &cells, site.centre, edge));
        let dealt = |lane| by_cost.iter().skip(lane).step_by(GROUP_LANES).map(|&(_, at)| members[at]).collect();
        (0..GROUP_LANES).map(|lane| Column::new(march.clone(), profile.clone(), dealt(lane))).collect()
    }
}
