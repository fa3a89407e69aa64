//! One chunk of the subgoal table.

use super::{
    Place,
    bits::{CellBits, LINES, Line, ones},
    turns::{Around, Fences},
};
use crate::space::{CHUNK, CHUNK_AREA, Dir, Dirs, slot_in_chunk};
use glam::IVec2;

/// A row of weights, with the cell beyond each end.
const PITCH: usize = LINES + 2;

/// What a cell is to a scan.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Even ground with these exits, or a wall with none.
    Plain(Dirs),
    Subgoal {
        exits: Dirs,
        /// The directions after which a route may turn on it. In the others, a search passes over it.
        turns_after: Dirs,
    },
    LinkEnd,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Row {
    subgoals: u64,
    link_ends: u64,
    /// How many subgoals lie in the rows before it.
    before: u16,
}

/// A line in a straight direction.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct RayLine {
    /// The cells on which a search's scan ends, since it may turn there or cannot go on.
    halts: u64,
    /// The cells from which a scan ends on a turn, or runs on too far to tell.
    leads: u64,
}

/// A line in the direction of a sweep.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SweepLine {
    /// Used on diagonals.
    halts: u64,
    /// The leads of its ray to the left and its ray to the right.
    branches: [u64; 2],
}

/// What one scan reads lies side by side, since its time goes in waiting for memory.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Chunk {
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[serde_with::Same; LINES]>"))]
    rows: [Row; LINES],
    subgoal_count: usize,
    /// `None` if no cell has any.
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<Option<Box<[serde_with::Same; CHUNK_AREA]>>>"))]
    fences: Option<Box<[Fences; CHUNK_AREA]>>,
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[serde_with::Same; LINES]>"))]
    subgoal_columns: [u64; LINES],
    /// By half the direction's index.
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[[serde_with::Same; LINES]; 4]>"))]
    rays: [[RayLine; LINES]; 4],
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[[serde_with::Same; LINES]; 4]>"))]
    sweeps: [[SweepLine; LINES]; 4],
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[serde_with::Same; PITCH * PITCH]>"))]
    weights: [u8; PITCH * PITCH],
}

const _: () = assert!(size_of::<Chunk>() <= Chunk::BYTES);

impl Chunk {
    /// Its size with 64-bit pointers. The number of landmarks follows from it, and must be the same on every platform.
    pub(super) const BYTES: usize = 16_664;
    pub(super) const EMPTY: Self = Self {
        rows: [Row { subgoals: 0, link_ends: 0, before: 0 }; _],
        subgoal_count: 0,
        fences: None,
        subgoal_columns: [0; _],
        rays: [[RayLine { halts: 0, leads: 0 }; _]; _],
        sweeps: [[SweepLine { halts: 0, branches: [0; _] }; _]; _],
        weights: [0; _],
    };

    #[inline(always)]
    fn row(&self, place: Place) -> &Row {
        &self.rows[(place.0.y() % CHUNK) as usize]
    }

