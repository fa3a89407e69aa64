//! Watch each algorithm search a map that you draw.

mod board;
mod controls;
mod lab;
#[path = "../look/mod.rs"]
mod look;
mod panel;

use bevy::prelude::*;

pub(crate) fn main() -> Result {
    App::new()
        .add_plugins((look::plugins("Search lab"), look::Bar::with(controls::HINT, controls::KEYS)))
        .insert_resource(lab::Lab::new()?)
        .add_systems(Startup, board::spawn)
        .add_systems(Update, (controls::press, controls::draw, controls::play, board::paint, panel::show).chain())
        .run();
    Ok(())
}
