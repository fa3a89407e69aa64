use crate::scene::*;
use wayline::{crowd::*, *};

fn roamer() -> Traits {
    Traits::new(SPEED).with_gait(Gait::AnyAngle)
}

/// The ticks that a trip takes, or `None` if there is no route.
fn trip(grid: &Grid, traits: Traits, from: UVec2, to: UVec2, mut watch: impl FnMut(Vec2)) -> Option<u32> {
    let mut scene = Scene::new(grid.clone());
    let walker = scene.add(from, traits);
    scene.send(walker, to);
    while scene.outcome(walker).is_none() {
        scene.tick();
        watch(scene.walkers[&walker].position);
    }
    scene.outcome(walker)?.ok().inspect(|_| assert_eq!(scene.walkers[&walker].position, scene.centre(to)))?;
    Some(scene.ticks)
}

#[test]
fn open_ground_is_crossed_in_a_straight_line() {
    let on_line = |at: Vec2| assert!((at.x * 5.0 - at.y * 12.0).abs() < 0.01, "{at}");
    let ticks = trip(&Scene::open(20, 20).grid, roamer(), UVec2::ZERO, UVec2::new(12, 5), on_line).unwrap();
    assert!(ticks.abs_diff(13 * 4) <= 1, "{ticks}");
}

#[test]
fn it_keeps_clear_of_walls_and_is_never_slower_than_cell_by_cell() {
    for seed in 0..200 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let tiling = rng.choice([Tiling::Square, Tiling::Square, Tiling::HexAxial]).unwrap();
        let moves = rng.choice([Moves::Four, Moves::Eight]).unwrap();
        let terrain = |_| [Terrain::WALL, Terrain::weighted(5)].get(rng.usize(..16)).copied().unwrap_or_default();
        let grid = Grid::from_fn(UVec2::splat(20), moves, terrain).unwrap().with_tiling(tiling);
        let [from, to] = [(); 2].map(|()| UVec2::new(rng.u32(..20), rng.u32(..20)));
        let is_clear = |at: Vec2| {
            let corners = [(0.1, 0.1), (0.1, -0.1), (-0.1, 0.1), (-0.1, -0.1)].map(|corner| at + Vec2::from(corner));
            let is_wall = |corner| grid.get(tiling.nearest_axes(corner).as_uvec2()).is_some_and(Terrain::is_wall);
            assert!(!corners.into_iter().any(is_wall), "seed {seed}: {at} clips a wall");
        };
        if grid.is_reachable(from, to) {
            let stepwise = trip(&grid, Traits::new(SPEED), from, to, |_| ());
            assert!(trip(&grid, roamer(), from, to, is_clear).unwrap() <= stepwise.unwrap() + 1, "seed {seed}");
        }
    }
}

#[test]
fn a_road_is_not_traded_for_mud() {
    let grid = Grid::from_picture(".....\n.3333\n.3333\n.3333", Moves::Four).unwrap();
    trip(&grid, roamer(), UVec2::ZERO, UVec2::new(4, 3), |at| assert!(at.x <= 0.5 || at.y >= 2.5, "{at}")).unwrap();
}

#[test]
fn a_solid_walker_refuses_it() {
    let mut scene = Scene::open(4, 4);
    let walker = scene.add((0, 0), roamer().with_body(Body::Solid));
    scene.send(walker, (3, 3));
    scene.tick();
    assert_eq!(scene.outcome(walker), Some(Err(PathError::SolidAnyAngle)));
}
