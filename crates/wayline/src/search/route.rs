use crate::{
    limits::MAX_COORDINATE,
    space::{AtlasPages, Cell, Cost, FloorCell, FloorId, Ground, Lattice, Links, Tiling},
};
use glam::{IVec2, UVec2};
use smallvec::SmallVec;

/// Whether a route ends where it was asked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reach {
    /// The route ends on the goal, or within the range that was asked for.
    Goal,
    /// The route ends before the goal, as near to it as it could get.
    Short,
}

/// A way across a grid, stored as the cells where it turns.
///
/// ```
/// # use wayline::*;
/// let grid = Grid::from_picture("..3.", Moves::Four)?;
/// let route = Pathfinder::default().find(&grid, &PathQuery::new((0, 0), (3, 0)))?;
/// assert_eq!((route.cost(), route.cells().count(), route.waypoints().len()), (5.0, 4, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Route {
    start: UVec2,
    waypoints: SmallVec<[UVec2; 4]>,
    /// The indices of the waypoints that are reached through a link.
    exits: Vec<usize>,
    pub(crate) cost: Cost,
    pub(crate) reach: Reach,
    tiling: Tiling,
    /// The floor of each stretch between links, if its cells are in an atlas's floors' own numbers.
    #[cfg_attr(feature = "bevy_reflect", reflect(default))]
    floors: Vec<FloorId>,
}

/// A part of a [`Route`] between links.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// `None` unless the route is from an [`Atlas`](crate::Atlas).
    pub floor: Option<FloorId>,
    /// Its first cell, and then the end of each straight run.
    pub cells: Vec<IVec2>,
}

/// Storing.
impl Route {
    /// The tiling of the grid that the route was found on.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// The parts of the route between links. Store these and the route's tiling, and `from_stretches` can rebuild a
    /// route that an agent can walk.
    pub fn stretches(&self) -> Vec<Stretch> {
        let first = Stretch { floor: self.floors.first().copied(), cells: vec![self.start.as_ivec2()] };
        let mut stretches = vec![first];
        for (index, waypoint) in self.waypoints.iter().enumerate() {
            if self.exits.binary_search(&index).is_ok() {
                stretches.push(Stretch { floor: self.floors.get(stretches.len()).copied(), cells: Vec::new() });
            }
            stretches.last_mut().into_iter().for_each(|stretch| stretch.cells.push(waypoint.as_ivec2()));
        }
        stretches
    }

    /// Rebuilds a route from `stretches`, or returns `None` if they do not make a valid route. The route's cost is
    /// zero, since the true cost depends on the grid.
    pub fn from_stretches(tiling: Tiling, stretches: &[Stretch]) -> Option<Self> {
        let is_near = |cell: &IVec2| {
            (-MAX_COORDINATE..=MAX_COORDINATE).contains(&cell.x) && (-MAX_COORDINATE..=MAX_COORDINATE).contains(&cell.y)
        };
        let is_straight = |run: &[IVec2]| {
            let offset = (tiling.to_axes(run[1].as_uvec2()) - tiling.to_axes(run[0].as_uvec2())).abs();
            offset.min_element() == 0 || offset.x == offset.y
        };
        let (mut cells, mut exits) = (Vec::new(), Vec::new());
        for Stretch { cells: own, .. } in stretches {
            if own.is_empty() || !own.iter().all(is_near) || !own.windows(2).all(is_straight) {
                return None;
            }
            exits.extend(cells.len().checked_sub(1));
            cells.extend(own.iter().map(|cell| cell.as_uvec2()));
        }
        let (&start, waypoints) = cells.split_first().filter(|(_, waypoints)| !waypoints.is_empty())?;
        let floors = stretches.iter().map(|stretch| stretch.floor).collect::<Option<_>>().unwrap_or_default();
        Some(Self { start, waypoints: waypoints.into(), exits, cost: Cost::ZERO, reach: Reach::Goal, tiling, floors })
    }

    /// Replaces each of the route's floor ids with the result of `rename`, for example after a game has been loaded.
    pub fn rename_floors(&mut self, mut rename: impl FnMut(FloorId) -> FloorId) {
        self.floors.iter_mut().for_each(|floor| *floor = rename(*floor));
    }
}

