//! Decides who enters which cell.
//!
//! Standing agents choose in order of priority. One whose next cell is taken looks for a way round, or else pushes
//! those of lower priority aside or backs out of an aisle to let them by. So the first in priority always gets on, and
//! every agent's turn to be the first comes.

mod aisle;
mod clearing;
mod deadlocks;
mod detour;
mod giving_way;
mod large;
mod links;
mod parting;
mod priority_inheritance;
mod searches;
mod swap;

use super::{
    any_angle,
    context::{StepContext, is_slower},
    patience, resting, stepping,
    trip::Priority,
    tuning::{KEPT_CLEAR, SHORTCUT_BUDGET, TRAFFIC_BUDGET},
};
use crate::{
    Grid, Work,
    agents::{Course, Effect, Gait, Slot},
    motors::encounters::YieldRequest,
    prefetch::{stages_ahead, with_rest},
    space::Dirs,
};
use deadlocks::Deadlocks;
use detour::Look;
use priority_inheritance::{Push, Pushed};
use searches::Searches;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Traffic {
    deciders: Vec<(Priority, Slot)>,
    file: Vec<Slot>,
    searches: Searches,
    deadlocks: Deadlocks,
    /// What is left in this tick for shortcuts at any angle.
    shortcut_budget: Work,
}

impl Traffic {
    pub(super) fn begin_tick(&mut self, context: &mut StepContext) {
        self.deadlocks.begin_tick(context);
        self.searches.local.budget = TRAFFIC_BUDGET;
        self.shortcut_budget = SHORTCUT_BUDGET;
    }

    /// Pushes an agent off the way of a round body, and keeps the start of that way clear until the body has had its
    /// chance.
    pub(super) fn make_way(&mut self, context: &mut StepContext, grid: &Grid, yield_request: &YieldRequest) {
        let agent = &context.agents[yield_request.to];
        if agent.is_solid() && !agent.is_steered() && !context.store.waiting[yield_request.to].is_in_deadlock() {
            let near = yield_request
                .way
                .iter()
                .copied()
                .take(KEPT_CLEAR * usize::from(context.agents[yield_request.from].extent().0));
            let near: Vec<_> = near
                .filter(|&cell| context.store.occupancy.holder(cell).is_none_or(|holder| holder == yield_request.from))
                .collect();
            giving_way::reserve_briefly(context, yield_request.from, &near);
            let pushers = &mut vec![yield_request.from];
            giving_way::clear_off(
                context,
                grid,
                &[yield_request.to],
                &yield_request.way,
                pushers,
                Priority::FIRST,
                &mut self.searches,
            );
        }
    }

    /// Lets each agent that stands on a centre choose its next step.
    pub(super) fn decide(&mut self, context: &mut StepContext, grid: &Grid) {
        mend_mishaps(context, grid);
        self.deadlocks.decide(context, grid);
        for at in 0..context.store.substeps.standing().len() {
            prefetch_standing(context, grid, &context.store.substeps.standing()[at..]);
            self.decide_or_queue(context, grid, context.store.substeps.standing()[at]);
        }
        self.deciders.sort_unstable_by_key(|&(priority, _)| priority);
        for (&(_, slot), rest) in with_rest(&self.deciders) {
            prefetch_choices(context, grid, rest);
            let first = Some(slot).filter(|&slot| has_to_decide(context, slot));
            self.file.extend(std::iter::successors(first, |&slot| next_in_file(context, grid, slot)));
            while let Some(slot) = self.file.pop() {
                if has_to_decide(context, slot)
                    && !(needs_deadlock(context, grid, slot) && self.deadlocks.gather(context, grid, slot))
                {
                    decide_for_solid(context, grid, slot, &mut self.searches);
                }
            }
        }
        self.deciders.clear();
    }

    /// Only solid agents that want to step must wait for their turn.
    #[inline]
    fn decide_or_queue(&mut self, context: &mut StepContext, grid: &Grid, slot: Slot) {
        let walker = context.walker(slot);
        if !walker.is_standing() || walker.stepper.allowance() == 0 || walker.waiting.is_in_deadlock() {
            return;
        }
        if !walker.wants_to_walk() {
            if walker.is_at_link() {
                links::pass_link(context, grid, slot, &mut self.searches);
            }
        } else if !walker.is_solid() {
            decide_for_ghost(context, grid, slot, &mut self.shortcut_budget);
        } else if !patience::gives_up(context, slot) {
            self.deciders.push((context.priority(slot), slot));
        }
    }
}

