//! The state of all agents on cells.

use super::{
    motion::Motion,
    occupancy::Occupancy,
    sightings::Sightings,
    stepper::Stepper,
    substeps::{Readiness, Substeps},
    trip::Trip,
    waiting::Waiting,
    walker::Walker,
};
use crate::{
    agents::{Activity, Agents, MotorView, PerAgent, Slot},
    following::progress::Progress,
    motors::{Change, encounters::YieldRequest},
    prefetch::prefetch,
};
use glam::UVec2;

/// Agents that the next substep of decisions must see to first.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mishaps {
    /// Stuck in mid-step, behind one that cannot move.
    pub(super) stranded: Vec<Slot>,
    /// At their destination, which is another's reserved goal.
    pub(super) displaced: Vec<Slot>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct CellStore {
    pub(super) steppers: PerAgent<Stepper>,
    pub(super) trips: PerAgent<Trip>,
    pub(super) waiting: PerAgent<Waiting>,

    pub(super) occupancy: Occupancy,
    pub(super) substeps: Substeps,
    pub(super) sightings: Sightings,
    pub(super) mishaps: Mishaps,
    pub(super) yield_requests: Vec<YieldRequest>,
}

impl CellStore {
    pub(super) fn new(size: UVec2) -> Self {
        Self {
            steppers: PerAgent::default(),
            trips: PerAgent::default(),
            waiting: PerAgent::default(),

            occupancy: Occupancy::new(size),
            substeps: Substeps::default(),
            sightings: Sightings::default(),
            mishaps: Mishaps::default(),
            yield_requests: Vec::new(),
        }
    }

    /// Makes a slot's entries those of an agent that has never moved.
    pub(super) fn reset(&mut self, slot: Slot) {
        self.steppers.put(slot, Stepper::default());
        self.trips.put(slot, Trip::default());
        self.trips[slot].come_to_rest();
        self.waiting.put(slot, Waiting::default());
    }

    #[inline(always)]
    pub(super) fn walker<'a>(&'a self, agents: &'a Agents, slot: Slot) -> Walker<'a> {
        Walker {
            agent: &agents[slot],
            stepper: &self.steppers[slot],
            waiting: &self.waiting[slot],
            now: self.substeps.stride(),
        }
    }

    /// Starts to fetch what a tick reads of an agent.
    #[inline(always)]
    pub(super) fn prefetch(&self, agents: &Agents, slot: Slot) {
        self.prefetch_walker(agents, slot);
        self.substeps.prefetch(slot);
        if !self.occupancy.is_unused() {
            prefetch(&self.trips[slot]);
        }
    }

    /// Starts to fetch what others read of an agent.
    #[inline(always)]
    pub(super) fn prefetch_walker(&self, agents: &Agents, slot: Slot) {
        agents.prefetch(slot);
        prefetch(&self.steppers[slot]);
        prefetch(&self.waiting[slot]);
    }

    /// An agent's progress, with any that it has made by dead reckoning.
    #[inline]
    pub(super) fn progress_now(&self, slot: Slot) -> Progress {
        let mut trip = self.trips[slot];
        if self.substeps.reckoning_left(slot).is_some() {
            trip.note_moving(self.substeps.stride_clock());
        }
        trip.progress
    }

    /// Lets an agent act, from this substep on.
    #[inline]
    pub(super) fn wake(&mut self, agents: &mut MotorView, slot: Slot) {
        self.rouse(agents, slot);
        let stepper = &mut self.steppers[slot];
        if self.substeps.enlist(slot) {
            stepper.renew_allowance(agents[slot].traits(), agents.clock().delta());
        }
        if !self.substeps.is_running(slot) {
            self.substeps
                .go_on(slot, if stepper.motion().is_standing() { Readiness::Standing } else { Readiness::Moving });
        }
    }

    /// Turns an agent off any shortcut, to the centre of the cell that it is on.
    pub(super) fn interrupt(&mut self, agents: &mut MotorView, slot: Slot) {
        self.rouse(agents, slot);
        let motion = self.steppers[slot].motion();
        let (Motion::Gliding(glide), Some(shortcut)) = (motion, motion.shortcut()) else { return };
        let from = motion.position(agents.lattice(), agents[slot].cell());
        let under = agents.cell_under(from).ok().filter(|_| glide.done > 1).unwrap_or(shortcut.entered);
        agents.jump_to(slot, under);
        *self.steppers[slot].motion_mut() = Motion::gliding(from, vec![under], None);
    }

    pub(super) fn note(&mut self, agents: &mut MotorView, slot: Slot, change: Change) {
        self.rouse(agents, slot);
        match change {
            Change::Ordered => {
                self.trips[slot].join_queue(agents.clock());
                self.note(agents, slot, Change::Restarted);
            }
            Change::Restarted => {
                self.steppers[slot].set_reported(None);
                self.trips[slot].allow_fresh_starts();
                self.waiting[slot].leave_deadlock();
                self.waiting[slot].forget();
                self.wake(agents, slot);
            }
            Change::CorridorDropped => self.waiting[slot].forget(),
            Change::Inspected | Change::Footing => {}
            Change::Spoilt { old_cost } | Change::Repriced { old_cost } => {
                self.trips[slot].note_dearer_way(old_cost, agents[slot].corridor().cost())
            }
            Change::Routed { old_cost, old_course } => {
                self.trips[slot].note_route(&agents[slot], old_cost, old_course, agents.clock());
                self.waiting[slot].end();

                self.wake(agents, slot);
            }
            Change::Rehomed(_) => self.trips[slot].set_out(agents.clock()),
            Change::DestinationTaken => self.mishaps.displaced.push(slot),
            Change::Rested => {
                self.waiting[slot].forget();
                self.trips[slot].come_to_rest();
                // One that waited for a route must say that it no longer does.
                if self.substeps.is_idle(slot) && self.steppers[slot].reported() == Some(Activity::Planning) {
                    self.wake(agents, slot);
                }
            }
        }
    }
}
