//! The numbers of the game.

use super::{Seconds, Wounds};
use bevy::math::UVec2;
use std::{ops::RangeInclusive, time::Duration};

/// The server simulates and replicates once in this time.
pub const TICK: Duration = Duration::from_millis(50);
/// How many squads a match can have.
pub const SEATS: RangeInclusive<u8> = 2..=4;
/// Units in a squad, unless the host says otherwise.
pub const SQUAD: u8 = 12;
/// The most units in a squad, and so in an order.
pub const LARGEST_SQUAD: u8 = 250;
/// Cells of road a second.
pub const SPEED: f32 = 6.0;
/// A unit fires from within these distances, in cells.
pub const RANGE: RangeInclusive<f32> = 2.0..=5.0;
/// It hits once in this time.
pub const RELOAD: Duration = Duration::from_millis(500);
/// A unit that has taken so many hits starts again from its camp.
pub const ROUT: Wounds = Wounds(12);
/// Units count for a beacon within this many cells of it.
pub const BEACON_RADIUS: f32 = 2.5;
/// How many barricades of one player can stand at a time.
pub const BARRICADES: usize = 3;
/// How long a barricade stands.
pub const BARRICADE_LIFE: Seconds = Seconds(15);
/// The pause before a match.
pub const COUNTDOWN: Seconds = Seconds(3);
/// The pause after it.
pub const RESULT_SHOWN: Seconds = Seconds(6);

/// Whether a unit on this cell counts for that beacon.
pub fn is_at_beacon(cell: UVec2, beacon: UVec2) -> bool {
    cell.as_vec2().distance(beacon.as_vec2()) <= BEACON_RADIUS
}
