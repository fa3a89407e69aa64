//! The plugin, in a headless `App` on manual time.

mod armies;
mod crowds;
#[cfg(feature = "cursor")]
mod cursor;
mod determinism;
#[cfg(all(feature = "asset", feature = "ldtk", feature = "tiled"))]
mod files;
mod fixtures;
mod free;
mod game;
mod habits;
mod maps;
mod movement;
mod orders;
#[cfg(feature = "tilemap")]
pub mod prelude;
mod profiles;
mod questions;
mod requests;
#[cfg(feature = "serde")]
mod saves;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod wiring;
