//! Finds the bodies whose corridors or berths an edit has spoilt.
//!
//! Invariant: walls stop a body whatever its corridor says, so one whose turn here comes late still never enters one.

use super::{fleet::Fleet, pilot::Sight, tuning::INSPECTION_BUDGET, walls::Walls};
use crate::{
    Grid, Revision, Work,
    agents::{
        Agents, Movement, Slot, lifecycle,
        routing::{self, Verdict},
        shortcuts,
    },
    space::{Segment, Touch},
};

/// Wakes those that sleep near an edit.
pub(super) fn note_edits(agents: &Agents, fleet: &mut Fleet, grid: &Grid, since: Revision) {
    for (slot, _) in agents.iter().take(fleet.bodies.len()).filter(|(_, agent)| agent.is_steered()) {
        let cell = fleet.bodies[slot].cell;
        if grid.history.may_have_changed(since, cell, cell) {
            fleet.rouse(slot);
        }
    }
}

#[derive(Default)]
pub(super) struct Inspection {
    /// The last index into the bodies that are awake.
    cursor: usize,
}

impl Inspection {
    /// Goes on through the bodies that are awake, as far as the budget allows.
    pub(super) fn check_corridors(&mut self, agents: &mut Agents, fleet: &mut Fleet, grid: &Grid, awake: &[Slot]) {
        let mut budget = INSPECTION_BUDGET;
        for _ in 0..awake.len() {
            if budget.is_spent() {
                return;
            }
            self.cursor = (self.cursor + 1) % awake.len();
            budget.spend(Work(1));
            let slot = awake[self.cursor];
            let then = fleet.pilots[slot].inspected.replace(grid.revision());
            let Some(then) = then.filter(|&then| then != grid.revision() && agents[slot].has_order()) else { continue };
            let is_walled_up = !grid.ground_for(agents[slot].profile()).is_open(agents[slot].cell())
                && agents[slot].cell() != fleet.bodies[slot].start
                && agents.evacuees().get(slot).is_none();
            match routing::inspect(&mut agents[slot], grid, then, &mut budget) {
                Verdict::Sound
                    if !is_walled_up
                        && !is_line_cut(agents, fleet, grid, slot, then)
                        && !is_line_dearer(agents, fleet, grid, slot, then) =>
                {
                    shortcuts::note_edits(agents, grid, slot, fleet.bodies[slot].start, then, &mut budget)
                }
                _ if agents[slot].is_searching() => {}
                _ => {
                    fleet.interrupt(agents, slot);
                    lifecycle::plan_afresh(agents, fleet, slot);
                }
            }
        }
    }
}

/// Whether a wall has been raised across the straight line that a body is on.
fn is_line_cut(agents: &Agents, fleet: &Fleet, grid: &Grid, slot: Slot, then: Revision) -> bool {
    let (agent, body, carrot) = (&agents[slot], &fleet.bodies[slot], fleet.carrot(agents, slot));
    let walls = || Walls::new(grid, agent.profile(), fleet.discs.position(slot), Some(carrot), body.radius);
    matches!(fleet.pilots[slot].sight, Sight::Good { .. })
        && body.start.xy().chebyshev_distance(agent.cell().xy()) > 1
        && grid.history.may_have_changed(then, body.start, agent.cell())
        && !walls().is_clear(carrot, 0.0)
}

/// Whether slow ground may have been laid across the straight line that a body is on.
fn is_line_dearer(agents: &Agents, fleet: &Fleet, grid: &Grid, slot: Slot, then: Revision) -> bool {
    let ground = grid.ground_for(agents[slot].profile());
    let (start, carrot) = (fleet.bodies[slot].start, agents[slot].cell());
    let ends = ground.weight(start).max(ground.weight(carrot));
    !ground.is_uniform()
        && grid.history.may_have_changed(then, start, carrot)
        && Segment::new(&ground.lattice, start, carrot)
            .cells(&ground.lattice)
            .any(|(cell, touch)| touch == Touch::Crosses && cell.is_some_and(|cell| ground.weight(cell) > ends))
}
