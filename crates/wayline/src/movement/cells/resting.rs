//! Finds an agent somewhere else to rest when its destination is taken, and lets companions trade their homes.

use super::{
    board::Board,
    patience,
    tuning::{LEEWAY_STEPS, LONGEST_TRADE, NEARLY_THERE},
};
use crate::{
    Grid, PathError, Reach, Revision,
    agents::{Corridor, Slot, lifecycle, routing},
    space::{Cell, Cost, Ground, Spread},
};

/// An agent learns that its destination is another's home when it is next to it, or meets those gathered there.
#[inline]
pub(super) fn finds_destination_taken(board: &Board, slot: Slot, next: Cell) -> bool {
    let corridor = board.agents[slot].corridor();
    let idler = board.claimant(next).filter(|&other| !board.agents[other].has_order());
    if idler.is_none() && corridor.turns().next() != Some(next) {
        return false;
    }
    let Some(end) = corridor.final_end().filter(|&end| end == next || idler.is_some()) else { return false };
    let homes = board.agents.homes();
    homes.owner(end).filter(|&owner| owner != slot).is_some_and(|owner| {
        end == next || idler.is_some_and(|idler| homes.rally_point(idler) == homes.rally_point(owner))
    })
}

/// Sends an agent whose destination is taken to the nearest place that is not.
pub(super) fn settle_nearby(board: &mut Board, grid: &Grid, slot: Slot) {
    if board.is_out_of_patience(slot) {
        return lifecycle::fail(board.agents, board.parts, slot, PathError::Blocked);
    }
    let agent = &board.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let wanted = agent.corridor().end().unwrap_or(agent.cell());
    let rally_point = board.agents.homes().rally_point(slot);
    if let Some(place) =
        routing::free_goal_near(board.agents, grid, slot, wanted, |cell| !board.agents.is_anothers_home(slot, cell))
    {
        return lifecycle::divert(board.agents, board.parts, slot, place, rally_point, Reach::Goal);
    }
    let homes = board.agents.homes();
    let is_in_company = homes.owner(wanted).is_some_and(|owner| homes.rally_point(owner) == rally_point);
    let origin = if is_in_company && ground.is_open(rally_point) { rally_point } else { wanted };
    let is_pursuer = board.agents.targets().is_pursuing(slot);
    let place = free_place_near(board, ground, slot, if is_pursuer { wanted } else { origin }).unwrap_or(agent.cell());
    let promised = agent.assignment().filter(|order| !order.query().is_area()).and_then(|order| order.place());
    lifecycle::divert(
        board.agents,
        board.parts,
        slot,
        place,
        origin,
        promised.map_or(Reach::Short, |place| place.reach),
    );
}

/// Of the free cells that are about the nearest to `origin`, the one on the agent's side.
fn free_place_near(board: &Board, ground: &Ground, slot: Slot, origin: Cell) -> Option<Cell> {
    let mut flood = Spread::new(origin);
    let mut best = None;
    let mut limit = u32::MAX;
    while let Some((cell, steps)) = flood.next(&ground.lattice, routing::exits_round_target(board.agents, ground, slot))
        && steps <= limit
    {
        if !board.agents.is_anothers_home(slot, cell) {
            limit = limit.min(steps + LEEWAY_STEPS);
            let score = ground.lattice.distance_between(board.agents[slot].cell(), cell) + Cost::STRAIGHT * (2 * steps);
            if best.is_none_or(|best| (score, cell) < best) {
                best = Some((score, cell));
            }
        }
    }
    best.map(|(_, cell)| cell)
}

/// Has a member of a group rest near where it is, since the way to its place leads through its own gathering.
pub(super) fn settle_here(board: &mut Board, grid: &Grid, slot: Slot, reach: Reach) {
    let under = board.agents[slot].extent().cells(board.agents[slot].cell(), grid.size());
    let owners: Vec<Slot> = under.filter_map(|cell| board.agents.homes().owner(cell)).collect();
    // Those who are still to come will find other places.
    if owners.iter().all(|&owner| board.agents[owner].has_order()) {
        owners.into_iter().for_each(|owner| board.agents.set_home(owner, None));
    }
    let agent = &board.agents[slot];
    let place = free_place_near(board, grid.ground_for(agent.profile()), slot, agent.cell()).unwrap_or(agent.cell());
    let rally_point = board.agents.homes().rally_point(slot);
    lifecycle::divert(board.agents, board.parts, slot, place, rally_point, reach);
}

