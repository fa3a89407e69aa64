//! An agent and its motion, read together.

use super::{
    motion::{Motion, Step, StepPhase},
    stepper::Stepper,
    waiting::Waiting,
};
use crate::{
    agents::{Activity, Agent, DeadReckoning, Footing, ReckoningSample, Stride, WalkerState},
    space::{Cell, Cost, Dir, Lattice},
};
use glam::{IVec2, UVec2, Vec2};
use std::ops::Deref;

#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub(super) agent: &'a Agent,
    pub(super) stepper: &'a Stepper,
    pub(super) waiting: &'a Waiting,
    pub(super) now: Stride,
}

impl Deref for Walker<'_> {
    type Target = Agent;

    #[inline]
    fn deref(&self) -> &Agent {
        self.agent
    }
}

impl Walker<'_> {
    #[inline]
    pub(super) fn is_standing(self) -> bool {
        self.stepper.motion().is_standing()
    }

    #[inline]
    pub(super) fn step(self) -> Option<Step> {
        self.stepper.step(self.now)
    }

    /// A ghost that was set down off a centre stays there until it has a route.
    #[inline]
    pub(super) fn is_under_way(self) -> bool {
        match self.stepper.motion() {
            Motion::Standing => false,
            Motion::Stepping(_) => true,
            Motion::Gliding(glide) => glide.done > 0 || self.is_solid() || (self.is_planned() && !self.is_at_rest()),
        }
    }

    /// Whether it can do nothing until it is given a route or pushed, and has said so.
    #[inline]
    pub(super) fn is_idle(self) -> bool {
        let awaits_route = || self.stepper.reported() == Some(Activity::Planning) && !self.is_planned();
        let has_stopped = || self.is_at_rest() && self.stepper.reported().is_some();
        !self.is_under_way() && (has_stopped() || (awaits_route() && !self.stepper.is_moving()))
    }

    /// Whether it is going nowhere, and cannot be pushed.
    pub(super) fn is_unyielding_to(self, other: &Agent) -> bool {
        self.is_frozen() || (self.is_standing() && !self.makes_way_for(other))
    }

    /// The cells that it covers, at either end of any step that it is taking.
    pub(super) fn cells(self, size: UVec2) -> impl Iterator<Item = Cell> + use<> {
        let extent = self.extent();
        let ends = self.step().map_or([Some(self.cell()), None], |step| [Some(step.from), Some(step.to)]);
        ends.into_iter().flatten().flat_map(move |cell| extent.cells(cell, size))
    }

    /// Of its own cell, which is not the middle of an agent of even size.
    #[inline(always)]
    pub(super) fn position(self, lattice: &Lattice) -> Vec2 {
        self.step().map_or_else(|| self.stepper.motion().position(lattice, self.cell()), |step| step.position(lattice))
    }

    #[inline(always)]
    pub(super) fn activity(self) -> Activity {
        if !self.has_order() {
            Activity::Idle
        } else if !self.is_planned() {
            Activity::Planning
        } else if self.is_frozen() {
            Activity::Paused
        } else if self.stepper.is_moving() && (!self.is_standing() || self.is_free_to_go_on()) {
            Activity::Walking
        } else {
            Activity::Waiting
        }
    }

    fn is_free_to_go_on(self) -> bool {
        !self.waiting.is_held_up() && (self.wants_to_walk() || self.is_at_link())
    }

    #[inline(always)]
    pub(super) fn reckoning(self, lattice: &Lattice) -> Option<DeadReckoning> {
        let (since, step) = self.stepper.reckoning_since().zip(self.stepper.motion().step())?;
        Some(DeadReckoning {
            since,
            from: step.from,
            dir: step.dir,
            extent: self.extent(),
            pace: (step.cost.0 as u32 / lattice.length(step.dir).0 as u32) as u8,
            weight: self.stepper.straightaway().weight,
            done: step.done as u32,
            stride: self.stepper.allowance() as u32,
            beyond: self.corridor().whole_cost(),
        })
    }

    /// For an agent that does not move by dead reckoning.
    #[inline(always)]
    fn sample(self, lattice: &Lattice) -> ReckoningSample {
        let position = self.position(lattice);
        let cell = match self.step() {
            Some(step) if step.done * 2 < step.length() => step.from,
            Some(step) => step.to,
            None if self.is_standing() => self.cell(),
            None => lattice.cell_at_axes(lattice.tiling.nearest_axes(position)).unwrap_or(self.cell()),
        };
        let left = self.corridor().whole_cost() + Cost::from_fine(self.way_to_own_cell(lattice));
        ReckoningSample {
            position: position + self.extent().shift(),
            cell: cell.xy(),
            distance_left: left.steps_roughly(),
        }
    }

    #[inline(always)]
    pub(super) fn state(self, lattice: &Lattice) -> WalkerState {
        let (motion, reckoning) = (self.stepper.motion(), self.reckoning(lattice));
        let ReckoningSample { position, cell, distance_left } =
            reckoning.map_or_else(|| self.sample(lattice), |reckoning| reckoning.sample(lattice, self.now));
        WalkerState {
            is_in_range: self.footing() != Footing::OutOfRange,
            activity: self.activity(),
            position,
            cell,
            heading: match motion.shortcut() {
                Some(shortcut) => shortcut.line.offset,
                None => self.stepper.heading().map_or(IVec2::ZERO, Dir::offset),
            },
            velocity: self.velocity(lattice),
            distance_left,
            reckoning,
        }
    }

    /// Along the axes, at its own pace over the ground.
    #[inline(always)]
    pub(super) fn velocity(self, lattice: &Lattice) -> Vec2 {
        let speed = self.traits().speed() * Cost::STRAIGHT.0 as f32;
        let over = |dir: Dir, cost: Cost| dir.offset().as_vec2() * (speed / cost.0 as i64 as f32);
        match self.stepper.motion() {
            _ if !self.stepper.is_moving() || self.is_frozen() => Vec2::ZERO,
            Motion::Stepping(step) if step.phase == StepPhase::Back => over(step.dir.opposite(), step.cost),
            Motion::Stepping(step) => over(step.dir, step.cost),
            Motion::Gliding(glide) => {
                let (to, length) = glide.leg(lattice);
                (to - glide.from) * (speed * Cost(1).fine() as f32 / length as f32)
            }
            Motion::Standing => match self.next_step(lattice).filter(|_| self.is_free_to_go_on()) {
                Some((dir, _)) => over(dir, lattice.length(dir)),
                None => Vec2::ZERO,
            },
        }
    }

    /// A fine cost.
    #[inline(always)]
    fn way_to_own_cell(self, lattice: &Lattice) -> u64 {
        if let Some(step) = self.step() {
            return if step.phase == StepPhase::Back { step.done } else { step.length() - step.done };
        }
        match self.stepper.motion() {
            Motion::Gliding(glide) if glide.shortcut.is_some() => {
                glide.cost_to(lattice, lattice.axes(self.cell()).as_vec2()).saturating_sub(glide.done)
            }
            Motion::Gliding(glide) if self.is_under_way() => glide.leg(lattice).1 - glide.done,
            _ => 0,
        }
    }
}
