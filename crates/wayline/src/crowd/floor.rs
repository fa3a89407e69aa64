//! Who holds each cell.
//!
//! Invariant: a cell has at most one *claimant*, who stands on it or is entering it, and at most one *leaver*.

use super::roster::Slot;
use crate::space::Cell;
use glam::UVec2;

#[derive(Clone, Copy)]
enum Role {
    Claimant,
    Leaver,
}

pub(super) struct Floor {
    size: UVec2,
    /// One more than the slot in each role, or zero. Empty until there is a solid walker.
    cells: Vec<[u32; 2]>,
}

impl Floor {
    pub(super) fn new(size: UVec2) -> Self {
        Self { size, cells: Vec::new() }
    }

    #[inline]
    pub(super) fn claimant(&self, cell: Cell) -> Option<Slot> {
        self.get(cell, Role::Claimant)
    }

    #[inline]
    pub(super) fn leaver(&self, cell: Cell) -> Option<Slot> {
        self.get(cell, Role::Leaver)
    }

    pub(super) fn set_claimant(&mut self, cell: Cell, slot: Option<Slot>) {
        self.set(cell, Role::Claimant, slot);
    }

    pub(super) fn set_leaver(&mut self, cell: Cell, slot: Option<Slot>) {
        self.set(cell, Role::Leaver, slot);
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        (cell.y() * self.size.x + cell.x()) as usize
    }

    #[inline]
    fn get(&self, cell: Cell, role: Role) -> Option<Slot> {
        self.cells.get(self.index(cell))?[role as usize].checked_sub(1).map(Slot)
    }

    fn set(&mut self, cell: Cell, role: Role, slot: Option<Slot>) {
        if self.cells.is_empty() {
            self.cells = vec![[0; 2]; self.size.element_product() as usize];
        }
        let index = self.index(cell);
        self.cells[index][role as usize] = slot.map_or(0, |slot| slot.0 + 1);
    }
}
