//! Checks corridors against edits, and has the agents plan again whose ways are spoilt.
//!
//! Invariant: motors keep agents out of walls whatever their corridors say, so an agent's turn here may come late.

use super::{
    lifecycle, shortcuts,
    tuning::{CELLS_PER_WORK, VALIDATION_BUDGET},
};
use crate::{
    Grid, Reach, Revision, Work,
    agents::{Agent, Agents, Condition, Slot, Wavering},
    motors::{Change, Motors},
    space::{Cell, Cost},
};

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Validation {
    /// The number of the slot that was looked at last.
    cursor: usize,
    /// How many have yet to be looked at since the last edit.
    left: usize,
}

impl Validation {
    /// Goes on through the agents, as far as the budget allows.
    pub(crate) fn run(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, last_tick: Revision) {
        let (count, mut budget) = (agents.slot_count(), VALIDATION_BUDGET);
        if last_tick != grid.revision() {
            self.left = count;
        }
        while self.left > 0 && !budget.is_spent() {
            (self.cursor, self.left) = ((self.cursor + 1) % count, self.left - 1);
            let slot = Slot(self.cursor as u32);
            let then = agents.validated(slot);
            agents.set_validated(slot, grid.revision());
            if then != grid.revision() && agents[slot].is_planned() && !agents[slot].is_at_rest() {
                validate(agents, motors, grid, slot, then, &mut budget);
            }
        }
    }
}

fn validate(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, then: Revision, budget: &mut Work) {
    if let Some(goal) = goal_come_into_reach(agents, motors, grid, slot) {
        motors.interrupt(agents, slot);
        agents[slot].assignment_mut().into_iter().for_each(|order| order.set_place(None));
        agents.set_reserved_goal(slot, None);
        agents.set_rally_point(slot, goal);
        return lifecycle::plan_afresh(agents, motors, slot);
    }
    motors.note(agents, slot, Change::Inspected);
    let (old_cost, left) = (agents[slot].corridor().cost(), agents[slot].corridor().whole_cost());
    let condition = match reprice(&mut agents[slot], grid, then, budget) {
        Condition::Broken => Condition::Broken,
        condition => condition.max(motors.of(agents, slot).condition_of_line(agents, grid, slot, then)),
    };
    let from = motors.own_cell(agents, slot);
    if keeps_to_its_way(agents, slot, condition, grid.lattice().distance_between(from, agents[slot].cell()) + left) {
        motors.note(agents, slot, Change::Repriced { old_cost });
    } else if condition == Condition::Sound {
        shortcuts::note_edits(agents, grid, slot, from, then, budget);
    } else {
        motors.note(agents, slot, Change::Spoilt { old_cost });
        agents.ask_for_route_unless_searching(slot);
    }
}

/// An agent that changing costs have long sent to and fro pays no more heed to them, until its way is broken.
fn keeps_to_its_way(agents: &mut Agents, slot: Slot, condition: Condition, left: Cost) -> bool {
    let now = agents.clock().now();
    let Some(order) = agents[slot].assignment_mut() else { return false };
    match condition {
        Condition::Sound => {}
        Condition::Dearer => order.set_wavering(Some(Wavering::after(order.wavering(), left, now))),
        Condition::Broken => order.set_wavering(None),
    }
    order.wavering() == Some(Wavering::Resolved)
}

/// The goal of an agent that walls kept from it, and that is on its way to a place among others who were kept there.
fn goal_come_into_reach(agents: &Agents, motors: &Motors, grid: &Grid, slot: Slot) -> Option<Cell> {
    let order =
        agents[slot].assignment().filter(|order| order.place().is_some_and(|place| place.reach == Reach::Short))?;
    let goal = grid.lattice().cell(order.query().goal.as_uvec2()).filter(|&goal| {
        order.query().makes_do() && !order.query().is_area() && goal != agents.reserved_goals().rally_point(slot)
    })?;
    let view = grid.view_for(agents[slot].profile()).ok()?;
    (order.takes_shortcuts() && grid.joins(view, motors.own_cell(agents, slot), goal)).then_some(goal)
}

/// Brings the cost of an agent's corridor up to date, and says what the edits since `then` have done to it.
fn reprice(agent: &mut Agent, grid: &Grid, then: Revision, budget: &mut Work) -> Condition {
    let (ground, at, corridor) = (grid.ground_for(agent.profile()), agent.cell(), agent.corridor());
    budget.spend(Work(corridor.later_legs().map(|(_, leg)| leg.cost().steps() as u64).sum::<u64>() / CELLS_PER_WORK));
    let beyond = corridor.condition_beyond(ground, &grid.fixtures.links, at);
    let beyond = if agent.is_searching() { Condition::Sound } else { beyond };
    if beyond == Condition::Broken {
        return beyond;
    }
    budget.spend(Work(5 + corridor.turns().count() as u64 / 2));
    if !corridor.runs(at).any(|(from, to)| grid.history.may_have_changed(then, from, to)) {
        return beyond;
    }
    budget.spend(Work(agent.steps(&ground.lattice).count() as u64 / CELLS_PER_WORK));
    let expected = corridor.cost();
    beyond.max(Condition::of(expected, agent.corridor_mut().reprice(ground, at)))
}
