//! What an agent searches for, and what it does with the answer.

use super::{
    corridor::Corridor,
    lifecycle,
    report::Notice,
    seam::{Change, Movement},
    shortcuts,
    store::{Agent, Agents, Caution, Course, Purpose, Slot},
    traits::Girth,
    tuning::{BY_A_ROUTE, CELLS_PER_WORK, HAND_OUT_A_ROUTE, OTHER_GOALS},
};
use crate::{
    Grid, PathError, PathQuery, Reach, Revision, Route, Work,
    space::{Cell, Cost, Dirs, Ground, Spread},
};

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

/// Whether the grid may have steps between two walls where an agent's round body does not fit.
#[inline]
pub(crate) fn must_not_squeeze(agents: &Agents, slot: Slot) -> bool {
    let lattice = agents.lattice();
    agents[slot].is_steered()
        && if lattice.tiling.is_hex() { agents[slot].girth() == Girth::Stout } else { lattice.has_squeezes() }
}

/// What to search for, for an agent that has asked.
pub(super) fn query_of(agents: &Agents, movement: &dyn Movement, slot: Slot) -> PathQuery {
    suited_to(agents, slot, query_on_cells(agents, movement, slot))
}

/// A query with all that an agent's own searches heed: its profile, its girth and the walls that it is in.
pub(crate) fn suited_to(agents: &Agents, slot: Slot, query: PathQuery) -> PathQuery {
    let query = query.with_profile(agents[slot].profile()).leaving_walls();
    let query = agents.evacuees().get(slot).map(|own| &own.walls).into_iter().fold(query, PathQuery::leaving_through);
    if must_not_squeeze(agents, slot) { query.without_squeezing() } else { query }
}

fn query_on_cells(agents: &Agents, movement: &dyn Movement, slot: Slot) -> PathQuery {
    let agent = &agents[slot];
    // A round body that walks on while it waits heads for a cell that may be far ahead.
    let walks_on = agent.search_purpose() == Some(Purpose::Shortcut) || agent.corridor().is_guess();
    let start = if walks_on && agent.is_steered() { movement.own_cell(agents, slot) } else { agent.cell() }.xy();
    let Some(assignment) = agent.assignment() else {
        let refuge = agents.evacuees().get(slot).and_then(|own| own.refuge);
        return PathQuery::new(start, agents.homes().of(slot).or(refuge).unwrap_or(agent.cell()).xy());
    };
    let mut query = assignment.query().clone();
    query.start = start;
    if let Some(place) = assignment.place() {
        query = query.ending_on(place.cell).exactly();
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
    query.also_avoiding(&avoided).sealing_diagonals().exactly()
}

/// About what it takes to read a route off a field, and for an agent and its game to take it.
pub(super) fn effort_of_handing_out(route: &Route) -> Work {
    Work(HAND_OUT_A_ROUTE.0 + route.waypoints().len() as u64 / 2)
}

/// Takes the route that an agent was waiting for.
pub(super) fn accept(agents: &mut Agents, movement: &mut impl Movement, grid: &Grid, slot: Slot, mut route: Route) {
    let ground = grid.ground_for(agents[slot].profile());
    if let Some(mut allowance) = agents[slot].assignment().and_then(|assignment| assignment.allowance().cloned()) {
        route = allowance.cut(route, ground, &grid.fixtures.links, |cell| !agents.is_anothers_home(slot, cell));
        agents.set_home(slot, Some(Cell::new(route.end().x, route.end().y)));
        agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.set_allowance(allowance.clone()));
    }
    let waited = agents.take_link_wait(slot);
    let agent = &mut agents[slot];
    let mut corridor = Corridor::along(&route, ground, &grid.fixtures.links);
    let mut at = Cell::new(route.start().x, route.start().y);
    let purpose = agent.search_purpose();
    // A round body finds its own way into a route that starts a little way off.
    for dir in agent.end_search().into_iter().filter(|_| !agent.is_steered()) {
        at = corridor.follow(ground, at, dir);
    }
    corridor.keep_link_wait_of(agent.corridor());
    if let Some(waited) = waited {
        corridor.resume_link_wait(waited);
    }
    let old_cost = shortcuts::cost_from(agent, ground, if agent.is_steered() { at } else { agent.cell() });
    if purpose != Some(Purpose::Shortcut) {
        shortcuts::note_setback(agents, slot, &route, old_cost);
    } else if !shortcuts::weigh(agents, slot, &route, &corridor, old_cost) {
        return;
    }
    let agent = &mut agents[slot];
    let change = Change::Routed { old_cost, old_course: agent.course() };
    if agent.is_steered() {
        agent.jump_to(at);
    }
    *agent.corridor_mut() = corridor;
    agent.set_course(Course::AsPlanned);
    if let Some(assignment) = agent.assignment_mut() {
        assignment.adopt(grid.lattice(), &mut route);
        agents.notify(slot, Notice::Routed(Box::new(route)));
    }
    movement.note(agents, slot, change);
    lifecycle::arrive_if_there(agents, movement, slot);
}

