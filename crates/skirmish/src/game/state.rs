//! The components that the server replicates.

use super::PlayerName;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;

/// One side of a match, counted from 0. It marks that side's player, units and barricades.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[component(immutable)]
pub struct Seat(pub u8);

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["Red", "Blue", "Yellow", "Violet"][usize::from(self.0) % 4])
    }
}

/// Who commands a seat.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Player {
    /// The server does.
    Bot,
    /// A client does.
    Client(PlayerName),
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bot => f.write_str("bot"),
            Self::Client(name) => name.fmt(f),
        }
    }
}

/// A seat's points: one a second for each beacon that it holds.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score(pub u32);

/// Whole seconds that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seconds(pub u8);

impl Seconds {
    /// A second later, or `None` when the time is up.
    pub(crate) fn later(self) -> Option<Self> {
        (self.0 > 1).then(|| Self(self.0 - 1))
    }
}

/// How far a match has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// No client has joined, so nothing moves.
    Waiting,
    /// The squads stand in their camps.
    Countdown(Seconds),
    /// Orders are taken.
    Playing,
    /// This seat has won, and all stands still until the rematch.
    Won(Seat, Seconds),
}

/// The match. Its entity also has the [`Arena`](super::Arena).
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    /// How far it has come.
    pub stage: Stage,
    /// The score that wins.
    pub target: Score,
}

/// The cell of a beacon, a barricade or a unit.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot(pub UVec2);

/// A unit.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Soldier;

/// What a unit is called on the wire, where an `Entity` would take more room.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Number(pub(crate) u16);

/// The unit that this one is firing at.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Firing(pub Option<Number>);

/// The hits that a unit has taken since it left its camp.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Wounds(pub u8);

/// The turns of a unit's route, ending with its goal. Only its own player is told, and not again as it passes them.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail(pub Vec<UVec2>);

impl Trail {
    /// The turns that are left for a unit at this point.
    pub fn ahead_of(&self, point: Vec2) -> &[UVec2] {
        let miss = |leg: &[UVec2]| {
            let (from, to) = (leg[0].as_vec2(), leg[1].as_vec2());
            point.distance(from) + point.distance(to) - from.distance(to)
        };
        let nearest = self.0.windows(2).map(miss).zip(1..).min_by(|a, b| a.0.total_cmp(&b.0));
        &self.0[nearest.filter(|&(miss, _)| miss < 1.0).map_or(0, |(_, next)| next)..]
    }
}

/// A place to hold.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Beacon {
    /// The seat that has more units there than any other.
    pub holder: Option<Seat>,
}

/// A wall that a player has placed, with the time that it has left.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Barricade(pub Seconds);
