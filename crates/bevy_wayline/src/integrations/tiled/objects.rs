//! Reads the objects of one Tiled map.

use super::{
    drawing::{TIE_BREAK, offset_of_tiles},
    layers::{Reader, on_image},
    properties::Said,
    shapes::{Coverage, Outline, turn_by},
};
use crate::tilemap::Patch;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    tiled::{Object, ObjectShape, Orientation, Tile},
    *,
};
use wayline::Terrain;

/// A tile object as the game draws it.
struct Sprite {
    /// What it turns about.
    pivot: Vec2,
    turn: Vec2,
    /// From the pivot to the bottom left of its image.
    corner: Vec2,
    size: Vec2,
    image: Vec2,
}

impl Sprite {
    fn place(&self, from_pivot: Vec2) -> Vec2 {
        self.pivot + self.turn.rotate(from_pivot)
    }
}

impl Reader<'_, '_, '_> {
    pub(super) fn read_object(&mut self, object: &Object, offset: Vec2, height: u16, of_layer: Said) {
        let Some((entity, outline)) = self.storage.get_object_entity(object.id()).zip(Outline::of(object)) else {
            return;
        };
        self.advice.note_marks(&object.properties, &object.user_type);
        let placed = object.get_tile();
        let tile = placed.as_ref().and_then(|placed| Some((placed.get_tile()?, placed)));
        let [of_tile, of_tileset] =
            tile.as_ref().map(|(tile, placed)| self.said_by_tile(tile, placed.id())).unwrap_or_default();
        let own = self
            .nav
            .said_by(&object.properties, &object.user_type, &format_args!("object {}", object.id()))
            .or(of_tile);
        let terrain = own.or(of_tileset).or(of_layer).terrain();
        self.note(terrain);
        let covered = match tile {
            Some((tile, placed)) => {
                let (sprite, flips) =
                    (self.sprite_of(object, &tile, offset), [placed.flip_d, placed.flip_h, placed.flip_v]);
                let place = |pixel| sprite.place(sprite.corner + on_image(pixel, sprite.image, flips) * sprite.size);
                let shapes = self.shapes_of(&tile, own, terrain, place).map(|coverage| (coverage, Terrain::WALL));
                shapes.or_else(|| terrain.map(|terrain| (self.under_sprite(&sprite), terrain)))
            }
            None => terrain.map(|terrain| (self.under_shape(object, outline, offset), terrain)),
        };
        match covered.map(|(coverage, terrain)| self.patch(coverage, height, terrain)) {
            Some(patch) => self.commands.entity(entity).try_insert(patch),
            None => self.commands.entity(entity).try_remove::<Patch>(),
        };
    }

    fn is_isometric(&self) -> bool {
        self.drawing.asset.map.orientation == Orientation::Isometric
    }

    fn sprite_of(&self, object: &Object, tile: &Tile, offset: Vec2) -> Sprite {
        let (layout, canvas) = (self.placement.layout, self.placement.canvas);
        let image = Vec2::from(tile_size(tile));
        let size = if let ObjectShape::Rect { width, height } = object.shape { vec2(width, height) } else { image };
        let drawn = layout.axes((self.drawing.point_of(object) + offset).extend(0.0));
        let edited = canvas.axes(canvas.project(vec2(object.x, object.y)) + offset);
        let point = layout.point(drawn.move_towards(edited, TIE_BREAK)).truncate();
        Sprite {
            // On an isometric map, its point is the middle of its foot.
            pivot: if self.is_isometric() { point - Vec2::X * size.x / 2.0 } else { point },
            turn: turn_by(-object.rotation),
            corner: offset_of_tiles(tile.tileset()) * size / image,
            size,
            image,
        }
    }

    /// On an isometric map it stands upright, on a diamond as wide as itself.
    fn under_sprite(&self, sprite: &Sprite) -> Coverage {
        let (pitch, width) = (self.drawing.pitch(), sprite.size.x);
        let foot = vec2(width, sprite.size.y.min(width * pitch.y / pitch.x));
        let outline = if self.is_isometric() {
            Outline::diamond(foot)
        } else {
            Outline::rectangle(sprite.size).mapped(|point| sprite.corner + point)
        };
        let mut coverage = Coverage::default();
        self.cover(&mut coverage, outline, |point| sprite.place(point));
        coverage
    }

    fn under_shape(&self, object: &Object, outline: Outline, offset: Vec2) -> Coverage {
        let canvas = self.placement.canvas;
        let (pivot, turn) = (canvas.project(vec2(object.x, object.y)) + offset, turn_by(-object.rotation));
        let outline = outline.mapped(|point| canvas.axes(pivot + turn.rotate(canvas.project(point))));
        let mut coverage = Coverage::default();
        coverage.add(&outline, canvas.tiling, self.placement.size);
        coverage
    }
}
