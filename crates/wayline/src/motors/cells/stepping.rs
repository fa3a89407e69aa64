//! Begins, reverses and ends a step.

use super::{
    context::StepContext,
    motion::{Motion, Step, StepPhase},
    patience,
    stepper::Straightaway,
};
use crate::{
    Grid,
    agents::{Effect, Notice, Purpose, Slot},
    space::{Cell, Dir, Ground},
};

/// The corridor's next step, unless a door is closed there. If an edit has barred it, the agent asks for a new route.
#[inline]
pub(super) fn legal_next_step(context: &mut StepContext, grid: &Grid, slot: Slot) -> Option<(Dir, Cell)> {
    let (dir, next) = context.next_step(slot)?;
    let agent = &context.agents[slot];
    let ground = grid.ground_for(agent.profile());
    // Only a route that began in a wall may lead on through one.
    let is_way_out = || {
        let is_current = context.agents.validated(slot) == context.agents.revision();
        !ground.is_open(agent.cell())
            && ground.allows(agent.cell(), dir)
            && (ground.is_open(next) || is_current)
            && !agent.is_searching()
    };
    if !ground.exits(agent.cell()).has(dir) && !ground.ledges(agent.cell()).has(dir) && !is_way_out() {
        context.agents.ask(slot, Effect::Replan);
        return None;
    }
    let Some(door) = grid.barrier_ahead(agent.profile(), agent.cell(), dir) else { return Some((dir, next)) };
    patience::wait_at_door(context, grid, slot, door);
    None
}

/// Sets a standing agent off. If it is solid, the cell ahead must have no claimant.
pub(super) fn begin_step(context: &mut StepContext, grid: &Grid, slot: Slot, dir: Dir) {
    let agent = &context.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let from = agent.cell();
    let to = ground.lattice.step(from, dir);
    let cost = ground.lattice.length(dir) * ground.pace(to).into();
    let holds_one_cell = agent.is_solid() && !agent.is_large();
    let leader = agent.is_solid().then(|| context.store.occupancy.leaver(to)).flatten();
    let phase = if leader.is_some() { StepPhase::Following } else { StepPhase::Forward };
    let step = Step { from, to, dir, phase, leader: leader.unwrap_or(slot), cost, done: 0 };
    *context.store.steppers[slot].motion_mut() = Motion::Stepping(step);
    context.store.waiting[slot].note_step();
    context.agents.corridor_mut(slot).restart_link_wait();
    note_step(context, ground, slot, dir);
    context.store.steppers[slot].set_straightaway(Straightaway::ahead_of(&context.agents, grid, slot, dir));
    if holds_one_cell {
        context.store.occupancy.begin_step(slot, from, to);
        context.store.wake(&mut context.agents, slot);
    }
}

/// Moves an agent's cell one step on, and everything that is reckoned from it.
#[inline]
pub(super) fn note_step(context: &mut StepContext, ground: &Ground, slot: Slot, dir: Dir) {
    let trip = &mut context.store.trips[slot];
    if context.agents[slot].is_at_rest() {
        trip.join_queue(context.agents.clock());
    }
    let before = context.agents[slot].corridor().whole_cost();
    context.agents.take_step(slot, ground, dir);
    let agent = &context.agents[slot];
    trip.note_step(before, agent.corridor().whole_cost());
    if trip.is_progressing() {
        context.store.waiting[slot].note_progress();

        if agent.has_order() && !context.store.waiting[slot].is_in_deadlock() {
            trip.allow_deadlocks();
        }
        if agent.search_purpose() == Some(Purpose::WayRound) {
            context.agents.ask(slot, Effect::DropSearchRoundBlockers);
        }
    }
    context.store.steppers[slot].turn_to(dir);
}

pub(super) fn finish_step(context: &mut StepContext, slot: Slot, step: Step) {
    let agent = &context.agents[slot];
    if agent.is_solid() && agent.is_large() {
        let size = context.lattice().size;
        for cell in agent.extent().swept(step.from, step.to, size) {
            context.store.occupancy.hand_over(cell, None);
        }
        for cell in agent.extent().cells(agent.cell(), size) {
            context.store.occupancy.claim(cell, slot);
        }
    } else if agent.is_solid() {
        context.store.occupancy.finish_leaving(step.from);
        if step.phase == StepPhase::Back {
            context.release(slot, step.to);
        }
    }
    *context.store.steppers[slot].motion_mut() = Motion::Standing;
    if step.phase != StepPhase::Back {
        context.agents.notify(slot, Notice::Entered(step.to.xy()));
    }
    if context.agents[slot].corridor().is_finished() {
        context.agents.ask(slot, Effect::ArriveIfThere);
    }
}

/// Reverses a step, and those of the agents that follow it. Each keeps its claim until it is back.
pub(super) fn turn_back(context: &mut StepContext, grid: &Grid, first: Slot) {
    let mut next = Some(first);
    while let Some(slot) = next.take().inspect(|&slot| context.store.rouse(&mut context.agents, slot))
        && let Motion::Stepping(step) = context.store.steppers[slot].motion_mut()
        && step.phase != StepPhase::Back
    {
        step.phase = StepPhase::Back;
        let step = *step;
        let has_nowhere_to_go = context.agents[slot].is_at_rest();
        note_step(context, grid.ground_for(context.agents[slot].profile()), slot, step.dir.opposite());
        if context.agents[slot].is_solid() {
            next = context.claimant(step.from);
            context.store.occupancy.claim(step.from, next.unwrap_or(slot));
        }
        if has_nowhere_to_go {
            context.agents.ask(slot, Effect::Rest);
        }
    }
}
