//! Jump point search, for square grids on which all open ground weighs the same.
//!
//! Invariant: among the cheapest routes there is one that is made of *sweeps* (diagonal, or along x on a four-way
//! grid), each followed by a straight *ray*, and that leaves a ray only where a wall beside it ends. So only those
//! jump points need be nodes.

use super::estimate::Aim;
use crate::{
    Work,
    best_first::Space,
    space::{Cell, Cost, Dir, Dirs, Ground, Lattice},
    tables::{Jumps, Ray},
};

/// A sweep queues itself after so many steps, and goes on only if the estimate still favours it.
const LONGEST_SWEEP: u32 = 24;

pub(super) struct Jumping<'a> {
    pub(super) ground: &'a Ground,
    pub(super) jumps: &'a Jumps,
    pub(super) aim: &'a Aim<'a>,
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
        self.aim.estimate(Cell(node))
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (ground, goal, origin) = (self.ground, self.goal, Cell(node));
        let (lattice, straight) = (&ground.lattice, Cost::STRAIGHT * ground.lightest());
        let mut swept = 0;
        for dir in self.onward(origin, Cell(parent)) {
            if !self.is_sweep(dir) {
                if let Some((end, steps)) = self.cast(origin, dir) {
                    visit(self, end.0, straight * steps);
                }
                continue;
            }
            let (branches, stride) = (Self::branches(dir), lattice.length(dir) * ground.lightest());
            let (mut at, delta) = (origin, lattice.step(origin, dir).0.wrapping_sub(node));
            for taken in 1..=LONGEST_SWEEP {
                at = Cell(at.0.wrapping_add(delta));
                swept += 1;
                if at == goal || taken == LONGEST_SWEEP {
                    visit(self, at.0, stride * taken);
                    break;
                }
                if at.x() == goal.x() || at.y() == goal.y() || !self.jumps.are_dead_ends(lattice.index(at), branches) {
                    for branch in branches {
                        if let Some((end, steps)) = self.cast(at, branch) {
                            visit(self, end.0, stride * taken + straight * steps);
                        }
                    }
                }
                if !ground.exits(at).has(dir) {
                    break;
                }
            }
        }
        Work(3 + swept / 6)
    }
}
