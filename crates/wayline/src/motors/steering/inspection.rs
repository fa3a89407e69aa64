//! Finds the bodies whose straight lines or rest positions an edit has spoilt.

use super::{state::Sight, store::SteeringStore, walls::Walls};
use crate::{
    Grid, Revision,
    agents::{Agents, Condition, Slot},
    space::{Segment, Touch},
};

/// Wakes those that sleep near an edit.
pub(super) fn note_edits(agents: &Agents, store: &mut SteeringStore, grid: &Grid, since: Revision) {
    for (slot, _) in agents.iter().take(store.bodies.len()).filter(|(_, agent)| agent.is_steered()) {
        let cell = store.bodies[slot].cell;
        if grid.history.may_have_changed(since, cell, cell) {
            store.rouse(slot);
        }
    }
}

/// What edits since `then` have done to the straight line from a body to the start of its corridor.
pub(super) fn condition_of_line(
    agents: &Agents,
    store: &SteeringStore,
    grid: &Grid,
    slot: Slot,
    then: Revision,
) -> Condition {
    let is_walled_up = !grid.ground_for(agents[slot].profile()).is_open(agents[slot].cell())
        && agents[slot].cell() != store.bodies[slot].start
        && agents.evacuees().get(slot).is_none();
    if is_walled_up || is_line_cut(agents, store, grid, slot, then) {
        Condition::Broken
    } else if is_line_dearer(agents, store, grid, slot, then) {
        Condition::Dearer
    } else {
        Condition::Sound
    }
}

/// Whether a wall has been raised across the straight line that a body is on.
fn is_line_cut(agents: &Agents, store: &SteeringStore, grid: &Grid, slot: Slot, then: Revision) -> bool {
    let (agent, body, look_ahead) = (&agents[slot], &store.bodies[slot], store.look_ahead(agents, slot));
    let walls = || Walls::new(grid, agent.profile(), store.discs.position(slot), Some(look_ahead), body.radius);
    matches!(store.states[slot].sight, Sight::Good { .. })
        && body.start.xy().chebyshev_distance(agent.cell().xy()) > 1
        && grid.history.may_have_changed(then, body.start, agent.cell())
        && !walls().is_clear(look_ahead, 0.0)
}

/// Whether slow ground may have been laid across the straight line that a body is on.
fn is_line_dearer(agents: &Agents, store: &SteeringStore, grid: &Grid, slot: Slot, then: Revision) -> bool {
    let ground = grid.ground_for(agents[slot].profile());
    let (start, look_ahead) = (store.bodies[slot].start, agents[slot].cell());
    let ends = ground.weight(start).max(ground.weight(look_ahead));
    !ground.is_uniform()
        && grid.history.may_have_changed(then, start, look_ahead)
        && Segment::new(&ground.lattice, start, look_ahead)
            .cells(&ground.lattice)
            .any(|(cell, touch)| touch == Touch::Crosses && cell.is_some_and(|cell| ground.weight(cell) > ends))
}
