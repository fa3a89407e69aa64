//! One chunk of the subgoal table. It depends on its own cells and the ring of cells round them, and on nothing else.

use super::{Place, turns::Around};
use crate::space::{CHUNK, Dir, Dirs};
use glam::IVec2;

const LINES: usize = CHUNK as usize;
const LAST: u32 = CHUNK - 1;
/// A row of weights, with the cell beyond each end.
const PITCH: usize = LINES + 2;

/// A set of a chunk's cells, as a word for each row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CellBits(pub(crate) [u64; LINES]);

impl CellBits {
    pub(crate) const NONE: Self = Self([0; LINES]);

    #[inline(always)]
    pub(crate) fn has(&self, place: Place) -> bool {
        self.0[(place.0.y() % CHUNK) as usize] >> (place.0.x() % CHUNK) & 1 == 1
    }

    fn set(&mut self, place: Place, is_set: bool) {
        set_bit(&mut self.0[(place.0.y() % CHUNK) as usize], place.0.x() % CHUNK, is_set);
    }

    /// Row by row, for the chunk with this lowest corner.
    pub(crate) fn places(&self, corner: Place) -> impl Iterator<Item = Place> {
        (0..).zip(self.0).flat_map(move |(y, mut bits)| {
            std::iter::from_fn(move || {
                let x = (bits != 0).then_some(bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(corner.moved(IVec2::new(x as i32, y)))
            })
        })
    }
}

fn set_bit(word: &mut u64, bit: u32, is_set: bool) {
    *word = *word & !(1 << bit) | u64::from(is_set) << bit;
}

/// What a cell is to a scan.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Wall,
    /// A scan passes over it in these directions.
    Even(Dirs),
    Subgoal,
    LinkEnd,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Chunk {
    pub(crate) subgoals: CellBits,
    /// How many subgoals lie in the rows before each, and last in all.
    before: [u16; LINES + 1],
    /// For each direction and each line that runs that way, the cells on which a scan ends, the first in the lowest bit.
    halts: [[u64; LINES]; 8],
    pub(crate) link_ends: CellBits,
    weights: [u8; PITCH * PITCH],
}

/// Where a cell lies on its line in some direction.
#[derive(Clone, Copy)]
struct Line {
    number: usize,
    bit: u32,
    /// The steps that stay in the chunk.
    room: u32,
}

impl Line {
    /// Two diagonals that are 64 cells long together share a word.
    #[inline(always)]
    fn through(place: Place, dir: Dir) -> Self {
        const MIRRORS: [u32; 8] = [0, 0, 0, LAST, LAST, LAST << 16 | LAST, LAST << 16, LAST << 16];
        let mirrored = place.0.0 ^ MIRRORS[dir.index()];
        let (x, y) = (mirrored % CHUNK, (mirrored >> 16) % CHUNK);
        if dir.is_oblique() {
            return Self { number: (y.wrapping_sub(x) % CHUNK) as usize, bit: x, room: LAST - x.max(y) };
        }
        let (number, bit) = if dir.index() & 2 == 0 { (y, x) } else { (x, y) };
        Self { number: number as usize, bit, room: LAST - bit }
    }
}

impl Chunk {
    pub(super) const EMPTY: Self = Self {
        subgoals: CellBits::NONE,
        before: [0; LINES + 1],
        halts: [[0; LINES]; 8],
        link_ends: CellBits::NONE,
        weights: [0; PITCH * PITCH],
    };

    /// For a cell at this offset from the chunk's corner, which may be one beyond it.
    #[inline]
    pub(super) fn set_weight(&mut self, offset: IVec2, weight: u8) {
        self.weights[(offset.y + 1) as usize * PITCH + (offset.x + 1) as usize] = weight;
    }

    #[inline(always)]
    fn below_left(place: Place) -> usize {
        (place.0.y() % CHUNK) as usize * PITCH + (place.0.x() % CHUNK) as usize
    }

    #[inline(always)]
    pub(crate) fn weight(&self, place: Place) -> u8 {
        self.weights[Self::below_left(place) + PITCH + 1]
    }

    #[inline(always)]
    pub(crate) fn around(&self, place: Place) -> Around {
        let at = |x: usize, y: usize| self.weights[Self::below_left(place) + y * PITCH + x];
        Around { ring: [at(2, 1), at(2, 2), at(1, 2), at(0, 2), at(0, 1), at(0, 0), at(1, 0), at(2, 0)], centre: at(1, 1) }
    }

    /// Call [`Self::count_subgoals`] afterwards.
    #[inline]
    pub(super) fn set_role(&mut self, place: Place, role: Role, dirs: Dirs) {
        self.subgoals.set(place, matches!(role, Role::Subgoal | Role::LinkEnd));
        self.link_ends.set(place, role == Role::LinkEnd);
        let passed = match role {
            Role::Wall => dirs,
            Role::Even(exits) => exits,
            Role::Subgoal | Role::LinkEnd => Dirs::NONE,
        };
        for dir in dirs {
            let line = Line::through(place, dir);
            set_bit(&mut self.halts[dir.index()][line.number], line.bit, !passed.has(dir));
        }
    }

    pub(super) fn count_subgoals(&mut self) {
        for row in 0..LINES {
            self.before[row + 1] = self.before[row] + self.subgoals.0[row].count_ones() as u16;
        }
    }

    pub(crate) fn subgoal_count(&self) -> usize {
        self.before[LINES].into()
    }

    /// How many of the chunk's subgoals come before this cell, row by row.
    #[inline(always)]
    pub(crate) fn rank(&self, place: Place) -> usize {
        let row = (place.0.y() % CHUNK) as usize;
        let earlier = self.subgoals.0[row] & !(u64::MAX << (place.0.x() % CHUNK));
        usize::from(self.before[row]) + earlier.count_ones() as usize
    }

    /// The subgoal of this rank, for the chunk with this lowest corner.
    pub(crate) fn subgoal(&self, corner: Place, rank: usize) -> Place {
        let row = self.before.partition_point(|&before| usize::from(before) <= rank) - 1;
        let later = (self.before[row].into()..rank).fold(self.subgoals.0[row], |bits, _| bits & (bits - 1));
        corner.moved(IVec2::new(later.trailing_zeros() as i32, row as i32))
    }

    /// The steps from a cell to the first on which a scan ends, or else as an error the steps into the next chunk.
    #[inline(always)]
    pub(super) fn steps_to_halt(&self, from: Place, dir: Dir) -> Result<u32, u32> {
        let line = Line::through(from, dir);
        let steps = (self.halts[dir.index()][line.number] >> line.bit).trailing_zeros();
        if steps <= line.room { Ok(steps) } else { Err(line.room + 1) }
    }
}
