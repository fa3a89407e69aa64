//! Movement points.
//!
//! Invariant: the steps of all routes that an agent is given for one order cost no more than it was allowed.

use crate::{
    Reach, Route,
    space::{Cell, Cost, Ground, Lattice, Links},
};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Allowance {
    /// At the start of the latest route.
    points: Cost,
    /// That route's cells, with what it costs to get to each.
    way: Vec<(Cell, Cost)>,
}

impl Allowance {
    /// In steps over open ground.
    pub(crate) fn new(points: f64) -> Self {
        Self { points: Cost((points * Cost::STRAIGHT.0 as f64 + 0.5) as u64), way: Vec::new() }
    }

    pub(crate) fn left_on(&self, lattice: &Lattice, cell: Cell) -> Cost {
        let nearest = self.way.iter().min_by_key(|&&(own, _)| lattice.distance_between(own, cell));
        self.points - nearest.map_or(Cost::ZERO, |&(_, spent)| spent)
    }

    /// As much of a new route as can be paid for, and ends on a cell that `is_free`.
    pub(crate) fn cut(
        &mut self,
        route: Route,
        ground: &Ground,
        links: &Links,
        is_free: impl Fn(Cell) -> bool,
    ) -> Route {
        self.points = self.left_on(&ground.lattice, Cell::new(route.start().x, route.start().y));
        self.way = route.costs(ground, links).take_while(|&(_, cost)| cost <= self.points).collect();
        let is_whole = self.way.last().is_some_and(|&(cell, _)| cell.xy() == route.end());
        let last = self.way.iter().rposition(|&(cell, _)| is_free(cell)).unwrap_or(0);
        if is_whole && last + 1 == self.way.len() {
            return route;
        }
        self.way.truncate(last + 1);
        let cells: Vec<Cell> = self.way.iter().map(|&(cell, _)| cell).collect();
        let mut cut =
            Route::linked(&ground.lattice, &cells, |from, to| links.is_taken(ground, from, to), self.way[last].1);
        cut.reach = Reach::Short;
        cut
    }
}
