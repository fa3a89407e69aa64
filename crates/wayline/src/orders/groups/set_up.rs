//! The first look at a group: where it gathers, who can come, and whether it is worth a flow field.

use super::{
    Call,
    field_building::FieldBuilding,
    places::{self, Site},
};
use crate::{
    Algorithm, Grid, Work,
    agents::{Agents, Ticket},
    orders::tuning::{SET_UP_A_MEMBER, SMALL_GROUP},
    search::Ends,
    space::Cell,
};

/// Sends those who cannot reach the site on their own, and places a small group. A large one is returned.
pub(super) fn set_up(agents: &mut Agents, grid: &Grid, call: Call, budget: &mut Work) -> Option<FieldBuilding> {
    let Call { mut query, mut members } = call;
    members.retain(|&ticket| agents.is_valid(ticket));
    let cell_of = |ticket: &Ticket| agents[ticket.slot].cell();
    let view = grid.view_for(&query.profile).unwrap_or(&grid.view);
    let goal = grid.lattice().cell(query.goal.as_uvec2());
    let can_reach_goal = |cell: &Cell| goal.is_some_and(|goal| grid.joins(view, *cell, goal));
    let leader = members.iter().map(cell_of).find(can_reach_goal).or(members.first().map(cell_of))?;
    query.start = leader.xy();
    let site = Ends::resolve(grid, &query, budget).ok().and_then(|ends| {
        let centre = ends.goals.into_iter().min_by_key(|&cell| grid.lattice().distance_between(leader, cell))?;
        Some(Site { centre, reach: ends.reach })
    });
    let can_come = |ticket: &Ticket| site.is_some_and(|site| grid.joins(view, cell_of(ticket), site.centre));
    let (coming, apart): (Vec<Ticket>, Vec<Ticket>) = members.into_iter().partition(can_come);
    apart.into_iter().for_each(|ticket| agents.ask_for_route(ticket.slot));
    budget.spend(Work(SET_UP_A_MEMBER.0 * coming.len() as u64));
    let shares_field = query.algorithm == Algorithm::Auto
        && query.avoided.is_none()
        && !coming.iter().any(|ticket| agents.must_not_squeeze(ticket.slot));
    if coming.len() > SMALL_GROUP && shares_field {
        return Some(FieldBuilding::new(agents, grid, query.profile, coming, site?));
    }
    places::place_directly(agents, &view.ground, &coming, site?);
    coming.into_iter().for_each(|ticket| agents.ask_for_route(ticket.slot));
    None
}
