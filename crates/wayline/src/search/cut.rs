//! Whether walls that are not there yet would close the last way.

use super::{Ends, PathQuery, estimate::Aim, records::CellRecords};
use crate::{
    Grid, Work,
    best_first::{BestFirst, Heap, SortKey, Space, State, Stop},
    space::{Cell, Cost, Ground, Links},
};
use glam::UVec2;

/// Only the steps that connect count, since a diagonal that the new walls leave open can also be walked round.
struct Connections<'a> {
    ground: &'a Ground,
    links: &'a Links,
    aim: Aim<'a>,
    query: &'a PathQuery,
}

impl Space for Connections<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        self.aim.is_goal(Cell(node))
    }

    fn estimate(&self, node: u32) -> Cost {
        self.aim.estimate(Cell(node))
    }

    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let cell = Cell(node);
        let lattice = &self.ground.lattice;
        let dirs = self.ground.exits(cell).and(lattice.connecting_dirs());
        let steps = dirs.filter(|&dir| !self.query.bars(self.ground, cell, dir)).map(|dir| lattice.step(cell, dir));
        let hops = self.links.leaving(self.ground, cell).filter(|&hop| !self.query.bars_hop(self.ground, hop));
        steps.chain(hops.map(|hop| hop.to)).for_each(|next| visit(self, next.0, Cost::ZERO));
        Work(1)
    }
}

impl Grid {
    /// Whether `query` would have no route if the cells in `walls` were walls. The grid is not changed.
    ///
    /// If a route remains, a search toward the goal finds it. If none remains, the search visits every cell on the
    /// start's side of the walls.
    pub fn would_cut(&self, walls: impl IntoIterator<Item = UVec2>, query: &PathQuery) -> bool {
        let query = &query.clone().exactly().avoiding(walls);
        let ends = Ends::resolve(self, query, &mut { Work::UNLIMITED }).ok().filter(|ends| !query.avoids(ends.start));
        let Some(ends) = ends else { return true };
        let ground = self.ground_for(&query.profile);
        let links = &self.fixtures.links;
        let records = &mut CellRecords::default();
        let open = &mut Heap::default();
        records.reset(self.size());
        open.reset(SortKey::EstimateAlone);
        let space = &mut Connections { ground, links, aim: Aim::new(ground, &ends.goals), query };
        let mut search = BestFirst { space, records, open, tracer: &mut (), improves: State::Unseen };
        search.seed(ends.start.0);
        !matches!(search.finish(), Stop::Found(_))
    }
}
