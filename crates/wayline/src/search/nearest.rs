//! A search outward that stops at the first cell that will do.

use super::{Ends, PathQuery, Route, records::CellRecords};
use crate::{
    Grid, PathError, Work,
    best_first::{BestFirst, Heap, Records, SortKey, Space, State, Stop},
    space::{Cell, Cost, Ground, Links},
};
use std::task::Poll;

struct Seeking<'a, W> {
    ground: &'a Ground,
    links: &'a Links,
    query: &'a PathQuery,
    is_wanted: W,
}

impl<W: FnMut(Cell) -> bool> Space for Seeking<'_, W> {
    type Cost = Cost;

    #[inline]
    fn is_goal(&mut self, node: u32) -> bool {
        (self.is_wanted)(Cell(node))
    }

    #[inline]
    fn estimate(&self, _: u32) -> Cost {
        Cost::ZERO
    }

    #[inline]
    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (Self { ground, links, query, .. }, cell) = (&*self, Cell(node));
        for (dir, next) in ground.neighbours(cell) {
            if !(query.may_bar() && query.bars(ground, cell, dir)) {
                visit(self, next.0, ground.step_cost(dir, next));
            }
        }
        if !links.is_empty() {
            links
                .leaving(ground, cell)
                .filter(|&hop| !query.bars_hop(ground, hop))
                .for_each(|hop| visit(self, hop.to.0, hop.cost));
        }
        Work(1)
    }
}

/// `Poll::Pending` if the budget runs out first.
pub(super) fn seek(
    grid: &Grid,
    query: &PathQuery,
    (records, open): (&mut CellRecords, &mut Heap),
    is_wanted: impl FnMut(Cell) -> bool,
    budget: &mut Work,
) -> Poll<Result<Route, PathError>> {
    let (ground, links) = (grid.checked_ground_for(&query.profile)?, &grid.fixtures.links);
    let start = Some(Ends::start(grid, query, budget)?)
        .filter(|&start| ground.is_open(start))
        .ok_or(PathError::StartBlocked)?;
    records.reset(grid.size());
    open.reset(SortKey::Total);
    let space = &mut Seeking { ground, links, query, is_wanted };
    let mut search = BestFirst { space, records: &mut *records, open, tracer: &mut (), improves: State::Open };
    search.seed(start.0);
    match search.run(budget, &mut 0) {
        Stop::OutOfBudget => Poll::Pending,
        Stop::Exhausted => Poll::Ready(Err(PathError::Unreachable)),
        Stop::Found(end) => {
            let parent = |&cell: &Cell| (cell != start).then(|| Cell(records.get(cell.0).parent));
            let mut cells: Vec<Cell> = std::iter::successors(Some(Cell(end)), parent).collect();
            cells.reverse();
            Poll::Ready(Route::over(ground, links, &cells).ok_or(PathError::Unreachable))
        }
    }
}
