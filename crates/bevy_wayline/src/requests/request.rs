//! The orders that a game gives.

use super::options::RequestOption;
use crate::maps::{MapCell, map_floors};
use bevy::{ecs::entity::MapEntities, prelude::*};
use wayline::{Algorithm, Route, limits::MAX_GOALS};

/// Where a [`PathRequest`] leads.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::request"]
#[non_exhaustive]
pub enum Goal {
    /// A cell of the unit's map.
    Cell(UVec2),
    /// The cell that holds a world point.
    Point(Vec3),
    /// Whichever of these cells is the cheapest to reach.
    Any(Vec<UVec2>),
    /// The cells that an entity covers, wherever it goes.
    Entity(Entity),
    /// A cell of the unit's map, or of one that is linked to it.
    MapCell(MapCell),
    /// Whichever of these cells, on any linked maps, is the cheapest to reach.
    AnyMapCell(Vec<MapCell>),
    /// The cell of this map that holds a world point.
    PointOn(Entity, Vec3),
    /// Whichever of these entities is the cheapest to reach.
    AnyEntity(Vec<Entity>),
    /// Anywhere that is safe from these entities.
    AwayFrom(Vec<Entity>),
    /// The neighbouring cell in this direction, along the map's axes.
    Step(IVec2),
    /// The place of this other unit. The two units change places.
    Swap(Entity),
    /// Anywhere near the place where the unit is when it gets the request.
    Wander,
}

