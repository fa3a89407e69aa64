use super::Algorithm;
use crate::{
    FloorCell, Profile,
    grid::SoftWalls,
    limits::{MAX_GOALS, MAX_SIDE},
    space::{AtlasPages, Border, Cell, CellSet, Dir, FarCell, Ground, Hop, HopKind},
};
use glam::{IVec2, UVec2};
use std::sync::Arc;

/// Goals are clamped to this: far beyond any grid, so that the direction survives and nothing overflows.
pub(super) const FARTHEST: i32 = 1 << 20;

/// What a [`Pathfinder`](super::Pathfinder) is asked for.
///
/// ```
/// # use wayline::*;
/// let into_bowshot = PathQuery::new((0, 0), (30, 12)).within(6.0).avoiding([UVec2::new(4, 4)]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct PathQuery {
    pub(crate) start: UVec2,
    pub(crate) goal: IVec2,
    /// In place of `goal`.
    pub(super) goals: Option<Arc<[IVec2]>>,
    pub(super) range: Option<f32>,
    pub(crate) profile: Profile,
    pub(super) out_of_reach: OutOfReach,
    pub(super) walled_in: WalledIn,
    pub(crate) algorithm: Algorithm,
    pub(crate) avoided: Option<Arc<CellSet>>,
    diagonals: Diagonals,
    extras: Option<Arc<Extras>>,
}

/// What few queries have.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Extras {
    /// If there are any, there is a set of avoided cells too.
    avoided_borders: Vec<Border>,
    /// Where the goal is in an atlas, if that has no place for it on its grid.
    far_goal: Option<FarCell>,
    /// Goals and avoided cells as they were given, where some are off every grid. On a floor they are negative.
    cast_goals: Vec<UVec2>,
    cast_avoided: Vec<UVec2>,
    demands: Demands,
    /// What has been built over the unit, if that is known.
    soft_walls: Option<SoftWalls>,
}

/// What an end must be, besides in range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Demands {
    /// From every goal.
    pub(super) least_range: f32,
    pub(super) view: Option<GoalView>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum GoalView {
    InSight,
    OutOfSight,
}

