//! What a game puts on units that move freely.

use bevy::{ecs::entity::MapEntities, prelude::*};
use wayline::crowd::{self, Driver};

/// Makes a [`Mover`](crate::Mover) a round body that moves freely. It walks straight lines, takes only gaps that it
/// fits, and stops on the very point that it was sent to. With [`Solid`](crate::Solid) it keeps clear of other solid
/// units, of either sort.
///
/// Without a `Mover`, it is a round body that the game moves and others avoid. If a value is out of bounds, the unit
/// stays where it is and its requests fail as `InvalidRadius`, `InvalidAcceleration` or `InvalidTurnRate`.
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
    /// With a radius in cells. It reaches full speed in an eighth of a second.
    pub const fn new(radius: f32) -> Self {
        Self { radius, acceleration: None, turn_rate: None }
    }

    /// With an acceleration in cells a second, each second. A [`Knockback`] then dies away at that rate too, and not at
    /// 32.
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Makes it a hull, such as a tank or a ship: it moves only along its [heading](crate::NavState::heading), which
    /// turns by at most so many radians a second. It swings round in an arc where there is room, and on the spot where
    /// there is not.
    pub const fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate: Some(turn_rate), ..self }
    }

    /// `None` unless it is a hull.
    pub const fn turn_rate(&self) -> Option<f32> {
        self.turn_rate
    }

    /// In cells.
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// `None` unless it was set.
    pub const fn acceleration(&self) -> Option<f32> {
        self.acceleration
    }

    pub(crate) fn for_crowd(&self, driver: Driver) -> crowd::Steering {
        let steering = crowd::Steering::new(self.radius).with_driver(driver);
        let steering = self.turn_rate.map_or(steering, |turn_rate| steering.with_turn_rate(turn_rate));
        self.acceleration.map_or(steering, |acceleration| steering.with_acceleration(acceleration))
    }
}

/// Leaves it to the game, or its physics, to move a unit with [`Steering`]. The plugin plans, avoids and reports as
/// usual, but never writes the unit's position, not even through a link: observe [`LinkTaken`](crate::LinkTaken).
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
    /// The velocity that the unit should have now, in its parent's space, as its `Transform` is.
    pub fn get(&self) -> Vec3 {
        self.0
    }

    /// The velocity that the unit should have now, in the world's space, as a physics engine wants it.
    pub fn in_world(&self) -> Vec3 {
        self.1
    }
}

/// Moves a [`Mover`](crate::Mover) in a direction, as a player on the keys or a stick does. The direction is in its
/// parent's space. A length of 1 or more is full speed.
///
/// The unit slides along walls, has its team make way, pushes lighter bodies and is stopped by the rest. At a closed
/// door it triggers [`WaitingAtDoor`](crate::WaitingAtDoor). On the entry of a link, it takes that by pressing against
/// a wall.
///
/// While the direction is zero the unit follows its requests, and any other direction cancels them. One that is not
/// finite is logged as a warning, and counts as zero. A unit without [`Steering`] moves freely too, and comes to rest
/// on a centre.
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

/// Throws a unit with [`Steering`]. The blow passes on to the bodies that it hits, by their [masses](crate::NavMass).
/// Walls and units that cannot be pushed stop it. Its request goes on.
///
/// A blow that is not finite or is over 1,000 cells a second is logged as a warning, and does nothing.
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
    /// What is added to its velocity, in its parent's space.
    pub velocity: Vec3,
}

impl Knockback {
    /// A blow that takes effect on the next tick.
    pub fn new(entity: Entity, velocity: Vec3) -> Self {
        Self { entity, velocity }
    }
}

/// Turns a [`Mover`](crate::Mover) of either sort toward where it goes, about the map's normal.
///
/// A [hull](Steering::with_turn_rate) is shown just as it points, whatever the rate here. It starts out pointing as its
/// `Transform` does, and a game turns it by writing that.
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
    /// The unit's front, in its own space.
    pub front: Dir3,
    /// In radians a second. Unless it is above zero, the unit does not turn.
    pub turn_rate: f32,
}

impl Facing {
    /// Turns this side to the front, by at most so many radians a second.
    pub fn new(front: Dir3, turn_rate: f32) -> Self {
        Self { front, turn_rate }
    }
}

/// The direction, along the axes, that a unit was told to face when it arrived.
#[derive(Component, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bearing(pub(crate) Vec2);
