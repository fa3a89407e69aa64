//! Gives a cell that many want to the agent that has been asking for it the longest.
//!
//! An agent that finds its goal taken arrives `Short`, and a game then often asks again. Without a list, the nearest
//! would win each time.

use crate::{
    Reach,
    agents::{Agents, Slot, WalkerId},
    space::Cell,
};
use std::{collections::BTreeMap, time::Duration};

/// One that has been idle for so long without asking again has lost its turn.
const LAPSE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Own,
    Anothers,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Entry {
    goal: Cell,
    number: u64,
    /// When it last asked, or was still on its way.
    asked_at: Duration,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct WaitingLists {
    entries: BTreeMap<WalkerId, Entry>,
    lists: BTreeMap<(Cell, u64), WalkerId>,
    issued: u64,
}

impl WaitingLists {
    /// For an agent that asks again for a goal that another kept it from.
    pub(super) fn ask(&mut self, agents: &Agents, slot: Slot, goal: Cell) -> Turn {
        let (walker, asked_at) = (agents.id(slot), agents.clock().now());
        self.issued += 1;
        let has_asked_before = self.entries.contains_key(&walker);
        let entry = self.entries.entry(walker).or_insert(Entry { goal, number: self.issued, asked_at });
        entry.asked_at = asked_at;
        // A free goal is not kept for one that may never ask again.
        if has_asked_before {
            self.lists.insert((entry.goal, entry.number), walker);
        }
        let has_others_ahead = self.lists.range((goal, 0)..(goal, entry.number)).next().is_some();
        if has_others_ahead || agents.is_reserved_by_other(slot, goal) {
            return Turn::Anothers;
        }
        // It keeps its number, in case the crowd stops it short.
        self.lists.remove(&(entry.goal, entry.number));
        Turn::Own
    }

    /// The goal that an agent is waiting for, at rest.
    pub(super) fn goal_of(&self, agents: &Agents, slot: Slot) -> Option<Cell> {
        let entry = self.entries.get(&agents.id(slot))?;
        let is_listed = self.lists.contains_key(&(entry.goal, entry.number));
        let has_stopped_short = agents.fulfilled(slot)?.reach() == Reach::Short;
        (is_listed && has_stopped_short).then_some(entry.goal)
    }

    pub(super) fn leave(&mut self, walker: WalkerId) {
        if let Some(entry) = self.entries.remove(&walker) {
            self.lists.remove(&(entry.goal, entry.number));
        }
    }

    pub(super) fn strike_lapsed(&mut self, agents: &Agents) {
        let now = agents.clock().now();
        self.entries.retain(|&walker, entry| {
            let slot = agents.find(walker);
            if slot.is_some_and(|slot| agents[slot].has_order() && !agents[slot].is_frozen()) {
                entry.asked_at = now;
            }
            let stays = slot.is_some() && now - entry.asked_at < LAPSE;
            if !stays {
                self.lists.remove(&(entry.goal, entry.number));
            }
            stays
        });
    }
}
