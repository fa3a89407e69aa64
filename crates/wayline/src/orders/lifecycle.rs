//! An order's life, whatever its kind: begun, restarted, and carried out or given up.
//!
//! Invariant: an order ends in one `Arrived` or one `Failed`, unless it is halted or replaced.

use crate::{
    PathError, PathQuery, Reach,
    agents::{Agents, Assignment, Notice, Slot},
    motors::{Change, Motors},
    space::Cell,
};
use glam::UVec2;

/// Gives an agent this query in place of any other. The caller finds it a route.
pub(super) fn begin(agents: &mut Agents, motors: &mut Motors, slot: Slot, query: PathQuery) {
    motors.interrupt(agents, slot);
    agents.set_reserved_goal(slot, None);
    let rally_point = agents.lattice().cell(query.aim().as_uvec2()).unwrap_or(agents[slot].cell());
    agents.set_rally_point(slot, rally_point);
    let query = query.leaving_walls().with_profile(agents[slot].profile());
    let assignment = Assignment::new(query, agents.revision());
    agents[slot].assign(Some(assignment));
    agents.set_fulfilled(slot, None);
    motors.note(agents, slot, Change::Ordered);
}

/// Fails the order of an agent that could not carry one out.
pub(crate) fn check_traits(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    if agents[slot].has_order()
        && let Err(error) =
            motors.of(agents, slot).check_traits(agents[slot].traits()).and(agents[slot].traits().check_mass())
    {
        fail(agents, motors, slot, error);
    }
}

/// Forgets all that was reckoned from an agent's old cell.
pub(crate) fn restart(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    if let Some(assignment) = agents[slot].assignment() {
        let place = assignment.place().map(|place| place.cell);
        agents[slot].drop_corridor();
        agents.set_reserved_goal(slot, place.filter(|&place| !agents.is_reserved_by_other(slot, place)));
        // A search that has not begun keeps its turn, and will start from the new cell.
        if !agents[slot].is_searching() || agents[slot].is_search_paused() {
            agents.ask_for_route(slot);
        }
    } else {
        rest(agents, motors, slot);
    }
    agents.evacuees_mut().suspect(slot);
    motors.note(agents, slot, Change::Restarted);
}

/// Drops an agent's corridor, and asks for another.
pub(crate) fn plan_afresh(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    agents[slot].drop_corridor();
    agents.ask_for_route(slot);
    motors.note(agents, slot, Change::CorridorDropped);
}

/// Sends an agent to a place of its own instead of its goal.
pub(crate) fn divert(
    agents: &mut Agents,
    motors: &mut Motors,
    slot: Slot,
    place: Cell,
    rally_point: Cell,
    reach: Reach,
) {
    agents.promise_place(slot, place, rally_point, reach);
    plan_afresh(agents, motors, slot);
}

/// Makes an agent's cell its reserved goal, with no corridor and no assignment.
pub(crate) fn rest(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    motors.interrupt(agents, slot);
    let cell = agents[slot].cell();
    agents[slot].assign(None);
    agents.set_fulfilled(slot, None);
    agents.set_rally_point(slot, cell);
    agents.set_reserved_goal(slot, Some(cell));
    motors.note(agents, slot, Change::Rested);
}

/// Ends any order without a notice.
pub(crate) fn halt(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    agents.end_standing_order(slot);
    if agents[slot].has_order() {
        rest(agents, motors, slot);
    }
}

/// An agent with no order was only on its way back to its reserved goal. It stays where it is, and nobody hears of it.
pub(crate) fn fail(agents: &mut Agents, motors: &mut Motors, slot: Slot, error: PathError) {
    use PathError::{Blocked, GoalBlocked, StartBlocked, Unreachable};
    let only_ends_stroll =
        agents.wanderers().has(slot) && matches!(error, Blocked | GoalBlocked | StartBlocked | Unreachable);
    if agents[slot].has_order() && !only_ends_stroll {
        agents.notify(slot, Notice::Failed(error));
        agents.end_standing_order(slot);
    }
    rest(agents, motors, slot);
}

#[inline]
pub(crate) fn arrive_if_there(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    if !agents[slot].is_planned() || !motors.of(agents, slot).is_at_destination(agents, slot) {
        return;
    }
    if agents[slot].has_order() && agents.is_reserved_by_other(slot, agents[slot].cell()) {
        return motors.note(agents, slot, Change::DestinationTaken);
    }
    arrive(agents, motors, slot);
}

/// Ends an agent's route on its cell.
pub(crate) fn arrive(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    let Some(reach) = agents[slot].assignment().map(Assignment::reach) else {
        agents[slot].end_search();
        return;
    };
    let cell = agents[slot].cell();
    let Some(assignment) = agents[slot].assign(None) else { return };
    let lattice = *agents.lattice();
    let query = assignment.query();
    let is_near =
        |target: &[UVec2]| !query.is_demanding() && query.clone().ending_on_any(target).is_met_on(&lattice, cell);
    let is_displaced = assignment.place().is_some()
        && assignment.allowance().is_none()
        && query.is_area()
        && !query.is_met_on(&lattice, cell);
    let reach = if is_displaced { Reach::Short } else { reach };
    let goes_on = agents.targets_mut().goes_on(slot, is_near, is_displaced);
    agents.notify(slot, if goes_on { Notice::RouteEnded } else { Notice::Arrived(cell.xy(), reach) });
    agents.set_reserved_goal(slot, Some(cell));
    agents.set_fulfilled(slot, Some(assignment));
    motors.note(agents, slot, Change::Rested);
}
