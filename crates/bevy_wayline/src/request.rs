//! The orders that a game gives.

use crate::NavFrame;
use bevy::{ecs::entity::EntityHashSet, prelude::*};
use wayline::{Algorithm, PathError, PathQuery, Route};

/// Where a [`PathRequest`] leads.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum Goal {
    /// A cell of the unit's map.
    Cell(UVec2),
    /// The cell that holds a world point.
    Point(Vec3),
}

/// A game's own name for a request, which comes back with its outcome. The default is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct RequestTag(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
enum OutOfReach {
    Fail,
    GoNear,
}

/// Sends a unit somewhere, from wherever its `Transform` says it is.
///
/// On a [`Mover`](crate::Mover) it stays until exactly one of [`Arrived`](crate::Arrived),
/// [`PathFailed`](crate::PathFailed) and [`PathCancelled`](crate::PathCancelled). Removing or replacing it cancels it.
///
/// Without a `Mover` nothing moves: the request is spent on a [`Path`](crate::Path) or a `PathFailed`.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(Component)]
#[require(Transform)]
#[must_use]
pub struct PathRequest {
    goal: Goal,
    out_of_reach: OutOfReach,
    algorithm: Algorithm,
    tag: RequestTag,
    pub(crate) given: Option<Route>,
}

impl PathRequest {
    /// To a cell, such as a `TilePos`.
    pub fn to_cell(cell: impl Into<UVec2>) -> Self {
        Self::new(Goal::Cell(cell.into()))
    }

    /// To the cell under a point of a 2D world.
    pub fn to_world(point: Vec2) -> Self {
        Self::to_point(point.extend(0.0))
    }

    /// To the cell under or over a point of a 3D world.
    pub fn to_point(point: Vec3) -> Self {
        Self::new(Goal::Point(point))
    }

    /// Along a route that was found earlier, such as a [`Path`](crate::Path) that the player was shown. If it does not
    /// start on the unit's cell or an edit has blocked it, the unit finds its own way to the route's end.
    pub fn along(route: &Route) -> Self {
        Self { given: Some(route.clone()), ..Self::to_cell(route.end()) }
    }

    fn new(goal: Goal) -> Self {
        Self {
            goal,
            out_of_reach: OutOfReach::Fail,
            algorithm: Algorithm::Auto,
            tag: RequestTag::default(),
            given: None,
        }
    }

    /// If the goal is a wall, cut off or off the map, goes as near as it can and arrives with `Reach::Short`.
    pub fn or_nearest(self) -> Self {
        Self { out_of_reach: OutOfReach::GoNear, ..self }
    }

    /// Searches another way than the default.
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Marks the request, so that its outcome can be told from another's.
    pub fn with_tag(self, tag: RequestTag) -> Self {
        Self { tag, ..self }
    }

    /// Where it leads.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The game's name for it.
    pub fn tag(&self) -> RequestTag {
        self.tag
    }

    pub(crate) fn query(&self, start: UVec2, frame: &NavFrame) -> Result<PathQuery, PathError> {
        let query = match self.goal {
            Goal::Cell(cell) => PathQuery::new(start, cell),
            Goal::Point(point) => {
                PathQuery::toward(start, frame.cell_on_or_off(point).ok_or(PathError::NonFinitePoint)?)
            }
        };
        let query = query.with_algorithm(self.algorithm);
        Ok(if self.out_of_reach == OutOfReach::GoNear { query.or_nearest() } else { query })
    }
}

/// Cancels a unit's request. The unit stops on the next cell's centre.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Halt {
    /// The unit.
    pub entity: Entity,
}

/// Gives many units one request, and each its own place round the goal.
///
/// Each unit gets a copy of the request, and its own outcome. Entities that no longer exist are skipped.
#[derive(Event, Clone, Debug)]
pub struct GroupMove {
    pub(crate) units: Vec<Entity>,
    pub(crate) request: PathRequest,
}

impl GroupMove {
    /// A unit that is listed twice counts once.
    pub fn new(units: impl IntoIterator<Item = Entity>, request: PathRequest) -> Self {
        let mut seen = EntityHashSet::new();
        Self { units: units.into_iter().filter(|&unit| seen.insert(unit)).collect(), request }
    }
}
