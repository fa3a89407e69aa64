//! Tells of each contact once, when it begins.

use crate::agents::{Agents, Slot, WalkerId};
use std::{collections::BTreeMap, time::Duration};

/// A contact that is broken for less than this is still the same one.
const MEMORY: Duration = Duration::from_millis(250);

/// When each walker last touched another or, with `None`, a wall.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Touches(BTreeMap<(WalkerId, Option<WalkerId>), Duration>);

impl Touches {
    pub(super) fn note(&mut self, agents: &mut Agents, touches: Vec<(Slot, Option<Slot>)>) {
        let now = agents.clock().now();
        for (slot, other) in touches {
            if self.0.insert((agents.id(slot), other.map(|other| agents.id(other))), now).is_none() {
                agents.notify_of_bump(slot, other);
            }
        }
        self.0.retain(|_, &mut then| now - then <= MEMORY);
    }
}
