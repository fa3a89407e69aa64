//! What makes a walker move freely.

use crate::{
    PathError, Profile,
    agents::{Girth, Lines, Outline, Room},
    limits::{MAX_ACCELERATION, MAX_RADIUS, MAX_TURN_RATE, MIN_MASS, MIN_TURN_RATE},
    motors::{Groups, WALKER_RADIUS, plane::HEX_GAP},
};

/// Unless an acceleration is given, it is so many times the speed, or the second number if that is more.
const ACCELERATION_BY_SPEED: f32 = 8.0;
const SLOWEST_FOR_ACCELERATION: f32 = 1.0;
/// By speed too. A body that keeps to cells must turn on the spot, as a walker does.
const ACCELERATION_ON_CELLS: f32 = 64.0;
/// Unless an acceleration is given, a blow dies away at this rate, whatever the speed.
const BRAKING_AFTER_BLOW: f32 = 32.0;
/// A body that is exactly as wide as a gap counts as this much thinner, or it could never get in.
pub(super) const SNUG_FIT: f32 = 0.003;

/// Who moves an agent that has `Steering`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Driver {
    /// The crowd moves the agent.
    #[default]
    Crowd,
    /// The caller moves the agent: it reads [`desired_velocity`](crate::crowd::Crowd::desired_velocity), and reports
    /// the new position with [`track`](crate::crowd::Crowd::track).
    Caller,
}

/// Makes an agent a round body that moves freely, rather than from cell to cell. Pass it to `Crowd::set_steering`.
///
/// ```
/// # use wayline::{*, crowd::*};
/// # let grid = Grid::from_picture("....\n....", Moves::Four)?;
/// let mut crowd = Crowd::new(&grid);
/// let hero = crowd.add(Vec2::ZERO, Traits::new(4.0).with_body(Body::Solid))?;
/// crowd.set_steering(&grid, hero, &Profile::default(), Some(Steering::new(0.35)))?;
/// crowd.order(hero, Order::go(PathQuery::new((0, 0), (3, 1))).ending_at(Vec2::new(2.8, 0.9)));
/// for _ in 0..120 {
///     crowd.tick(&grid, std::time::Duration::from_secs(1) / 60);
/// }
/// assert!(crowd.state(hero).unwrap().position.distance(Vec2::new(2.8, 0.9)) < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Steering {
    radius: f32,
    acceleration: Option<f32>,
    turn_rate: Option<f32>,
    driver: Driver,
    groups: Groups,
    lines: Lines,
}

impl Steering {
    /// A round body with a radius of `radius` cells. By default it reaches full speed within an eighth of a second.
    pub const fn new(radius: f32) -> Self {
        Self {
            radius,
            acceleration: None,
            turn_rate: None,
            driver: Driver::Crowd,
            groups: Groups::ORDINARY,
            lines: Lines::Any,
        }
    }

    /// Sets the acceleration, in cells per second squared. A knockback then slows down at this rate too.
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Makes the agent a *hull*, such as a tank or a ship. A hull moves only in the direction in which it points, and
    /// turns by at most `turn_rate` radians per second.
    pub const fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate: Some(turn_rate), ..self }
    }

    /// Sets who moves the agent. The default is `Driver::Crowd`.
    pub const fn with_driver(self, driver: Driver) -> Self {
        Self { driver, ..self }
    }

    /// Sets the agent's collision groups.
    pub const fn with_groups(self, groups: Groups) -> Self {
        Self { groups, ..self }
    }

    /// Makes the agent follow its route from cell centre to cell centre and rest on a centre, as an agent without
    /// `Steering` does. It leaves that line only to get round other agents.
    pub const fn keeping_to_cells(self) -> Self {
        Self { lines: Lines::BetweenCentres, ..self }
    }

    /// The profile that this body's routes are planned for: `profile`, enlarged if need be so that its square holds the
    /// body. It fails if the radius, the acceleration or the turn rate is out of bounds.
    pub fn widen(&self, profile: &Profile) -> Result<Profile, PathError> {
        if !(0.0..=MAX_RADIUS).contains(&self.radius) {
            return Err(PathError::InvalidRadius);
        }
        if !self.acceleration.is_none_or(|given| given > 0.0 && given <= MAX_ACCELERATION) {
            return Err(PathError::InvalidAcceleration);
        }
        if !self.turn_rate.is_none_or(|given| (MIN_TURN_RATE..=MAX_TURN_RATE).contains(&given)) {
            return Err(PathError::InvalidTurnRate);
        }
        Ok(profile.clone().with_size(profile.size().max((2.0 * self.radius).ceil() as u8)))
    }

    pub(super) fn outline(&self) -> Outline {
        let girth = if 2.0 * (self.radius + SNUG_FIT) > HEX_GAP { Girth::Stout } else { Girth::Slim };
        let room = if self.groups.meets(Groups::ORDINARY) { Room::Own } else { Room::Shared };
        Outline { girth, lines: self.lines, room }
    }

    pub(super) fn radius(&self) -> f32 {
        self.radius
    }

    pub(super) fn acceleration(&self, speed: f32) -> f32 {
        let by_speed = if self.lines == Lines::Any { ACCELERATION_BY_SPEED } else { ACCELERATION_ON_CELLS };
        self.acceleration.unwrap_or(by_speed * speed.max(SLOWEST_FOR_ACCELERATION))
    }

    pub(super) fn braking_after_blow(&self) -> f32 {
        self.acceleration.unwrap_or(BRAKING_AFTER_BLOW)
    }

    pub(super) fn turn_rate(&self) -> Option<f32> {
        self.turn_rate
    }

    /// In ordinary bodies. `None` if it keeps to cells, and so goes by those that it covers.
    pub(super) fn area(&self) -> Option<f32> {
        let width = self.radius / WALKER_RADIUS;
        (self.lines == Lines::Any).then_some((width * width).max(MIN_MASS))
    }

    pub(super) fn groups(&self) -> Groups {
        self.groups
    }

    pub(super) fn driver(&self) -> Driver {
        self.driver
    }
}
