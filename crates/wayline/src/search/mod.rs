//! Routes across a grid.

mod algorithm;
mod branch_star;
mod cut;
mod ends;
mod estimate;
mod explorer;
mod finder;
mod flight;
mod flow;
mod goals;
mod guess;
mod job;
mod jumping;
mod leg;
mod mending;
mod nearest;
mod pages;
mod query;
mod range;
mod reachable;
mod records;
mod route;
mod stats;
mod stepping;
mod straighten;

pub use algorithm::Algorithm;
pub(crate) use ends::Ends;
pub use finder::Pathfinder;
pub(crate) use flight::{bolt, flee, is_safe};
pub(crate) use flow::Flood;
pub use flow::FlowField;
pub(crate) use guess::Guesser;
pub use query::PathQuery;
pub use range::MoveRange;
pub use reachable::Reachable;
pub(crate) use records::CellRecords;
pub use route::{Reach, Route, Stretch};
pub use stats::SearchStats;

pub(crate) use estimate::Aim;
