//! What the benchmarks share with the one beside landmass, which must be built apart.

#![allow(missing_docs, reason = "only the benchmarks use it")]

pub mod free;
pub mod kinds;
pub mod maps;
pub mod report;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
