//! The way of each member of a large group, up to the edge of its gathering.
//!
//! A flow field alone funnels an army into one file, and splits it wherever two ways tie. So a member walks parallel to
//! the way of the group's middle wherever the ground allows that at no extra cost.

use super::gathering::middle;
use crate::{
    Grid, Profile, Route, Work,
    orders::tuning::{ABREAST_EDGES, CELLS_PER_WORK},
    search::Flood,
    space::{Cell, Cost, Dir, Ground},
};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct March {
    flood: Flood,
    centre: Cell,
    /// Members leave the march where the field's cost falls to this.
    edge: Cost,
    leader: Cell,
    /// The steps of that middle member, each with the weight that it enters.
    model: Vec<(Dir, u8)>,
}

impl March {
    pub(super) fn new(ground: &Ground, flood: Flood, members: &[Cell], centre: Cell, edge: Cost) -> Self {
        let (lattice, field) = (&ground.lattice, flood.field());
        let middle = middle(lattice, members);
        let from_middle = |&cell: &Cell| lattice.distance(lattice.axes(cell) - middle);
        let leader = members.iter().copied().min_by_key(from_middle).unwrap_or(centre);
        let way: Vec<Cell> = field.descent(leader).collect();
        // All must pass through a link's one entry, so there is no walking abreast to it.
        let is_on_foot = way.windows(2).all(|step| !field.is_link(step[0], step[1]));
        let model = way
            .windows(2)
            .filter(|_| is_on_foot)
            .map(|step| (lattice.heading(step[0], step[1]), ground.weight(step[1])))
            .collect();
        Self { flood, centre, edge, leader, model }
    }

    /// Whether ground may have opened since the field was begun.
    pub(super) fn is_outdated(&self, grid: &Grid) -> bool {
        self.flood.field().may_miss_openings(grid)
    }

    /// `None` if the field does not reach `start`, or an edit has spoilt it on the way.
    pub(super) fn route_from(&self, grid: &Grid, profile: &Profile, start: Cell, budget: &mut Work) -> Option<Route> {
        let ground = grid.ground_for(profile);
        if !self.flood.covers(ground, start) {
            return None;
        }
        self.parallel_route(ground, start, budget).or_else(|| {
            let route = self.flood.field().route_from(start, Some(self.edge))?;
            if !self.flood.field().is_current(grid) {
                budget.spend(Work(route.cells().count() as u64 / CELLS_PER_WORK));
            }
            self.flood.field().vouch_for(route, grid, profile)
        })
    }

    fn parallel_route(&self, ground: &Ground, start: Cell, budget: &mut Work) -> Option<Route> {
        let lattice = &ground.lattice;
        let least = |from, to| lattice.distance_between(from, to) * ground.lightest();
        if least(start, self.leader) > self.edge * ABREAST_EDGES {
            return None;
        }
        let (mut at, mut cost, mut turns) = (start, Cost::ZERO, Vec::new());
        let mut heading = None;
        for (steps, &(dir, weight)) in (1..).zip(&self.model) {
            if least(at, self.centre) <= self.edge {
                break;
            }
            budget.spend(Work(u64::from(steps % CELLS_PER_WORK == 0)));
            turns.extend((heading.replace(dir) != Some(dir)).then_some(at));
            let next = ground.exits(at).has(dir).then(|| lattice.step(at, dir));
            at = next.filter(|&next| ground.weight(next) <= weight)?;
            cost += ground.step_cost(dir, at);
        }
        // A straggler's parallel way may end far from the gathering, or behind a wall.
        let left = self.flood.field().cost_from(at).unwrap_or(least(at, self.centre));
        let is_as_good = left <= self.edge * 2 && cost + left <= self.flood.field().cost_from(start)? + self.edge;
        is_as_good.then(|| Route::through(lattice, start, turns.into_iter().chain([at]), cost))
    }
}