/// Lets each companion ahead of an agent take over the farther of their two homes. That makes no way longer in sum,
/// and spares them having to pass each other.
pub(super) fn trade_homes(board: &mut Board, ground: &Ground, mut slot: Slot) {
    for _ in 0..LONGEST_TRADE {
        let Some((dir, next)) = board.next_step(slot) else { break };
        let Some(other) = board.claimant(next).filter(|&other| are_companions(board, slot, other)) else { break };
        let agent = &board.agents[slot];
        let ahead = &board.agents[other];
        let at = agent.cell();
        let is_head_on = board.next_step(other).is_some_and(|(_, cell)| cell == at);
        let goes_farther = agent.corridor().cost() > ahead.corridor().cost() + ground.step_cost(dir, next);
        if ahead.cell() != next || !ground.exits(at).has(dir) || !(is_head_on || goes_farther) {
            break;
        }
        let mut onward = agent.corridor().clone();
        onward.follow(ground, at, dir);
        let mut back = ahead.corridor().clone();
        back.follow(ground, next, dir.opposite());
        let inspected = board.parts.inspected[slot].earlier(board.parts.inspected[other]);
        let [own_home, other_home] = [slot, other].map(|slot| board.agents.homes().of(slot));
        let [own_progress, other_progress] = [slot, other].map(|slot| board.parts.progress[slot]);
        board.parts.progress[slot].note_trade(other_progress, back.cost());
        board.parts.progress[other].note_trade(own_progress, onward.cost());
        patience::share_gains(board, other, slot);
        rehome(board, slot, other_home, back, inspected);
        rehome(board, other, own_home, onward, inspected);
        slot = other;
    }
}

fn rehome(board: &mut Board, slot: Slot, home: Option<Cell>, corridor: Corridor, inspected: Revision) {
    board.agents.move_home(slot, home);
    if !board.agents[slot].has_order() && board.agents[slot].corridor().is_empty() {
        board.parts.progress[slot].join_queue(board.agents.clock());
    }
    *board.agents[slot].corridor_mut() = corridor;
    board.agents[slot].end_search();
    board.parts.inspected[slot] = inspected;
    board.parts.waiting[slot].end();
    board.parts.wake(board.agents, slot);
    lifecycle::arrive_if_there(board.agents, board.parts, slot);
}

/// Whether both have places at one gathering, and `other` is at it or nearly.
pub(super) fn are_companions(board: &Board, slot: Slot, other: Slot) -> bool {
    let agents = &*board.agents;
    let can_trade = |slot: Slot| {
        let agent = &agents[slot];
        agent.is_planned()
            && !agent.corridor().leads_to_link()
            && agents.homes().of(slot) == Some(agent.corridor().end().unwrap_or(agent.cell()))
    };
    // One that was sent to within a range must not be traded out of it, nor into it without being told.
    let is_indifferent = |whose: Slot| {
        let query = agents.latest_assignment(whose).map(|order| order.query()).filter(|query| query.is_area());
        let is_met =
            |slot| query.zip(agents.homes().of(slot)).map(|(query, home)| query.is_met_on(agents.lattice(), home));
        is_met(slot) == is_met(other)
    };
    // One that others gather round keeps its place.
    let is_at_centre = |slot| agents.homes().of(slot) == Some(agents.homes().rally_point(slot));
    // So does one that has waited for its turn there.
    let has_its_turn = |slot| {
        is_at_centre(slot)
            && !agents[slot].is_large()
            && agents[slot].assignment().is_some_and(|order| order.place().is_none())
    };
    let kind_of_order = |slot| {
        (
            agents.targets().is_pursuing(slot),
            agents.latest_assignment(slot).is_some_and(|order| order.query().is_area()),
        )
    };
    agents.homes().rally_point(other) == agents.homes().rally_point(slot)
        && (!agents[other].has_order() || agents[other].corridor().cost() < NEARLY_THERE)
        && agents[other].makes_way_for(&agents[slot])
        && agents[other].profile() == agents[slot].profile()
        && !has_its_turn(slot)
        && !has_its_turn(other)
        && can_trade(slot)
        && can_trade(other)
        && is_indifferent(slot)
        && is_indifferent(other)
        && (kind_of_order(slot) == kind_of_order(other) || !(is_at_centre(slot) || is_at_centre(other)))
}
