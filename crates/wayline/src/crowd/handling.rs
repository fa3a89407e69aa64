//! Moves a round body by other means than an order: blows, a held direction, and turns.

use super::{Crowd, WalkerId};
use crate::{Grid, PathError, motors::Turning, orders::lifecycle};
use glam::Vec2;

/// Agents with `Steering`. Directions and velocities are along the tiling's axes. Knocking back, steering or turning an
/// agent without `Steering` fails as `NeedsSteering`.
impl Crowd {
    /// Adds `velocity` to an agent that has `Steering`, in cells per second along the tiling's axes. The knockback
    /// passes on to the agents that it hits, and walls stop it. The agent keeps its order.
    pub fn knock_back(&mut self, walker: WalkerId, velocity: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.knock_back(context, slot, velocity))
    }

    /// The part of an agent's velocity that comes from knockbacks, in cells per second along the tiling's axes.
    pub fn blow(&self, walker: WalkerId) -> Option<Vec2> {
        self.agents.find(walker).map(|slot| self.motors.of(&self.agents, slot).blow(slot))
    }

    /// Moves an agent that has `Steering` in `direction`, along the tiling's axes, as a player with a keyboard does.
    /// This ends the agent's order, and lasts until the next call or the next order.
    ///
    /// `throttle` is the fraction of the agent's speed, and counts as at most 1. If `direction` or `throttle` is zero,
    /// the steering stops, and the agent keeps any order that it has. On an error the steering stops too.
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

    /// Points an agent that has `Steering` in `direction` at once, along the tiling's axes. Without this call, a new
    /// agent with a turn rate points in the direction in which it first moves.
    pub fn set_heading(&mut self, walker: WalkerId, direction: Vec2) -> Result<(), PathError> {
        self.turn(walker, direction, Turning::AtOnce)
    }

    /// Makes an idle [hull](super::Steering::with_turn_rate), an agent with a turn rate, turn on the spot at that rate
    /// until it points in `direction`, along the tiling's axes.
    pub fn turn_to(&mut self, walker: WalkerId, direction: Vec2) -> Result<(), PathError> {
        self.turn(walker, direction, Turning::AtItsRate)
    }

    fn turn(&mut self, walker: WalkerId, direction: Vec2, turning: Turning) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.turn(context, slot, direction, turning))
    }

    /// Gives an agent that has just been added the `velocity` that it had in another crowd, in cells per second along
    /// the tiling's axes. A velocity that is faster than the agent's speed counts as a knockback.
    pub fn carry_on(&mut self, grid: &Grid, walker: WalkerId, velocity: Vec2) {
        if let Some(slot) = self.agents.find(walker).filter(|_| self.is_for(grid) && velocity.is_finite()) {
            self.drive(slot, |motor, context| motor.carry_on(context, grid, slot, velocity));
        }
    }
}
