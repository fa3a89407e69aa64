//! Keeps agents aimed at targets that move.

use super::{
    Seekers, escorts, lifecycle,
    melee::{self, Approach},
    ranges,
    tuning::{BAND_MARGIN, FOLLOWER_SLACK, SAFETY_MARGIN, TARGET_DRIFT, THREAT_DRIFT, TICKS_BETWEEN_TRIES},
};
use crate::{
    Grid, PathError, PathQuery, Reach,
    agents::{
        Activity, Agents, Assignment, Chase, Ending, Footing, Intent, Lines, Notice, Pursuer, Slot, Spacing, Target,
        TargetId, WalkerState,
    },
    limits::MAX_FLIGHT,
    motors::Motors,
    search::is_safe,
};
use glam::{UVec2, Vec2};
use std::collections::BTreeMap;

/// Sends each pursuer after its target again, if that has moved far enough to matter.
pub(super) fn retarget(agents: &mut Agents, motors: &mut Motors, grid: &Grid, seekers: &mut Seekers) {
    let mut packs = BTreeMap::<TargetId, Vec<Slot>>::new();
    agents.targets_mut().forget_unpursued();
    let pursuers: Vec<Slot> = agents.targets_mut().pursuers().collect();
    seekers.escorts.give_stations(agents, motors);
    seekers.surrounding.spread(agents, motors, &pursuers);
    for slot in pursuers {
        if melee::dozes(agents, slot) {
            continue;
        }
        let state = motors.state(agents, slot);
        match agents.targets_mut().pursuit_of(slot) {
            None => continue,
            Some((_, None)) => give_up(agents, motors, slot, PathError::TargetLost),
            Some((pursuer, Some(target))) if target.cells().is_empty() && pursuer.intent != Intent::Flee => {
                give_up(agents, motors, slot, PathError::GoalOutside)
            }
            Some(_) => {
                if let Some(id) = keep_after(agents, motors, grid, seekers, slot, &state) {
                    packs.entry(id).or_default().push(slot);
                }
            }
        }
    }
    // The targets' ids may differ between peers in lock-step.
    let mut packs: Vec<Vec<Slot>> = packs.into_values().collect();
    packs.sort_unstable_by_key(|pack| pack[0]);
    packs.iter().for_each(|pack| seekers.hordes.call(agents, pack));
}

/// Returns its target, if the pursuer needs a route that others may share.
fn keep_after(
    agents: &mut Agents,
    motors: &mut Motors,
    grid: &Grid,
    seekers: &mut Seekers,
    slot: Slot,
    state: &WalkerState,
) -> Option<TargetId> {
    reconsider_if_shut_out(agents, slot);
    escorts::keep_band(agents, grid, slot);
    escorts::move_station(agents, grid, slot);
    if rests_in_safety(agents, grid, slot, state.cell) {
        ranges::set_footing(agents, motors, slot, Footing::InRange);
        return None;
    }
    let closes_in = match seekers.melee.steer(agents, motors, grid, slot, state) {
        Approach::TakenOver => return None,
        Approach::Charging => true,
        Approach::NotItsConcern => {
            ranges::note_footing(agents, motors, grid, slot, state);
            false
        }
    };
    let (pursuer, target) = agents.targets().pursuit(slot)?;
    let (target, agent) = (pursuer.place().unwrap_or(target), &agents[slot]);
    let is_waiting = state.activity == Activity::Planning || agent.corridor().is_guess();
    let has_band =
        pursuer.intent != Intent::Flee && pursuer.needs_own_place() && !closes_in && pursuer.place().is_none();
    let is_moving = agents.targets().velocity_of(pursuer.target) != Vec2::ZERO;
    let needs_route = match pursuer.chase {
        Chase::Resting
            if has_band && agent.footing() != Footing::OutOfRange && pursuer.manner.spacing == Spacing::OwnSide =>
        {
            false
        }
        Chase::OnTarget | Chase::Outdated
            if has_band && is_moving && !is_waiting && has_lost_band(agents, grid, slot) =>
        {
            true
        }
        _ => needs_new_route(pursuer, target, (!is_waiting).then_some(state.cell), agent.lines()),
    };
    if !needs_route {
        let has_moved = !pursuer.aim.as_ref().is_some_and(|aim| aim.covers_same_cells(target));
        match pursuer.chase {
            Chase::Queued => seekers.attack_slots.note_waiting(agents, slot),
            Chase::OnTarget if has_moved => agents.targets_mut().pursuit_of(slot)?.0.chase = Chase::Outdated,
            _ => {}
        }
        return None;
    }
    let query = if let Some(place) = pursuer.place().and_then(|place| grid.lattice().cell(place.cells()[0])) {
        pursuer.query.clone().ending_on(place).within(0.0)
    } else if closes_in {
        melee::query_to_charge(grid, pursuer, target)
    } else {
        with_margins(ranges::on_cells(grid, pursuer), pursuer, is_moving)
    };
    let query = if has_band {
        query.ending_on_any(&target.cells_covered(grid.lattice()))
    } else {
        query.ending_on_any(target.cells())
    };
    let (aim, ground) = (target.clone(), agents.revision());
    let (pursuer, _) = agents.targets_mut().pursuit_of(slot)?;
    (pursuer.aim, pursuer.chase, pursuer.ground) = (Some(aim), Chase::OnTarget, Some(ground));
    let (id, intent) = (pursuer.target, pursuer.intent);
    let allowance = agents.latest_assignment(slot).and_then(|assignment| assignment.allowance().cloned());
    lifecycle::begin(agents, motors, slot, query);
    if let Some((assignment, allowance)) = agents[slot].assignment_mut().zip(allowance) {
        assignment.set_allowance(allowance);
    }
    if intent == Intent::Flee {
        seekers.flights.call(agents, slot);
    } else if has_band {
        seekers.attack_slots.call(agents, slot);
    }
    lifecycle::check_traits(agents, motors, slot);
    (intent != Intent::Flee && !has_band).then_some(id)
}

