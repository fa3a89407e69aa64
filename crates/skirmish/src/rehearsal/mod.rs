//! A bad network and a whole match in one process, for tests and benchmarks. Both use only loopback.

mod relay;
mod table;

pub use relay::{Conditions, Recorded, Relay};
pub use table::{FRAME, Table, on_board};
