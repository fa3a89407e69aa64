//! When an eye must look again.

use bevy::prelude::*;
use wayline::{Overlay, Revision};

/// An eye that has not moved looks again this often, if the grid has changed.
const TICKS_BETWEEN_LOOKS: u8 = 16;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Look {
    pub(super) overlay: Overlay,
    pub(super) eye: UVec2,
    pub(super) range: f32,
}

#[derive(Component, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LastLook {
    seen: Option<(Look, Revision)>,
    ticks_since: u8,
}

impl LastLook {
    /// Returns whether it is time for another.
    pub(super) fn renew(&mut self, look: Look, now: Revision) -> bool {
        self.ticks_since = self.ticks_since.saturating_add(1);
        let holds = self.seen.is_some_and(|(last, then)| {
            last == look && then.is_same_grid(now) && (then == now || self.ticks_since < TICKS_BETWEEN_LOOKS)
        });
        if !holds {
            *self = Self { seen: Some((look, now)), ticks_since: 0 };
        }
        !holds
    }
}
