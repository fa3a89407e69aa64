//! The ways in which an agent can be between two centres.

use super::tuning::NEAR_ENOUGH;
use crate::{
    agents::Slot,
    space::{Cell, Cost, Dir, Lattice, Segment},
};
use glam::Vec2;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum StepPhase {
    /// Onward, behind an agent that is leaving the cell ahead.
    Following,
    /// Onward, and known to have the cell ahead to itself.
    Forward,
    /// Going back to where the step began.
    Back,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Step {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) dir: Dir,
    pub(super) phase: StepPhase,
    /// While following, who was leaving `to` when the step began. Nobody else can be, since `to` is claimed.
    pub(super) leader: Slot,
    pub(super) cost: Cost,
    /// A fine cost.
    pub(super) done: u64,
}

impl Step {
    #[inline]
    pub(super) fn length(&self) -> u64 {
        self.cost.fine()
    }

    #[inline]
    pub(super) fn position(&self, lattice: &Lattice) -> Vec2 {
        lattice.axes(self.from).as_vec2() + self.dir.offset().as_vec2() * Cost::share(self.done, self.length())
    }

    /// How much of this step would be level with one that leads it.
    #[inline]
    pub(super) fn level_with(&self, front: &Self) -> u64 {
        if self.cost == front.cost { front.done } else { front.done * self.cost.0 / front.cost.0 }
    }
}

/// A straight line across ground that is all alike.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Shortcut {
    pub(super) start: Cell,
    pub(super) line: Segment,
    pub(super) weight: u8,
    pub(super) pace: u8,
    /// The cell that the agent has most lately come level with.
    pub(super) entered: Cell,
}

/// A walk from any point to a cell's centre, which heeds no other agent.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Glide {
    pub(super) from: Vec2,
    /// The cells to pass, last first. Never empty.
    pub(super) way: Vec<Cell>,
    /// A fine cost. Above zero once the glide has begun.
    pub(super) done: u64,
    /// If so, it passes the cells along this line instead of over their centres.
    pub(super) shortcut: Option<Shortcut>,
}

impl Glide {
    /// The next point to reach, and what it costs from `from`.
    pub(super) fn leg(&self, lattice: &Lattice) -> (Vec2, u64) {
        let to = match (&self.way[..], &self.shortcut) {
            ([_, .., next], Some(shortcut)) => shortcut.line.beside(lattice.axes(*next)),
            (way, _) => way.last().map_or(self.from, |&cell| lattice.axes(cell).as_vec2()),
        };
        (to, self.cost_to(lattice, to))
    }

    pub(super) fn cost_to(&self, lattice: &Lattice, to: Vec2) -> u64 {
        let step = Cost::STRAIGHT * self.shortcut.map_or(1, |shortcut| shortcut.pace.into());
        ((f64::from(lattice.tiling.span(to - self.from)) * step.fine() as f64) as u64).max(1)
    }
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Motion {
    Standing,
    Stepping(Step),
    Gliding(Box<Glide>),
}

impl Motion {
    /// A glide that has yet to begin, unless the point is the centre already.
    pub(super) fn toward_centre(lattice: &Lattice, from: Vec2, way: Vec<Cell>) -> Self {
        match way[..] {
            [cell] if from.abs_diff_eq(lattice.axes(cell).as_vec2(), NEAR_ENOUGH) => Self::Standing,
            _ => Self::Gliding(Box::new(Glide { from, way, done: 0, shortcut: None })),
        }
    }

    /// A glide that is under way.
    pub(super) fn gliding(from: Vec2, way: Vec<Cell>, shortcut: Option<Shortcut>) -> Self {
        Self::Gliding(Box::new(Glide { from, way, done: 1, shortcut }))
    }

    #[inline]
    pub(super) fn is_standing(&self) -> bool {
        matches!(self, Self::Standing)
    }

    #[inline]
    pub(super) fn step(&self) -> Option<&Step> {
        if let Self::Stepping(step) = self { Some(step) } else { None }
    }

    #[inline]
    pub(super) fn shortcut(&self) -> Option<&Shortcut> {
        if let Self::Gliding(glide) = self { glide.shortcut.as_ref() } else { None }
    }

    /// For an agent whose cell is `cell`. That is not the middle of an agent of even size.
    #[inline(always)]
    pub(super) fn position(&self, lattice: &Lattice, cell: Cell) -> Vec2 {
        match self {
            Self::Standing => lattice.axes(cell).as_vec2(),
            Self::Stepping(step) => step.position(lattice),
            Self::Gliding(glide) => {
                let (to, length) = glide.leg(lattice);
                glide.from + (to - glide.from) * (glide.done as f32 / length as f32)
            }
        }
    }
}
