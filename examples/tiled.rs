//! Click to move on a map made in Tiled. Its tiles have `wall` and `weight` properties. R reloads the file.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_ecs_tiled::prelude::*;
use bevy_wayline::prelude::*;

const MAP: &str = "maps/ford.tmx";

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TiledPlugin::default()))
        .add_plugins(WaylinePlugin::default())
        .add_systems(Startup, setup)
        .add_systems(Update, walk_to_cursor.run_if(input_just_pressed(MouseButton::Left)))
        .add_systems(Update, (|assets: Res<AssetServer>| assets.reload(MAP)).run_if(input_just_pressed(KeyCode::KeyR)))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((TiledMap(assets.load(MAP)), TilemapAnchor::Center, TiledNav::default()));
    let start = Transform::from_xyz(-240.0, -80.0, 1.0);
    commands.spawn((Sprite::from_image(assets.load("unit.png")), start, Mover::new(10.0)));
    commands.spawn((Camera2d, Transform::from_scale(Vec3::new(0.55, 0.55, 1.0))));
}

fn walk_to_cursor(cursor: NavCursor, unit: Single<Entity, With<Mover>>, mut commands: Commands) {
    if let Some(point) = cursor.world() {
        commands.entity(*unit).insert(PathRequest::to_world(point).or_nearest());
    }
}
