//! A value for each cell, where few cells have any but the default.

use super::Cell;
use crate::prefetch::prefetch;
use glam::UVec2;

const TILE: u32 = 4;
const TILE_AREA: usize = (TILE * TILE) as usize;

/// A small square of cells has a page only while one of them has a value, so a copy takes time by what is in use.
///
/// Invariant: page 0 holds only defaults, and stands for every square that has no page.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SparseTable<T> {
    tiles: UVec2,
    /// Each square's page. Empty until a value is first set.
    directory: Vec<u32>,
    pages: Vec<[T; TILE_AREA]>,
    /// How many cells of each page have a value.
    counts: Vec<u8>,
    free: Vec<u32>,
}

impl<T: Copy + Default + PartialEq> SparseTable<T> {
    pub(crate) fn new(size: UVec2) -> Self {
        Self {
            tiles: (size + TILE - 1) / TILE,
            directory: Vec::new(),
            pages: vec![[T::default(); _]],
            counts: vec![0],
            free: Vec::new(),
        }
    }

    /// Whether no value has ever been set.
    #[inline]
    pub(crate) fn is_unused(&self) -> bool {
        self.directory.is_empty()
    }

    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, usize) {
        (
            (cell.y() / TILE * self.tiles.x + cell.x() / TILE) as usize,
            (cell.y() % TILE * TILE + cell.x() % TILE) as usize,
        )
    }

    #[inline(always)]
    pub(crate) fn get(&self, cell: Cell) -> T {
        let (tile, place) = self.locate(cell);
        self.directory.get(tile).map_or(T::default(), |&page| self.pages[page as usize][place])
    }

    /// Starts to fetch the values of a cell's whole square.
    #[inline(always)]
    pub(crate) fn prefetch(&self, cell: Cell) {
        if let Some(&page) = self.directory.get(self.locate(cell).0) {
            prefetch(&self.pages[page as usize]);
        }
    }

    #[inline]
    pub(crate) fn update(&mut self, cell: Cell, change: impl FnOnce(&mut T)) {
        let (tile, place) = self.locate(cell);
        if self.directory.get(tile).is_none_or(|&page| page == 0) {
            self.lend(tile);
        }
        let page = self.directory[tile] as usize;
        let (value, count) = (&mut self.pages[page][place], &mut self.counts[page]);
        *count -= u8::from(*value != T::default());
        change(value);
        *count += u8::from(*value != T::default());
        if *count == 0 {
            self.free.push(std::mem::take(&mut self.directory[tile]));
        }
    }

    fn lend(&mut self, tile: usize) {
        if self.is_unused() {
            self.directory = vec![0; self.tiles.element_product() as usize];
        }
        self.directory[tile] = self.free.pop().unwrap_or_else(|| {
            self.pages.push([T::default(); _]);
            self.counts.push(0);
            self.pages.len() as u32 - 1
        });
    }
}
