//! The cells that an agent means to pass, one by one.

use crate::{
    agents::Agent,
    space::{Cell, Dir, Dirs, Ground},
};
use glam::IVec2;
use std::iter::once;

/// How an agent comes to a cell.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Step(Dir),
    Link,
}

/// From `start`, where the agent is. It is cut short if the straight line to its look-ahead point has no steps.
pub(super) fn moves<'a>(agent: &'a Agent, ground: &'a Ground, start: Cell) -> impl Iterator<Item = (Move, Cell)> + 'a {
    let (lattice, end) = (&ground.lattice, agent.cell());
    let mut at = start;
    let line = std::iter::from_fn(move || {
        let dir = (at != end).then(|| step_along_line(ground, [start, end], at))?;
        at = dir.map_or(end, |dir| lattice.step(at, dir));
        Some(dir.map(|dir| (Move::Step(dir), at)))
    });
    let on_foot = |(dir, cell)| (Move::Step(dir), cell);
    let later = agent
        .corridor()
        .later_legs()
        .flat_map(move |(exit, leg)| once((Move::Link, exit)).chain(leg.steps(lattice, exit).map(on_foot)));
    line.chain(agent.steps(lattice).map(on_foot).chain(later).map(Some)).map_while(|step| step)
}

/// Of the steps that lead toward the line's end, the one that stays nearest to the line.
fn step_along_line(ground: &Ground, [start, end]: [Cell; 2], at: Cell) -> Option<Dir> {
    let [start, end, here] = [start, end, at].map(|cell| ground.lattice.axes(cell));
    let left = end - here;
    let toward = [left.signum(), left.signum().with_x(0), left.signum().with_y(0)];
    let ways: Dirs = toward.into_iter().filter(|&offset| offset != IVec2::ZERO).map(Dir::along).collect();
    let off_line = |dir: &Dir| {
        let next = here + dir.offset();
        ((end - next).abs().max_element(), (end - start).perp_dot(next - start).abs())
    };
    let is_eight_way = ground.lattice.dirs == Dirs::EIGHT;
    ways.and(ground.steps(at)).min_by_key(|dir| if is_eight_way { off_line(dir) } else { (0, off_line(dir).1) })
}
