//! Solid agents that are set down between two centres, as when a save is restored or a grid replaced.
//!
//! Two such agents can be nearest to one cell, and gliding would take them through each other. So each finishes the
//! step that it seems to be taking. Invariant: agents whose steps share a cell go the same way along their file.

use super::{
    context::StepContext,
    motion::{Motion, Step, StepPhase},
    tuning::{LEAST_GAP, NEAR_ENOUGH},
};
use crate::{
    Grid,
    agents::{Presence, Slot},
    space::{Cell, CellMap, Dir},
};
use glam::Vec2;
use smallvec::SmallVec;
use std::collections::VecDeque;

/// The two cells that a waiting newcomer stands between, the nearer first. Furniture stays on its one cell.
pub(super) fn ends_of(context: &StepContext, grid: &Grid, slot: Slot) -> Option<[Cell; 2]> {
    let walker = context.walker(slot);
    if walker.presence() != Presence::Pending || walker.is_standing() || (walker.is_frozen() && !walker.has_order()) {
        return None;
    }
    let lattice = context.lattice();
    let position = walker.position(lattice);
    let ground = grid.ground_for(walker.profile());
    let is_on_the_way = |&(from, dir): &(Cell, Dir)| {
        let offset = position - lattice.axes(from).as_vec2();
        let share = offset.abs().max_element();
        share < 1.0 && offset.abs_diff_eq(dir.offset().as_vec2() * share, NEAR_ENOUGH)
    };
    // Half way along a diagonal, the nearest cell may be one beside it.
    let near =
        std::iter::once(walker.cell()).chain(lattice.dirs.filter_map(|dir| lattice.neighbour(walker.cell(), dir)));
    let (from, dir) = near.flat_map(|cell| ground.exits(cell).map(move |dir| (cell, dir))).find(is_on_the_way)?;
    Some([from, lattice.step(from, dir)])
}

/// Where a newcomer is, and the cell that it would step to, if it has just left a centre with this velocity.
pub(super) fn cell_ahead(context: &StepContext, grid: &Grid, slot: Slot, velocity: Vec2) -> Option<(Vec2, Cell)> {
    let (walker, lattice) = (context.walker(slot), context.lattice());
    let position = walker.position(lattice);
    let offset = position - lattice.axes(walker.cell()).as_vec2();
    let is_on_the_way = |dir: &Dir| {
        offset.dot(velocity) > 0.0
            && offset.abs_diff_eq(dir.offset().as_vec2() * offset.abs().max_element(), NEAR_ENOUGH)
    };
    let is_newcomer = !walker.is_solid() && !walker.is_standing() && walker.step().is_none();
    let dir = grid.open_ways(walker.profile(), walker.cell()).find(is_on_the_way).filter(|_| is_newcomer)?;
    Some((position, lattice.step(walker.cell(), dir)))
}

/// Lets each such newcomer that has the room take up its step, and calls `settle` for it.
pub(super) fn resume_steps(
    context: &mut StepContext,
    grid: &Grid,
    newcomers: &[Slot],
    settle: fn(&mut StepContext, Slot),
) {
    let between: Vec<(Slot, [Cell; 2])> =
        newcomers.iter().filter_map(|&slot| Some((slot, ends_of(context, grid, slot)?))).collect();
    let mut by_end = CellMap::<SmallVec<[(Slot, [Cell; 2]); 2]>>::default();
    for &(slot, ends) in &between {
        ends.into_iter().for_each(|end| by_end.entry(end).or_default().push((slot, ends)));
    }
    // Those with one end taken have no choice, so they go first, and each passes its direction along its file.
    let (forced, free): (Vec<_>, Vec<_>) =
        between.iter().partition(|(_, ends)| ends.iter().any(|&end| context.store.occupancy.occupant(end).is_some()));
    let mut queue: VecDeque<(Slot, [Cell; 2])> = forced.into_iter().chain(free).collect();
    while let Some((slot, [near, far])) = queue.pop_front() {
        if context.agents[slot].presence() == Presence::Pending
            && (take_step(context, grid, slot, far, near) || take_step(context, grid, slot, near, far))
        {
            settle(context, slot);
            [near, far].iter().flat_map(|end| &by_end[end]).for_each(|&next| queue.push_front(next));
        }
    }
    for (slot, _) in between {
        if context.agents[slot].is_solid()
            && let Motion::Stepping(step) = context.store.steppers[slot].motion_mut()
            && let Some(leader) = context.store.occupancy.leaver(step.to)
        {
            step.phase = StepPhase::Following;
            step.leader = leader;
        }
    }
}

fn take_step(context: &mut StepContext, grid: &Grid, slot: Slot, from: Cell, to: Cell) -> bool {
    let walker = context.walker(slot);
    let lattice = *context.lattice();
    let dir = lattice.heading(from, to);
    let share = (walker.position(&lattice) - lattice.axes(from).as_vec2()).abs().max_element();
    let cost = lattice.length(dir) * grid.ground_for(walker.profile()).pace(to).into();
    let done = ((f64::from(share) * cost.fine() as f64) as u64).min(cost.fine() - 1);
    let occupancy = &context.store.occupancy;
    let swept = walker.extent().swept(from, to, lattice.size);
    if walker.is_large() {
        let mut has_body = false;
        swept.clone().for_each(|cell| context.bodies_on(&context.agents[slot], cell, |_| has_body = true));
        if has_body || swept.clone().any(|cell| occupancy.occupant(cell).is_some()) {
            return false;
        }
        swept.for_each(|cell| context.store.occupancy.claim(cell, slot));
    } else {
        // Whoever shares a cell with it must be where a leader or a follower could be.
        let position = walker.position(&lattice);
        let is_too_near = |other: Slot| {
            let other = context.walker(other);
            other.is_large() || lattice.tiling.span(other.position(&lattice) - position) < LEAST_GAP
        };
        let is_returning = occupancy
            .leaver(to)
            .and_then(|leaver| context.walker(leaver).step())
            .is_some_and(|step| step.phase == StepPhase::Back);
        // In a ring, each would wait for the one ahead.
        let onward = |cell: &Cell| Some(context.walker(occupancy.leaver(*cell)?).step()?.to);
        if occupancy.claimant(to).is_some()
            || std::iter::successors(onward(&to), onward).any(|cell| cell == from)
            || occupancy.leaver(from).is_some()
            || is_returning
            || context.body_in_way(from, to).is_some()
            || occupancy.claimant(from).is_some_and(|other| is_too_near(other) || is_heedless(context, other))
            || occupancy.leaver(to).is_some_and(is_too_near)
        {
            return false;
        }
        let follower = occupancy.claimant(from);
        follower.into_iter().for_each(|follower| context.store.rouse(&mut context.agents, follower));
        context.store.occupancy.begin_step(slot, from, to);
        context.store.occupancy.hand_over(from, follower);
        if let Some(Motion::Stepping(step)) = follower.map(|follower| context.store.steppers[follower].motion_mut()) {
            step.phase = StepPhase::Following;
            step.leader = slot;
        }
    }
    let step = Step { from, to, dir, phase: StepPhase::Forward, leader: slot, cost, done };
    context.store.rouse(&mut context.agents, slot);
    *context.store.steppers[slot].motion_mut() = Motion::Stepping(step);
    context.agents.jump_to(slot, to);
    true
}

/// Whether an agent is on its cell already, or is coming to it in a way that cannot follow another.
fn is_heedless(context: &StepContext, slot: Slot) -> bool {
    context.walker(slot).step().is_none_or(|step| step.phase == StepPhase::Back)
}
