//! The geometry under everything else: cells, directions, costs, and which steps are legal.

mod cell;
mod cost;
mod direction;
mod ground;
mod lattice;
mod moves;
mod spread;
mod tiling;

pub(crate) use cell::{Cell, CellMap, CellSet};
pub(crate) use cost::Cost;
pub(crate) use direction::{Dir, Dirs};
pub(crate) use ground::Ground;
pub(crate) use lattice::Lattice;
pub use moves::{Corners, Moves};
pub(crate) use spread::Spread;
pub use tiling::Tiling;
