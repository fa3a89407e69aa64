use crate::game::*;
use bevy::prelude::*;
use bevy_ecs_tilemap::{
    helpers::{hex_grid::neighbors::HexNeighbors, square_grid::neighbors::Neighbors},
    prelude::*,
};
use bevy_wayline::prelude::*;

const SIZE: TilemapSize = TilemapSize::new(7, 6);
const GRID: TilemapGridSize = TilemapGridSize { x: 16.0, y: 12.0 };
const TILE: TilemapTileSize = TilemapTileSize { x: 20.0, y: 30.0 };
const MUD: Terrain = Terrain::weighted(4);

fn game(nav: TilemapNav) -> Game {
    Game::empty().with_map((nav, SIZE, GRID, TILE))
}

fn lay(game: &mut Game, tilemap: Entity, x: u32, bundle: impl Bundle) -> Entity {
    game.world_mut().spawn((TilePos::new(x, 0), TilemapId(tilemap), bundle)).id()
}

/// The first three cells after one frame that has no tick.
fn row(game: &mut Game) -> [Terrain; 3] {
    game.frames(1, TICK / 100);
    [0, 1, 2].map(|x| game.get::<NavGrid>(game.map).get((x, 0)).unwrap())
}

#[test]
fn tiles_that_are_added_changed_moved_and_despawned_count_from_the_next_frame_also_while_paused() {
    let [open, wall] = [Terrain::OPEN, Terrain::WALL];
    let mut game = game(TilemapNav::default().with_textures([(5, MUD)]));
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    let map = game.map;
    lay(&mut game, map, 99, NavTile(wall));
    let tile = lay(&mut game, map, 0, (TileTextureIndex(5), NavTile(wall)));
    assert_eq!(row(&mut game), [wall, open, open]);
    lay(&mut game, map, 1, TileTextureIndex(5));
    game.edit::<TilePos>(tile).x = 1;
    assert_eq!(row(&mut game), [open, wall, open]);
    game.edit::<TilePos>(tile).x = 2;
    assert_eq!(row(&mut game), [open, MUD, wall]);
    game.unit(tile).remove::<NavTile>();
    assert_eq!(row(&mut game), [open, MUD, MUD]);
    game.edit::<TileTextureIndex>(tile).0 = 0;
    assert_eq!(row(&mut game), [open, MUD, open]);
    game.unit(tile).insert(NavTile(wall));
    assert_eq!(row(&mut game), [open, MUD, wall]);
    game.unit(tile).despawn();
    assert_eq!(row(&mut game), [open, MUD, open]);
}

#[test]
fn a_frame_without_changes_leaves_the_grid_alone() {
    let mut game = game(TilemapNav::default());
    let map = game.map;
    let tile = lay(&mut game, map, 0, (TileTextureIndex(0), NavTile(MUD)));
    game.ticks(2);
    let before = game.get::<NavGrid>(map).revision();
    game.edit::<TileTextureIndex>(tile).0 = 1;
    game.ticks(2);
    assert_eq!(game.get::<NavGrid>(map).revision(), before);
}

#[test]
fn a_changed_table_size_or_moves_is_followed() {
    let mut game = game(TilemapNav::default());
    let map = game.map;
    lay(&mut game, map, 0, TileTextureIndex(1));
    lay(&mut game, map, 1, TileTextureIndex(2));
    assert_eq!(row(&mut game), [Terrain::OPEN; 3]);
    game.unit(map).insert(
        TilemapNav::default().with_textures([(1, MUD)]).with_empty_cells(Terrain::WALL).with_moves(Moves::Eight),
    );
    assert_eq!((row(&mut game), game.get::<NavGrid>(map).moves()), ([MUD, Terrain::OPEN, Terrain::WALL], Moves::Eight));
    game.edit::<TilemapSize>(map).x = 3;
    assert_eq!((row(&mut game)[0], game.get::<NavGrid>(map).size().x), (MUD, 3));
    game.edit::<TilemapSize>(map).x = 0;
    game.ticks(2);
    assert!(!game.unit(map).contains::<NavGrid>());
}

#[test]
fn the_highest_layer_that_speaks_for_a_cell_decides_it() {
    let mut game = game(TilemapNav::default().with_other_tiles(Terrain::WALL));
    let ground = game.map;
    let bridges = game.world_mut().spawn(NavLayer::above(ground).with_textures([(1, Terrain::OPEN)])).id();
    let props = game.world_mut().spawn(NavLayer::above(ground).at_height(2).with_other_tiles(MUD)).id();
    for (layer, x, texture) in
        [(props, 2, 0), (bridges, 0, 0), (bridges, 1, 1), (bridges, 2, 1), (ground, 0, 0), (ground, 1, 0)]
    {
        lay(&mut game, layer, x, TileTextureIndex(texture));
    }
    assert_eq!(row(&mut game), [Terrain::WALL, Terrain::OPEN, MUD]);
    game.unit(bridges).despawn();
    assert_eq!(row(&mut game), [Terrain::WALL, Terrain::WALL, MUD]);
}

fn every_type() -> impl Iterator<Item = TilemapType> {
    use HexCoordSystem::*;
    let hexes = [Row, RowOdd, RowEven, Column, ColumnOdd, ColumnEven].map(TilemapType::Hexagon);
    [TilemapType::Square]
        .into_iter()
        .chain([IsoCoordSystem::Diamond, IsoCoordSystem::Staggered].map(TilemapType::Isometric))
        .chain(hexes)
}

