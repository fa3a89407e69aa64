//! Has agents under way take the better routes that edits open.
//!
//! An opening near an agent's way starts a search at once. One farther off books a *second look*, which is served when
//! no other search waits, so that a wall which falls does not cost a search for every agent on the same tick.

use super::tuning::{MUCH_BETTER, MUCH_BETTER_SHARE, SECOND_LOOK_AFTER, SECOND_LOOKS_A_TICK, SHORTCUT_SIGHT};
use crate::{
    Grid, Reach, Revision, Route, Work,
    agents::{Agent, Agents, Corridor, Liberty, Purpose, Slot, Trust},
    space::{Cell, Cost, Ground},
};
use std::time::Duration;

/// How soon an agent should search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Never,
    WhenThereIsTime,
    Now,
}

/// Has an agent that is on `from` search for a better way, if ground has opened since `then`. It walks on meanwhile.
pub(crate) fn note_edits(agents: &mut Agents, grid: &Grid, slot: Slot, from: Cell, then: Revision, budget: &mut Work) {
    let agent = &agents[slot];
    let Some(assignment) = agent.assignment().filter(|_| may_look(agent) && !agent.is_searching()) else { return };
    if let Some(Trust::Watching { probation, route, .. }) = assignment.trust() {
        budget.spend(Work(route.cost() as u64 / 4));
        if route.retraced(grid.ground_for(agent.profile()), &grid.fixtures.links).is_none() {
            let trust = Trust::Disappointed { probation: *probation };
            set_trust(agents, slot, trust);
        }
        return;
    }
    let is_alone = assignment.liberty() == Liberty::Free && agent.search_purpose().is_none();
    match urgency(agent, grid, from, then, budget) {
        Urgency::Never => {}
        Urgency::Now if is_alone => agents.search_for(slot, Purpose::Shortcut),
        _ => book_second_look(agents, slot),
    }
}

fn may_look(agent: &Agent) -> bool {
    agent.is_planned() && agent.assignment().is_some_and(|order| order.liberty() != Liberty::KeepsToRoute)
}

fn urgency(agent: &Agent, grid: &Grid, from: Cell, then: Revision, budget: &mut Work) -> Urgency {
    let (ground, corridor) = (grid.ground_for(agent.profile()), agent.corridor());
    let lattice = &ground.lattice;
    let (destination, cost) = (corridor.destination().unwrap_or(agent.cell()), cost_from(agent, ground, from));
    let runs = || {
        let later = corridor.later_legs().flat_map(|(exit, leg)| leg.runs(exit));
        std::iter::once((from, agent.cell())).chain(corridor.runs(agent.cell())).chain(later)
    };
    let has_one_end = agent.assignment().is_some_and(|order| order.place().is_some() || !order.query().is_area());
    let is_bound = has_one_end && grid.fixtures.links.is_empty() && !falls_short(agent);
    let is_nearly_there = falls_short(agent) && cost <= Cost::steps_of(SHORTCUT_SIGHT.into());
    // A large agent passes an opening without its own cell being on it.
    let slack = Cost::steps_of(4 * u64::from(agent.extent().0 / 2));
    let of_opening = |cell: Cell| {
        budget.spend(Work(1));
        let by_cell = lattice.distance_between(from, cell) + lattice.distance_between(cell, destination);
        let least = if is_bound { (by_cell - slack) * ground.lightest() } else { Cost::ZERO };
        let is_near = |(a, b): (Cell, Cell)| {
            cell.xy().clamp(a.xy().min(b.xy()), a.xy().max(b.xy())).chebyshev_distance(cell.xy()) <= SHORTCUT_SIGHT
        };
        match () {
            _ if is_nearly_there || (least < cost && runs().any(is_near)) => Urgency::Now,
            _ if falls_short(agent) || is_much_better(least, cost) => Urgency::WhenThereIsTime,
            _ => Urgency::Never,
        }
    };
    let of_unknown_opening = |margin: u32| {
        let is_near = runs().any(|(a, b)| grid.history.may_have_changed_near(then, a, b, margin));
        if is_near { Urgency::Now } else { Urgency::WhenThereIsTime }
    };
    let mut urgency = Urgency::Never;
    match grid.history.openings_since(then) {
        Some(openings) => {
            _ = openings.map(of_opening).any(|own| {
                urgency = urgency.max(own);
                urgency == Urgency::Now
            })
        }
        None => urgency = of_unknown_opening(0),
    }
    if grid.was_eased_for(agent.profile(), then) { urgency.max(of_unknown_opening(SHORTCUT_SIGHT)) } else { urgency }
}

