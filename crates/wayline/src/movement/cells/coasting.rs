//! Lets an agent *coast*: it walks on, and no tick looks at it until something can happen to it.
//!
//! A solid agent coasts to just short of the next centre. A ghost whose entries nobody is told of coasts along the
//! whole of a straight run. Invariant: a coasting agent is, on every tick, exactly where it would be if it did not
//! coast.

use super::{
    board::Board,
    motion::{Motion, Step, StepPhase},
    parts::Parts,
    rounds::Readiness,
    stepper,
    tuning::LONGEST_COAST_CELLS,
};
use crate::{
    Grid,
    agents::{Activity, Agents, Coast, Entries, Gait, Presence, Slot, Stride},
    space::{Cell, Dir},
};

/// The cells that a ghost is known to have before it, all alike, when it begins a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretch {
    /// Beyond that step.
    pub(super) steps: u8,
    pub(super) weight: u8,
}

impl Stretch {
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
                && grid.door_ahead(agent.profile(), from, dir).is_none()
        };
        let steps = lattice.run(agent.cell(), turn).take(LONGEST_COAST_CELLS.into()).take_while(is_alike).count();
        Self { steps: steps as u8, weight }
    }
}

/// Ends the tick for an agent that has gone part of a step, and has it coast through as many more as it can.
#[inline]
pub(super) fn stop_or_coast(board: &mut Board, slot: Slot) {
    let walker = board.walker(slot);
    let stride = stepper::stride(walker.traits(), board.agents.clock().delta());
    let can_coast = |step: &Step| {
        walker.is_planned() && (1..step.length()).contains(&stride) && step.length() <= Coast::LONGEST_STEP
    };
    let ticks = walker.step().filter(can_coast).and_then(|step| {
        let length = step.length() * (1 + u64::from(walker.stepper.stretch().steps));
        let own = ((length - 1).saturating_sub(step.done) / stride).min(Stride::LONGEST_COAST.into()) as u16;
        match step.phase {
            StepPhase::Forward => Some(own),
            StepPhase::Following => ticks_behind_leader(board, slot, &step, stride, own),
            StepPhase::Back => None,
        }
    });
    let Some(ticks @ 1..) = ticks else {
        board.parts.steppers[slot].set_stretch(Stretch::default());
        return board.parts.rounds.stop(slot);
    };
    board.parts.steppers[slot].begin_coasting(board.parts.rounds.stride(), stride);
    board.parts.rounds.coast(slot, ticks);
}

/// For how many of the next ticks, up to `most`, a leader that coasts keeps far enough ahead.
fn ticks_behind_leader(board: &Board, slot: Slot, step: &Step, stride: u64, most: u16) -> Option<u16> {
    let leader = board.agent_in_front(slot)?;
    let ticks = most.min(board.parts.rounds.coast_left(leader)?);
    let (front, theirs) = (board.walker(leader).step()?, board.parts.steppers[leader].allowance());
    let is_behind_after = |ticks: u16| {
        let front = Step { done: front.done + theirs * u64::from(ticks), ..front };
        step.done + stride * u64::from(ticks) <= step.level_with(&front)
    };
    let is_unhindered = board.lattice().alignment(step.dir, front.dir) >= 0 && board.parts.progress[slot].is_gaining();
    (is_unhindered && is_behind_after(1) && is_behind_after(ticks)).then_some(ticks)
}

/// Whether an agent can do nothing in this tick but go on waiting for one that coasts through it.
#[inline]
pub(super) fn waits_out_tick(board: &Board, slot: Slot) -> bool {
    let walker = board.walker(slot);
    if walker.stepper.reported() != Some(Activity::Waiting)
        || walker.activity() != Activity::Waiting
        || walker.stepper.is_moving()
    {
        return false;
    }
    let coasts_on = |other: Slot| board.parts.rounds.coasts_through_tick(other, board.agents.clock());
    let is_held = match walker.step() {
        Some(step) => {
            let turns_back = |front: Step| board.lattice().alignment(step.dir, front.dir) < 0;
            step.phase == StepPhase::Following
                && coasts_on(step.leader)
                && board.agent_in_front(slot).and_then(|leader| board.walker(leader).step()).is_some_and(turns_back)
        }
        None => {
            let awaited = walker.waiting.wait().and_then(|wait| wait.seen).map(|(other, _)| other);
            walker.is_standing()
                && walker.wants_to_walk()
                && !walker.waiting.is_in_knot()
                && awaited.is_some_and(coasts_on)
                && board.current_wait(slot).is_some()
        }
    };
    is_held && !board.is_out_of_patience(slot)
}

impl Parts {
    /// Brings an agent's cell and step up to date, if it is coasting.
    #[inline]
    pub(super) fn end_coasting(&mut self, agents: &mut Agents, slot: Slot) {
        let walker = self.walker(agents, slot);
        let Some((coast, step)) = walker.coast(agents.lattice()).zip(walker.step()) else { return };
        let (steps, done, length) = coast.progress(agents.lattice(), self.rounds.stride());
        let mut step = Step { done, ..step };
        for _ in 0..steps {
            let lattice = *agents.lattice();
            agents[slot].go_straight_on(&lattice, step.dir, coast.weight);
            (step.from, step.to) = (step.to, agents[slot].cell());
        }
        let motion = if done == length { Motion::Standing } else { Motion::Stepping(step) };
        self.steppers[slot].end_coasting(motion, &self.rounds);
        self.rounds.end_coasting(slot);
        if agents[slot].is_solid() {
            self.progress[slot].note_moving(self.rounds.stride_clock());
        }
    }

    /// Must come before any change to how an agent moves or to what is reported of it, and before a ghost's cell is
    /// read. If it was coasting, ticks look at it again, and at those who counted on its pace.
    #[inline]
    pub(super) fn rouse(&mut self, agents: &mut Agents, first: Slot) {
        let mut next = Some(first);
        while let Some(slot) = next.filter(|&slot| self.steppers[slot].is_coasting()) {
            self.end_coasting(agents, slot);
            let step = self.steppers[slot].motion().step();
            if self.rounds.count_in_tick() == 0 {
                self.rounds.go_on(slot, if step.is_some() { Readiness::Moving } else { Readiness::Standing });
            }
            let is_following = |&other: &Slot| {
                let theirs = self.steppers[other].motion().step();
                theirs.is_some_and(|theirs| theirs.phase == StepPhase::Following && theirs.leader == slot)
            };
            next = step.and_then(|step| self.occupancy.claimant(step.from)).filter(is_following);
        }
        self.steppers[first].set_stretch(Stretch::default());
    }
}
