//! What every substep reads of a round body, apart from where it is.

use super::{
    rank::Rank,
    tuning::{BRAKING, BRISK, CLOSING_RATE, CORNER_RUN_OUT, NEAR_THE_POINT, ON_THE_POINT},
};
use crate::{
    agents::{Body as Build, Slot, Team, Traits},
    limits::MAX_FREE_SPEED,
    motors::{Driver, Groups, Steering},
    space::Cell,
};
use glam::Vec2;

/// Where a body would go if it were alone.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Aim {
    #[default]
    Nowhere,
    Through(Vec2),
    StopOn(Vec2),
    /// To this distance from a point that moves.
    Shadow {
        point: Vec2,
        velocity: Vec2,
        range: f32,
    },
}

impl Aim {
    pub(super) fn point(self) -> Option<Vec2> {
        match self {
            Self::Nowhere => None,
            Self::Through(point) | Self::StopOn(point) | Self::Shadow { point, .. } => Some(point),
        }
    }
}

/// Whether others can push a body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Stance {
    #[default]
    Yielding,
    Firm,
}

/// How it stands to the walls.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum WallContact {
    #[default]
    Open,
    /// It is inside one. It walks out, and its soft walls do not stop it meanwhile.
    InWall,
    /// It is idle between walls that are too near together, and has stopped trying to part from them.
    Wedged,
}

/// Vectors are in the plane.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Body {
    pub(super) radius: f32,
    pub(super) top_speed: f32,
    /// Its top speed on the ground that it is on.
    pub(super) speed: f32,
    pub(super) acceleration: f32,
    pub(super) driver: Driver,
    pub(super) stance: Stance,
    pub(super) team: Team,
    /// The agent that it catches or follows. It makes way for that, and never pushes it.
    pub(super) leader: Option<Slot>,
    pub(super) groups: Groups,
    pub(super) wall_contact: WallContact,
    pub(super) rank: Rank,
    pub(super) aim: Aim,
    /// What avoidance has chosen in place of the preferred velocity.
    pub(super) dodge: Option<Vec2>,
    /// As of the latest substep.
    pub(super) preferred: Vec2,
    /// What contacts leave of the wish, and for the caller's body in the end the advice.
    pub(super) desired: Vec2,
    pub(super) velocity: Vec2,
    pub(super) heading: Vec2,
    /// The cell whose centre is nearest, for a body of its size.
    pub(super) cell: Cell,
    /// The cell under it, or an open one beside that.
    pub(super) start: Cell,
    pub(super) substep: f32,
    pub(super) substeps_left: u32,
    pub(super) think_in: f32,
    /// The time that it has been moved for since it last thought.
    pub(super) unthought: f32,
}

impl Body {
    pub(super) fn fit(&mut self, steering: &Steering, traits: &Traits) {
        self.radius = steering.radius();
        self.top_speed = if traits.is_frozen() { 0.0 } else { traits.speed().min(MAX_FREE_SPEED) };
        self.speed = self.top_speed;
        // It still brakes after a blow as it did.
        if !traits.is_frozen() || self.acceleration == 0.0 {
            self.acceleration = steering.acceleration(self.top_speed);
        }
        self.driver = steering.driver();
        self.stance = if traits.body() == Build::Firm || traits.is_frozen() { Stance::Firm } else { Stance::Yielding };
        self.team = traits.team();
        self.groups = steering.groups();
    }

    #[inline]
    pub(super) fn pass_substep(&mut self) {
        self.think_in = (self.think_in - self.substep).max(0.0);
        self.unthought += self.substep;
    }

    #[inline]
    pub(super) fn yields_to(&self, other: &Self) -> bool {
        self.stance == Stance::Yielding && self.team == other.team
    }

    /// A time that was tuned for a brisk body.
    #[inline]
    pub(super) fn paced(&self, seconds: f32) -> f32 {
        seconds * (BRISK / self.speed.max(0.01)).max(1.0)
    }

    /// Where its route leads. It crosses a ledge only toward that.
    #[inline]
    pub(super) fn bound_for(&self) -> Option<Vec2> {
        self.aim.point()
    }

    /// How near to a point it must be to be on it.
    #[inline]
    pub(super) fn tolerance(&self) -> f32 {
        if self.driver == Driver::Crowd { ON_THE_POINT } else { NEAR_THE_POINT }
    }

    #[inline]
    pub(super) fn preferred_at(&self, position: Vec2) -> Vec2 {
        let Some(point) = self.aim.point() else { return Vec2::ZERO };
        let distance = position.distance(point);
        let toward = (point - position) / distance.max(f32::MIN_POSITIVE);
        let to_stop_in = |room: f32| (2.0 * BRAKING * self.acceleration * room).sqrt().min(self.speed);
        match self.aim {
            Aim::Shadow { velocity, range, .. } => {
                let room = (distance - range).max(0.0);
                // Inside the range it drops back, rather than tread on the target's heels.
                let escort = velocity * (distance / range.max(ON_THE_POINT)).min(1.0);
                let closing = to_stop_in(room).min(room * 2.0 * CLOSING_RATE);
                // Closing in comes first, so from afar it heads for the target and does not copy its moves.
                let spare = (self.speed * self.speed - closing * closing).max(0.0).sqrt();
                (escort.clamp_length_max(spare) + toward * closing).clamp_length_max(self.speed)
            }
            Aim::StopOn(_) if self.driver == Driver::Caller => {
                toward * to_stop_in(distance).min(distance * CLOSING_RATE)
            }
            Aim::StopOn(_) => toward * to_stop_in(distance).min(distance / self.substep),
            _ => toward * to_stop_in(distance + CORNER_RUN_OUT).min(distance / self.substep),
        }
    }
}
