//! The memory and the budget that a tick's small searches share.

use crate::{
    best_first::{Heap, Record, Records},
    following::detours::LocalSearch,
    scratch::Scratch,
    space::Cost,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Searches {
    pub(super) local: LocalSearch,
    pub(super) open: Scratch<Heap>,
    pub(super) chain: Scratch<FxHashMap<u32, Record<Cost>>>,
}

impl Records<Cost> for FxHashMap<u32, Record<Cost>> {
    fn get(&mut self, node: u32) -> &mut Record<Cost> {
        self.entry(node).or_default()
    }
}