#[inline]
fn has_to_decide(context: &StepContext, slot: Slot) -> bool {
    context.is_standing(slot)
        && context.agents[slot].wants_to_walk()
        && context.current_wait(slot).is_none()
        && !context.store.waiting[slot].is_in_deadlock()
}

/// Whether an agent has got nowhere for a while, or is about to push another into a trap and cannot back out instead.
#[inline]
fn needs_deadlock(context: &mut StepContext, grid: &Grid, slot: Slot) -> bool {
    !context.store.trips[slot].has_conceded()
        && (patience::is_stuck(context, slot) || is_cornering(context, grid, slot))
}

#[inline]
fn is_cornering(context: &StepContext, grid: &Grid, slot: Slot) -> bool {
    let agent = &context.agents[slot];
    context.next_step(slot).and_then(|(_, next)| context.claimant(next)).is_some_and(|other| {
        let other = &context.agents[other];
        let ground = grid.ground_for(agent.profile());
        aisle::is_aisle(ground, agent.cell())
            && other.steps_aside_for(agent)
            && context.store.trips[slot].deadlocks() == 0
            && aisle::is_trap(context, ground, agent, other, 0)
            && !aisle::has_junction_behind(context, ground, agent, other.cell())
    })
}

/// The agent right ahead, if it is about to step the same way. It chooses first, or the other would dodge it for
/// nothing. In an aisle there is no dodging, and at the mouth of one, the agent behind may have to get by.
#[inline]
fn next_in_file(context: &StepContext, grid: &Grid, slot: Slot) -> Option<Slot> {
    let (dir, next) = context.next_step(slot)?;
    let other = context.claimant(next).filter(|&other| context.agents[other].cell() == next)?;
    let (onward, beyond) = context.next_step(other)?;
    let ground = grid.ground_for(context.agents[slot].profile());
    let is_in_file = onward == dir
        && context.store.steppers[other].allowance() > 0
        && has_to_decide(context, other)
        && !is_slower(&context.agents[other], &context.agents[slot])
        && !aisle::is_aisle(ground, next)
        && !(aisle::is_aisle(ground, beyond)
            && aisle::is_trap(context, ground, &context.agents[slot], &context.agents[other], 1));
    is_in_file.then_some(other)
}

fn mend_mishaps(context: &mut StepContext, grid: &Grid) {
    while let Some(slot) = context.store.mishaps.stranded.pop() {
        stepping::turn_back(context, grid, slot);
    }
    while let Some(slot) = context.store.mishaps.displaced.pop() {
        if context.agents[slot].has_order() && context.agents[slot].is_planned() && !context.agents[slot].is_steered() {
            resting::settle_nearby(context, grid, slot);
        }
    }
}

#[inline(always)]
fn prefetch_standing(context: &StepContext, grid: &Grid, rest: &[Slot]) {
    if let Some(&slot) = stages_ahead(rest, 4) {
        context.store.prefetch(&context.agents, slot);
    }
    if let Some(agent) = stages_ahead(rest, 1).map(|&slot| &context.agents[slot]).filter(|agent| !agent.is_solid()) {
        grid.view.ground.prefetch(agent.cell());
        agent.corridor().prefetch_turns();
    }
}

/// The agent, then the cells before it, and then those who hold the next.
#[inline(always)]
fn prefetch_choices(context: &StepContext, grid: &Grid, rest: &[(Priority, Slot)]) {
    if let Some(&(_, slot)) = stages_ahead(rest, 3) {
        context.store.prefetch(&context.agents, slot);
    }
    if let Some(&(_, slot)) = stages_ahead(rest, 2) {
        let agent = &context.agents[slot];
        context.store.occupancy.prefetch_round(context.lattice(), agent.cell());
        grid.view.ground.prefetch(agent.cell());
        agent.corridor().prefetch_turns();
        context.prefetch_leader(slot);
    }
    if let Some(&(_, slot)) = stages_ahead(rest, 1)
        && let Some((_, next)) = context.next_step(slot)
    {
        grid.view.ground.prefetch(next);
        if let Some(other) = context.claimant(next) {
            context.store.prefetch(&context.agents, other);
            context.agents[slot].prefetch_way();
        }
        if let Some(other) = context.store.occupancy.leaver(next) {
            context.store.prefetch_walker(&context.agents, other);
        }
    }
}

