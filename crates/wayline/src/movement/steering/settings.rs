//! What makes a walker move freely.

use super::tuning::{ACCELERATION_BY_SPEED, SLOWEST_FOR_ACCELERATION};
use crate::{
    PathError, Profile,
    limits::{MAX_ACCELERATION, MAX_RADIUS},
};

/// Who moves a round body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Driver {
    /// The crowd does.
    #[default]
    Crowd,
    /// The caller does, by [`desired_velocity`](crate::crowd::Crowd::desired_velocity), and says where the body is with
    /// [`track`](crate::crowd::Crowd::track).
    Caller,
}

/// A round body that moves freely.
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
#[must_use]
pub struct Steering {
    radius: f32,
    acceleration: Option<f32>,
    driver: Driver,
}

impl Steering {
    /// With a radius in cells. It reaches full speed in an eighth of a second.
    pub const fn new(radius: f32) -> Self {
        Self { radius, acceleration: None, driver: Driver::Crowd }
    }

    /// With an acceleration in cells a second, each second.
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// With another driver.
    pub const fn with_driver(self, driver: Driver) -> Self {
        Self { driver, ..self }
    }

    /// The profile that such a body's routes are planned for: no smaller than the square round it.
    pub fn widen(&self, profile: &Profile) -> Result<Profile, PathError> {
        if !(0.0..=MAX_RADIUS).contains(&self.radius) {
            return Err(PathError::InvalidRadius);
        }
        if !self.acceleration.is_none_or(|given| given > 0.0 && given <= MAX_ACCELERATION) {
            return Err(PathError::InvalidAcceleration);
        }
        Ok(profile.clone().with_size(profile.size().max((2.0 * self.radius).ceil() as u8)))
    }

    pub(super) fn radius(&self) -> f32 {
        self.radius
    }

    pub(super) fn acceleration(&self, speed: f32) -> f32 {
        self.acceleration.unwrap_or(ACCELERATION_BY_SPEED * speed.max(SLOWEST_FOR_ACCELERATION))
    }

    pub(super) fn driver(&self) -> Driver {
        self.driver
    }
}
