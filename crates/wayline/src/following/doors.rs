//! Waiting before a closed door.

use super::progress::Progress;
use crate::{
    FixtureId, Grid, Revision,
    agents::{Effect, MotorView, Notice, Slot},
};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DoorWait {
    door: FixtureId,
    /// Tells each closing of the door from its last.
    closed_on: Option<Revision>,
    since: Duration,
}

impl DoorWait {
    pub(crate) fn door(&self) -> FixtureId {
        self.door
    }
}

/// Begins a wait, or goes on with the `known` one. Only the game can open a door, so the wait tries nobody's patience,
/// here or in the queue behind. It has a limit of its own.
pub(crate) fn wait(
    agents: &mut MotorView,
    grid: &Grid,
    slot: Slot,
    door: FixtureId,
    known: Option<DoorWait>,
    progress: &mut Progress,
) -> DoorWait {
    let (closed_on, now) = (grid.fixtures.doors.closed_on(door), agents.clock().now());
    let known = known.filter(|known| (known.door, known.closed_on) == (door, closed_on));
    if agents[slot].has_order() {
        progress.renew_patience(agents.clock());
        match known {
            None => agents.notify(slot, Notice::AtDoor(door)),
            Some(known) if agents[slot].traits().gives_up_on_door_after(now - known.since) => {
                agents.ask(slot, Effect::GiveUpOnDoor(grid.fixtures.doors.doorway(door).cloned()));
            }
            Some(_) => {}
        }
    }
    known.unwrap_or(DoorWait { door, closed_on, since: now })
}
