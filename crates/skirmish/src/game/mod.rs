//! What server and clients both know: the rules, the map, the state of a match, and how a bot plays.

mod arena;
mod board;
mod bot;
mod manoeuvre;
mod name;
mod order;
mod place;
pub mod rules;
mod state;

pub use arena::{Arena, ArenaError};
pub use board::Board;
pub use bot::Bot;
pub use manoeuvre::{Manoeuvre, Shape};
pub use name::{BadName, PlayerName};
pub use order::{Order, Refusal};
pub use place::Place;
pub use state::{
    Barricade, Beacon, Contest, Firing, Number, Player, Score, Seat, Seconds, Soldier, Spot, Stage, Trail, Wounds,
};
