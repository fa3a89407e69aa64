//! Orders of a single step: onto a free cell, or in exchange with a neighbour.

use super::{lifecycle, routing};
use crate::{
    Grid, PathError, PathQuery, Route,
    agents::{Agents, Body, Slot, Ticket, WalkerId},
    motors::Motors,
    space::Cell,
};

/// Two agents that are to change places, each with the other's cell.
pub(crate) struct Exchange(pub(crate) [(Slot, Cell); 2]);

/// Each with the one that it swaps with, if any.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Steps(Vec<(Ticket, Option<WalkerId>)>);

impl Steps {
    pub(super) fn call(&mut self, ticket: Ticket, partner: Option<WalkerId>) {
        self.0.push((ticket, partner));
    }

    pub(super) fn take(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid) -> Vec<Exchange> {
        let mut exchanges = Vec::<Exchange>::new();
        self.0.retain(|&(ticket @ Ticket { slot, .. }, partner)| {
            let outcome = match partner.map(|partner| agents.find(partner)) {
                _ if !agents.is_valid(ticket) => Ok(()),
                None => step(agents, motors, grid, slot),
                Some(None) => Err(PathError::TargetLost),
                Some(Some(other)) => match cells_to_swap(agents, motors, grid, slot, other) {
                    Ok(_) if exchanges.iter().any(|Exchange(pair)| pair[1].0 == other) => Err(PathError::Blocked),
                    // A step that has begun ends first.
                    Ok(_) if [slot, other].iter().any(|&own| motors.of(agents, own).is_in_mid_step(agents, own)) => {
                        return true;
                    }
                    Ok([own, theirs]) => {
                        let point = motors.state(agents, other).position;
                        lifecycle::begin(agents, motors, slot, PathQuery::new(own.xy(), theirs.xy()));
                        let point = agents[slot].stops_anywhere().then_some(point);
                        agents[slot].assignment_mut().into_iter().for_each(|assignment| assignment.set_point(point));
                        exchanges.push(Exchange([(slot, theirs), (other, own)]));
                        Ok(())
                    }
                    Err(error) => Err(error),
                },
            };
            outcome.unwrap_or_else(|error| lifecycle::fail(agents, motors, slot, error));
            false
        });
        exchanges
    }
}

fn has_step(agents: &Agents, grid: &Grid, slot: Slot, [from, to]: [Cell; 2]) -> bool {
    let ground = grid.ground_for(agents[slot].profile());
    from == to || ground.steps(from).any(|dir| ground.lattice.step(from, dir) == to)
}

fn step(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot) -> Result<(), PathError> {
    let (from, ground) = (agents[slot].cell(), grid.ground_for(agents[slot].profile()));
    let to = agents[slot].assignment().and_then(|assignment| grid.existing(assignment.query().goal.as_uvec2()));
    let route = to.filter(|&to| has_step(agents, grid, slot, [from, to])).and_then(|to| {
        let cost = ground.walk(from, [to])?;
        Some((to, Route::through(&ground.lattice, from, [to].into_iter(), cost)))
    });
    let Some((to, route)) = route else {
        agents.notify_of_bump(slot, None);
        return Err(if to.is_some() { PathError::GoalBlocked } else { PathError::GoalOutside });
    };
    if agents[slot].traits().body() != Body::Ghost && agents.is_reserved_by_other(slot, to) {
        let mut owners =
            agents[slot].extent().cells(to, grid.size()).filter_map(|cell| agents.reserved_goals().owner(cell));
        let other = owners.find(|&owner| owner != slot);
        agents.notify_of_bump(slot, other);
        return Err(PathError::Blocked);
    }
    agents.set_reserved_goal(slot, Some(to));
    routing::accept(agents, motors, grid, slot, route);
    Ok(())
}

/// The agent's cell and the other's, if they may change places.
fn cells_to_swap(
    agents: &Agents,
    motors: &Motors,
    grid: &Grid,
    slot: Slot,
    other: Slot,
) -> Result<[Cell; 2], PathError> {
    let [here, there] = [slot, other].map(|own| motors.own_cell(agents, own));
    let is_fit = |own: Slot, way: [Cell; 2]| {
        let agent = &agents[own];
        let has_door = || grid.barrier_ahead(agent.profile(), way[0], grid.lattice().heading(way[0], way[1])).is_some();
        agent.traits().body() != Body::Ghost
            && !agent.is_large()
            && !agent.is_frozen()
            && has_step(agents, grid, own, way)
            && (here == there || !has_door())
    };
    let may_swap =
        slot != other && !agents[other].has_order() && is_fit(slot, [here, there]) && is_fit(other, [there, here]);
    may_swap.then_some([here, there]).ok_or(PathError::Blocked)
}
