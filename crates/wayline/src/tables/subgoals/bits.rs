//! A chunk's cells as bits, a word for each line of them.

use super::Place;
use crate::space::{CHUNK, Dir};
use glam::IVec2;
use std::hint::select_unpredictable;

pub(super) const LINES: usize = CHUNK as usize;
const LAST: u32 = CHUNK - 1;

/// A set of a chunk's cells, as a word for each row.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct CellBits(
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[serde_with::Same; LINES]>"))] pub(crate) [u64; LINES],
);

impl CellBits {
    /// Row by row, for the chunk with this lowest corner.
    pub(crate) fn places(&self, corner: Place) -> impl Iterator<Item = Place> {
        (0..).zip(self.0).flat_map(move |(y, bits)| ones(bits).map(move |x| corner.moved(IVec2::new(x as i32, y))))
    }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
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
        // Picked without a branch, since the processor could not foresee one.
        let is_vertical = dir.index() & 3 == 2;
        let (across, bit) = select_unpredictable(is_vertical, (x, y), (y, x));
        let slant = select_unpredictable(dir.is_oblique(), (x, y), (0, 0));
        Self { number: (across.wrapping_sub(slant.0) % CHUNK) as usize, bit, room: LAST - bit.max(slant.1) }
    }

    #[inline(always)]
    pub(super) fn set(self, word: &mut u64, is_set: bool) {
        *word = *word & !(1 << self.bit) | u64::from(is_set) << self.bit;
    }
}
