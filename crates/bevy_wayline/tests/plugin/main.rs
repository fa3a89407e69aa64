//! The plugin, in a headless `App` on manual time.

mod alliances;
mod areas;
mod armies;
mod breaches;
mod chunks;
mod collisions;
mod company;
mod crowds;
#[cfg(feature = "cursor")]
mod cursor;
mod determinism;
mod direct_control;
mod edges;
mod fighting;
#[cfg(all(feature = "asset", feature = "ldtk", feature = "tiled"))]
mod files;
mod fixtures;
mod flight;
mod floors;
mod fog;
mod formations;
mod free;
mod game;
mod ggrs;
mod habits;
mod hulls;
mod interruptions;
mod jobs;
#[cfg(all(feature = "asset", feature = "ldtk", feature = "tiled"))]
mod ldtk_levels;
mod maps;
mod melee;
#[cfg(feature = "serde")]
mod mixtures;
mod movement;
mod orders;
mod peers;
#[cfg(feature = "tilemap")]
pub mod prelude;
mod profiles;
mod questions;
mod ranks;
mod regrouping;
mod requests;
mod roaming;
#[cfg(feature = "serde")]
mod rooms;
mod save_formats;
#[cfg(feature = "serde")]
mod saves;
#[cfg(feature = "serde")]
mod snapshots;
#[cfg(all(feature = "asset", feature = "ldtk", feature = "tiled"))]
mod studio;
#[cfg(all(feature = "asset", feature = "ldtk", feature = "tiled"))]
mod tiled_geometry;
#[cfg(all(feature = "asset", feature = "ldtk", feature = "tiled"))]
mod tiled_levels;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod traffic;
mod turns;
mod walls;
mod weight;
mod wiring;
