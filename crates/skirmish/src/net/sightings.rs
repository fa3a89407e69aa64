//! Where the units are.
//!
//! Replication sends a change on every tick until it is acknowledged, so its traffic grows with delay. A position is
//! soon outdated anyway, so these are sent unreliably, at a rate of their own.

use crate::game::{Number, Place, rules};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub(crate) const TICKS_IN_A_BEAT: u32 = 2;
pub(crate) const BEAT: Duration = rules::TICK.checked_mul(TICKS_IN_A_BEAT).unwrap();
/// So many fit in one packet. A message that takes several is lost with any of them.
const MOST_IN_A_MESSAGE: usize = 250;

/// The count of the times that the server has sent positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Beat(pub(crate) u32);

#[derive(Message, Debug, Serialize, Deserialize)]
pub(crate) struct Sightings {
    pub(crate) beat: Beat,
    /// Each number is counted from the one before, so that most take one byte.
    units: Vec<(u16, Place)>,
}

impl Sightings {
    /// There is always one, by which clients keep time.
    pub(crate) fn pack(beat: Beat, mut units: Vec<(Number, Place)>) -> Vec<Self> {
        units.sort_unstable_by_key(|&(number, _)| number);
        let pack = |units: &[(Number, Place)]| {
            let gaps = units
                .iter()
                .scan(0, |last, &(Number(number), place)| Some((number - std::mem::replace(last, number), place)));
            Self { beat, units: gaps.collect() }
        };
        if units.is_empty() { vec![pack(&[])] } else { units.chunks(MOST_IN_A_MESSAGE).map(pack).collect() }
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = (Number, Place)> {
        self.units.iter().scan(0_u16, |number, &(gap, place)| {
            *number = number.wrapping_add(gap);
            Some((Number(*number), place))
        })
    }
}
