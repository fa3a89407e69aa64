//! Jump point search (JPS; Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011), for square
//! grids on which all open ground weighs the same. It reads its jumps from a table, as JPS+ does.
//!
//! Invariant: among the cheapest routes there is one that is made of *sweeps* (diagonal, or along x on a four-way
//! grid), each followed by a straight *ray*, and that leaves a ray only where a wall beside it ends. So only those
//! jump points need be nodes.

use crate::{
    Work,
    best_first::Space,
    space::{Cell, Cost, Dir, Dirs, Ground, Lattice},
    tables::{Jumps, LandmarkBound, Ray, Stretch},
};

/// A sweep queues itself after so many steps, and goes on only if the estimate still favours it.
const LONGEST_SWEEP: u32 = 128;
/// It does so too where f has risen by more than this.
const TOLERANCE: Cost = Cost::eighths(8);
/// An estimate is a wait for memory, so f is worked out only once in so many stops.
const STOPS_PER_ESTIMATE: u64 = 3;

pub(super) struct Jumping<'a> {
    pub(super) ground: &'a Ground,
    pub(super) jumps: &'a Jumps,
    pub(super) landmarks: Option<LandmarkBound<'a>>,
    /// Scratch memory for one node's successors.
    pub(super) found: &'a mut Vec<(Cell, Cost)>,
    pub(super) goal: Cell,
}

/// The cell between a node and its successor where the sweep ends and the ray begins.
pub(super) fn elbow(lattice: &Lattice, from: Cell, to: Cell) -> Cell {
    if lattice.dirs == Dirs::FOUR {
        return Cell::new(to.x(), from.y());
    }
    let offset = to.xy().as_ivec2() - from.xy().as_ivec2();
    let at = from.xy().wrapping_add_signed(offset.signum() * offset.abs().min_element());
    Cell::new(at.x, at.y)
}

