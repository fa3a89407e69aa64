//! Storage in square chunks. Copies share each chunk until one of them writes to it.

use super::Cell;
use crate::{Work, parallel};
use glam::UVec2;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::Arc;

const CHUNK_BITS: u32 = 6;
/// The cells on a chunk's side: a line of them fits the bits of one word.
pub(crate) const CHUNK: u32 = 1 << CHUNK_BITS;
pub(crate) const CHUNK_AREA: usize = (CHUNK * CHUNK) as usize;
/// About what it takes to fill a chunk.
const FILL_A_CHUNK: Work = Work(400);

/// How a rectangle of cells divides into chunks.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ChunkLayout {
    counts: UVec2,
}

impl ChunkLayout {
    pub(crate) fn new(size: UVec2) -> Self {
        Self { counts: ((size - 1) >> CHUNK_BITS) + 1 }
    }

    pub(crate) fn len(self) -> usize {
        self.counts.element_product() as usize
    }

    /// `None` beyond the last chunk.
    pub(crate) fn cell(self, at: UVec2) -> Option<Cell> {
        (at >> CHUNK_BITS).cmplt(self.counts).all().then(|| Cell::new(at.x, at.y))
    }

    /// Of the chunk that holds a cell.
    #[inline(always)]
    pub(crate) fn number(self, cell: Cell) -> usize {
        ((cell.y() >> CHUNK_BITS) * self.counts.x + (cell.x() >> CHUNK_BITS)) as usize
    }

