//! The way to the nearest free post, round those that stand.

use super::posts::{Claims, ELBOW_ROOM, is_clear};
use crate::{
    Grid, Route, Work,
    agents::{Agents, Slot, Spacing, Target},
    motors::{Motors, Plane, nearest_on_segment},
    space::{Cell, CellMap, CellSet, Dirs, Spread},
};
use glam::Vec2;
use smallvec::SmallVec;
use std::cell::RefCell;

/// A body goes straight to its post from a cell this near, or from where it is.
const LAST_STRETCH: f32 = 1.3;
/// A search floods so many cells, and so many more for each cell that has a post by it, up to the third number.
const LEAST_FLOODED: usize = 150;
const FLOODED_A_CELL: usize = 12;
const MOST_FLOODED: usize = 2500;
/// A body counts as this share of its radius on the way, since it slides round what it grazes.
const SLIMMED: f32 = 0.8;
/// A body takes this much more of a ring than its width, since only some points are tried.
const SLACK: f32 = 1.08;

pub(super) struct Approaches<'a> {
    grid: &'a Grid,
    radius: f32,
    /// `None` once it is taken.
    posts: Vec<Option<Vec2>>,
    /// The numbers of the posts that are near each cell.
    by_cell: CellMap<SmallVec<[u32; 8]>>,
}

impl<'a> Approaches<'a> {
    pub(super) fn new(grid: &'a Grid, free: Vec<Vec2>, radius: f32) -> Self {
        let mut by_cell = CellMap::<SmallVec<_>>::default();
        for (&post, number) in free.iter().zip(0..) {
            let near = Plane(grid.tiling()).cells_within(grid.lattice(), post, LAST_STRETCH + radius);
            near.for_each(|cell| by_cell.entry(cell).or_default().push(number));
        }
        Self { grid, radius, posts: free.into_iter().map(Some).collect(), by_cell }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.posts.iter().all(Option::is_none)
    }

    /// Whether a body on a post would leave room for as many on its run of free posts as there is now.
    fn wastes_no_room(&self, number: usize) -> bool {
        let count = self.posts.len();
        let length = |stride: usize| {
            let points = (0..count).map_while(|at| self.posts[(number + at * stride) % count]);
            let gaps = points.clone().zip(points.skip(1)).map(|(from, to)| from.distance(to));
            gaps.take_while(|&gap| gap < self.radius / 2.0).sum::<f32>() / (2.0 * self.radius + ELBOW_ROOM) / SLACK
        };
        let (before, after) = (length(count - 1), length(1));
        before.floor() + after.floor() == (before + after).floor() || self.posts.iter().all(Option::is_some)
    }

    /// Strikes off those that overlap one which has been taken.
    pub(super) fn strike_round(&mut self, taken: Vec2) {
        for post in &mut self.posts {
            post.take_if(|post| post.distance(taken) < 2.0 * self.radius + ELBOW_ROOM);
        }
    }

    /// A post for a body, its route to a cell from which it goes straight there, and the cells that it must keep off.
    pub(super) fn nearest(
        &self,
        agents: &Agents,
        motors: &Motors,
        slot: Slot,
        (target, claims): (&Target, &Claims),
        budget: &mut Work,
    ) -> Option<(Vec2, Route, CellSet)> {
        if self.is_empty() {
            return None;
        }
        let (agent, plane, grid) = (&agents[slot], Plane(self.grid.tiling()), self.grid);
        let (ground, start) = (grid.ground_for(agent.profile()), motors.own_cell(agents, slot));
        let position = plane.point(motors.state(agents, slot).position);
        let (wanted, slim) = (self.in_own_direction(agents, slot, target), self.radius * SLIMMED);
        let barred = RefCell::new(CellMap::<bool>::default());
        let is_barred = |cell: Cell| {
            let middle = plane.middle(cell, agent.extent());
            *barred
                .borrow_mut()
                .entry(cell)
                .or_insert_with(|| !is_clear(&claims.obstacles(agents, motors, slot, middle, slim), middle, slim))
        };
        let exits = |cell: Cell| -> Dirs {
            let ways = grid.open_ways(agent.profile(), cell).and(ground.lattice.sides());
            ways.filter(|&dir| !is_barred(ground.lattice.step(cell, dir))).collect()
        };
        let post_from = |cell: Cell| {
            let from = if cell == start { position } else { plane.middle(cell, agent.extent()) };
            let near = self
                .by_cell
                .get(&cell)?
                .iter()
                .filter_map(|&number| Some((number as usize, self.posts[number as usize]?)));
            let mut near: SmallVec<[(usize, Vec2); 16]> =
                near.filter(|&(_, post)| wanted.is_none_or(|wanted| wanted == post)).collect();
            near.retain(|&mut (number, _)| wanted.is_some() || self.wastes_no_room(number));
            near.first()?;
            near.sort_by_key(|&(_, post)| post.distance_squared(position).to_bits());
            let obstacles = claims.obstacles(agents, motors, slot, from, LAST_STRETCH + 1.0 + 2.0 * self.radius);
            near.into_iter().map(|(_, post)| post).find(|&post| {
                let is_passed = |&(middle, radius): &(Vec2, f32)| {
                    nearest_on_segment(middle, from, post).distance(middle) >= radius + slim
                };
                let is_seen = |own: Cell| grid.sees(cell.xy(), own.xy());
                obstacles.iter().all(is_passed) && ground.lattice.cell_at_axes(plane.tile(post)).is_some_and(is_seen)
            })
        };
        let mut flood = Spread::new(start);
        let most = (LEAST_FLOODED + FLOODED_A_CELL * self.by_cell.len()).min(MOST_FLOODED);
        let found = std::iter::from_fn(|| flood.next(&ground.lattice, exits))
            .take(most)
            .find_map(|(cell, _)| Some((cell, post_from(cell)?)));
        budget.spend(Work(8 + 2 * barred.borrow().len() as u64));
        let (end, post) = found?;
        let mut cells: Vec<Cell> = flood.way_back(end).collect();
        cells.extend((cells.last() != Some(&start)).then_some(start));
        cells.reverse();
        let shunned = barred
            .take()
            .into_iter()
            .filter(|&(cell, is_barred)| is_barred && cell != start)
            .map(|(cell, _)| cell)
            .collect();
        Some((post, Route::over(ground, &grid.fixtures.links, &cells)?, shunned))
    }

    /// For one that is to surround its target: the free post that is nearest to its own direction.
    fn in_own_direction(&self, agents: &Agents, slot: Slot, target: &Target) -> Option<Vec2> {
        let Spacing::AllRound(Some(direction)) = agents.targets().pursuit(slot)?.0.manner.spacing else { return None };
        let middle = Plane(self.grid.tiling()).point(target.middle(self.grid.tiling()));
        let off = |post: &Vec2| (*post - middle).normalize_or_zero().distance_squared(direction).to_bits();
        self.posts.iter().flatten().copied().min_by_key(off)
    }
}
