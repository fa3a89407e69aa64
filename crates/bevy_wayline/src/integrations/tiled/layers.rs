//! Reads the layers of one Tiled map.

use super::{
    CollisionShapes, TiledNav,
    advice::Advice,
    canvas::Canvas,
    drawing::{Drawing, TIE_BREAK, is_drawn_in_layers, offset_of_tiles, size_of_tiles},
    properties::Said,
    shapes::{Coverage, Outline, turn_by},
};
use crate::{
    GridLayout, NavLayer, NavTile,
    tilemap::{Height, Patch},
};
use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use bevy_ecs_tiled::prelude::{
    tiled::{Layer, LayerType, Tile, TileLayer},
    *,
};
use wayline::{Terrain, Tiling};

/// What `bevy_ecs_tiled` has spawned.
#[derive(SystemParam)]
pub(crate) struct Spawned<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    tilemaps: Query<'w, 's, &'static TiledTilesetId, With<TiledTilemap>>,
    tiles: Query<'w, 's, (Entity, &'static TiledTileId, &'static TilePos, &'static TileFlip), With<TiledTile>>,
}

/// A layer that is no group, with what its groups add.
pub(super) struct Leaf<'a> {
    pub(super) layer: Layer<'a>,
    /// In the map's space.
    pub(super) offset: Vec2,
    /// The innermost first.
    groups: Vec<Layer<'a>>,
}

/// From the bottom up.
pub(super) fn leaves<'a>(layers: impl Iterator<Item = Layer<'a>>) -> Vec<Leaf<'a>> {
    let mut found = Vec::new();
    for layer in layers {
        let offset = Vec2::new(layer.offset_x, -layer.offset_y);
        match layer.layer_type() {
            LayerType::Group(group) => found.extend(leaves(group.layers()).into_iter().map(|mut leaf| {
                leaf.offset += offset;
                leaf.groups.push(layer);
                leaf
            })),
            _ => found.push(Leaf { layer, offset, groups: Vec::new() }),
        }
    }
    found
}

/// Where one Tiled map lies on the map that is made of it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) base: Entity,
    pub(super) size: UVec2,
    pub(super) tiling: Tiling,
    /// Of the base's cells, in this map's space.
    pub(super) layout: GridLayout,
    /// The centre of this map's first cell, were its lowest layer not offset.
    pub(super) first: Vec2,
    pub(super) canvas: Canvas,
}

pub(super) struct Reader<'a, 'w, 's> {
    pub(super) nav: &'a TiledNav,
    pub(super) drawing: Drawing<'a>,
    pub(super) storage: &'a TiledMapStorage,
    pub(super) placement: Placement,
    pub(super) advice: Advice,
    /// The height of the lowest layer that has tiles.
    pub(super) lowest: Option<u16>,
    /// By the address of the tileset, and the tile's id.
    pub(super) tiles_read: HashMap<(usize, u32), [Said; 2]>,
    pub(super) commands: &'a mut Commands<'w, 's>,
}

