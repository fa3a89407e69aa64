//! What sets one walker apart from another.

use crate::{
    PathError,
    limits::{MAX_MASS, MIN_MASS},
};
use std::time::Duration;

/// Whether an agent takes up room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Body {
    /// The agent passes through other agents.
    #[default]
    Ghost,
    /// The agent never overlaps another solid agent, and makes way for its team.
    Solid,
    /// The agent is solid, and makes way for nobody.
    Firm,
}

/// The number of an agent's team. Solid agents make way only for their own team and its allies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team(pub u32);

/// A bit mask of the alliances that an agent is in. Agents that share an alliance make way for each other, whatever
/// their teams.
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

/// Where an agent stands in a [`Formation`](crate::crowd::Formation). Lower ranks stand in front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FormationRank(pub u8);

/// The lines that an agent follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Gait {
    /// From centre to centre.
    #[default]
    CellByCell,
    /// Straight across ground of equal weight, well clear of walls. Only an agent with `Body::Ghost` can move like
    /// this.
    AnyAngle,
}

/// What an idle agent does when it finds itself inside a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum InWall {
    /// It walks out to the nearest free ground.
    #[default]
    Leaves,
    /// It stays in the wall. Use this for an agent that is itself an obstacle.
    Stays,
}

/// How an agent that moves freely ends an order to go to a cell or a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Finish {
    /// It brakes, and arrives when it stands on the point.
    #[default]
    Stops,
    /// It arrives at full speed, just before the point, so that it rounds the corner into its next order. If it gets no
    /// next order, it stops on the point.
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

/// How an agent moves.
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
    /// The default for `with_patience`.
    pub const PATIENCE: Duration = Duration::from_secs(10);

    /// An agent that walks at `speed` cells per second over open ground, and passes through other agents
    /// (`Body::Ghost`). At a speed of 0 it keeps its order and cannot be pushed.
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

    /// Sets the speed over open ground, in cells per second.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets whether the agent takes up room. The default is `Body::Ghost`.
    pub fn with_body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// Sets which lines the agent follows. The default is `Gait::CellByCell`.
    pub fn with_gait(self, gait: Gait) -> Self {
        Self { gait, ..self }
    }

    /// Sets what the agent does when it is idle inside a wall. The default is `InWall::Leaves`.
    pub fn with_in_wall(self, in_wall: InWall) -> Self {
        Self { in_wall, ..self }
    }

    /// Sets the agent's team. The default is `Team(0)`.
    pub fn with_team(self, team: Team) -> Self {
        Self { allegiance: Allegiance { team, ..self.allegiance }, ..self }
    }

    /// Sets the alliances that the agent is in. By default it is in none.
    pub fn with_alliances(self, alliances: Alliances) -> Self {
        Self { allegiance: Allegiance { alliances, ..self.allegiance }, ..self }
    }

    /// Sets the agent's rank in a formation. It stands behind agents of a lower rank.
    pub fn with_formation_rank(self, formation_rank: FormationRank) -> Self {
        Self { formation_rank, ..self }
    }

    pub(crate) fn formation_rank(&self) -> FormationRank {
        self.formation_rank
    }

    /// Sets how long the agent waits for a way through before its order fails as `Blocked`. The default is ten seconds.
    /// Time does not count while the agent, or the queue ahead of it, makes progress.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience: patience.as_millis().try_into().unwrap_or(u32::MAX), ..self }
    }

    /// Sets how long the agent waits at a closed door. After that time it goes round the door, or its order fails as
    /// `Blocked`. By default it waits for ever.
    pub fn with_door_patience(self, patience: Duration) -> Self {
        Self { door_patience: patience.as_secs_f32(), ..self }
    }

    /// Sets whether an agent that moves freely brakes at the end of an order. The default is `Finish::Stops`.
    pub fn with_finish(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }

    /// Sets the agent's mass. Of two agents, the heavier has right of way and is pushed less.
    ///
    /// By default, an agent of one cell, or a round body of [`WALKER_RADIUS`](crate::crowd::WALKER_RADIUS), has a mass
    /// of 1. Other agents have a mass in proportion to their area. If `mass` is out of bounds, the agent keeps its
    /// default mass, and its orders fail as `InvalidMass`.
    pub fn with_mass(self, mass: f32) -> Self {
        if (MIN_MASS..=MAX_MASS).contains(&mass) {
            Self { mass_given: MassGiven::Valid, mass, ..self }
        } else {
            Self { mass_given: MassGiven::Invalid, mass: 1.0, ..self }
        }
    }

    /// Fails as `InvalidMass` if `with_mass` was given a mass that is out of bounds.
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
