//! The way of each member of a large group, up to the edge of its gathering.
//!
//! A flow field alone funnels an army into one file, and splits it wherever two ways tie. So a member walks parallel to
//! the way of the group's middle wherever the ground allows that at no extra cost.

use super::formation::middle;
use crate::{
    FlowField,
    space::{Cell, Cost, Dir, Ground, Links},
};

pub(super) struct March {
    field: FlowField,
    centre: Cell,
    /// Members leave the march where the field's cost falls to this.
    edge: Cost,
    /// The steps of the middle member, each with the weight that it enters.
    model: Vec<(Dir, u8)>,
}

impl March {
    pub(super) fn new(
        ground: &Ground,
        links: &Links,
        field: FlowField,
        members: &[Cell],
        centre: Cell,
        edge: Cost,
    ) -> Self {
        let lattice = &ground.lattice;
        let middle = middle(lattice, members);
        let leader = members.iter().copied().min_by_key(|&cell| lattice.distance(lattice.axes(cell) - middle));
        let way: Vec<Cell> = leader.into_iter().flat_map(|leader| field.descent(ground, leader)).collect();
        // All must pass through a link's one entry, so there is no walking abreast to it.
        let is_on_foot = way.windows(2).all(|step| !links.is_taken(ground, step[0], step[1]));
        let model = way
            .windows(2)
            .filter(|_| is_on_foot)
            .map(|step| (lattice.heading(step[0], step[1]), ground.weight(step[1])))
            .collect();
        Self { field, centre, edge, model }
    }

    /// Every cell, from `start` on.
    pub(super) fn way_from(&self, ground: &Ground, start: Cell) -> Vec<Cell> {
        self.parallel_way(ground, start).unwrap_or_else(|| {
            let is_far =
                |cell: &Cell| *cell == start || self.field.cost_from(*cell).is_some_and(|cost| cost > self.edge);
            self.field.descent(ground, start).take_while(is_far).collect()
        })
    }

    fn parallel_way(&self, ground: &Ground, start: Cell) -> Option<Vec<Cell>> {
        let lattice = &ground.lattice;
        let mut way = vec![start];
        let mut at = start;
        let mut cost = Cost::ZERO;
        for &(dir, weight) in &self.model {
            if lattice.distance_between(at, self.centre) * ground.lightest() <= self.edge {
                break;
            }
            at = ground
                .exits(at)
                .has(dir)
                .then(|| lattice.step(at, dir))
                .filter(|&next| ground.weight(next) <= weight)?;
            cost += ground.step_cost(dir, at);
            way.push(at);
        }
        // A straggler's parallel way may end far from the gathering, or behind a wall.
        let left = self.field.cost_from(at).unwrap_or(lattice.distance_between(at, self.centre) * ground.lightest());
        (left <= self.edge * 2 && cost + left <= self.field.cost_from(start)? + self.edge).then_some(way)
    }
}
