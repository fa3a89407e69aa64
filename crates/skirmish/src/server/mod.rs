//! The side that decides.

mod desk;
mod fire;
mod gate;
mod host;
mod news;
mod orders;
mod port;
mod referee;
mod seats;
mod settings;
mod squads;

pub use gate::{ORDER_BURST, TIME_TO_GREET};
pub use host::{Host, HostError, Hosted};
pub use settings::Settings;
