//! Finds room for solid agents that have been set down on top of others.
//!
//! Invariant: an agent whose presence is `Pending` is on one of the two lists of its motor's [`Newcomers`].

use crate::{
    Profile, Work,
    agents::{Agents, Body, Effect, MotorView, Presence, Slot},
    space::{Cell, Dirs, Vacancies},
};
use std::collections::BTreeMap;

/// For one tick: some thousands that appear in a heap. The rest wait for the next tick.
const BUDGET: Work = Work(250_000);
/// Agents that found no room look again every so many ticks.
const RETRY_TICKS: u64 = 32;

/// A motor's side of finding room.
pub(crate) trait Placer {
    fn agents(&self) -> &Agents;

    /// The cell that a newcomer would set out from. `None` if it is not to be moved now.
    fn origin(&self, slot: Slot) -> Option<Cell>;

    fn exits(&self, slot: Slot, cell: Cell) -> Dirs;

    fn has_room(&self, slot: Slot, cell: Cell) -> bool;

    /// Has a newcomer walk through these cells, last first, whoever is on them.
    fn send(&mut self, slot: Slot, way: Vec<Cell>);
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Newcomers {
    waiting: Vec<Slot>,
    crowded_out: Vec<Slot>,
}

impl Newcomers {
    /// Starts an agent again from a cell. If it is solid, it must wait for room there.
    pub(crate) fn enter(&mut self, agents: &mut MotorView, slot: Slot, cell: Cell) {
        agents.jump_to(slot, cell);
        if agents[slot].traits().body() != Body::Ghost {
            agents.set_presence(slot, Presence::Pending);
            self.waiting.push(slot);
        }
        agents.ask(slot, Effect::Restart);
    }

    /// The agents to look at in this tick, of those that the motor still has.
    pub(crate) fn due(&mut self, agents: &Agents, is_own: impl Fn(Slot) -> bool) -> &[Slot] {
        if agents.clock().tick().is_multiple_of(RETRY_TICKS) {
            self.waiting.append(&mut self.crowded_out);
        }
        self.waiting.sort_unstable();
        self.waiting.dedup();
        self.waiting.retain(|&slot| is_own(slot) && agents[slot].presence() == Presence::Pending);
        &self.waiting
    }

    /// Sends each of those that is not solid yet to the nearest cell that has room.
    pub(crate) fn find_room(&mut self, placer: &mut impl Placer) {
        let (mut vacancies, mut budget) = (BTreeMap::<Profile, Vacancies>::new(), BUDGET);
        self.waiting.retain(|&slot| {
            let (agent, lattice) = (&placer.agents()[slot], placer.agents().lattice());
            if agent.presence() != Presence::Pending {
                return false;
            }
            let Some(origin) = placer.origin(slot).filter(|_| !budget.is_spent()) else { return true };
            let vacancies = vacancies.entry(agent.profile().clone()).or_default();
            let (exits, has_room) = (|cell| placer.exits(slot, cell), |cell| placer.has_room(slot, cell));
            let Some(way) = vacancies.way_back(lattice, origin, exits, has_room, &mut budget) else {
                self.crowded_out.push(slot);
                return false;
            };
            placer.send(slot, way);
            true
        });
    }
}
