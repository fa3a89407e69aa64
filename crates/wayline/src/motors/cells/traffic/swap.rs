//! Lets two agents pass in an aisle, where pushing cannot work: one backs out to a junction and draws the other after
//! it. This is PIBT's swap operation (Okumura, "Improving LaCAM", 2023).

use super::{
    aisle,
    priority_inheritance::{self, Push, Pushed},
    searches::Searches,
};
use crate::{
    Grid,
    agents::Slot,
    motors::cells::{context::StepContext, patience, stepping},
};

/// Returns whether the agent's turn is spent.
pub(super) fn back_out_if_need_be(
    context: &mut StepContext,
    grid: &Grid,
    slot: Slot,
    other: Slot,
    searches: &mut Searches,
) -> bool {
    let agent = &context.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let cell = agent.cell();
    let facing = context.agents[other].cell();
    if !aisle::is_trap(context, ground, agent, &context.agents[other], 0)
        || !aisle::has_junction_behind(context, ground, agent, facing)
    {
        return false;
    }
    let drawn = ground.lattice.heading(facing, cell);
    let push = Push::by(context, slot, aisle::ways_on(context, ground, agent, facing, cell));
    let pushed = priority_inheritance::push(context, grid, slot, other, &push, searches);
    let follower = &context.agents[other];
    let can_follow = context.is_standing(other) && grid.open_ways(follower.profile(), follower.cell()).has(drawn);
    if pushed == Pushed::Now && can_follow && context.blocker(facing, drawn, cell).is_none() {
        stepping::begin_step(context, grid, other, drawn);
        // Nobody else may push it back in before the agent has got by.
        patience::wait_for(context, other, slot, context.priority(slot));
    }
    pushed != Pushed::Never
}
