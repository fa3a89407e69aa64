//! When agents on cells are in a deadlock, and how they make its moves.
//!
//! Invariant: while a deadlock lasts its cells are reserved and its members choose nothing. It ends when its moves are
//! made, when its effort is spent, or as soon as anything disturbs it.

use super::aisle;
use crate::{
    Grid, Work,
    agents::{Corridor, Effect, Slot},
    following::deadlocks::{Area, Deadlock, Outcome},
    motors::cells::{
        context::StepContext,
        stepping,
        tuning::{DEADLOCK_BUDGET, DEADLOCK_SIZES, LONGEST_WAIT_STEPS, PUSHER_WAY},
    },
    space::{Cell, Cost, Dirs},
};
use smallvec::SmallVec;
use std::time::Duration;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Deadlocks {
    deadlocks: Vec<Deadlock>,
    /// What is left in this tick.
    budget: Work,
}

impl Deadlocks {
    pub(super) fn begin_tick(&mut self, context: &mut StepContext) {
        self.budget = DEADLOCK_BUDGET;
        for deadlock in &self.deadlocks {
            // An order has only so many deadlocks resolved without progress, so the queue behind may wait for them all.
            let is_for_order = context.agents[deadlock.lead()].has_order();
            for (slot, _) in deadlock.members() {
                let progress = &mut context.store.trips[slot].progress;
                if is_for_order {
                    progress.renew_patience(context.agents.clock());
                } else {
                    progress.note_disturbed(context.agents.clock());
                }
                if !context.agents[slot].is_steered() {
                    context.store.wake(&mut context.agents, slot);
                }
            }
        }
    }

    /// Gathers a stuck agent and those round it, if it is by an aisle and has not tried too often. Returns whether it
    /// did.
    pub(super) fn gather(&mut self, context: &mut StepContext, grid: &Grid, lead: Slot) -> bool {
        let agent = &context.agents[lead];
        let ground = grid.ground_for(agent.profile());
        let Some(size) = DEADLOCK_SIZES.get(context.store.trips[lead].deadlocks()) else { return false };
        let mut near = agent.steps(&ground.lattice).take(PUSHER_WAY).map(|(_, cell)| cell).chain([agent.cell()]);
        if agent.is_large()
            || self.budget.is_spent()
            || !ground.is_open(agent.cell())
            || context.store.occupancy.holder(agent.cell()).is_some()
            || !near.any(|cell| aisle::is_aisle(ground, cell))
        {
            return false;
        }
        context.store.trips[lead].note_deadlock();
        let member_on = |cell| {
            SmallVec::<[Slot; 1]>::from_iter(
                context.claimant(cell).filter(|&other| context.agents[other].cell() == cell),
            )
        };
        let area =
            Area::gather(grid.lattice(), agent.cell(), size, |cell| ways_from(context, grid, lead, cell), member_on);
        self.budget.spend(area.effort());
        if area.members.len() < 2 || area.members[0] != lead {
            return false;
        }
        let starts = area.members.iter().map(|&slot| context.agents[slot].cell()).collect();
        let deadlock = Deadlock::new(&context.agents, grid, area, starts, size.effort, |slot| {
            !context.store.trips[slot].has_conceded()
        });
        context.store.occupancy.reserve(lead, deadlock.cells(), Duration::MAX);
        for (slot, _) in deadlock.members() {
            context.store.waiting[slot].join_deadlock();
            if slot != lead {
                context.store.trips[slot].note_deadlock();
            }
        }
        self.deadlocks.push(deadlock);
        true
    }

    /// Searches on, and begins every move whose turn has come.
    pub(super) fn decide(&mut self, context: &mut StepContext, grid: &Grid) {
        self.deadlocks.retain_mut(|deadlock| {
            let lasts = is_intact(deadlock, context) && go_on(deadlock, context, grid, &mut self.budget);
            if !lasts {
                charge_if_fruitless(deadlock, context);
                release(deadlock, context);
            }
            lasts
        });
    }
}

