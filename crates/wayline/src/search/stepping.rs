use super::estimate::Aim;
use crate::{
    Work,
    best_first::Space,
    space::{Cell, CellSet, Cost, Ground},
};

/// The general search space: a cell's successors are its neighbours.
pub(super) struct Stepping<'a, H> {
    pub(super) ground: &'a Ground,
    pub(super) aim: &'a Aim<'a>,
    pub(super) avoided: Option<&'a CellSet>,
    /// Turns the estimate into the one that the algorithm uses.
    pub(super) scale: H,
}

impl<H: Fn(Cost) -> Cost> Space for Stepping<'_, H> {
    type Cost = Cost;

    #[inline]
    fn is_goal(&mut self, node: u32) -> bool {
        self.aim.is_goal(Cell(node))
    }

    #[inline(always)]
    fn estimate(&self, node: u32) -> Cost {
        (self.scale)(self.aim.estimate(Cell(node)))
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (ground, cell) = (self.ground, Cell(node));
        let ahead = ground.lattice.heading(Cell(parent), cell);
        let exits = ground.exits(cell);
        let exits = if parent == node { exits } else { exits.without(ahead.opposite()) };
        // Ties go to the newest entry, so visiting straight ahead last gives routes with few turns.
        for dir in exits.ending_with(ahead) {
            let next = ground.lattice.step(cell, dir);
            if self.avoided.is_none_or(|avoided| !avoided.contains(&next)) {
                visit(self, next.0, ground.step_cost(dir, next));
            }
        }
        Work(1)
    }
}
