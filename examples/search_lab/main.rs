//! Watch each algorithm search a map that you draw.

mod board;
mod controls;
mod lab;
mod panel;

use bevy::prelude::*;

fn main() -> Result {
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.11)))
        .insert_resource(lab::Lab::new()?)
        .add_systems(Startup, (board::spawn, panel::spawn))
        .add_systems(Update, (controls::press, controls::draw, controls::play, board::paint, panel::show).chain())
        .run();
    Ok(())
}
