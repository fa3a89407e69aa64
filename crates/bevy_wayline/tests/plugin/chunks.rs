//! Maps whose ground comes and goes.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{prelude::*, wayline::Edge};

pub fn endless() -> Game {
    Game::empty().with_map(NavChunks::new(Moves::Four))
}

/// One of 8 by 8.
pub fn load(game: &mut Game, x: i32, y: i32) -> Entity {
    let chunk = NavChunk::at(game.map, (x, y));
    game.world_mut().spawn((open_grid(8, 8), chunk)).id()
}

fn to(game: &Game, x: i32, y: i32) -> PathRequest {
    PathRequest::to_map_cell(MapCell::new(game.map, (x, y)))
}

fn terrain(game: &mut Game, x: i32, y: i32) -> Option<Terrain> {
    game.ticks(1);
    game.with::<Navigation, _>(|navigation| navigation.only_map().unwrap().terrain((x, y)))
}

#[test]
fn a_unit_walks_over_chunks_into_negative_cells() {
    for way in WAYS {
        let mut game = endless();
        _ = [(0, 0), (-8, 0), (-8, -8)].map(|(x, y)| load(&mut game, x, y));
        let unit = game.solid(way, vec3(6.0, 1.0, 0.0), to(&game, -3, -6));
        game.assert_arrives(unit, vec3(-3.0, -6.0, 0.0));
        assert_eq!(game.get::<NavState>(unit).signed_cell(), Some(IVec2::new(-3, -6)));
        game.unit(unit).insert(PathRequest::to_cell((2, 2)));
        game.assert_arrives(unit, vec3(2.0, 2.0, 0.0));
        game.unit(unit).insert(PathRequest::to_world(vec2(-7.0, -1.0)));
        game.assert_arrives(unit, vec3(-7.0, -1.0, 0.0));
    }
}

#[test]
fn an_order_into_unloaded_ground_fails_or_goes_on_as_it_is_loaded() {
    for way in WAYS {
        let mut game = endless();
        load(&mut game, 0, 0);
        let strict = game.solid(way, vec3(7.0, 0.0, 0.0), to(&game, -20, 3));
        let stopping = game.solid(way, vec3(7.0, 6.0, 0.0), to(&game, 3, 500).or_nearest());
        let going = game.solid(way, vec3(7.0, 3.0, 0.0), to(&game, -20, 3).or_nearest());
        for x in [-8, -16, -24] {
            game.ticks(16);
            load(&mut game, x, 0);
        }
        game.assert_arrives(going, vec3(-20.0, 3.0, 0.0));
        assert_eq!(game.outcomes(strict), [Outcome::Failed(PathError::GoalOutside)]);
        assert_eq!(game.outcomes(stopping), [Outcome::Arrived(Reach::Short)]);
    }
}

#[test]
fn a_unit_whose_ground_is_unloaded_fails_and_is_back_with_it() {
    for way in WAYS {
        let mut game = endless();
        let [west, _] = [-8, 0].map(|x| load(&mut game, x, 0));
        let unit = game.solid(way, vec3(-8.0, 0.0, 0.0), to(&game, 7, 0));
        game.ticks(8);
        game.unit(west).despawn();
        game.ticks(60);
        assert!(
            game.outcomes(unit) == [Outcome::Failed(PathError::StartOutside)] && game.at(unit).x < -5.0,
            "{:?}",
            game.outcomes(unit)
        );
        load(&mut game, -8, 0);
        let request = to(&game, 7, 0);
        game.unit(unit).insert(request);
        game.assert_arrives(unit, vec3(7.0, 0.0, 0.0));
    }
}

#[test]
fn ground_that_is_loaded_far_off_does_not_break_a_stride() {
    for way in WAYS {
        let paces = [0, 70_000].map(|far| {
            let mut game = endless();
            _ = [-8, 0].map(|x| load(&mut game, x, 0));
            let unit = game.solid(way, vec3(-8.0, 0.0, 0.0), to(&game, 7, 0));
            for number in 1..6 {
                game.ticks(7);
                load(&mut game, far * number, 16);
            }
            let ticks = game.finish(unit);
            game.assert_arrives(unit, vec3(7.0, 0.0, 0.0));
            ticks
        });
        assert!(paces[0].abs_diff(paces[1]) <= 2, "{way:?}: {paces:?}");
    }
}