/// A game's own name for a request, which comes back with its outcome. The default is 0.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// const GO_HOME: RequestTag = RequestTag(1);
/// assert_eq!(PathRequest::to_cell((2, 2)).with_tag(GO_HOME).tag(), GO_HOME);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::request"]
pub struct RequestTag(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::request"]
pub(crate) enum OutOfReach {
    Fail,
    GoNear,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::request"]
pub(crate) enum Ending {
    OnArrival,
    Never,
}

/// Sends a unit somewhere, from wherever its `Transform` says it is.
///
/// On a [`Mover`](crate::Mover), the request stays until exactly one of [`Arrived`](crate::Arrived),
/// [`PathFailed`](crate::PathFailed) and [`PathCancelled`](crate::PathCancelled) is triggered. Removing or replacing
/// the request cancels it. Replacing it with an equal request does not delay the unit.
///
/// Without a `Mover` nothing moves: the request is removed, and the entity gets a [`Path`](crate::Path) or a
/// `PathFailed`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// # let archer = world.spawn(Mover::new(4.0)).id();
/// world.entity_mut(archer).insert(PathRequest::to_cell((12, 7)).within(5.0).or_nearest());
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::request"]
#[component(immutable, map_entities)]
#[reflect(Component)]
#[require(Transform)]
#[must_use]
pub struct PathRequest {
    goal: Goal,
    pub(crate) range: Option<f32>,
    pub(crate) ending: Ending,
    pub(crate) out_of_reach: OutOfReach,
    pub(crate) algorithm: Algorithm,
    tag: RequestTag,
    pub(crate) given: Option<Route>,
    /// Stored scenes have this name for the options.
    #[reflect(default)]
    pub(crate) terms: Vec<RequestOption>,
}

impl PathRequest {
    /// To a cell, such as a `TilePos`.
    pub fn to_cell(cell: impl Into<UVec2>) -> Self {
        Self::new(Goal::Cell(cell.into()))
    }

    /// To the cell under a point of a 2D world or, with [`Steering`](crate::Steering), to the point itself.
    pub fn to_world(point: Vec2) -> Self {
        Self::to_point(point.extend(0.0))
    }

    /// To a point of a 3D world. The point's height above the map is ignored. If the point is off the unit's map, the
    /// unit goes to a linked map that has it.
    pub fn to_point(point: Vec3) -> Self {
        Self::new(Goal::Point(point))
    }

    /// To whichever of the cells is the cheapest to reach.
    pub fn to_any(cells: impl IntoIterator<Item = impl Into<UVec2>>) -> Self {
        Self::new(Goal::Any(cells.into_iter().take(MAX_GOALS + 1).map(Into::into).collect()))
    }

    /// To a cell of the unit's map or of any linked map. The cell's coordinates may be negative.
    pub fn to_map_cell(cell: MapCell) -> Self {
        Self::new(Goal::MapCell(cell))
    }

    /// To whichever of `cells` is the cheapest to reach, on the unit's map or any linked map.
    pub fn to_any_map_cell(cells: impl IntoIterator<Item = MapCell>) -> Self {
        Self::new(Goal::AnyMapCell(cells.into_iter().take(MAX_GOALS + 1).collect()))
    }

    /// Like [`PathRequest::to_point`], on a chosen `map`: the unit's own, or any that links lead to.
    pub fn to_point_on(map: Entity, point: Vec3) -> Self {
        Self::new(Goal::PointOn(map, point))
    }

    /// To a cell beside an entity, such as a building's [`Footprint`](crate::Footprint) or a unit that may be moving.
    /// If the entity is despawned, the request fails as `TargetLost`.
    pub fn to_entity(target: Entity) -> Self {
        Self::new(Goal::Entity(target)).within(1.0)
    }

    /// Like [`PathRequest::to_entity`], but the request never arrives: the unit waits beside `target`, and walks again
    /// when `target` moves.
    pub fn follow(target: Entity) -> Self {
        Self { ending: Ending::Never, ..Self::to_entity(target) }
    }

    /// To a cell beside whichever of `targets` is the cheapest to reach. [`Arrived::target`](crate::Arrived) names the
    /// chosen entity. If that entity is despawned or cut off, the unit chooses again.
    pub fn to_any_entity(targets: impl IntoIterator<Item = Entity>) -> Self {
        Self::new(Goal::AnyEntity(targets.into_iter().take(MAX_GOALS + 1).collect())).within(1.0)
    }

    /// Runs until the unit is `distance` cells from every threat, even as the threats move. `distance` can be up to 64.
    ///
    /// The unit avoids the threats and dead ends where it has a choice. If it is cornered, it gets as far away as it
    /// can and arrives with `Reach::Short`.
    pub fn away_from(threats: impl IntoIterator<Item = Entity>, distance: f32) -> Self {
        Self::new(Goal::AwayFrom(threats.into_iter().take(MAX_GOALS + 1).collect())).at_least(distance).or_nearest()
    }

    /// Like [`PathRequest::away_from`], but the request never arrives: the unit rests while it is safe, and runs when a
    /// threat comes nearer than `distance` cells.
    pub fn keep_away_from(threats: impl IntoIterator<Item = Entity>, distance: f32) -> Self {
        Self { ending: Ending::Never, ..Self::away_from(threats, distance) }
    }

    /// Strolls and rests in turn, within `radius` cells of where the unit is now. `radius` can be up to 64. The request
    /// never arrives, and the unit gets no [`Path`](crate::Path) for its strolls.
    pub fn wander(radius: f32) -> Self {
        Self { ending: Ending::Never, ..Self::new(Goal::Wander).within(radius) }
    }

    /// Takes one step in `direction`, such as `IVec2::X`, along the map's axes. The request fails as `GoalBlocked` if a
    /// wall is in the way, and as `Blocked` if a solid unit is. Both cases also trigger [`Bumped`](crate::Bumped).
    pub fn step(direction: impl Into<IVec2>) -> Self {
        Self::new(Goal::Step(direction.into()))
    }

    /// Changes places with the neighbouring unit `other`. The two pass through each other, so they need no room. The
    /// request fails as `Blocked` unless both are [`Solid`](crate::Solid) and one cell wide, and `other` is idle and
    /// can move.
    pub fn swap_with(other: Entity) -> Self {
        Self::new(Goal::Swap(other))
    }

    /// Follows a route that was found earlier, such as a [`Path`](crate::Path) that the player was shown.
    ///
    /// A unit that is on the route, or within three steps of it, walks the rest of it. If the unit is farther away, or
    /// an edit has blocked the rest, the unit finds its own way to the route's end.
    pub fn along(route: &Route) -> Self {
        let end = route.floor_cells().last().and_then(MapCell::from_floor);
        Self { given: Some(route.clone()), ..end.map_or(Self::to_cell(route.end()), Self::to_map_cell) }
    }

    fn new(goal: Goal) -> Self {
        Self {
            goal,
            range: None,
            ending: Ending::OnArrival,
            out_of_reach: OutOfReach::Fail,
            algorithm: Algorithm::Auto,
            tag: RequestTag::default(),
            given: None,
            terms: Vec::new(),
        }
    }

    /// If the goal is a wall, cut off or off the map, the unit goes as near as it can and arrives with `Reach::Short`.
    pub fn or_nearest(self) -> Self {
        Self { out_of_reach: OutOfReach::GoNear, ..self }
    }

    /// Stops at most `range` cells from the goal, measured in a straight line that ignores walls. A range of 1 is
    /// beside the goal, and 1.5 includes its diagonal neighbours. The goal itself may then be a wall.
    pub fn within(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Chooses the search algorithm. The default is `Algorithm::Auto`.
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

    /// The tag that `with_tag` gave the request.
    pub fn tag(&self) -> RequestTag {
        self.tag
    }

    /// Whether it asks for the same as another, whatever its tag.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        !matches!(self.goal, Goal::Step(_) | Goal::Swap(_)) && self.clone().with_tag(other.tag) == *other
    }
}

impl MapEntities for PathRequest {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.given.iter_mut().for_each(|route| map_floors(route, mapper));
        match &mut self.goal {
            Goal::Entity(entity) | Goal::PointOn(entity, _) | Goal::Swap(entity) => {
                *entity = mapper.get_mapped(*entity)
            }
            Goal::AnyEntity(entities) | Goal::AwayFrom(entities) => entities.map_entities(mapper),
            Goal::MapCell(cell) => cell.map_entities(mapper),
            Goal::AnyMapCell(cells) => cells.map_entities(mapper),
            Goal::Cell(_) | Goal::Point(_) | Goal::Any(_) | Goal::Step(_) | Goal::Wander => {}
        }
    }
}

/// Cancels a unit's request. The unit stops on the next cell's centre or, if it moves freely, as soon as it can.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn stop_all(units: Query<Entity, With<PathRequest>>, mut commands: Commands) {
///     units.iter().for_each(|entity| commands.trigger(Halt { entity }));
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Halt {
    /// The unit.
    pub entity: Entity,
}
