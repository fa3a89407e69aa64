//! What a game puts on units that move freely.

use bevy::{ecs::entity::MapEntities, prelude::*};
use wayline::crowd::{self, Driver};

/// Makes a [`Mover`](crate::Mover) a round body that moves freely. It walks straight lines, takes only gaps that it
/// fits through, and stops on the exact point that it was sent to. With [`Solid`](crate::Solid) it keeps clear of other
/// solid units, whether they have `Steering` or not.
///
/// Without a `Mover`, the entity is a round body that the game moves and other units avoid. If a setting is out of
/// bounds, the unit stays where it is and its requests fail as `InvalidRadius`, `InvalidAcceleration` or
/// `InvalidTurnRate`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let body = Steering::new(0.35).with_acceleration(32.0);
/// world.spawn((Mover::new(4.0), body, Solid, PathRequest::to_world(vec2(7.3, 2.8))));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Transform)]
#[must_use]
pub struct Steering {
    radius: f32,
    acceleration: Option<f32>,
    #[reflect(default)]
    #[cfg_attr(feature = "serde", serde(default))]
    turn_rate: Option<f32>,
}

/// With the radius that a solid unit on cells has, 0.35.
impl Default for Steering {
    fn default() -> Self {
        Self::new(crowd::WALKER_RADIUS)
    }
}

impl Steering {
    /// A round body with a radius of `radius` cells. By default it reaches full speed within an eighth of a second.
    pub const fn new(radius: f32) -> Self {
        Self { radius, acceleration: None, turn_rate: None }
    }

    /// Sets the acceleration, in cells per second squared. A [`Knockback`] then slows down at this rate too, instead of
    /// the default 32 cells per second squared.
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Makes the unit a *hull*, such as a tank or a ship. A hull moves only along its
    /// [heading](crate::NavState::heading), which turns by at most `turn_rate` radians per second. It turns in an arc
    /// where there is room, and on the spot where there is not.
    pub const fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate: Some(turn_rate), ..self }
    }

    /// The turn rate in radians per second, or `None` if `with_turn_rate` was not called.
    pub const fn turn_rate(&self) -> Option<f32> {
        self.turn_rate
    }

    /// The body's radius, in cells.
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// The acceleration in cells per second squared, or `None` if `with_acceleration` was not called.
    pub const fn acceleration(&self) -> Option<f32> {
        self.acceleration
    }

    pub(crate) fn for_crowd(&self, driver: Driver) -> crowd::Steering {
        let steering = crowd::Steering::new(self.radius).with_driver(driver);
        let steering = self.turn_rate.map_or(steering, |turn_rate| steering.with_turn_rate(turn_rate));
        self.acceleration.map_or(steering, |acceleration| steering.with_acceleration(acceleration))
    }
}

/// Lets the game, or its physics engine, move a unit with [`Steering`]. The plugin plans, avoids and reports as usual,
/// and puts the velocity that it wants in this component.
///
/// The plugin never writes the unit's position, not even at a link: observe [`LinkTaken`](crate::LinkTaken) and move
/// the unit yourself.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn drive(mut units: Query<(&DesiredVelocity, &mut Transform)>, time: Res<Time>) {
///     for (desired, mut transform) in &mut units {
///         transform.translation += desired.get() * time.delta_secs();
///     }
/// }
/// App::new().add_systems(FixedUpdate, drive.after(NavSystems::Move));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Steering)]
pub struct DesiredVelocity(pub(crate) Vec3, #[reflect(ignore)] pub(crate) Vec3);

impl DesiredVelocity {
    /// The velocity that the unit should have now, as distance per second in its parent's space. Use it to move the
    /// `Transform`.
    pub fn get(&self) -> Vec3 {
        self.0
    }

    /// The velocity that the unit should have now, as distance per second in world space. Use it with a physics engine.
    pub fn in_world(&self) -> Vec3 {
        self.1
    }
}

/// Moves a [`Mover`](crate::Mover) in a direction, for a player with a keyboard or a gamepad. The direction is in the
/// space of the unit's parent. A length of 1 or more is full speed.
///
/// The unit slides along walls. Its teammates make way for it. It pushes lighter units, and other units stop it. At a
/// closed door it triggers [`WaitingAtDoor`](crate::WaitingAtDoor). When it stands on the entry of a link, it takes the
/// link by pressing against a wall.
///
/// While the direction is zero, the unit follows its requests. Any other direction cancels them. A direction that is
/// not finite is logged as a warning, and counts as zero. A unit without [`Steering`] also moves freely under direct
/// control, and comes to rest on a cell's centre.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn follow_keys(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut DirectControl>) {
///     let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
///     player.0 = vec3(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW), 0.0);
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct DirectControl(pub Vec3);

/// Throws a unit that has [`Steering`]. The knockback passes on to the units that it hits, according to their
/// [masses](crate::NavMass). Walls, and units that cannot be pushed, stop it. The unit keeps its request.
///
/// A velocity that is not finite or is over 1,000 cells per second is logged as a warning, and does nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn shove(unit: Single<Entity, With<Steering>>, mut commands: Commands) {
///     commands.trigger(Knockback::new(*unit, Vec3::X * 12.0));
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Knockback {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// What is added to the unit's velocity, as distance per second in its parent's space.
    pub velocity: Vec3,
}

impl Knockback {
    /// An event that adds `velocity` to the unit `entity` on the next tick.
    pub fn new(entity: Entity, velocity: Vec3) -> Self {
        Self { entity, velocity }
    }
}

/// Turns a [`Mover`](crate::Mover), with or without `Steering`, toward the direction in which it moves. It rotates
/// about the axis that is perpendicular to the map.
///
/// A [hull](Steering::with_turn_rate), which is a unit whose `Steering` has a turn rate, always shows its exact heading
/// and ignores the `turn_rate` here. It starts with the heading of its `Transform`, and the game can turn it by writing
/// that rotation.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// let sprite_that_looks_right = Facing::new(Dir3::X, 10.0);
/// let model_that_looks_forward = Facing::new(Dir3::NEG_Z, 6.0);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
#[must_use]
pub struct Facing {
    /// The direction in which the unit's front points, in its local space.
    pub front: Dir3,
    /// The fastest that the unit turns, in radians per second. Unless it is above zero, the unit does not turn.
    pub turn_rate: f32,
}

impl Facing {
    /// Turns the unit so that its local direction `front` points where it moves, by at most `turn_rate` radians per
    /// second.
    pub fn new(front: Dir3, turn_rate: f32) -> Self {
        Self { front, turn_rate }
    }
}

/// The direction, along the axes, that a unit was told to face when it arrived.
#[derive(Component, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bearing(pub(crate) Vec2);
