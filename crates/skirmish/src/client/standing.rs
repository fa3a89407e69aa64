//! Which server a client is to join, and how the connection stands.

use crate::{
    game::{PlayerName, Seat},
    net::{JoinCode, Rejection},
};
use bevy::prelude::*;
use std::net::SocketAddr;

/// All that it takes to join a server.
#[derive(Resource, Clone)]
#[allow(missing_docs)]
pub struct Invitation {
    pub server: SocketAddr,
    pub code: JoinCode,
    pub name: PlayerName,
}

/// How the connection stands.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Connection {
    /// The server has not answered yet.
    Connecting,
    /// This client commands a seat.
    Seated(Seat),
    /// It is over.
    Lost(Loss),
}

impl Connection {
    /// The seat that this client commands.
    pub fn seat(self) -> Option<Seat> {
        if let Self::Seated(seat) = self { Some(seat) } else { None }
    }
}

/// Why there is no connection.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Loss {
    #[error("no answer from {0}: no server of this version is running there, or its port is closed")]
    NoAnswer(SocketAddr),
    #[error("the join code is wrong for the server at {0}, which makes a new one each time that it starts")]
    WrongCode(SocketAddr),
    #[error("{0} knows the join code, but is not the server that made it")]
    Impostor(SocketAddr),
    #[error(transparent)]
    Rejected(Rejection),
    #[error("the server closed the connection")]
    Closed,
    #[error("the server stopped answering")]
    Silent,
}
