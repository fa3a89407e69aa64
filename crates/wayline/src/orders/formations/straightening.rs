//! Spreads a route's straight and diagonal steps evenly, so that it bends only at corners. A formation that wheeled
//! wherever the grid's moves change would lose its shape in open ground.

use crate::{
    Route,
    space::{Cell, Ground, Links},
};

/// A straight stretch has at most so many steps.
const LONGEST: usize = 128;

/// A route between the same ends that costs no more.
pub(super) fn straightened(ground: &Ground, links: &Links, route: &Route) -> Option<Route> {
    let old: Vec<_> = route.costs(ground, links).collect();
    let (mut cells, mut from) = (vec![old.first()?.0], 0);
    while from + 1 < old.len() {
        let stretch = |to: usize| {
            let line = line(ground, old[from].0, old[to].0)?;
            (Route::over(ground, links, &line)?.cost <= old[to].1 - old[from].1).then_some((to, line))
        };
        let ends = (from + 2..old.len().min(from + LONGEST)).rev().step_by(2);
        let (to, line) = { ends }.find_map(stretch).unwrap_or((from + 1, vec![old[from].0, old[from + 1].0]));
        cells.extend(&line[1..]);
        from = to;
    }
    Route::over(ground, links, &cells)
}

/// The cheapest steps on even ground that keep nearest to the line between two cells. `None` if one is barred.
pub(super) fn line(ground: &Ground, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let lattice = &ground.lattice;
    let along = lattice.axes(to) - lattice.axes(from);
    let mut cells = vec![from];
    while let Some(&at) = cells.last().filter(|&&at| at != to) {
        let steps = lattice.dirs.filter_map(|dir| Some((dir, lattice.neighbour(at, dir)?)));
        let onward = steps.filter(|&(dir, next)| {
            lattice.length(dir) + lattice.distance_between(next, to) <= lattice.distance_between(at, to)
        });
        let (dir, next) =
            onward.min_by_key(|&(_, next)| along.perp_dot(lattice.axes(next) - lattice.axes(from)).abs())?;
        cells.push(Some(next).filter(|_| ground.exits(at).has(dir))?);
    }
    Some(cells)
}
