//! Checks corridors against edits, and has the agents plan again whose ways are spoilt.
//!
//! Invariant: motors keep agents out of walls whatever their corridors say, so an agent's turn here may come late.

use super::{
    lifecycle, shortcuts,
    tuning::{CELLS_PER_WORK, VALIDATION_BUDGET},
};
use crate::{
    Grid, Reach, Revision, Work,
    agents::{Agent, Agents, Slot},
    motors::{Change, Motors},
    space::Cell,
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
    let old_cost = agents[slot].corridor().cost();
    if is_sound(&mut agents[slot], grid, then, budget)
        && !motors.of(agents, slot).is_line_spoilt(agents, grid, slot, then)
    {
        return shortcuts::note_edits(agents, grid, slot, motors.own_cell(agents, slot), then, budget);
    }
    motors.note(agents, slot, Change::Spoilt { old_cost });
    agents.ask_for_route_unless_searching(slot);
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

/// Whether the edits since `then` have neither broken an agent's corridor nor made it dearer. Its cost is brought up to
/// date.
fn is_sound(agent: &mut Agent, grid: &Grid, then: Revision, budget: &mut Work) -> bool {
    let (ground, at, corridor) = (grid.ground_for(agent.profile()), agent.cell(), agent.corridor());
    budget.spend(Work(corridor.later_legs().map(|(_, leg)| leg.cost().steps() as u64).sum::<u64>() / CELLS_PER_WORK));
    if !corridor.is_sound_beyond(ground, &grid.fixtures.links, at) && !agent.is_searching() {
        return false;
    }
    budget.spend(Work(5 + corridor.turns().count() as u64 / 2));
    if !corridor.runs(at).any(|(from, to)| grid.history.may_have_changed(then, from, to)) {
        return true;
    }
    budget.spend(Work(agent.steps(&ground.lattice).count() as u64 / CELLS_PER_WORK));
    let expected = corridor.cost();
    agent.corridor_mut().reprice(ground, at).is_some_and(|cost| cost <= expected)
}
