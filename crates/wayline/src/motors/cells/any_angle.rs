//! Lets a ghost walk straight to a later cell of its corridor, at any angle.
//!
//! Invariant: a shortcut keeps clear of walls, edges and closed doors, and all the ground that it crosses is alike and
//! no dearer than any that it leaves out. So it never costs more than the steps that it replaces.

use super::{
    context::StepContext,
    motion::{Motion, Shortcut},
    stepping,
    tuning::LONGEST_SHORTCUT,
};
use crate::{
    Grid, Revision, Work,
    agents::{Agent, Effect, Slot},
    space::{Cell, Dirs, Segment, Sides, Touch},
};

fn is_clear(shortcut: &Shortcut, grid: &Grid, agent: &Agent, budget: &mut Work) -> bool {
    let ground = grid.ground_for(agent.profile());
    shortcut.line.cells(&ground.lattice).all(|(cell, touch)| {
        budget.spend(Work(1));
        cell.is_some_and(|cell| {
            let is_alike = ground.weight(cell) == shortcut.weight && ground.pace(cell) == shortcut.pace;
            let is_barred = grid.barrier_between(agent.profile(), shortcut.start, cell).is_some() || agent.avoids(cell);
            let will_do =
                if touch == Touch::Crosses { is_alike } else { ground.is_open(cell) && !ground.is_breakable(cell) };
            let is_fenced = grid.may_have_fences()
                && shortcut.line.brushes(ground.lattice.axes(cell), fences_under(grid, agent, cell));
            !is_fenced && (cell == shortcut.start || (will_do && !is_barred))
        })
    })
}

/// A large agent's ground has walls for edges, but not for doors or ledges.
fn fences_under(grid: &Grid, agent: &Agent, cell: Cell) -> Sides {
    if !agent.is_large() {
        return grid.fences(agent.profile(), cell);
    }
    let mut under = agent.extent().cells(cell, grid.size());
    let is_by_door = agent.profile().heeds_doors() && under.any(|cell| !grid.shut_sides(cell).is_empty());
    let is_by_ledge = !grid.ground_for(agent.profile()).sides(cell).fenced().is_empty();
    Sides::walled(if is_by_door || is_by_ledge { Dirs::FOUR } else { Dirs::NONE })
}

/// Sets a standing agent off on the longest shortcut that it finds. Returns whether there was one.
pub(super) fn take_shortcut(context: &mut StepContext, grid: &Grid, slot: Slot, budget: &mut Work) -> bool {
    let agent = &context.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let lattice = &ground.lattice;
    let start = agent.cell();
    if budget.is_spent() || !ground.is_open(start) || agent.corridor().turns().nth(1).is_none() {
        return false;
    }
    let mut ahead = agent.steps(lattice).map(|(_, cell)| cell).take(LONGEST_SHORTCUT).peekable();
    let Some(&first) = ahead.peek() else { return false };
    let weight = ground.weight(first);
    let pace = ground.pace(first);
    let ahead: Vec<Cell> = ahead.take_while(|&cell| ground.weight(cell) >= weight).collect();
    budget.spend(Work(1 + ahead.len() as u64 / 8));
    let toward = |end| Shortcut { start, line: Segment::new(lattice, start, end), weight, pace, entered: start };
    let mut reaches = |end: &Cell| *end != start && is_clear(&toward(*end), grid, agent, budget);
    let count = if ahead.last().is_some_and(&mut reaches) { ahead.len() } else { ahead.partition_point(reaches) };
    let Some(&end) = ahead[..count].last().filter(|_| count > 1) else { return false };

    let shortcut = toward(end);
    let crossed = shortcut.line.cells(lattice).filter(|&(_, touch)| matches!(touch, Touch::Crosses));
    let mut way: Vec<Cell> = crossed.filter_map(|(cell, _)| cell).filter(|&cell| cell != start).collect();
    way.sort_by_key(|&cell| std::cmp::Reverse(shortcut.line.progress(lattice.axes(cell))));
    for _ in 0..count {
        if let Some((dir, _)) = context.next_step(slot) {
            stepping::note_step(context, ground, slot, dir);
        }
    }
    *context.store.steppers[slot].motion_mut() = Motion::gliding(lattice.axes(start).as_vec2(), way, Some(shortcut));
    true
}

/// Stops an agent whose shortcut an edit has spoilt, and has it plan again.
pub(super) fn check_shortcut(context: &mut StepContext, grid: &Grid, slot: Slot, since: Revision) {
    let walker = context.walker(slot);
    let is_spoilt = walker.stepper.motion().shortcut().is_some_and(|shortcut| {
        grid.history.may_have_changed(since, shortcut.start, walker.cell())
            && !is_clear(shortcut, grid, &walker, &mut { Work::UNLIMITED })
    });
    if is_spoilt {
        context.store.interrupt(&mut context.agents, slot);
        context.agents.ask(slot, Effect::Restart);
    }
}
