//! Moves agents along the steps that they have begun.
//!
//! Invariant: a solid agent that enters a cell is never further through its step than the one that leaves the cell,
//! and does not start until the other has gone if their steps meet at less than a right angle. Steps that share no
//! cell do not cross. So centres stay 1/√2 of a cell apart.

use super::{
    context::StepContext,
    motion::{Motion, Step, StepPhase},
    reckoning, stepping,
    substeps::Readiness,
    tuning::JOSTLING_SUBSTEPS,
};
use crate::{
    agents::{Effect, Notice, Slot, WalkerId, WalkerState},
    prefetch::{prefetch, stages_ahead, with_rest},
    space::Cell,
};

type Changes = Vec<(WalkerId, WalkerState)>;

/// What a substep did with an agent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moved {
    No,
    Partway,
    ToCentre,
}

/// Moves each agent as far as its speed and the others allow, but not past the next cell's centre.
pub(super) fn advance(context: &mut StepContext, changes: &mut Changes) {
    let running = context.store.substeps.begin_substep(context.agents.clock());
    let substep = context.store.substeps.current();
    let mut file = Vec::new();
    for (&first, rest) in with_rest(&running) {
        prefetch_moves(context, rest);
        if walk_on(context, first, changes) {
            continue;
        }
        // Those in front go first.
        let mut next = Some(first);
        while let Some(slot) = next.filter(|&slot| context.store.steppers[slot].advanced_in() != substep) {
            context.store.steppers[slot].note_advanced(substep);
            file.push(slot);
            next = context.agent_in_front(slot).filter(|&front| !context.store.steppers[front].is_reckoned());
        }
        while let Some(slot) = file.pop() {
            let moved = move_agent(context, slot);
            end_substep(context, slot, moved, changes);
        }
    }
    rouse_neighbours(context);
}

#[inline(always)]
fn prefetch_moves(context: &StepContext, rest: &[Slot]) {
    if let Some(&slot) = stages_ahead(rest, 3) {
        context.store.prefetch(&context.agents, slot);
    }
    if let Some(&slot) = stages_ahead(rest, 1) {
        context.prefetch_leader(slot);
        let stepper = &context.store.steppers[slot];
        if let Some(step) = stepper.motion().step().filter(|step| step.done + stepper.allowance() >= step.length()) {
            context.store.occupancy.prefetch(step.from);
            context.store.occupancy.prefetch(step.to);
        }
    }
}

/// The commonest case, in short: an agent has the cell ahead to itself, and will not reach it in this tick.
#[inline]
fn walk_on(context: &mut StepContext, slot: Slot, changes: &mut Changes) -> bool {
    let substep = context.store.substeps.current();
    let stepper = &mut context.store.steppers[slot];
    let Motion::Stepping(step @ Step { phase: StepPhase::Forward, .. }) = *stepper.motion() else { return false };
    if stepper.advanced_in() == substep || !(1..step.length() - step.done).contains(&stepper.allowance()) {
        return false;
    }
    let travel = stepper.spend(u64::MAX);
    *stepper.motion_mut() = Motion::Stepping(Step { done: step.done + travel, ..step });
    stepper.note_advanced(substep);
    stepper.note_moved(substep);
    if context.agents[slot].is_solid() {
        context.store.trips[slot].note_moving(context.agents.clock());
    }
    reckoning::stop_or_reckon(context, slot);
    let state = context.walker(slot).state(context.lattice());
    context.store.steppers[slot].set_reported(Some(state.activity));
    changes.push((context.agents.id(slot), state));
    true
}

/// Lets those who wait for an agent that has just stopped choose in the same substep as it does.
fn rouse_neighbours(context: &mut StepContext) {
    let mut seen = 0;
    // Those who are roused stand too, and rouse others.
    while seen < context.store.substeps.standing().len() {
        let standing = &context.store.substeps.standing()[seen..];
        seen += standing.len();
        let solid = standing.iter().map(|&slot| &context.agents[slot]).filter(|agent| agent.is_solid());
        let cells: Vec<Cell> = solid.map(|agent| agent.cell()).collect();
        for (&(slot, cell), rest) in with_rest(&neighbours_of(context, &cells)) {
            stages_ahead(rest, 4).into_iter().for_each(|&(later, _)| prefetch(&context.store.waiting[later]));
            if context.store.waiting[slot].wait().is_some_and(|wait| wait.cell == cell) && context.is_standing(slot) {
                context.store.wake(&mut context.agents, slot);
            }
        }
    }
}

/// Each agent that is next to one of these cells, with that cell.
fn neighbours_of(context: &StepContext, cells: &[Cell]) -> Vec<(Slot, Cell)> {
    let (lattice, mut found) = (context.lattice(), Vec::new());
    for (&cell, rest) in with_rest(cells) {
        stages_ahead(rest, 2).into_iter().for_each(|&later| context.store.occupancy.prefetch_round(lattice, later));
        let around = lattice.dirs.filter_map(|dir| lattice.neighbour(cell, dir));
        found.extend(around.filter_map(|next| Some((context.claimant(next)?, cell))));
    }
    found
}

