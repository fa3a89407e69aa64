//! The map, its units, and painting walls on it.

use super::{
    look::{LongPress, Tile},
    pointing::{Aiming, Pointing, Selectable, Selected},
};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_wayline::prelude::*;

pub const TILE: f32 = 32.0;
const PICTURE: &str = include_str!("valley.txt");
/// Cells of road a second.
const SPEED: f32 = 9.0;

/// What the left button does.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Walls,
}

/// A drag that builds or pulls down, and the cell that it has come to.
#[derive(Clone, Copy)]
enum Stroke {
    Building(UVec2),
    Razing(UVec2),
}

const TERRAIN: [(Tile, Terrain); 8] = [
    (Tile::Road, Terrain::OPEN),
    (Tile::Bridge, Terrain::OPEN),
    (Tile::Grass, Terrain::weighted(2)),
    (Tile::Flowers, Terrain::weighted(2)),
    (Tile::Mud, Terrain::weighted(6)),
    (Tile::Water, Terrain::WALL),
    (Tile::Wall, Terrain::WALL),
    (Tile::Tree, Terrain::WALL),
];

/// What erasing a wall lays bare.
#[derive(Component)]
struct Beneath(Tile);

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .configure_sets(Update, Pointing.run_if(resource_equals(Tool::Select)))
        .add_systems(Startup, spawn)
        .add_systems(Update, (paint.run_if(resource_equals(Tool::Walls)), switch_tool.after(Pointing)))
        .add_systems(Update, (switch_moves, switch_movement, pose_units));
}

fn ground(symbol: char, position: TilePos) -> Tile {
    match symbol {
        '=' => Tile::Road,
        ',' => Tile::Mud,
        '~' => Tile::Water,
        '#' => Tile::Wall,
        'b' => Tile::Bridge,
        'T' => Tile::Tree,
        _ if (position.x * position.x + position.y * 7) % 13 == 1 => Tile::Flowers,
        _ => Tile::Grass,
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
            Selected,
        ));
    }
}

/// Only the picture changes here. The plugin notices, and units reroute.
fn paint(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    navigation: Navigation,
    storage: Single<&TileStorage>,
    mut tiles: Query<(&mut TileTextureIndex, &Beneath)>,
    mut stroke: Local<Option<Stroke>>,
) {
    let tile_at = |cell: UVec2| storage.checked_get(&cell.into());
    // A stroke ends where it leaves the map.
    let Some(now) = cursor.cell() else { return *stroke = None };
    if mouse.just_pressed(MouseButton::Left) {
        let is_wall =
            tile_at(now).and_then(|tile| tiles.get(tile).ok()).is_some_and(|tile| tile.0.0 == Tile::Wall as u32);
        *stroke = Some(if is_wall { Stroke::Razing(now) } else { Stroke::Building(now) });
    }
    // The button may have been let go while this tool was put aside.
    stroke.take_if(|_| !mouse.pressed(MouseButton::Left) && !mouse.just_released(MouseButton::Left));
    let is_building = matches!(*stroke, Some(Stroke::Building(_)));
    let Some(Stroke::Building(before) | Stroke::Razing(before)) = &mut *stroke else { return };
    // The mouse may have crossed several cells since the last frame.
    let steps = before.manhattan_distance(now).max(1);
    for step in 1..=steps {
        let cell = before.as_vec2().lerp(now.as_vec2(), step as f32 / steps as f32).round().as_uvec2();
        let is_free = navigation.only_map().is_some_and(|map| map.occupant(cell).is_none());
        if let Some((mut texture, beneath)) = tile_at(cell).and_then(|tile| tiles.get_mut(tile).ok()) {
            texture.0 = if is_building && is_free { Tile::Wall } else { beneath.0 } as u32;
        }
    }
    *before = now;
    stroke.take_if(|_| !mouse.pressed(MouseButton::Left));
}

fn switch_tool(
    keys: Res<ButtonInput<KeyCode>>,
    mut tool: ResMut<Tool>,
    mut aiming: ResMut<Aiming>,
    mut long_press: ResMut<LongPress>,
) {
    if keys.just_pressed(KeyCode::KeyQ) {
        *tool = if *tool == Tool::Select { Tool::Walls } else { Tool::Select };
        *aiming = Aiming::No;
        long_press.0 = if *tool == Tool::Select { MouseButton::Right } else { MouseButton::Left };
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