impl Route {
    /// Joins cells by straight runs and keeps the ones where the direction changes.
    pub(crate) fn through(lattice: &Lattice, start: Cell, cells: impl Iterator<Item = Cell>, cost: Cost) -> Self {
        let mut waypoints = SmallVec::with_capacity(cells.size_hint().0.min(256));
        let mut at = start;
        let mut heading = IVec2::ZERO;
        for next in cells {
            let onward = (lattice.axes(next) - lattice.axes(at)).signum();
            if onward != IVec2::ZERO {
                if heading != onward && heading != IVec2::ZERO {
                    waypoints.push(at.xy());
                }
                at = next;
                heading = onward;
            }
        }
        waypoints.push(at.xy());
        Self {
            start: start.xy(),
            waypoints,
            exits: Vec::new(),
            cost,
            reach: Reach::Goal,
            tiling: lattice.tiling,
            floors: Vec::new(),
        }
    }

    /// The route over `cells`, of which there is at least one, where each follows by a step or a link.
    pub(crate) fn linked(lattice: &Lattice, cells: &[Cell], is_link: impl Fn(Cell, Cell) -> bool, cost: Cost) -> Self {
        Self::in_legs(lattice, cells.chunk_by(|&from, &to| !is_link(from, to)).map(|leg| leg.iter().copied()), cost)
    }

    /// A route over these cells at today's cost, or `None` if no step or link joins two of the cells.
    pub(crate) fn over(ground: &Ground, links: &Links, cells: &[Cell]) -> Option<Self> {
        let mut passages = cells.windows(2).map(|pair| links.passage(ground, pair[0], pair[1]));
        let cost = passages.try_fold(Cost::ZERO, |sum, passage| Some(sum + passage?.0))?;
        Some(Self::linked(&ground.lattice, cells, |from, to| links.is_taken(ground, from, to), cost))
    }

    /// The route over one or more legs, each of one or more cells joined by straight runs, with links between them.
    pub(crate) fn in_legs(
        lattice: &Lattice,
        legs: impl Iterator<Item = impl Iterator<Item = Cell>>,
        cost: Cost,
    ) -> Self {
        let legs = legs.filter_map(|mut leg| Some(Self::through(lattice, leg.next()?, leg, cost)));
        let joined = legs.reduce(|mut route, leg| {
            if route.exits.is_empty() && route.waypoints[..] == [route.start] {
                route.waypoints.clear();
            }
            route.exits.push(route.waypoints.len());
            route.waypoints.push(leg.start);
            if leg.waypoints[..] != [leg.start] {
                route.waypoints.extend(leg.waypoints);
            }
            route
        });
        joined.unwrap_or_else(|| Self::through(lattice, Cell::default(), std::iter::empty(), cost))
    }

    /// This route, and then one that starts where it ends.
    pub(crate) fn followed_by(mut self, next: &Self) -> Self {
        let is_idle = |route: &Self| route.exits.is_empty() && route.waypoints[..] == [route.start];
        if is_idle(next) {
            return self;
        }
        let last = self.waypoints.len() - 1;
        let heading = |from, to| (self.tiling.to_axes(to) - self.tiling.to_axes(from)).signum();
        let goes_straight_on = self.exits.last() != Some(&last)
            && next.exits.first() != Some(&0)
            && heading(self.before(last), self.end()) == heading(next.start, next.waypoints[0]);
        if goes_straight_on || is_idle(&self) {
            self.waypoints.pop();
        }
        self.exits.extend(next.exits.iter().map(|index| index + self.waypoints.len()));
        self.waypoints.extend_from_slice(&next.waypoints);
        Self { cost: self.cost + next.cost, ..self }
    }

