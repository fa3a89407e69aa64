//! Who holds each cell. Solid agents never overlap because they move only through this table.
//!
//! Invariant: a cell has at most one *claimant*, who stands on it or is entering it, and at most one *leaver*.

use crate::{
    agents::Slot,
    space::{Cell, CellMap, Lattice, SparseTable},
};
use glam::UVec2;
use rustc_hash::FxHashMap;
use std::time::Duration;

#[derive(Clone, Copy)]
enum Role {
    Claimant,
    Leaver,
}

/// Keeps others from stepping onto a cell. It lapses by itself.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Reservation {
    holder: Slot,
    until: Duration,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Occupancy {
    /// One more than the slot in each role, or zero.
    cells: SparseTable<[u32; 2]>,
    reservations: CellMap<Reservation>,
    /// The cells that each holder may still have reserved.
    reserved_by: FxHashMap<Slot, Vec<Cell>>,
}

impl Occupancy {
    pub(super) fn new(size: UVec2) -> Self {
        Self { cells: SparseTable::new(size), reservations: CellMap::default(), reserved_by: FxHashMap::default() }
    }

    /// Whether there has never been a solid agent.
    #[inline]
    pub(super) fn is_unused(&self) -> bool {
        self.cells.is_unused()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, cell: Cell) {
        self.cells.prefetch(cell);
    }

    /// Starts to fetch a cell and the eight round it.
    #[inline(always)]
    pub(super) fn prefetch_round(&self, lattice: &Lattice, cell: Cell) {
        let (min, max) = (cell.xy().saturating_sub(UVec2::ONE), (cell.xy() + 1).min(lattice.size - 1));
        for (x, y) in [(min.x, min.y), (max.x, min.y), (min.x, max.y), (max.x, max.y)] {
            self.prefetch(Cell::new(x, y));
        }
    }

    #[inline]
    pub(super) fn claimant(&self, cell: Cell) -> Option<Slot> {
        self.get(cell, Role::Claimant)
    }

    #[inline]
    pub(super) fn leaver(&self, cell: Cell) -> Option<Slot> {
        self.get(cell, Role::Leaver)
    }

    #[inline]
    pub(super) fn occupant(&self, cell: Cell) -> Option<Slot> {
        self.claimant(cell).or(self.leaver(cell))
    }

    #[inline]
    pub(super) fn claim(&mut self, cell: Cell, slot: Slot) {
        self.set(cell, Role::Claimant, Some(slot));
    }

    /// Ends the claim on a cell, and gives it to `heir` if there is one.
    #[inline]
    pub(super) fn hand_over(&mut self, cell: Cell, heir: Option<Slot>) {
        self.set(cell, Role::Claimant, heir);
    }

    /// Moves an agent's claim to the cell ahead, which must have none.
    #[inline]
    pub(super) fn begin_step(&mut self, slot: Slot, from: Cell, to: Cell) {
        self.set(from, Role::Claimant, None);
        self.set(from, Role::Leaver, Some(slot));
        self.set(to, Role::Claimant, Some(slot));
    }

    #[inline]
    pub(super) fn finish_leaving(&mut self, cell: Cell) {
        self.set(cell, Role::Leaver, None);
    }

    pub(super) fn reserve(&mut self, holder: Slot, cells: &[Cell], until: Duration) {
        for &cell in cells {
            if self.reservations.insert(cell, Reservation { holder, until }).is_none_or(|old| old.holder != holder) {
                self.reserved_by.entry(holder).or_default().push(cell);
            }
        }
    }

    pub(super) fn cancel_reservations(&mut self, holder: Slot) {
        for cell in self.reserved_by.remove(&holder).into_iter().flatten() {
            if self.holder(cell) == Some(holder) {
                self.reservations.remove(&cell);
            }
        }
    }

    pub(super) fn expire_reservations(&mut self, now: Duration) {
        self.reservations.retain(|_, reservation| reservation.until > now);
        self.reserved_by.retain(|&holder, cells| {
            cells.retain(|cell| self.reservations.get(cell).is_some_and(|reservation| reservation.holder == holder));
            !cells.is_empty()
        });
    }

    #[inline]
    pub(super) fn has_reservations(&self) -> bool {
        !self.reservations.is_empty()
    }

    pub(super) fn holder(&self, cell: Cell) -> Option<Slot> {
        self.reservations.get(&cell).map(|reservation| reservation.holder)
    }

    /// Who has reserved `next` against the agent on `from`. One that is on a reserved cell may cross others to get out.
    #[inline]
    pub(super) fn reserver(&self, from: Cell, next: Cell) -> Option<Slot> {
        if self.reservations.is_empty() || self.reservations.contains_key(&from) {
            return None;
        }
        let holder = self.reservations.get(&next)?.holder;
        (self.claimant(from) != Some(holder)).then_some(holder)
    }

    #[inline]
    fn get(&self, cell: Cell, role: Role) -> Option<Slot> {
        self.cells.get(cell)[role as usize].checked_sub(1).map(Slot)
    }

    #[inline]
    fn set(&mut self, cell: Cell, role: Role, slot: Option<Slot>) {
        self.cells.update(cell, |roles| roles[role as usize] = slot.map_or(0, |slot| slot.0 + 1));
    }
}
