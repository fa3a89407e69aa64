use crate::reference::*;
use proptest::prelude::*;
use wayline::*;

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_grid_comes_back_with_its_ground_and_its_fixtures(map in maps(), cells: [usize; 3]) {
        let (mut grid, [a, b, c]) = (map.grid(), cells.map(|cell| map.cell(cell)));
        grid.place_fixture(FixtureId(1), Fixture::Obstacle(vec![a], Terrain::WALL)).unwrap();
        grid.place_fixture(FixtureId(2), Fixture::Link(Link::two_way(b, c))).unwrap();
        let mut loaded: Grid = ron::from_str(&ron::to_string(&grid).unwrap()).unwrap();
        prop_assert!(loaded.iter().eq(grid.iter()) && (loaded.moves(), loaded.tiling()) == (map.moves, map.tiling));
        prop_assert_eq!(loaded.fixture(FixtureId(2)), grid.fixture(FixtureId(2)));
        loaded.remove_fixture(FixtureId(1));
        prop_assert!(loaded.iter().eq(map.grid().iter()));
    }
}

#[test]
fn a_damaged_or_newer_grid_says_what_is_wrong() {
    let saved = ron::to_string(&Grid::from_picture("..#", Moves::Four).unwrap()).unwrap();
    for (old, new, cause) in [
        ("version:3", "version:4,novelty:1", "version 4 is newer"),
        ("size:(3,1)", "size:(8192,8192)", "but 3 values"),
        ("size:(3,1)", "size:(0,4000000000)", "cells a side"),
        ("fixtures:[]", "fixtures:[((1),Obstacle([(9,9)],(weight:0,kind:(0))))]", "outside"),
    ] {
        let error = ron::from_str::<Grid>(&saved.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
