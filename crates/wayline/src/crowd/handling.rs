//! Moves a round body by other means than an order: blows, a held direction, and turns.

use super::{Crowd, WalkerId};
use crate::{Grid, PathError, motors::Turning, orders::lifecycle};
use glam::Vec2;

/// Round bodies. Directions and velocities are along the axes. For a walker on cells, a call fails as `NeedsSteering`.
impl Crowd {
    /// Adds to a body's velocity. The blow passes on to the bodies that it hits, and walls stop it. Its order goes on.
    pub fn knock_back(&mut self, walker: WalkerId, velocity: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.knock_back(context, slot, velocity))
    }

    /// The part of a walker's velocity that is left of its blows.
    pub fn blow(&self, walker: WalkerId) -> Option<Vec2> {
        self.agents.find(walker).map(|slot| self.motors.of(&self.agents, slot).blow(slot))
    }

    /// Has a body go in a direction, as a player on the keys does, until the next call or order. It is halted first.
    ///
    /// `throttle` is the share of its speed, and counts as at most 1. With a direction or a throttle of zero it stops,
    /// and any order that it has goes on. On an error it stops too.
    pub fn steer(&mut self, walker: WalkerId, direction: Vec2, throttle: f32) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        let length = self.agents.lattice().tiling.span(direction);
        let is_valid = length.is_finite() && (0.0..f32::INFINITY).contains(&throttle);
        let held = if is_valid && length.is_normal() { direction / length * throttle.min(1.0) } else { Vec2::ZERO };
        self.drive(slot, |motor, context| motor.steer(context, slot, held))?;
        if held != Vec2::ZERO {
            lifecycle::halt(&mut self.agents, &mut self.motors, slot);
        }
        is_valid.then_some(()).ok_or(PathError::InvalidDirection)
    }

    /// Points a body another way at once. A hull that has never pointed anywhere takes the way that it first goes.
    pub fn set_heading(&mut self, walker: WalkerId, direction: Vec2) -> Result<(), PathError> {
        self.turn(walker, direction, Turning::AtOnce)
    }

    /// Has an idle [hull](super::Steering::with_turn_rate) turn on the spot, at its rate, until it points this way.
    pub fn turn_to(&mut self, walker: WalkerId, direction: Vec2) -> Result<(), PathError> {
        self.turn(walker, direction, Turning::AtItsRate)
    }

    fn turn(&mut self, walker: WalkerId, direction: Vec2, turning: Turning) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.turn(context, slot, direction, turning))
    }

    /// Has a walker that has just been added go on with the velocity that it had in another crowd. One that is beyond
    /// its speed counts as a blow.
    pub fn carry_on(&mut self, grid: &Grid, walker: WalkerId, velocity: Vec2) {
        if let Some(slot) = self.agents.find(walker).filter(|_| self.is_for(grid) && velocity.is_finite()) {
            self.drive(slot, |motor, context| motor.carry_on(context, grid, slot, velocity));
        }
    }
}
