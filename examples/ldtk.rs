//! Click to move, at any angle, across two levels made in LDtk. R reloads the file.

mod look;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_ecs_ldtk::prelude::*;
use bevy_wayline::prelude::*;

const MAP: &str = "maps/cellar.ldtk";

fn main() {
    App::new()
        .add_plugins((look::plugins("LDtk"), LdtkPlugin, WaylinePlugin::default()))
        .add_plugins(
            look::Bar::new("Click to move.").with_buttons([look::Control::new(KeyCode::KeyR, "Reload the file")]),
        )
        .insert_resource(LevelSelection::index(0))
        .insert_resource(LdtkSettings {
            level_spawn_behavior: LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true },
            int_grid_rendering: IntGridRendering::Invisible,
            set_clear_color: SetClearColor::No,
            ..default()
        })
        .add_systems(Startup, setup)
        .add_systems(Update, send_unit.run_if(input_just_pressed(MouseButton::Left)))
        .add_systems(Update, (|assets: Res<AssetServer>| assets.reload(MAP)).run_if(input_just_pressed(KeyCode::KeyR)))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        LdtkWorldBundle { ldtk_handle: assets.load(MAP).into(), ..default() },
        LdtkNav::new("Ground", [(1, Terrain::WALL), (2, Terrain::weighted(5))]).with_moves(Moves::Eight),
    ));
    let start = Transform::from_xyz(48.0, -208.0, 10.0);
    commands.spawn((Sprite::from_image(assets.load("unit.png")), start, Mover::new(6.0), AnyAngle));
    commands.spawn(look::camera(vec2(352.0, -128.0), vec2(704.0, 256.0)));
}

fn send_unit(cursor: NavCursor, unit: Single<Entity, With<Mover>>, mut commands: Commands) {
    if let Some(point) = cursor.world() {
        commands.entity(*unit).insert(PathRequest::to_world(point).or_nearest());
    }
}
