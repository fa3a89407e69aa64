//! Walls lie where the editor has its shapes and where the game draws its tiles, on every kind of map.

use crate::{
    studio::Studio,
    tiled_levels::{WALL, studio},
};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_wayline::prelude::*;

const ANCHORS: [TilemapAnchor; 5] = [
    TilemapAnchor::None,
    TilemapAnchor::Center,
    TilemapAnchor::TopLeft,
    TilemapAnchor::BottomLeft,
    TilemapAnchor::BottomRight,
];
const ISOMETRIC: &str = r#"orientation="isometric" tilewidth="64" tileheight="32""#;
const ORTHOGONAL: &str = r#"orientation="orthogonal" tilewidth="16" tileheight="16""#;
const SMALL_TILES: &str =
    r#"tilewidth="16" tileheight="16" tilecount="4" columns="4"><image source="t.png" width="64" height="16"/>"#;
const FLAT_TILES: &str =
    r#"tilewidth="64" tileheight="32" tilecount="2" columns="1"><image source="tree.png" width="64" height="64"/>"#;
const LARGE_TILES: &str =
    r#"tilewidth="64" tileheight="64" tilecount="1" columns="1"><image source="tree.png" width="64" height="64"/>"#;

/// Tile 1 is the ground, and tile 9 the first of the second set.
fn level(shape: &str, size: (u32, u32), [ground, other]: [&str; 2], above: &str) -> String {
    let tilesets =
        format!(r#"<tileset firstgid="1" name="a" {ground}</tileset><tileset firstgid="9" name="b" {other}</tileset>"#);
    format!(
        r#"<map version="1.10" {shape} width="{}" height="{}">{tilesets}{}{above}</map>"#,
        size.0,
        size.1,
        layer(1, size, |_| 1)
    )
}

fn layer(id: u32, (width, height): (u32, u32), tile: impl Fn((u32, u32)) -> u32) -> String {
    let ids: Vec<_> = (0..width * height).map(|at| tile((at % width, at / width)).to_string()).collect();
    format!(
        r#"<layer id="{id}" name="L" width="{width}" height="{height}"><data encoding="csv">{}</data></layer>"#,
        ids.join(",")
    )
}

fn wall_object(object: &str) -> String {
    format!(r#"<objectgroup id="9" name="Things">{WALL}<object id="1" {object}/></objectgroup>"#)
}

fn open(text: &str, anchor: TilemapAnchor) -> Studio {
    let mut studio = studio();
    studio.spawn_map((TiledMap(studio.load("level.tmx", text)), anchor, TiledNav::default().with_collision_shapes()));
    studio.drawn();
    studio
}

/// Each as the editor numbers it, and its centre.
fn walls(studio: &Studio) -> Vec<((u32, u32), Vec2)> {
    let (grid, frame) = (studio.game.get::<NavGrid>(studio.game.map), studio.game.get::<NavFrame>(studio.game.map));
    let walls = grid.iter().filter(|(_, terrain)| terrain.is_wall());
    walls.map(|(cell, _)| ((cell.x, grid.size().y - 1 - cell.y), frame.center(cell).truncate())).collect()
}

#[track_caller]
fn assert_only_wall(text: &str, anchor: TilemapAnchor, tile: (u32, u32)) {
    assert_eq!(Vec::from_iter(walls(&open(text, anchor)).into_iter().map(|wall| wall.0)), [tile], "{anchor:?} {text}");
}

#[test]
fn a_shape_on_an_isometric_map_covers_the_tile_that_it_does_in_the_editor() {
    for (size, anchor) in [(5, 5), (7, 3), (3, 6), (4, 4), (9, 2)].into_iter().zip(ANCHORS) {
        for ground in [FLAT_TILES, LARGE_TILES] {
            let wall = wall_object(r#"x="32" y="32" width="32" height="32""#);
            assert_only_wall(&level(ISOMETRIC, size, [ground, SMALL_TILES], &wall), anchor, (1, 1));
        }
    }
}

#[test]
fn a_shape_on_an_infinite_map_counts_from_its_chunks() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, ["1"; 256].join(","));
    let ground = format!(
        r#"<layer id="1" name="L" width="5" height="5"><data encoding="csv">{}{}</data></layer>"#,
        chunk(-16, -32),
        chunk(0, 0)
    );
    for (shape, pitch) in [(ISOMETRIC, 32), (ORTHOGONAL, 16)] {
        let wall = wall_object(&format!(r#"x="{}" y="{pitch}" width="{pitch}" height="{pitch}""#, 2 * pitch));
        let tileset = format!(r#"<tileset firstgid="1" name="a" {SMALL_TILES}</tileset>"#);
        let text =
            format!(r#"<map version="1.10" {shape} width="5" height="5" infinite="1">{tileset}{ground}{wall}</map>"#);
        assert_only_wall(&text, TilemapAnchor::Center, (18, 33));
    }
}

#[test]
fn a_shape_on_a_hex_map_covers_the_tile_that_it_does_in_the_editor() {
    // The centre of the editor's tile (3, 3), for hexagons of 32 by 32.
    for (axis, index, side, (x, y)) in [
        ("y", "odd", 16, (128, 88)),
        ("y", "even", 16, (112, 88)),
        ("x", "odd", 16, (88, 128)),
        ("x", "even", 16, (88, 112)),
        ("y", "odd", 4, (128, 70)),
        ("x", "even", 28, (106, 112)),
    ] {
        let shape = format!(
            r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="{side}" staggeraxis="{axis}" staggerindex="{index}""#
        );
        let wall = wall_object(&format!(r#"x="{}" y="{}" width="6" height="6""#, x - 3, y - 3));
        for (size, anchor) in [(5, 5), (5, 6), (6, 5), (4, 4), (8, 7)].into_iter().zip(ANCHORS) {
            assert_only_wall(&level(&shape, size, [SMALL_TILES; 2], &wall), anchor, (3, 3));
        }
    }
}

fn drawn_centre(tile: (u32, u32), grid: Vec2, map_type: TilemapType, anchor: TilemapAnchor) -> Vec2 {
    let (size, image) = (TilemapSize::new(12, 12), TilemapTileSize::new(64.0, 64.0));
    TilePos::new(tile.0, 11 - tile.1).center_in_world(&size, &grid.into(), &image, &map_type, &anchor)
}

#[test]
fn cells_lie_on_tiles_that_have_an_offset() {
    let ground = format!(r#"{LARGE_TILES}<tileoffset x="0" y="16"/>"#);
    for anchor in ANCHORS {
        let studio = open(&level(ISOMETRIC, (12, 12), [&ground, SMALL_TILES], ""), anchor);
        let drawn = drawn_centre((2, 11), vec2(64.0, 32.0), TilemapType::Isometric(IsoCoordSystem::Diamond), anchor);
        assert_eq!(studio.game.get::<NavFrame>(studio.game.map).center((2, 0)).truncate(), drawn - vec2(0.0, 16.0));
    }
}

/// A trunk of 16 by 16, in the middle of a large tile's foot.
const TRUNK: &str =
    r#"<tile id="0"><objectgroup id="2"><object id="1" x="24" y="48" width="16" height="16"/></objectgroup></tile>"#;

#[track_caller]
fn assert_under_trunk(studio: &Studio, bottom_left: Vec2) {
    let (walls, trunk) =
        (walls(studio), Rect::from_corners(bottom_left + vec2(24.0, 0.0), bottom_left + vec2(40.0, 16.0)));
    assert!(
        !walls.is_empty() && walls.iter().all(|&(_, centre)| trunk.contains(centre)),
        "{walls:?} is not in {trunk:?}"
    );
}

#[test]
fn a_tile_that_is_larger_than_its_cell_has_its_wall_where_it_is_drawn() {
    let trees = layer(2, (12, 12), |tile| if tile == (5, 6) { 9 } else { 0 });
    for anchor in ANCHORS {
        let bottom_left = drawn_centre((5, 6), Vec2::splat(16.0), TilemapType::Square, anchor) - 32.0;
        let with = |tile: &str| {
            open(&level(ORTHOGONAL, (12, 12), [SMALL_TILES, &format!("{LARGE_TILES}{tile}")], &trees), anchor)
        };
        assert_under_trunk(&with(TRUNK), bottom_left);
        let walls = walls(&with(&format!(r#"<tile id="0">{WALL}</tile>"#)));
        assert!(matches!(walls[..], [(_, at)] if (at - bottom_left - 8.0).abs().max_element() <= 8.0), "{walls:?}");
    }
}

fn bottom_left_of_sprite(studio: &mut Studio) -> Vec2 {
    studio.game.with::<(Single<Entity, With<Sprite>>, TransformHelper), _>(|(sprite, hierarchy)| {
        hierarchy.compute_global_transform(*sprite).unwrap().translation().truncate()
    })
}

#[test]
fn a_tile_object_has_its_wall_where_it_is_drawn() {
    let object = |x, y| format!(r#"gid="9" x="{x}" y="{y}" width="64" height="64""#);
    for anchor in ANCHORS {
        let tree = format!(r#"<objectgroup id="9" name="Things"><object id="1" {}/></objectgroup>"#, object(67, 115));
        let tiles = format!(r#"{LARGE_TILES}<tileoffset x="-16" y="32"/>{TRUNK}"#);
        let mut studio = open(&level(ORTHOGONAL, (12, 12), [SMALL_TILES, &tiles], &tree), anchor);
        let bottom_left = bottom_left_of_sprite(&mut studio);
        assert_under_trunk(&studio, bottom_left);

        let tiles = format!(r#"{LARGE_TILES}<tileoffset x="0" y="16"/>"#);
        let mut studio = open(&level(ISOMETRIC, (12, 12), [&tiles; 2], &wall_object(&object(160, 192))), anchor);
        let (middle, walls) = (bottom_left_of_sprite(&mut studio) + 32.0, walls(&studio));
        assert!(matches!(walls[..], [(_, at)] if at.distance(middle) <= 16.0), "{walls:?} is not by {middle}");
    }
}
