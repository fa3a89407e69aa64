//! The agents on their cells, and what the traffic rules ask about them.

use super::{
    motion::StepPhase,
    store::CellStore,
    trip::Priority,
    tuning::OVERTAKING_RATIO,
    waiting::{Posture, Wait},
    walker::Walker,
};
use crate::{
    agents::{Agent, MotorView, Slot},
    following::timeouts,
    motors::{Context, Motor, discs::Discs},
    space::{Cell, Dir, Lattice},
};

pub(super) struct StepContext<'a> {
    pub(super) agents: MotorView<'a>,
    pub(super) other: &'a dyn Motor,
    pub(super) discs: &'a Discs,
    pub(super) store: &'a mut CellStore,
}

/// In one march, speeds differ only for a moment, and overtaking would break its ranks.
pub(super) fn is_slower(other: &Agent, agent: &Agent) -> bool {
    other.traits().speed() * OVERTAKING_RATIO < agent.traits().speed() && !agent.marches_with(other)
}

impl<'a> StepContext<'a> {
    pub(super) fn new(context: &'a mut Context, store: &'a mut CellStore) -> Self {
        Self { agents: context.agents.reborrow(), other: context.other, discs: context.other.discs(), store }
    }

    #[inline(always)]
    pub(super) fn walker(&self, slot: Slot) -> Walker<'_> {
        self.store.walker(&self.agents, slot)
    }

    #[inline]
    pub(super) fn lattice(&self) -> &Lattice {
        self.agents.lattice()
    }

    #[inline]
    pub(super) fn claimant(&self, cell: Cell) -> Option<Slot> {
        self.store.occupancy.claimant(cell)
    }

    #[inline]
    pub(super) fn is_standing(&self, slot: Slot) -> bool {
        self.store.steppers[slot].motion().is_standing()
    }

    #[inline(always)]
    pub(super) fn next_step(&self, slot: Slot) -> Option<(Dir, Cell)> {
        self.agents[slot].next_step(self.lattice())
    }

    /// Whether an agent stands, and could step in this tick. One that has just used up its time counts as moving, or
    /// those of lower priority would get to choose before it.
    #[inline]
    pub(super) fn is_ready(&self, slot: Slot) -> bool {
        let stepper = &self.store.steppers[slot];
        stepper.motion().is_standing()
            && !self.agents[slot].is_steered()
            && (stepper.allowance() > 0 || !self.store.substeps.is_of_this_tick(stepper.advanced_in()))
    }

    #[inline]
    pub(super) fn look_at(&self, cell: Cell) -> Option<(Slot, Posture)> {
        let slot = self.claimant(cell)?;
        Some((slot, if self.is_ready(slot) { Posture::Standing } else { Posture::Moving }))
    }

    #[inline]
    pub(super) fn current_wait(&self, slot: Slot) -> Option<&Wait> {
        let wait = self.store.waiting[slot].wait()?;
        let is_still_barred = |next| self.body_in_way(self.agents[slot].cell(), next).is_some();
        (self.agents.clock().now() < wait.until
            && self.look_at(wait.cell) == wait.seen
            && wait.barred_step.is_none_or(is_still_barred))
        .then_some(wait)
    }

    #[inline]
    pub(super) fn priority(&self, slot: Slot) -> Priority {
        let agent = &self.agents[slot];
        if agent.wants_to_walk() || agent.is_at_link() {
            self.store.trips[slot].priority(agent, slot)
        } else {
            Priority::NONE
        }
    }

    /// Its own, or that of an agent that is about to push it.
    #[inline]
    pub(super) fn inherited_priority(&self, slot: Slot) -> Priority {
        if self.store.waiting[slot].is_in_deadlock() {
            return Priority::FIRST;
        }
        self.current_wait(slot).map_or(self.priority(slot), |wait| wait.priority)
    }

    #[inline]
    pub(super) fn is_out_of_patience(&self, slot: Slot) -> bool {
        timeouts::is_out_of_patience(&self.agents, slot, &self.store.trips[slot].progress)
    }

    /// Starts to fetch the agent that one follows or waits for.
    #[inline(always)]
    pub(super) fn prefetch_leader(&self, slot: Slot) {
        let awaited = || Some(self.store.waiting[slot].wait()?.seen?.0);
        let leader = self.store.steppers[slot].motion().step().map(|step| step.leader).or_else(awaited);
        if let Some(leader) = leader.filter(|&leader| leader != slot) {
            self.store.prefetch_walker(&self.agents, leader);
            self.store.substeps.prefetch(leader);
        }
    }

    /// The agent whose step limits this one's.
    #[inline]
    pub(super) fn agent_in_front(&self, slot: Slot) -> Option<Slot> {
        let step = self.store.steppers[slot].motion().step().filter(|_| self.agents[slot].is_solid())?;
        match step.phase {
            StepPhase::Following => {
                let leader = self.walker(step.leader);
                (leader.is_solid() && leader.step().is_some_and(|theirs| theirs.from == step.to)).then_some(step.leader)
            }
            StepPhase::Forward => None,
            StepPhase::Back => self.claimant(step.from).filter(|&follower| follower != slot),
        }
    }

    /// Whether a step can be taken now and at full speed.
    #[inline]
    pub(super) fn is_clear(&self, slot: Slot, dir: Dir, next: Cell) -> bool {
        let agent = &self.agents[slot];
        let hinders = |leaver: Slot| {
            let leaver = self.walker(leaver);
            is_slower(&leaver, agent) || leaver.step().is_some_and(|step| self.lattice().alignment(step.dir, dir) < 0)
        };
        self.blocker(agent.cell(), dir, next).is_none() && !self.store.occupancy.leaver(next).is_some_and(hinders)
    }

    /// The agent that keeps a step from beginning: it has reserved the cell, is on it or stuck in leaving it, bars
    /// the diagonal, or is a round body in the way.
    #[inline]
    pub(super) fn blocker(&self, from: Cell, dir: Dir, next: Cell) -> Option<Slot> {
        let occupancy = &self.store.occupancy;
        let on_diagonal = || {
            let sides = self.lattice().cells_beside(from, dir)?;
            self.crosser(sides).or_else(|| self.sentry(sides, &self.agents[self.claimant(from)?]))
        };
        let stuck = || occupancy.leaver(next).filter(|&leaver| self.agents[leaver].is_frozen());
        let walker = occupancy.reserver(from, next).or_else(on_diagonal).or_else(|| self.claimant(next)).or_else(stuck);
        self.body_in_way(from, next).or(walker)
    }

    /// The agent that is stepping from one of these cells to the other.
    #[inline]
    fn crosser(&self, [left, right]: [Cell; 2]) -> Option<Slot> {
        let crossing = |from: Cell, to: Cell| {
            let leaver = self.store.occupancy.leaver(from)?;
            self.store.steppers[leaver].motion().step().is_some_and(|step| step.to == to).then_some(leaver)
        };
        crossing(left, right).or_else(|| crossing(right, left))
    }

    /// One of two that stand on both sides of a diagonal, and will not let an agent between them.
    #[inline]
    pub(super) fn sentry(&self, sides: [Cell; 2], agent: &Agent) -> Option<Slot> {
        let holders = [self.claimant(sides[0])?, self.claimant(sides[1])?];
        holders.iter().all(|&other| self.walker(other).is_unyielding_to(agent)).then_some(holders[1])
    }

    /// Gives up a claim. An agent that is going back to the cell takes it over.
    pub(super) fn release(&mut self, slot: Slot, cell: Cell) {
        if self.claimant(cell) == Some(slot) {
            let is_going_back =
                |&leaver: &Slot| self.walker(leaver).step().is_some_and(|step| step.phase == StepPhase::Back);
            let heir = self.store.occupancy.leaver(cell).filter(is_going_back);
            self.store.occupancy.hand_over(cell, heir);
        }
    }
}
