//! A small real-time strategy scene: select units, send them across a valley, and build walls in their way.

mod camera;
mod hud;
#[path = "../look/mod.rs"]
mod look;
mod orders;
#[path = "../pointing/mod.rs"]
mod pointing;
mod valley;

use bevy::prelude::*;
use bevy_ecs_tilemap::TilemapPlugin;
use bevy_wayline::prelude::*;

pub(crate) fn main() {
    App::new()
        .add_plugins((look::plugins("Wayline"), TilemapPlugin, WaylinePlugin::default(), NavGizmosPlugin))
        .add_plugins((valley::plugin, camera::plugin, pointing::plugin, orders::plugin, hud::plugin))
        .insert_resource(pointing::CellSize(valley::TILE))
        .run();
}
