//! When an agent that makes no progress gives up.

use super::progress::Progress;
use crate::agents::{Agents, Effect, MotorView, Purpose, Slot};

#[inline]
pub(crate) fn is_out_of_patience(agents: &Agents, slot: Slot, progress: &Progress) -> bool {
    progress.has_waited(agents[slot].traits().patience(), &agents[slot], agents.clock())
}

/// Whether an agent is out of patience, and no search may yet find it a way.
#[inline]
pub(crate) fn is_hopeless(agents: &Agents, slot: Slot, progress: &Progress) -> bool {
    is_out_of_patience(agents, slot, progress)
        && !matches!(agents[slot].search_purpose(), Some(Purpose::Route | Purpose::WayRound))
}

/// Fails an agent's order as `Blocked`. A follower waits on instead, since its order has no end.
pub(crate) fn give_up(agents: &mut MotorView, slot: Slot, progress: &mut Progress) {
    if agents[slot].has_order() && agents.targets().is_following(slot) {
        progress.note_disturbed(agents.clock());
    } else {
        agents.ask(slot, Effect::GiveUp);
    }
}