    #[inline(always)]
    pub(crate) fn is_subgoal(&self, place: Place) -> bool {
        self.row(place).subgoals >> (place.0.x() % CHUNK) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn is_link_end(&self, place: Place) -> bool {
        self.row(place).link_ends >> (place.0.x() % CHUNK) & 1 == 1
    }

    pub(crate) fn subgoals(&self) -> CellBits {
        CellBits(self.rows.map(|row| row.subgoals))
    }

    /// For a cell at this offset from the chunk's corner, which may be one beyond it.
    #[inline]
    pub(super) fn set_weight(&mut self, offset: IVec2, weight: u8) {
        self.weights[(offset.y + 1) as usize * PITCH + (offset.x + 1) as usize] = weight;
    }

    pub(super) fn set_fences(&mut self, place: Place, fences: Fences) {
        if fences != self.fences(place) {
            self.fences.get_or_insert_with(|| Box::new([Fences::NONE; _]))[slot_in_chunk(place.0)] = fences;
            self.fences.take_if(|all| fences == Fences::NONE && all.iter().all(|&other| other == Fences::NONE));
        }
    }

    #[inline(always)]
    fn fences(&self, place: Place) -> Fences {
        self.fences.as_ref().map_or(Fences::NONE, |fences| fences[slot_in_chunk(place.0)])
    }

    pub(super) fn has_same_ground(&self, other: &Self) -> bool {
        self.weights == other.weights && self.fences == other.fences
    }

    pub(super) fn is_solid(&self) -> bool {
        self.weights == [0; _]
    }

    /// What it holds elsewhere in memory.
    pub(super) fn extra_bytes(&self) -> usize {
        self.fences.as_ref().map_or(0, |fences| size_of_val(&**fences))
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
        let ring = [at(2, 1), at(2, 2), at(1, 2), at(0, 2), at(0, 1), at(0, 0), at(1, 0), at(2, 0)];
        Around::new(ring, at(1, 1), self.fences(place))
    }

    /// Call [`Self::count_subgoals`] afterwards, and [`Self::spread_leads`] for its lines.
    ///
    /// `sweeps` has, for each straight direction, the sweeps that it branches off.
    #[inline]
    pub(super) fn set_role(&mut self, place: Place, role: Role, sweeps: &[Dirs; 4]) {
        let is_subgoal = !matches!(role, Role::Plain(_));
        let [row, column] = [Dir::EAST, Dir::NORTH].map(|dir| Line::through(place, dir));
        row.set(&mut self.rows[row.number].subgoals, is_subgoal);
        row.set(&mut self.rows[row.number].link_ends, role == Role::LinkEnd);
        column.set(&mut self.subgoal_columns[column.number], is_subgoal);
        let (exits, turns_after) = match role {
            Role::Plain(exits) => (exits, Dirs::NONE),
            Role::Subgoal { exits, turns_after } => (exits, turns_after),
            Role::LinkEnd => (Dirs::NONE, Dirs::EIGHT),
        };
        for dir in Dirs::EIGHT {
            let line = Line::through(place, dir);
            let is_halt = turns_after.has(dir) || !exits.has(dir);
            if dir.is_oblique() {
                line.set(&mut self.sweeps[dir.index() / 2][line.number].halts, is_halt);
                continue;
            }
            line.set(&mut self.rays[dir.index() / 2][line.number].halts, is_halt);
            if is_halt && self.is_lead(line, dir) != turns_after.has(dir) {
                self.flip_lead(place, dir, sweeps);
            }
        }
    }

    #[inline]
    fn flip_lead(&mut self, place: Place, ray: Dir, sweeps: &[Dirs; 4]) {
        let line = Line::through(place, ray);
        self.rays[ray.index() / 2][line.number].leads ^= 1 << line.bit;
        for sweep in sweeps[ray.index() / 2] {
            let line = Line::through(place, sweep);
            self.sweeps[sweep.index() / 2][line.number].branches[side(sweep, ray)] ^= 1 << line.bit;
        }
    }

    /// Whether the first halt on the line through a cell is a turn, if there is a halt.
    pub(super) fn first_halt_is_turn(&self, place: Place, ray: Dir) -> Option<bool> {
        let RayLine { halts, leads } = self.rays[ray.index() / 2][Line::through(place, ray).number];
        ones(halts).next().map(|first| leads >> first & 1 == 1)
    }

    /// The leads that are wrong on the line through a cell, given whether a ray that leaves the chunk is one.
    pub(super) fn wrong_leads(&self, place: Place, ray: Dir, leads_beyond: bool) -> u64 {
        let RayLine { halts, leads: old } = self.rays[ray.index() / 2][Line::through(place, ray).number];
        let mut passable = !halts;
        let mut leads = old & halts | u64::from(leads_beyond) << (CHUNK - 1) & passable;
        for shift in [1, 2, 4, 8, 16, 32] {
            leads |= passable & leads >> shift;
            passable &= passable >> shift;
        }
        leads ^ old
    }

    /// Sets right those that [`Self::wrong_leads`] gave.
    pub(super) fn spread_leads(&mut self, place: Place, ray: Dir, wrong: u64, sweeps: &[Dirs; 4]) {
        let first = place.after(Line::through(place, ray).bit, ray.opposite());
        ones(wrong).for_each(|steps| self.flip_lead(first.after(steps, ray), ray, sweeps));
    }

    pub(super) fn count_subgoals(&mut self) {
        self.subgoal_count = 0;
        for row in &mut self.rows {
            row.before = self.subgoal_count as u16;
            self.subgoal_count += row.subgoals.count_ones() as usize;
        }
    }

    pub(crate) fn subgoal_count(&self) -> usize {
        self.subgoal_count
    }

    /// How many of the chunk's subgoals come before this cell, row by row.
    #[inline(always)]
    pub(crate) fn rank(&self, place: Place) -> usize {
        let row = self.row(place);
        usize::from(row.before) + (row.subgoals & !(u64::MAX << (place.0.x() % CHUNK))).count_ones() as usize
    }

    /// The subgoal of this rank, for the chunk with this lowest corner.
    pub(crate) fn subgoal(&self, corner: Place, rank: usize) -> Place {
        let y = self.rows.partition_point(|row| usize::from(row.before) <= rank) - 1;
        let x = ones(self.rows[y].subgoals).nth(rank - usize::from(self.rows[y].before)).unwrap_or(0);
        corner.moved(IVec2::new(x as i32, y as i32))
    }

    /// More than the line has room for, if there is none.
    #[inline(always)]
    pub(super) fn steps_to_halt(&self, line: Line, dir: Dir) -> u32 {
        let (rays, sweeps) = (&self.rays[dir.index() / 2], &self.sweeps[dir.index() / 2]);
        let halts = if dir.is_oblique() { &sweeps[line.number].halts } else { &rays[line.number].halts };
        (halts >> line.bit).trailing_zeros()
    }

    /// The steps to the next subgoal, for a straight direction.
    #[inline(always)]
    pub(super) fn steps_to_subgoal(&self, line: Line, dir: Dir) -> u32 {
        let cells =
            if dir.index() & 2 == 0 { self.rows[line.number].subgoals } else { self.subgoal_columns[line.number] };
        if dir.index() < 4 { (cells >> line.bit).trailing_zeros() } else { (cells << line.bit).leading_zeros() }
    }

    #[inline(always)]
    pub(super) fn is_lead(&self, line: Line, ray: Dir) -> bool {
        self.rays[ray.index() / 2][line.number].leads >> line.bit & 1 == 1
    }

    /// The cells of a sweep from which a ray is worth casting, from this one on.
    #[inline(always)]
    pub(super) fn branches(&self, line: Line, sweep: Dir, ray: Dir) -> u64 {
        self.sweeps[sweep.index() / 2][line.number].branches[side(sweep, ray)] >> line.bit
    }
}

/// 0 for a ray to the left of a sweep, and 1 for one to its right.
#[inline(always)]
fn side(sweep: Dir, ray: Dir) -> usize {
    ray.index().wrapping_sub(sweep.index()) % 8 / 4
}