/// Whether the attack slot that a pursuer is bound for is no longer in range.
fn has_lost_band(agents: &Agents, grid: &Grid, slot: Slot) -> bool {
    let place = agents[slot].assignment().and_then(Assignment::place).filter(|place| place.reach == Reach::Goal);
    let is_due = (agents.clock().tick() + u64::from(slot.0)).is_multiple_of(TICKS_BETWEEN_TRIES / 4);
    place.zip(agents.targets().pursuit(slot)).is_some_and(|(place, (pursuer, target))| {
        is_due
            && !ranges::is_met_on(
                grid,
                ranges::on_cells(grid, pursuer).with_profile(agents[slot].profile()),
                target,
                place.cell,
            )
    })
}

/// A query that leaves a pursuer some slack, so that it need not set off at each step of its target.
fn with_margins(query: PathQuery, pursuer: &Pursuer, is_moving: bool) -> PathQuery {
    let (least, most) = (query.least_range(), query.range());
    match (pursuer.intent, pursuer.ending) {
        (Intent::Flee, Ending::Never) if least > 0.0 && least < MAX_FLIGHT => {
            query.at_least((least + SAFETY_MARGIN).min(MAX_FLIGHT))
        }
        (Intent::Approach | Intent::TakeTurns, Ending::Never) if is_moving && least > 0.0 && most - least >= 2.0 => {
            let margin = ((most - least) * BAND_MARGIN).min((most - least - 1.0) / 2.0).min(SAFETY_MARGIN);
            query.at_least(least + margin).within(most - margin)
        }
        _ => query,
    }
}

/// A follower that rests as near as it could get tries again once the ground, or what it can cross, has changed.
fn reconsider_if_shut_out(agents: &mut Agents, slot: Slot) {
    if !(agents.clock().tick() + u64::from(slot.0)).is_multiple_of(TICKS_BETWEEN_TRIES) {
        return;
    }
    // A new profile or a teleport has it forget its order.
    let order = agents.latest_assignment(slot);
    let fell_short = order.and_then(Assignment::route).is_some_and(|route| route.reach() == Reach::Short);
    let (ground, is_forgotten) = (agents.revision(), order.is_none());
    if let Some((pursuer, _)) = agents.targets_mut().pursuit_of(slot)
        && pursuer.chase == Chase::Resting
        && (is_forgotten || (fell_short && pursuer.ground != Some(ground)))
    {
        pursuer.chase = Chase::Unaimed;
    }
}

/// A follower at rest has no assignment, but its order must still end with a notice.
fn give_up(agents: &mut Agents, motors: &mut Motors, slot: Slot, error: PathError) {
    agents.notify(slot, Notice::Failed(error));
    lifecycle::halt(agents, motors, slot);
}

/// `cell` is where the pursuer is, unless it still waits for a route.
fn needs_new_route(pursuer: &Pursuer, target: &Target, cell: Option<UVec2>, lines: Lines) -> bool {
    let Some(aim) = &pursuer.aim else { return true };
    let distance = |from: UVec2| from.as_vec2().distance(target.cells()[0].as_vec2());
    match pursuer.chase {
        Chase::Unaimed => true,
        // If it is pushed aside, it comes back as any idle agent does.
        Chase::Resting => {
            !aim.covers_same_cells(target) || (lines == Lines::Any && target.shift_from(aim) > FOLLOWER_SLACK)
        }
        // A new search would go to the back of the queue, so a restless target could starve it.
        _ if cell.is_none() => false,
        _ if pursuer.intent == Intent::Flee => {
            let has_moved = |(old, new): (&UVec2, &UVec2)| old.chebyshev_distance(*new) > THREAT_DRIFT;
            aim.cells().len() != target.cells().len() || aim.cells().iter().zip(target.cells()).any(has_moved)
        }
        _ => cell.is_some_and(|cell| distance(aim.cells()[0]) > distance(cell) * TARGET_DRIFT),
    }
}

/// Whether an agent keeps away from threats, and has no need to move.
fn rests_in_safety(agents: &Agents, grid: &Grid, slot: Slot, cell: UVec2) -> bool {
    agents.targets().wary(slot).is_some_and(|(query, threats)| {
        let query = query.clone().with_profile(agents[slot].profile()).starting_on(cell);
        is_safe(grid, &query.ending_on_any(threats.cells()))
    })
}
