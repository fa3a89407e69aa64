//! Finds moves for a few agents together, where taking turns gets them nowhere. Both ways of moving use it.

mod lacam;
mod proposal;
mod puzzle;

pub(super) use lacam::JointSearch;
pub(super) use puzzle::{Move, Node, Puzzle};