    /// For one that is to be kept.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.waypoints.shrink_to_fit();
    }

    /// The total cost of the route. One straight step over open ground costs 1.0.
    pub fn cost(&self) -> f64 {
        self.cost.steps()
    }

    /// The first cell.
    pub fn start(&self) -> UVec2 {
        self.start
    }

    /// The last cell.
    pub fn end(&self) -> UVec2 {
        self.waypoints.last().copied().unwrap_or(self.start)
    }

    /// Whether the last cell is the goal, or only the nearest to it.
    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// The cells where the route turns, or enters or leaves a link, and then its last cell.
    pub fn waypoints(&self) -> &[UVec2] {
        &self.waypoints
    }

    /// The entry and the exit of each link that it takes.
    pub fn links(&self) -> impl Iterator<Item = (UVec2, UVec2)> {
        self.exits.iter().map(|&index| (self.before(index), self.waypoints[index]))
    }

    /// The route's start and then its waypoints, each with its floor. It is empty unless the route is from an
    /// [`Atlas`](crate::Atlas).
    pub fn floor_cells(&self) -> impl Iterator<Item = FloorCell> {
        let leg = |index: usize| self.exits.partition_point(|&exit| exit <= index);
        let turns = self.waypoints.iter().enumerate().map(move |(index, &cell)| (leg(index), cell));
        let cells = std::iter::once((0, self.start)).chain(turns);
        cells.filter_map(|(leg, cell)| Some(FloorCell::new(*self.floors.get(leg)?, cell.as_ivec2())))
    }

    /// A route over an atlas's grid, in the numbers of its floors.
    pub(crate) fn on_floors(mut self, pages: &AtlasPages) -> Self {
        let locate = |cell: UVec2| pages.floor_cell(cell.as_ivec2());
        self.floors = self.legs().filter_map(|(first, _)| Some(locate(first.xy())?.floor)).collect();
        for cell in self.waypoints.iter_mut().chain([&mut self.start]) {
            *cell = locate(*cell).map_or(*cell, |at| at.cell.as_uvec2());
        }
        self
    }

    /// In the grid's numbers, if all of it has a place there. One that has no floors is taken to be on `floor`.
    pub(crate) fn off_floors(mut self, pages: &AtlasPages, floor: FloorId) -> Option<Self> {
        self.floors.resize(self.exits.len() + 1, floor);
        let cells: Vec<UVec2> = self.floor_cells().map(|at| pages.cell(at).map(Cell::xy)).collect::<Option<_>>()?;
        Some(Self { start: cells[0], waypoints: cells[1..].into(), floors: Vec::new(), ..self })
    }

    fn before(&self, index: usize) -> UVec2 {
        index.checked_sub(1).map_or(self.start, |index| self.waypoints[index])
    }

    /// Every cell, first and last included.
    pub fn cells(&self) -> impl Iterator<Item = UVec2> {
        let tiling = self.tiling;
        let runs = self.waypoints.iter().enumerate().flat_map(move |(index, &to)| {
            let (to, offset) = (tiling.to_axes(to), tiling.to_axes(to) - tiling.to_axes(self.before(index)));
            let count = if self.exits.binary_search(&index).is_ok() { 1 } else { offset.abs().max_element() };
            (0..count).rev().map(move |left| tiling.from_axes(to - offset.signum() * left).as_uvec2())
        });
        std::iter::once(self.start).chain(runs)
    }

    /// The same cells at today's cost, or `None` if they are no legal way on this ground. They may be from any grid.
    pub(crate) fn retraced(&self, ground: &Ground, links: &Links) -> Option<Self> {
        let lattice = &ground.lattice;
        let is_open = |cell| lattice.cell(cell).is_some_and(|cell| ground.is_open(cell));
        if self.tiling != lattice.tiling || !self.cells().all(is_open) {
            return None;
        }
        let hops = self.links().map(|(from, to)| Some(links.cheapest(ground, cell(&from), cell(&to))?.cost));
        let mut costs = self.legs().map(|(start, turns)| ground.walk(start, turns)).chain(hops);
        Some(Self { cost: costs.try_fold(Cost::ZERO, |sum, cost| Some(sum + cost?))?, ..self.clone() })
    }

    /// Every cell, with what it costs to get there.
    pub(crate) fn costs(&self, ground: &Ground, links: &Links) -> impl Iterator<Item = (Cell, Cost)> {
        self.cells().map(|at| cell(&at)).scan((cell(&self.start), Cost::ZERO), move |(last, sum), next| {
            // Only a step out of a wall is no passage.
            let step = || links.passage(ground, *last, next).map_or(Cost::STRAIGHT, |(cost, _)| cost);
            *sum += if *last == next { Cost::ZERO } else { step() };
            *last = next;
            Some((next, *sum))
        })
    }

    /// Each stretch between links: its first cell, and its turns.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (Cell, impl DoubleEndedIterator<Item = Cell> + Clone)> {
        let firsts = std::iter::once((self.start, 0)).chain(self.exits.iter().map(|&at| (self.waypoints[at], at + 1)));
        let ends = self.exits.iter().copied().chain([self.waypoints.len()]);
        firsts.zip(ends).map(|((start, first), end)| (cell(&start), self.waypoints[first..end].iter().map(cell)))
    }
}

fn cell(at: &UVec2) -> Cell {
    Cell::new(at.x, at.y)
}
