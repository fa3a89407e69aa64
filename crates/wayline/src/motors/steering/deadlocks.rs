//! When round bodies are in a deadlock, and how they make its moves. They line up on cells first.
//!
//! Invariant: a body's override is `Resolve` only while it is a member of one deadlock here.

use super::{
    bookings::is_aisle,
    context::StepContext,
    local_search, resting,
    state::PathOverride,
    tuning::{DEADLOCK_AFTER, DEADLOCK_PATIENCE, DEADLOCK_SIZE, PASSED},
};
use crate::{
    agents::Slot,
    following::deadlocks::{Area, Deadlock, Outcome},
    motors::Groups,
    space::{Cell, Dirs},
};

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Deadlocks(Vec<Deadlock>);

impl Deadlocks {
    /// Moves each deadlock on, and solves at most one new one.
    pub(super) fn run(&mut self, context: &mut StepContext) {
        self.0.retain_mut(|deadlock| {
            let goes_on = move_on(deadlock, context);
            if !goes_on {
                release(deadlock, context);
            }
            goes_on
        });
        let stuck = std::mem::take(context.stuck);
        let is_due =
            |&slot: &Slot| can_join(context, slot, slot) && context.now >= context.store.states[slot].next_deadlock;
        if let Some(lead) = stuck.into_iter().find(is_due) {
            context.store.states[lead].next_deadlock = context.after(lead, DEADLOCK_AFTER / 2.0);
            self.0.extend(solve_round(context, lead));
        }
    }
}

fn can_join(context: &StepContext, lead: Slot, slot: Slot) -> bool {
    let agent = &context.agents[slot];
    agent.is_steered()
        && agent.is_solid()
        && (slot == lead || agent.makes_way_for(&context.agents[lead]))
        && !agent.is_large()
        && !agent.is_frozen()
        && context.store.states[slot]
            .path_override
            .as_deref()
            .is_none_or(|path_override| matches!(path_override, PathOverride::MakeWay { .. }))
}

/// Those that could not join are walls to a deadlock.
fn ways_from(context: &StepContext, lead: Slot, cell: Cell) -> Dirs {
    let ground = context.ground(lead);
    let is_open = |&dir: &_| {
        let mut is_open = !(context.agents.must_not_squeeze(lead) && ground.is_squeeze(cell, dir));
        let point = context.middle(lead, ground.lattice.step(cell, dir));
        context.occupants(lead, point, context.store.bodies[lead].radius / 2.0, |other| {
            is_open &= can_join(context, lead, other)
        });
        is_open
    };
    context.grid.open_ways(context.agents[lead].profile(), cell).and(ground.lattice.sides()).filter(is_open).collect()
}

fn members_on(context: &StepContext, lead: Slot, cell: Cell) -> Vec<Slot> {
    let (bodies, mut here) = (&context.store.bodies, Vec::new());
    context.store.discs.near(Groups::ALL, context.middle(lead, cell), 1.0, |other, _, _| {
        let meets = other == lead || bodies[lead].groups.meets(bodies[other].groups);
        here.extend((bodies[other].start == cell && meets && can_join(context, lead, other)).then_some(other));
    });
    here
}

/// A cell for each member. Of two on one cell, the farther from its centre takes the nearest free neighbour.
fn line_up(context: &StepContext, area: &Area) -> Option<Vec<Cell>> {
    let mut starts = Vec::new();
    let distance = |slot, cell| context.middle(slot, cell).distance(context.position(slot));
    for &slot in &area.members {
        let own = context.store.bodies[slot].start;
        let is_anothers = |cell: Cell| {
            let mut there = area.members.iter().filter(|&&other| context.store.bodies[other].start == cell);
            there.any(|&other| cell != own || distance(other, cell) < distance(slot, cell))
        };
        let free =
            std::iter::once(own).chain(area.beside(own)).filter(|&cell| !starts.contains(&cell) && !is_anothers(cell));
        starts.push(free.min_by(|&a, &b| distance(slot, a).total_cmp(&distance(slot, b)))?);
    }
    Some(starts)
}

fn solve_round(context: &mut StepContext, lead: Slot) -> Option<Deadlock> {
    let (ground, origin) = (context.ground(lead), context.store.bodies[lead].start);
    let area = Area::gather(
        &ground.lattice,
        origin,
        &DEADLOCK_SIZE,
        |cell| ways_from(context, lead, cell),
        |cell| members_on(context, lead, cell),
    );
    let is_in_aisle = |&slot: &Slot| is_aisle(context.ground(slot), context.store.bodies[slot].start);
    let is_at_mouth = || ground.neighbours(origin).any(|(_, cell)| is_aisle(ground, cell));
    if area.members.len() < 2 || !(area.members.iter().any(is_in_aisle) || is_at_mouth()) {
        return None;
    }
    let mut routed = area.members.clone();
    routed.retain(|&slot| {
        context.agents[slot].is_planned() && local_search::cut_across(context, slot) == local_search::Outcome::Joined
    });
    let starts = line_up(context, &area)?;
    let mut deadlock =
        Deadlock::new(&context.agents, context.grid, area, starts, DEADLOCK_SIZE.effort, |slot| routed.contains(&slot));
    deadlock
        .search(context.agents.clock().now(), &mut { DEADLOCK_SIZE.effort })
        .filter(|&outcome| outcome == Outcome::Solved)?;
    for (slot, cell) in deadlock.members() {
        resting::take_rest_position(context, slot);
        send(context, slot, cell);
    }
    Some(deadlock)
}

fn send(context: &mut StepContext, slot: Slot, cell: Cell) {
    context.store.states[slot].path_override = Some(Box::new(PathOverride::Resolve(context.middle(slot, cell))));
    context.store.rouse(slot);
}

fn is_member(context: &StepContext, slot: Slot) -> bool {
    matches!(context.store.states[slot].path_override.as_deref(), Some(PathOverride::Resolve(_)))
}

/// Begins each move whose turn has come. Returns whether there is more to do.
fn move_on(deadlock: &mut Deadlock, context: &mut StepContext) -> bool {
    let now = context.agents.clock().now();
    let longest_pause =
        deadlock.members().map(|(slot, _)| context.store.bodies[slot].paced(DEADLOCK_PATIENCE)).fold(0.0, f32::max);
    if !deadlock.members().all(|(slot, _)| is_member(context, slot))
        || deadlock.pause(now).as_secs_f32() >= longest_pause
    {
        return false;
    }
    let is_on =
        |context: &StepContext, slot, cell| context.position(slot).distance(context.middle(slot, cell)) < PASSED;
    deadlock.begin_moves(now, |slot, from, to| is_on(context, slot, from).then(|| send(context, slot, to)).is_some());
    deadlock.has_moves_left() || !deadlock.members().all(|(slot, cell)| is_on(context, slot, cell))
}

fn release(deadlock: &Deadlock, context: &mut StepContext) {
    for (slot, _) in deadlock.members() {
        if is_member(context, slot) {
            context.store.states[slot].next_deadlock = context.after(slot, DEADLOCK_PATIENCE);
            context.store.states[slot].path_override = None;
            if context.agents[slot].is_planned() {
                local_search::cut_across(context, slot);
            }
            context.store.rouse(slot);
        }
    }
}
