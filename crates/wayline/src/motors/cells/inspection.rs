//! Finds the agents whose steps an edit has spoilt. Each step is also checked when it is begun.

use super::{any_angle, context::StepContext, motion::Motion, placing, stepping};
use crate::{Grid, Revision, following::placement::Newcomers};

/// Turns back every agent whose step an edit has made illegal.
pub(super) fn check_steps(context: &mut StepContext, newcomers: &mut Newcomers, grid: &Grid, since: Revision) {
    for at in 0..context.store.substeps.busy().len() {
        let slot = context.store.substeps.busy()[at];
        let stepper = &context.store.steppers[slot];
        if let Some(step) = stepper.motion().step().filter(|_| stepper.is_reckoned()) {
            let lattice = grid.lattice();
            let end = lattice.axes(step.to) + step.dir.offset() * i32::from(stepper.straightaway().steps);
            if !grid.history.may_have_changed(since, step.from, lattice.cell_at_axes(end).unwrap_or(step.to)) {
                continue;
            }
        }
        context.store.rouse(&mut context.agents, slot);
        let ground = || grid.ground_for(context.agents[slot].profile());
        match context.store.steppers[slot].motion() {
            Motion::Stepping(step) if !ground().allows(step.from, step.dir) => stepping::turn_back(context, grid, slot),
            Motion::Gliding(glide) if glide.shortcut.is_some() => any_angle::check_shortcut(context, grid, slot, since),
            Motion::Gliding(glide) if glide.way.iter().any(|&cell| !ground().is_open(cell)) => {
                placing::put_down_here(context, newcomers, slot)
            }
            _ => {}
        }
    }
}
