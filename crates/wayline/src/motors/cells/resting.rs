//! Finds an agent somewhere else to rest when its destination is taken, and lets companions trade their reserved goals.

use super::{
    context::StepContext,
    patience,
    tuning::{LEEWAY_STEPS, LONGEST_TRADE, NEARLY_THERE},
};
use crate::{
    Grid, Reach, Revision,
    agents::{Corridor, Effect, Slot, Spacing},
    following::{goals, timeouts},
    space::{Cell, Cost, Ground, Spread},
};

/// An agent learns that its destination is another's reserved goal when it is next to it, or meets those gathered
/// there.
#[inline]
pub(super) fn finds_destination_taken(context: &StepContext, slot: Slot, next: Cell) -> bool {
    let corridor = context.agents[slot].corridor();
    let idler = context.claimant(next).filter(|&other| !context.agents[other].has_order());
    if idler.is_none() && corridor.turns().next() != Some(next) {
        return false;
    }
    let Some(end) = corridor.final_end().filter(|&end| end == next || idler.is_some()) else { return false };
    let reserved_goals = context.agents.reserved_goals();
    reserved_goals.owner(end).filter(|&owner| owner != slot).is_some_and(|owner| {
        end == next || idler.is_some_and(|idler| reserved_goals.rally_point(idler) == reserved_goals.rally_point(owner))
    })
}

/// Sends an agent whose destination is taken to the nearest place that is not.
pub(super) fn settle_nearby(context: &mut StepContext, grid: &Grid, slot: Slot) {
    if context.is_out_of_patience(slot) {
        return timeouts::give_up(&mut context.agents, slot, &mut context.store.trips[slot].progress);
    }
    let wanted = context.agents[slot].corridor().end().unwrap_or(context.agents[slot].cell());
    if take_from_lighter(context, slot, wanted) {
        return;
    }
    let agent = &context.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let rally_point = context.agents.reserved_goals().rally_point(slot);
    if let Some(place) = goals::free_goal_near(&context.agents, grid, slot, wanted, |cell| {
        !context.agents.is_reserved_by_other(slot, cell)
    }) {
        return goals::divert(&mut context.agents, slot, place, rally_point, Reach::Goal);
    }
    let reserved_goals = context.agents.reserved_goals();
    let is_in_company =
        reserved_goals.owner(wanted).is_some_and(|owner| reserved_goals.rally_point(owner) == rally_point);
    let origin = if is_in_company && ground.is_open(rally_point) { rally_point } else { wanted };
    let is_pursuer = context.agents.targets().is_pursuing(slot);
    let place =
        free_place_near(context, ground, slot, if is_pursuer { wanted } else { origin }).unwrap_or(agent.cell());
    let promised = agent.assignment().filter(|order| !order.query().is_area()).and_then(|order| order.place());
    goals::divert(&mut context.agents, slot, place, origin, promised.map_or(Reach::Short, |place| place.reach));
}

/// An agent takes its destination from followers that it outweighs, who look for other places. Returns whether it has.
fn take_from_lighter(context: &mut StepContext, slot: Slot, wanted: Cell) -> bool {
    let (agents, agent) = (&*context.agents, &context.agents[slot]);
    let under = agent.extent().cells(wanted, agents.lattice().size);
    let owners: Vec<Slot> =
        under.filter_map(|cell| agents.reserved_goals().owner(cell)).filter(|&owner| owner != slot).collect();
    let gives_way = |&owner: &Slot| {
        agent.outweighs(&agents[owner]) && agents[owner].makes_way_for(agent) && agents.targets().is_following(owner)
    };
    if owners.is_empty() || !agent.has_order() || !owners.iter().all(gives_way) {
        return false;
    }
    for owner in owners {
        context.agents.set_reserved_goal(owner, None);
        context.agents.ask(owner, Effect::Displace);
    }
    context.agents.set_reserved_goal(slot, Some(wanted));
    context.agents.ask(slot, Effect::ArriveIfThere);
    true
}

/// Of the free cells that are about the nearest to `origin`, the one on the agent's side.
fn free_place_near(context: &StepContext, ground: &Ground, slot: Slot, origin: Cell) -> Option<Cell> {
    let mut flood = Spread::new(origin);
    let mut best = None;
    let mut limit = u32::MAX;
    while let Some((cell, steps)) =
        flood.next(&ground.lattice, goals::exits_round_target(&context.agents, ground, slot))
        && steps <= limit
    {
        if !context.agents.is_reserved_by_other(slot, cell) {
            limit = limit.min(steps + LEEWAY_STEPS);
            let score =
                ground.lattice.distance_between(context.agents[slot].cell(), cell) + Cost::STRAIGHT * (2 * steps);
            if best.is_none_or(|best| (score, cell) < best) {
                best = Some((score, cell));
            }
        }
    }
    best.map(|(_, cell)| cell)
}

