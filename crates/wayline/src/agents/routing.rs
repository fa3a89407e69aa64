//! What an agent searches for, and what it does with the answer.

use super::{
    corridor::Corridor,
    lifecycle,
    report::Notice,
    seam::{Change, Movement},
    store::{Agent, Agents, Caution, Course, Purpose, Slot},
    traits::Girth,
    tuning::{CELLS_PER_WORK, HAND_OUT_A_ROUTE, OTHER_GOALS, SHORTCUT_SIGHT},
};
use crate::{
    Grid, PathError, PathQuery, Reach, Revision, Route, Work,
    space::{Cell, Cost, Dirs, Ground, Spread},
};

/// The route that came with an agent's order, if it can still be walked.
pub(super) fn given_route(agents: &Agents, grid: &Grid, slot: Slot) -> Option<Route> {
    let agent = &agents[slot];
    let given = agent.assignment()?.given_route().filter(|route| route.start() == agent.cell().xy())?;
    given.retraced(grid.ground_for(agent.profile()), &grid.fixtures.links)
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
    let query = query_on_cells(agents, movement, slot);
    if must_not_squeeze(agents, slot) { query.without_squeezing() } else { query }
}

fn query_on_cells(agents: &Agents, movement: &dyn Movement, slot: Slot) -> PathQuery {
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
    let agent = &mut agents[slot];
    let mut corridor = Corridor::along(&route, ground, &grid.fixtures.links);
    let mut at = Cell::new(route.start().x, route.start().y);
    let purpose = agent.search_purpose();
    for dir in agent.end_search() {
        at = corridor.follow(ground, at, dir);
    }
    corridor.keep_link_wait_of(agent.corridor());
    if purpose == Some(Purpose::Shortcut) && !is_better(&corridor, agent) {
        return;
    }
    let change = Change::Routed { old_cost: agent.corridor().whole_cost(), old_course: agent.course() };
    *agent.corridor_mut() = corridor;
    agent.set_course(Course::AsPlanned);
    if let Some(assignment) = agent.assignment_mut() {
        assignment.adopt(grid.lattice(), &mut route);
        agents.notify(slot, Notice::Routed(Box::new(route)));
    }
    movement.note(agents, slot, change);
    lifecycle::arrive_if_there(agents, movement, slot);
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

/// Whether a corridor is cheaper than an agent's own or, if that falls short of the goal, ends elsewhere.
fn is_better(corridor: &Corridor, agent: &Agent) -> bool {
    corridor.whole_cost() < agent.corridor().whole_cost()
        || (falls_short(agent) && corridor.destination() != agent.corridor().destination())
}

/// Whether walls keep it from its goal.
fn falls_short(agent: &Agent) -> bool {
    agent.assignment().is_some_and(|assignment| assignment.reach() == Reach::Short && assignment.place().is_none())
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

/// Has an agent search for a better way, if ground has opened near its own since `then`. It walks on meanwhile.
pub(crate) fn look_for_shortcut(agents: &mut Agents, grid: &Grid, slot: Slot, then: Revision, budget: &mut Work) {
    let agent = &agents[slot];
    let may_look = agent.search_purpose().is_none() && agent.assignment().is_some_and(|order| order.takes_shortcuts());
    let Some(destination) = agent.corridor().destination().filter(|_| may_look) else { return };
    let ground = grid.ground_for(agent.profile());
    let lattice = &ground.lattice;
    let runs = || {
        let later = agent.corridor().later_legs().flat_map(|(exit, leg)| leg.runs(exit));
        agent.corridor().runs(agent.cell()).chain(later)
    };
    let has_one_end = agent.assignment().is_some_and(|order| order.place().is_some() || !order.query().is_area());
    let could_save = |cell: Cell| {
        let least = lattice.distance_between(agent.cell(), cell) + lattice.distance_between(cell, destination);
        let is_bound = has_one_end && grid.fixtures.links.is_empty() && !falls_short(agent) && !agent.is_large();
        !is_bound || least * ground.lightest() < agent.corridor().whole_cost()
    };
    let is_near = |cell: Cell| {
        runs().any(|(from, to)| {
            let nearest = cell.xy().clamp(from.xy().min(to.xy()), from.xy().max(to.xy()));
            nearest.chebyshev_distance(cell.xy()) <= SHORTCUT_SIGHT
        })
    };
    let is_promising = match grid.history.openings_since(then) {
        Some(mut openings) => openings.any(|cell| {
            budget.spend(Work(1));
            could_save(cell) && is_near(cell)
        }),
        None => runs().any(|(from, to)| grid.history.may_have_changed(then, from, to)),
    };
    let is_eased = || {
        grid.was_eased_for(agent.profile(), then)
            && runs().any(|(from, to)| grid.history.may_have_changed_near(then, from, to, SHORTCUT_SIGHT))
    };
    if is_promising || is_eased() {
        agents.search_for(slot, Purpose::Shortcut);
    }
}
