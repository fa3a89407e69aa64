//! The map, its units, and painting walls on it.

use crate::pointing::Selectable;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_wayline::prelude::*;

pub const TILE: f32 = 32.0;
const PICTURE: &str = include_str!("valley.txt");
/// Cells of road a second.
const SPEED: f32 = 9.0;

/// In the order of `tiles.png`.
#[derive(Clone, Copy)]
enum Ground {
    Grass,
    Road,
    Mud,
    Water,
    Wall,
    Bridge,
    Tree,
    Flowers,
}

const TERRAIN: [(Ground, Terrain); 8] = [
    (Ground::Road, Terrain::OPEN),
    (Ground::Bridge, Terrain::OPEN),
    (Ground::Grass, Terrain::weighted(2)),
    (Ground::Flowers, Terrain::weighted(2)),
    (Ground::Mud, Terrain::weighted(6)),
    (Ground::Water, Terrain::WALL),
    (Ground::Wall, Terrain::WALL),
    (Ground::Tree, Terrain::WALL),
];

/// What erasing a wall lays bare.
#[derive(Component)]
struct Beneath(Ground);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (paint, switch_moves, switch_movement, pose_units));
}

fn ground(symbol: char, position: TilePos) -> Ground {
    match symbol {
        '=' => Ground::Road,
        ',' => Ground::Mud,
        '~' => Ground::Water,
        '#' => Ground::Wall,
        'b' => Ground::Bridge,
        'T' => Ground::Tree,
        _ if (position.x * position.x + position.y * 7) % 13 == 1 => Ground::Flowers,
        _ => Ground::Grass,
    }
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let size =
        TilemapSize::new(PICTURE.lines().map(str::len).max().unwrap_or(0) as u32, PICTURE.lines().count() as u32);
    let map = commands.spawn_empty().id();
    let mut storage = TileStorage::empty(size);
    for (row, y) in PICTURE.lines().rev().zip(0..) {
        for (symbol, position) in row.chars().zip((0..).map(|x| TilePos { x, y })) {
            let texture_index = TileTextureIndex(ground(symbol, position) as u32);
            let tile = TileBundle { position, texture_index, tilemap_id: TilemapId(map), ..default() };
            let beneath = Beneath(ground(if symbol == '#' { '.' } else { symbol }, position));
            storage.set(&position, commands.spawn((tile, beneath)).id());
        }
    }
    let texture = TilemapTexture::Single(assets.load("tiles.png"));
    let tile_size = TilemapTileSize::new(TILE, TILE);
    commands.entity(map).insert((
        TilemapBundle { size, storage, texture, tile_size, grid_size: tile_size.into(), ..default() },
        TilemapNav::default().with_textures(TERRAIN.map(|(ground, terrain)| (ground as u32, terrain))),
    ));
    for number in 0..12 {
        let cell = UVec2::new(5 + number % 4, 10 + number / 4);
        commands.spawn((
            Name::new(format!("Guard {}", number + 1)),
            Sprite::from_image(assets.load("unit.png")),
            Transform::from_translation((cell.as_vec2() * TILE).extend(1.0)),
            Mover::new(SPEED),
            Steering::default(),
            Solid,
            Selectable,
        ));
    }
}

/// Only the picture changes here. The plugin notices, and units reroute.
fn paint(
    keys: Res<ButtonInput<KeyCode>>,
    cursor: NavCursor,
    navigation: Navigation,
    storage: Single<&TileStorage>,
    mut tiles: Query<(&mut TileTextureIndex, &Beneath)>,
    mut last: Local<Option<UVec2>>,
) {
    let is_down = |key| keys.pressed(key) || keys.just_pressed(key);
    let now = cursor.cell().filter(|_| is_down(KeyCode::KeyQ) || is_down(KeyCode::KeyE));
    let (before, Some(now)) = (std::mem::replace(&mut *last, now), now) else { return };
    // The mouse may have crossed several cells since the last frame.
    let before = before.unwrap_or(now);
    let steps = before.manhattan_distance(now).max(1);
    for step in 1..=steps {
        let cell = before.as_vec2().lerp(now.as_vec2(), step as f32 / steps as f32).round().as_uvec2();
        let is_free = navigation.only_map().is_some_and(|map| map.occupant(cell).is_none());
        if let Some((mut texture, beneath)) =
            storage.checked_get(&cell.into()).and_then(|tile| tiles.get_mut(tile).ok())
        {
            texture.0 = if is_down(KeyCode::KeyQ) && is_free { Ground::Wall } else { beneath.0 } as u32;
        }
    }
}

fn switch_moves(keys: Res<ButtonInput<KeyCode>>, mut nav: Single<&mut TilemapNav>) {
    if keys.just_pressed(KeyCode::Space) {
        nav.moves = if nav.moves == Moves::Four { Moves::Eight } else { Moves::Four };
    }
}

fn switch_movement(
    keys: Res<ButtonInput<KeyCode>>,
    units: Query<(Entity, Has<Steering>), With<Mover>>,
    mut commands: Commands,
) {
    for (unit, is_free) in units.iter().filter(|_| keys.just_pressed(KeyCode::KeyF)) {
        if is_free {
            commands.entity(unit).remove::<Steering>();
        } else {
            commands.entity(unit).insert(Steering::default());
        }
    }
}

fn pose_units(mut units: Query<(&NavState, &mut Sprite, &mut Transform)>) {
    for (state, mut sprite, mut transform) in &mut units {
        if state.heading().x.abs() > 0.2 {
            sprite.flip_x = state.heading().x < 0.0;
        }
        transform.translation.z = 10.0 - transform.translation.y / 100.0;
    }
}
