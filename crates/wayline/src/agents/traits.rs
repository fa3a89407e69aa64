//! What sets one walker apart from another.

use crate::PathError;
use std::time::Duration;

/// Whether a walker takes up room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Body {
    /// It passes through others.
    #[default]
    Ghost,
    /// It never overlaps another solid walker, and makes way for its team.
    Solid,
    /// Solid, and makes way for nobody.
    Firm,
}

/// Solid walkers make way only for their own team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team(pub u32);

/// The lines that a walker follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Gait {
    /// From centre to centre.
    #[default]
    CellByCell,
    /// Straight across even ground, well clear of walls. Only ghosts can.
    AnyAngle,
}

/// What an idle walker does when it finds itself inside a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum InWall {
    /// It walks out to the nearest free ground.
    #[default]
    Leaves,
    /// It stays, as one that is an obstacle itself must.
    Stays,
}

/// Which squeezes between two walls an agent fits through.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Girth {
    /// All that the grid's moves allow.
    #[default]
    Nil,
    /// Only those between hexagons.
    Slim,
    Stout,
}

/// Where an agent walks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Lines {
    Any,
    #[default]
    BetweenCentres,
}

/// Whether a solid agent keeps an ordinary one off the cell that it rests on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Room {
    #[default]
    Own,
    Shared,
}

/// What orders and planning must know of the shape of an agent.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Outline {
    pub(crate) girth: Girth,
    pub(crate) lines: Lines,
    pub(crate) room: Room,
}

/// How a walker moves.
///
/// ```
/// # use wayline::crowd::*;
/// let guard = Traits::new(4.0).with_body(Body::Firm).with_team(Team(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Traits {
    speed: f32,
    body: Body,
    gait: Gait,
    in_wall: InWall,
    team: Team,
    patience: Duration,
    /// In seconds, which keeps an agent within two cache lines.
    door_patience: f32,
}

impl Traits {
    /// The patience of a walker that was given none.
    pub const PATIENCE: Duration = Duration::from_secs(10);

    /// A ghost that walks so many cells of open ground a second. At 0 it keeps its order and cannot be pushed.
    pub fn new(speed: f32) -> Self {
        Self {
            speed,
            body: Body::Ghost,
            gait: Gait::CellByCell,
            in_wall: InWall::Leaves,
            team: Team::default(),
            patience: Self::PATIENCE,
            door_patience: f32::INFINITY,
        }
    }

    /// With another speed.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// With another body.
    pub fn with_body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// With another gait.
    pub fn with_gait(self, gait: Gait) -> Self {
        Self { gait, ..self }
    }

    /// With another answer to being inside a wall.
    pub fn with_in_wall(self, in_wall: InWall) -> Self {
        Self { in_wall, ..self }
    }

    /// On another team than `Team(0)`.
    pub fn with_team(self, team: Team) -> Self {
        Self { team, ..self }
    }

    /// How long it waits for a way, while neither it nor those it queues behind gain ground, before it gives up.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// How long it waits before a closed door, after which it goes round or fails as `Blocked`. For ever, unless set.
    pub fn with_door_patience(self, patience: Duration) -> Self {
        Self { door_patience: patience.as_secs_f32(), ..self }
    }

    pub(crate) fn in_wall(&self) -> InWall {
        self.in_wall
    }

    /// In seconds.
    pub(crate) fn door_patience(&self) -> f32 {
        self.door_patience
    }

    pub(crate) fn gives_up_on_door_after(&self, waited: Duration) -> bool {
        waited.as_secs_f32() >= self.door_patience
    }

    #[inline]
    pub(crate) fn speed(&self) -> f32 {
        self.speed
    }

    #[inline]
    pub(crate) fn body(&self) -> Body {
        self.body
    }

    #[inline]
    pub(crate) fn gait(&self) -> Gait {
        self.gait
    }

    #[inline]
    pub(crate) fn team(&self) -> Team {
        self.team
    }

    #[inline]
    pub(crate) fn patience(&self) -> Duration {
        self.patience
    }

    pub(crate) fn check_speed(&self) -> Result<(), PathError> {
        (0.0..f32::INFINITY).contains(&self.speed).then_some(()).ok_or(PathError::InvalidSpeed)
    }

    /// Whether it cannot move at all.
    #[inline]
    pub(crate) fn is_frozen(&self) -> bool {
        !(self.speed > 0.0 && self.speed.is_finite())
    }
}
