//! Inputs on which tutorials and other libraries have gone wrong.

use wayline::*;

fn find(grid: &Grid, start: impl Into<UVec2>, goal: impl Into<UVec2>) -> Result<Route, PathError> {
    Pathfinder::default().find(grid, &PathQuery::new(start, goal))
}

fn open(size: (u32, u32), moves: Moves) -> Grid {
    Grid::from_fn(size.into(), moves, |_| Terrain::OPEN).unwrap()
}

#[test]
fn an_index_does_not_wrap_to_the_next_row() {
    let grid = Grid::from_picture(".#.\n.#.", Moves::Eight).unwrap();
    assert_eq!(find(&grid, (2, 0), (0, 1)), Err(PathError::Unreachable));
}

#[test]
fn bad_ends_are_named() {
    let grid = Grid::from_picture(".#.", Moves::Four).unwrap();
    assert_eq!(find(&grid, (0, 0), (1, 0)), Err(PathError::GoalBlocked));
    assert_eq!(find(&grid, (1, 0), (0, 0)), Err(PathError::StartBlocked));
    assert_eq!(find(&grid, (0, 0), UVec2::MAX), Err(PathError::GoalOutside));
    assert_eq!(find(&grid, UVec2::MAX, (0, 0)), Err(PathError::StartOutside));
}

#[test]
fn a_start_in_a_wall_walks_out_toward_the_goal_on_request() {
    let grid = Grid::from_picture("..###..", Moves::Four).unwrap();
    let route = Pathfinder::default().find(&grid, &PathQuery::new((3, 0), (6, 0)).leaving_walls()).unwrap();
    assert_eq!((route.start(), route.waypoints(), route.cost()), (UVec2::new(3, 0), &[UVec2::new(6, 0)][..], 3.0));
}

#[test]
fn a_route_to_its_own_start_is_one_cell() {
    let route = find(&open((3, 3), Moves::Four), (1, 1), (1, 1)).unwrap();
    assert_eq!(
        (route.cells().collect::<Vec<_>>(), route.waypoints(), route.cost()),
        (vec![UVec2::ONE], &[UVec2::ONE][..], 0.0)
    );
}

#[test]
fn a_snake_of_half_a_million_cells_needs_no_stack() {
    let search = || {
        let is_wall = |cell: UVec2| cell.y % 2 == 1 && cell.x != if cell.y % 4 == 1 { 999 } else { 0 };
        let terrain = |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN };
        let grid = Grid::from_fn(UVec2::new(1000, 1001), Moves::Four, terrain).unwrap();
        [Algorithm::Auto, Algorithm::DepthFirst, Algorithm::BStar].map(|algorithm| {
            let query = PathQuery::new((0, 0), (999, 1000)).with_algorithm(algorithm);
            Pathfinder::default().find(&grid, &query).unwrap().cells().count()
        })
    };
    let lengths = std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap();
    assert_eq!(lengths, [501_500; 3]);
}

#[test]
fn every_corner_of_an_open_map_reaches_every_other() {
    for size in [(64, 36), (17, 5), (1, 9), (1, 1), (63, 3), (64, 3), (65, 3)] {
        let mut grid = open(size, Moves::Four);
        grid.optimize();
        let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| corner * (grid.size() - 1));
        for (start, goal) in corners.into_iter().flat_map(|start| corners.map(|goal| (start, goal))) {
            assert_eq!(find(&grid, start, goal).unwrap().cost(), f64::from(start.manhattan_distance(goal)));
        }
    }
}

#[test]
fn rooms_that_touch_at_a_corner_are_joined_only_when_both_corners_may_be_cut() {
    let both = Moves::EightCutting(Corners::Both);
    for moves in [Moves::Four, Moves::Eight, Moves::EightCutting(Corners::One), both] {
        let grid = Grid::from_picture("##..\n##..\n..##\n..##", moves).unwrap();
        for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::Dijkstra] {
            let found = Pathfinder::default().find(&grid, &PathQuery::new((0, 0), (3, 3)).with_algorithm(algorithm));
            assert_eq!(
                found.map(|route| route.cells().count()),
                if moves == both { Ok(4) } else { Err(PathError::Unreachable) }
            );
        }
    }
}

#[test]
fn open_ground_gives_straight_lines_and_few_turns() {
    for tables in [Tables::On, Tables::Off] {
        for moves in [Moves::Four, Moves::Eight] {
            let mut grid = open((80, 60), moves);
            grid.set_tables(tables);
            grid.optimize();
            assert_eq!(find(&grid, (0, 5), (20, 5)).unwrap().waypoints(), [UVec2::new(20, 5)]);
            assert_eq!(find(&grid, (2, 3), (77, 41)).unwrap().waypoints().len(), 2, "{tables:?} {moves:?}");
        }
    }
}

#[test]
fn bad_grids_and_edits_are_refused_and_change_nothing() {
    for size in [UVec2::new(0, 4), UVec2::new(limits::MAX_SIDE + 1, 1), UVec2::MAX] {
        assert_eq!(Grid::from_fn(size, Moves::Four, |_| Terrain::OPEN).err(), Some(GridError::BadSize(size)));
    }
    let from_walls = |walls: &[u8]| Grid::from_walls(UVec2::splat(2), Moves::Four, walls);
    assert_eq!(from_walls(&[0; 3]).err(), Some(GridError::WrongLength { expected: 4, found: 3 }));
    assert_eq!(from_walls(&[0, 2, 0, 0]).err(), Some(GridError::BadValue { index: 1, value: 2 }));
    let mut grid = from_walls(&[0, 1, 0, 0]).unwrap();
    assert!(grid.set_many([(UVec2::ZERO, Terrain::WALL), (UVec2::new(2, 0), Terrain::WALL)]).is_err());
    assert_eq!((grid.get((0, 0)), grid.get((1, 0))), (Some(Terrain::OPEN), Some(Terrain::WALL)));
}
