//! The subgoals' potentials, in a page for each chunk. Copies share each page until one of them writes to it.

use super::{MOST_LANDMARKS, Potentials};
use crate::tables::{Chunk, Place, Subgoals, subgoals::CellBits};
use std::sync::Arc;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Page {
    /// A row for each subgoal, in the order of their ranks, and room to read a full set from the last.
    values: Arc<[u16]>,
    /// This many values come before the first row, so that rows of a full set each lie in one cache line.
    skipped: usize,
    /// Whose rows they are.
    subgoals: Arc<CellBits>,
}

/// With 64-bit pointers, so that every platform makes as many landmarks.
const PAGE_BYTES: usize = 32;
const _: () = assert!(size_of::<Option<Page>>() <= PAGE_BYTES);

/// Invariant: once a page is made, it has a row for each subgoal that its chunk had when it was last fitted.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Table {
    pages: Vec<Option<Page>>,
    landmarks: usize,
}

impl Table {
    /// With no page yet.
    pub(super) fn new(subgoals: &Subgoals, landmarks: usize) -> Self {
        Self { pages: vec![None; subgoals.layout().len()], landmarks }
    }

    pub(super) fn landmarks(&self) -> usize {
        self.landmarks
    }

    /// What a table would take with every page made.
    pub(super) fn bytes_for(subgoals: &Subgoals, landmarks: usize) -> usize {
        let page = PAGE_BYTES + size_of::<CellBits>() + 2 * size_of::<Potentials>();
        // A chunk with no subgoal needs no page.
        subgoals.layout().len().min(subgoals.count()) * page + subgoals.count() * landmarks * size_of::<u16>()
    }

    pub(super) fn bytes(&self) -> usize {
        let pages = self.pages.iter().flatten().map(|page| size_of_val(&*page.values) + size_of::<CellBits>());
        size_of_val(&*self.pages) + pages.sum::<usize>()
    }

    /// A page's rows, which are zeros if it is new.
    pub(super) fn page_mut(&mut self, number: usize, chunk: &Chunk) -> &mut [u16] {
        let page = self.pages[number].get_or_insert_with(|| {
            let length = chunk.subgoal_count() * self.landmarks + 2 * MOST_LANDMARKS;
            let values: Arc<[u16]> = std::iter::repeat_n(0, length).collect();
            let skipped = values.as_ptr().align_offset(size_of::<Potentials>()).min(MOST_LANDMARKS);
            Page { values, skipped, subgoals: Arc::new(chunk.subgoals()) }
        });
        &mut Arc::make_mut(&mut page.values)[page.skipped..]
    }

    /// Drops the rows of cells that are no subgoals any more, and adds zeros for those that have become so.
    pub(super) fn fit(&mut self, number: usize, chunk: &Chunk) {
        let subgoals = chunk.subgoals();
        let Some(old) = self.pages[number].take_if(|page| *page.subgoals != subgoals) else { return };
        let width = self.landmarks;
        let values = self.page_mut(number, chunk);
        let (mut from, mut to) = (old.skipped, 0);
        let mut carry = |kept: u64, dropped: u64, added: u64| {
            let [kept, dropped, added] = [kept, dropped, added].map(|bits| bits.count_ones() as usize * width);
            values[to..to + kept].copy_from_slice(&old.values[from..from + kept]);
            (from, to) = (from + kept + dropped, to + kept + added);
        };
        for (mut was, mut is) in old.subgoals.0.into_iter().zip(subgoals.0) {
            while was | is != 0 {
                let differences = was ^ is;
                let first = differences & differences.wrapping_neg();
                let before = first.wrapping_sub(1);
                carry(is & before, was & first, is & first);
                (was, is) = (was & !(before | first), is & !(before | first));
            }
        }
    }

    /// A subgoal's potentials. Those beyond [`Self::landmarks`] are other subgoals'.
    #[inline(always)]
    pub(super) fn row(&self, subgoals: &Subgoals, chunk: &Chunk, place: Place) -> &Potentials {
        let page = self.pages[subgoals.layout().number(place.0)].as_ref();
        page.and_then(|page| page.values.get(page.skipped + chunk.rank(place) * self.landmarks..)?.first_chunk())
            .unwrap_or(&[0; _])
    }

    #[inline]
    pub(super) fn row_mut(&mut self, subgoals: &Subgoals, place: Place) -> &mut [u16] {
        let (chunk, width) = (subgoals.chunk(place), self.landmarks);
        &mut self.page_mut(subgoals.layout().number(place.0), chunk)[chunk.rank(place) * width..][..width]
    }
}