/// What becomes of a diagonal step between two cells that are avoided, or one and a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Diagonals {
    Open,
    Sealed,
    /// And so is any step between two walls.
    Impassable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum OutOfReach {
    Fail,
    GoNear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum WalledIn {
    Fail,
    WalkOut,
}

impl PathQuery {
    /// Asks for the cheapest route from one cell to another.
    pub fn new(start: impl Into<UVec2>, goal: impl Into<UVec2>) -> Self {
        let goal = goal.into();
        Self::toward(start, clamped(goal)).keeping_cast(&[goal])
    }

    /// Asks for the route to whichever of the goals is the cheapest to reach.
    pub fn to_any(start: impl Into<UVec2>, goals: impl IntoIterator<Item = UVec2>) -> Self {
        let start = start.into();
        let goals: Vec<UVec2> = goals.into_iter().take(MAX_GOALS + 1).collect();
        Self { goals: Some(goals.iter().copied().map(clamped).collect()), ..Self::toward(start, clamped(start)) }
            .keeping_cast(&goals)
    }

    fn keeping_cast(mut self, goals: &[UVec2]) -> Self {
        if goals.iter().any(|goal| goal.as_ivec2().min_element() < 0) {
            self.extras_mut().cast_goals = goals.to_vec();
        }
        self
    }

    fn extras_mut(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_default())
    }

    /// A query with no goal but its start, for a [`MoveRange`](super::MoveRange).
    pub fn from_cell(start: impl Into<UVec2>) -> Self {
        let start = start.into();
        Self::new(start, start)
    }

    /// Like [`PathQuery::new`], for a goal that may lie off the grid on any side, as a click can.
    pub fn toward(start: impl Into<UVec2>, goal: IVec2) -> Self {
        Self {
            start: start.into(),
            goal: goal.clamp(IVec2::splat(-FARTHEST), IVec2::splat(FARTHEST)),
            goals: None,
            range: None,
            profile: Profile::default(),
            out_of_reach: OutOfReach::Fail,
            walled_in: WalledIn::Fail,
            algorithm: Algorithm::Auto,
            avoided: None,
            diagonals: Diagonals::Open,
            extras: None,
        }
    }

    /// If the goal is a wall, cut off or outside the grid, ends the route on the reachable cell that is closest to the
    /// goal in a straight line. On a tie, it takes the cell that is cheaper to walk to. The route then reports
    /// [`Reach::Short`](super::Reach). If there are many goals, it heads for the goal that is closest to the start.
    pub fn or_nearest(self) -> Self {
        Self { out_of_reach: OutOfReach::GoNear, ..self }
    }

    /// If the start is a wall, the route begins by walking out of the wall, instead of failing. From inside an
    /// obstacle, the way out never crosses a wall of the map's own terrain.
    pub fn leaving_walls(self) -> Self {
        Self { walled_in: WalledIn::WalkOut, ..self }
    }

    /// [`PathQuery::leaving_walls`] through these only.
    pub(crate) fn leaving_through(mut self, walls: &SoftWalls) -> Self {
        self.extras_mut().soft_walls = Some(walls.clone());
        self.leaving_walls()
    }

    pub(super) fn soft_walls(&self) -> Option<&SoftWalls> {
        self.extras.as_ref()?.soft_walls.as_ref()
    }

    /// Ends the route on the cheapest cell that is at most `range` cells from a goal, measured in a straight line that
    /// ignores walls. The goal itself may then be a wall. A large agent measures from its edge.
    ///
    /// A range of 1 is beside the goal, and 1.5 includes its diagonal neighbours. These two ranges do not reach over an
    /// [`Edge`](crate::Edge).
    pub fn within(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Narrows [`within`](Self::within) to the cells that are at least `range` cells from every goal.
    pub fn at_least(mut self, range: f32) -> Self {
        self.extras_mut().demands.least_range = range;
        self
    }

    /// Narrows `within` to the cells from which a goal in range can be seen. Walls, edges and closed doors block sight,
    /// and water does not.
    pub fn in_sight(mut self) -> Self {
        self.extras_mut().demands.view = Some(GoalView::InSight);
        self
    }

    /// Narrows `within` to the cells that cannot be seen from any goal.
    pub fn out_of_sight(mut self) -> Self {
        self.extras_mut().demands.view = Some(GoalView::OutOfSight);
        self
    }

    #[inline]
    pub(super) fn demands(&self) -> Demands {
        self.extras.as_ref().map(|extras| extras.demands).unwrap_or_default()
    }

    /// Whether it asks more of an end than to be in range.
    #[inline]
    pub(crate) fn is_demanding(&self) -> bool {
        self.demands() != Demands::default()
    }

    /// Plans for an agent with this `profile`, which says what it can cross and how large it is.
    pub fn with_profile(self, profile: &Profile) -> Self {
        Self { profile: profile.clone(), ..self }
    }

    /// Chooses the search algorithm. The default is `Algorithm::Auto`.
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Makes the route keep off `cells`. Unlike walls, these cells do not block the diagonal steps beside them. If they
    /// cut off the goal, the search must visit every cell in reach before it fails.
    pub fn avoiding(mut self, cells: impl IntoIterator<Item = UVec2>) -> Self {
        let (on_any_grid, cast): (Vec<_>, Vec<_>) = cells.into_iter().partition(|cell| cell.max_element() < MAX_SIDE);
        if !cast.is_empty() {
            self.extras_mut().cast_avoided.extend(cast);
        }
        let mut cells = on_any_grid.into_iter().map(|cell| Cell::new(cell.x, cell.y)).peekable();
        if cells.peek().is_some() {
            Arc::make_mut(self.avoided.get_or_insert_default()).extend(cells);
        }
        self
    }

    /// Replaces the query's start with `start`.
    pub fn starting_on(self, start: impl Into<UVec2>) -> Self {
        Self { start: start.into(), ..self }
    }

    /// Where the route begins.
    pub fn start(&self) -> UVec2 {
        self.start
    }

    pub(crate) fn range(&self) -> f32 {
        self.range.unwrap_or(0.0)
    }

    /// With this one cell for its goal.
    pub(crate) fn ending_on(mut self, cell: Cell) -> Self {
        if self.is_demanding() {
            self.extras_mut().demands = Demands::default();
        }
        Self { goal: cell.xy().as_ivec2(), goals: None, range: None, ..self.with_far_goal(None) }
    }

    /// With these cells for its goals.
    pub(crate) fn ending_on_any(self, goals: &[UVec2]) -> Self {
        Self { goals: Self::to_any(self.start, goals.iter().copied()).goals, ..self }
    }

    /// With these cells of an atlas for its goals.
    pub(crate) fn ending_on_floors(self, pages: &AtlasPages, goals: &[FloorCell]) -> Self {
        let mut places = goals.iter().filter_map(|&goal| pages.place(goal)).take(MAX_GOALS + 1).peekable();
        match (places.peek(), goals) {
            (None, [far, ..]) => {
                Self { goal: IVec2::splat(-FARTHEST), goals: None, ..self.with_far_goal(Some(pages.far_cell(*far))) }
            }
            (Some(&goal), [_]) => Self { goal, goals: None, ..self },
            _ => Self { goals: Some(places.collect()), ..self },
        }
    }

    /// A query in one floor's numbers, for the atlas's grid.
    pub(crate) fn moved_onto(&self, pages: &AtlasPages, origin: FloorCell) -> Self {
        let Extras { mut cast_goals, cast_avoided, .. } = self.extras.as_deref().cloned().unwrap_or_default();
        if cast_goals.is_empty() {
            cast_goals.extend(self.targets().iter().map(|goal| goal.as_uvec2()));
        }
        let goals: Vec<_> = cast_goals.into_iter().map(|goal| origin.plus(goal)).collect();
        let avoided = self.avoided.iter().flat_map(|cells| cells.iter().map(|cell| cell.xy())).chain(cast_avoided);
        let avoided = avoided.filter_map(|cell| pages.cell(origin.plus(cell))).map(Cell::xy);
        let start = pages.cell(origin.plus(self.start)).map_or(UVec2::MAX, Cell::xy);
        Self { start, avoided: None, ..self.clone() }.avoiding(avoided).ending_on_floors(pages, &goals)
    }

    fn with_far_goal(mut self, goal: Option<FarCell>) -> Self {
        if goal != self.far_goal() {
            self.extras_mut().far_goal = goal;
        }
        self
    }

    pub(super) fn far_goal(&self) -> Option<FarCell> {
        self.extras.as_ref()?.far_goal
    }

    pub(crate) fn avoiding_border(mut self, border: Border) -> Self {
        self.extras_mut().avoided_borders.push(border);
        Self { avoided: Some(self.avoided.unwrap_or_default()), ..self }
    }

    /// Whether it goes as near as it can to a goal that is out of reach.
    pub(crate) fn makes_do(&self) -> bool {
        self.out_of_reach == OutOfReach::GoNear
    }

    /// Whether only the goal itself will do.
    pub(crate) fn exactly(self) -> Self {
        Self { out_of_reach: OutOfReach::Fail, ..self }
    }

    pub(crate) fn also_avoiding(mut self, cells: &Arc<CellSet>) -> Self {
        match &mut self.avoided {
            Some(avoided) => Arc::make_mut(avoided).extend(cells.iter()),
            none => *none = Some(cells.clone()),
        }
        self
    }

    /// Avoided cells close the diagonals between them.
    pub(crate) fn sealing_diagonals(self) -> Self {
        Self { diagonals: Diagonals::Sealed, ..self }
    }

    /// So do walls, whatever the grid's moves.
    pub(crate) fn without_squeezing(self) -> Self {
        // Only a search that has cells to avoid looks at every step.
        Self { diagonals: Diagonals::Impassable, avoided: Some(self.avoided.unwrap_or_default()), ..self }
    }

    /// Whether a legal step would enter an avoided cell, or slip between cells that it may not.
    #[inline]
    pub(crate) fn bars(&self, ground: &Ground, from: Cell, dir: Dir) -> bool {
        let is_shut = |side: Cell| self.avoids(side) || !ground.is_open(side);
        let is_sealed = || {
            ground.lattice.cells_beside(from, dir).is_some_and(|sides| {
                // A large unit needs the whole box round its step.
                (!self.profile.extent.is_single() || sides.into_iter().all(is_shut))
                    && sides.into_iter().any(|side| self.avoids(side))
            })
        };
        let crosses_avoided = |extras: &Arc<Extras>| {
            let met = || self.profile.extent.borders_met(&ground.lattice, from, dir);
            extras.avoided_borders.iter().any(|border| met().contains(border))
        };
        self.avoids(ground.lattice.step(from, dir))
            || self.extras.as_ref().is_some_and(crosses_avoided)
            || (self.diagonals != Diagonals::Open && is_sealed())
            || (self.diagonals == Diagonals::Impassable && ground.is_squeeze(from, dir))
    }

    pub(crate) fn bars_hop(&self, ground: &Ground, hop: Hop) -> bool {
        match hop.kind {
            HopKind::Link(_) => self.avoids(hop.to),
            HopKind::Ledge(dir) => self.bars(ground, hop.from, dir),
        }
    }

    /// Whether it bars the steps between two walls, which regions know nothing of.
    pub(super) fn bars_squeezes(&self) -> bool {
        self.diagonals == Diagonals::Impassable
    }

    /// Whether it [bars](Self::bars) any step at all.
    pub(crate) fn may_bar(&self) -> bool {
        self.avoided.is_some() || self.diagonals == Diagonals::Impassable
    }

    /// Whether a unit on this cell would cover one that is avoided.
    #[inline]
    pub(crate) fn avoids(&self, cell: Cell) -> bool {
        self.avoided.as_ref().is_some_and(|avoided| {
            self.profile.extent.cells(cell, UVec2::splat(MAX_SIDE)).any(|cell| avoided.contains(&cell))
        })
    }
}

fn clamped(goal: UVec2) -> IVec2 {
    goal.min(UVec2::splat(FARTHEST as u32)).as_ivec2()
}
