use crate::{linked::kinded, reference::*};
use proptest::prelude::*;
use wayline::*;

const FIRE: TerrainKind = TerrainKind(1);

fn cost(grid: &Grid, profile: &Profile, from: (u32, u32), to: (u32, u32)) -> Result<f64, PathError> {
    Pathfinder::default().find(grid, &PathQuery::new(from, to).with_profile(profile)).map(|route| route.cost())
}

/// The map as a unit sees it that cannot cross kind 2, shuns kind 1 and spans `size` cells.
fn as_seen(map: &Map, size: i32) -> Map {
    let seen = |weight| [0, 4, 0].get(usize::from(weight)).copied().unwrap_or(weight);
    let under = |at: usize| {
        let corner = map.cell(at).as_ivec2() - (size - 1) / 2;
        let weights = (0..size * size).map(|step| seen(map.weight(corner + IVec2::new(step % size, step / size))));
        if weights.clone().any(|weight| weight == 0) { 0 } else { weights.max().unwrap() }
    };
    Map { weights: (0..map.weights.len()).map(under).collect(), ..map.clone() }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn profiles_and_sizes_get_the_cheapest_route_through_edits(mut map in maps(), size in 1..5_u8, seed: u64) {
        let (mut rng, size) = (fastrand::Rng::with_seed(seed), if map.tiling == Tiling::Square { size } else { 1 });
        let profile = Profile::default().with_kind(TerrainKind(2), Terrain::WALL).with_aversion(FIRE, 3).with_size(size);
        map.weights.iter_mut().filter(|weight| **weight == 2 && seed % 4 > 0).for_each(|weight| *weight = 3);
        let grid = Grid::from_fn(map.size, map.moves, |cell| kinded(map.weight(cell.as_ivec2())));
        let mut grid = grid.unwrap().with_tiling(map.tiling);
        for round in 0..5 {
            if round == 2 {
                grid.keep_tables_for(&profile).unwrap();
            }
            grid.optimize_within(&mut Work(rng.u64(..40_000)));
            for _ in 0..rng.u8(..6) {
                let (cell, weight) = (map.cell(rng.usize(..)), rng.u8(..5));
                map.set(cell, weight);
                grid.set(cell, kinded(weight)).unwrap();
            }
            let (seen, start) = (as_seen(&map, size.into()), map.cell(rng.usize(..)));
            let costs = seen.costs(start);
            for goal in [(); 5].map(|()| map.cell(rng.usize(..))) {
                let route = Pathfinder::default().find(&grid, &PathQuery::new(start, goal).with_profile(&profile));
                prop_assert_eq!(route.is_ok(), costs.contains_key(&goal));
                if let Ok(route) = route {
                    seen.check(&route, start);
                    prop_assert!(close(route.cost(), costs[&goal]));
                }
            }
        }
    }
}

#[test]
fn a_boat_a_walker_and_a_flyer_share_one_map() {
    let grid = Grid::from_picture(".....\n.~#~.\n.~~~.", Moves::Four).unwrap();
    let boat = Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN).with_other_kinds(Terrain::WALL);
    let flyer = Profile::default().with_other_kinds(Terrain::OPEN).over_walls();
    assert_eq!(cost(&grid, &Profile::default(), (0, 1), (4, 1)), Ok(6.0));
    assert_eq!(cost(&grid, &flyer, (0, 1), (4, 1)), Ok(4.0));
    assert_eq!(cost(&grid, &boat, (1, 1), (3, 1)), Ok(4.0));
    assert_eq!(cost(&grid, &boat, (1, 1), (4, 1)), Err(PathError::GoalBlocked));
}

#[test]
fn size_1_takes_the_nearer_gap_size_2_the_wide_one_and_size_3_fails() {
    let is_wall = |cell: UVec2| cell.x == 5 && ![2, 7, 8].contains(&cell.y);
    let grid = Grid::from_fn(UVec2::splat(11), Moves::Four, |cell| terrain((!is_wall(cell)).into())).unwrap();
    let gap = |size| {
        let query = PathQuery::new((1, 2), (9, 2)).with_profile(&Profile::default().with_size(size));
        Pathfinder::default().find(&grid, &query).map(|route| route.cells().find(|cell| cell.x == 5).unwrap().y)
    };
    assert_eq!([1, 2, 3].map(gap), [Ok(2), Ok(7), Err(PathError::Unreachable)]);
}

#[test]
fn what_a_grid_cannot_serve_is_an_error() {
    let mut grid = Grid::from_picture("..\n..", Moves::Four).unwrap();
    let sized = |size| Profile::default().with_size(size);
    for size in [0, limits::MAX_UNIT_SIZE + 1] {
        assert_eq!(cost(&grid, &sized(size), (0, 0), (0, 0)), Err(PathError::InvalidSize));
    }
    let hexagons = grid.clone().with_tiling(Tiling::HexAxial);
    assert_eq!(cost(&hexagons, &sized(2), (0, 0), (0, 0)), Err(PathError::SizeNeedsSquares));
    let shy = |extra| Profile::default().with_aversion(FIRE, extra);
    (0..limits::MAX_PROFILES as u8).for_each(|extra| assert_eq!(cost(&grid, &shy(extra), (0, 0), (1, 0)), Ok(1.0)));
    assert_eq!(cost(&grid, &shy(limits::MAX_PROFILES as u8), (0, 0), (1, 0)), Err(PathError::TooManyProfiles));
    grid.retain_profiles(|profile| *profile != shy(3));
    assert_eq!(cost(&grid, &shy(limits::MAX_PROFILES as u8), (0, 0), (1, 0)), Ok(1.0));
}