#[test]
fn edits_and_fixtures_count_by_the_maps_numbers() {
    let mut game = endless();
    let (map, [west, _]) = (game.map, [-8, 0].map(|x| load(&mut game, x, -8)));
    game.spawn(-0.5, -2.0, (NavObstacle::default(), Footprint::rectangle(2, 1)));
    game.edit::<NavGrid>(west).set((1, 1), Terrain::weighted(3)).unwrap();
    game.ticks(1);
    game.with::<NavEditor, _>(|mut editor| {
        editor.set(MapCell::new(map, (3, -1)), Terrain::weighted(5)).unwrap();
        editor.set_edge(MapCell::new(map, (-1, -8)), (0, -8), Edge::Wall).unwrap();
        assert_eq!(
            editor.set(MapCell::new(map, (3, 0)), Terrain::WALL),
            Err(bevy_wayline::wayline::GridError::NotLoaded(IVec2::new(3, 0)))
        );
    });
    let found =
        [(-1, -2), (0, -2), (1, -2), (-7, -7), (3, -1)].map(|(x, y)| terrain(&mut game, x, y).unwrap().weight());
    assert_eq!(found, [None, None, Some(1), Some(3), Some(5)]);
    let [from, to] = [-1, 0].map(|x| MapCell::new(map, (x, -8)));
    assert_eq!(game.with::<Navigation, _>(|navigation| navigation.find(from, [to], &default()).unwrap().cost()), 3.0);
}

#[test]
fn a_link_leads_from_chunks_into_a_dungeon() {
    for way in WAYS {
        let mut game = endless();
        load(&mut game, -8, -8);
        let (map, dungeon) = (game.map, game.spawn(100.0, 0.0, open_grid(4, 4)));
        game.world_mut().spawn(MapLink::two_way(MapCell::new(map, (-2, -2)), MapCell::new(dungeon, (0, 0))));
        let unit = game.solid(way, vec3(-7.0, -7.0, 0.0), (OnMap(map), PathRequest::to_world(vec2(103.0, 3.0))));
        game.assert_arrives(unit, vec3(103.0, 3.0, 0.0));
    }
}

#[cfg(feature = "tilemap")]
#[test]
fn tilemaps_are_chunks_where_they_are_drawn() {
    use bevy_ecs_tilemap::prelude::*;
    let mut game = Game::empty().with_map((NavChunks::new(Moves::Four), GridLayout::xy(16.0)));
    let shape =
        (TilemapNav::default(), TilemapSize::new(4, 4), TilemapGridSize { x: 16.0, y: 16.0 }, NavChunk::of(game.map));
    let [west, _] = [-64.0, 0.0].map(|x| game.spawn(x, -64.0, shape.clone()));
    let tile = game.world_mut().spawn((TilePos::new(1, 3), TilemapId(west), NavTile(Terrain::WALL))).id();
    game.world_mut().spawn((TilePos::new(2, 3), TilemapId(west), NavObstacle::default()));
    assert_eq!(
        [-5, -4, -3, -2, 3].map(|x| terrain(&mut game, x, -1).map(Terrain::is_wall)),
        [None, Some(false), Some(true), Some(true), Some(false)]
    );
    game.unit(tile).despawn();
    assert_eq!(terrain(&mut game, -3, -1), Some(Terrain::OPEN));
}

#[cfg(feature = "tilemap_chunk")]
#[test]
fn bevys_own_tilemap_chunks_are_followed() {
    use bevy::sprite_render::{TileData, TilemapChunk, TilemapChunkMaterial, TilemapChunkPlugin, TilemapChunkTileData};
    let mut game = Game::without_map(|app: &mut App| {
        app.add_plugins((WaylinePlugin::default(), AssetPlugin::default(), TilemapChunkPlugin));
        app.init_asset::<Image>().init_asset::<Mesh>().init_asset::<TilemapChunkMaterial>();
    })
    .with_map((NavChunks::new(Moves::Four), GridLayout::xy(16.0).with_origin(vec3(8.0, 8.0, 0.0))));
    let chunk = TilemapChunk { chunk_size: UVec2::splat(2), tile_display_size: UVec2::splat(16), ..default() };
    let tiles = TilemapChunkTileData([0, 3, 0, 0].map(|index| Some(TileData::from_tileset_index(index))).into());
    let nav = (bevy_wayline::TilemapChunkNav::default().with_tiles([(3, Terrain::WALL)]), NavChunk::of(game.map));
    let wall = chunk.calculate_tile_transform(UVec2::X).translation.truncate() + vec2(-16.0, 16.0);
    let wall = (wall / 16.0).floor().as_ivec2();
    let entity = game.spawn(-16.0, 16.0, (chunk, tiles, nav));
    assert_eq!(
        [wall.x - 1, wall.x, wall.x + 1].map(|x| terrain(&mut game, x, wall.y)),
        [Some(Terrain::OPEN), Some(Terrain::WALL), None]
    );
    game.edit::<TilemapChunkTileData>(entity)[1] = None;
    assert_eq!(terrain(&mut game, wall.x, wall.y), Some(Terrain::OPEN));
}

#[test]
fn a_query_takes_negative_cells_that_are_cast() {
    let mut game = endless();
    load(&mut game, -8, -8);
    game.ticks(1);
    let [start, avoided, goal] = [-5, -4, -3].map(|x| IVec2::new(x, -2).as_uvec2());
    for query in [PathQuery::new(start, goal), PathQuery::to_any(start, [goal])] {
        let route =
            game.with::<Navigation, _>(|navigation| navigation.only_map().unwrap().find(&query.avoiding([avoided])));
        assert_eq!(route.map(|route| (route.cost(), route.end())), Ok((4.0, goal)));
    }
}