impl Jumping<'_> {
    #[inline]
    fn is_sweep(&self, dir: Dir) -> bool {
        if self.ground.lattice.dirs == Dirs::FOUR { dir == Dir::EAST || dir == Dir::WEST } else { dir.is_oblique() }
    }

    /// The directions that a cheapest route may take from `cell`. Some may be barred.
    #[inline]
    fn onward(&self, cell: Cell, parent: Cell) -> Dirs {
        let lattice = &self.ground.lattice;
        if cell == parent {
            return self.ground.exits(cell);
        }
        let elbow = elbow(lattice, parent, cell);
        let dir = lattice.heading(if elbow == cell { parent } else { elbow }, cell);
        if self.is_sweep(dir) {
            return Dirs::from_iter(Jumps::branches(dir)).with(dir);
        }
        let [before, here] =
            [lattice.step(cell, dir.opposite()), cell].map(|at| self.jumps.open_sides(lattice.index(at)));
        let openings = Jumps::openings(before, here, dir);
        let around = |dirs: Dirs, turn: i8| dirs.with_if(dir.turned(turn), openings.has(dir.turned(turn * 2)));
        [1, -1].into_iter().fold(openings.with(dir), around).and(lattice.dirs)
    }

    /// Adds the successors along one sweep, until f would exceed `allowed`. Returns how many cells it looked at.
    #[inline(always)]
    fn sweep(&self, origin: Cell, dir: Dir, allowed: Cost, found: &mut Vec<(Cell, Cost)>) -> u64 {
        let offset = dir.offset();
        let weight = self.ground.lightest();
        let after = |steps: u32| Cell(origin.0.wrapping_add_signed(((offset.y << 16) + offset.x) * steps as i32));
        let level_with_goal = ((self.goal.xy().as_ivec2() - origin.xy().as_ivec2()) * offset).as_uvec2();
        let stride = self.ground.lattice.length(dir) * weight;
        let mut passed = 0;
        let mut looked = 0;
        loop {
            let Stretch { lasts, looks, cells } = self.jumps.stretch(after(passed), dir);
            let bit = |steps: u32| 1_u64.unbounded_shl(steps.wrapping_sub(passed));
            // Up to the first last cell, without the origin.
            let in_reach = (lasts ^ lasts.wrapping_sub(1)) & u64::MAX >> (u64::BITS - cells) & !bit(0);
            let mut stops = (looks | bit(level_with_goal.x) | bit(level_with_goal.y) | bit(LONGEST_SWEEP)) & in_reach;
            while stops != 0 {
                let taken = passed + stops.trailing_zeros();
                let at = after(taken);
                let cost = stride * taken;
                stops = stops & (stops - 1);
                looked += 1;
                let has_strayed = || looked % STOPS_PER_ESTIMATE == 0 && cost + self.estimate(at.0) > allowed;
                if at == self.goal || taken == LONGEST_SWEEP || has_strayed() {
                    found.push((at, cost));
                    return looked;
                }
                for branch in Jumps::branches(dir) {
                    if let Some((end, steps)) = self.cast(at, branch) {
                        found.push((end, cost + Cost::STRAIGHT * weight * steps));
                    }
                }
            }
            if lasts != 0 {
                return looked;
            }
            passed += cells;
        }
    }

    /// The goal or jump point that a ray meets, and how many steps away.
    #[inline(always)]
    fn cast(&self, from: Cell, dir: Dir) -> Option<(Cell, u32)> {
        let lattice = &self.ground.lattice;
        let offset = dir.offset();
        let ray = self.jumps.ray(lattice.index(from), dir, (offset.y * lattice.size.x as i32 + offset.x) as isize);
        let (Ray::JumpPoint(steps) | Ray::DeadEnd(steps)) = ray;
        let to_goal = self.goal.xy().as_ivec2() - from.xy().as_ivec2();
        if to_goal.perp_dot(offset) == 0 && (1..=steps as i32).contains(&to_goal.dot(offset)) {
            return Some((self.goal, to_goal.dot(offset) as u32));
        }
        let end = Cell(from.0.wrapping_add_signed(((offset.y << 16) + offset.x) * steps as i32));
        matches!(ray, Ray::JumpPoint(_)).then_some((end, steps))
    }
}

impl Space for Jumping<'_> {
    type Cost = Cost;

    #[inline]
    fn is_goal(&mut self, node: u32) -> bool {
        node == self.goal.0
    }

    #[inline(always)]
    fn estimate(&self, node: u32) -> Cost {
        let cell = Cell(node);
        let lattice = &self.ground.lattice;
        let weight = self.ground.lightest();
        let x = cell.x().abs_diff(self.goal.x());
        let y = cell.y().abs_diff(self.goal.y());
        let corner = if lattice.dirs == Dirs::FOUR { Cost::STRAIGHT } else { Cost::DIAGONAL - Cost::STRAIGHT };
        let unobstructed = (Cost::STRAIGHT * x.max(y) + corner * x.min(y)) * weight;
        match &self.landmarks {
            Some(landmarks) => unobstructed.max(landmarks.from(lattice.index(cell), weight as u8)),
            None => unobstructed,
        }
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let origin = Cell(node);
        let straight = Cost::STRAIGHT * self.ground.lightest();
        let mut work = 2;
        let allowed = self.estimate(node) + TOLERANCE;
        let mut found = std::mem::take(self.found);
        for dir in self.onward(origin, Cell(parent)) {
            if self.is_sweep(dir) {
                work += self.sweep(origin, dir, allowed, &mut found);
            } else if let Some((end, steps)) = self.cast(origin, dir) {
                found.push((end, straight * steps));
            }
        }
        if let Some(landmarks) = &self.landmarks {
            found.iter().for_each(|&(cell, _)| landmarks.touch(self.ground.lattice.index(cell)));
        }
        work += found.len() as u64;
        found.drain(..).for_each(|(cell, cost)| visit(self, cell.0, cost));
        *self.found = found;
        Work(work)
    }
}
