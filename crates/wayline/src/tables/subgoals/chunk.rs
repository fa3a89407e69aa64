//! One chunk of the subgoal table.

use super::{
    Place,
    bits::{CellBits, LINES, Line, ones},
    turns::Around,
};
use crate::space::{CHUNK, Dir, Dirs};
use glam::IVec2;

/// A row of weights, with the cell beyond each end.
const PITCH: usize = LINES + 2;

type Lines = [u64; LINES];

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

#[derive(Clone, PartialEq)]
pub(crate) struct Chunk {
    pub(crate) subgoals: CellBits,
    /// How many subgoals lie in the rows before each, and last in all.
    before: [u16; LINES + 1],
    pub(crate) link_ends: CellBits,
    subgoal_columns: Lines,
    /// By direction: the cells on which a search's scan ends, since it may turn there or cannot go on.
    halts: [Lines; 8],
    /// By straight direction: the cells from which a scan ends on a turn, or runs on too far to tell.
    leads: [Lines; 4],
    /// The same bits along the lines of each sweep, for its ray to the left and its ray to the right.
    branches: [[Lines; 2]; 4],
    weights: [u8; PITCH * PITCH],
}

impl Chunk {
    pub(super) const EMPTY: Self = Self {
        subgoals: CellBits::NONE,
        before: [0; _],
        link_ends: CellBits::NONE,
        subgoal_columns: [0; _],
        halts: [[0; _]; _],
        leads: [[0; _]; _],
        branches: [[[0; _]; _]; _],
        weights: [0; _],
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
        let ring = [at(2, 1), at(2, 2), at(1, 2), at(0, 2), at(0, 1), at(0, 0), at(1, 0), at(2, 0)];
        Around::new(ring, at(1, 1))
    }

    /// Call [`Self::count_subgoals`] afterwards, and [`Self::spread_leads`] for its lines.
    ///
    /// `sweeps` has, for each straight direction, the sweeps that it branches off.
    #[inline]
    pub(super) fn set_role(&mut self, place: Place, role: Role, sweeps: &[Dirs; 4]) {
        let is_subgoal = !matches!(role, Role::Plain(_));
        self.subgoals.set(place, is_subgoal);
        Line::through(place, Dir::NORTH).set(&mut self.subgoal_columns, is_subgoal);
        self.link_ends.set(place, role == Role::LinkEnd);
        let (exits, turns_after) = match role {
            Role::Plain(exits) => (exits, Dirs::NONE),
            Role::Subgoal { exits, turns_after } => (exits, turns_after),
            Role::LinkEnd => (Dirs::NONE, Dirs::EIGHT),
        };
        for dir in Dirs::EIGHT {
            let line = Line::through(place, dir);
            let is_halt = turns_after.has(dir) || !exits.has(dir);
            line.set(&mut self.halts[dir.index()], is_halt);
            if is_halt && !dir.is_oblique() && self.is_lead(line, dir) != turns_after.has(dir) {
                self.flip_lead(place, dir, sweeps);
            }
        }
    }

    #[inline]
    fn flip_lead(&mut self, place: Place, ray: Dir, sweeps: &[Dirs; 4]) {
        let flip = |lines: &mut Lines, line: Line| lines[line.number] ^= 1 << line.bit;
        flip(&mut self.leads[ray.index() / 2], Line::through(place, ray));
        for sweep in sweeps[ray.index() / 2] {
            flip(&mut self.branches[sweep.index() / 2][side(sweep, ray)], Line::through(place, sweep));
        }
    }

    /// Whether the first halt on the line through a cell is a turn, if there is a halt.
    pub(super) fn first_halt_is_turn(&self, place: Place, ray: Dir) -> Option<bool> {
        let number = Line::through(place, ray).number;
        let first = ones(self.halts[ray.index()][number]).next()?;
        Some(self.leads[ray.index() / 2][number] >> first & 1 == 1)
    }

    /// The leads that are wrong on the line through a cell, given whether a ray that leaves the chunk is one.
    pub(super) fn wrong_leads(&self, place: Place, ray: Dir, leads_beyond: bool) -> u64 {
        let number = Line::through(place, ray).number;
        let (halts, old) = (self.halts[ray.index()][number], self.leads[ray.index() / 2][number]);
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
        let x = ones(self.subgoals.0[row]).nth(rank - usize::from(self.before[row])).unwrap_or(0);
        corner.moved(IVec2::new(x as i32, row as i32))
    }

    /// More than the line has room for, if there is none.
    #[inline(always)]
    pub(super) fn steps_to_halt(&self, line: Line, dir: Dir) -> u32 {
        line.read(&self.halts[dir.index()]).trailing_zeros()
    }

    /// The same, for a straight direction.
    #[inline(always)]
    pub(super) fn steps_to_subgoal(&self, line: Line, dir: Dir) -> u32 {
        let lines = if dir.index() & 2 == 0 { &self.subgoals.0 } else { &self.subgoal_columns };
        if dir.index() < 4 { line.read(lines).trailing_zeros() } else { (lines[line.number] << line.bit).leading_zeros() }
    }

    #[inline(always)]
    pub(super) fn is_lead(&self, line: Line, ray: Dir) -> bool {
        line.read(&self.leads[ray.index() / 2]) & 1 == 1
    }

    /// The cells of a sweep from which a ray is worth casting, from this one on.
    #[inline(always)]
    pub(super) fn branches(&self, line: Line, sweep: Dir, ray: Dir) -> u64 {
        line.read(&self.branches[sweep.index() / 2][side(sweep, ray)])
    }
}

/// 0 for a ray to the left of a sweep, and 1 for one to its right.
#[inline(always)]
fn side(sweep: Dir, ray: Dir) -> usize {
    ray.index().wrapping_sub(sweep.index()) % 8 / 4
}
