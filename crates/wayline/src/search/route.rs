use crate::space::{Cell, Cost, Ground, Lattice, Tiling};
use glam::{IVec2, UVec2};
use smallvec::SmallVec;

/// Whether a route ends where it was asked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reach {
    /// It ends on the goal.
    Goal,
    /// It ends as near as it could.
    Short,
}

/// A way across a grid, stored as the cells where it turns.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Route {
    start: UVec2,
    waypoints: SmallVec<[UVec2; 8]>,
    pub(crate) cost: Cost,
    pub(crate) reach: Reach,
    tiling: Tiling,
}

impl Route {
    /// Joins cells by straight runs and keeps the ones where the direction changes.
    pub(crate) fn through(lattice: &Lattice, start: Cell, cells: impl Iterator<Item = Cell>, cost: Cost) -> Self {
        let mut waypoints = SmallVec::with_capacity(cells.size_hint().0.min(256));
        let (mut at, mut heading) = (start, IVec2::ZERO);
        for next in cells {
            let onward = (lattice.axes(next) - lattice.axes(at)).signum();
            if onward != IVec2::ZERO {
                if heading != onward && heading != IVec2::ZERO {
                    waypoints.push(at.xy());
                }
                (at, heading) = (next, onward);
            }
        }
        waypoints.push(at.xy());
        Self { start: start.xy(), waypoints, cost, reach: Reach::Goal, tiling: lattice.tiling }
    }

    /// One step over open ground is 1.0.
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

    /// The cells where the route turns, ending with its last.
    pub fn waypoints(&self) -> &[UVec2] {
        &self.waypoints
    }

    /// Every cell, first and last included.
    pub fn cells(&self) -> impl Iterator<Item = UVec2> {
        let tiling = self.tiling;
        let corners = std::iter::once(&self.start).chain(&self.waypoints);
        let runs = corners.zip(&self.waypoints).flat_map(move |(&from, &to)| {
            let (from, offset) = (tiling.to_axes(from), tiling.to_axes(to) - tiling.to_axes(from));
            (1..=offset.abs().max_element())
                .map(move |steps| tiling.from_axes(from + offset.signum() * steps).as_uvec2())
        });
        std::iter::once(self.start).chain(runs)
    }

    /// The same cells at today's cost, or `None` if they are no legal walk on this ground. They may be from any grid.
    pub(crate) fn retraced(&self, ground: &Ground) -> Option<Self> {
        let lattice = &ground.lattice;
        let is_open = |cell| lattice.cell(cell).is_some_and(|cell| ground.is_open(cell));
        let start = lattice.cell(self.start).filter(|_| self.tiling == lattice.tiling && self.cells().all(is_open))?;
        Some(Self { cost: ground.walk(start, self.turns())?, ..self.clone() })
    }

    pub(crate) fn turns(&self) -> impl DoubleEndedIterator<Item = Cell> {
        self.waypoints.iter().map(|cell| Cell::new(cell.x, cell.y))
    }
}
