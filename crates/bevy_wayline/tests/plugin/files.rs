//! Maps from files, as they load and reload.

use crate::{game::*, studio::Studio};
use bevy::{asset::LoadState, prelude::*};
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_wayline::{GridAsset, prelude::*};

const FORD: &str = include_str!("../../../../assets/maps/ford.tmx");
const CELLAR: &str = include_str!("../../../../assets/maps/cellar.ldtk");

#[test]
fn text_maps_load_and_reload_under_a_walking_unit() {
    let mut studio = Studio::new(|_| ());
    let source = NavGridSource::new(studio.load("yard.grid", "\u{feff}.....\r\n.....\r\n")).with_moves(Moves::Eight);
    studio.game = studio.game.with_map(source).hearing_entries();
    let unit = studio.game.walker((0, 0), (4, 0));
    studio.wait_for_cell((3, 0), Terrain::OPEN);
    studio.game.ticks(4);
    studio.reload("yard.grid", ".....\n...#.");
    studio.wait_for_cell((3, 0), Terrain::WALL);
    studio.game.finish(unit);
    assert!(studio.game.outcomes(unit) == [ARRIVED] && studio.game.log().entered.contains(&UVec2::new(3, 1)));

    let map = studio.game.map;
    let source = NavGridSource::new(studio.load("YARD.MAP", "type octile\nheight 1\nwidth 2\nmap\n.@\n"));
    studio.game.unit(map).insert(source);
    studio.wait_for_cell((1, 0), Terrain::WALL);
}

#[test]
fn a_bad_text_map_fails_to_load_and_says_why() {
    for (text, cause) in [("...\n..".into(), "line 2"), (" ".repeat(129 << 20), "at most 134217728 bytes")] {
        let mut studio = Studio::new(|_| ());
        let handle: Handle<GridAsset> = studio.load("bad.grid", &text);
        let state = |game: &Game| game.world().resource::<AssetServer>().load_state(&handle);
        studio.wait_until(|game| state(game).is_failed());
        assert!(matches!(state(&studio.game), LoadState::Failed(error) if error.to_string().contains(cause)));
    }
}

#[test]
fn a_tiled_map_takes_its_terrain_from_tile_properties_and_survives_a_reload() {
    let mut studio = Studio::new(|app| _ = app.add_plugins(TiledPlugin::default()));
    let nav = TiledNav::default().with_flag("deep", Terrain::weighted(9));
    let map = (TiledMap(studio.load("maps/ford.tmx", FORD)), TilemapAnchor::BottomLeft, nav);
    studio.game = studio.game.with_map(map);
    let unit = studio.game.spawn(80.0, 112.0, (Mover::new(SPEED), PathRequest::to_cell((14, 7))));
    studio.wait_for_cell((9, 0), Terrain::WALL);
    let rows = ["222222222##22#222#22", "22111111111111122#22", "221222222##22#222#22", "221226662##22##2##22"];
    assert_eq!(studio.game.drawn().replace('.', "1").lines().skip(3).take(4).collect::<Vec<_>>(), rows);
    studio.game.ticks(20);

    // As people type them: another letter case, and the default type, which is a string.
    let mud = r#"name="weight" type="int" value="6""#;
    let edited = FORD.replace(mud, r#"name="Deep" value=" True""#).replace(r#"value="2""#, r#"value="300""#);
    studio.reload("maps/ford.tmx", &edited);
    studio.wait_for_cell((5, 5), Terrain::weighted(9));
    studio.wait_for_cell((0, 0), Terrain::OPEN);
    studio.game.finish(unit);
    assert_eq!((studio.game.outcomes(unit), studio.game.at(unit)), (vec![ARRIVED], Vec2::new(464.0, 240.0)));
}

#[test]
fn an_ldtk_world_is_one_map_across_its_levels_and_survives_a_reload() {
    let mut studio = Studio::new(|app| {
        let level_spawn_behavior = LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
        app.add_plugins(LdtkPlugin)
            .init_resource::<ClearColor>()
            .insert_resource(LevelSelection::index(0))
            .insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
    });
    let world = LdtkWorldBundle { ldtk_handle: studio.load("maps/cellar.ldtk", CELLAR).into(), ..default() };
    studio.game =
        studio.game.with_map((world, LdtkNav::new("ground", [(1, Terrain::WALL), (2, Terrain::weighted(5))])));
    let unit = studio.game.spawn(48.0, -208.0, (Mover::new(SPEED), PathRequest::to_world(Vec2::new(650.0, -40.0))));
    studio.wait_for_cell((21, 0), Terrain::WALL);
    assert_eq!(studio.game.drawn().lines().nth(2), Some("#....#..55.##..####..#"));
    studio.game.ticks(20);
    studio.reload("maps/cellar.ldtk", &CELLAR.replace("0,2,2,0", "0,0,0,0"));
    studio.wait_for_cell((8, 4), Terrain::OPEN);
    studio.game.finish(unit);
    assert_eq!((studio.game.outcomes(unit), studio.game.at(unit)), (vec![ARRIVED], Vec2::new(656.0, -48.0)));
}
