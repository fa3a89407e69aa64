//! What every substep reads of a round body, apart from where it is.

use super::{
    hull::Hull,
    rank::Rank,
    throw::Throw,
    tuning::{BRAKING, BRISK, CLOSING_RATE, CORNER_RUN_OUT, NEAR_THE_POINT, ON_THE_POINT},
};
use crate::{
    agents::{Agent, Allegiance, Body as Build, Footing, RightOfWay, Slot},
    limits::MAX_FREE_SPEED,
    motors::{Driver, Groups, Steering},
    prefetch::prefetch,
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
    /// In a direction, whose length is a share of its speed, and without slowing for the point that lies that way.
    Along {
        point: Vec2,
        direction: Vec2,
    },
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
            Self::Through(point) | Self::StopOn(point) | Self::Along { point, .. } | Self::Shadow { point, .. } => {
                Some(point)
            }
        }
    }
}

/// Whether others can push a body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Stance {
    #[default]
    Yielding,
    /// It yields too, but is steered directly, and so shoves any that are lighter.
    Shoving,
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

/// Vectors are in the plane. It takes three cache lines, and neighbours read only the first.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C, align(64))]
pub(super) struct Body {
    pub(super) radius: f32,
    pub(super) mass: f32,
    pub(super) velocity: Vec2,
    /// As of the latest substep.
    pub(super) preferred: Vec2,
    pub(super) rank: Rank,
    /// The agent that it catches, follows or gathers round. It makes way for that, and never pushes it.
    pub(super) leader: Option<Slot>,
    pub(super) allegiance: Allegiance,
    pub(super) substeps_left: u32,
    pub(super) right_of_way: RightOfWay,
    pub(super) driver: Driver,
    pub(super) stance: Stance,
    pub(super) footing: Footing,
    pub(super) wall_contact: WallContact,
    pub(super) groups: Groups,

    /// The velocity after contacts are solved. For a body that the caller moves, it is in the end the advice.
    pub(super) desired: Vec2,
    pub(super) aim: Aim,
    /// What avoidance has chosen in place of the preferred velocity.
    pub(super) dodge: Option<Vec2>,
    /// Its top speed on the ground that it is on.
    pub(super) speed: f32,
    pub(super) acceleration: f32,
    pub(super) hull: Option<Box<Hull>>,

    pub(super) throw: Option<Box<Throw>>,
    pub(super) top_speed: f32,
    pub(super) substep: f32,
    pub(super) think_in: f32,
    /// The time that it has been moved for since it last thought.
    pub(super) unthought: f32,
    pub(super) heading: Vec2,
    /// The cell whose centre is nearest, for a body of its size.
    pub(super) cell: Cell,
    /// The cell under it, or an open one beside that.
    pub(super) start: Cell,
}

const _: () = assert!(size_of::<Body>() <= 192 && std::mem::offset_of!(Body, desired) <= 64);

impl Body {
    pub(super) fn fit(&mut self, steering: &Steering, agent: &Agent) {
        let traits = agent.traits();
        (self.mass, self.right_of_way) = (agent.mass(), agent.right_of_way());
        self.hull = steering
            .turn_rate()
            .map(|turn_rate| Box::new(self.hull.as_deref().copied().unwrap_or_default().with_turn_rate(turn_rate)));
        self.radius = steering.radius();
        self.top_speed = if traits.is_frozen() { 0.0 } else { traits.speed().min(MAX_FREE_SPEED) };
        self.speed = self.top_speed;
        // One that is paused keeps the means to brake.
        if !traits.is_frozen() || self.acceleration == 0.0 {
            self.acceleration = steering.acceleration(self.top_speed);
        }
        self.driver = steering.driver();
        self.stance = if traits.body() == Build::Firm || traits.is_frozen() { Stance::Firm } else { Stance::Yielding };
        self.allegiance = traits.allegiance();
        self.groups = steering.groups();
    }

    /// Starts to fetch what its neighbours read.
    #[inline(always)]
    pub(super) fn prefetch_outside(&self) {
        prefetch(&self.radius);
    }

    #[inline]
    pub(super) fn pass_substep(&mut self) {
        self.think_in = (self.think_in - self.substep).max(0.0);
        self.unthought += self.substep;
    }

    #[inline]
    pub(super) fn yields_to(&self, other: &Self) -> bool {
        self.stance != Stance::Firm
            && self.allegiance.is_friendly_with(other.allegiance)
            && !other.right_of_way.is_outweighed_by(self.mass)
            && !self.footing.holds_against(self.right_of_way, other.right_of_way, other.mass)
    }

    /// Whether it pushes another out of its way by mass alone, whatever their teams.
    #[inline]
    pub(super) fn shoves(&self, other: &Self) -> bool {
        self.stance == Stance::Shoving && self.mass > other.mass && other.can_be_moved()
    }

    #[inline]
    pub(super) fn can_be_moved(&self) -> bool {
        self.stance != Stance::Firm && self.driver == Driver::Crowd
    }

    /// Its velocity or, if the caller moves it, the advice.
    #[inline]
    pub(super) fn motion(&self) -> Vec2 {
        if self.driver == Driver::Crowd { self.velocity } else { self.desired }
    }

    /// How fast it would go on if nothing held it back. A thrown body that is wedged may come free at any moment.
    #[inline]
    pub(super) fn free_speed(&self) -> f32 {
        self.throw.as_ref().map_or(self.velocity.length(), |throw| throw.blow.length() + throw.walk.length())
    }

    pub(super) fn stop(&mut self) {
        (self.velocity, self.desired, self.throw) = (Vec2::ZERO, Vec2::ZERO, None);
    }

    /// Whether nothing moves or turns it.
    pub(super) fn is_still(&self) -> bool {
        self.velocity == Vec2::ZERO
            && self.desired == Vec2::ZERO
            && self.throw.is_none()
            && self.hull.as_ref().is_none_or(|hull| !hull.has_bearing())
    }

    /// A time that was tuned for a brisk body.
    #[inline]
    pub(super) fn paced(&self, seconds: f32) -> f32 {
        seconds * (BRISK / self.speed.max(0.01)).max(self.hull.as_ref().map_or(1.0, |hull| hull.pace()))
    }

    /// How far ahead its aim must be for it to keep its speed, and to turn gently.
    pub(super) fn room_to_manoeuvre(&self) -> f32 {
        let to_stop = self.speed * self.speed / (2.0 * BRAKING * self.acceleration);
        to_stop + self.hull.as_ref().map_or(0.0, |hull| hull.arc_at(self.speed))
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
            Aim::Along { direction, .. } => direction * self.speed,
            Aim::StopOn(_) if self.driver == Driver::Caller => {
                toward * to_stop_in(distance).min(distance * CLOSING_RATE)
            }
            Aim::StopOn(_) => toward * to_stop_in(distance).min(distance / self.substep),
            _ => toward * to_stop_in(distance + CORNER_RUN_OUT).min(distance / self.substep),
        }
    }
}