    /// Of the chunks that come within `margin` of these cells, sorted.
    pub(crate) fn numbers_near(self, cells: impl Iterator<Item = Cell>, margin: u32) -> SmallVec<[usize; 4]> {
        let mut numbers = SmallVec::<[usize; 4]>::new();
        for cell in cells {
            let min = cell.xy().saturating_sub(UVec2::splat(margin)) >> CHUNK_BITS;
            for at in Cell::rectangle(min, (((cell.xy() + margin) >> CHUNK_BITS) + 1).min(self.counts)) {
                let number = (at.y() * self.counts.x + at.x()) as usize;
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    pub(crate) fn corners(self) -> impl Iterator<Item = Cell> {
        (0..self.len()).map(move |number| self.corner(number))
    }

    pub(crate) fn corner(self, number: usize) -> Cell {
        Cell::new(number as u32 % self.counts.x * CHUNK, number as u32 / self.counts.x * CHUNK)
    }
}

#[derive(Clone)]
pub(crate) struct Chunked<C> {
    chunks: Vec<Arc<C>>,
    pub(crate) layout: ChunkLayout,
}

impl<C: Clone + PartialEq + Send + Sync> Chunked<C> {
    /// Makes each chunk from its lowest corner, on all cores.
    pub(crate) fn new(size: UVec2, make: impl Fn(Cell) -> Arc<C> + Sync) -> Self {
        let layout = ChunkLayout::new(size);
        let corners = layout.corners().collect();
        Self { chunks: parallel::map(corners, Work(FILL_A_CHUNK.0 * layout.len() as u64), make), layout }
    }

    #[inline(always)]
    pub(crate) fn chunk(&self, cell: Cell) -> &C {
        &self.chunks[self.layout.number(cell)]
    }

    pub(crate) fn chunk_mut(&mut self, cell: Cell) -> &mut C {
        Arc::make_mut(&mut self.chunks[self.layout.number(cell)])
    }

    pub(crate) fn chunks(&self) -> &[Arc<C>] {
        &self.chunks
    }

    /// Gives up each of these chunks for the other's, if the two are equal.
    pub(crate) fn share_with(&mut self, other: &Self, numbers: impl IntoIterator<Item = usize>) {
        for number in numbers {
            let (own, theirs) = (&mut self.chunks[number], &other.chunks[number]);
            if !Arc::ptr_eq(own, theirs) && own == theirs {
                *own = theirs.clone();
            }
        }
    }

    /// Gives up a chunk for the other's.
    pub(crate) fn take_from(&mut self, other: &Self, number: usize) {
        if !Arc::ptr_eq(&self.chunks[number], &other.chunks[number]) {
            self.chunks[number] = other.chunks[number].clone();
        }
    }

    /// Leaves out the chunks that have been counted.
    pub(crate) fn bytes(&self, counted: &mut Counted) -> usize {
        size_of_val(&*self.chunks) + self.chunks.iter().filter(|chunk| counted.is_new(chunk)).count() * size_of::<C>()
    }
}

/// The shared parts whose memory has been added up.
#[derive(Default)]
pub(crate) struct Counted(FxHashSet<usize>);

impl Counted {
    pub(crate) fn has<T>(&self, part: &Arc<T>) -> bool {
        self.0.contains(&Arc::as_ptr(part).addr())
    }

    pub(crate) fn is_new<T>(&mut self, part: &Arc<T>) -> bool {
        self.0.insert(Arc::as_ptr(part).addr())
    }
}

/// One value for each cell.
pub(crate) type Layer<T> = Chunked<[T; CHUNK_AREA]>;

/// A cell's place in its chunk.
#[inline(always)]
pub(crate) fn slot_in_chunk(cell: Cell) -> usize {
    (cell.y() % CHUNK * CHUNK + cell.x() % CHUNK) as usize
}

/// The cells of the chunk at `corner` that lie on a grid of `size`.
pub(crate) fn cells_of_chunk(corner: Cell, size: UVec2) -> impl Iterator<Item = Cell> + Clone {
    Cell::rectangle(corner.xy(), (corner.xy() + CHUNK).min(size))
}

impl<T: Copy + PartialEq + Send + Sync> Layer<T> {
    /// It takes one chunk's memory until it is written to.
    pub(crate) fn filled(size: UVec2, value: T) -> Self {
        let layout = ChunkLayout::new(size);
        let shared = Arc::new([value; CHUNK_AREA]);
        Self { chunks: vec![shared; layout.len()], layout }
    }

    /// Chunks in which every cell is `blank` share their memory. Those whose corners are known to be so cost no time.
    pub(crate) fn sparse(
        size: UVec2,
        blank: T,
        is_blank: impl Fn(Cell) -> bool + Sync,
        value: impl Fn(Cell) -> T + Sync,
    ) -> Self {
        let mut layer = Self::filled(size, blank);
        let corners: Vec<Cell> = layer.layout.corners().filter(|&corner| !is_blank(corner)).collect();
        let effort = Work(FILL_A_CHUNK.0 * corners.len() as u64);
        let filled = parallel::map(corners, effort, |corner| {
            let mut values = [blank; CHUNK_AREA];
            cells_of_chunk(corner, size).for_each(|cell| values[slot_in_chunk(cell)] = value(cell));
            values.iter().any(|&value| value != blank).then(|| (corner, Arc::new(values)))
        });
        for (corner, values) in filled.into_iter().flatten() {
            layer.chunks[layer.layout.number(corner)] = values;
        }
        layer
    }

    #[inline(always)]
    pub(crate) fn get(&self, cell: Cell) -> T {
        self.chunk(cell)[slot_in_chunk(cell)]
    }

    pub(crate) fn cells_other_than(&self, value: T, size: UVec2) -> impl Iterator<Item = Cell> {
        let corners = self.layout.corners().filter(move |&corner| *self.chunk(corner) != [value; CHUNK_AREA]);
        corners.flat_map(move |corner| cells_of_chunk(corner, size)).filter(move |&cell| self.get(cell) != value)
    }

    /// Returns the old value. A shared chunk stays shared if the new one is the same.
    pub(crate) fn replace(&mut self, cell: Cell, value: T) -> T {
        let old = self.get(cell);
        if old != value {
            self.chunk_mut(cell)[slot_in_chunk(cell)] = value;
        }
        old
    }
}

/// Each distinct chunk is written once.
#[cfg(feature = "serde")]
impl<C> Chunked<C> {
    pub(crate) fn to_wire<'a, W>(&'a self, write: impl Fn(&'a C) -> W) -> ChunksOnWire<W> {
        let (mut distinct, mut known) = (Vec::new(), rustc_hash::FxHashMap::default());
        let number_of = |chunk: &'a Arc<C>| {
            *known.entry(Arc::as_ptr(chunk)).or_insert_with(|| {
                distinct.push(write(chunk));
                distinct.len() - 1
            })
        };
        let numbers = self.chunks.iter().map(number_of).collect();
        (distinct, numbers, self.layout)
    }

    pub(crate) fn from_wire<W, E: serde::de::Error>(
        (distinct, numbers, layout): ChunksOnWire<W>,
        read: impl Fn(W) -> Option<C>,
    ) -> Result<Self, E> {
        let distinct: Vec<Option<Arc<C>>> = distinct.into_iter().map(|chunk| read(chunk).map(Arc::new)).collect();
        let chunks: Option<_> = numbers.into_iter().map(|number| distinct.get(number)?.clone()).collect();
        Ok(Self { chunks: chunks.ok_or_else(|| E::custom("a chunk is missing"))?, layout })
    }
}

/// The distinct chunks, and the number of the one in each place.
#[cfg(feature = "serde")]
type ChunksOnWire<W> = (Vec<W>, Vec<usize>, ChunkLayout);

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for Layer<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_wire(|values| &values[..]).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for Layer<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_wire(serde::Deserialize::deserialize(deserializer)?, |values: Vec<T>| values.try_into().ok())
    }
}
