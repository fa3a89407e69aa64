//! What a game puts on its units, and what it can read back.

use crate::maps::{MapCell, map_floors};
use bevy::{ecs::entity::MapEntities, prelude::*};
use std::time::Duration;
use wayline::{
    Overlay, Profile, Route,
    crowd::{Activity, Groups, Traits},
};

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::unit"]
enum Pace {
    Going,
    Paused,
}

/// Makes a unit walk its [`Path`]. The plugin writes only the part of the unit's position that lies in the map's plane.
/// If the game changes that part of the `Transform`, it counts as a teleport, and the unit plans again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.spawn((Transform::from_xyz(2.0, 3.0, 0.0), Mover::new(4.0), Solid, NavTeam(1)));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component)]
#[require(Transform, NavState)]
#[must_use]
pub struct Mover {
    /// The speed over open ground, in cells per second. If it is negative or not finite, requests fail.
    pub speed: f32,
    pace: Pace,
    pub(crate) patience: Duration,
    #[reflect(default)]
    pub(crate) door_patience: Option<Duration>,
}

impl Mover {
    /// A unit that walks at `speed` cells per second over open ground.
    pub fn new(speed: f32) -> Self {
        Self { speed, pace: Pace::Going, patience: Traits::PATIENCE, door_patience: None }
    }

    /// Sets how long a [`Solid`] unit waits for a way through before its request fails as `Blocked`. The default is ten
    /// seconds. Time does not count while the unit, or the queue ahead of it, makes progress.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Sets how long the unit waits at a closed [`NavDoor`](crate::NavDoor). After that time it goes round the door, or
    /// its request fails as `Blocked`. By default it waits for ever.
    pub fn with_door_patience(self, patience: Duration) -> Self {
        Self { door_patience: Some(patience), ..self }
    }

    /// Freezes the unit where it is. It keeps its request, and cannot be pushed.
    pub fn pause(&mut self) {
        self.pace = Pace::Paused;
    }

    /// Undoes [`Mover::pause`].
    pub fn resume(&mut self) {
        self.pace = Pace::Going;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.pace == Pace::Paused
    }

    pub(crate) fn traits(&self) -> Traits {
        let traits = Traits::new(if self.is_paused() { 0.0 } else { self.speed }).with_patience(self.patience);
        self.door_patience.map_or(traits, |patience| traits.with_door_patience(patience))
    }
}

/// Makes a unit take up room: it never overlaps another solid unit on its map.
///
/// The unit steps aside for units of its [`NavTeam`], and then returns to its place. Without a [`Mover`] it is never
/// moved.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let soldier = world.spawn((Mover::new(4.0), Solid));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Solid;

/// Keeps a [`Solid`] unit from stepping aside for anyone. It still follows its own requests.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let sentry = world.spawn((Mover::new(4.0), HoldGround));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component, Default)]
#[require(Solid)]
pub struct HoldGround;

/// The number of a unit's team. [`Solid`] units make way only for their own team and its [allies](crate::NavAlliances).
/// A unit without this component is on team 0.
///
/// A unit plans with the costs and the fog that its map has under `Overlay::Team` with this number.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let raider = world.spawn((Mover::new(4.0), Solid, NavTeam(2)));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component, Default)]
pub struct NavTeam(pub u32);

/// How heavy a [`Solid`] unit is. Of two units, the heavier has right of way and is pushed less. The lighter one still
/// gets through in the end.
///
/// Without this component, a unit of the default size has a mass of 1, and other units have a mass in proportion to
/// their area. A mass outside 0.001 to 1,000,000 is logged as a warning, and the unit's requests fail as `InvalidMass`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let ram = world.spawn((Mover::new(1.5), Solid, NavMass(20.0)));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct NavMass(pub f32);

/// Where a unit stands in a [`Formation`](crate::Formation): lower ranks stand in front. A unit without this component
/// has rank 0. Within one rank, larger units stand behind smaller ones.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let archer = world.spawn((Mover::new(4.0), Solid, FormationRank(1)));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct FormationRank(pub u8);

/// What a unit can cross and at what cost, and how large it is. A large unit's `Transform` is at its middle.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let giant = world.spawn((Mover::new(2.0), NavProfile(Profile::default().with_size(3))));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component, Default)]
pub struct NavProfile(pub Profile);

