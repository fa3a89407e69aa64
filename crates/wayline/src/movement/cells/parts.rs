//! The parts of movement on cells, and its side of the seam.

use super::{
    motion::Motion,
    occupancy::Occupancy,
    progress::Progress,
    rounds::{Readiness, Rounds},
    sightings::Sightings,
    stepper::Stepper,
    waiting::Waiting,
    walker::Walker,
};
use crate::{
    Grid, Revision,
    agents::{Activity, Agents, Change, Movement, PerAgent, Slot, WalkerState},
    movement::encounters::Appeal,
    space::{Cell, CellSet},
};
use glam::UVec2;
use std::sync::Arc;

/// Agents that the next round of decisions must see to first.
#[derive(Default)]
pub(super) struct Mishaps {
    /// Stuck in mid-step, behind one that cannot move.
    pub(super) stranded: Vec<Slot>,
    /// At their destination, which is another's home.
    pub(super) homeless: Vec<Slot>,
}

pub(super) struct Parts {
    pub(super) steppers: PerAgent<Stepper>,
    pub(super) progress: PerAgent<Progress>,
    pub(super) waiting: PerAgent<Waiting>,
    /// The grid that each corridor was last checked against.
    pub(super) inspected: PerAgent<Revision>,
    pub(super) occupancy: Occupancy,
    pub(super) rounds: Rounds,
    pub(super) sightings: Sightings,
    pub(super) mishaps: Mishaps,
    pub(super) appeals: Vec<Appeal>,
}

impl Parts {
    pub(super) fn new(size: UVec2) -> Self {
        Self {
            steppers: PerAgent::default(),
            progress: PerAgent::default(),
            waiting: PerAgent::default(),
            inspected: PerAgent::default(),
            occupancy: Occupancy::new(size),
            rounds: Rounds::default(),
            sightings: Sightings::default(),
            mishaps: Mishaps::default(),
            appeals: Vec::new(),
        }
    }

    /// Makes a slot's entries those of an agent that has never moved.
    pub(super) fn reset(&mut self, slot: Slot, revision: Revision) {
        self.steppers.put(slot, Stepper::default());
        self.progress.put(slot, Progress::default());
        self.waiting.put(slot, Waiting::default());
        self.inspected.put(slot, revision);
    }

    #[inline(always)]
    pub(super) fn walker<'a>(&'a self, agents: &'a Agents, slot: Slot) -> Walker<'a> {
        Walker {
            agent: &agents[slot],
            stepper: &self.steppers[slot],
            waiting: &self.waiting[slot],
            now: self.rounds.stride(),
        }
    }

    /// Starts to fetch what a tick reads of an agent, so that the waits for several overlap.
    #[inline(always)]
    pub(super) fn touch(&self, agents: &Agents, slot: Slot) {
        agents[slot].touch();
        std::hint::black_box(self.steppers[slot].allowance());
        std::hint::black_box(self.waiting[slot].count());
        if !self.occupancy.is_unused() {
            std::hint::black_box(self.progress[slot].fruitless_steps());
        }
    }

    /// An agent's progress, with any that it has made by coasting.
    #[inline]
    pub(super) fn progress_now(&self, slot: Slot) -> Progress {
        let mut progress = self.progress[slot];
        if self.rounds.coast_left(slot).is_some() {
            progress.note_moving(self.rounds.stride_clock());
        }
        progress
    }

    /// Lets an agent act, from this round on.
    #[inline]
    pub(super) fn wake(&mut self, agents: &mut Agents, slot: Slot) {
        self.rouse(agents, slot);
        let stepper = &mut self.steppers[slot];
        if self.rounds.enlist(slot) {
            stepper.renew_allowance(agents[slot].traits(), agents.clock().delta());
        }
        if !self.rounds.is_running(slot) {
            self.rounds
                .go_on(slot, if stepper.motion().is_standing() { Readiness::Standing } else { Readiness::Moving });
        }
    }
}

impl Movement for Parts {
    /// Turns an agent off any shortcut, to the centre of the cell that it is on.
    fn interrupt(&mut self, agents: &mut Agents, slot: Slot) {
        self.rouse(agents, slot);
        let motion = self.steppers[slot].motion();
        let (Motion::Gliding(glide), Some(shortcut)) = (motion, motion.shortcut()) else { return };
        let from = motion.position(agents.lattice(), agents[slot].cell());
        let under = agents.cell_under(from).ok().filter(|_| glide.done > 1).unwrap_or(shortcut.entered);
        agents[slot].jump_to(under);
        *self.steppers[slot].motion_mut() = Motion::gliding(from, vec![under], None);
    }

    fn note(&mut self, agents: &mut Agents, slot: Slot, change: Change) {
        self.rouse(agents, slot);
        match change {
            Change::Ordered => {
                self.progress[slot].join_queue(agents.clock());
                self.note(agents, slot, Change::Restarted);
            }
            Change::Restarted => {
                self.steppers[slot].set_reported(None);
                self.progress[slot].allow_fresh_starts();
                self.waiting[slot].leave_knot();
                self.waiting[slot].forget();
                self.wake(agents, slot);
            }
            Change::CorridorDropped => self.waiting[slot].forget(),
            Change::Routed { old_cost, old_course } => {
                self.progress[slot].note_route(&agents[slot], old_cost, old_course, agents.clock());
                self.waiting[slot].end();
                self.inspected[slot] = agents.revision();
                self.wake(agents, slot);
            }
            Change::Rehomed(_) => self.progress[slot].set_out(agents.clock()),
            Change::DestinationTaken => self.mishaps.homeless.push(slot),
            Change::Rested => {
                self.waiting[slot].forget();
                self.progress[slot].come_to_rest();
                // One that waited for a route must say that it no longer does.
                if self.rounds.is_idle(slot) && self.steppers[slot].reported() == Some(Activity::Planning) {
                    self.wake(agents, slot);
                }
            }
        }
    }

    #[inline]
    fn own_cell(&self, agents: &Agents, slot: Slot) -> Cell {
        agents[slot].cell()
    }

    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool {
        !grid.ground_for(agents[slot].profile()).is_open(agents[slot].cell())
    }

    #[inline]
    fn is_at_destination(&self, agents: &Agents, slot: Slot) -> bool {
        agents[slot].corridor().is_finished() && self.steppers[slot].motion().is_standing()
    }

    fn cells_to_avoid(&self, agents: &Agents, slot: Slot) -> Option<Arc<CellSet>> {
        let mut cells = self.sightings.of(agents[slot].traits().team())?.clone();
        if agents[slot].is_large() {
            Arc::make_mut(&mut cells).retain(|&cell| self.occupancy.claimant(cell) != Some(slot));
        }
        Some(cells)
    }

    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        self.walker(agents, slot).state(agents.lattice())
    }
}
