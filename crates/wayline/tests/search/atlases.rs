//! Floors and chunks, case by case.

use wayline::*;

fn at(floor: u64, x: i32, y: i32) -> FloorCell {
    FloorCell::new(FloorId(floor), (x, y))
}

fn atlas_of(corners: &[FloorCell], chunk: &Grid) -> Atlas {
    let mut atlas = Atlas::new(Moves::Four, Tiling::Square);
    assert_eq!(atlas.follow((0..).zip(corners).map(|(id, &corner)| (ChunkId(id), corner, chunk))), []);
    atlas
}

fn open(side: u32) -> Grid {
    Grid::from_fn(UVec2::splat(side), Moves::Four, |_| Terrain::OPEN).unwrap()
}

fn end(atlas: &Atlas, query: PathQuery) -> Result<FloorCell, PathError> {
    let route = Pathfinder::default().find(atlas.grid(), &query)?;
    Ok(atlas.route_on_floors(route).floor_cells().last().unwrap())
}

#[test]
fn an_order_into_unloaded_ground_fails_or_goes_as_near_as_it_can() {
    let atlas = atlas_of(&[at(0, -8, -8), at(0, 0, -8)], &open(8));
    for (goal, nearest) in
        [(at(0, 30, -3), at(0, 7, -3)), (at(0, -2, 900_000), at(0, -2, -1)), (at(0, i32::MIN, -5), at(0, -8, -5))]
    {
        let query = atlas.query(at(0, 0, -4), &[goal]);
        assert_eq!(end(&atlas, query.clone()), Err(PathError::GoalOutside));
        assert_eq!(end(&atlas, query.or_nearest()), Ok(nearest));
    }
    assert_eq!(end(&atlas, atlas.query(at(0, 0, 0), &[at(0, 0, -4)]).leaving_walls()), Err(PathError::StartOutside));
}

#[test]
fn nothing_reaches_from_one_floor_to_the_next_but_a_link() {
    let mut atlas = atlas_of(&[at(0, 0, 0), at(1, 0, 0)], &open(64));
    let query = atlas.query(at(0, 63, 63), &[at(1, 0, 0)]);
    for query in
        [query.clone().with_profile(&Profile::default().over_walls()), query.clone().or_nearest(), query.within(255.0)]
    {
        assert_eq!(end(&atlas, query), Err(PathError::Unreachable));
    }
    assert_eq!(atlas.set_fixtures([(FixtureId(0), Some(FloorFixture::one_way(at(0, 5, 5), at(1, 9, 9), 2)))]), []);
    assert_eq!(end(&atlas, atlas.query(at(0, 0, 0), &[at(1, 4000, 3)]).or_nearest()), Ok(at(1, 63, 3)));
    let range = atlas.range(&atlas.query(at(0, 5, 4), &[]), 4.0).unwrap();
    assert_eq!((range.cost((5, 5)), range.cost((9, 9))), (Some(1.0), None));
    assert_eq!(range.on_floor(FloorId(1)).unwrap().cells().count(), 5);
}

#[test]
fn unloaded_ground_takes_no_memory() {
    let chunk = open(64);
    let near = atlas_of(&[at(0, 0, 0), at(0, 1000, 0)], &chunk).grid().memory_used();
    let far = atlas_of(&[at(0, -900_000, -900_000), at(0, 900_000, 900_000)], &chunk).grid().memory_used();
    assert!(near < 1 << 20 && far < 1 << 20, "{near} and {far} bytes");
}

#[test]
fn a_chunk_that_cannot_be_held_is_refused_once_and_the_rest_go_on() {
    let strip = Grid::from_fn(UVec2::new(4096, 1), Moves::Four, |_| Terrain::OPEN).unwrap();
    let mut atlas = Atlas::new(Moves::Four, Tiling::Square);
    let corners = [at(0, 0, 0), at(0, 4096, 0), at(0, 8192, 0), at(0, 0, i32::MAX)];
    let chunks = |from: usize| (0..).zip(corners).skip(from).map(|(id, corner)| (ChunkId(id), corner, &strip));
    assert_eq!(atlas.follow(chunks(0)), [(ChunkId(2), GridError::AtlasFull), (ChunkId(3), GridError::TooFar)]);
    assert_eq!(atlas.follow(chunks(0)), []);
    assert!(atlas.cell(at(0, 8191, 0)).is_some() && atlas.cell(at(0, 8192, 0)).is_none());
    assert_eq!(atlas.follow(chunks(1)), []);
    assert!(atlas.cell(at(0, 0, 0)).is_none() && atlas.cell(at(0, 8192, 0)).is_some());
}

#[test]
fn fixtures_follow_their_chunks_and_the_atlas_keeps_its_own() {
    let mut chunk = Grid::from_picture("...", Moves::Four).unwrap();
    chunk.place_fixture(FixtureId(7), Fixture::Obstacle(vec![UVec2::X], Terrain::WALL)).unwrap();
    let mut atlas = atlas_of(&[at(0, -3, 0)], &chunk);
    let mud = FloorFixture::new(at(0, 5000, 0), Fixture::Obstacle(vec![UVec2::ZERO], Terrain::weighted(4)));
    assert_eq!(atlas.set_fixtures([(FixtureId(7), Some(mud))]), []);
    let terrain = |atlas: &Atlas, x| atlas.cell(at(0, x, 0)).and_then(|cell| atlas.grid().get(cell));
    assert_eq!([-2, 5000].map(|x| terrain(&atlas, x)), [Some(Terrain::WALL), None]);
    assert_eq!(atlas.follow([(ChunkId(0), at(0, 5000, 0), &chunk)]), []);
    assert_eq!([-2, 5000, 5001].map(|x| terrain(&atlas, x)), [None, Some(Terrain::weighted(4)), Some(Terrain::WALL)]);
    chunk.remove_fixture(FixtureId(7));
    assert_eq!(atlas.follow([(ChunkId(0), at(0, 5000, 0), &chunk)]), []);
    assert_eq!(terrain(&atlas, 5001), Some(Terrain::OPEN));
}

#[test]
fn a_chunk_keeps_what_was_discovered_of_it() {
    const TEAM: Overlay = Overlay::Team(0);
    let mut chunk = Grid::from_picture(".#.", Moves::Four).unwrap();
    chunk.set_fog(TEAM, Some(Terrain::OPEN)).unwrap();
    let mut atlas = atlas_of(&[at(0, -70, 3)], &chunk);
    assert_eq!(atlas.reveal(TEAM, &[atlas.cell(at(0, -69, 3)).unwrap()]), [ChunkId(0)]);
    atlas.pass_on_discoveries(ChunkId(0), &mut chunk);
    assert_eq!([0, 1].map(|x| chunk.known(TEAM, (x, 0))), [None, Some(Terrain::WALL)]);
}
