//! Keeps agents aimed at targets that move.

use super::{
    Seekers, lifecycle,
    tuning::{FOLLOWER_SLACK, SAFETY_MARGIN, TARGET_DRIFT, THREAT_DRIFT, TICKS_BETWEEN_TRIES},
};
use crate::{
    Grid, PathError, PathQuery, Reach,
    agents::{Activity, Agents, Assignment, Chase, Ending, Intent, Lines, Notice, Pursuer, Slot, Target, TargetId},
    limits::MAX_FLIGHT,
    motors::Motors,
    search::is_safe,
};
use glam::UVec2;
use std::collections::BTreeMap;

/// Sends each pursuer after its target again, if that has moved far enough to matter.
pub(super) fn retarget(agents: &mut Agents, motors: &mut Motors, grid: &Grid, seekers: &mut Seekers) {
    let mut packs = BTreeMap::<TargetId, Vec<Slot>>::new();
    agents.targets_mut().forget_unpursued();
    let pursuers: Vec<Slot> = agents.targets_mut().pursuers().collect();
    for slot in pursuers {
        let state = motors.state(agents, slot);
        let is_waiting = state.activity == Activity::Planning || agents[slot].corridor().is_guess();
        let (lines, lattice) = (agents[slot].lines(), *agents.lattice());
        reconsider_if_shut_out(agents, slot);
        if rests_in_safety(agents, grid, slot, state.cell) {
            continue;
        }
        let ground = agents.revision();
        let Some((pursuer, target)) = agents.targets_mut().pursuit_of(slot) else { continue };
        match target {
            None => give_up(agents, motors, slot, PathError::TargetLost),
            Some(target) if target.cells().is_empty() && pursuer.intent != Intent::Flee => {
                give_up(agents, motors, slot, PathError::GoalOutside)
            }
            Some(target) if needs_new_route(pursuer, target, (!is_waiting).then_some(state.cell), lines) => {
                pursuer.aim = Some(target.clone());
                pursuer.chase = Chase::OnTarget;
                pursuer.ground = Some(ground);
                let (id, intent) = (pursuer.target, pursuer.intent);
                let needs_attack_slot = intent == Intent::TakeTurns || pursuer.query.is_demanding();
                let query = with_safety_margin(pursuer);
                let query = if needs_attack_slot {
                    query.ending_on_any(&target.cells_covered(&lattice))
                } else {
                    query.ending_on_any(target.cells())
                };
                let allowance = agents.latest_assignment(slot).and_then(|assignment| assignment.allowance().cloned());
                lifecycle::begin(agents, motors, slot, query);
                if let Some((assignment, allowance)) = agents[slot].assignment_mut().zip(allowance) {
                    assignment.set_allowance(allowance);
                }
                if intent == Intent::Flee {
                    seekers.flights.call(agents, slot);
                } else if needs_attack_slot {
                    seekers.attack_slots.call(agents, slot);
                } else {
                    packs.entry(id).or_default().push(slot);
                }
                lifecycle::check_traits(agents, motors, slot);
            }
            Some(_) if pursuer.chase == Chase::Queued => seekers.attack_slots.note_waiting(agents, slot),
            Some(target) if !pursuer.aim.as_ref().is_some_and(|aim| aim.covers_same_cells(target)) => {
                pursuer.chase = Chase::Outdated
            }
            Some(_) => {}
        }
    }
    // The targets' ids may differ between peers in lock-step.
    let mut packs: Vec<Vec<Slot>> = packs.into_values().collect();
    packs.sort_unstable_by_key(|pack| pack[0]);
    packs.iter().for_each(|pack| seekers.hordes.call(agents, pack));
}

/// The query that a pursuer's routes are for.
fn with_safety_margin(pursuer: &Pursuer) -> PathQuery {
    let (query, least) = (pursuer.query.clone(), pursuer.query.least_range());
    let keeps_away = (pursuer.intent, pursuer.ending) == (Intent::Flee, Ending::Never);
    if keeps_away && least > 0.0 && least < MAX_FLIGHT {
        query.at_least((least + SAFETY_MARGIN).min(MAX_FLIGHT))
    } else {
        query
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
