//! Takes agents on cells through links.

use super::{clearing, giving_way, searches::Searches};
use crate::{
    Grid,
    agents::{Effect, Notice, Presence, Slot},
    following::links::{self, Crossing},
    motors::cells::{context::StepContext, motion::Motion, patience, trip::Priority},
    space::{Cell, Hop},
};

pub(super) fn pass_link(context: &mut StepContext, grid: &Grid, slot: Slot, searches: &mut Searches) {
    if links::go_inside(&mut context.agents, grid, slot) {
        release_entry(context, slot);
    }
    let hop = match cross(context, grid, slot) {
        Crossing::Gone => return context.agents.ask(slot, Effect::Replan),
        Crossing::UnderWay => return,
        Crossing::InFile => return context.store.trips[slot].progress.renew_patience(context.agents.clock()),
        Crossing::AtDoor(door) => return patience::wait_at_door(context, grid, slot, door),
        Crossing::Done(hop) => hop,
    };
    if links::takes_room(&context.agents, slot) && !claim_exit(context, grid, slot, hop, searches) {
        return;
    }
    context.agents.pass_link(slot, hop);
    context.store.waiting[slot].note_step();
    let stepper = &mut context.store.steppers[slot];
    // A glide of no length makes it stop on the exit for a substep, as after any step.
    *stepper.motion_mut() = Motion::gliding(grid.lattice().axes(hop.to).as_vec2(), vec![hop.to], None);
    stepper.set_reported(None);

    context.agents.notify(slot, Notice::Entered(hop.to.xy()));
}

fn cross(context: &mut StepContext, grid: &Grid, slot: Slot) -> Crossing {
    let stepper = &mut context.store.steppers[slot];
    let (before, mut left) = (context.agents[slot].corridor().whole_cost(), stepper.allowance());
    let crossing = links::cross(&mut context.agents, grid, slot, &mut left);
    stepper.spend(stepper.allowance() - left);
    let after = context.agents[slot].corridor().whole_cost();
    if after < before {
        stepper.note_moved(context.store.substeps.current() + 1);
        context.store.trips[slot].note_step(before, after);
        context.store.trips[slot].note_moving(context.agents.clock());
    }
    crossing
}

/// Returns whether the agent now holds the exit instead of the entry.
fn claim_exit(context: &mut StepContext, grid: &Grid, slot: Slot, hop: Hop, searches: &mut Searches) -> bool {
    if patience::gives_up(context, slot) {
        return false;
    }
    let extent = context.agents[slot].extent();
    let cells: Vec<Cell> = extent.cells(hop.to, grid.size()).collect();
    if let Some(other) =
        context.claimant(hop.to).filter(|&other| other != slot && links::is_about_to_leave(&context.agents, other, hop))
    {
        giving_way::reserve_briefly(context, slot, &cells);
        patience::share_progress(context, slot, other);
        return false;
    }
    if context.current_wait(slot).is_some()
        || !clearing::make_room(context, grid, slot, &cells, &[], Priority::FIRST, searches)
    {
        return false;
    }
    release_entry(context, slot);
    context.agents.set_presence(slot, Presence::Solid);
    for cell in cells {
        context.store.occupancy.claim(cell, slot);
    }
    true
}

fn release_entry(context: &mut StepContext, slot: Slot) {
    let agent = &context.agents[slot];
    for cell in agent.extent().cells(agent.cell(), context.lattice().size) {
        context.release(slot, cell);
    }
}
