//! The way to safety: from a query's goals, which are threats, to a cell that meets its demands.
//!
//! Steps near a threat cost extra, so that the way does not lead past one. Of the refuges that are not much dearer than
//! the nearest, it takes the first from which the flight could go on.

use super::{PathQuery, Reach, Route};
use crate::{
    Grid, PathError, Work,
    limits::MAX_FLIGHT,
    space::{Cell, CellMap, CellSet, Cost, Ground, Links},
};
use std::{cmp::Reverse, collections::BinaryHeap};

/// Nearer than this to a threat, in cells, is dangerous for one that flees at least as far.
const COMFORT: f32 = 6.0;
/// What a step costs for each cell that it is too near, in steps.
const DANGER: f32 = 2.0;
/// A refuge from which one can get so many cells farther is no dead end.
const ENOUGH_ROOM: f32 = 16.0;
/// How much more room is worth a dearer refuge, and how much nearer to a threat a way on may lead.
const LEEWAY: f32 = 1.5;
/// A refuge may cost twice the nearest, and this.
const DETOUR: Cost = Cost::steps_of(24);
const MOST_CELLS: usize = 1 << 15;
/// Only so many threats count, the nearest first.
const MOST_THREATS: usize = 64;
/// And so many links.
const MOST_OUTLETS: usize = 16;
const WORK_A_CELL: Work = Work(4);

struct Flight<'a> {
    ground: &'a Ground,
    links: &'a Links,
    query: PathQuery,
    dead_ends: CellSet,
    /// The exits of the links that a threat is near, each with how far it has to come.
    outlets: Vec<(Cell, f32)>,
}

/// `is_free` says where the unit may come to rest.
pub(crate) fn flee(
    grid: &Grid,
    query: &PathQuery,
    is_free: impl Fn(Cell) -> bool,
    budget: &mut Work,
) -> Result<Route, PathError> {
    let (ground, links) = (&grid.view_for(&query.profile)?.ground, &grid.fixtures.links);
    let (lattice, least) = (&ground.lattice, query.demands().least_range);
    let start = grid.existing(query.start).ok_or(PathError::StartOutside)?;
    if !(0.0..=MAX_FLIGHT).contains(&least) {
        return Err(PathError::InvalidRange);
    }
    let mut threats: Vec<_> = query.targets().iter().map(|threat| threat.as_uvec2()).collect();
    threats.sort_by_key(|threat| threat.as_i64vec2().distance_squared(start.xy().as_i64vec2()));
    threats.truncate(MOST_THREATS);
    let mut flight = Flight {
        ground,
        links,
        query: query.clone().ending_on_any(&threats),
        dead_ends: CellSet::default(),
        outlets: Vec::new(),
    };
    flight.find_outlets(least + ENOUGH_ROOM, budget);
    let comfort = flight.distance(start).min(MAX_FLIGHT).max(least.min(COMFORT));
    let mut reached = CellMap::from_iter([(start, (Cost::ZERO, start))]);
    let mut open = BinaryHeap::from([Reverse((Cost::ZERO, start))]);
    let (mut refuge, mut dearest, mut farthest) = (None::<(Cell, f32)>, None, (start, f32::MIN));
    while let Some(Reverse((cost, cell))) = open.pop().filter(|_| reached.len() < MOST_CELLS) {
        if cost > reached[&cell].0 {
            continue;
        }
        if dearest.is_some_and(|dearest| cost > dearest) {
            break;
        }
        budget.spend(WORK_A_CELL);
        let may_rest = ground.is_open(cell) && is_free(cell);
        let merit = flight.distance(cell) - cost.steps_roughly() / (4.0 * DANGER);
        if may_rest && merit > farthest.1 {
            farthest = (cell, merit);
        }
        if may_rest && flight.distance(cell) + 1e-4 >= least && flight.query.has_view_from(grid, cell) {
            let room = if cell == start { ENOUGH_ROOM } else { flight.room_beyond(cell, budget) };
            dearest.get_or_insert(cost * 2 + DETOUR);
            refuge = refuge.filter(|&(_, known)| room < (known + LEEWAY).min(ENOUGH_ROOM)).or(Some((cell, room)));
            if room >= ENOUGH_ROOM {
                break;
            }
        }
        for (next, step) in flight.ways_from(cell) {
            let danger = DANGER * (comfort - flight.distance(next)).max(0.0);
            let cost = cost + step + Cost((danger * Cost::STRAIGHT.0 as f32) as u64);
            if reached.get(&next).is_none_or(|&(known, _)| cost < known) {
                reached.insert(next, (cost, cell));
                open.push(Reverse((cost, next)));
            }
        }
    }
    let (end, reach) = match refuge {
        Some((cell, _)) => (cell, Reach::Goal),
        None if query.makes_do() => (farthest.0, Reach::Short),
        None => return Err(PathError::Unreachable),
    };
    let mut cells: Vec<Cell> =
        std::iter::successors(Some(end), |cell| (*cell != start).then(|| reached[cell].1)).collect();
    cells.reverse();
    let mut route = Route::linked(lattice, &cells, |from, to| links.is_taken(ground, from, to), Cost::ZERO);
    route.cost = route.costs(ground, links).last().map_or(Cost::ZERO, |(_, cost)| cost);
    route.reach = reach;
    Ok(route)
}

