//! The cheapest way to a goal from everywhere at once.

mod flood;
mod labels;

pub(crate) use flood::Flood;

use super::Route;
use crate::{
    Grid, PathError, Profile, Revision, Work,
    space::{Cell, CellMap, Cost, Lattice},
};
use glam::UVec2;
use labels::{Label, Labels};
use smallvec::SmallVec;
use std::fmt;

/// For every cell, the cheapest way to the nearest of some goals. One search serves any number of agents.
///
/// A field is a snapshot: make a new one when [`FlowField::is_current`] says that the grid has changed.
///
/// ```
/// # use wayline::*;
/// let grid = Grid::from_picture("..3..", Moves::Four)?;
/// let field = FlowField::new(&grid, [UVec2::new(0, 0), UVec2::new(4, 0)])?;
/// assert_eq!(field.next((1, 0)), Some(UVec2::new(0, 0)));
/// assert_eq!(field.cost((2, 0)), Some(2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlowField {
    lattice: Lattice,
    revision: Revision,
    labels: Labels,
    /// Where the cells lead that are best left through a link.
    exits: CellMap<Cell>,
}

impl FlowField {
    /// Makes a field over every cell that can reach one of `goals`. Each goal must be an open cell, and there must be
    /// at least one.
    pub fn new(grid: &Grid, goals: impl IntoIterator<Item = UVec2>) -> Result<Self, PathError> {
        Self::for_profile(grid, &Profile::default(), goals)
    }

    /// Like `FlowField::new`, for agents with this `profile`, which says what they can cross and how large they are.
    pub fn for_profile(
        grid: &Grid,
        profile: &Profile,
        goals: impl IntoIterator<Item = UVec2>,
    ) -> Result<Self, PathError> {
        let view = grid.view_for(profile)?;
        let checked = |goal| {
            let cell = grid.lattice().cell(goal).ok_or(PathError::GoalOutside)?;
            view.ground.is_open(cell).then_some(cell).ok_or(PathError::GoalBlocked)
        };
        let goals: Vec<Cell> = goals.into_iter().map(checked).collect::<Result<_, _>>()?;
        if goals.is_empty() {
            return Err(PathError::Unreachable);
        }
        let mut flood = Flood::new(grid, goals, Vec::new());
        flood.grow(view, &grid.fixtures.links, &mut { Work::UNLIMITED });
        Ok(flood.into_field())
    }

    /// The cost from a cell to its nearest goal, or `None` if no route leads from it.
    pub fn cost(&self, cell: impl Into<UVec2>) -> Option<f64> {
        self.cost_from(self.lattice.cell(cell.into())?).map(Cost::steps)
    }

    /// The next cell on the way from `cell` to a goal, reached by a step or a link. `None` if `cell` is a goal, or no
    /// route leads from it.
    pub fn next(&self, cell: impl Into<UVec2>) -> Option<UVec2> {
        self.after(self.lattice.cell(cell.into())?).map(Cell::xy)
    }

    /// The whole route from a cell, or `None` if there is none.
    pub fn route(&self, start: impl Into<UVec2>) -> Option<Route> {
        self.route_from(self.lattice.cell(start.into())?, None)
    }

    /// Whether this is the grid that the field was made from, with no edit since.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.revision == grid.revision()
    }

    /// Whether some way may have become cheaper since it was begun.
    pub(crate) fn may_miss_openings(&self, grid: &Grid) -> bool {
        grid.has_opened_since(self.revision)
    }

    #[inline]
    pub(crate) fn cost_from(&self, cell: Cell) -> Option<Cost> {
        self.labels.get(cell).map(Label::cost)
    }

    fn after(&self, cell: Cell) -> Option<Cell> {
        let on_foot = self.labels.get(cell)?.run().map(|(dir, _)| self.lattice.step(cell, dir));
        on_foot.or_else(|| self.exits.get(&cell).copied())
    }

    /// Whether the way from one cell leads straight to another through a link.
    pub(crate) fn is_link(&self, from: Cell, to: Cell) -> bool {
        self.exits.get(&from) == Some(&to) && self.labels.get(from).is_some_and(|label| label.run().is_none())
    }

    /// The cells from `start` to a goal.
    pub(crate) fn descent(&self, start: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(start), |&cell| self.after(cell))
    }

    /// The route to a goal, or only for as long as the cost stays above `edge`. It takes time by its turns, not by
    /// its cells. If the grid may have been edited, check it with [`Self::vouch_for`].
    pub(crate) fn route_from(&self, start: Cell, edge: Option<Cost>) -> Option<Route> {
        let is_far = |label: &Label| edge.is_none_or(|edge| label.cost() > edge);
        let (mut at, mut label) = (start, self.labels.get(start)?);
        let whole = label.cost();
        let mut turns = SmallVec::<[Cell; 64]>::from_elem(start, 1);
        while let Some(turn) = self.turn_after(at, label) {
            let Some(there) = self.labels.get(turn).filter(is_far) else {
                let on_foot = self.descent(at).take_while(|&cell| self.labels.get(cell).as_ref().is_some_and(is_far));
                at = on_foot.last().unwrap_or(at);
                turns.push(at);
                break;
            };
            (at, label) = (turn, there);
            turns.push(at);
        }
        Some(Route::linked(&self.lattice, &turns, |from, to| self.is_link(from, to), whole - self.cost_from(at)?))
    }

    #[inline]
    fn turn_after(&self, cell: Cell, label: Label) -> Option<Cell> {
        match label.run() {
            Some((dir, steps)) => self.lattice.cell_at_axes(self.lattice.axes(cell) + dir.offset() * steps as i32),
            None => self.exits.get(&cell).copied(),
        }
    }

    /// A route from this field as it is on the grid today, or `None` if an edit has broken it.
    pub(crate) fn vouch_for(&self, route: Route, grid: &Grid, profile: &Profile) -> Option<Route> {
        if self.is_current(grid) { Some(route) } else { route.retraced(grid.ground_for(profile), &grid.fixtures.links) }
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("FlowField").field("size", &self.lattice.size).finish_non_exhaustive()
    }
}
