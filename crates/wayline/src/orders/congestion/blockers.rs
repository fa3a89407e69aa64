//! Where agents stand that will not make way for some others.
//!
//! An entry may be as old as the last survey of its agent, so each is checked when it is read.

use crate::{
    agents::{Agent, Agents, Allegiance, Body, RightOfWay, Slot},
    motors::Motors,
    space::{Cell, CellMap},
};
use rustc_hash::FxHashMap;

/// Whose the solid agents are.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Teams {
    #[default]
    None,
    One(Allegiance),
    Several,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Blockers {
    owners: CellMap<Slot>,
    /// The cell that each stood on, and those that it kept others off.
    places: FxHashMap<Slot, (Cell, Vec<Cell>)>,
    teams: Teams,
    /// Of all solid agents so far.
    lightest: RightOfWay,
}

fn stands(agent: &Agent) -> bool {
    agent.needs_reserved_goal() && (agent.is_frozen() || agent.is_at_rest())
}

impl Blockers {
    pub(super) fn survey(&mut self, agents: &Agents, motors: &Motors, slot: Slot) {
        let agent = &agents[slot];
        if agent.is_solid() && self.teams != Teams::One(agent.traits().allegiance()) {
            self.teams =
                if self.teams == Teams::None { Teams::One(agent.traits().allegiance()) } else { Teams::Several };
        }
        for cell in self.places.remove(&slot).into_iter().flat_map(|(_, cells)| cells) {
            if self.owners.get(&cell) == Some(&slot) {
                self.owners.remove(&cell);
            }
        }
        if agent.is_solid() {
            self.lightest = self.lightest.max(agent.right_of_way());
        }
        let may_block = self.teams == Teams::Several
            || self.lightest.is_outweighed_by(agent.mass())
            || agent.holds_its_place()
            || agent.is_frozen()
            || agent.traits().body() == Body::Firm;
        if may_block && stands(agent) {
            let cells = motors.of(agents, slot).cells_barred_by(agents, slot);
            self.owners.extend(cells.iter().map(|&cell| (cell, slot)));
            self.places.insert(slot, (agent.cell(), cells));
        }
    }

    /// Whether an agent that stood on a cell would overlap one that will not make way for it.
    #[inline]
    pub(super) fn bar(&self, agents: &Agents, slot: Slot, cell: Cell) -> bool {
        let bars = |&other: &Slot| {
            let theirs = &agents[other];
            other != slot
                && stands(theirs)
                && !theirs.makes_way_for(&agents[slot])
                && self.places.get(&other).is_some_and(|&(stood_on, _)| stood_on == theirs.cell())
        };
        !self.owners.is_empty()
            && agents[slot]
                .extent()
                .cells(cell, agents.lattice().size)
                .any(|under| self.owners.get(&under).is_some_and(bars))
    }
}