impl<'a> Flight<'a> {
    fn distance(&self, cell: Cell) -> f32 {
        let lattice = &self.ground.lattice;
        let by_link = |&(exit, so_far): &(Cell, f32)| {
            so_far + lattice.tiling.span((lattice.axes(cell) - lattice.axes(exit)).as_vec2())
        };
        self.outlets.iter().map(by_link).fold(self.query.distance_from(lattice, cell), f32::min)
    }

    /// Takes the link that brings the threats nearest, again and again, as Dijkstra would.
    fn find_outlets(&mut self, farthest: f32, budget: &mut Work) {
        while self.outlets.len() < MOST_OUTLETS {
            budget.spend(Work(self.links.shortcuts().len() as u64));
            let usable = self.links.shortcuts().filter(|hop| self.ground.is_open(hop.from));
            let outlets = usable.map(|hop| (hop.to, self.distance(hop.from) + hop.cost.steps_roughly()));
            let nearer = outlets.filter(|&(exit, so_far)| so_far < farthest && so_far < self.distance(exit));
            let Some(outlet) = nearer.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            self.outlets.push(outlet);
        }
    }

    fn ways_from(&self, cell: Cell) -> impl Iterator<Item = (Cell, Cost)> {
        let Self { ground, links, query, .. } = self;
        let lattice = &ground.lattice;
        let dirs = if ground.is_open(cell) { ground.exits(cell) } else { ground.ways_out(cell) };
        let steps = dirs.filter_map(move |dir| Some((dir, lattice.neighbour(cell, dir)?)));
        let steps = steps
            .filter(move |&(dir, next)| ground.is_open(next) && !(query.may_bar() && query.bars(ground, cell, dir)));
        let hops = links.leaving(ground, cell).filter(move |&hop| !query.bars_hop(ground, hop));
        steps.map(move |(dir, next)| (next, ground.step_cost(dir, next))).chain(hops.map(|hop| (hop.to, hop.cost)))
    }

    /// How much farther from the threats one can get from a cell without turning back, up to [`ENOUGH_ROOM`].
    fn room_beyond(&mut self, origin: Cell, budget: &mut Work) -> f32 {
        if self.dead_ends.contains(&origin) {
            return 0.0;
        }
        let (here, mut room) = (self.distance(origin), 0.0_f32);
        let mut met = CellSet::from_iter([origin]);
        // Positive floats sort as their bits do.
        let mut open = BinaryHeap::from([(here.to_bits(), origin)]);
        while let Some((distance, cell)) = open.pop().filter(|_| room < ENOUGH_ROOM) {
            budget.spend(WORK_A_CELL);
            room = room.max(f32::from_bits(distance) - here);
            let onward = self.ways_from(cell).map(|(next, _)| (self.distance(next), next));
            open.extend(
                onward
                    .filter(|&(distance, next)| distance > here - LEEWAY && met.insert(next))
                    .map(|(distance, next)| (distance.to_bits(), next)),
            );
        }
        self.dead_ends.extend(met);
        room.min(ENOUGH_ROOM)
    }
}
