//! Random maps, speeds, edits and orders.

use crate::{scene::*, seeds::seeds_and};
use fastrand::Rng;
use std::time::Duration;
use wayline::{crowd::*, *};

const FIXTURES: u64 = 6;

fn terrain(rng: &mut Rng, walls: u8) -> Terrain {
    if rng.u8(..100) < walls { Terrain::WALL } else { Terrain::weighted(rng.choice([1, 1, 1, 1, 2, 4]).unwrap()) }
}

fn cell(rng: &mut Rng, size: UVec2) -> UVec2 {
    UVec2::new(rng.u32(..size.x), rng.u32(..size.y))
}

fn traits(rng: &mut Rng, speed: f32) -> Traits {
    let body = rng.choice([Body::Solid, Body::Solid, Body::Solid, Body::Solid, Body::Firm, Body::Ghost]).unwrap();
    let gait = if body == Body::Ghost && rng.bool() { Gait::AnyAngle } else { Gait::CellByCell };
    Traits::new(speed)
        .with_body(body)
        .with_gait(gait)
        .with_team(Team(rng.u32(..8) / 7))
        .with_patience(Duration::from_secs(1))
}

fn set_traits(scene: &mut Scene, rng: &mut Rng, walker: WalkerId, speed: f32) {
    let (traits, watched) = (traits(rng, speed), scene.watched(walker));
    (watched.top_speed, watched.is_solid) = (speed, traits.with_body(Body::Ghost) != traits);
    watched.is_settled &= watched.is_solid;
    // It goes by the walker, so that it takes nothing from the seed's numbers.
    let mass = [None, None, Some(1.0), Some(1.5), Some(20.0)][walker.index() % 5]
        .filter(|_| scene.grid.size().x.is_multiple_of(2));
    scene.crowd.set_traits(walker, mass.into_iter().fold(traits, Traits::with_mass));
}

fn furnish(scene: &mut Scene, rng: &mut Rng) {
    let (id, [here, there]) = (FixtureId(rng.u64(..FIXTURES)), [(); 2].map(|()| cell(rng, scene.grid.size())));
    let fixture = match rng.u8(..8) {
        0 => return scene.grid.remove_fixture(id),
        1 => Fixture::Obstacle(vec![here, there], Terrain::WALL.with_kind(TerrainKind::WATER)),
        2 => Fixture::ClosedDoor(vec![here], None),
        3 => Fixture::Link(Link::one_way(here, there).with_cost(rng.u16(..3))),
        4 => Fixture::Link(Link::two_way(here, there)),
        _ => {
            let plain = Profile::default();
            let swimmer = plain.clone().with_kind(TerrainKind::WATER, Terrain::OPEN);
            let shy = plain.clone().with_aversion(TerrainKind::PLAIN, 3);
            let profile = rng.choice([swimmer, shy, plain.clone().over_walls(), plain.with_size(2 + here.x as u8 % 2)]);
            let walker = rng.choice(scene.walkers.keys().copied());
            return walker.zip(profile).into_iter().for_each(|(walker, profile)| scene.set_profile(walker, &profile));
        }
    };
    scene.grid.place_fixture(id, fixture).unwrap();
}

fn meddle(scene: &mut Scene, rng: &mut Rng, walls: u8) {
    let (size, everyone) = (scene.grid.size(), scene.walkers.keys().copied().collect::<Vec<_>>());
    let (at, walker, speed) =
        (cell(rng, size), rng.choice(&everyone).copied(), rng.choice([5.0, 9.0, 16.0, 16.0, 31.0, 150.0]).unwrap());
    let query = if rng.bool() { PathQuery::new(at, at).or_nearest() } else { PathQuery::new(at, at) };
    let query = if rng.u8(..8) == 0 { query.within(1.5) } else { query };
    match (rng.u8(..24), walker) {
        (0..=2, _) | (_, None) => {
            let walker = scene.add(at, Traits::new(0.0));
            set_traits(scene, rng, walker, speed);
        }
        (3..=6, _) => scene.grid.set(at, terrain(rng, walls + 10)).unwrap(),
        (7, Some(walker)) => {
            scene.crowd.remove(walker);
            scene.walkers.remove(&walker);
        }
        (8, Some(walker)) => {
            scene.crowd.halt(walker);
            scene.watched(walker).has_order = false;
        }
        (9, Some(walker)) => {
            let position = scene.centre(at) + Vec2::new(rng.f32(), rng.f32()) * 0.3 * f32::from(rng.u8(..2));
            scene.crowd.teleport(walker, position).unwrap();
            let at = scene.crowd.state(walker).unwrap().cell;
            let watched = scene.watched(walker);
            (watched.position, watched.cell, watched.last_centre, watched.is_settled) = (position, at, at, false);
        }
        (10, Some(walker)) => set_traits(scene, rng, walker, speed),
        (11, Some(walker)) => set_traits(scene, rng, walker, 0.0),
        (12, _) if rng.u8(..4) == 0 => scene.order(&everyone[rng.usize(..everyone.len())..], query),
        (_, Some(walker)) => scene.order(&[walker], query),
    }
}

#[test]
fn nothing_overlaps_enters_a_wall_or_goes_without_an_outcome() {
    for seed in seeds_and(100, &[100, 117, 235, 513, 582, 721, 1453]) {
        let rng = &mut Rng::with_seed(seed);
        let (size, walls) = (UVec2::new(rng.u32(3..24), rng.u32(2..24)), rng.u8(..35));
        let moves = rng.choice([Moves::Four, Moves::Four, Moves::Eight, Moves::EightCutting(Corners::Both)]).unwrap();
        let tiling =
            rng.choice([Tiling::Square, Tiling::Square, Tiling::Square, Tiling::HexRowOdd, Tiling::Staggered]).unwrap();
        let mut scene = Scene::new(Grid::from_fn(size, moves, |_| terrain(rng, walls)).unwrap().with_tiling(tiling));
        for _ in 0..400 {
            (0..rng.u8(..4)).for_each(|_| meddle(&mut scene, rng, walls));
            if seed % 2 == 1 && rng.u8(..6) == 0 {
                furnish(&mut scene, rng);
            }
            scene.tick();
        }
        for id in (0..FIXTURES).map(FixtureId) {
            if matches!(scene.grid.fixture(id), Some(Fixture::ClosedDoor(..))) {
                scene.grid.remove_fixture(id);
            }
        }
        for walker in scene.walkers.keys().copied().collect::<Vec<_>>() {
            set_traits(&mut scene, rng, walker, SPEED);
        }
        scene.settle(6000);
    }
}

#[test]
fn a_team_on_a_map_with_room_to_pass_all_gets_home() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let is_pillar = |cell: UVec2| !cell.x.is_multiple_of(5) && !cell.y.is_multiple_of(3) && cell.x < 20;
        let grid =
            Grid::from_fn(
                UVec2::new(26, 16),
                Moves::Four,
                |cell| if is_pillar(cell) { Terrain::WALL } else { Terrain::OPEN },
            )
            .unwrap();
        let mut starts: Vec<(u32, u32)> =
            grid.iter().filter(|(_, terrain)| !terrain.is_wall()).map(|(cell, _)| cell.into()).collect();
        let mut goals = starts.clone();
        rng.shuffle(&mut starts);
        rng.shuffle(&mut goals);
        println!("seed {seed}");
        Scene::new(grid).complete(starts.into_iter().zip(goals).take(40), 4000);
    }
}
