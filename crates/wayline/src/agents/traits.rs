//! What sets one walker apart from another.

use crate::{
    PathError,
    limits::{MAX_MASS, MIN_MASS},
};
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

/// Solid walkers make way only for their own team and its allies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team(pub u32);

/// The alliances that a walker is in, one for each bit. Walkers that share one make way for each other, whatever their
/// teams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Alliances(pub u32);

/// Whom a walker is friends with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Allegiance {
    team: Team,
    alliances: Alliances,
}

impl Allegiance {
    #[inline]
    pub(crate) fn is_friendly_with(self, other: Self) -> bool {
        self.team == other.team || self.alliances.0 & other.alliances.0 != 0
    }
}

/// Where a walker stands in a [`Formation`](crate::crowd::Formation). The lower stand in front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FormationRank(pub u8);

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

/// How a walker that moves freely ends its way to a cell or a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Finish {
    /// It brakes, and arrives when it stands on the point.
    #[default]
    Stops,
    /// It arrives at full speed, just short of the point, so that its next order rounds the corner. Without one, it
    /// stops on the point.
    RollsOn,
}

/// Whether the caller gave a mass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum MassGiven {
    No,
    Valid,
    Invalid,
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
    allegiance: Allegiance,
    formation_rank: FormationRank,
    finish: Finish,
    mass_given: MassGiven,
    mass: f32,
    /// In milliseconds and in seconds, which keeps an agent within two cache lines.
    patience: u32,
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
            allegiance: Allegiance::default(),
            formation_rank: FormationRank::default(),
            finish: Finish::Stops,
            mass_given: MassGiven::No,
            mass: 1.0,
            patience: Self::PATIENCE.as_millis() as u32,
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
        Self { allegiance: Allegiance { team, ..self.allegiance }, ..self }
    }

    /// In some alliances.
    pub fn with_alliances(self, alliances: Alliances) -> Self {
        Self { allegiance: Allegiance { alliances, ..self.allegiance }, ..self }
    }

    /// Behind those of a lower rank, in a formation.
    pub fn with_formation_rank(self, formation_rank: FormationRank) -> Self {
        Self { formation_rank, ..self }
    }

    pub(crate) fn formation_rank(&self) -> FormationRank {
        self.formation_rank
    }

    /// How long it waits for a way, while neither it nor those it queues behind gain ground, before it gives up.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience: patience.as_millis().try_into().unwrap_or(u32::MAX), ..self }
    }

    /// How long it waits before a closed door, after which it goes round or fails as `Blocked`. For ever, unless set.
    pub fn with_door_patience(self, patience: Duration) -> Self {
        Self { door_patience: patience.as_secs_f32(), ..self }
    }

    /// With another way to end its orders.
    pub fn with_finish(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }

    /// With a mass. The heavier has right of way, and is pushed less. By default a walker of one cell, or a body of
    /// [`WALKER_RADIUS`](crate::crowd::WALKER_RADIUS), has 1, and others go by their area. With a mass that is out of
    /// bounds it keeps that default, and its orders fail as `InvalidMass`.
    pub fn with_mass(self, mass: f32) -> Self {
        if (MIN_MASS..=MAX_MASS).contains(&mass) {
            Self { mass_given: MassGiven::Valid, mass, ..self }
        } else {
            Self { mass_given: MassGiven::Invalid, mass: 1.0, ..self }
        }
    }

    /// Whether its mass is within bounds.
    pub fn check_mass(&self) -> Result<(), PathError> {
        if self.mass_given == MassGiven::Invalid { Err(PathError::InvalidMass) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn mass(&self) -> Option<f32> {
        (self.mass_given == MassGiven::Valid).then_some(self.mass)
    }

    pub(crate) fn finish(&self) -> Finish {
        self.finish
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
    pub(crate) fn allegiance(&self) -> Allegiance {
        self.allegiance
    }

    #[inline]
    pub(crate) fn patience(&self) -> Duration {
        if self.patience == u32::MAX { Duration::MAX } else { Duration::from_millis(self.patience.into()) }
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
