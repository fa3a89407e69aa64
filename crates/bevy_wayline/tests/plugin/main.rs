//! The plugin, in a headless `App` on manual time.

mod crowds;
#[cfg(feature = "cursor")]
mod cursor;
mod determinism;
mod game;
mod maps;
mod movement;
mod requests;
#[cfg(feature = "tilemap")]
mod tilemaps;
