//! The agents that are inside walls, and the walls that each may walk out through.

use super::slots::Slot;
use crate::{Revision, grid::SoftWalls, space::Cell};
use std::collections::BTreeMap;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Evacuee {
    pub(crate) walls: SoftWalls,
    /// The open cell that it is on its way to, if it has no order.
    pub(crate) refuge: Option<Cell>,
    /// The tick from which it may look for one.
    pub(crate) next_try: u64,
    /// How many refuges it has been sent to.
    pub(crate) trips: u32,
}

/// An agent that its areas bar from its cell.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stray {
    /// Where its way back leads, if it has one.
    pub(crate) end: Option<Cell>,
    pub(crate) next_try: u64,
    pub(crate) sought_on: Revision,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Evacuees {
    pub(crate) by_slot: BTreeMap<Slot, Evacuee>,
    pub(crate) strays: BTreeMap<Slot, Stray>,
    /// Those that have been set down since the last tick.
    suspects: Vec<Slot>,
}

impl Evacuees {
    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<&Evacuee> {
        self.by_slot.get(&slot)
    }

    /// Has the next tick look whether an agent is in a wall.
    pub(crate) fn suspect(&mut self, slot: Slot) {
        self.suspects.push(slot);
    }

    pub(crate) fn take_suspects(&mut self) -> Vec<Slot> {
        std::mem::take(&mut self.suspects)
    }
}
