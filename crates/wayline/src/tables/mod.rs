//! What is worked out ahead of searches. Each table states its invariant and keeps it through edits.

mod crossings;
mod landmarks;
mod regions;
mod subgoals;

pub(crate) use crossings::Crossings;
pub(crate) use landmarks::{Change, LandmarkBound, Landmarks, Surroundings};
pub(crate) use regions::{Region, Regions};
pub(crate) use subgoals::{Charge, Chunk, Halting, Jump, Metric, Onward, Place, Scan, Subgoals, Turns, Unlike};
