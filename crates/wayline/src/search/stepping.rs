use super::{PathQuery, estimate::Aim};
use crate::{
    Work,
    best_first::Space,
    space::{Cell, Cost, Ground, Links},
};

/// The general search space: a cell's successors are its neighbours, and the far ends of its links.
pub(super) struct Stepping<'a, H> {
    pub(super) ground: &'a Ground,
    pub(super) aim: &'a Aim<'a>,
    pub(super) links: &'a Links,
    pub(super) query: &'a PathQuery,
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
        let ground = self.ground;
        let cell = Cell(node);
        let ahead = ground.lattice.heading(Cell(parent), cell);
        let exits = ground.exits(cell);
        let exits =
            if ground.lattice.step(Cell(parent), ahead) == cell { exits.without(ahead.opposite()) } else { exits };
        // Ties go to the newest entry, so visiting straight ahead last gives routes with few turns.
        for dir in exits.ending_with(ahead) {
            let next = ground.lattice.step(cell, dir);
            if !self.query.bars(ground, cell, dir) {
                visit(self, next.0, ground.step_cost(dir, next));
            }
        }
        if !self.links.is_empty() {
            for hop in self.links.leaving(ground, cell).filter(|&hop| !self.query.bars_hop(ground, hop)) {
                visit(self, hop.to.0, hop.cost);
            }
        }
        Work(1)
    }
}
