//! What server and clients both know: the rules, the map, the state of a match, and how a bot plays.

mod arena;
mod board;
mod bot;
mod name;
mod order;
pub mod rules;
mod state;

pub use arena::{Arena, ArenaError};
pub use board::Board;
pub use bot::Bot;
pub use name::{BadName, PlayerName};
pub use order::{Order, Refusal};
pub use state::{Barricade, Beacon, Contest, Player, Score, Seat, Seconds, Soldier, Spot, Stage, Trail};