#[inline]
fn decide_for_ghost(context: &mut StepContext, grid: &Grid, slot: Slot, budget: &mut Work) {
    let Some((dir, _)) = stepping::legal_next_step(context, grid, slot) else { return };
    let is_any_angle = context.agents[slot].traits().gait() == Gait::AnyAngle;
    if !(is_any_angle && any_angle::take_shortcut(context, grid, slot, budget)) {
        stepping::begin_step(context, grid, slot, dir);
    }
}

fn decide_for_solid(context: &mut StepContext, grid: &Grid, slot: Slot, searches: &mut Searches) {
    let ground = grid.ground_for(context.agents[slot].profile());
    context.store.waiting[slot].end();
    if let Some(pusher) = clearing::pusher_of(context, slot) {
        return patience::wait_for(context, slot, pusher, context.inherited_priority(pusher));
    }
    if context.store.trips[slot].has_strayed() {
        context.agents.ask(slot, Effect::Replan);
    }
    if context.agents[slot].course() == Course::Altered && !context.agents[slot].is_large() {
        detour::keep_lane(context, grid, slot);
    }
    let Some((dir, next)) = stepping::legal_next_step(context, grid, slot) else { return };
    parting::call_ahead(context, slot);
    if context.agents[slot].is_large() {
        return large::decide(context, grid, slot, next, searches);
    }
    if resting::finds_destination_taken(context, slot, next) {
        return resting::settle_nearby(context, grid, slot);
    }
    if context.agents[slot].corridor().end() == Some(next)
        && context.blocker(context.agents[slot].cell(), dir, next).is_none()
    {
        // However slowly its last cell is being left, there is no better way there.
        return stepping::begin_step(context, grid, slot, dir);
    }
    let look = if aisle::faces_oncoming(context, ground, slot) {
        Look::Far
    } else if context.agents[slot].course() != Course::Displaced && context.is_clear(slot, dir, next) {
        return stepping::begin_step(context, grid, slot, dir);
    } else {
        Look::after_setbacks(context, slot)
    };
    if let Some(other) = context.claimant(next)
        && context.agents[other].makes_way_for(&context.agents[slot])
    {
        patience::share_progress(context, slot, other);
    }
    detour::look_for_detour(context, grid, slot, look, searches);
    resting::trade_reserved_goals(context, ground, slot);
    step_push_or_wait(context, grid, slot, searches);
}

fn step_push_or_wait(context: &mut StepContext, grid: &Grid, slot: Slot, searches: &mut Searches) {
    let Some((dir, next)) = stepping::legal_next_step(context, grid, slot) else {
        return context.agents.ask(slot, Effect::ArriveIfThere);
    };
    let cell = context.agents[slot].cell();
    let Some(other) = context.blocker(cell, dir, next) else { return stepping::begin_step(context, grid, slot, dir) };
    let is_reserved = context.store.occupancy.reserver(cell, next).is_some();
    if !is_reserved && context.walker(other).is_unyielding_to(&context.agents[slot]) {
        patience::wait_before_unyielding(context, slot, other);
    } else if is_reserved
        || context.store.trips[slot].has_conceded()
        || !context.is_ready(other)
        || context.inherited_priority(other) < context.priority(slot)
    {
        patience::wait_for(context, slot, other, context.priority(slot));
    } else if context.agents[other].is_large() {
        clearing::make_room(
            context,
            grid,
            slot,
            &[next],
            &giving_way::way_of(context, slot),
            context.priority(slot),
            searches,
        );
    } else if !swap::back_out_if_need_be(context, grid, slot, other, searches) {
        let push = Push::by(context, slot, Dirs::NONE.with(dir));
        if priority_inheritance::push(context, grid, slot, other, &push, searches) == Pushed::Never {
            patience::wait_before_unyielding(context, slot, other);
        }
    }
}
