//! Random maps, radii, speeds, edits, blows and orders.

use super::yard::*;
use crate::seeds::{seeds, seeds_and};
use fastrand::Rng;
use std::time::Duration;
use wayline::{crowd::*, *};

const FIXTURES: u64 = 4;

fn terrain(rng: &mut Rng, walls: u8) -> Terrain {
    if rng.u8(..100) < walls { Terrain::WALL } else { Terrain::weighted(rng.choice([1, 1, 1, 1, 1, 2, 3]).unwrap()) }
}

fn cell(rng: &mut Rng, grid: &Grid) -> UVec2 {
    UVec2::new(rng.u32(..grid.size().x), rng.u32(..grid.size().y))
}

fn point(rng: &mut Rng, grid: &Grid) -> Vec2 {
    grid.tiling().to_axes(cell(rng, grid)).as_vec2() + (Vec2::new(rng.f32(), rng.f32()) - 0.5) * 0.6
}

fn radius(rng: &mut Rng, grid: &Grid) -> Option<f32> {
    let largest = if grid.tiling() == Tiling::Square && rng.u8(..5) == 0 { 1.3 } else { 0.5 };
    (rng.u8(..6) > 0).then(|| 0.1 + rng.f32() * (largest - 0.1))
}

fn set_traits(yard: &mut Yard, rng: &mut Rng, walker: WalkerId, speed: f32) {
    let body = rng.choice([Body::Solid, Body::Solid, Body::Solid, Body::Solid, Body::Firm, Body::Ghost]).unwrap();
    let traits = Traits::new(speed).with_body(body).with_team(Team(rng.u32(..8) / 7));
    let traits = yard.vary(traits.with_patience(Duration::from_secs(3)));
    yard.crowd.set_traits(walker, traits);
    let watched = yard.watched(walker);
    watched.is_solid = body != Body::Ghost;
    watched.was_apart &= watched.is_solid;
}

fn edit(yard: &mut Yard, rng: &mut Rng, walls: u8) {
    let (id, [here, there]) = (FixtureId(rng.u64(..FIXTURES)), [(); 2].map(|()| cell(rng, &yard.grid)));
    match rng.u8(..6) {
        0 => yard.grid.remove_fixture(id),
        1 => yard.grid.place_fixture(id, Fixture::ClosedDoor(vec![here], None)).unwrap(),
        2 => yard.grid.place_fixture(id, Fixture::Link(Link::two_way(here, there).with_cost(rng.u16(..3)))).unwrap(),
        _ => yard.grid.set(here, terrain(rng, walls + 10)).unwrap(),
    }
    for walker in yard.walkers.keys().copied().collect::<Vec<_>>() {
        let distance = yard.wall_distance(yard.at(walker));
        let watched = yard.watched(walker);
        watched.was_off_walls &= watched.radius.is_some_and(|radius| distance > radius * 0.99);
    }
}

fn meddle(yard: &mut Yard, rng: &mut Rng, walls: u8) {
    let everyone: Vec<WalkerId> = yard.walkers.keys().copied().collect();
    let (at, speed) = (point(rng, &yard.grid), rng.choice([2.0, 4.0, 4.0, 6.0, 12.0, 60.0]).unwrap());
    let query = PathQuery::new((0, 0), cell(rng, &yard.grid)).or_nearest();
    match (rng.u8(..24), rng.choice(&everyone).copied()) {
        (0..=3, _) | (_, None) => {
            let walker = yard.add_on_cells(at, Traits::new(0.0));
            yard.set_radius(walker, radius(rng, &yard.grid));
            set_traits(yard, rng, walker, speed);
        }
        (4..=5, _) => edit(yard, rng, walls),
        (6, Some(walker)) => {
            yard.crowd.remove(walker);
            yard.walkers.remove(&walker);
        }
        (7, Some(walker)) => {
            yard.crowd.halt(walker);
            yard.watched(walker).has_order = false;
        }
        (8, Some(walker)) if yard.crowd.teleport(walker, at).is_ok() => yard.set_down(walker),
        (9, Some(walker)) => set_traits(yard, rng, walker, if speed > 10.0 { 0.0 } else { speed }),
        (10, Some(walker)) => yard.set_radius(walker, radius(rng, &yard.grid)),
        (11, Some(walker)) => _ = yard.crowd.knock_back(walker, Vec2::from_angle(rng.f32() * 7.0) * speed * 3.0),
        (12, _) => {
            let members = &everyone[rng.usize(..everyone.len())..];
            yard.crowd.order_group(members.iter().copied(), Order::go(query));
            members.iter().for_each(|&walker| yard.watched(walker).has_order = true);
        }
        (13..=15, Some(walker)) => yard.order(walker, Order::go(if rng.bool() { query.within(1.5) } else { query })),
        (_, Some(walker)) => yard.send(walker, at),
    }
}

