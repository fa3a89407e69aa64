//! The side that asks. It runs no navigation: it shows what the server says.

mod connection;
mod glide;
mod knocking;
mod standing;

pub use standing::{Connection, Invitation, Loss};

use crate::game::{Board, Bot, Order};
use bevy::prelude::*;

/// Lets a bot play this client's seat.
pub fn autopilot(mut bot: Bot) -> impl FnMut(Board, Res<Connection>, Res<Time>, MessageWriter<Order>) {
    move |board, connection, time, mut orders| {
        if let Some(seat) = connection.seat() {
            orders.write_batch(bot.think(&board, seat, time.delta()));
        }
    }
}