/// Those that would not step aside are walls to a deadlock, and so are other deadlocks.
fn ways_from(context: &StepContext, grid: &Grid, lead: Slot, cell: Cell) -> Dirs {
    let agent = &context.agents[lead];
    let lattice = grid.lattice();
    let can_join = |other: Slot| other == lead || context.agents[other].steps_aside_for(agent);
    let is_free = |&dir: &_| {
        let next = lattice.step(cell, dir);
        context.claimant(next).is_none_or(can_join)
            && context.store.occupancy.holder(next).is_none()
            && lattice.cells_beside(cell, dir).is_none_or(|sides| context.sentry(sides, agent).is_none())
    };
    grid.open_ways(agent.profile(), cell).filter(is_free).collect()
}

fn is_intact(deadlock: &Deadlock, context: &StepContext) -> bool {
    deadlock.members().all(|(slot, cell)| {
        let agent = &context.agents[slot];
        context.store.waiting[slot].is_in_deadlock() && agent.cell() == cell && agent.is_solid() && !agent.is_frozen()
    })
}

/// Returns whether there is more to do.
fn go_on(deadlock: &mut Deadlock, context: &mut StepContext, grid: &Grid, budget: &mut Work) -> bool {
    let (now, lead) = (context.agents.clock().now(), deadlock.lead());
    match deadlock.search(now, budget) {
        Some(Outcome::Searching) => return true,
        Some(Outcome::Abandoned) => return false,
        Some(Outcome::Impossible) => {
            concede(deadlock, context);
            return false;
        }
        Some(Outcome::Solved) => {
            context.store.occupancy.cancel_reservations(lead);
            context.store.occupancy.reserve(lead, deadlock.cells(), Duration::MAX);
        }
        None => {}
    }
    deadlock.begin_moves(now, |slot, from, to| {
        let dir = grid.lattice().heading(from, to);
        let may_step = context.is_ready(slot)
            && grid.open_ways(context.agents[slot].profile(), from).has(dir)
            && context.blocker(from, dir, to).is_none();
        if may_step {
            stepping::begin_step(context, grid, slot, dir);
        }
        may_step
    });
    if deadlock.members().any(|(slot, _)| !context.is_standing(slot) && context.store.steppers[slot].is_moving()) {
        deadlock.note_moving(now);
    }
    deadlock.has_moves_left()
        && deadlock.pause(now) <= context.agents[lead].time_for(Cost::STRAIGHT * LONGEST_WAIT_STEPS)
}

/// Where not all can have their way, the last in priority gives up pushing, so that the others can.
fn concede(deadlock: &Deadlock, context: &mut StepContext) {
    let members = deadlock.members().map(|(slot, _)| slot).filter(|&slot| !context.store.trips[slot].has_conceded());
    if let Some(slot) = members.max_by_key(|&slot| (!context.agents[slot].has_order(), context.priority(slot))) {
        context.store.trips[slot].concede();
    }
}

/// Moves that took a crowd a long time, and got nobody farther than before, cost it one more of its tries.
fn charge_if_fruitless(deadlock: &Deadlock, context: &mut StepContext) {
    let is_fruitless = |(slot, _)| !context.agents[slot].has_order() || !context.store.trips[slot].is_progressing();
    if deadlock.members().count() >= DEADLOCK_SIZES[0].members
        && deadlock.was_solved()
        && deadlock.members().all(is_fruitless)
    {
        deadlock.members().for_each(|(slot, _)| context.store.trips[slot].note_deadlock());
    }
}

fn release(deadlock: &Deadlock, context: &mut StepContext) {
    context.store.occupancy.cancel_reservations(deadlock.lead());
    for (slot, _) in deadlock.members() {
        context.store.waiting[slot].leave_deadlock();
        // It may have come to its destination by another way round.
        if context.agents[slot].corridor().final_end() == Some(context.agents[slot].cell()) {
            *context.agents.corridor_mut(slot) = Corridor::default();
            context.agents.ask(slot, Effect::ArriveIfThere);
        }
    }
}
