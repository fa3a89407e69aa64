//! Round bodies that move freely.

mod chaos;
mod crowds;
mod lone;
pub mod yard;
