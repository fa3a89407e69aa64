//! What is worked out ahead of searches. Each table states its invariant and keeps it through edits.

mod jumps;
mod landmarks;
mod regions;
mod sweeps;

pub(crate) use jumps::{Jumps, Ray};
pub(crate) use landmarks::{LandmarkBound, Landmarks};
pub(crate) use regions::{Region, Regions};
pub(crate) use sweeps::Stretch;
