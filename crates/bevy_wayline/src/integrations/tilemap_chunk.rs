//! Follows Bevy's own `TilemapChunk`s.

use crate::{GridLayout, NavGrid};
use bevy::{
    platform::collections::HashMap,
    prelude::*,
    sprite_render::{TilemapChunk, TilemapChunkTileData},
};
use wayline::{Grid, Moves, Terrain};

/// Gives a `TilemapChunk` a [`NavGrid`] that follows its tiles. With a [`NavChunk`](crate::NavChunk), the entity is a
/// part of a larger map. Without one, it is a map by itself. By default every cell is open.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{TilemapChunkNav, prelude::*};
/// # let map = Entity::PLACEHOLDER;
/// let beside_the_tilemap_chunk = (TilemapChunkNav::default().with_tiles([(3, Terrain::WALL)]), NavChunk::of(map));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[must_use]
pub struct TilemapChunkNav {
    tiles: HashMap<u16, Terrain>,
    empty: Terrain,
    moves: Moves,
}

impl TilemapChunkNav {
    /// Gives tiles their terrain by their `tileset_index`.
    pub fn with_tiles(mut self, table: impl IntoIterator<Item = (u16, Terrain)>) -> Self {
        self.tiles.extend(table);
        self
    }

    /// The terrain of cells that have no tile.
    pub fn with_empty_cells(self, empty: Terrain) -> Self {
        Self { empty, ..self }
    }

    /// Sets the steps that units may take. The default is `Moves::Four`.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }
}

/// What the tiles said when they were last read, so that other edits of the grid outlast a change elsewhere.
#[derive(Component)]
pub(super) struct ReadTiles(Vec<Terrain>);

type IsChanged = Or<(Changed<TilemapChunk>, Changed<TilemapChunkTileData>, Changed<TilemapChunkNav>)>;

pub(super) fn read_chunks(
    mut chunks: Query<
        (Entity, &TilemapChunkNav, &TilemapChunk, &TilemapChunkTileData, Option<(&mut NavGrid, Option<&ReadTiles>)>),
        IsChanged,
    >,
    mut commands: Commands,
) -> Result {
    for (entity, nav, chunk, tiles, current) in &mut chunks {
        let size = chunk.chunk_size;
        let terrain = |cell: UVec2| {
            let tile = tiles.tile_data_from_tile_pos(size, cell);
            tile.map_or(nav.empty, |tile| nav.tiles.get(&tile.tileset_index).copied().unwrap_or_default())
        };
        let cells = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        if let Some((mut grid, read)) = current.filter(|(grid, _)| grid.size() == size) {
            // A grid that is there before the first reading has come from a save.
            let edits = cells().zip(read.iter().flat_map(|read| &read.0)).filter(|&(cell, &old)| terrain(cell) != old);
            grid.set_many(edits.map(|(cell, _)| (cell, terrain(cell))))?;
            grid.set_moves(nav.moves);
        } else {
            match Grid::from_fn(size, nav.moves, terrain) {
                Ok(grid) => _ = commands.entity(entity).insert(NavGrid::new(grid)),
                Err(error) => {
                    error!("the TilemapChunk {entity} cannot be navigated: {error}");
                    continue;
                }
            }
        }
        let pitch = chunk.tile_display_size.as_vec2();
        let layout = GridLayout::from_axes(Vec3::X * pitch.x, Vec3::Y * pitch.y);
        let origin = chunk.calculate_tile_transform(UVec2::ZERO).translation;
        commands.entity(entity).insert((layout.with_origin(origin), ReadTiles(cells().map(terrain).collect())));
    }
    Ok(())
}
