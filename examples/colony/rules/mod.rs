//! The rules of the colony. They need no window.

pub mod hauling;
pub mod land;
pub mod raid;

use bevy::prelude::*;
use std::time::Duration;

pub const DAY: Duration = Duration::from_secs(120);

pub fn plugin(app: &mut App) {
    app.add_plugins((land::plugin, hauling::plugin, raid::plugin));
}
