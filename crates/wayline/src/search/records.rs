use super::pages::CellPages;
use crate::{
    best_first::{Record, Records, State},
    space::{Cell, Cost},
};
use glam::UVec2;

/// The best known way to each cell that a search has met.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct CellRecords(CellPages<Record<Cost>>);

impl CellRecords {
    pub(crate) fn reset(&mut self, size: UVec2) {
        self.0.reset(size);
    }

    #[inline]
    pub(crate) fn if_closed(&self, cell: Cell) -> Option<&Record<Cost>> {
        self.0.get(cell).filter(|record| record.state == State::Closed)
    }

    /// `None` where the search began, and where it has not been.
    pub(crate) fn parent(&self, cell: Cell) -> Option<Cell> {
        self.if_closed(cell).map(|record| Cell(record.parent)).filter(|&parent| parent != cell)
    }

    /// Whether the best way to `child` came from `parent` at this cost.
    pub(crate) fn leads(&self, parent: Cell, child: Cell, cost: Cost) -> bool {
        let both = self.if_closed(parent).zip(self.if_closed(child));
        both.is_some_and(|(before, after)| after.parent == parent.0 && before.g + cost == after.g)
    }

    /// Every closed cell with its cost.
    pub(crate) fn closed(&self) -> impl Iterator<Item = (Cell, Cost)> {
        self.0.iter().filter(|(_, record)| record.state == State::Closed).map(|(cell, record)| (cell, record.g))
    }
}

impl Records<Cost> for CellRecords {
    #[inline(always)]
    fn get(&mut self, node: u32) -> &mut Record<Cost> {
        let (record, is_new) = self.0.entry(Cell(node));
        record.state = if is_new { State::Unseen } else { record.state };
        record
    }
}