/// Has a member of a group rest near where it is, since the way to its place leads through its own gathering.
pub(super) fn settle_here(context: &mut StepContext, grid: &Grid, slot: Slot, reach: Reach) {
    let under = context.agents[slot].extent().cells(context.agents[slot].cell(), grid.size());
    let owners: Vec<Slot> = under.filter_map(|cell| context.agents.reserved_goals().owner(cell)).collect();
    // Those who are still to come will find other places.
    if owners.iter().all(|&owner| context.agents[owner].has_order()) {
        owners.into_iter().for_each(|owner| context.agents.set_reserved_goal(owner, None));
    }
    let agent = &context.agents[slot];
    let place = free_place_near(context, grid.ground_for(agent.profile()), slot, agent.cell()).unwrap_or(agent.cell());
    let rally_point = context.agents.reserved_goals().rally_point(slot);
    goals::divert(&mut context.agents, slot, place, rally_point, reach);
}

/// Lets each companion ahead of an agent take over the farther of their two reserved goals. That makes no way longer in
/// sum, and spares them having to pass each other.
pub(super) fn trade_reserved_goals(context: &mut StepContext, ground: &Ground, mut slot: Slot) {
    for _ in 0..LONGEST_TRADE {
        let Some((dir, next)) = context.next_step(slot) else { break };
        let Some(other) = context.claimant(next).filter(|&other| are_companions(context, slot, other)) else { break };
        let agent = &context.agents[slot];
        let ahead = &context.agents[other];
        let at = agent.cell();
        let is_head_on = context.next_step(other).is_some_and(|(_, cell)| cell == at);
        let goes_farther = agent.corridor().cost() > ahead.corridor().cost() + ground.step_cost(dir, next);
        if ahead.cell() != next || !ground.exits(at).has(dir) || !(is_head_on || goes_farther) {
            break;
        }
        let mut onward = agent.corridor().clone();
        onward.follow(ground, at, dir);
        let mut back = ahead.corridor().clone();
        back.follow(ground, next, dir.opposite());
        let inspected = context.agents.validated(slot).earlier(context.agents.validated(other));
        let [own_reserved_goal, other_reserved_goal] =
            [slot, other].map(|slot| context.agents.reserved_goals().of(slot));
        let [own_progress, other_progress] = [slot, other].map(|slot| context.store.trips[slot]);
        context.store.trips[slot].note_trade(other_progress, back.cost());
        context.store.trips[other].note_trade(own_progress, onward.cost());
        patience::share_progress(context, other, slot);
        rehome(context, slot, other_reserved_goal, back, inspected);
        rehome(context, other, own_reserved_goal, onward, inspected);
        slot = other;
    }
}

fn rehome(context: &mut StepContext, slot: Slot, reserved_goal: Option<Cell>, corridor: Corridor, inspected: Revision) {
    if !context.agents[slot].has_order() && context.agents[slot].corridor().is_empty() {
        context.store.trips[slot].join_queue(context.agents.clock());
    }
    context.agents.take_over(slot, reserved_goal, corridor, inspected);
    context.store.waiting[slot].end();
    context.store.wake(&mut context.agents, slot);
    context.agents.ask(slot, Effect::ArriveIfThere);
}

/// Whether both have places at one gathering, and `other` is at it or nearly.
pub(super) fn are_companions(context: &StepContext, slot: Slot, other: Slot) -> bool {
    let agents = &*context.agents;
    let can_trade = |slot: Slot| {
        let agent = &agents[slot];
        agent.is_planned()
            && !agent.corridor().leads_to_link()
            && agents.reserved_goals().of(slot) == Some(agent.corridor().end().unwrap_or(agent.cell()))
    };
    // One that was sent to within a range must not be traded out of it, nor into it without being told.
    let is_indifferent = |whose: Slot| {
        let query = agents.latest_assignment(whose).map(|order| order.query()).filter(|query| query.is_area());
        let is_met = |slot| {
            query
                .zip(agents.reserved_goals().of(slot))
                .map(|(query, reserved_goal)| query.is_met_on(agents.lattice(), reserved_goal))
        };
        is_met(slot) == is_met(other)
    };
    // One that others gather round keeps its place.
    let is_at_centre = |slot| agents.reserved_goals().of(slot) == Some(agents.reserved_goals().rally_point(slot));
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
    agents.reserved_goals().rally_point(other) == agents.reserved_goals().rally_point(slot)
        && (!agents[other].has_order() || agents[other].corridor().cost() < NEARLY_THERE)
        && agents[other].makes_way_for(&agents[slot])
        && agents[other].profile() == agents[slot].profile()
        && agents[other].traits().formation_rank() == agents[slot].traits().formation_rank()
        && !agents
            .targets()
            .pursuit(slot)
            .is_some_and(|(own, _)| own.station.is_some() || own.manner.spacing != Spacing::OwnSide)
        && !has_its_turn(slot)
        && !has_its_turn(other)
        && can_trade(slot)
        && can_trade(other)
        && is_indifferent(slot)
        && is_indifferent(other)
        && (kind_of_order(slot) == kind_of_order(other) || !(is_at_centre(slot) || is_at_centre(other)))
}
