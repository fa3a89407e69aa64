//! Sets agents down, gives each solid one cells of its own, and takes them back.

use super::{context::StepContext, mid_step, motion::Motion};
use crate::{
    Grid,
    agents::{Agents, Effect, Presence, Slot},
    following::placement::{Newcomers, Placer},
    space::{Cell, Dirs, Ground},
};
use glam::Vec2;

/// Sets an agent down at a point in `cell`.
pub(super) fn put(context: &mut StepContext, newcomers: &mut Newcomers, slot: Slot, position: Vec2, cell: Cell) {
    lift(context, slot);
    *context.store.steppers[slot].motion_mut() = Motion::toward_centre(context.lattice(), position, vec![cell]);
    newcomers.enter(&mut context.agents, slot, cell);
}

pub(super) fn put_down_here(context: &mut StepContext, newcomers: &mut Newcomers, slot: Slot) {
    let walker = context.walker(slot);
    let position = walker.position(context.lattice());
    let cell = context.agents.cell_under(position).unwrap_or(walker.cell());
    put(context, newcomers, slot, position, cell);
}

/// Finds cells for the solid agents that have none.
pub(super) fn place_newcomers(context: &mut StepContext, newcomers: &mut Newcomers, grid: &Grid) {
    for slot in context.agents.strays_in_links() {
        if !context.agents[slot].is_steered() {
            put_down_here(context, newcomers, slot);
        }
    }
    let due = newcomers.due(&context.agents, |slot| !context.agents[slot].is_steered());
    // Whoever stands on a free cell keeps it, before any is moved.
    for &slot in due {
        let walker = context.walker(slot);
        if walker.step().is_none()
            && mid_step::ends_of(context, grid, slot).is_none()
            && is_vacant(context, slot, walker.cell())
        {
            settle(context, slot);
        }
    }
    mid_step::resume_steps(context, grid, due, settle);
    newcomers.find_room(&mut FreeCells { context, grid });
}

struct FreeCells<'a, 'b> {
    context: &'a mut StepContext<'b>,
    grid: &'a Grid,
}

impl Placer for FreeCells<'_, '_> {
    fn agents(&self) -> &Agents {
        &self.context.agents
    }

    fn origin(&self, slot: Slot) -> Option<Cell> {
        Some(self.context.agents[slot].cell())
    }

    fn exits(&self, slot: Slot, cell: Cell) -> Dirs {
        let profile = self.context.agents[slot].profile();
        let ground = self.grid.ground_for(profile);
        if ground.is_open(cell) { self.grid.open_ways(profile, cell) } else { open_sides(ground, cell) }
    }

    fn has_room(&self, slot: Slot, cell: Cell) -> bool {
        is_vacant(self.context, slot, cell)
    }

    fn send(&mut self, slot: Slot, way: Vec<Cell>) {
        let context = &mut *self.context;
        let (position, cell) = (context.walker(slot).position(context.lattice()), way[0]);
        context.store.rouse(&mut context.agents, slot);
        *context.store.steppers[slot].motion_mut() = Motion::toward_centre(self.grid.lattice(), position, way);
        context.agents.jump_to(slot, cell);
        settle(context, slot);
    }
}

fn open_sides(ground: &Ground, cell: Cell) -> Dirs {
    let is_open = |&dir: &_| ground.lattice.neighbour(cell, dir).is_some_and(|next| ground.is_open(next));
    ground.ways_out(cell).filter(is_open).collect()
}

fn is_vacant(context: &StepContext, slot: Slot, cell: Cell) -> bool {
    let mut under = context.agents[slot].extent().cells(cell, context.lattice().size);
    under.all(|cell| context.store.occupancy.occupant(cell).is_none() && context.body_in_way(cell, cell).is_none())
}

fn settle(context: &mut StepContext, slot: Slot) {
    context.agents.set_presence(slot, Presence::Solid);
    context.store.trips[slot].progress.note_disturbed(context.agents.clock());
    if context.walker(slot).step().is_none() {
        for cell in context.walker(slot).cells(context.lattice().size) {
            context.store.occupancy.claim(cell, slot);
        }
    }
    context.agents.ask(slot, Effect::Restart);
}

/// Frees every cell that an agent holds.
pub(super) fn lift(context: &mut StepContext, slot: Slot) {
    context.store.rouse(&mut context.agents, slot);
    context.agents.set_reserved_goal(slot, None);
    let was_solid = context.agents[slot].is_solid();
    context.agents.set_presence(slot, Presence::Ghost);
    if !was_solid {
        return;
    }
    let walker = context.walker(slot);
    let (from, to) = walker.step().map_or((walker.cell(), walker.cell()), |step| (step.from, step.to));
    let held = walker.extent().swept(from, to, context.lattice().size);
    if context.store.occupancy.leaver(from) == Some(slot) {
        context.store.occupancy.finish_leaving(from);
    }
    for cell in held {
        context.release(slot, cell);
    }
}
