//! What is left of the blows that a body has had.

use super::tuning::STAGGERING;
use glam::Vec2;

/// A thrown body's velocity is the sum of these two, so how far it flies does not depend on how fast it walks.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Throw {
    pub(super) blow: Vec2,
    pub(super) walk: Vec2,
    /// How fast the blow dies away.
    pub(super) braking: f32,
    /// The substeps that it has been given beyond its own in this tick. It neither walks nor turns in those.
    pub(super) overtime: u32,
}

impl Throw {
    /// The share of its speed that the body can walk with.
    pub(super) fn control(&self) -> f32 {
        (1.0 - self.blow.length() / STAGGERING).max(0.0)
    }

    /// Takes out of the blow what would carry it more than `allowed` along a normal.
    pub(super) fn stop_against(&mut self, normal: Vec2, allowed: f32) {
        self.blow -= normal * (self.blow.dot(normal) - allowed).max(0.0);
    }

    pub(super) fn brake(&mut self, seconds: f32) {
        self.blow = self.blow.move_towards(Vec2::ZERO, self.braking * seconds);
    }
}
