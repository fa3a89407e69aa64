//! Edges, overlays and fog, case by case.

use wayline::*;

fn open(width: u32, height: u32, moves: Moves) -> Grid {
    Grid::from_fn(UVec2::new(width, height), moves, |_| Terrain::OPEN).unwrap()
}

fn cost(grid: &Grid, query: PathQuery) -> Result<f64, PathError> {
    Pathfinder::default().find(grid, &query).map(|route| route.cost())
}

#[test]
fn an_edge_stops_sight_where_it_stops_a_step() {
    for tiling in [Tiling::Square, Tiling::HexAxial, Tiling::HexRowOdd] {
        let mut grid = open(6, 3, Moves::Four).with_tiling(tiling);
        let sees =
            |grid: &Grid| [((0, 1), (5, 1)), ((5, 1), (0, 1))].map(|(a, b)| grid.line_of_sight(a, b, Terrain::is_wall));
        for (edge, expected) in [(Edge::Wall, [false; 2]), (Edge::OneWay, [true, false]), (Edge::Open, [true; 2])] {
            grid.set_edge((2, 1), (3, 1), edge).unwrap();
            assert_eq!(sees(&grid), expected, "{edge:?} on {tiling:?}");
            assert!(
                grid.line_of_sight((0, 0), (5, 0), Terrain::is_wall)
                    && grid.line_of_sight((0, 1), (2, 1), Terrain::is_wall)
            );
        }
        grid.place_fixture(FixtureId(0), Fixture::ClosedEdge(UVec2::new(2, 1), UVec2::new(3, 1), None)).unwrap();
        assert_eq!(sees(&grid), [false; 2]);
    }
}

#[test]
fn no_line_of_sight_leaks_through_a_fence_that_parts_the_map() {
    let mut rng = fastrand::Rng::with_seed(3);
    for tiling in [Tiling::Square, Tiling::Staggered, Tiling::HexAxial, Tiling::HexColumnEven] {
        let mut grid = open(9, 9, Moves::Eight).with_tiling(tiling);
        let cells: Vec<_> = grid
            .iter()
            .map(|(cell, _)| (cell, cell.min_element() > 2 && cell.max_element() < 6 && rng.bool()))
            .collect();
        let pairs = || cells.iter().filter(|a| a.1).flat_map(|a| cells.iter().filter(|b| !b.1).map(|b| (a.0, b.0)));
        let sides: Vec<_> =
            pairs().filter(|&(a, b)| grid.edge(a, b).is_some()).map(|(a, b)| (a, b, Edge::Wall)).collect();
        grid.set_edges(sides).unwrap();
        assert!(
            pairs().count() > 0
                && pairs().all(|(a, b)| !grid.line_of_sight(a, b, Terrain::is_wall) && !grid.is_reachable(a, b))
        );
    }
}

#[test]
fn a_bad_edge_is_refused_and_changes_nothing() {
    let mut grid = open(3, 3, Moves::Eight);
    let edges = [(UVec2::ZERO, UVec2::X, Edge::Wall), (UVec2::ZERO, UVec2::ONE, Edge::Wall)];
    assert_eq!(grid.set_edges(edges).unwrap_err().to_string(), "the cells [0, 0] and [1, 1] share no side");
    assert!(
        grid.set_edge((7, 0), (8, 0), Edge::Wall).is_err() && grid.set_edge((0, 0), UVec2::MAX, Edge::Wall).is_err()
    );
    assert!(grid.place_fixture(FixtureId(0), Fixture::Edge(UVec2::ZERO, UVec2::ZERO, Edge::Wall)).is_err());
    assert_eq!(grid.edges().count(), 0);
}

#[test]
fn a_fixture_lays_bare_the_edge_beneath_it() {
    let mut grid = open(2, 1, Moves::Four);
    grid.set_edge((1, 0), (0, 0), Edge::OneWayBack).unwrap();
    grid.place_fixture(FixtureId(0), Fixture::Edge(UVec2::X, UVec2::ZERO, Edge::OneWay)).unwrap();
    assert!(grid.edge((0, 0), (1, 0)) == Some(Edge::Wall) && !grid.is_reachable((0, 0), (1, 0)));
    grid.remove_fixture(FixtureId(0));
    assert!(grid.edges().eq([(UVec2::ZERO, UVec2::X, Edge::OneWay)]) && grid.is_reachable((0, 0), (1, 0)));
}

