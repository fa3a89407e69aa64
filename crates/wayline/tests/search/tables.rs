//! Subgoals and landmarks on grids of several chunks, in every state: unbuilt, half surveyed, under repair, and stale.

use crate::{linked::*, reference::*};
use fastrand::Rng;
use std::task::Poll;
use wayline::*;

const SHUNNED: u8 = 5;
const BANNED: u8 = 3;

fn wary() -> Profile {
    Profile::default().with_aversion(TerrainKind(SHUNNED), 4).with_kind(TerrainKind(BANNED), Terrain::WALL)
}

fn as_wary_sees(map: &Map) -> Map {
    let seen = |&weight: &u8| match weight {
        SHUNNED => SHUNNED + 4,
        BANNED => 0,
        other => other,
    };
    Map { weights: map.weights.iter().map(seen).collect(), ..map.clone() }
}

/// No estimate in a trace is above the true cost, and searches of every form find the cheapest route.
fn assert_exact(world: &mut Linked, seen: &Map, profile: &Profile, rng: &mut Rng) {
    let mut finder = Pathfinder::default();
    let hub = seen.open_cell(rng);
    let (from_hub, to_hub) = (world.costs(seen, Flow::From, hub), world.costs(seen, Flow::To, hub));
    // A bound that is a little too high shows best near its goal.
    let near = (0..20).map(|_| (hub + UVec2::new(rng.u32(..25), rng.u32(..25))).saturating_sub(UVec2::splat(12)));
    let mut others: Vec<UVec2> = near.map(|cell| cell.min(seen.size - 1)).collect();
    others.extend((0..40).map(|_| seen.open_cell(rng)));
    for &other in &others {
        let (there, back) =
            (PathQuery::new(hub, other).with_profile(profile), PathQuery::new(other, hub).with_profile(profile));
        world.assert_cheapest(seen, finder.find(&world.grid, &there), from_hub(other));
        let traced = finder.find_traced(&world.grid, &back, |step| {
            assert!(step.h <= to_hub(step.node) + 0.01, "{step:?} is only {} from {hub}", to_hub(step.node));
        });
        world.assert_cheapest(seen, traced, to_hub(other));
    }
    for goals in others[20..].chunks(5) {
        let nearest = goals.iter().map(|&goal| from_hub(goal)).fold(f64::INFINITY, f64::min);
        let query = PathQuery::to_any(hub, goals.iter().copied()).with_profile(profile);
        world.assert_cheapest(seen, finder.find(&world.grid, &query), nearest);
    }
    let target = others[20];
    let cells = (0..seen.weights.len()).map(|at| seen.cell(at));
    let in_range = cells.filter(|cell| seen.span(cell.as_ivec2(), target.as_ivec2()) <= 4.5);
    let ranged = PathQuery::new(hub, target).within(4.5).with_profile(profile);
    world.assert_cheapest(
        seen,
        finder.find(&world.grid, &ranged),
        in_range.map(&from_hub).fold(f64::INFINITY, f64::min),
    );

    // Tables that change between a search's slices change no cost.
    let query = PathQuery::new(hub, others[21]).with_profile(profile);
    let sliced = loop {
        match finder.find_within(&world.grid, &query, &mut Work(rng.u64(5..60))) {
            Poll::Ready(answer) => break answer,
            Poll::Pending => world.grid.optimize_within(&mut Work(rng.u64(..400))),
        }
    };
    world.assert_cheapest(seen, sliced, from_hub(others[21]));
}

fn stay_exact(seed: u64, size: UVec2, cover: u32) {
    let rng = &mut Rng::with_seed(seed);
    let cutting = [Corners::One, Corners::Both].map(Moves::EightCutting);
    let moves = [Moves::Eight, Moves::Four, cutting[0], Moves::Eight, cutting[1]][seed as usize % 5];
    let others = [Tiling::Staggered, Tiling::HexAxial, Tiling::HexRowOdd, Tiling::HexColumnEven];
    let tiling = if seed % 3 == 2 { others[seed as usize / 3 % 4] } else { Tiling::Square };
    let (heaviest, links) = (rng.choice([1, SHUNNED, SHUNNED, 200]).unwrap(), rng.choice([0, 4, 30]).unwrap());
    let mut world = Linked::new(size, moves, tiling, cover, heaviest, rng);
    world.grid.keep_tables_for(&wary()).unwrap();
    for round in 0..6 {
        if round == 3 {
            world.grid.optimize();
        }
        for _ in 0..rng.u32(1..16) {
            let most = rng.choice([40, 400, 6000]).unwrap();
            world.grid.optimize_within(&mut Work(rng.u64(..most)));
            (0..rng.u32(..4)).for_each(|_| world.edit(heaviest, links, rng));
        }
        let (seen, profile) = match round % 2 == seed % 2 {
            true => (world.map.clone(), Profile::default()),
            false => (as_wary_sees(&world.map), wary()),
        };
        world.grid.optimize_within(&mut Work(rng.u64(..2) * rng.u64(..10_000)));
        assert_exact(&mut world, &seen, &profile, rng);
    }
}

