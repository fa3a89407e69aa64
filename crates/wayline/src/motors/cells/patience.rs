//! How an agent waits for another or for a door, and when it gives up.

use super::{
    context::StepContext,
    round_bodies, sightings,
    trip::Priority,
    tuning::{EARSHOT_CELLS, LONGEST_WAIT_STEPS, WAITS_BEFORE_SEARCH, WAITS_BETWEEN_SEARCHES, WAITS_FOR_BODIES},
    waiting::Wait,
};
use crate::{
    Grid,
    agents::{Effect, Purpose, Slot},
    following::{doors, insisting, timeouts},
    grid::Barrier,
    space::{Cell, Cost},
};
use glam::UVec2;

pub(super) fn wait_for(context: &mut StepContext, slot: Slot, other: Slot, priority: Priority) {
    if context.agents[other].is_friend_of(&context.agents[slot]) || context.agents.queues_behind(slot, other) {
        share_progress(context, slot, other);
    }
    if insisting::must_defer(&context.agents[slot], &context.agents[other]) {
        let waited = context.store.waiting[slot].note_deferral(context.agents.clock().now());
        insisting::wait_for(&mut context.agents, slot, other, waited);
    }
    if context.store.waiting[other].is_in_deadlock() {
        context.store.trips[slot].progress.note_disturbed(context.agents.clock());
    }
    if context.agents[other].is_steered() {
        round_bodies::yield_request(context, slot, other);
        if context.store.waiting[slot].count() % WAITS_BETWEEN_SEARCHES == WAITS_FOR_BODIES {
            search_round_blockers(context, slot);
        }
        if context.agents.queues_behind(slot, other) {
            context.store.trips[slot].progress.share_moment(context.other.progress_made_at(other));
        }
    }
    let awaited = context.walker(other);
    let cell = awaited.cell();
    let own_step = context.agents[slot].time_for(Cost::STRAIGHT);
    let time = match awaited.step() {
        Some(step) => awaited.time_for(step.cost).clamp(own_step, own_step.saturating_mul(LONGEST_WAIT_STEPS)),
        None => own_step,
    };
    let next = context.next_step(slot).map(|(_, next)| next);
    let barred_step = next.filter(|&next| context.body_in_way(context.agents[slot].cell(), next) == Some(other));
    let wait = Wait {
        barred_step,
        cell,
        seen: context.look_at(cell),
        until: context.agents.clock().now().saturating_add(time),
        priority,
    };
    context.store.waiting[slot].begin(wait);
}

/// Meanwhile it gives up its priority, so that it shuts in nobody who could get out past it.
pub(super) fn wait_before_unyielding(context: &mut StepContext, slot: Slot, other: Slot) {
    let refusals = context.store.waiting[slot].note_refusal();
    if refusals >= WAITS_BEFORE_SEARCH {
        context.store.trips[slot].defer(context.agents.clock());
    }
    wait_for(context, slot, other, context.priority(slot));
    if refusals % WAITS_BETWEEN_SEARCHES == WAITS_BEFORE_SEARCH {
        search_round_blockers(context, slot);
    }
}

/// Asks for a route round all those that will not make way.
fn search_round_blockers(context: &mut StepContext, slot: Slot) {
    let agent = &context.agents[slot];
    let allegiance = agent.traits().allegiance();
    if !agent.has_order() || matches!(agent.search_purpose(), Some(Purpose::Route | Purpose::WayRound)) {
        return;
    }
    let tick = context.agents.clock().tick();
    if !context.store.sightings.is_fresh(allegiance, tick) {
        let on_cells = context.agents.iter().filter(|(_, agent)| !agent.is_steered());
        let mut cells =
            sightings::unyielding(on_cells.map(|(slot, _)| context.walker(slot)), allegiance, context.lattice().size);
        cells.extend(round_bodies::unyielding(context, allegiance));
        context.store.sightings.record(allegiance, tick, cells);
    }
    context.agents.ask(slot, Effect::SearchRoundBlockers);
}

pub(super) fn wait_at_door(context: &mut StepContext, grid: &Grid, slot: Slot, door: Barrier) {
    let (known, progress) = (&mut context.store.waiting[slot].door, &mut context.store.trips[slot].progress);
    *known = Some(Box::new(doors::wait(&mut context.agents, grid, slot, door, known.as_deref().copied(), progress)));
}

/// Lets an agent count another's progress as its own.
pub(super) fn share_progress(context: &mut StepContext, slot: Slot, other: Slot) {
    let theirs = context.store.progress_now(other);
    let trip = &mut context.store.trips[slot];
    if trip.progress.share(&theirs) && !context.agents[slot].has_order() && context.agents[other].has_order() {
        trip.allow_deadlocks();
    }
    match (context.agents[slot].has_order(), context.agents[other].has_order()) {
        (true, _) => {}
        (false, true) => trip.progress.note_disturbed(context.agents.clock()),
        (false, false) => trip.progress.share_disturbance(&theirs),
    }
}

/// Returns whether an agent has waited for so long that it gives up.
#[inline]
pub(super) fn gives_up(context: &mut StepContext, slot: Slot) -> bool {
    let is_hopeless =
        |context: &StepContext| timeouts::is_hopeless(&context.agents, slot, &context.store.trips[slot].progress);
    if !is_hopeless(context) {
        return false;
    }
    listen_for_progress(context, slot);
    let gives_up = is_hopeless(context);
    if gives_up {
        timeouts::give_up(&mut context.agents, slot, &mut context.store.trips[slot].progress);
    }
    gives_up
}

/// A deadlock would stop a crowd that is still moving, so there must be no progress round about either.
#[inline]
pub(super) fn is_stuck(context: &mut StepContext, slot: Slot) -> bool {
    if !context.store.trips[slot].is_stuck(&context.agents[slot], context.agents.clock()) {
        return false;
    }
    listen_for_progress(context, slot);
    context.store.trips[slot].is_stuck(&context.agents[slot], context.agents.clock())
}

/// An agent that only its own team holds up may be milling at the back of a crowd, behind nobody in particular.
fn listen_for_progress(context: &mut StepContext, slot: Slot) {
    if context.store.waiting[slot].refusals() > 0 {
        return;
    }
    let at = context.agents[slot].cell().xy();
    let earshot = UVec2::splat(EARSHOT_CELLS);
    for cell in Cell::rectangle(at.saturating_sub(earshot), (at + earshot + 1).min(context.lattice().size)) {
        if let Some(other) = context.claimant(cell)
            && context.agents[other].is_friend_of(&context.agents[slot])
        {
            let theirs = context.store.progress_now(other);
            context.store.trips[slot].progress.share(&theirs);
        }
    }
}
