//! Who is inside each link, and who waits to come out of one.
//!
//! Entries are checked when they are read, so nothing need strike them out when an order ends.

use super::{
    agent::{Agent, Presence},
    slots::{PerAgent, Slot},
};
use crate::space::Cell;
use std::collections::BTreeMap;

/// A link's entry and its exit.
type Ends = [Cell; 2];

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LinkFiles {
    /// The foremost first.
    files: BTreeMap<Ends, Vec<Slot>>,
    /// By exit.
    emerging: BTreeMap<Cell, (Slot, Ends)>,
}

fn is_taking(agent: &Agent, [entry, exit]: Ends) -> bool {
    agent.cell() == entry && agent.corridor().is_empty() && agent.corridor().next_link_exit() == Some(exit)
}

impl LinkFiles {
    pub(super) fn inside<'a>(&'a self, agents: &'a PerAgent<Agent>, ends: Ends) -> impl Iterator<Item = Slot> + 'a {
        let is_inside =
            move |&slot: &Slot| agents[slot].presence() == Presence::InLink && is_taking(&agents[slot], ends);
        self.files.get(&ends).into_iter().flatten().copied().filter(is_inside)
    }

    pub(super) fn emerging_on(&self, agents: &PerAgent<Agent>, exit: Cell) -> Option<Slot> {
        let &(slot, ends) = self.emerging.get(&exit)?;
        (is_taking(&agents[slot], ends) && !agents[slot].is_frozen()).then_some(slot)
    }

    pub(super) fn enter(&mut self, slot: Slot, ends: Ends) {
        let file = self.files.entry(ends).or_default();
        file.retain(|&other| other != slot);
        file.push(slot);
    }

    pub(super) fn note_emerging(&mut self, slot: Slot, ends: Ends) {
        self.emerging.insert(ends[1], (slot, ends));
    }

    /// Forgets those that have come out. Returns those that are inside a link which they no longer take.
    pub(super) fn prune(&mut self, agents: &PerAgent<Agent>) -> Vec<Slot> {
        self.emerging.retain(|_, (slot, ends)| is_taking(&agents[*slot], *ends));
        self.files.retain(|_, file| {
            file.retain(|&slot| agents[slot].presence() == Presence::InLink);
            !file.is_empty()
        });
        let strays = self
            .files
            .iter()
            .flat_map(|(&ends, file)| file.iter().filter(move |&&slot| !is_taking(&agents[slot], ends)));
        strays.copied().collect()
    }

    pub(super) fn strike(&mut self, slot: Slot, ends: Ends) {
        self.files.get_mut(&ends).into_iter().for_each(|file| file.retain(|&other| other != slot));
    }
}
