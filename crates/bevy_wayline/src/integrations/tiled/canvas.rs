//! Where the editor shows a map's cells. Shapes are never drawn in a game, so they cover what they cover there.

use crate::{
    GridLayout,
    tilemap::{layout_through, tiling_of},
};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    tiled::{ChunkData, Map, Orientation, StaggerAxis, StaggerIndex, TileLayer},
    *,
};
use wayline::Tiling;

/// Its points are the editor's pixels, with y upward.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    layout: GridLayout,
    /// The loader counts rows from the bottom, so with an odd number of them it shifts other rows than the editor does.
    pub(super) tiling: Tiling,
    projection: Mat2,
}

impl Canvas {
    /// The map's first cell gets the number `first`, and is drawn `offset` from where the editor's grid has it.
    pub(super) fn new(asset: &TiledMapAsset, first: IVec2, offset: Vec2) -> Self {
        let (map, rows) = (&asset.map, asset.tilemap_size.y);
        let tiling = match tiling_of(tilemap_type_from_map(map)) {
            Tiling::HexRowOdd if rows % 2 == 1 => Tiling::HexRowEven,
            Tiling::HexRowEven if rows % 2 == 1 => Tiling::HexRowOdd,
            tiling => tiling,
        };
        let slant = map.tile_width as f32 / map.tile_height as f32 / 2.0;
        let projection = match map.orientation {
            Orientation::Isometric => Mat2::from_cols(vec2(slant, -0.5), vec2(-slant, -0.5)),
            _ => Mat2::from_diagonal(vec2(1.0, -1.0)),
        };
        let bottom_left = top_left_tile(map) + IVec2::Y * (rows as i32 - 1);
        let centre = |cell: UVec2| projection * centre_of(map, bottom_left + cell.as_ivec2() * ivec2(1, -1)) + offset;
        Self { layout: layout_through(tiling, centre).renumbered(tiling.to_axes(first.as_uvec2())), tiling, projection }
    }

    /// Where the editor shows a point, or an offset, that is in an object's coordinates.
    pub(super) fn project(&self, point: Vec2) -> Vec2 {
        self.projection * point
    }

    pub(super) fn axes(&self, point: Vec2) -> Vec2 {
        self.layout.axes(point.extend(0.0))
    }
}

/// The loader cuts an infinite map down to the chunks of its top-level layers.
fn top_left_tile(map: &Map) -> IVec2 {
    let chunks = map.layers().filter_map(|layer| match layer.as_tile_layer()? {
        TileLayer::Infinite(layer) => layer.chunks().map(|(at, _)| IVec2::from(at)).reduce(IVec2::min),
        TileLayer::Finite(_) => None,
    });
    chunks.reduce(IVec2::min).unwrap_or_default() * uvec2(ChunkData::WIDTH, ChunkData::HEIGHT).as_ivec2()
}

/// In an object's coordinates.
fn centre_of(map: &Map, tile: IVec2) -> Vec2 {
    let size = uvec2(map.tile_width, map.tile_height);
    match map.orientation {
        Orientation::Isometric => (tile.as_vec2() + 0.5) * size.y as f32,
        Orientation::Hexagonal if map.stagger_axis == StaggerAxis::X => centre_in_rows(map, tile.yx(), size.yx()).yx(),
        Orientation::Hexagonal => centre_in_rows(map, tile, size),
        _ => (tile.as_vec2() + 0.5) * size.as_vec2(),
    }
}

fn centre_in_rows(map: &Map, tile: IVec2, size: UVec2) -> Vec2 {
    // The editor rounds a hexagon's size down to even numbers.
    let (size, side) = ((size & !1).as_vec2(), map.hex_side_length.unwrap_or(0) as f32);
    let is_shifted = (tile.y & 1 == 1) == (map.stagger_index == StaggerIndex::Odd);
    let column = tile.x as f32 + if is_shifted { 0.5 } else { 0.0 };
    vec2(column * size.x, tile.y as f32 * ((size.y + side) / 2.0).floor()) + size / 2.0
}