/// Reports an agent, and keeps it for the next substep if it may yet use its time.
#[inline]
fn end_substep(context: &mut StepContext, slot: Slot, moved: Moved, changes: &mut Changes) {
    match moved {
        Moved::No => context.store.steppers[slot].note_stood(&context.store.substeps),
        _ => context.store.steppers[slot].note_moved(context.store.substeps.current()),
    }
    let walker = context.walker(slot);
    let substeps = &context.store.substeps;
    let has_more = walker.stepper.allowance() > 0
        && match moved {
            Moved::ToCentre => walker.is_under_way() || walker.wants_to_walk() || walker.is_at_link(),
            _ if walker.is_standing() => false,
            _ => context.agent_in_front(slot).is_some_and(|front| substeps.is_running(front)),
        };
    let is_jostling = || {
        substeps.count_in_tick() > JOSTLING_SUBSTEPS && walker.is_solid() && !context.store.trips[slot].is_progressing()
    };
    let goes_on = has_more && !is_jostling();
    let activity = walker.activity();
    let is_news = moved != Moved::No || Some(activity) != walker.stepper.reported();
    // Until its last substep, only a stop on a centre is worth telling, or that what was told no longer holds.
    let tells = is_news && (!goes_on || moved == Moved::ToCentre || walker.stepper.reported().is_none());
    let readiness = if walker.is_standing() { Readiness::Standing } else { Readiness::Moving };
    context.store.steppers[slot].set_reported((tells || !is_news).then_some(activity));
    match moved {
        _ if goes_on => context.store.substeps.go_on(slot, readiness),
        Moved::Partway => reckoning::stop_or_reckon(context, slot),
        _ => context.store.substeps.stop(slot),
    }
    if tells {
        changes.push((context.agents.id(slot), context.walker(slot).state(context.lattice())));
    }
}

#[inline]
fn move_agent(context: &mut StepContext, slot: Slot) -> Moved {
    let Some(&step) = context.store.steppers[slot].motion().step() else { return glide(context, slot) };
    let front = context.agent_in_front(slot).map(|front| context.walker(front));
    let level = |front: Step| step.level_with(&front);
    let (phase, limit) = match (step.phase, front.and_then(|front| front.step())) {
        (StepPhase::Back, None) => (StepPhase::Back, 0),
        // One more than level, so that the follower is always back first.
        (StepPhase::Back, Some(front)) => (StepPhase::Back, (level(front) + 1).min(step.done)),
        (_, None) => (StepPhase::Forward, step.length()),
        (_, Some(front)) if context.lattice().alignment(step.dir, front.dir) < 0 => (StepPhase::Following, step.done),
        (_, Some(front)) => (StepPhase::Following, level(front).max(step.done)),
    };
    let is_clear = front.is_none();
    if phase == StepPhase::Following
        && (front.is_some_and(|front| front.is_frozen()) || context.is_out_of_patience(slot))
    {
        context.store.mishaps.stranded.push(slot);
    }
    let travel = context.store.steppers[slot].spend(limit.abs_diff(step.done));
    let is_back = phase == StepPhase::Back;
    let done = if is_back { step.done - travel } else { step.done + travel };
    if travel > 0 && !is_back && context.agents[slot].is_solid() {
        context.store.trips[slot].note_moving(context.agents.clock());
    }
    if is_clear && done == limit {
        stepping::finish_step(context, slot, step);
        return Moved::ToCentre;
    }
    *context.store.steppers[slot].motion_mut() = Motion::Stepping(Step { done, phase, ..step });
    if travel == 0 { Moved::No } else { Moved::Partway }
}

fn glide(context: &mut StepContext, slot: Slot) -> Moved {
    let walker = context.walker(slot);
    let (Motion::Gliding(glide), true) = (walker.stepper.motion(), walker.is_under_way()) else { return Moved::No };
    let (to, length) = glide.leg(context.lattice());
    let left = length - glide.done;
    let stepper = &mut context.store.steppers[slot];
    let travel = stepper.spend(left);
    if travel > 0 {
        context.store.trips[slot].progress.renew_patience(context.agents.clock());
    }
    let Motion::Gliding(glide) = stepper.motion_mut() else { return Moved::No };
    glide.done += travel;
    if travel < left {
        return if travel == 0 { Moved::No } else { Moved::Partway };
    }
    if let Some((cell, shortcut)) = glide.way.pop().zip(glide.shortcut.as_mut()) {
        shortcut.entered = cell;
        context.agents.notify(slot, Notice::Entered(cell.xy()));
    }
    glide.from = to;
    // A glide that has begun stays under way.
    glide.done = 1;
    if glide.way.is_empty() {
        *stepper.motion_mut() = Motion::Standing;
        context.agents.ask(slot, Effect::ArriveIfThere);
    }
    Moved::ToCentre
}
