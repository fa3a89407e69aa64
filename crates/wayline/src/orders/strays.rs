//! Brings back the agents that are on the wrong side of an area's line.
//!
//! Each is given a *way back*: the cells round its route to the nearest ground where it may be, which its areas do not
//! bar until it is there. So it walks as any other does, by doors and links, and goes on with its order.

use super::{lifecycle, tuning::TICKS_BETWEEN_TRIES};
use crate::{
    Grid, PathQuery, Pathfinder,
    agents::{Agents, Evacuee, InWall, Presence, Slot, Stray},
    grid::SoftWalls,
    motors::{Change, Motors},
    space::Cell,
};
use glam::UVec2;
use std::sync::Arc;

/// Gives an agent a way back, if its areas bar it from its cell.
pub(super) fn take_in(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, finder: &mut Pathfinder) {
    let is_astray = grid.is_out_of_bounds(agents[slot].profile(), motors.own_cell(agents, slot));
    if is_astray && agents[slot].traits().in_wall() == InWall::Leaves {
        lead_back(agents, motors, grid, slot, finder);
    }
}

/// Takes the way back from those that are there, and finds another for those whose way has failed them.
pub(super) fn follow_up(agents: &mut Agents, motors: &mut Motors, grid: &Grid, finder: &mut Pathfinder) {
    for (slot, stray) in agents.evacuees().strays.clone() {
        let (agent, at_home) = (&agents[slot], agents[slot].profile().with_way_back(None));
        let is_barred = |cell| grid.is_out_of_bounds(&at_home, cell);
        if !is_barred(motors.own_cell(agents, slot)) {
            agents.evacuees_mut().strays.remove(&slot);
            agents[slot].set_profile(&at_home);
            plan_again(agents, motors, slot);
            continue;
        }
        let is_resting = agent.is_at_rest() && agent.search_purpose().is_none() && !agent.is_frozen();
        let is_due = agents.clock().tick() >= stray.next_try;
        let needs_another = match stray.end {
            Some(end) => is_barred(end) || !grid.ground_for(agent.profile()).is_open(end) || (is_resting && is_due),
            None => is_due && stray.sought_on != grid.revision(),
        };
        if needs_another {
            lead_back(agents, motors, grid, slot, finder);
        }
    }
}

fn plan_again(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    if agents[slot].is_planned() && !agents[slot].is_at_rest() {
        motors.interrupt(agents, slot);
        lifecycle::plan_afresh(agents, motors, slot);
    }
}

fn lead_back(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, finder: &mut Pathfinder) {
    let (agent, start) = (&agents[slot], motors.own_cell(agents, slot));
    let at_home = agent.profile().with_way_back(None);
    let needs_room = !agent.has_order() && agent.presence() != Presence::Ghost;
    let will_do = |cell: UVec2| {
        let cell = Cell::new(cell.x, cell.y);
        !(grid.is_out_of_bounds(&at_home, cell) || (needs_room && agents.is_reserved_by_other(slot, cell)))
    };
    let query = PathQuery::from_cell(start.xy()).with_profile(&at_home.without_areas()).leaving_walls();
    let route = finder.find_nearest(grid, &query, will_do).ok();
    let end = route.as_ref().map(|route| Cell::new(route.end().x, route.end().y));
    let way = route.map(|route| {
        // From inside a wall, the route begins where the agent comes out.
        let out_of_wall = Cell::rectangle(start.xy().min(route.start()), start.xy().max(route.start()) + 1);
        let cells = route.cells().map(|cell| Cell::new(cell.x, cell.y)).chain(out_of_wall);
        let mut way: Vec<Cell> = cells.flat_map(|cell| at_home.extent.widened().cells(cell, grid.size())).collect();
        way.sort_unstable();
        way.dedup();
        Arc::from(way)
    });
    let stray = Stray { end, next_try: agents.clock().tick() + 4 * TICKS_BETWEEN_TRIES, sought_on: grid.revision() };
    agents.evacuees_mut().strays.insert(slot, stray);
    agents[slot].set_profile(&at_home.with_way_back(way));
    let Some(end) = end else { return };
    if agents[slot].has_order() {
        return plan_again(agents, motors, slot);
    }
    let evacuee =
        Evacuee { walls: SoftWalls::These(Arc::default()), refuge: Some(end), next_try: stray.next_try, trips: 0 };
    agents.evacuees_mut().by_slot.insert(slot, evacuee);
    lifecycle::rest(agents, motors, slot);
    agents.set_reserved_goal(slot, Some(end));
    lifecycle::plan_afresh(agents, motors, slot);
    motors.note(agents, slot, Change::Rehomed(end));
}
