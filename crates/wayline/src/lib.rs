//! Exact, fast routes on grids that change, and crowds that walk them. No engine is needed.
//!
//! ```
//! use wayline::{Grid, Moves, PathQuery, Pathfinder, Terrain, UVec2};
//!
//! let mut grid = Grid::from_fn(UVec2::new(64, 48), Moves::Four, |_| Terrain::OPEN)?;
//! grid.set(UVec2::new(1, 0), Terrain::WALL)?;
//!
//! let route = Pathfinder::default().find(&grid, &PathQuery::new((0, 0), (2, 0)))?;
//! assert_eq!(route.cost(), 4.0);
//! assert_eq!(route.waypoints(), [UVec2::new(0, 1), UVec2::new(2, 1), UVec2::new(2, 0)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A step costs its length (1, or √2) times the weight of the cell that it enters. An *agent* is anything that walks a
//! route. Names in the API call it a walker, and the Bevy plugin calls it a unit.
//!
//! | To | Use |
//! |---|---|
//! | make or edit a map | [`Grid`], [`Terrain`], [`Edge`], [`Link`] |
//! | join floors and chunks | [`Atlas`] |
//! | find a route | [`Pathfinder`], [`PathQuery`], [`Profile`], [`Route`] |
//! | find the way from every cell, or all cells in reach | [`FlowField`], [`MoveRange`] |
//! | move many agents | [`crowd`] |
//! | roll back, or compare peers | [`GridState`], [`crowd::Crowd::checksum`] |
//! | search roads and waypoints | [`graph`] |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `serde` | no | Saving and loading a [`Grid`], and sending a [`GridState`] and a crowd to a peer |
//! | `bevy_reflect` | no | `Reflect` on the types that components hold |
//!
//! Bevy games use the `bevy_wayline` plugin, which is built on this crate. Another engine can drive a
//! [`Crowd`](crowd::Crowd) in the same way.

mod agents;
mod area;
mod atlas;
mod best_first;
mod checksum;
pub mod crowd;
mod error;
mod following;
mod formats;
pub mod graph;
mod grid;
pub mod limits;
mod motors;
mod orders;
mod overlay;
pub mod parallel;
mod prefetch;
mod profile;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod reals;
mod scratch;
mod search;
mod space;
mod tables;
mod terrain;
mod work;

pub use area::AreaId;
pub use atlas::{Atlas, ChunkId, FloorFixture};
pub use best_first::{TraceAction, TraceStep};
pub use checksum::Checksum;
pub use error::{GridError, PathError};
pub use formats::{ParseCause, ParseError, Trip};
pub use glam::{IVec2, UVec2, Vec2};
#[cfg(feature = "serde")]
pub use grid::FormatVersion;
pub use grid::{Fixture, Grid, GridState, Link, Lock, Revision, Room, RoomChanges, Tables};
pub use overlay::Overlay;
pub use profile::Profile;
pub use search::{
    Algorithm, FlowField, MoveRange, PathQuery, Pathfinder, Reach, Reachable, Route, SearchStats, Stretch,
};
pub use space::{Corners, Edge, FixtureId, FloorCell, FloorId, Moves, Tiling};
pub use terrain::{Terrain, TerrainKind};
pub use work::Work;
