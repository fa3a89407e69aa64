//! What an agent searches for, and what it does with the answer.

use super::{
    corridor::Corridor,
    lifecycle,
    report::Notice,
    seam::{Change, Movement},
    store::{Agents, Caution, Course, Slot},
};
use crate::{Grid, PathError, PathQuery, Reach, Route, space::Cell};

/// The route that came with an agent's order, if it can still be walked.
pub(super) fn given_route(agents: &Agents, grid: &Grid, slot: Slot) -> Option<Route> {
    let agent = &agents[slot];
    let given = agent.assignment()?.given_route().filter(|route| route.start() == agent.cell().xy())?;
    given.retraced(grid.ground_for(agent.profile()), &grid.fixtures.links)
}

/// What to search for, for an agent that has asked.
pub(super) fn query_of(agents: &Agents, movement: &dyn Movement, slot: Slot) -> PathQuery {
    let agent = &agents[slot];
    let start = agent.cell().xy();
    let Some(assignment) = agent.assignment() else {
        let home = agents.homes().of(slot).unwrap_or(agent.cell());
        return PathQuery::new(start, home.xy()).with_profile(agent.profile());
    };
    let mut query = assignment.query().clone();
    query.start = start;
    if let Some(place) = assignment.place() {
        query = query.ending_on(place.cell);
    }
    if assignment.caution() == Caution::Trusting {
        return query;
    }
    let Some(avoided) = movement.cells_to_avoid(agents, slot) else { return query };
    // The end is known by now, and falling short of it would turn a wait into an arrival.
    if let Some(end) = agent.corridor().destination()
        && (!query.is_area() || assignment.reach() == Reach::Short)
    {
        query = query.ending_on(end);
    }
    query.also_avoiding(&avoided).exactly()
}

/// Takes the route that an agent was waiting for.
pub(super) fn accept(agents: &mut Agents, movement: &mut impl Movement, grid: &Grid, slot: Slot, mut route: Route) {
    let agent = &mut agents[slot];
    let ground = grid.ground_for(agent.profile());
    let mut corridor = Corridor::along(&route, ground, &grid.fixtures.links);
    let mut at = Cell::new(route.start().x, route.start().y);
    for dir in agent.end_search() {
        at = corridor.follow(ground, at, dir);
    }
    corridor.keep_link_wait_of(agent.corridor());
    let change = Change::Routed { old_cost: agent.corridor().whole_cost(), old_course: agent.course() };
    *agent.corridor_mut() = corridor;
    agent.set_course(Course::AsPlanned);
    if let Some(assignment) = agent.assignment_mut() {
        route.reach = assignment.adopt(grid.lattice(), &route);
        agents.notify(slot, Notice::Routed(Box::new(route)));
    }
    movement.note(agents, slot, change);
    lifecycle::arrive_if_there(agents, movement, slot);
}

/// Takes the news that an agent's search found no route.
pub(super) fn refuse(agents: &mut Agents, movement: &mut impl Movement, grid: &Grid, slot: Slot, error: PathError) {
    let agent = &mut agents[slot];
    agent.end_search();
    match agent.assignment_mut() {
        // Those in the way may yet move. If walls are in the way too, a plain search will say so.
        Some(assignment) if assignment.caution() == Caution::Wary => {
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
            agents.set_home(slot, None);
            lifecycle::plan_afresh(agents, movement, slot);
        }
        _ => lifecycle::fail(agents, movement, slot, error),
    }
}
