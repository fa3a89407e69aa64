//! The way to safety: from a query's goals, which are threats, to a cell that meets its demands.
//!
//! Steps near a threat cost extra, so that the way does not lead past one. Of the refuges that are not much dearer than
//! the nearest, it takes the first from which the flight could go on.

use super::{PathQuery, Reach, Route};
use crate::{
    Grid, PathError, Work,
    grid::SoftWalls,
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
    grid: &'a Grid,
    ground: &'a Ground,
    links: &'a Links,
    query: PathQuery,
    /// If it starts inside one.
    soft_walls: Option<SoftWalls>,
    dead_ends: CellSet,
    /// The exits of the links that a threat is near, each with how far it has to come.
    outlets: Vec<(Cell, f32)>,
}

/// A guess leads so many steps, and heeds so many threats.
const GUESSED_STEPS: usize = 24;
const GUESSED_THREATS: usize = 8;

/// The query with only the `most` threats that are nearest to its start.
fn with_nearest_threats(query: &PathQuery, most: usize, budget: &mut Work) -> PathQuery {
    let mut threats: Vec<_> = query.targets().iter().map(|threat| threat.as_uvec2()).collect();
    budget.spend(Work(threats.len() as u64 / 16));
    if threats.len() > most {
        threats.select_nth_unstable_by_key(most, |threat| {
            (threat.as_i64vec2().distance_squared(query.start.as_i64vec2()), threat.to_array())
        });
    }
    threats.truncate(most);
    query.clone().ending_on_any(&threats)
}

/// Straight away from the threats, for a unit that must not stand while it waits for [`flee`]. `None` if it is far
/// enough already, or has no step that leads farther.
pub(crate) fn bolt(grid: &Grid, query: &PathQuery, budget: &mut Work) -> Option<Route> {
    let (query, ground) = (with_nearest_threats(query, GUESSED_THREATS, budget), grid.ground_for(&query.profile));
    let distance = |cell: Cell| query.distance_from(&ground.lattice, cell);
    let onward = |&cell: &Cell| {
        let here = Some(distance(cell)).filter(|&here| here < query.least_range())?;
        let ways = grid.open_ways(&query.profile, cell).filter(|&dir| !query.bars(ground, cell, dir));
        let gains = ways.map(|dir| {
            let next = ground.lattice.step(cell, dir);
            ((distance(next) - here) / ground.step_cost(dir, next).steps_roughly(), next)
        });
        gains.filter(|&(gain, _)| gain > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, next)| next)
    };
    let cells: Vec<Cell> = std::iter::successors(grid.existing(query.start), onward).take(GUESSED_STEPS + 1).collect();
    budget.spend(Work(WORK_A_CELL.0 * cells.len() as u64));
    Route::over(ground, &Links::default(), Some(&cells[..]).filter(|cells| cells.len() > 1)?)
}