impl Reader<'_, '_, '_> {
    pub(super) fn read(mut self, spawned: &Spawned) {
        for (leaf, height) in leaves(self.drawing.asset.map.layers()).iter().zip(1..=u16::MAX) {
            let layers = std::iter::once(&leaf.layer).chain(&leaf.groups);
            let said = layers.fold(Said::default(), |said, layer| said.or(self.said_by_layer(layer)));
            let entity = self.storage.get_layer_entity(leaf.layer.id());
            // Each layer has a tilemap for each tileset.
            for tilemap in
                entity.into_iter().flat_map(|entity| spawned.children.relationship_sources::<Children>(entity))
            {
                if let Ok(tileset) = spawned.tilemaps.get(tilemap) {
                    self.read_tilemap(spawned, (tilemap, tileset.0), leaf.offset, height, said);
                }
            }
            if let Some(tiles) = leaf.layer.as_tile_layer() {
                self.note_undrawn_walls(&tiles, said);
            }
            for object in leaf.layer.as_object_layer().iter().flat_map(|objects| objects.objects()) {
                self.read_object(&object, leaf.offset, height, said);
            }
        }
        self.advice.give(&format_args!("the Tiled map {:?}", self.drawing.asset.map.source));
    }

    fn said_by_layer(&mut self, layer: &Layer) -> Said {
        let class = &layer.user_type;
        self.advice.note_layer(&layer.name);
        self.advice.note_marks(&layer.properties, class);
        self.nav
            .said_by(&layer.properties, class, &format_args!("layer {:?}", layer.name))
            .or(self.nav.said_of_layer(&layer.name))
    }

    /// What a tile says itself, and what its tileset does.
    pub(super) fn said_by_tile(&mut self, tile: &Tile, id: u32) -> [Said; 2] {
        let tileset = tile.tileset();
        *self.tiles_read.entry((std::ptr::from_ref(tileset).addr(), id)).or_insert_with(|| {
            let owner = format!("tile {id} of {:?}", tileset.name);
            [(&tile.properties, &tile.user_type), (&tileset.properties, &tileset.user_type)].map(
                |(properties, class)| {
                    self.advice.note_marks(properties, class);
                    self.nav.said_by(properties, class, &owner)
                },
            )
        })
    }

    fn read_tilemap(
        &mut self,
        spawned: &Spawned,
        (tilemap, tileset): (Entity, u32),
        offset: Vec2,
        height: u16,
        of_layer: Said,
    ) {
        let Placement { base, tiling, layout, first, .. } = self.placement;
        let (map, pitch) = (&self.drawing.asset.map, self.drawing.pitch());
        let Some(set) = get_tileset_from_map(map, tileset) else { return };
        let drawn = self.drawing.layout_under(size_of_tiles(set)).origin.truncate();
        let first = drawn.move_towards(first, TIE_BREAK * pitch.min_element()) + offset;
        let mut layer = NavLayer::above(base).at_height(height);
        layer.shift = (tiling.nearest_axes(layout.axes(first.extend(0.0))), tiling);
        // Tiles that overhang their cells are trees and roofs, unless they are the lowest.
        let is_ground = self.lowest.get_or_insert(height) == &height || size_of_tiles(set).x <= pitch.x;
        layer.bare = is_ground.then_some(Terrain::OPEN);
        self.commands.entity(tilemap).insert(layer);
        for (entity, id, position, flip) in
            spawned.tiles.iter_many(spawned.children.relationship_sources::<Children>(tilemap))
        {
            let Some(tile) = set.get_tile(id.0) else { continue };
            let [own, of_tileset] = self.said_by_tile(&tile, id.0);
            let terrain = own.or(of_tileset).or(of_layer).terrain();
            let centre = layout.offset(tiling.to_axes((*position).into()).as_vec2()).truncate() + first;
            let image = Vec2::from(tile_size(&tile));
            let corner = centre - pitch / 2.0 + offset_of_tiles(set);
            let flips = [flip.d, flip.x, flip.y];
            let shapes = self.shapes_of(&tile, own, terrain, |point| corner + on_image(point, image, flips) * image);
            self.note(terrain);
            let patch = shapes.map(|coverage| self.patch(coverage, height, Terrain::WALL));
            let mut entity = self.commands.entity(entity);
            match terrain {
                Some(terrain) => entity.insert(NavTile(terrain)),
                None => entity.remove::<NavTile>(),
            };
            match patch {
                Some(patch) => entity.insert(patch),
                None => entity.remove::<Patch>(),
            };
        }
    }

    /// The loader spawns nothing for these, so they would go unread without a word.
    fn note_undrawn_walls(&mut self, layer: &TileLayer, of_layer: Said) {
        let asset = self.drawing.asset;
        let is_drawn: Vec<bool> = asset.map.tilesets().iter().map(|tileset| is_drawn_in_layers(tileset)).collect();
        if !is_drawn.contains(&false) {
            return;
        }
        asset.for_each_tile(layer, |placed, _, _, _| {
            let Some(tile) = placed.get_tile().filter(|_| !is_drawn[placed.tileset_index()]) else { return };
            let [own, of_tileset] = self.said_by_tile(&tile, placed.id());
            if tile.collision.is_some() || own.or(of_tileset).or(of_layer).terrain().is_some() {
                self.advice.note_undrawn(&tile.tileset().name);
            }
        });
    }

    /// What a tile's collision shapes cover, if they count. `place` takes a pixel of its image to the map's space.
    pub(super) fn shapes_of(
        &mut self,
        tile: &Tile,
        own: Said,
        terrain: Option<Terrain>,
        place: impl Fn(Vec2) -> Vec2,
    ) -> Option<Coverage> {
        let objects = tile.collision.as_ref()?.object_data();
        if objects.is_empty() || own.is_wall.is_some() || terrain.is_some_and(Terrain::is_wall) {
            return None;
        }
        if self.nav.shapes == CollisionShapes::Ignored {
            self.advice.note_unread_shapes();
            return None;
        }
        self.advice.note_wall();
        let mut coverage = Coverage::default();
        for (object, outline) in objects.iter().filter_map(|object| Some((object, Outline::of(object)?))) {
            let turn = turn_by(object.rotation);
            self.cover(&mut coverage, outline, |point| place(Vec2::new(object.x, object.y) + turn.rotate(point)));
        }
        Some(coverage)
    }

    pub(super) fn cover(&self, coverage: &mut Coverage, outline: Outline, place: impl Fn(Vec2) -> Vec2) {
        let Placement { size, tiling, layout, .. } = self.placement;
        coverage.add(&outline.mapped(|point| layout.axes(place(point).extend(0.0))), tiling, size);
    }

    pub(super) fn patch(&self, Coverage { cells, mut edges }: Coverage, height: u16, terrain: Terrain) -> Patch {
        edges.retain(|_| terrain.is_wall());
        Patch { map: self.placement.base, height: Height::Layer(height), terrain, cells, edges }
    }

    pub(super) fn note(&mut self, terrain: Option<Terrain>) {
        if terrain.is_some_and(Terrain::is_wall) {
            self.advice.note_wall();
        }
    }
}

/// Where a pixel of a tile's image is drawn, from 0 to 1 and from the bottom left. The flips are across the diagonal,
/// in x and in y.
pub(super) fn on_image(pixel: Vec2, image: Vec2, [diagonal, x, y]: [bool; 3]) -> Vec2 {
    let share = if diagonal { (pixel / image).yx() } else { pixel / image };
    Vec2::select(BVec2::new(x, !y), 1.0 - share, share)
}
