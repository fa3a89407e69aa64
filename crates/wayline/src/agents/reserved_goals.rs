//! Where solid agents rest, or have been promised that they may.
//!
//! Invariant: a cell is the reserved goal of at most one agent, so none has to fight for its place.

use super::slots::{PerAgent, Slot};
use crate::space::{Cell, CellMap, Extent};
use glam::UVec2;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Entry {
    reserved_goal: Option<(Cell, Extent)>,
    rally_point: Cell,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ReservedGoals {
    size: UVec2,
    owners: CellMap<Slot>,
    entries: PerAgent<Entry>,
}

impl ReservedGoals {
    pub(super) fn new(size: UVec2) -> Self {
        Self { size, owners: CellMap::default(), entries: PerAgent::default() }
    }

    pub(super) fn add(&mut self, slot: Slot, cell: Cell) {
        self.entries.put(slot, Entry { reserved_goal: None, rally_point: cell });
    }

    pub(super) fn set(&mut self, slot: Slot, reserved_goal: Option<(Cell, Extent)>) {
        if let Some((old, extent)) = std::mem::replace(&mut self.entries[slot].reserved_goal, reserved_goal) {
            for cell in extent.cells(old, self.size) {
                if self.owner(cell) == Some(slot) {
                    self.owners.remove(&cell);
                }
            }
        }
        if let Some((reserved_goal, extent)) = reserved_goal {
            self.owners.extend(extent.cells(reserved_goal, self.size).map(|cell| (cell, slot)));
        }
    }

    pub(crate) fn of(&self, slot: Slot) -> Option<Cell> {
        self.entries[slot].reserved_goal.map(|(cell, _)| cell)
    }

    #[inline]
    pub(crate) fn owner(&self, cell: Cell) -> Option<Slot> {
        self.owners.get(&cell).copied()
    }

    /// The cell that an agent was last sent to. Agents that share one may trade reserved goals.
    pub(crate) fn rally_point(&self, slot: Slot) -> Cell {
        self.entries[slot].rally_point
    }

    pub(super) fn set_rally_point(&mut self, slot: Slot, cell: Cell) {
        self.entries[slot].rally_point = cell;
    }
}
