//! What an agent searches for, and what it does with the answer.

use super::{
    breaches, lifecycle, shortcuts,
    tuning::{BY_A_ROUTE, HAND_OUT_A_ROUTE},
};
use crate::{
    Grid, PathError, PathQuery, Reach, Route, Work,
    agents::{Agents, Caution, Corridor, Course, Notice, Purpose, Slot},
    motors::{Change, Motors},
    space::{Cell, CellSet, Cost},
};
use std::sync::Arc;

/// What is left of the route that came with an agent's order, if the agent is by it and it can still be walked.
pub(super) fn given_route(agents: &Agents, grid: &Grid, slot: Slot) -> Option<Route> {
    let agent = &agents[slot];
    let (ground, links) = (grid.ground_for(agent.profile()), &grid.fixtures.links);
    let given = agent.assignment()?.given_route().filter(|route| route.tiling() == grid.tiling())?;
    if given.start() == agent.cell().xy() {
        return given.retraced(ground, links);
    }
    let cells: Vec<Cell> = given.cells().map(|cell| ground.lattice.cell(cell)).collect::<Option<_>>()?;
    let distance = |from: Cell, to: Cell| ground.lattice.distance_between(from, to);
    let joint = (0..cells.len()).rev().min_by_key(|&at| distance(agent.cell(), cells[at]))?;
    let nearer =
        |&cell: &Cell| ground.neighbours(cell).map(|(_, next)| next).min_by_key(|&next| distance(next, cells[joint]));
    let approach = std::iter::successors(Some(agent.cell()), nearer).take_while(|&cell| cell != cells[joint]);
    let approach: Vec<Cell> = approach.take(BY_A_ROUTE + 1).collect();
    let way = (approach.len() <= BY_A_ROUTE).then(|| [&approach, &cells[joint..]].concat())?;
    Route::over(ground, links, &way)?.retraced(ground, links)
}

/// What to search for, for an agent that has asked.
pub(super) fn query_of(agents: &Agents, motors: &Motors, slot: Slot) -> PathQuery {
    suited_to(agents, slot, query_on_cells(agents, motors, slot))
}

/// A query with all that an agent's own searches heed: its profile, its girth and the walls that it is in.
pub(crate) fn suited_to(agents: &Agents, slot: Slot, query: PathQuery) -> PathQuery {
    let query = query.with_profile(agents[slot].profile()).leaving_walls();
    let query = agents.evacuees().get(slot).map(|own| &own.walls).into_iter().fold(query, PathQuery::leaving_through);
    if agents.must_not_squeeze(slot) { query.without_squeezing() } else { query }
}

fn query_on_cells(agents: &Agents, motors: &Motors, slot: Slot) -> PathQuery {
    let agent = &agents[slot];
    // A round body that walks on while it waits heads for a cell that may be far ahead.
    let walks_on = agent.search_purpose() == Some(Purpose::Shortcut) || agent.corridor().is_guess();
    let start = if walks_on { motors.own_cell(agents, slot) } else { agent.cell() }.xy();
    let Some(assignment) = agent.assignment() else {
        let refuge = agents.evacuees().get(slot).and_then(|own| own.refuge);
        return PathQuery::new(start, agents.reserved_goals().of(slot).or(refuge).unwrap_or(agent.cell()).xy());
    };
    let mut query = assignment.query().clone();
    query.start = start;
    if let Some(place) = assignment.place() {
        query = query.ending_on(place.cell).exactly();
    }
    if assignment.caution() == Caution::Trusting {
        return query;
    }
    let Some(avoided) = motors.of(agents, slot).cells_to_avoid(agents, slot) else { return query };
    // The end is known by now, and falling short of it would turn a wait into an arrival.
    if let Some(end) = agent.corridor().destination()
        && (!query.is_area() || assignment.reach() == Reach::Short)
    {
        query = query.ending_on(end);
    }
    query.also_avoiding(&avoided).sealing_diagonals().exactly()
}

/// About what it takes to read a route off a field, and for an agent and its game to take it.
pub(super) fn effort_of_handing_out(route: &Route) -> Work {
    Work(HAND_OUT_A_ROUTE.0 + route.waypoints().len() as u64 / 2)
}

