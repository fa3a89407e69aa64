//! A small real-time strategy scene: select units, send them across a valley, and build walls in their way.

mod camera;
mod hud;
mod orders;
#[path = "../pointing/mod.rs"]
mod pointing;
mod valley;

use bevy::prelude::*;
use bevy_ecs_tilemap::TilemapPlugin;
use bevy_wayline::prelude::*;

fn main() {
    let window = Window { title: "Wayline".into(), ..default() };
    App::new()
        .add_plugins(
            DefaultPlugins
                .set(ImagePlugin::default_nearest())
                .set(WindowPlugin { primary_window: Some(window), ..default() }),
        )
        .add_plugins((TilemapPlugin, WaylinePlugin::default(), NavGizmosPlugin))
        .add_plugins((valley::plugin, camera::plugin, pointing::plugin, orders::plugin, hud::plugin))
        .insert_resource(pointing::CellSize(valley::TILE))
        .insert_resource(ClearColor(Color::srgb(0.09, 0.17, 0.12)))
        .run();
}
