use crate::space::Cell;
use glam::UVec2;

const TILE_BITS: u32 = 3;
const TILE: u32 = 1 << TILE_BITS;
const TILE_AREA: usize = (TILE * TILE) as usize;
/// Pages are allocated up to so many at a time, so that no allocation is huge and none is ever moved far.
const SHELF: usize = 1024;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Loan {
    /// One bit for each entry that belongs to this search.
    in_use: u64,
    tile: u32,
}

/// What a search notes about cells, in pages that are lent to each small square of the grid as it first touches it.
///
/// Memory follows the area searched, nothing is cleared between searches, and the same few pages stay in cache.
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = "T: serde::Serialize + serde::de::DeserializeOwned"))]
pub(super) struct CellPages<T> {
    /// For each tile, one more than its page's number, or zero.
    directory: Vec<u32>,
    across: u32,
    loans: Vec<Loan>,
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<Vec<Vec<[serde_with::Same; TILE_AREA]>>>"))]
    shelves: Vec<Vec<[T; TILE_AREA]>>,
}

impl<T: Copy + Default> CellPages<T> {
    pub(super) fn reset(&mut self, size: UVec2) {
        self.loans.drain(..).for_each(|loan| self.directory[loan.tile as usize] = 0);
        let tiles = ((size - 1) >> TILE_BITS) + 1;
        if self.directory.len() < tiles.element_product() as usize {
            self.directory = vec![0; tiles.element_product() as usize];
        }
        self.across = tiles.x;
    }

    #[inline(never)]
    fn lend(&mut self, tile: u32) -> u32 {
        let page = self.loans.len();
        if page / SHELF == self.shelves.len() {
            self.shelves.push(Vec::new());
        }
        if page % SHELF == self.shelves[page / SHELF].len() {
            self.shelves[page / SHELF].push([T::default(); _]);
        }
        self.loans.push(Loan { in_use: 0, tile });
        self.directory[tile as usize] = page as u32 + 1;
        page as u32 + 1
    }

    /// A cell's tile, and its place in that tile's page.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (u32, usize) {
        (cell.y() / TILE * self.across + cell.x() / TILE, (cell.y() % TILE * TILE + cell.x() % TILE) as usize)
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> Option<&T> {
        let (tile, slot) = self.locate(cell);
        let page = self.directory[tile as usize].checked_sub(1)? as usize;
        (self.loans[page].in_use >> slot & 1 == 1).then(|| &self.shelves[page / SHELF][page % SHELF][slot])
    }

    /// A cell's entry, and whether it is new. A new one holds what an earlier search left.
    #[inline(always)]
    pub(super) fn entry(&mut self, cell: Cell) -> (&mut T, bool) {
        let (tile, slot) = self.locate(cell);
        let page = match self.directory[tile as usize] {
            0 => self.lend(tile),
            number => number,
        } as usize
            - 1;
        let in_use = &mut self.loans[page].in_use;
        let is_new = *in_use >> slot & 1 == 0;
        *in_use |= 1 << slot;
        (&mut self.shelves[page / SHELF][page % SHELF][slot], is_new)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.loans.iter().flat_map(move |loan| {
            let corner = UVec2::new(loan.tile % self.across, loan.tile / self.across) * TILE;
            Cell::rectangle(corner, corner + TILE).filter_map(|cell| Some((cell, self.get(cell)?)))
        })
    }
}

/// It leaves out the pages that only earlier searches have used.
impl<T: Clone> Clone for CellPages<T> {
    fn clone(&self) -> Self {
        let in_use = (0..self.loans.len()).step_by(SHELF).zip(&self.shelves);
        let shelves = in_use.map(|(first, shelf)| shelf[..SHELF.min(self.loans.len() - first)].to_vec()).collect();
        Self { directory: self.directory.clone(), across: self.across, loans: self.loans.clone(), shelves }
    }
}
