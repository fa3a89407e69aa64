//! The landmark bounds, and searches that rely on them while they change.

use crate::reference::*;
use fastrand::Rng;
use std::{collections::HashMap, task::Poll};
use wayline::*;

fn edit(map: &mut Map, grid: &mut Grid, heaviest: u8, rng: &mut Rng) {
    let cell = map.cell(rng.usize(..));
    let weight = if rng.u8(..10) < 3 { 0 } else { rng.u8(1..=heaviest) };
    map.set(cell, weight);
    grid.set(cell, terrain(weight)).unwrap();
}

/// A trace shows the estimate of each cell that a search meets. On the route, none may be above what is left of it.
fn assert_admissible(grid: &Grid, start: UVec2, goal: UVec2) {
    let mut estimates = HashMap::new();
    let found = Pathfinder::default().find_traced(grid, &PathQuery::new(start, goal), |step| {
        estimates.insert(step.node, step);
    });
    let Ok(route) = found else { return };
    for step in std::iter::successors(estimates.get(&goal), |step| estimates.get(&step.parent?)) {
        assert!(step.f() <= route.cost() + 0.01, "{step:?} is on a route that costs {}", route.cost());
    }
}

/// Builds tables between its slices.
fn find_slowly(grid: &mut Grid, query: &PathQuery, most_work: u64, rng: &mut Rng) -> Result<Route, PathError> {
    let mut finder = Pathfinder::default();
    loop {
        if let Poll::Ready(answer) = finder.find_within(grid, query, &mut Work(rng.u64(50..3000))) {
            return answer;
        }
        grid.optimize_within(&mut Work(rng.u64(..most_work)));
    }
}

#[test]
fn bounds_hold_and_routes_are_cheapest_in_every_state_of_the_tables() {
    for (seed, moves, heaviest) in
        [(1, Moves::Four, 5), (2, Moves::Eight, 5), (3, Moves::Four, 100), (4, Moves::Eight, 1)]
    {
        let rng = &mut Rng::with_seed(seed);
        let mut map = Map::large(moves, 25, heaviest, rng);
        let mut grid = map.grid();
        for _ in 0..10 {
            for _ in 0..60 {
                (0..4).for_each(|_| edit(&mut map, &mut grid, heaviest, rng));
                grid.optimize_within(&mut Work(rng.u64(..9000)));
            }
            let start = map.open_cell(rng);
            let costs = map.costs(start);
            let assert_cheapest = |goal: UVec2, found: Result<Route, PathError>| {
                assert_eq!(found.is_ok(), costs.contains_key(&goal));
                if let Ok(route) = found {
                    map.check(&route, start);
                    assert!(close(route.cost(), costs[&goal]), "seed {seed}: {} for {}", route.cost(), costs[&goal]);
                }
            };
            let to = |goal: UVec2| PathQuery::new(start, goal);
            let far: [UVec2; 6] = std::array::from_fn(|_| map.open_cell(rng));
            // A bound that is a little too high shows only beside its goal.
            let near = (0..49).map(|at| (start + UVec2::new(at % 7, at / 7)).wrapping_sub(UVec2::splat(3)));
            for goal in near.filter(|goal| costs.contains_key(goal)).chain(far) {
                assert_admissible(&grid, start, goal);
                assert_cheapest(goal, Pathfinder::default().find(&grid, &to(goal)));
            }
            assert_cheapest(far[0], find_slowly(&mut grid, &to(far[0]), 30_000, rng));
            assert_cheapest(far[1], find_slowly(&mut map.grid(), &to(far[1]), 1_000_000, rng));
        }
    }
}

#[test]
fn a_rise_and_a_fall_are_not_added_up() {
    let picture = "4..#2#.#\n6...#...\n2..6#.7.\n##9###..\n..6###.#\n4..3#...\n.##.....\n6..4.6.#";
    let mut grid = Grid::from_picture(picture, Moves::Four).unwrap();
    let query = PathQuery::new((6, 7), (6, 5));
    let plain = Pathfinder::default().find(&grid, &query).unwrap().cost();
    grid.optimize();
    assert_eq!([plain, Pathfinder::default().find(&grid, &query).unwrap().cost()], [8.0; 2]);
}

#[test]
fn tables_that_are_finished_in_mid_search_change_no_cost() {
    let rng = &mut Rng::with_seed(5);
    for moves in [Moves::Four, Moves::Eight].repeat(30) {
        let weights = (0..1600).map(|_| if rng.u8(..5) == 0 { 0 } else { rng.u8(1..=100) }).collect();
        let map = Map { size: UVec2::splat(40), weights, moves, tiling: Tiling::Square };
        let mut grid = map.grid();
        let [start, goal] = [(); 2].map(|()| map.open_cell(rng));
        let query = PathQuery::new(start, goal);
        let mut finder = Pathfinder::default();
        let _ = finder.find_within(&grid, &query, &mut Work(100));
        grid.optimize();
        if let Poll::Ready(Ok(route)) = finder.find_within(&grid, &query, &mut { Work::UNLIMITED }) {
            map.check(&route, start);
            assert!(close(route.cost(), map.costs(start)[&goal]));
        }
    }
}

#[test]
fn five_hundred_goals_with_a_range_of_ten_are_within_the_limit() {
    for tiling in [Tiling::Square, Tiling::HexRowOdd] {
        let grid = Grid::from_fn(UVec2::splat(251), Moves::Four, |_| Terrain::OPEN).unwrap().with_tiling(tiling);
        let goals = (0..500).map(|at| UVec2::new(200 + at % 50, at / 50 * 20));
        let route = Pathfinder::default().find(&grid, &PathQuery::to_any((0, 0), goals).within(10.0));
        assert_eq!(route.map(|route| route.cost()), Ok(190.0));
    }
}

#[test]
fn a_far_link_that_comes_and_goes_does_not_hold_up_a_search() {
    let slices = |has_link: fn(u32) -> bool| {
        let is_wall = |cell: UVec2| cell.y % 2 == 1 && cell.x != if cell.y % 4 == 1 { 150 } else { 0 };
        let ground = |cell: UVec2| terrain(if is_wall(cell) { 0 } else { 1 + (cell.x % 2) as u8 });
        let mut grid = Grid::from_fn(UVec2::splat(151), Moves::Eight, ground).unwrap();
        let mut finder = Pathfinder::default();
        (0..2000).find(|&slice| {
            grid.remove_fixture(FixtureId(0));
            if has_link(slice) {
                grid.place_fixture(FixtureId(0), Fixture::Link(Link::two_way((7, 150), (9, 150)))).unwrap();
            }
            finder.find_within(&grid, &PathQuery::new((0, 0), (0, 140)), &mut Work(100)).is_ready()
        })
    };
    let undisturbed = slices(|_| false).unwrap();
    assert!(slices(|slice| slice % 32 >= 16).is_some_and(|slices| slices <= undisturbed + 20));
}
