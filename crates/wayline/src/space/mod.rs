//! The geometry under everything else: cells, directions, costs, and which steps are legal.

mod blocks;
mod cell;
mod chunks;
mod cost;
mod direction;
mod extent;
mod fixture_id;
mod ground;
mod lattice;
mod links;
mod moves;
mod segment;
mod sheets;
mod sides;
mod spread;
mod tiling;
mod vacancies;

pub(crate) use blocks::BlockCounts;
pub(crate) use cell::{Cell, CellMap, CellSet};
pub(crate) use chunks::{CHUNK, CHUNK_AREA, ChunkLayout, Chunked, Counted, Layer, cells_of_chunk, slot_in_chunk};
pub(crate) use cost::Cost;
pub(crate) use direction::{Dir, Dirs};
pub(crate) use extent::Extent;
pub use fixture_id::FixtureId;
pub(crate) use ground::{Footing, Ground, Likeness, Variety};
pub(crate) use lattice::Lattice;
pub(crate) use links::{Hop, HopKind, Links, Passage};
pub use moves::{Corners, Moves};
pub(crate) use segment::{Segment, Touch};
pub use sheets::{FloorCell, FloorId};
pub(crate) use sheets::{Patch, Sheets};
pub use sides::Edge;
pub(crate) use sides::{Border, Sides};
pub(crate) use spread::Spread;
pub use tiling::Tiling;
pub(crate) use vacancies::Vacancies;
