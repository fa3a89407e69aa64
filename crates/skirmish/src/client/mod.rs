//! The side that asks. It runs no navigation: it shows what the server says.

mod glide;
mod link;

pub use link::{Invitation, Link, Loss};

use crate::game::{Board, Bot, Order};
use bevy::prelude::*;

/// Lets a bot play this client's seat.
pub fn autopilot(mut bot: Bot) -> impl FnMut(Board, Res<Link>, Res<Time>, MessageWriter<Order>) {
    move |board, link, time, mut orders| {
        if let Some(seat) = link.seat() {
            orders.write_batch(bot.think(&board, seat, time.delta()));
        }
    }
}
