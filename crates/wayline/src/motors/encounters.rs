//! What the two ways of moving know of each other.
//!
//! Invariant: an agent on cells begins no step that would hit a round body, and a round body keeps off the whole of
//! every step that has begun. Where one is in the other's way, it is asked to yield.

use crate::{
    agents::Slot,
    motors::plane::nearest_on_segment,
    space::{Cell, Extent},
};
use glam::Vec2;

/// The radius, in cells, that a solid agent without `Steering` has when round bodies avoid it. It is half the least
/// distance between two such agents.
pub const WALKER_RADIUS: f32 = 0.35;
/// Each cell under a large one has this.
pub(super) const COVERED_CELL_RADIUS: f32 = 0.5;

/// A solid agent on cells, or one cell of a large one, in the plane.
#[derive(Clone, Copy)]
pub(crate) struct Walking {
    pub(super) slot: Slot,
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) radius: f32,
    /// The ends of its step.
    pub(super) step: [Vec2; 2],
}

impl Walking {
    /// The point of its step.
    pub(super) fn nearest_to(&self, point: Vec2) -> Vec2 {
        nearest_on_segment(point, self.step[0], self.step[1])
    }
}

/// Of the circle round all that a round body must keep off.
pub(super) fn radius_of_walker(extent: Extent) -> f32 {
    if extent.is_single() {
        WALKER_RADIUS
    } else {
        f32::from(extent.0 - 1) * std::f32::consts::FRAC_1_SQRT_2 + COVERED_CELL_RADIUS
    }
}

/// Asks an agent to get off the way of one that moves in the other manner.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct YieldRequest {
    pub(super) from: Slot,
    pub(super) to: Slot,
    pub(super) way: Vec<Cell>,
}

/// How far the cells of a way must be from a point, for the steps between them to pass it by `distance`.
pub(super) fn clearance_for_steps(distance: f32) -> f32 {
    Vec2::new(distance, 0.5).length()
}
