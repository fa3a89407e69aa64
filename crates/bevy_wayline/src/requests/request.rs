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
    /// Whichever of these is the cheapest to reach.
    AnyMapCell(Vec<MapCell>),
    /// The cell of this map that holds a world point.
    PointOn(Entity, Vec3),
    /// Whichever of these entities is the cheapest to reach.
    AnyEntity(Vec<Entity>),
    /// Anywhere that is safe from these entities.
    AwayFrom(Vec<Entity>),
    /// The neighbouring cell in this direction, along the map's axes.
    Step(IVec2),
    /// The place of this unit, which gets the other's.
    Swap(Entity),
    /// Round about where the unit is when it gets the request.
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
/// On a [`Mover`](crate::Mover) it stays until exactly one of [`Arrived`](crate::Arrived),
/// [`PathFailed`](crate::PathFailed) and [`PathCancelled`](crate::PathCancelled). Removing or replacing it cancels it.
/// Replacing it by the same request costs the unit no time.
///
/// Without a `Mover` nothing moves: the request is spent on a [`Path`](crate::Path) or a `PathFailed`.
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

    /// To a point of a 3D world, whatever its height. A point that is off the unit's map may be on a linked one.
    pub fn to_point(point: Vec3) -> Self {
        Self::new(Goal::Point(point))
    }

    /// To whichever of the cells is the cheapest to reach.
    pub fn to_any(cells: impl IntoIterator<Item = impl Into<UVec2>>) -> Self {
        Self::new(Goal::Any(cells.into_iter().take(MAX_GOALS + 1).map(Into::into).collect()))
    }

    /// To a cell of any map that links lead to, or one with negative numbers.
    pub fn to_map_cell(cell: MapCell) -> Self {
        Self::new(Goal::MapCell(cell))
    }

    /// To whichever of such cells is the cheapest to reach.
    pub fn to_any_map_cell(cells: impl IntoIterator<Item = MapCell>) -> Self {
        Self::new(Goal::AnyMapCell(cells.into_iter().take(MAX_GOALS + 1).collect()))
    }

    /// [`PathRequest::to_point`] on any map that links lead to.
    pub fn to_point_on(map: Entity, point: Vec3) -> Self {
        Self::new(Goal::PointOn(map, point))
    }

    /// To a cell beside an entity, such as a building's [`Footprint`](crate::Footprint) or a unit that may be moving.
    /// If the entity is despawned, the request fails as `TargetLost`.
    pub fn to_entity(target: Entity) -> Self {
        Self::new(Goal::Entity(target)).within(1.0)
    }

    /// As [`PathRequest::to_entity`], but it never arrives: it waits beside the entity, and sets off when that moves.
    pub fn follow(target: Entity) -> Self {
        Self { ending: Ending::Never, ..Self::to_entity(target) }
    }

    /// To beside whichever entity is the cheapest to reach, which [`Arrived::target`](crate::Arrived) names. If that
    /// one is despawned or cut off, the unit chooses again.
    pub fn to_any_entity(targets: impl IntoIterator<Item = Entity>) -> Self {
        Self::new(Goal::AnyEntity(targets.into_iter().take(MAX_GOALS + 1).collect())).within(1.0)
    }

    /// Until it is so many cells from every threat, up to 64, wherever they go. It keeps off them and out of dead ends
    /// where it has a choice. If it is cornered, it gets as far as it can and arrives `Short`.
    pub fn away_from(threats: impl IntoIterator<Item = Entity>, distance: f32) -> Self {
        Self::new(Goal::AwayFrom(threats.into_iter().take(MAX_GOALS + 1).collect())).at_least(distance).or_nearest()
    }

    /// As [`PathRequest::away_from`], but it never arrives: it rests while it is safe, and runs when a threat comes
    /// nearer than this.
    pub fn keep_away_from(threats: impl IntoIterator<Item = Entity>, distance: f32) -> Self {
        Self { ending: Ending::Never, ..Self::away_from(threats, distance) }
    }

    /// To stroll and rest by turns, within so many cells of where it is now, up to 64. It never arrives, and its
    /// strolls put no [`Path`](crate::Path) on it.
    pub fn wander(radius: f32) -> Self {
        Self { ending: Ending::Never, ..Self::new(Goal::Wander).within(radius) }
    }

    /// One step, such as `IVec2::X`, along the map's axes. A wall there fails it as `GoalBlocked`, and a solid unit as
    /// `Blocked`. Either also triggers [`Bumped`](crate::Bumped).
    pub fn step(direction: impl Into<IVec2>) -> Self {
        Self::new(Goal::Step(direction.into()))
    }

    /// To change places with a neighbour. The two pass through each other, so they need no room. It fails as `Blocked`
    /// unless both are [`Solid`](crate::Solid) and one cell wide, and the other is idle and can move.
    pub fn swap_with(other: Entity) -> Self {
        Self::new(Goal::Swap(other))
    }

    /// Along a route that was found earlier, such as a [`Path`](crate::Path) that the player was shown. A unit that is
    /// on it, or within three steps, takes what is left of it. If it is farther off or an edit has blocked that, it
    /// finds its own way to the route's end.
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

    /// If the goal is a wall, cut off or off the map, goes as near as it can and arrives with `Reach::Short`.
    pub fn or_nearest(self) -> Self {
        Self { out_of_reach: OutOfReach::GoNear, ..self }
    }

    /// Stops at most so many cells from the goal, in a straight line, walls or not. 1 is beside it, and 1.5 takes in
    /// its corners. The goal itself may then be a wall.
    pub fn within(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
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
