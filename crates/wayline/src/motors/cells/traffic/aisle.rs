//! Questions about *aisles*: ways one cell wide, in which agents cannot pass each other.

use crate::{
    agents::{Agent, Slot},
    motors::cells::{
        context::StepContext,
        tuning::{AISLE_SIGHT, LONGEST_AISLE},
    },
    space::{Cell, Dir, Dirs, Ground},
};
use smallvec::{SmallVec, smallvec};

#[inline]
pub(super) fn is_aisle(ground: &Ground, cell: Cell) -> bool {
    ground.exits(cell).count() <= 2
}

/// The ways on from `cell` for an agent that came from `before`, less bays that are full and cells that stay shut.
pub(super) fn ways_on(context: &StepContext, ground: &Ground, agent: &Agent, before: Cell, cell: Cell) -> Dirs {
    let is_shut = |next: Cell| {
        context.claimant(next).map(|slot| &context.agents[slot]).is_some_and(|other| {
            !other.wants_to_walk() && (ground.exits(next).count() == 1 || !other.steps_aside_for(agent))
        })
    };
    ground.neighbours(cell).filter(|&(_, next)| next != before && !is_shut(next)).map(|(dir, _)| dir).collect()
}

/// Whether `other`, once it is past the first `skipped` steps of the pusher's corridor, would find no place to step
/// aside before the pusher's destination, and would then want to come back.
pub(super) fn is_trap(context: &StepContext, ground: &Ground, pusher: &Agent, other: &Agent, skipped: usize) -> bool {
    let lattice = &ground.lattice;
    let mut before = pusher.cell();
    let mut queue = 0;
    let mut steps = pusher.steps(lattice).take(LONGEST_AISLE).enumerate().peekable();
    while let Some((index, (_, cell))) = steps.next() {
        let mut onward = ways_on(context, ground, pusher, before, cell);
        queue += usize::from(context.claimant(cell).is_some());
        let has_room = |&dir: &Dir| has_room(context, ground, cell, dir, queue);
        let can_step_aside = match steps.peek() {
            _ if index < skipped => false,
            Some(&(_, (dir, _))) => onward.without(dir).any(|dir| has_room(&dir)),
            None => onward.filter(has_room).count() > 1,
        };
        if can_step_aside {
            return false;
        }
        if pusher.corridor().end() == Some(cell) {
            let beyond = onward.next().map(|dir| lattice.step(cell, dir));
            let mut own_way = other.steps(lattice).take(index + 2);
            return !(other.wants_to_walk() && own_way.any(|(_, cell)| Some(cell) == beyond));
        }
        before = cell;
    }
    false
}

/// Whether so many more agents fit into a side way. One that is longer than an agent looks is taken to have room.
fn has_room(context: &StepContext, ground: &Ground, junction: Cell, dir: Dir, mut wanted: usize) -> bool {
    let mut open: SmallVec<[_; 8]> = smallvec![(junction, ground.lattice.step(junction, dir))];
    for _ in 0..AISLE_SIGHT {
        let Some((before, cell)) = open.pop() else { return false };
        wanted = wanted.saturating_sub(context.claimant(cell).is_none().into());
        if wanted == 0 || ground.exits(cell).count() > 3 {
            return true;
        }
        open.extend(ground.neighbours(cell).filter(|&(_, next)| next != before).map(|(_, next)| (cell, next)));
    }
    true
}

/// Whether an agent is about to enter an aisle along which another is coming.
#[inline]
pub(super) fn faces_oncoming(context: &StepContext, ground: &Ground, slot: Slot) -> bool {
    let agent = &context.agents[slot];
    if is_aisle(ground, agent.cell()) || !context.next_step(slot).is_some_and(|(_, next)| is_aisle(ground, next)) {
        return false;
    }
    let mut aisle = agent.steps(&ground.lattice).take(AISLE_SIGHT).take_while(|&(_, cell)| is_aisle(ground, cell));
    aisle.any(|(dir, cell)| {
        let is_against = |other| context.next_step(other).is_none_or(|(way, _)| ground.lattice.alignment(way, dir) < 0);
        context.claimant(cell).is_some_and(is_against)
    })
}

/// Whether an agent that backed away from `before` would come to a place where another could pass it.
pub(super) fn has_junction_behind(context: &StepContext, ground: &Ground, agent: &Agent, mut before: Cell) -> bool {
    let mut cell = agent.cell();
    for _ in 0..LONGEST_AISLE {
        let mut onward = ways_on(context, ground, agent, before, cell);
        let Some(dir) = onward.next() else { return false };
        if onward.next().is_some() {
            return true;
        }
        before = cell;
        cell = ground.lattice.step(cell, dir);
    }
    false
}