#[test]
fn no_body_overlaps_enters_a_wall_or_goes_without_an_outcome() {
    seeds_and(60, &[88, 176, 621, 694, 712, 1432]).for_each(|seed| meddle_and_settle(seed, None));
}

#[test]
fn nor_does_one_of_any_mass_and_turn_rate() {
    seeds(60).for_each(|seed| meddle_and_settle(seed, Some(Rng::with_seed(!seed))));
}

fn meddle_and_settle(seed: u64, variety: Option<Rng>) {
    let rng = &mut Rng::with_seed(seed);
    let (size, walls) = (UVec2::new(rng.u32(8..24), rng.u32(8..24)), rng.u8(..30));
    let moves = rng.choice([Moves::Four, Moves::Eight, Moves::Eight, Moves::EightCutting(Corners::Both)]).unwrap();
    let tiling =
        rng.choice([Tiling::Square, Tiling::Square, Tiling::Square, Tiling::HexRowOdd, Tiling::Staggered]).unwrap();
    let mut yard = Yard::new(Grid::from_fn(size, moves, |_| terrain(rng, walls)).unwrap().with_tiling(tiling));
    yard.variety = variety;
    yard.tick_length = Duration::from_secs(1) / rng.choice([64, 64, 30, 10]).unwrap();
    for _ in 0..300 {
        (0..rng.u8(..2)).for_each(|_| meddle(&mut yard, rng, walls));
        yard.tick();
    }
    for id in (0..FIXTURES).map(FixtureId) {
        if matches!(yard.grid.fixture(id), Some(Fixture::ClosedDoor(..))) {
            yard.grid.remove_fixture(id);
        }
    }
    for walker in yard.walkers.keys().copied().collect::<Vec<_>>() {
        set_traits(&mut yard, rng, walker, SPEED);
    }
    // Each try to get past another takes a slow hull many seconds.
    yard.settle(if yard.variety.is_some() { 600 } else { 200 });
}

fn with_and_without_variety(seeds: impl Iterator<Item = u64>) -> impl Iterator<Item = (u64, Option<Rng>)> {
    seeds.flat_map(|seed| [(seed, None), (seed, Some(Rng::with_seed(!seed)))])
}

/// Each cell that can be reached from `origin` is the start of one, and the goal of one.
fn random_trips(grid: &Grid, origin: UVec2, rng: &mut Rng) -> Vec<(Vec2, Vec2)> {
    let cells = grid.iter().map(|(cell, _)| cell).filter(|&cell| grid.is_reachable(origin, cell));
    let mut starts: Vec<Vec2> = cells.map(|cell| cell.as_vec2()).collect();
    let mut goals = starts.clone();
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    starts.into_iter().zip(goals).collect()
}

#[test]
fn a_team_among_shelves_all_gets_home() {
    for (seed, variety) in with_and_without_variety(seeds(12)) {
        let mut rng = Rng::with_seed(seed);
        let is_shelf = |cell: UVec2| !cell.x.is_multiple_of(5) && !cell.y.is_multiple_of(3) && cell.x < 20;
        let terrain = |cell| if is_shelf(cell) { Terrain::WALL } else { Terrain::OPEN };
        let grid = Grid::from_fn(UVec2::new(26, 16), Moves::Four, terrain).unwrap();
        let trips = random_trips(&grid, UVec2::ZERO, &mut rng);
        let seconds = if variety.is_some() { 240 } else { 120 };
        Yard { variety, ..Yard::new(grid) }.complete(trips.into_iter().take(30), seconds);
    }
}

