//! Where else an agent may go when its goal is taken.

use crate::{
    Grid, Reach,
    agents::{Agents, Effect, MotorView, Slot},
    space::{Cell, Dirs, Ground, Spread},
};

/// How many cells round a taken goal are looked through for a free one.
const OTHER_GOALS: usize = 512;

/// For a flood that looks for a place. It ends on what the agent pursues, which may hold the only way beyond.
pub(crate) fn exits_round_target<'a>(agents: &'a Agents, ground: &'a Ground, slot: Slot) -> impl Fn(Cell) -> Dirs + 'a {
    let query = agents[slot].assignment().map(|order| order.query());
    let pursuit = query.filter(|query| query.range() >= 1.0 && agents.targets().is_pursuing(slot));
    move |cell| {
        let is_held = pursuit.is_some_and(|query| query.target_cells(&ground.lattice).any(|own| own == cell));
        if is_held { Dirs::NONE } else { ground.exits(cell) }
    }
}

/// Another cell near `origin` that meets the agent's order and is free, where more than one meets it.
pub(crate) fn free_goal_near(
    agents: &Agents,
    grid: &Grid,
    slot: Slot,
    origin: Cell,
    is_free: impl Fn(Cell) -> bool,
) -> Option<Cell> {
    let agent = &agents[slot];
    let query = Some(agent.assignment()?.query()).filter(|query| query.is_area())?;
    let (ground, mut flood) = (grid.ground_for(agent.profile()), Spread::new(origin));
    // The goals that are taken are no more than the agents, so only other cells count against the limit.
    let mut misses = 0;
    while misses < OTHER_GOALS
        && let Some((cell, _)) = flood.next(&ground.lattice, exits_round_target(agents, ground, slot))
    {
        if !query.is_met(grid, cell) {
            misses += 1;
        } else if is_free(cell) {
            return Some(cell);
        }
    }
    None
}

/// Sends an agent to a place of its own. It is reserved at once, so that no other agent chooses it meanwhile.
pub(crate) fn divert(agents: &mut MotorView, slot: Slot, place: Cell, rally_point: Cell, reach: Reach) {
    agents.set_reserved_goal(slot, Some(place));
    agents.ask(slot, Effect::Divert { place, rally_point, reach });
}

/// Whether an agent is bound for a cell that another has waited for, and is now on its way to.
pub(crate) fn is_anothers_turn(agents: &Agents, slot: Slot) -> bool {
    let wants_the_very_cell = |slot: Slot| {
        let order = agents[slot].assignment();
        order.is_some_and(|order| order.place().is_none() && order.reach() == Reach::Goal && !order.query().is_area())
    };
    let goals = agents.reserved_goals();
    let is_rival = |owner: Slot| {
        owner != slot && wants_the_very_cell(owner) && goals.rally_point(owner) == goals.rally_point(slot)
    };
    agents[slot].needs_reserved_goal()
        && wants_the_very_cell(slot)
        && goals.owner(goals.rally_point(slot)).is_some_and(is_rival)
}
