//! Skirmish, a client/server mini-game whose units move by Wayline. Nothing here draws: the window is the `skirmish`
//! example.
//!
//! Clients send only [`Order`](game::Order)s and [`Manoeuvre`](game::Manoeuvre)s. The server checks them, turns them
//! into Wayline's requests, and tells where each unit is.

pub mod app;
pub mod client;
pub mod game;
pub mod net;
pub mod rehearsal;
pub mod server;
