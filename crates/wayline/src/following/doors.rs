//! Waiting before a closed door, or a wall that is to be broken.

use super::progress::Progress;
use crate::{
    Grid, Revision,
    agents::{Effect, MotorView, Notice, Slot},
    grid::Barrier,
};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DoorWait {
    door: Barrier,
    /// Tells each closing of the door from its last.
    closed_on: Option<Revision>,
    since: Duration,
}

impl DoorWait {
    pub(crate) fn door(&self) -> Barrier {
        self.door
    }
}

/// Begins a wait, or goes on with the `known` one. Only the game can open a door, so the wait tries nobody's patience,
/// here or in the queue behind. At a door it has a limit of its own.
pub(crate) fn wait(
    agents: &mut MotorView,
    grid: &Grid,
    slot: Slot,
    door: Barrier,
    known: Option<DoorWait>,
    progress: &mut Progress,
) -> DoorWait {
    let id = if let Barrier::Door(id) = door { Some(id) } else { None };
    let (closed_on, now) = (id.and_then(|id| grid.fixtures.doors.closed_on(id)), agents.clock().now());
    let known = known.filter(|known| (known.door, known.closed_on) == (door, closed_on));
    if agents[slot].has_order() {
        progress.renew_patience(agents.clock());
        match known {
            None => agents.notify(slot, Notice::before(door)),
            Some(known)
                if let Some(id) = id
                    && agents[slot].traits().gives_up_on_door_after(now - known.since) =>
            {
                agents.ask(slot, Effect::GiveUpOnDoor(grid.fixtures.doors.doorway(id).cloned()));
            }
            Some(_) => {}
        }
    }
    known.unwrap_or(DoorWait { door, closed_on, since: now })
}
