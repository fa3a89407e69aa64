//! Levels as people draw them in Tiled.

use crate::{game::*, studio::Studio};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_wayline::{prelude::*, wayline::Edge};

const PLAIN: &str = include_str!("levels/plain.tmx");
const SHAPE: &str = include_str!("levels/collision_shape.tmx");
const OBJECTS: &str = include_str!("levels/object_walls.tmx");
const BRIDGE: &str = include_str!("levels/flag_bridge.tmx");
pub const WALL: &str = r#"<properties><property name="wall" type="bool" value="true"/></properties>"#;

pub fn studio() -> Studio {
    Studio::new(|app| _ = app.add_plugins(TiledPlugin::default()))
}

fn open(text: &str, nav: TiledNav) -> Studio {
    let mut studio = studio();
    studio.spawn_map((TiledMap(studio.load("level.tmx", text)), TilemapAnchor::BottomLeft, nav));
    studio
}

#[track_caller]
fn assert_reads(text: &str, nav: TiledNav, picture: &str) {
    let mut studio = open(text, nav);
    assert_eq!((studio.drawn().as_str(), studio.complaints().as_str()), (picture, ""));
}

/// A level of 5 by 3 open tiles of 16 pixels, with these layers above. Tile 2 is a wall.
fn level(layers: &str) -> String {
    let ground = tiles(r#"id="1" name="Ground""#, "", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1");
    let head = PLAIN[..PLAIN.find("<layer").unwrap()].replace(r#"width="3" height="1""#, r#"width="5" height="3""#);
    format!("{head}{ground}{layers}</map>")
}

fn tiles(attributes: &str, properties: &str, ids: &str) -> String {
    format!(r#"<layer {attributes} width="5" height="3">{properties}<data encoding="csv">{ids}</data></layer>"#)
}

fn walls(objects: &str) -> String {
    level(&format!(r#"<objectgroup id="9" name="Things">{WALL}{objects}</objectgroup>"#))
}

#[test]
fn collision_shapes_are_walls_on_request_and_otherwise_named_in_a_warning() {
    assert_reads(SHAPE, TiledNav::default().with_collision_shapes(), ".#.");
    let mut studio = open(SHAPE, TiledNav::default());
    assert_eq!(studio.drawn(), "...");
    assert!(studio.complaints().contains("TiledNav::with_collision_shapes()"));
}

#[test]
fn a_thin_collision_shape_is_an_edge_on_the_side_that_its_tile_is_flipped_to() {
    let fence = SHAPE.replace(r#"x="0" y="0" width="16""#, r#"x="13" y="0" width="3""#);
    for (id, from) in [("2", 1), ("2147483650", 0)] {
        let mut studio =
            open(&fence.replace("1,2,1", &format!("1,{id},1")), TiledNav::default().with_collision_shapes());
        assert_eq!(studio.drawn(), "...");
        let edges: Vec<_> = studio.game.get::<NavGrid>(studio.game.map).edges().collect();
        assert_eq!(edges, [(UVec2::new(from, 0), UVec2::new(from + 1, 0), Edge::Wall)]);
    }
}

#[test]
fn objects_cover_the_cells_whose_centres_they_hold() {
    assert_reads(OBJECTS, default(), ".#.");
    for (object, picture) in [
        (r#"<object id="1" x="14" y="2" width="36" height="26"/>"#, ".##..\n.##..\n....."),
        (r#"<object id="1" x="16" y="0" width="48" height="16" rotation="90"/>"#, "#....\n#....\n#...."),
        (r#"<object id="1" x="21" y="5" width="38" height="38"><ellipse/></object>"#, "..#..\n.###.\n..#.."),
        (r#"<object id="1" x="0" y="48"><polygon points="0,0 52,0 0,-52"/></object>"#, "#....\n##...\n###.."),
        (r#"<object id="1" x="70" y="3"><point/></object>"#, "....#\n.....\n....."),
        (r#"<object id="1" gid="1" x="48" y="48" width="32" height="16"/>"#, ".....\n.....\n...##"),
        (r#"<object id="1" x="-900" y="20" width="1e30" height="8"/>"#, ".....\n#####\n....."),
    ] {
        assert_reads(&walls(object), default(), picture);
    }
}

#[test]
fn a_polyline_is_a_thin_wall_that_goes_with_its_object() {
    let mut studio = open(&walls(r#"<object id="1" x="32" y="0"><polyline points="0,0 0,48"/></object>"#), default());
    assert_eq!(studio.drawn(), ".....\n.....\n.....");
    let is_open = |game: &Game| game.get::<NavGrid>(game.map).is_reachable((0, 0), (4, 0));
    assert!(!is_open(&studio.game));
    let object = studio.game.with::<Query<Entity, With<TiledObject>>, _>(|objects| objects.single().unwrap());
    studio.game.unit(object).despawn();
    studio.game.ticks(1);
    assert!(is_open(&studio.game));
}

#[test]
fn layers_groups_and_classes_give_terrain_to_what_is_in_them() {
    let one = |attributes: &str, properties| {
        tiles(&format!(r#"id="2" {attributes}"#), properties, "0,0,0,0,0,0,3,0,0,0,0,0,0,0,0")
    };
    let member =
        format!(r#"<properties><property name="nav" type="class" propertytype="Nav">{WALL}</property></properties>"#);
    for (layers, nav) in [
        (one(r#"name="Rocks""#, WALL), TiledNav::default()),
        (one(r#"name="Rocks""#, &member), default()),
        (one(r#"name="Rocks" class="Wall""#, ""), default()),
        (one(r#"name="Rocks" class="Stone""#, ""), TiledNav::default().with_class("stone", Terrain::WALL)),
        (one(r#"name=" rocks""#, ""), TiledNav::default().with_layer("Rocks", Terrain::WALL)),
        (format!(r#"<group id="3" name="Scenery">{WALL}{}</group>"#, one(r#"name="Rocks""#, "")), default()),
    ] {
        assert_reads(&level(&layers), nav, ".....\n.#...\n.....");
    }
}

#[test]
fn a_layer_counts_where_its_offset_draws_it() {
    let layer = tiles(r#"id="2" name="Rocks" offsetx="16" offsety="15""#, "", "2,0,0,0,2,0,0,0,0,0,0,0,0,0,0");
    assert_reads(&level(&layer), default(), ".....\n.#...\n.....");
    assert_reads(
        &level(&format!(r#"<group id="3" name="All" offsetx="32">{layer}</group>"#)),
        default(),
        ".....\n...#.\n.....",
    );
}

#[test]
fn ground_may_be_spread_over_several_layers() {
    let text = BRIDGE.replace("2,2,2", "1,0,0").replace("0,3,0", "0,4,0");
    assert_reads(
        &text,
        TiledNav::default().with_empty_cells(Terrain::WALL).with_flag("collides", Terrain::WALL),
        "..#",
    );
}

#[test]
fn a_kind_of_the_games_own_does_not_discard_a_wall() {
    assert_reads(include_str!("levels/own_kind.tmx"), default(), ".#.");
}

#[test]
fn a_flag_that_is_false_makes_a_bridge() {
    assert_reads(BRIDGE, TiledNav::default().with_flag("collides", Terrain::WALL), "#.#");
}

#[test]
fn a_level_without_walls_is_told_how_to_have_them() {
    for (text, cure) in
        [(BRIDGE.into(), r#"with_flag("collides""#), (OBJECTS.replace(WALL, ""), r#"with_layer("Collision""#)]
    {
        let mut studio = open(&text, default());
        assert_eq!(studio.drawn(), "...");
        assert!(studio.complaints().contains(cure), "{}", studio.complaints());
    }
}

#[test]
fn cells_lie_on_the_ground_however_large_the_trees_are() {
    let mut studio = open(include_str!("levels/big_tree.tmx"), default());
    assert_eq!(studio.drawn(), "....\n.#..\n....");
    assert_eq!(studio.game.get::<NavFrame>(studio.game.map).center((0, 0)), vec3(8.0, 8.0, 0.0));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in [OBJECTS.replace('\n', "\r\n"), format!("\u{feff}{OBJECTS}"), OBJECTS.replace("\"wall\"", "\"Wall \"")]
    {
        assert_reads(&text, default(), ".#.");
    }
}

#[test]
fn a_world_is_one_map() {
    let mut studio = studio();
    studio.store("plain.tmx", PLAIN);
    let world = TiledWorld(studio.load("two.world", include_str!("levels/two.world")));
    studio.spawn_map((world, TilemapAnchor::BottomLeft, TiledNav::default()));
    studio.wait_for_cell((5, 0), Terrain::OPEN);
    assert_eq!((studio.drawn().as_str(), studio.complaints().as_str()), (".#..#.", ""));
    let unit = studio.game.spawn(40.0, 8.0, (Mover::new(SPEED), PathRequest::to_cell((3, 0))));
    studio.game.assert_arrives(unit, vec3(56.0, 8.0, 0.0));
}

#[test]
fn an_object_that_the_game_has_despawned_is_passed_over() {
    let mut studio = open(&walls(r#"<object id="1" x="0" y="0" width="16" height="16"/>"#), default());
    assert_eq!(studio.drawn(), "#....\n.....\n.....");
    let object = studio.game.with::<Query<Entity, With<TiledObject>>, _>(|objects| objects.single().unwrap());
    let map = studio.game.map;
    studio.game.unit(object).despawn();
    studio.game.unit(map).insert(TiledNav::default().with_collision_shapes());
    assert_eq!(studio.drawn(), ".....\n.....\n.....");
}

#[test]
fn walls_that_the_loader_leaves_out_are_named_in_a_warning() {
    let images = format!(
        r#"<tile id="0">{WALL}<image source="tree.png" width="64" height="64"/></tile><tile id="1"><image source="t.png" width="64" height="16"/></tile>"#
    );
    let tileset = format!(
        r#"<tileset firstgid="5" name="Rocks" tilewidth="64" tileheight="64" tilecount="2" columns="0">{images}</tileset><layer"#
    );
    let mut studio = open(&PLAIN.replace("<layer", &tileset).replace("1,2,1", "5,5,1"), default());
    assert_eq!(studio.drawn(), "...");
    assert!(studio.complaints().contains(r#""Rocks": bevy_ecs_tiled spawns no tiles"#), "{}", studio.complaints());
    assert_eq!(studio.game.get::<NavFrame>(studio.game.map).center((0, 0)), vec3(8.0, 8.0, 0.0));
}

#[test]
fn a_staggered_map_is_said_not_to_load() {
    let mut studio = open(&PLAIN.replace("orthogonal", "staggered"), default());
    studio.wait_until(|game| game.world().get_entity(game.map).is_err());
    studio.game.ticks(2);
    assert!(studio.complaints().contains("no staggered"), "{}", studio.complaints());
}

#[test]
fn a_chunked_world_under_a_still_camera_is_told_how_to_keep_its_maps() {
    for is_cured in [false, true] {
        let mut studio = studio();
        studio.store("plain.tmx", PLAIN);
        let world = TiledWorld(studio.load("two.world", include_str!("levels/two.world")));
        studio.spawn_map((world, TiledWorldChunking::new(500.0, 500.0), TiledNav::default()));
        studio.game.spawn(0.0, 0.0, Camera::default());
        let touch = |mut camera: Single<&mut Transform, With<Camera>>| camera.set_changed();
        studio.game.add_systems(Update, touch.run_if(move |time: Res<Time>| is_cured || time.elapsed_secs() < 0.5));
        studio.wait_for_cell((5, 0), Terrain::OPEN);
        studio.game.ticks(200);
        assert_eq!(studio.drawn(), if is_cured { ".#..#." } else { "######" });
        assert_eq!(studio.complaints().contains("set_changed"), !is_cured);
    }
}
