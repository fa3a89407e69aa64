//! The memory and the budget that a tick's small searches share.

use crate::{
    Work,
    best_first::{Heap, Record, Records},
    search::CellRecords,
    space::Cost,
};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Scratch {
    pub(super) open: Heap,
    pub(super) detour: CellRecords,
    pub(super) chain: FxHashMap<u32, Record<Cost>>,
    /// What is left in this tick.
    pub(super) budget: Work,
}

impl Records<Cost> for FxHashMap<u32, Record<Cost>> {
    fn get(&mut self, node: u32) -> &mut Record<Cost> {
        self.entry(node).or_default()
    }
}
