//! Watch each algorithm search a map that you draw.

mod board;
mod controls;
mod lab;
#[path = "../look/mod.rs"]
mod look;
mod panel;
mod searches;

use bevy::prelude::*;

pub(crate) fn main() -> Result {
    App::new()
        .add_plugins((look::plugins("Search lab"), controls::bar()))
        .insert_resource(look::LongPress(MouseButton::Right))
        .insert_resource(lab::Lab::new(look::Pointer::default())?)
        .add_systems(Startup, board::spawn)
        .add_systems(
            Update,
            (controls::press, controls::draw, controls::play, board::paint, panel::show_figures, panel::show_buttons)
                .chain(),
        )
        .run();
    Ok(())
}
