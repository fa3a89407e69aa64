use crate::{
    best_first::{Record, Records, State},
    space::{Cell, Cost},
};
use glam::UVec2;

const TILE_BITS: u32 = 3;
const TILE: u32 = 1 << TILE_BITS;

#[derive(Clone)]
struct Page {
    /// One bit for each record that belongs to this search.
    in_use: u64,
    tile: u32,
    records: [Record<Cost>; (TILE * TILE) as usize],
}

/// A search's records, in pages that are lent to each small square of the grid as the search first touches it.
///
/// Memory follows the area searched, nothing is cleared between searches, and the same few pages stay in cache.
#[derive(Clone, Default)]
pub(crate) struct CellRecords {
    /// For each tile, one more than its page's number, or zero.
    directory: Vec<u32>,
    across: u32,
    pages: Vec<Page>,
    lent: usize,
}

impl CellRecords {
    pub(crate) fn reset(&mut self, size: UVec2) {
        self.pages[..self.lent].iter().for_each(|page| self.directory[page.tile as usize] = 0);
        let tiles = ((size - 1) >> TILE_BITS) + 1;
        if self.directory.len() < tiles.element_product() as usize {
            self.directory = vec![0; tiles.element_product() as usize];
        }
        self.lent = 0;
        self.across = tiles.x;
    }

    #[inline(never)]
    fn lend(&mut self, tile: u32) -> u32 {
        if self.lent == self.pages.len() {
            self.pages.push(Page { in_use: 0, tile, records: [Record::default(); _] });
        }
        let page = &mut self.pages[self.lent];
        page.in_use = 0;
        page.tile = tile;
        self.lent += 1;
        self.directory[tile as usize] = self.lent as u32;
        self.lent as u32
    }

    /// A cell's tile, and its place in that tile's page.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (u32, u32) {
        (cell.y() / TILE * self.across + cell.x() / TILE, cell.y() % TILE * TILE + cell.x() % TILE)
    }

    #[inline]
    pub(crate) fn if_closed(&self, cell: Cell) -> Option<&Record<Cost>> {
        let (tile, slot) = self.locate(cell);
        let page = &self.pages[self.directory[tile as usize].checked_sub(1)? as usize];
        Some(&page.records[slot as usize])
            .filter(|record| page.in_use >> slot & 1 == 1 && record.state == State::Closed)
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
        self.pages[..self.lent].iter().flat_map(move |page| {
            let corner = UVec2::new(page.tile % self.across, page.tile / self.across) * TILE;
            Cell::rectangle(corner, corner + TILE).filter_map(|cell| Some((cell, self.if_closed(cell)?.g)))
        })
    }
}

impl Records<Cost> for CellRecords {
    #[inline(always)]
    fn get(&mut self, node: u32) -> &mut Record<Cost> {
        let (tile, slot) = self.locate(Cell(node));
        let number = match self.directory[tile as usize] {
            0 => self.lend(tile),
            number => number,
        };
        let page = &mut self.pages[number as usize - 1];
        let record = &mut page.records[slot as usize];
        record.state = if page.in_use >> slot & 1 == 1 { record.state } else { State::Unseen };
        page.in_use |= 1 << slot;
        record
    }
}
