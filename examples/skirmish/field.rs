//! Draws the map that the server sends, one world unit to a cell, and fits the camera to it.

use crate::look::{Fit, Tile};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_wayline::prelude::*;
use skirmish::game::Arena;

const TILE_PIXELS: f32 = 32.0;
/// The scores above the map take this share of its height.
const HEADROOM: f32 = 0.11;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_systems(Update, draw_map);
}

fn texture(grid: &Grid, cell: UVec2, terrain: Terrain) -> TileTextureIndex {
    let is_water = |step| grid.get(cell.wrapping_add_signed(step)).is_some_and(|at| at.kind() == TerrainKind::WATER);
    TileTextureIndex(match terrain.weight() {
        None if is_water(IVec2::ZERO) => Tile::Water,
        None => Tile::Wall,
        Some(1) if [IVec2::X, IVec2::Y].into_iter().any(|step| is_water(step) && is_water(-step)) => Tile::Bridge,
        Some(1) => Tile::Road,
        Some(2) => Tile::Grass,
        Some(_) => Tile::Mud,
    } as u32)
}

fn draw_map(
    arena: Single<&Arena, Added<Arena>>,
    camera: Single<Entity, With<Camera>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    let grid = arena.grid();
    let map = commands.spawn_empty().id();
    let mut storage = TileStorage::empty(grid.size().into());
    for (cell, terrain) in grid.iter() {
        let position = cell.into();
        let texture_index = texture(grid, cell, terrain);
        let tile = TileBundle { position, texture_index, tilemap_id: TilemapId(map), ..default() };
        storage.set(&position, commands.spawn(tile).id());
    }
    let tile_size = TilemapTileSize::new(TILE_PIXELS, TILE_PIXELS);
    commands.entity(map).insert(TilemapBundle {
        size: storage.size,
        storage,
        texture: TilemapTexture::Single(assets.load("tiles.png")),
        tile_size,
        grid_size: tile_size.into(),
        transform: Transform::from_scale(Vec2::splat(TILE_PIXELS.recip()).extend(1.0)),
        ..default()
    });
    let size = grid.size().as_vec2();
    let headroom = Vec2::Y * size.y * HEADROOM;
    let middle = Transform::from_translation(((size - 1.0 + headroom) / 2.0).extend(0.0));
    commands.entity(*camera).insert((Fit(size + headroom), middle));
}
