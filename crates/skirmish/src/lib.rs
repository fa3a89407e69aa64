//! Skirmish, a client/server mini-game whose units move by Wayline. Nothing here draws: the window is the `skirmish`
//! example.
//!
//! Clients send only [`Order`](game::Order)s. The server checks them, turns them into Wayline's requests, and
//! replicates the cell that each unit is stepping to.

pub mod app;
pub mod client;
pub mod game;
pub mod net;
pub mod rehearsal;
pub mod server;
