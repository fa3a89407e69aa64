//! What is worked out ahead of searches. Each table states its invariant and keeps it through edits.

mod jumps;
mod landmarks;
mod regions;

pub(crate) use jumps::{Branches, Jumps, Ray};
pub(crate) use landmarks::{LandmarkBound, Landmarks};
pub(crate) use regions::{Region, Regions};