#[test]
fn a_door_on_an_edge_can_be_locked_to_some() {
    const BRASS: TerrainKind = TerrainKind(3);
    let mut grid = open(2, 2, Moves::Four);
    grid.place_fixture(FixtureId(0), Fixture::ClosedEdge(UVec2::ZERO, UVec2::X, Some(Terrain::WALL.with_kind(BRASS))))
        .unwrap();
    let query = PathQuery::new((0, 0), (1, 0));
    assert_eq!(cost(&grid, query.clone().with_profile(&Profile::default().with_kind(BRASS, Terrain::OPEN))), Ok(1.0));
    assert_eq!(cost(&grid, query), Ok(3.0));
}

#[test]
fn nobody_is_beside_a_goal_through_a_thin_wall() {
    let mut grid = open(3, 2, Moves::Four);
    grid.set_edge((0, 0), (1, 0), Edge::Wall).unwrap();
    assert_eq!(cost(&grid, PathQuery::new((0, 0), (1, 0)).within(1.0)), Ok(2.0));
    assert_eq!(cost(&grid, PathQuery::new((0, 0), (1, 0)).within(1.5)), Ok(2.0));
    assert_eq!(cost(&grid, PathQuery::new((0, 0), (1, 0)).within(2.0)), Ok(0.0));
}

#[test]
fn edges_outlast_a_change_of_tiling_where_their_cells_still_touch() {
    let mut grid = open(3, 3, Moves::Four);
    grid.set_edges([(UVec2::ZERO, UVec2::X, Edge::Wall), (UVec2::ZERO, UVec2::Y, Edge::OneWay)]).unwrap();
    let grid = grid.with_tiling(Tiling::Staggered);
    assert!(grid.edges().eq([(UVec2::ZERO, UVec2::Y, Edge::OneWay)]));
    assert!(grid.is_reachable((0, 0), (0, 1)) && !grid.is_reachable((0, 1), (0, 0)));
}

#[test]
fn a_team_discovers_what_is_in_sight_and_remembers_it() {
    const TEAM: Overlay = Overlay::Team(0);
    let mut grid = Grid::from_picture("..#..", Moves::Four).unwrap();
    grid.set_fog(TEAM, Some(Terrain::OPEN)).unwrap();
    let query = PathQuery::new((0, 0), (4, 0)).with_profile(&Profile::default().with_overlay(TEAM));
    assert_eq!(cost(&grid, query.clone()), Ok(4.0));
    let seen: Vec<UVec2> = grid.discoveries(TEAM, (0, 0), 9.0).collect();
    assert_eq!(seen, [0, 1, 2].map(|x| UVec2::new(x, 0)));
    grid.reveal(TEAM, seen);
    grid.set((2, 0), Terrain::OPEN).unwrap();
    assert_eq!([2, 3].map(|x| grid.known(TEAM, (x, 0))), [Some(Terrain::WALL), None]);
    assert_eq!(cost(&grid, query.clone()), Err(PathError::Unreachable));
    assert_eq!(grid.discoveries(TEAM, (0, 0), f32::NAN).count(), 0);
    grid.set_fog(TEAM, None).unwrap();
    assert_eq!((cost(&grid, query), grid.overlays().count()), (Ok(4.0), 0));
}

#[test]
fn overlays_add_up_clear_and_have_a_limit() {
    let mut grid = open(2, 1, Moves::Four);
    for number in 0..limits::MAX_OVERLAYS as u32 {
        grid.lay_costs(Overlay::Custom(number), [(UVec2::X, 3)]).unwrap();
    }
    assert_eq!(grid.lay_costs(Overlay::Team(0), []), Err(GridError::TooManyOverlays));
    let profile = Profile::default().with_overlay(Overlay::Custom(0)).with_overlay(Overlay::Custom(1));
    let query = PathQuery::new((0, 0), (1, 0)).with_profile(&profile);
    assert_eq!(cost(&grid, query.clone()), Ok(7.0));
    grid.clear_costs(Overlay::Custom(0));
    assert_eq!((cost(&grid, query), grid.laid_cost(Overlay::Custom(1), (1, 0))), (Ok(4.0), 3));
}
