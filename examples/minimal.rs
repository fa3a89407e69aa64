//! Click to move on a tilemap. The lines about navigation end in `// nav`.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_wayline::prelude::*; // nav

const WALL: u32 = 4;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TilemapPlugin))
        .add_plugins(WaylinePlugin::default()) // nav
        .add_systems(Startup, setup)
        .add_systems(Update, click_to_move) // nav
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let (map, size) = (commands.spawn_empty().id(), TilemapSize::new(25, 15));
    let mut storage = TileStorage::empty(size);
    for position in (0..size.y).flat_map(|y| (0..size.x).map(move |x| TilePos { x, y })) {
        let texture_index = TileTextureIndex(if position.x % 6 == 3 && position.y % 7 != 3 { WALL } else { 0 });
        let tile = TileBundle { position, texture_index, tilemap_id: TilemapId(map), ..default() };
        storage.set(&position, commands.spawn(tile).id());
    }
    let (texture, tile_size) = (TilemapTexture::Single(assets.load("tiles.png")), TilemapTileSize::new(32.0, 32.0));
    let (grid_size, anchor) = (tile_size.into(), TilemapAnchor::Center);
    commands.entity(map).insert(TilemapBundle { size, storage, texture, tile_size, grid_size, anchor, ..default() });
    commands.spawn(Camera2d);
    commands.spawn(Text::new("Click to move."));
    let unit = commands.spawn((Sprite::from_image(assets.load("unit.png")), Transform::from_xyz(0.0, 0.0, 1.0))).id();

    commands.entity(map).insert(TilemapNav::default().with_textures([(WALL, Terrain::WALL)])); // nav
    commands.entity(unit).insert(Mover::new(6.0)); // nav
}

fn click_to_move(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,                 // nav
    unit: Single<Entity, With<Mover>>, // nav
    mut commands: Commands,
) {
    let clicked = cursor.world().filter(|_| mouse.just_pressed(MouseButton::Left)); // nav
    if let Some(point) = clicked {
        commands.entity(*unit).insert(PathRequest::to_world(point).or_nearest()); // nav
    }
}