#[test]
fn bounds_hold_and_routes_are_cheapest_through_edits_of_ground_and_links() {
    (0..15).for_each(|seed| stay_exact(seed, UVec2::new(100, 70), [10, 35, 70][seed as usize / 5]));
}

#[test]
fn so_they_do_where_lines_run_clear_across_many_chunks() {
    (15..21).for_each(|seed| stay_exact(seed, [UVec2::new(400, 16), UVec2::new(16, 400)][seed as usize % 2], 3));
}

fn patchy(side: u32) -> Grid {
    Linked::new(UVec2::splat(side), Moves::Eight, Tiling::Square, 40, 8, &mut Rng::with_seed(1)).grid
}

fn work_for(grid: &Grid, query: &PathQuery) -> u64 {
    let mut finder = Pathfinder::default();
    finder.find(grid, query).unwrap();
    finder.stats().work.0
}

#[test]
fn what_lies_elsewhere_costs_a_search_nothing() {
    let is_wall = |cell: UVec2| cell.y == 128 || (cell.x % 16 == 8 && cell.y % 32 != cell.x / 16);
    let mut grid = Grid::from_fn(UVec2::splat(256), Moves::Eight, |cell| terrain((!is_wall(cell)).into())).unwrap();
    let query = PathQuery::new((0, 60), (255, 70));
    grid.optimize();
    let alone = work_for(&grid, &query);
    for at in 0..2000 {
        let cell = UVec2::new(at % 250, 130 + at / 250 * 9);
        grid.set(cell, Terrain::weighted(3)).unwrap();
        grid.place_fixture(FixtureId(at.into()), Fixture::Link(Link::two_way(cell, (255 - cell.x, 250)))).unwrap();
    }
    grid.optimize();
    assert!(work_for(&grid, &query) <= alone * 2 && alone < 1000, "{} against {alone}", work_for(&grid, &query));
}

#[test]
fn a_short_search_does_not_look_across_a_vast_empty_map() {
    let work = |side: u32| {
        let is_wall = |cell: UVec2| cell.x == side / 2 && cell.y.abs_diff(side / 2) < 4;
        let grid = Grid::from_fn(UVec2::splat(side), Moves::Eight, |cell| terrain((!is_wall(cell)).into())).unwrap();
        work_for(&grid, &PathQuery::new((side / 2 - 5, side / 2), (side / 2 + 5, side / 2)))
    };
    assert!(work(2048) <= work(1024) && work(1024) < 500);
}

#[test]
fn a_grid_and_its_tables_stay_within_their_memory_and_the_tables_can_be_freed() {
    let noise = |width, height| {
        Grid::from_fn(UVec2::new(width, height), Moves::Eight, |cell| terrain((cell.x * cell.y % 7) as u8)).unwrap()
    };
    let middling = [noise(192, 192), patchy(256), patchy(256).with_tiling(Tiling::HexRowOdd)].map(|grid| (grid, 64));
    for (mut grid, bytes_a_cell) in [(noise(128, 128), 20), (noise(1088, 1024), 20)].into_iter().chain(middling) {
        let cells = grid.size().element_product() as usize;
        grid.optimize();
        assert!(grid.is_optimized() && grid.memory_used() <= bytes_a_cell * cells);
        for cell in (0..cells as u32 / 5)
            .map(|at| UVec2::new(at * 5 % grid.size().x, at * 5 / grid.size().x))
            .collect::<Vec<_>>()
        {
            grid.set(cell, Terrain::weighted(9)).unwrap();
        }
        assert!(grid.memory_used() <= bytes_a_cell * cells);
        grid.set_tables(Tables::Off);
        assert!(grid.memory_used() <= 6 * cells);
    }
}

