//! Jump point search, for square grids on which all open ground weighs the same.
//!
//! Invariant: among the cheapest routes there is one that is made of *sweeps* (diagonal, or along x on a four-way
//! grid), each followed by a straight *ray*, and that leaves a ray only where a wall beside it ends. So only those
//! jump points need be nodes.

use crate::{
    Work,
    best_first::Space,
    space::{Cell, Cost, Dir, Dirs, Ground, Lattice},
    tables::{Branches, Jumps, LandmarkBound, Ray},
};

/// A sweep queues itself after so many steps, and goes on only if the estimate still favours it.
const LONGEST_SWEEP: u32 = 128;
/// It does so too where f has risen by more than this.
const TOLERANCE: Cost = Cost::eighths(8);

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

    /// The two rays that branch off a sweep.
    #[inline]
    fn branches(sweep: Dir) -> [Dir; 2] {
        if sweep.is_oblique() { [sweep.turned(1), sweep.turned(-1)] } else { [Dir::NORTH, Dir::SOUTH] }
    }

    /// The directions that a cheapest route may take from `cell`.
    #[inline]
    fn onward(&self, cell: Cell, parent: Cell) -> Dirs {
        let (lattice, exits) = (&self.ground.lattice, self.ground.exits(cell));
        if cell == parent {
            return exits;
        }
        let elbow = elbow(lattice, parent, cell);
        let dir = lattice.heading(if elbow == cell { parent } else { elbow }, cell);
        if self.is_sweep(dir) {
            return exits.and(Dirs::from_iter(Self::branches(dir)).with(dir));
        }
        let openings = Jumps::openings(self.ground, lattice.step(cell, dir.opposite()), cell, dir);
        let around = [1, -1].into_iter().filter(|turn| openings.has(dir.turned(turn * 2))).map(|turn| dir.turned(turn));
        exits.and(around.fold(openings.with(dir), Dirs::with))
    }

    #[inline(always)]
    fn sweep(&self, origin: Cell, dir: Dir) -> Sweep<'_> {
        let (lattice, offset) = (&self.ground.lattice, dir.offset());
        let to_goal = (self.goal.xy().as_ivec2() - origin.xy().as_ivec2()) * offset;
        Sweep {
            jumps: self.jumps,
            crossed: if dir.is_oblique() { Self::branches(dir) } else { [dir; 2] },
            dir,
            branches: Branches::new(Self::branches(dir)),
            origin,
            index: lattice.index(origin),
            stride: (offset.y * lattice.size.x as i32 + offset.x) as isize,
            taken: 0,
            level_with_goal: to_goal.as_uvec2().to_array(),
        }
    }

    /// The goal or jump point that a ray meets, and how many steps away.
    #[inline(always)]
    fn cast(&self, from: Cell, dir: Dir) -> Option<(Cell, u32)> {
        let (lattice, offset) = (&self.ground.lattice, dir.offset());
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
        let (cell, lattice, weight) = (Cell(node), &self.ground.lattice, self.ground.lightest());
        let (x, y) = (cell.x().abs_diff(self.goal.x()), cell.y().abs_diff(self.goal.y()));
        let corner = if lattice.dirs == Dirs::FOUR { Cost::STRAIGHT } else { Cost::DIAGONAL - Cost::STRAIGHT };
        let unobstructed = (Cost::STRAIGHT * x.max(y) + corner * x.min(y)) * weight;
        match &self.landmarks {
            Some(landmarks) => unobstructed.max(landmarks.from(lattice.index(cell), weight as u8)),
            None => unobstructed,
        }
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (origin, straight) = (Cell(node), Cost::STRAIGHT * self.ground.lightest());
        let (mut work, allowed) = (2, self.estimate(node) + TOLERANCE);
        let mut found = std::mem::take(self.found);
        for dir in self.onward(origin, Cell(parent)) {
            if !self.is_sweep(dir) {
                if let Some((end, steps)) = self.cast(origin, dir) {
                    found.push((end, straight * steps));
                }
                continue;
            }
            let (branches, stride) = (Self::branches(dir), self.ground.lattice.length(dir) * self.ground.lightest());
            let mut sweep = self.sweep(origin, dir);
            while let Some((at, taken)) = sweep.next_stop() {
                work += 1;
                if at == self.goal || taken == LONGEST_SWEEP || stride * taken + self.estimate(at.0) > allowed {
                    found.push((at, stride * taken));
                    break;
                }
                for branch in branches {
                    if let Some((end, steps)) = self.cast(at, branch) {
                        found.push((end, stride * taken + straight * steps));
                    }
                }
            }
            work += u64::from(sweep.taken) / 16;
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

/// A walk along a sweep, which passes over the cells whose rays can meet nothing.
struct Sweep<'a> {
    jumps: &'a Jumps,
    /// The sides that a step crosses: twice the same, unless it is diagonal.
    crossed: [Dir; 2],
    dir: Dir,
    branches: Branches,
    origin: Cell,
    index: usize,
    stride: isize,
    taken: u32,
    /// After how many steps it is level with the goal, in x and in y.
    level_with_goal: [u32; 2],
}

impl Sweep<'_> {
    /// The next cell that needs a look and the steps to it, or `None` at a wall.
    #[inline(always)]
    fn next_stop(&mut self) -> Option<(Cell, u32)> {
        let ahead = self.level_with_goal.map(|steps| if steps > self.taken { steps } else { u32::MAX });
        let limit = ahead[0].min(ahead[1]).min(LONGEST_SWEEP);
        // The jump table also tells which steps are legal, which saves reading a second one.
        while self.crossed.iter().all(|&side| self.jumps.is_open(self.index, side)) {
            self.index = self.index.wrapping_add_signed(self.stride);
            if !self.jumps.is_open(self.index, self.crossed[0].opposite()) {
                break;
            }
            self.taken += 1;
            if self.taken == limit || self.jumps.may_branch(self.index, self.branches) {
                let offset = self.dir.offset();
                let delta = ((offset.y << 16) + offset.x) * self.taken as i32;
                return Some((Cell(self.origin.0.wrapping_add_signed(delta)), self.taken));
            }
        }
        None
    }
}