/// For an agent whose route may not be the cheapest any more, or never was.
pub(super) fn book_second_look(agents: &mut Agents, slot: Slot) {
    book_after(agents, slot, SECOND_LOOK_AFTER);
}

fn book_after(agents: &mut Agents, slot: Slot, delay: Duration) {
    let (walker, from) = (agents.id(slot), agents.clock().now().saturating_add(delay));
    agents.second_looks_mut().book(walker, from);
}

/// Starts a few of the searches that are due.
pub(super) fn take_second_looks(agents: &mut Agents) {
    let now = agents.clock().now();
    for _ in 0..SECOND_LOOKS_A_TICK {
        let Some(walker) = agents.second_looks_mut().take_due(now) else { return };
        match agents.find(walker).filter(|&slot| may_look(&agents[slot])) {
            Some(slot) if agents[slot].search_purpose().is_some() => book_second_look(agents, slot),
            Some(slot) => agents.search_for(slot, Purpose::Shortcut),
            None => {}
        }
    }
}

/// Of the rest of an agent's way. A round body that is on `from` has yet to reach its corridor's start.
pub(super) fn cost_from(agent: &Agent, ground: &Ground, from: Cell) -> Cost {
    let weight = ground.weight(from).min(ground.weight(agent.cell())).max(1);
    ground.lattice.distance_between(from, agent.cell()) * weight.into() + agent.corridor().whole_cost()
}

fn is_much_better(new: Cost, old: Cost) -> bool {
    new + MUCH_BETTER.max(Cost(old.0 / MUCH_BETTER_SHARE)) <= old
}

/// Whether walls keep it from its goal.
fn falls_short(agent: &Agent) -> bool {
    agent.assignment().is_some_and(|assignment| assignment.reach() == Reach::Short && assignment.place().is_none())
}

/// Returns whether an agent takes the `route` that it looked for, as `corridor`, in place of a way that costs `old`.
pub(super) fn weigh(agents: &mut Agents, slot: Slot, route: &Route, corridor: &Corridor, old: Cost) -> bool {
    let (agent, now) = (&agents[slot], agents.clock().now());
    let Some(assignment) = agent.assignment() else { return false };
    let end = agent.corridor().destination().unwrap_or(agent.cell());
    let ends_elsewhere = falls_short(agent) && route.end() != end.xy();
    let (cost, is_marching) = (corridor.whole_cost(), assignment.liberty() == Liberty::Marching);
    let is_worth_it = if is_marching { is_much_better(cost, old) } else { cost < old || ends_elsewhere };
    if !is_worth_it {
        return false;
    }
    let since = match assignment.trust() {
        None | Some(Trust::Trying { .. }) => now,
        Some(&Trust::Watching { probation, since, .. }) if now - since >= probation => since,
        Some(&Trust::Watching { probation, since, .. }) => {
            book_after(agents, slot, probation - (now - since));
            return false;
        }
        Some(&Trust::Disappointed { probation }) => {
            // A way that stays open for the whole trip has proved itself.
            let probation = probation.min(agent.time_for(cost));
            set_trust(agents, slot, Trust::Watching { probation, since: now, route: route.clone() });
            book_after(agents, slot, probation);
            return false;
        }
    };
    set_trust(agents, slot, Trust::Trying { since, cost });
    if is_marching {
        let walker = agents.id(slot);
        agents.second_looks_mut().for_marches.push(walker);
    }
    !is_marching
}

/// An agent has had to search again, and has `route` in place of a way that cost `old`.
pub(super) fn note_setback(agents: &mut Agents, slot: Slot, route: &Route, old: Cost) {
    let Some(assignment) = agents[slot].assignment() else { return };
    let has_lost_goal = route.reach() == Reach::Short && assignment.reach() == Reach::Goal;
    if let Some(&Trust::Trying { since, cost }) = assignment.trust()
        && (is_much_better(if agents[slot].is_planned() { old } else { cost }, route.cost) || has_lost_goal)
    {
        let lasted = agents.clock().now() - since;
        set_trust(agents, slot, Trust::Disappointed { probation: lasted.saturating_add(lasted / 2) });
    }
}

fn set_trust(agents: &mut Agents, slot: Slot, trust: Trust) {
    agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.set_trust(Some(trust.clone())));
}