/// Takes the route that an agent was waiting for.
pub(super) fn accept(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, mut route: Route) {
    let ground = grid.ground_for(agents[slot].profile());
    if agents[slot].profile().breaks_walls() {
        route = breaches::shared(agents, grid, slot, route);
    }
    if let Some(mut allowance) = agents[slot].assignment().and_then(|assignment| assignment.allowance().cloned()) {
        route = allowance.cut(route, ground, &grid.fixtures.links, |cell| !agents.is_reserved_by_other(slot, cell));
        agents.set_reserved_goal(slot, Some(Cell::new(route.end().x, route.end().y)));
        agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.set_allowance(allowance.clone()));
    }
    let waited = agents.take_link_wait(slot);
    let mut corridor = Corridor::along(&route, ground, &grid.fixtures.links);
    let (start, purpose) = (Cell::new(route.start().x, route.start().y), agents[slot].search_purpose());
    let steps_since = agents[slot].end_search();
    let at = motors.of(agents, slot).join_route(ground, &mut corridor, start, &steps_since);
    let agent = &agents[slot];
    corridor.keep_link_wait_of(agent.corridor());
    if let Some(waited) = waited {
        corridor.resume_link_wait(waited);
    }
    let old_cost = shortcuts::cost_from(agent, ground, at);
    if purpose != Some(Purpose::Shortcut) {
        shortcuts::note_setback(agents, slot, &route, old_cost);
    } else if !shortcuts::weigh(agents, slot, &route, &corridor, old_cost) {
        return;
    }
    let agent = &mut agents[slot];
    let change = Change::Routed { old_cost, old_course: agent.course() };
    agent.jump_to(at);
    *agent.corridor_mut() = corridor;
    agent.set_course(Course::AsPlanned);
    if let Some(assignment) = agent.assignment_mut() {
        assignment.adopt(grid.lattice(), &mut route);
        agents.notify(slot, Notice::Routed(Box::new(route)));
    }
    agents.set_validated(slot, agents.revision());
    motors.note(agents, slot, change);
    lifecycle::arrive_if_there(agents, motors, slot);
}

/// Takes a route that goes round traffic. No dodge or straight line is to lead back over the `shunned` cells.
pub(super) fn accept_detour(
    agents: &mut Agents,
    motors: &mut Motors,
    grid: &Grid,
    slot: Slot,
    route: Route,
    shunned: Arc<CellSet>,
) {
    accept(agents, motors, grid, slot, route);
    if let Some(assignment) = agents[slot].assignment_mut() {
        assignment.shun(shunned);
    }
}

/// Sets an agent off on a route that only heads the right way, while it waits for the true one.
pub(super) fn take_guess(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, guess: &Route) {
    let agent = &mut agents[slot];
    *agent.corridor_mut() = Corridor::guessed(guess, grid.ground_for(agent.profile()));
    agent.set_course(Course::AsPlanned);
    agents.set_validated(slot, agents.revision());
    motors.note(agents, slot, Change::Routed { old_cost: Cost::ZERO, old_course: Course::Unplanned });
}

/// Takes the news that an agent's search found no route.
pub(super) fn refuse(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, error: PathError) {
    let agent = &mut agents[slot];
    let purpose = agent.search_purpose();
    agent.end_search();
    match agent.assignment_mut() {
        _ if purpose == Some(Purpose::Shortcut) => {}
        // Those in the way may yet move. If walls are in the way too, a plain search will say so.
        Some(assignment) if assignment.caution() == Caution::RoundBlockers => {
            assignment.set_caution(Caution::Trusting);
            let is_walkable = (agent.wants_to_walk() || agent.is_at_link())
                && grid.ground_for(agent.profile()).walk(agent.cell(), agent.corridor().turns()).is_some();
            if !is_walkable {
                agents.ask_for_route(slot);
            }
        }
        // The place was the crowd's choice, so losing it is no reason to fail.
        Some(assignment) if assignment.place().is_some() => {
            assignment.set_place(None);
            agents.set_reserved_goal(slot, None);
            lifecycle::plan_afresh(agents, motors, slot);
        }
        assignment => {
            let error = assignment.and_then(|assignment| assignment.excuse()).unwrap_or(error);
            lifecycle::fail(agents, motors, slot, error);
        }
    }
}
