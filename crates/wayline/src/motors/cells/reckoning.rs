//! *Dead reckoning*: an agent walks on, and no tick looks at it until something can happen to it.
//!
//! A solid agent moves by dead reckoning to just short of the next centre. A ghost whose entries nobody is told of does
//! so along the whole of a straight run. Invariant: on every tick, the agent is exactly where it would be if it were
//! stepped.

use super::{
    context::StepContext,
    motion::{Motion, Step, StepPhase},
    stepper::{self, Straightaway},
    store::CellStore,
    substeps::Readiness,
    tuning::LONGEST_RECKONING_CELLS,
};
use crate::{
    Grid,
    agents::{Activity, Agents, DeadReckoning, Entries, Gait, MotorView, Presence, Slot, Stride},
    space::{Cell, Dir},
};

impl Straightaway {
    /// For a ghost that has just begun a step in `dir`.
    #[inline]
    pub(super) fn ahead_of(agents: &Agents, grid: &Grid, slot: Slot, dir: Dir) -> Self {
        let agent = &agents[slot];
        let ground = grid.ground_for(agent.profile());
        let (mut at, lattice) = (agent.cell(), &ground.lattice);
        // Each of the others has its cell read while it walks.
        let is_left_alone = agents.entries() == Entries::Untold
            && agent.presence() == Presence::Ghost
            && agent.traits().gait() == Gait::CellByCell
            && agent.search_purpose().is_none()
            && !agents.targets().is_pursuing(slot);
        let turn = agent.corridor().turns().next().filter(|&turn| is_left_alone && lattice.heading(at, turn) == dir);
        let Some(turn) = turn else { return Self::default() };
        let (weight, pace) = (ground.weight(at), ground.pace(at));
        let is_alike = |&(_, next): &(Dir, Cell)| {
            let from = std::mem::replace(&mut at, next);
            ground.exits(from).has(dir)
                && (ground.weight(next), ground.pace(next)) == (weight, pace)
                && grid.barrier_ahead(agent.profile(), from, dir).is_none()
        };
        let steps = lattice.run(agent.cell(), turn).take(LONGEST_RECKONING_CELLS.into()).take_while(is_alike).count();
        Self { steps: steps as u8, weight }
    }
}

/// Ends the tick for an agent that has gone part of a step, and has it move by dead reckoning through as many more as
/// it can.
#[inline]
pub(super) fn stop_or_reckon(context: &mut StepContext, slot: Slot) {
    let walker = context.walker(slot);
    let stride = stepper::stride(walker.traits(), context.agents.clock().delta());
    let can_reckon = |step: &Step| {
        walker.is_planned() && (1..step.length()).contains(&stride) && step.length() <= DeadReckoning::LONGEST_STEP
    };
    let ticks = walker.step().filter(can_reckon).and_then(|step| {
        let length = step.length() * (1 + u64::from(walker.stepper.straightaway().steps));
        let own = ((length - 1).saturating_sub(step.done) / stride).min(Stride::LONGEST_RECKONING.into()) as u16;
        match step.phase {
            StepPhase::Forward => Some(own),
            StepPhase::Following => ticks_behind_leader(context, slot, &step, stride, own),
            StepPhase::Back => None,
        }
    });
    let Some(ticks @ 1..) = ticks else {
        context.store.steppers[slot].set_straightaway(Straightaway::default());
        return context.store.substeps.stop(slot);
    };
    context.store.steppers[slot].begin_reckoning(context.store.substeps.stride(), stride);
    context.store.substeps.begin_reckoning(slot, ticks);
}