#[test]
fn a_lone_body_of_any_size_and_speed_arrives_wherever_a_route_leads() {
    for (seed, variety) in with_and_without_variety(seeds(300)) {
        let rng = &mut Rng::with_seed(seed);
        let moves = rng
            .choice([Moves::Four, Moves::Eight, Moves::EightCutting(Corners::One), Moves::EightCutting(Corners::Both)])
            .unwrap();
        let (tiling, walls) =
            (rng.choice([Tiling::Square, Tiling::Square, Tiling::HexRowOdd, Tiling::Staggered]).unwrap(), rng.u8(..25));
        let mut yard =
            Yard::new(Grid::from_fn(UVec2::splat(20), moves, |_| terrain(rng, walls)).unwrap().with_tiling(tiling));
        yard.variety = variety;
        let (radius, speed) = (radius(rng, &yard.grid).unwrap_or(0.5), rng.choice([1.0, 4.0, 15.0, 200.0]).unwrap());
        let walker = yard.add_with(point(rng, &yard.grid), radius, solid().with_speed(speed));
        let steering = Steering::new(radius).with_acceleration(speed * rng.choice([0.5, 8.0, 100.0]).unwrap());
        yard.set_steering(walker, Some(steering));
        yard.send(walker, point(rng, &yard.grid));
        yard.settle(300);
        let was_routed = yard.walkers[&walker].notices.iter().any(|notice| matches!(notice, Notice::Routed(_)));
        assert!(
            !was_routed || yard.outcomes(walker) == [Ok(Reach::Goal)],
            "{:?} with {steering:?} at {}",
            yard.outcomes(walker),
            yard.at(walker)
        );
    }
}

#[test]
fn a_team_among_bays_and_narrow_gaps_all_gets_home() {
    for seed in seeds_and(2, &[16, 37, 82, 263]) {
        let rng = &mut Rng::with_seed(seed);
        let terrain = |_| if rng.u8(..100) < 20 { Terrain::WALL } else { Terrain::OPEN };
        let mut grid = Grid::from_fn(UVec2::splat(20), Moves::Eight, terrain).unwrap();
        grid.set_many((0..20).map(|x| (UVec2::new(x, 10), Terrain::OPEN))).unwrap();
        let trips = random_trips(&grid, UVec2::new(0, 10), rng);
        Yard::new(grid).complete(trips.into_iter().take(45), 120);
    }
}

#[test]
fn two_crowds_do_not_lock_in_a_door() {
    for seed in seeds_and(1, &[152]) {
        let rng = &mut Rng::with_seed(seed);
        let terrain =
            |cell: UVec2| if cell.x == 20 && !(9..11).contains(&cell.y) { Terrain::WALL } else { Terrain::OPEN };
        let mut yard = Yard::new(Grid::from_fn(UVec2::new(41, 20), Moves::Eight, terrain).unwrap());
        let mut waiting = Vec::new();
        for (number, way) in (0..50).flat_map(|number| [(number, 1.0), (number, -1.0)]) {
            let place = Vec2::new(17.0, 2.75) + 1.5 * UVec2::new(number / 10, number % 10).as_vec2();
            let [start, goal] =
                [-way, way].map(|side| place + Vec2::X * 10.5 * side + Vec2::new(rng.f32(), rng.f32()) / 5.0);
            let walker = yard.add(start);
            yard.send(walker, goal);
            waiting.push((walker, way));
        }
        let mut idle_seconds = 0;
        while !waiting.is_empty() {
            yard.run(1);
            let passed = waiting.extract_if(.., |&mut (walker, way)| (yard.at(walker).x - 20.0) * way > 1.0).count();
            idle_seconds = if passed > 0 { 0 } else { idle_seconds + 1 };
            assert!(idle_seconds < 5, "nobody has come through the door for {idle_seconds} s");
        }
    }
}