#[test]
fn a_unit_ends_on_the_drawn_centre_of_the_clicked_tile_under_any_anchor_and_parent() {
    use TilemapAnchor::*;
    let anchors = [
        None,
        Center,
        BottomLeft,
        BottomCenter,
        BottomRight,
        CenterLeft,
        CenterRight,
        TopLeft,
        TopCenter,
        TopRight,
        Custom(Vec2::new(0.2, -0.3)),
    ];
    let above = Transform::from_xyz(300.0, -70.0, 2.0)
        .with_scale(Vec3::new(2.0, 3.0, 1.0))
        .with_rotation(Quat::from_rotation_z(0.7));
    let own = Transform::from_xyz(11.0, 5.0, 0.0);
    for (anchor, map_type) in
        anchors.into_iter().flat_map(|anchor| every_type().map(move |map_type| (anchor, map_type)))
    {
        let mut game = game(TilemapNav::default());
        let (map, parent) = (game.map, game.world_mut().spawn(above).id());
        game.unit(map).insert((anchor, map_type, own, ChildOf(parent)));
        let drawn = |x, y, off: Vec2| {
            let centre = TilePos::new(x, y).center_in_world(&SIZE, &GRID, &TILE, &map_type, &anchor);
            (above * (own * (centre + off).extend(0.0))).truncate()
        };
        let start = drawn(1, 1, Vec2::ZERO);
        let unit =
            game.spawn(start.x, start.y, (Mover::new(900.0), PathRequest::to_world(drawn(5, 4, Vec2::new(2.5, -2.0)))));
        game.finish(unit);
        assert!(game.at(unit).distance(drawn(5, 4, Vec2::ZERO)) < 0.01, "{anchor:?} {map_type:?}");
    }
}

#[test]
fn each_step_is_to_one_of_the_tilemaps_own_neighbours() {
    for (map_type, moves) in every_type().flat_map(|map_type| [(map_type, Moves::Four), (map_type, Moves::Eight)]) {
        let mut game = game(TilemapNav::default().with_moves(moves));
        let map = game.map;
        game.unit(map).insert(map_type);
        game.ticks(1);
        for start in [(2, 2), (3, 2), (2, 3), (3, 3)].map(|(x, y)| TilePos::new(x, y)) {
            let diagonals = moves == Moves::Eight;
            let mut expected: Vec<UVec2> = match map_type {
                TilemapType::Hexagon(system) => {
                    HexNeighbors::get_neighboring_positions(&start, &SIZE, &system).iter().map(UVec2::from).collect()
                }
                TilemapType::Isometric(IsoCoordSystem::Staggered) => {
                    Neighbors::get_staggered_neighboring_positions(&start, &SIZE, diagonals)
                        .iter()
                        .map(UVec2::from)
                        .collect()
                }
                _ => Neighbors::get_square_neighboring_positions(&start, &SIZE, diagonals)
                    .iter()
                    .map(UVec2::from)
                    .collect(),
            };
            expected.sort_by_key(|cell| (cell.y, cell.x));
            let grid = game.get::<NavGrid>(map);
            let field = FlowField::new(grid, [start.into()]).unwrap();
            let one_step_away =
                grid.iter().map(|(cell, _)| cell).filter(|&cell| field.next(cell) == Some(start.into()));
            assert_eq!(one_step_away.collect::<Vec<_>>(), expected, "{map_type:?} {moves:?}");
        }
    }
}

#[test]
fn an_obstacle_on_a_tile_covers_it_whatever_the_tile_becomes() {
    let mut game = game(TilemapNav::default());
    let map = game.map;
    let tile = lay(&mut game, map, 1, NavObstacle(MUD));
    assert_eq!(row(&mut game), [Terrain::OPEN, MUD, Terrain::OPEN]);
    game.unit(tile).insert(NavTile(MUD));
    game.ticks(1);
    game.unit(tile).remove::<NavObstacle>();
    assert_eq!(row(&mut game), [Terrain::OPEN, MUD, Terrain::OPEN]);
}

#[test]
fn solid_units_swap_sides_on_every_type_of_map() {
    for map_type in every_type() {
        let mut game = game(TilemapNav::default());
        let map = game.map;
        game.unit(map).insert(map_type);
        game.ticks(1);
        let frame = *game.get::<NavFrame>(map);
        let trips: Vec<_> = (1..5).flat_map(|y| [((1, y), (5, y)), ((5, y), (1, y))]).collect();
        let spawn = |&(from, to): &((u32, u32), (u32, u32))| {
            let at = frame.center(from);
            (game.spawn(at.x, at.y, (Mover::new(SPEED), Solid, PathRequest::to_cell(to))), to)
        };
        let units: Vec<_> = trips.iter().map(spawn).collect();
        game.ticks(400);
        for (unit, to) in units {
            assert!(game.at(unit).distance(frame.center(to).truncate()) < 0.01, "{map_type:?}");
        }
    }
}

#[test]
fn with_the_scan_off_only_a_change_in_place_needs_reporting() {
    let [open, wall] = [Terrain::OPEN, Terrain::WALL];
    let mut game = game(TilemapNav::default().with_textures([(5, MUD)]));
    game.insert_resource(bevy_wayline::TileWatch::Reports);
    let map = game.map;
    assert_eq!(row(&mut game), [open; 3]);
    let [first, second] = [0, 1].map(|x| lay(&mut game, map, x, TileTextureIndex(5)));
    assert_eq!(row(&mut game), [MUD, MUD, open]);
    game.edit::<TilePos>(first).x = 2;
    game.unit(second).insert(NavTile(wall));
    assert_eq!(row(&mut game), [MUD, wall, open]);
    game.world_mut().trigger(bevy_wayline::TileEdited::new(first));
    game.unit(second).despawn();
    assert_eq!(row(&mut game), [open, open, MUD]);
}
