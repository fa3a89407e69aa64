//! Cuts the slack out of a route that hugs walls.

use super::PathQuery;
use crate::space::{Cell, Cost, Dir, Ground};

/// Replaces stretches of `cells`, which are single steps, with direct ways that cost no more.
///
/// From each cell it doubles its reach while a direct way exists, so the work is close to linear.
pub(super) fn straighten(ground: &Ground, query: &PathQuery, cells: &[Cell]) -> Vec<Cell> {
    let step_cost = |from, to| ground.step_cost(ground.lattice.heading(from, to), to);
    let mut spent = vec![Cost::ZERO];
    cells.windows(2).for_each(|pair| spent.push(spent[spent.len() - 1] + step_cost(pair[0], pair[1])));
    let mut straight = cells[..1].to_vec();
    let mut from = 0;
    while from + 1 < cells.len() {
        let mut reached = from + 1;
        let mut elbow = cells[from];
        let mut stride = 1;
        let mut growing = true;
        while stride > 0 && reached + 1 < cells.len() {
            let to = (reached + stride).min(cells.len() - 1);
            match direct_way(ground, query, cells[from], cells[to], spent[to] - spent[from]) {
                Some(corner) => (reached, elbow) = (to, corner),
                None => growing = false,
            }
            stride = if growing { stride * 2 } else { stride / 2 };
        }
        let runs = ground.lattice.run(cells[from], elbow).chain(ground.lattice.run(elbow, cells[reached]));
        straight.extend(runs.map(|(_, cell)| cell));
        from = reached;
    }
    straight
}

/// The corner of a shortest way in two straight runs, if one is clear and within `limit`.
fn direct_way(ground: &Ground, query: &PathQuery, from: Cell, to: Cell, limit: Cost) -> Option<Cell> {
    let lattice = &ground.lattice;
    let offset = lattice.axes(to) - lattice.axes(from);
    let oblique = offset.signum() * offset.abs().min_element();
    let one_run = if lattice.dirs.has(Dir::along(oblique)) { oblique } else { offset.with_y(0) };
    let corners =
        [one_run, offset - one_run].into_iter().filter_map(|run| lattice.cell_at_axes(lattice.axes(from) + run));
    corners.into_iter().find(|&corner| {
        let mut at = from;
        let mut cost = Cost::ZERO;
        lattice.run(from, corner).chain(lattice.run(corner, to)).all(|(dir, next)| {
            let from = std::mem::replace(&mut at, next);
            let is_legal = ground.exits(from).has(dir) && !query.bars(ground, from, dir);
            is_legal && {
                cost += ground.step_cost(dir, next);
                cost <= limit
            }
        })
    })
}
