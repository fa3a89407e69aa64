//! Readers for map and scenario text.

mod error;
mod moving_ai;
mod picture;
mod rows;
mod scenario;

pub use error::{ParseCause, ParseError};
pub use scenario::Trip;
