//! Which cells meet a query.

use super::{
    PathQuery,
    query::{FARTHEST, GoalView},
};
use crate::{
    Grid, PathError, Work,
    limits::MAX_GOALS,
    space::{Cell, Dir, Ground, Lattice},
};
use glam::{IVec2, UVec2};
use smallvec::SmallVec;

/// A range below this is one of touch.
const BESIDE: f32 = 1.7;

/// Sorted.
pub(crate) type Goals = SmallVec<[Cell; 4]>;

impl PathQuery {
    /// Whether more cells than one may do.
    pub(crate) fn is_area(&self) -> bool {
        self.goals.is_some() || self.range.is_some() || self.is_demanding()
    }

    pub(super) fn targets(&self) -> &[IVec2] {
        self.goals.as_deref().unwrap_or(std::slice::from_ref(&self.goal))
    }

    /// Those that are on the grid.
    pub(crate) fn target_cells(&self, lattice: &Lattice) -> impl Iterator<Item = Cell> {
        self.targets().iter().filter_map(|goal| lattice.cell(goal.as_uvec2()))
    }

    /// The goal to get near to, if none can be reached.
    pub(crate) fn aim(&self) -> IVec2 {
        let distance = |goal: &IVec2| goal.as_i64vec2().distance_squared(self.start.as_i64vec2());
        self.targets().iter().copied().min_by_key(distance).unwrap_or(self.goal)
    }

    /// The aim, in the numbers of the page that holds a cell. `None` if it is on another floor.
    pub(crate) fn aim_from(&self, grid: &Grid, cell: Cell) -> Option<IVec2> {
        let Some(pages) = &grid.pages else { return Some(self.aim()) };
        let goal = self.far_goal().map_or_else(|| pages.floor_cell(self.aim()), |far| pages.name(far))?;
        let page = pages.at(cell.xy().as_ivec2()).filter(|page| page.patch.floor == goal.floor)?;
        Some(goal.cell.clamp(IVec2::splat(-FARTHEST), IVec2::splat(FARTHEST)) + page.offset())
    }

    /// Whether the range takes in only the cells beside a goal, and an edge parts this cell from all that it is beside.
    fn is_fenced_off(&self, ground: &Ground, cell: Cell) -> bool {
        if !ground.has_edges() || !self.range.is_some_and(|range| range < BESIDE) || ground.fenced_ways(cell).is_empty()
        {
            return false;
        }
        let lattice = &ground.lattice;
        let offsets = self.targets().iter().map(|goal| lattice.tiling.to_axes(goal.as_uvec2()) - lattice.axes(cell));
        let is_parted = |offset: IVec2| offset != IVec2::ZERO && ground.fenced_ways(cell).has(Dir::along(offset));
        offsets.filter(|&offset| self.is_in_range(lattice, offset)).all(is_parted)
    }

    /// Whether a unit is near enough when the goal is at this offset from its cell.
    fn is_in_range(&self, lattice: &Lattice, offset: IVec2) -> bool {
        self.range.map_or(offset == IVec2::ZERO, |range| {
            lattice.tiling.span_squared(self.profile.extent.gap(offset)) as f64
                <= f64::from(range) * f64::from(range) + 1e-4
        })
    }

    /// Sight and edges aside.
    pub(crate) fn is_met_on(&self, lattice: &Lattice, cell: Cell) -> bool {
        let offset = |goal: &IVec2| lattice.tiling.to_axes(goal.as_uvec2()) - lattice.axes(cell);
        self.targets().iter().any(|goal| self.is_in_range(lattice, offset(goal))) && self.keeps_distance(lattice, cell)
    }

    /// Whether a route for this query could end on `cell`: the cell is in range of a goal, and meets the query's other
    /// options, such as `in_sight`.
    pub fn may_end_on(&self, grid: &Grid, cell: impl Into<UVec2>) -> bool {
        grid.existing(cell.into()).is_some_and(|cell| self.is_met(grid, cell))
    }

    pub(crate) fn is_met(&self, grid: &Grid, cell: Cell) -> bool {
        self.is_met_on(grid.lattice(), cell) && self.is_suited_by(grid, grid.ground_for(&self.profile), cell)
    }