/// `is_free` says where the unit may come to rest.
pub(crate) fn flee(
    grid: &Grid,
    query: &PathQuery,
    is_free: impl Fn(Cell) -> bool,
    budget: &mut Work,
) -> Result<Route, PathError> {
    let (ground, links) = (grid.checked_ground_for(&query.profile)?, &grid.fixtures.links);
    let (lattice, least) = (&ground.lattice, query.demands().least_range);
    let start = grid.existing(query.start).ok_or(PathError::StartOutside)?;
    if !(0.0..=MAX_FLIGHT).contains(&least) {
        return Err(PathError::InvalidRange);
    }

    let mut flight = Flight::new(grid, ground, query, start, budget);
    let comfort = flight.distance(start).min(MAX_FLIGHT).max(least.min(COMFORT));
    let mut reached = CellMap::from_iter([(start, (Cost::ZERO, start))]);
    // No step gains more distance than its length, though a link may.
    let lightest = if links.shortcuts().len() == 0 { ground.lightest() } else { 0 };
    let estimate =
        |distance: f32| Cost(((least - distance - 0.01).max(0.0) * Cost::STRAIGHT.0 as f32) as u64) * lightest;
    let mut open = BinaryHeap::from([Reverse((Cost::ZERO, Cost::ZERO, start))]);
    let (mut refuge, mut dearest, mut farthest) = (None::<(Cell, f32)>, None, (start, f32::MIN));
    while let Some(Reverse((total, cost, cell))) = open.pop().filter(|_| reached.len() < MOST_CELLS) {
        if cost > reached[&cell].0 {
            continue;
        }
        if dearest.is_some_and(|dearest| total > dearest) {
            break;
        }
        budget.spend(WORK_A_CELL);
        let may_rest = ground.is_open(cell) && is_free(cell);
        let merit = flight.distance(cell) - cost.steps_roughly() / (4.0 * DANGER);
        if may_rest && merit > farthest.1 {
            farthest = (cell, merit);
        }
        if may_rest && flight.is_refuge(cell) {
            let room = if cell == start { ENOUGH_ROOM } else { flight.room_beyond(cell, budget) };
            dearest.get_or_insert(cost * 2 + DETOUR);
            refuge = refuge.filter(|&(_, known)| room < (known + LEEWAY).min(ENOUGH_ROOM)).or(Some((cell, room)));
            if room >= ENOUGH_ROOM {
                break;
            }
        }
        for (next, step) in flight.ways_from(cell) {
            let distance = flight.distance(next);
            let danger = DANGER * (comfort - distance).max(0.0);
            let cost = cost + step + Cost((danger * Cost::STRAIGHT.0 as f32) as u64);
            if reached.get(&next).is_none_or(|&(known, _)| cost < known) {
                reached.insert(next, (cost, cell));
                open.push(Reverse((cost + estimate(distance), cost, next)));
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

/// Whether a unit on the query's start has no need to flee.
pub(crate) fn is_safe(grid: &Grid, query: &PathQuery) -> bool {
    grid.existing(query.start).is_some_and(|start| {
        Flight::new(grid, grid.ground_for(&query.profile), query, start, &mut { Work::UNLIMITED }).is_refuge(start)
    })
}

impl<'a> Flight<'a> {
    fn new(grid: &'a Grid, ground: &'a Ground, query: &PathQuery, start: Cell, budget: &mut Work) -> Self {
        let mut flight = Self {
            grid,
            ground,
            links: &grid.fixtures.links,
            query: with_nearest_threats(query, MOST_THREATS, budget),
            soft_walls: query.soft_walls().cloned().filter(|_| !ground.is_open(start)),
            dead_ends: CellSet::default(),
            outlets: Vec::new(),
        };
        flight.find_outlets(query.least_range() + ENOUGH_ROOM, budget);
        flight
    }

    fn is_refuge(&self, cell: Cell) -> bool {
        self.distance(cell) + 1e-4 >= self.query.least_range() && self.query.has_view_from(self.grid, cell)
    }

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
            let usable = self
                .links
                .shortcuts()
                .filter(|hop| self.ground.is_open(hop.from) && !self.ground.hides_links(hop.from));
            let outlets = usable.map(|hop| (hop.to, self.distance(hop.from) + hop.cost.steps_roughly()));
            let nearer = outlets.filter(|&(exit, so_far)| so_far < farthest && so_far < self.distance(exit));
            let Some(outlet) = nearer.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            self.outlets.push(outlet);
        }
    }

    fn ways_from(&self, cell: Cell) -> impl Iterator<Item = (Cell, Cost)> {
        let Self { ground, links, query, .. } = self;
        let lattice = &ground.lattice;
        let soft = self.soft_walls.as_ref().filter(|_| !ground.is_open(cell));
        let dirs = match soft {
            Some(soft) => self.grid.ways_through(&query.profile, soft, cell),
            None if ground.is_open(cell) => ground.exits(cell),
            None => ground.ways_out(cell),
        };
        let steps = dirs.filter_map(move |dir| Some((dir, lattice.neighbour(cell, dir)?)));
        let steps = steps.filter(move |&(dir, next)| {
            (soft.is_some() || ground.is_open(next)) && !(query.may_bar() && query.bars(ground, cell, dir))
        });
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
