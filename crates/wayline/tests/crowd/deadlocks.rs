//! Jams that pushing alone cannot undo.

use crate::{scene::*, seeds::seeds};
use fastrand::Rng;
use wayline::{crowd::*, *};

type Trips = Vec<(UVec2, UVec2)>;

/// `Rng::usize` draws other numbers on the web, and these tests measure the same puzzles everywhere.
fn below(rng: &mut Rng, end: usize) -> usize {
    rng.u64(..end as u64) as usize
}

/// Trips that are known to have a solution, since their goals come from legal moves.
fn shuffled(grid: &Grid, count: usize, moves: u32, rng: &mut Rng) -> Trips {
    let mut cells: Vec<UVec2> = grid.iter().filter(|(_, terrain)| !terrain.is_wall()).map(|(cell, _)| cell).collect();
    (1..cells.len()).for_each(|at| cells.swap(at, below(rng, at + 1)));
    cells.truncate(count);
    let mut goals = cells.clone();
    for _ in 0..if cells.is_empty() { 0 } else { moves } {
        let who = below(rng, cells.len());
        let next = goals[who].wrapping_add_signed([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][below(rng, 4)]);
        if grid.get(next).is_some_and(|terrain| !terrain.is_wall()) && !goals.contains(&next) {
            goals[who] = next;
        }
    }
    cells.into_iter().zip(goals).collect()
}

/// Aisles one cell wide, with this many extra openings that make loops.
fn maze(side: u32, loops: u32, rng: &mut Rng) -> Grid {
    let mut grid = Grid::from_fn(UVec2::splat(side), Moves::Four, |_| Terrain::WALL).unwrap();
    let mut trail = vec![IVec2::ZERO];
    grid.set((0, 0), Terrain::OPEN).unwrap();
    while let Some(&at) = trail.last() {
        let is_new = |way: &IVec2| grid.get((at + way * 2).as_uvec2()) == Some(Terrain::WALL);
        let ways: Vec<IVec2> = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().filter(is_new).collect();
        let Some(way) = (!ways.is_empty()).then(|| ways[below(rng, ways.len())]) else {
            trail.pop();
            continue;
        };
        grid.set_many([1, 2].map(|steps| ((at + way * steps).as_uvec2(), Terrain::OPEN))).unwrap();
        trail.push(at + way * 2);
    }
    for _ in 0..loops {
        grid.set((rng.u32(..side / 2) * 2 + 1, rng.u32(..side / 2) * 2), Terrain::OPEN).unwrap();
    }
    grid
}

/// How many fail to arrive, or to end on their goals.
fn failures(grid: Grid, trips: &Trips, mut speed: impl FnMut() -> f32) -> usize {
    let mut scene = Scene::new(grid);
    // As patient, for its speed, as a unit that walks four cells a second.
    let walkers: Vec<_> = trips
        .iter()
        .map(|trip| scene.add(trip.0, solid().with_speed(speed()).with_patience(Traits::PATIENCE / 4)))
        .collect();
    walkers.iter().zip(trips).for_each(|(&walker, trip)| scene.send(walker, trip.1));
    scene.settle(200_000);
    let is_home = |&(&walker, trip): &(&WalkerId, &(UVec2, UVec2))| {
        scene.outcome(walker) == ARRIVED && scene.cell(walker) == trip.1.into()
    };
    trips.len() - walkers.iter().zip(trips).filter(is_home).count()
}

#[test]
fn two_pass_an_idle_third_by_way_of_two_bays() {
    let grid = Grid::from_picture(".......\n####.#.", Moves::Four).unwrap();
    let mut scene = Scene::new(grid);
    let idle = scene.add((2, 1), solid());
    scene.complete([((0, 1), (6, 1)), ((1, 1), (4, 1))], 2000);
    assert_eq!(scene.cell(idle), (2, 1));
}

#[test]
fn one_who_is_bound_deeper_into_an_aisle_overtakes_at_its_mouth() {
    let picture = format!("###.{}\n", "#".repeat(36)).repeat(4) + &".".repeat(40);
    let mut scene = Scene::new(Grid::from_picture(&picture, Moves::Four).unwrap());
    scene.add((3, 1), solid());
    let last = scene.walk((1, 0), (9, 0));
    scene.tick();
    let first = scene.walk((3, 0), (8, 0));
    let ticks = scene.settle(2000);
    assert_eq!([first, last].map(|walker| scene.outcome(walker)), [ARRIVED; 2]);
    assert!(ticks < 100, "they rocked to and fro for {ticks} ticks");
}

#[test]
fn every_small_puzzle_that_has_a_solution_is_solved() {
    let failed = seeds(1500).filter(|&seed| {
        let rng = &mut Rng::with_seed(seed);
        let size = UVec2::new(rng.u32(3..=7), rng.u32(2..=4));
        let walls = rng.u8(10..50);
        let grid =
            Grid::from_fn(size, Moves::Four, |_| if rng.u8(..100) < walls { Terrain::WALL } else { Terrain::OPEN })
                .unwrap();
        let trips = shuffled(&grid, 2 + below(rng, 3), 4000, rng);
        failures(grid, &trips, || SPEED) > 0
    });
    assert_eq!(failed.collect::<Vec<_>>(), []);
}

#[test]
fn sixteen_find_their_way_in_a_small_maze() {
    for (loops, slowest) in [(0, 1.0), (6, 0.5)] {
        let failed = (0..50).filter(|&seed| {
            let rng = &mut Rng::with_seed(seed);
            let grid = maze(15, loops, rng);
            let trips = shuffled(&grid, 16, 400_000, rng);
            failures(grid, &trips, || SPEED * (slowest + (1.0 - slowest) * rng.f32())) > 0
        });
        let failed: Vec<u64> = failed.collect();
        assert!(failed.len() <= 1, "with {loops} loops: {failed:?}");
    }
}

#[test]
fn all_arrive_in_a_large_maze() {
    for (side, count) in [(63, 40), (127, 150)] {
        let rng = &mut Rng::with_seed(1);
        let grid = maze(side, 0, rng);
        let [starts, goals] = [(); 2].map(|()| shuffled(&grid, count, 0, rng));
        let trips = starts.iter().zip(goals).map(|(start, goal)| (start.0, goal.0)).collect();
        assert_eq!(failures(grid, &trips, || SPEED), 0);
    }
}

#[test]
fn two_who_cannot_change_places_do_not_shove_each_other_or_claim_to_have() {
    let mut scene = Scene::open(10, 1);
    let pair = [scene.walk((4, 0), (5, 0)), scene.walk((5, 0), (4, 0))];
    let walked = (0..64 * 12).filter(|_| scene.tick()).count();
    assert!(walked < 64, "they shoved each other for {walked} ticks");
    assert_eq!((pair.map(|walker| scene.outcome(walker)), scene.cell(pair[0])), ([ARRIVED, BLOCKED], (5, 0)));
}
