//! The game over real sockets. Every test talks only to loopback ports that it opened.

mod admission;
mod handshakes;
mod inputs;
mod manoeuvres;
mod matches;
mod orders;
mod processes;
mod rejoining;
mod scene;
