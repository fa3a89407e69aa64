//! Click to move on a map made in Tiled. Its tiles have `wall` and `weight` properties. R reloads the file.

mod look;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_ecs_tiled::prelude::*;
use bevy_wayline::prelude::*;

const MAP: &str = "maps/ford.tmx";

fn main() {
    App::new()
        .add_plugins((look::plugins("Tiled"), TiledPlugin::default()))
        .add_plugins(WaylinePlugin::default())
        .add_plugins(
            look::Bar::new("Click to move.").with_buttons([look::Control::new(KeyCode::KeyR, "Reload the file")]),
        )
        .add_systems(Startup, setup)
        .add_systems(Update, walk_to_cursor.run_if(input_just_pressed(MouseButton::Left)))
        .add_systems(Update, (|assets: Res<AssetServer>| assets.reload(MAP)).run_if(input_just_pressed(KeyCode::KeyR)))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((TiledMap(assets.load(MAP)), TilemapAnchor::Center, TiledNav::default()));
    let start = Transform::from_xyz(-240.0, -80.0, 1.0);
    commands.spawn((Sprite::from_image(assets.load("unit.png")), start, Mover::new(10.0)));
    commands.spawn(look::camera(Vec2::ZERO, vec2(640.0, 384.0)));
}

fn walk_to_cursor(cursor: NavCursor, unit: Single<Entity, With<Mover>>, mut commands: Commands) {
    if let Some(point) = cursor.world() {
        commands.entity(*unit).insert(PathRequest::to_world(point).or_nearest());
    }
}