#[test]
fn a_profile_pays_only_for_the_chunks_that_it_sees_differently() {
    let mut grid = patchy(512);
    grid.set((300, 300), Terrain::OPEN.with_kind(TerrainKind(100))).unwrap();
    let shy = |kind| Profile::default().with_aversion(TerrainKind(kind), 4);
    let ask = |grid: &Grid| {
        (100..120).for_each(|kind| {
            _ = Pathfinder::default().find(grid, &PathQuery::from_cell((0, 0)).with_profile(&shy(kind)))
        })
    };
    let before = grid.memory_used();
    ask(&grid);
    (0..100).for_each(|at| grid.set((at * 5, at * 3), Terrain::WALL).unwrap());
    ask(&grid);
    assert!(grid.memory_used() <= before + before / 10, "{} after {before}", grid.memory_used());

    // One that sees every cell alike needs no landmarks of its own either.
    grid.optimize();
    let before = grid.memory_used();
    grid.keep_tables_for(&shy(101)).unwrap();
    grid.optimize();
    let query = PathQuery::new((2, 9), (500, 480)).or_nearest().leaving_walls();
    assert_eq!(work_for(&grid, &query.clone().with_profile(&shy(101))), work_for(&grid, &query));
    assert!(grid.memory_used() <= before + before / 20);
}

#[test]
fn a_snapshot_has_the_cells_and_fixtures_but_no_landmarks_and_goes_its_own_way() {
    let mut grid = patchy(128);
    grid.place_fixture(FixtureId(1), Fixture::Obstacle(vec![UVec2::ONE], Terrain::WALL)).unwrap();
    let bare = grid.memory_used();
    grid.optimize();
    let mut snapshot = grid.snapshot();
    assert!(snapshot.iter().eq(grid.iter()) && snapshot.memory_used() == bare && grid.memory_used() > bare);
    snapshot.remove_fixture(FixtureId(1));
    assert_eq!([&grid, &snapshot].map(|grid| grid.is_reachable((1, 1), (1, 1))), [false, true]);
}

/// Small slices stay on this thread, and one large budget is spread over the cores.
#[test]
fn landmarks_are_the_same_however_they_were_built() {
    let (mut at_once, mut in_slices) = (patchy(256), patchy(256));
    at_once.optimize();
    while !in_slices.is_optimized() {
        in_slices.optimize_within(&mut Work(3000));
    }
    let estimates = |grid: &Grid| {
        let mut steps = Vec::new();
        let query = PathQuery::new((3, 5), (250, 240)).or_nearest().leaving_walls();
        Pathfinder::default().find_traced(grid, &query, |step| steps.push(step)).unwrap();
        steps
    };
    assert!(estimates(&at_once) == estimates(&in_slices) && estimates(&at_once) != estimates(&patchy(256)));
}

/// A view is made from the cells alone, so one that has followed edits must search just as a new one does.
#[test]
fn a_profile_that_follows_edits_has_the_tables_that_it_would_be_given_anew() {
    for (seed, tiling) in (0..).zip([Tiling::Square, Tiling::HexRowOdd, Tiling::Staggered]) {
        let (rng, shy) = (&mut Rng::with_seed(seed), Profile::default().with_kind(TerrainKind(9), Terrain::WALL));
        let mut grid =
            Grid::from_fn(UVec2::new(450, 140), Moves::Eight, |_| Terrain::OPEN).unwrap().with_tiling(tiling);
        // Few lines, so that edits meet on them.
        let cell = |rng: &mut Rng| UVec2::new(rng.u32(..90) * 5 + rng.u32(3..5), rng.u32(..3) * 63 + rng.u32(..2));
        let mut marked = Vec::new();
        for _ in 0..24 {
            (0..rng.u32(1..6)).for_each(|_| grid.set(cell(rng), terrain(rng.u8(..3))).unwrap());
            if rng.bool() {
                marked.push(cell(rng));
                grid.set(marked[marked.len() - 1], Terrain::OPEN.with_kind(TerrainKind(9))).unwrap();
            } else if let Some(cell) = marked.pop() {
                grid.set(cell, Terrain::OPEN).unwrap();
            }
            let anew = grid.snapshot();
            for query in [(); 6].map(|()| PathQuery::new(cell(rng), cell(rng)).with_profile(&shy)) {
                let search = |grid: &Grid| {
                    let mut finder = Pathfinder::default();
                    (finder.find(grid, &query), finder.stats().work)
                };
                assert_eq!(search(&grid), search(&anew), "{tiling:?}");
            }
        }
    }
}
