//! Where `bevy_ecs_tiled` draws a map's pictures, which is not always where the editor does.
//!
//! The editor stands a tile's image on the bottom left of its cell. The game centres it on the cell, and lets an anchor
//! shift each tileset by the size of its own tiles. Walls must be under what the player sees.

use crate::{GridLayout, tilemap::layout_of};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    tiled::{Object, Tileset},
    *,
};

/// In cells. What is drawn just between two cells is moved this far toward where the editor has it, and so takes one.
pub(super) const TIE_BREAK: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Drawing<'a> {
    pub(super) asset: &'a TiledMapAsset,
    pub(super) anchor: TilemapAnchor,
}

impl Drawing<'_> {
    pub(super) fn pitch(self) -> Vec2 {
        grid_size_from_map(&self.asset.map).into()
    }

    /// The cells that lie on tiles of this size as the editor's grid does, in the map's space.
    pub(super) fn layout_under(self, tile: Vec2) -> GridLayout {
        let (map, size) = (&self.asset.map, &self.asset.tilemap_size);
        let layout = layout_of(size, &grid_size_from_map(map), &tile.into(), tilemap_type_from_map(map), self.anchor);
        layout.with_origin(layout.origin - ((tile - self.pitch()) / 2.0).extend(0.0))
    }

    /// A tile object's own point, in the map's space.
    pub(super) fn point_of(self, object: &Object) -> Vec2 {
        self.asset.object_relative_position(object, &self.anchor)
    }
}

pub(super) fn size_of_tiles(tileset: &Tileset) -> Vec2 {
    uvec2(tileset.tile_width, tileset.tile_height).as_vec2()
}

pub(super) fn offset_of_tiles(tileset: &Tileset) -> Vec2 {
    vec2(tileset.offset_x as f32, -(tileset.offset_y as f32))
}

/// The loader leaves a collection of images out of tile layers, unless they are all of one size.
pub(super) fn is_drawn_in_layers(tileset: &Tileset) -> bool {
    let mut sizes =
        tileset.tiles().filter_map(|(_, tile)| tile.image.as_ref().map(|image| (image.width, image.height)));
    tileset.image.is_some() || sizes.next().is_none_or(|first| sizes.all(|size| size == first))
}
