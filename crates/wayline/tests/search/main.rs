//! Searches, checked against a simple Dijkstra that shares no code with them.

mod algorithms;
mod bounds;
mod cases;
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