/// Sets an agent off on a route that only heads the right way, while it waits for the true one.
pub(super) fn take_guess(agents: &mut Agents, movement: &mut impl Movement, grid: &Grid, slot: Slot, guess: &Route) {
    let agent = &mut agents[slot];
    *agent.corridor_mut() = Corridor::guessed(guess, grid.ground_for(agent.profile()));
    agent.set_course(Course::AsPlanned);
    movement.note(agents, slot, Change::Routed { old_cost: Cost::ZERO, old_course: Course::Unplanned });
}

/// Takes the news that an agent's search found no route.
pub(super) fn refuse(agents: &mut Agents, movement: &mut impl Movement, grid: &Grid, slot: Slot, error: PathError) {
    let agent = &mut agents[slot];
    let purpose = agent.search_purpose();
    agent.end_search();
    match agent.assignment_mut() {
        _ if purpose == Some(Purpose::Shortcut) => {}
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
        assignment => {
            let error = assignment.and_then(|assignment| assignment.excuse()).unwrap_or(error);
            lifecycle::fail(agents, movement, slot, error);
        }
    }
}

/// What edits have done to a corridor.
pub(crate) enum Verdict {
    Sound,
    /// It can still be walked. It used to cost this.
    Dearer(Cost),
    Broken,
}

/// Checks an agent's corridor against the edits since `then`, and brings its cost up to date.
pub(crate) fn inspect(agent: &mut Agent, grid: &Grid, then: Revision, budget: &mut Work) -> Verdict {
    let ground = grid.ground_for(agent.profile());
    let at = agent.cell();
    let corridor = agent.corridor();
    budget.spend(Work(corridor.later_legs().map(|(_, leg)| leg.cost().steps() as u64).sum::<u64>() / CELLS_PER_WORK));
    if !corridor.is_sound_beyond(ground, &grid.fixtures.links, at) && !agent.is_searching() {
        return Verdict::Broken;
    }
    budget.spend(Work(4 + corridor.turns().count() as u64 / 2));
    if !agent.is_planned() || !corridor.runs(at).any(|(from, to)| grid.history.may_have_changed(then, from, to)) {
        return Verdict::Sound;
    }
    budget.spend(Work(agent.steps(&ground.lattice).count() as u64 / CELLS_PER_WORK));
    let expected = corridor.cost();
    match agent.corridor_mut().reprice(ground, at) {
        None => Verdict::Broken,
        Some(cost) if cost > expected => Verdict::Dearer(expected),
        Some(_) => Verdict::Sound,
    }
}

/// For a flood that looks for a place. It ends on what the agent pursues, which may hold the only way beyond.
pub(crate) fn exits_round_target<'a>(agents: &'a Agents, ground: &'a Ground, slot: Slot) -> impl Fn(Cell) -> Dirs + 'a {
    let query = agents[slot].assignment().map(|order| order.query());
    let pursuit = query.filter(|query| query.range() >= 1.0 && agents.targets().is_pursuing(slot));
    move |cell| {
        let is_held = pursuit.is_some_and(|query| query.target_cells(&ground.lattice).any(|own| own == cell));
        if is_held { Dirs::NONE } else { ground.exits(cell) }
    }
}

/// Another cell near `origin` that meets the agent's order and is free, where more than one meets it.
pub(crate) fn free_goal_near(
    agents: &Agents,
    grid: &Grid,
    slot: Slot,
    origin: Cell,
    is_free: impl Fn(Cell) -> bool,
) -> Option<Cell> {
    let agent = &agents[slot];
    let query = Some(agent.assignment()?.query()).filter(|query| query.is_area())?;
    let (ground, mut flood) = (grid.ground_for(agent.profile()), Spread::new(origin));
    // The goals that are taken are no more than the agents, so only other cells count against the limit.
    let mut misses = 0;
    while misses < OTHER_GOALS
        && let Some((cell, _)) = flood.next(&ground.lattice, exits_round_target(agents, ground, slot))
    {
        if !query.is_met(grid, cell) {
            misses += 1;
        } else if is_free(cell) {
            return Some(cell);
        }
    }
    None
}
