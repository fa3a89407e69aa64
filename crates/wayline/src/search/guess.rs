//! Short searches for a unit that does not wait for its route.

use super::{PathQuery, Route, estimate::Aim, records::CellRecords, stepping::Stepping};
use crate::{
    Grid, Work,
    best_first::{BestFirst, Heap, SortKey, State},
    space::{Cell, Cost, Links},
};

/// Distance counts so many times more than the cost so far, so that a guess gets far on little work.
const GREED: u32 = 3;

#[derive(Default)]
pub(crate) struct Guesser {
    records: CellRecords,
    open: Heap,
}

impl Guesser {
    /// A route on foot from the query's start to the cell nearest `aim` that a hasty search finds within the budget.
    pub(crate) fn toward(&mut self, grid: &Grid, query: &PathQuery, aim: Cell, budget: &mut Work) -> Option<Route> {
        let ground = grid.ground_for(&query.profile);
        let start = ground.lattice.cell(query.start).filter(|&start| ground.is_open(start))?;
        let goals = [aim];
        let aim = &Aim::new(ground, &goals);
        let Self { records, open } = self;
        records.reset(grid.size());
        open.reset(SortKey::Total);
        let space = &mut Stepping { ground, aim, links: &Links::default(), query, scale: |h: Cost| h * GREED };
        let mut search = BestFirst { space, records, open, tracer: &mut (), improves: State::Open };
        search.seed(start.0);
        search.run(budget, &mut 0);
        let (end, cost) = records.closed().min_by_key(|&(cell, cost)| (aim.estimate(cell), cost))?;
        let mut cells: Vec<Cell> = std::iter::successors(Some(end), |&cell| records.parent(cell)).collect();
        cells.reverse();
        Some(Route::through(&ground.lattice, start, cells.into_iter(), cost))
    }
}
