use bevy::prelude::*;
use serde::{Deserialize, Serialize};

const STEPS_IN_A_CELL: u32 = 16;
/// Enough for the largest map.
const BITS: u32 = 12;
const LAST: u32 = (1 << BITS) - 1;

/// A point of the map, to a sixteenth of a cell, in three bytes. On a unit, it is where that was last seen.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place([u8; 3]);

impl Place {
    /// The nearest to a point, in cells.
    pub fn new(point: Vec2) -> Self {
        let steps = ((point + 0.5) * STEPS_IN_A_CELL as f32).round().as_uvec2().min(UVec2::splat(LAST));
        let [low, middle, high, _] = (steps.x | steps.y << BITS).to_le_bytes();
        Self([low, middle, high])
    }

    /// In cells.
    pub fn point(self) -> Vec2 {
        self.steps().as_vec2() / STEPS_IN_A_CELL as f32 - 0.5
    }

    /// The cell that holds it.
    pub fn cell(self) -> UVec2 {
        self.steps() / STEPS_IN_A_CELL
    }

    fn steps(self) -> UVec2 {
        let [low, middle, high] = self.0;
        let both = u32::from_le_bytes([low, middle, high, 0]);
        UVec2::new(both & LAST, both >> BITS)
    }
}