/// For how many of the next ticks, up to `most`, a leader that moves by dead reckoning keeps far enough ahead.
fn ticks_behind_leader(context: &StepContext, slot: Slot, step: &Step, stride: u64, most: u16) -> Option<u16> {
    let leader = context.agent_in_front(slot)?;
    let ticks = most.min(context.store.substeps.reckoning_left(leader)?);
    let (front, theirs) = (context.walker(leader).step()?, context.store.steppers[leader].allowance());
    let is_behind_after = |ticks: u16| {
        let front = Step { done: front.done + theirs * u64::from(ticks), ..front };
        step.done + stride * u64::from(ticks) <= step.level_with(&front)
    };
    let is_unhindered =
        context.lattice().alignment(step.dir, front.dir) >= 0 && context.store.trips[slot].is_progressing();
    (is_unhindered && is_behind_after(1) && is_behind_after(ticks)).then_some(ticks)
}

/// Whether an agent can do nothing in this tick but go on waiting for one that moves by dead reckoning through it.
#[inline]
pub(super) fn waits_out_tick(context: &StepContext, slot: Slot) -> bool {
    let walker = context.walker(slot);
    if walker.stepper.reported() != Some(Activity::Waiting)
        || walker.activity() != Activity::Waiting
        || walker.stepper.is_moving()
    {
        return false;
    }
    let reckons_on = |other: Slot| context.store.substeps.reckons_through_tick(other, context.agents.clock());
    let is_held = match walker.step() {
        Some(step) => {
            let turns_back = |front: Step| context.lattice().alignment(step.dir, front.dir) < 0;
            step.phase == StepPhase::Following
                && reckons_on(step.leader)
                && context.agent_in_front(slot).and_then(|leader| context.walker(leader).step()).is_some_and(turns_back)
        }
        None => {
            let awaited = walker.waiting.wait().and_then(|wait| wait.seen).map(|(other, _)| other);
            walker.is_standing()
                && walker.wants_to_walk()
                && !walker.waiting.is_in_deadlock()
                && awaited.is_some_and(reckons_on)
                && context.current_wait(slot).is_some()
        }
    };
    is_held && !context.is_out_of_patience(slot)
}

impl CellStore {
    /// Brings an agent's cell and step up to date, if it moves by dead reckoning.
    #[inline]
    pub(super) fn end_reckoning(&mut self, agents: &mut MotorView, slot: Slot) {
        let walker = self.walker(agents, slot);
        let Some((reckoning, step)) = walker.reckoning(agents.lattice()).zip(walker.step()) else { return };
        let (steps, done, length) = reckoning.progress(agents.lattice(), self.substeps.stride());
        let mut step = Step { done, ..step };
        for _ in 0..steps {
            agents.go_straight_on(slot, step.dir, reckoning.weight);
            (step.from, step.to) = (step.to, agents[slot].cell());
        }
        let motion = if done == length { Motion::Standing } else { Motion::Stepping(step) };
        self.steppers[slot].end_reckoning(motion, &self.substeps);
        self.substeps.end_reckoning(slot);
        if agents[slot].is_solid() {
            self.trips[slot].note_moving(self.substeps.stride_clock());
        }
    }

    /// Must come before any change to how an agent moves or to what is reported of it, and before a ghost's cell is
    /// read. If it moved by dead reckoning, ticks look at it again, and at those who counted on its pace.
    #[inline]
    pub(super) fn rouse(&mut self, agents: &mut MotorView, first: Slot) {
        let mut next = Some(first);
        while let Some(slot) = next.filter(|&slot| self.steppers[slot].is_reckoned()) {
            self.end_reckoning(agents, slot);
            let step = self.steppers[slot].motion().step();
            if self.substeps.count_in_tick() == 0 {
                self.substeps.go_on(slot, if step.is_some() { Readiness::Moving } else { Readiness::Standing });
            }
            let is_following = |&other: &Slot| {
                let theirs = self.steppers[other].motion().step();
                theirs.is_some_and(|theirs| theirs.phase == StepPhase::Following && theirs.leader == slot)
            };
            next = step.and_then(|step| self.occupancy.claimant(step.from)).filter(is_following);
        }
        self.steppers[first].set_straightaway(Straightaway::default());
    }
}
