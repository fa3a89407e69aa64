//! Searches, checked against a simple Dijkstra that shares no code with them.

mod algorithms;
mod atlases;
mod bans;
mod bounds;
mod cases;
mod edges;
mod exactness;
mod files;
mod fixtures;
mod graphs;
mod linked;
mod profiles;
mod questions;
mod reference;
#[cfg(feature = "serde")]
mod saves;
mod tables;
mod world_model;
mod worlds;