/// Collision groups: they choose which other units a [`Solid`] unit keeps apart from. It passes through the rest.
///
/// If its groups are not the default, a unit without [`Steering`](crate::Steering) is moved as a round body that keeps
/// to the lines between cell centres.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// const AIR: u16 = 0b10;
/// world.spawn((Mover::new(4.0), Solid, NavGroups::new(AIR, AIR)));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct NavGroups(pub(crate) Groups);

impl NavGroups {
    /// `is_in` is a bit mask of the groups that the unit belongs to, and `meets` is a bit mask of the groups that it
    /// collides with. Two units keep apart only if each is in a group that the other meets. By default a unit is in the
    /// first group (the lowest bit), and meets all 16.
    pub const fn new(is_in: u16, meets: u16) -> Self {
        Self(Groups::new(is_in, meets))
    }
}

pub(crate) fn overlay_of(team: Option<&NavTeam>) -> Overlay {
    Overlay::Team(team.map_or(0, |team| team.0))
}

/// Lets a [`Mover`] cut straight across ground of equal weight instead of walking from centre to centre. The unit keeps
/// clear of walls, and never crosses ground that costs more than its route's. On a [`Solid`] unit, requests fail as
/// `SolidAnyAngle`. A unit with [`Steering`](crate::Steering) does not need this component.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let crow = world.spawn((Mover::new(8.0), AnyAngle));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component, Default)]
pub struct AnyAngle;

/// The route that was last planned for a unit, from where it then stood. It derefs to the [`Route`].
///
/// On a [`Mover`], the path is removed when the request ends. [`Navigation::way_ahead`](crate::Navigation::way_ahead)
/// gives the part that is left, including any detours round other units.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn list_turns(paths: Query<&Path, Changed<Path>>) {
///     paths.iter().for_each(|path| info!("by {:?}, for {}", path.waypoints(), path.cost()));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Deref, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component)]
#[component(map_entities)]
pub struct Path(pub(crate) Route);

impl MapEntities for Path {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        map_floors(&mut self.0, mapper);
    }
}

impl Path {
    /// The path's start and then its waypoints, each with its map. It is empty unless the map is linked to another or
    /// is made of chunks.
    pub fn map_cells(&self) -> impl Iterator<Item = MapCell> {
        self.0.floor_cells().filter_map(MapCell::from_floor)
    }
}

/// What a [`Mover`] was doing at the end of the last tick.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn seconds_left(state: &NavState, mover: &Mover) -> Option<f32> {
///     (state.activity() == Activity::Walking).then(|| state.distance_left() / mover.speed)
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::unit"]
#[reflect(Component, Default)]
pub struct NavState {
    pub(crate) activity: Activity,
    pub(crate) cell: Option<UVec2>,
    pub(crate) heading: Vec3,
    #[reflect(default)]
    pub(crate) velocity: Vec3,
    pub(crate) distance_left: f32,
    #[reflect(default)]
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) is_in_range: bool,
}

impl NavState {
    /// Idle, planning, walking, waiting or paused.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// The cell whose centre is nearest, or `None` while the unit is on no map.
    pub fn cell(&self) -> Option<UVec2> {
        self.cell
    }

    /// The unit's [cell](Self::cell), with coordinates that may be negative.
    pub fn signed_cell(&self) -> Option<IVec2> {
        self.cell.map(|cell| cell.as_ivec2())
    }

    /// The direction of the unit's latest step, as a normalised vector in its parent's space. It is zero before the
    /// first step. Once the unit stands at the goal of a request with `facing`, it is that direction. With
    /// `Steering::with_turn_rate`, it is the direction in which the unit points.
    pub fn heading(&self) -> Vec3 {
        self.heading
    }

    /// The unit's velocity, as distance per second in its parent's space.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Whether the unit's request is about an entity, and the unit is now where the request wants it. For example, it
    /// is near enough to strike or shoot, in its place in an escort, or safe from the threats that it keeps away from.
    pub fn is_in_range(&self) -> bool {
        self.is_in_range
    }

    /// The length of the rest of the route, in cells of open ground: a cell of weight 3 counts as 3. Divide it by the
    /// unit's speed to get the seconds left. If the unit's profile has aversions, they count here too, so that time is
    /// too long.
    pub fn distance_left(&self) -> f32 {
        self.distance_left
    }
}
