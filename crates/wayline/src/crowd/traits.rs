//! What sets one walker apart from another.

use std::time::Duration;

/// Whether a walker takes up room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Team(pub u32);

/// How a walker moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Traits {
    pub(super) speed: f32,
    pub(super) body: Body,
    pub(super) team: Team,
    pub(super) patience: Duration,
}

impl Traits {
    /// The patience of a walker that was given none.
    pub const PATIENCE: Duration = Duration::from_secs(10);

    /// A ghost that walks so many cells of open ground a second. At 0 it keeps its order and cannot be pushed.
    pub fn new(speed: f32) -> Self {
        Self { speed, body: Body::Ghost, team: Team::default(), patience: Self::PATIENCE }
    }

    /// With another body.
    pub fn with_body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// On another team than `Team(0)`.
    pub fn with_team(self, team: Team) -> Self {
        Self { team, ..self }
    }

    /// How long it waits for a way, while neither it nor those it queues behind gain ground, before it gives up.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub(super) fn has_valid_speed(&self) -> bool {
        (0.0..f32::INFINITY).contains(&self.speed)
    }

    /// Whether it cannot move at all.
    pub(super) fn is_frozen(&self) -> bool {
        !(self.speed > 0.0 && self.speed.is_finite())
    }
}