    /// For a cell that is in range.
    pub(super) fn is_suited_by(&self, grid: &Grid, ground: &Ground, cell: Cell) -> bool {
        let meets_demands = || self.keeps_distance(&ground.lattice, cell) && self.has_view_from(grid, cell);
        !self.is_fenced_off(ground, cell) && (!self.is_demanding() || meets_demands())
    }

    /// In a straight line, from the edge of a unit on a cell to the nearest goal.
    pub(crate) fn distance_from(&self, lattice: &Lattice, cell: Cell) -> f32 {
        let gap = |goal: &IVec2| self.profile.extent.gap(lattice.tiling.to_axes(goal.as_uvec2()) - lattice.axes(cell));
        let least = self.targets().iter().map(|goal| lattice.tiling.span_squared(gap(goal))).min();
        least.map_or(f32::MAX, |squared| (squared as f32).sqrt())
    }

    pub(crate) fn least_range(&self) -> f32 {
        self.demands().least_range
    }

    /// Whether a goal on `target` would be seen, or hidden, as it demands.
    pub(crate) fn has_view_of(&self, grid: &Grid, cell: Cell, target: Cell) -> bool {
        self.demands().view.is_none_or(|view| (view == GoalView::InSight) == grid.sees(cell.xy(), target.xy()))
    }

    pub(super) fn keeps_distance(&self, lattice: &Lattice, cell: Cell) -> bool {
        let least = self.demands().least_range;
        least == 0.0 || self.distance_from(lattice, cell) + 1e-4 >= least
    }

    pub(super) fn has_view_from(&self, grid: &Grid, cell: Cell) -> bool {
        let lattice = grid.lattice();
        let is_in_range =
            |goal: IVec2| self.is_in_range(lattice, lattice.tiling.to_axes(goal.as_uvec2()) - lattice.axes(cell));
        let mut goals = self.targets().iter();
        match self.demands().view {
            None => true,
            Some(GoalView::InSight) => goals.any(|&goal| is_in_range(goal) && grid.sees(cell.xy(), goal.as_uvec2())),
            Some(GoalView::OutOfSight) => !goals.any(|goal| grid.sees(goal.as_uvec2(), cell.xy())),
        }
    }

    /// Every cell of the grid that meets it, open or not, sorted.
    pub(super) fn goal_cells(&self, lattice: &Lattice, budget: &mut Work) -> Result<Goals, PathError> {
        if !self.is_area() {
            return Ok(lattice.cell(self.goal.as_uvec2()).into_iter().collect());
        }
        let range = match self.range {
            None => 0.0,
            Some(range @ 0.0..1e4) => range + 1e-4,
            Some(1e4..f32::INFINITY) => return Err(PathError::TooManyGoals),
            Some(_) => return Err(PathError::InvalidRange),
        };
        if !(0.0..=range).contains(&self.demands().least_range) {
            return Err(PathError::InvalidRange);
        }
        let margin = if self.range.is_some() { i32::from(self.profile.size() / 2) } else { 0 };
        let side = 2 * (range as i32 + margin) as usize + 1;
        let count = match self.targets().len() {
            0 => return Err(PathError::Unreachable),
            targets => targets.saturating_mul(side * side),
        };
        // Demands weigh each cell against each goal.
        let checks = if self.is_demanding() { count.saturating_mul(self.targets().len()) } else { count };
        if count > MAX_GOALS || checks > 16 * MAX_GOALS {
            return Err(PathError::TooManyGoals);
        }
        budget.spend(Work(checks as u64));
        // Along a hexagon's axes, a circle reaches 2/√3 of its radius.
        let radius = (range * if lattice.tiling.is_hex() { 1.16 } else { 1.0 }) as i32 + margin;
        let square = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| IVec2::new(x, y)));
        let offsets: Vec<IVec2> = square.filter(|&offset| self.is_in_range(lattice, offset)).collect();
        let around = |goal: &IVec2| {
            let goal = lattice.tiling.to_axes(goal.as_uvec2());
            offsets.iter().filter_map(move |&offset| lattice.cell_at_axes(goal - offset))
        };
        let mut cells: Goals = self.targets().iter().flat_map(around).collect();
        cells.sort_unstable();
        cells.dedup();
        Ok(cells)
    }
}
