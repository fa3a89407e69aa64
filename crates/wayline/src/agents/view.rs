//! All that a motor is given of the agents.
//!
//! A motor can read everything, and write nothing but *moves*: where an agent is on its corridor, and the room that it
//! takes up. Moves count at once, since the next agent's choice depends on them. Orders, searches and targets change
//! only through [`Effect`]s, so no rule calls back into a motor that is at work.

use super::{
    agent::{Course, Presence},
    corridor::Corridor,
    effect::Effect,
    report::Notice,
    slots::Slot,
    store::Agents,
};
use crate::{
    Revision,
    space::{Cell, Dir, Ground, Hop},
};
use std::ops::Deref;

pub(crate) struct MotorView<'a>(&'a mut Agents);

impl Deref for MotorView<'_> {
    type Target = Agents;

    #[inline(always)]
    fn deref(&self) -> &Agents {
        self.0
    }
}

impl<'a> MotorView<'a> {
    pub(crate) fn new(agents: &'a mut Agents) -> Self {
        Self(agents)
    }

    pub(crate) fn reborrow(&mut self) -> MotorView<'_> {
        MotorView(self.0)
    }

    pub(crate) fn ask(&mut self, slot: Slot, effect: Effect) {
        self.0.push_effect(slot, effect);
    }

    #[inline]
    pub(crate) fn notify(&mut self, slot: Slot, notice: Notice) {
        self.0.notify(slot, notice);
    }
}

/// Moves.
impl MotorView<'_> {
    /// Moves an agent's cell one step on, whether it chose that step or not.
    #[inline]
    pub(crate) fn take_step(&mut self, slot: Slot, ground: &Ground, dir: Dir) {
        self.0[slot].take_step(ground, dir);
    }

    /// Moves an agent's cell one step along its corridor, onto ground of a weight that is known.
    #[inline]
    pub(crate) fn go_straight_on(&mut self, slot: Slot, dir: Dir, weight: u8) {
        let lattice = *self.lattice();
        self.0[slot].go_straight_on(&lattice, dir, weight);
    }

    /// Moves an agent's cell to the exit of the link that it stands on.
    pub(crate) fn pass_link(&mut self, slot: Slot, hop: Hop) {
        self.0[slot].pass_link();
        self.0.link_files_mut().strike(slot, [hop.from, hop.to]);
        if let Some(link) = hop.link() {
            self.notify(slot, Notice::Linked { link, from: hop.from.xy(), to: hop.to.xy() });
        }
    }

    /// Has a solid agent give up the entry of its link. Its motor frees the room.
    pub(crate) fn enter_link(&mut self, slot: Slot, hop: Hop) {
        self.set_presence(slot, Presence::InLink);
        self.0.link_files_mut().enter(slot, [hop.from, hop.to]);
    }

    pub(crate) fn note_emerging(&mut self, slot: Slot, hop: Hop) {
        self.0.link_files_mut().note_emerging(slot, [hop.from, hop.to]);
    }

    /// Those that are inside links which they no longer take. Each motor must set its own down on the entries.
    pub(crate) fn strays_in_links(&mut self) -> Vec<Slot> {
        self.0.strays_in_links()
    }

    /// Puts an agent on another cell, with no corridor.
    pub(crate) fn jump_to(&mut self, slot: Slot, cell: Cell) {
        self.0[slot].jump_to(cell);
    }

    /// Puts an agent that has no order on another cell.
    pub(crate) fn rest_on(&mut self, slot: Slot, cell: Cell) {
        self.0[slot].rest_on(cell);
    }

    /// Replaces the first `count` steps of an agent's corridor by others, which are given last first.
    pub(crate) fn splice(&mut self, slot: Slot, ground: &Ground, count: usize, backward: impl Iterator<Item = Dir>) {
        self.0[slot].splice(ground, count, backward);
    }

    /// For changes that leave the corridor's start where it is.
    #[inline]
    pub(crate) fn corridor_mut(&mut self, slot: Slot) -> &mut Corridor {
        self.0[slot].corridor_mut()
    }

    pub(crate) fn set_course(&mut self, slot: Slot, course: Course) {
        self.0[slot].set_course(course);
    }

    pub(crate) fn set_presence(&mut self, slot: Slot, presence: Presence) {
        self.0[slot].set_presence(presence);
    }

    pub(crate) fn set_reserved_goal(&mut self, slot: Slot, reserved_goal: Option<Cell>) {
        self.0.set_reserved_goal(slot, reserved_goal);
    }

    /// Gives an agent another's reserved goal, and a corridor to it that was last checked against `validated`.
    pub(crate) fn take_over(
        &mut self,
        slot: Slot,
        reserved_goal: Option<Cell>,
        corridor: Corridor,
        validated: Revision,
    ) {
        self.0.move_reserved_goal(slot, reserved_goal);
        self.0.set_validated(slot, validated);
        *self.0[slot].corridor_mut() = corridor;
        self.0[slot].end_search();
    }
}
