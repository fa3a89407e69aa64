//! A chunk's cells as bits, a word for each line of them.

use super::Place;
use crate::space::{CHUNK, Dir};
use glam::IVec2;

pub(super) const LINES: usize = CHUNK as usize;
const LAST: u32 = CHUNK - 1;

/// A set of a chunk's cells, as a word for each row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CellBits(pub(crate) [u64; LINES]);

impl CellBits {
    pub(super) const NONE: Self = Self([0; LINES]);

    #[inline(always)]
    pub(crate) fn has(&self, place: Place) -> bool {
        self.0[(place.0.y() % CHUNK) as usize] >> (place.0.x() % CHUNK) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, place: Place, is_set: bool) {
        Line::through(place, Dir::EAST).set(&mut self.0, is_set);
    }

    /// Row by row, for the chunk with this lowest corner.
    pub(crate) fn places(&self, corner: Place) -> impl Iterator<Item = Place> {
        (0..).zip(self.0).flat_map(move |(y, bits)| ones(bits).map(move |x| corner.moved(IVec2::new(x as i32, y))))
    }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Where a cell lies on its line in some direction. Bits rise in that direction.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) bit: u32,
    /// The steps that stay in the chunk.
    pub(super) room: u32,
}

impl Line {
    /// Two diagonals that are 64 cells long together share a word.
    #[inline(always)]
    pub(super) fn through(place: Place, dir: Dir) -> Self {
        const MIRRORS: [u32; 8] = [0, 0, 0, LAST, LAST, LAST << 16 | LAST, LAST << 16, LAST << 16];
        let mirrored = place.0.0 ^ MIRRORS[dir.index()];
        let (x, y) = (mirrored % CHUNK, (mirrored >> 16) % CHUNK);
        if dir.is_oblique() {
            return Self { number: (y.wrapping_sub(x) % CHUNK) as usize, bit: x, room: LAST - x.max(y) };
        }
        let (number, bit) = if dir.index() & 2 == 0 { (y, x) } else { (x, y) };
        Self { number: number as usize, bit, room: LAST - bit }
    }

    /// The bits from the cell on.
    #[inline(always)]
    pub(super) fn read(self, lines: &[u64; LINES]) -> u64 {
        lines[self.number] >> self.bit
    }

    #[inline(always)]
    pub(super) fn set(self, lines: &mut [u64; LINES], is_set: bool) {
        lines[self.number] = lines[self.number] & !(1 << self.bit) | u64::from(is_set) << self.bit;
    }
}
