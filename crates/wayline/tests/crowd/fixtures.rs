use crate::scene::*;
use std::time::Duration;
use wayline::{crowd::*, *};

const DOOR: FixtureId = FixtureId(7);

#[test]
fn a_queue_waits_at_a_closed_door_beyond_its_patience_and_goes_on_when_it_opens() {
    let mut scene = Scene::picture("....#....\n.........\n....#....");
    scene.grid.place_fixture(DOOR, Fixture::ClosedDoor(vec![UVec2::new(4, 1)], None)).unwrap();
    let walkers = [0, 1, 2].map(|y| scene.add((0, y), solid().with_patience(Duration::from_secs(1))));
    (0..).zip(walkers).for_each(|(y, walker)| scene.send(walker, (8, y)));
    for _ in 0..600 {
        scene.tick();
        assert!(scene.walkers.values().all(|watched| watched.position.x <= 3.0 && watched.has_order));
    }
    assert!(scene.other_notices.contains(&Notice::AtDoor(DOOR)));
    scene.grid.remove_fixture(DOOR);
    scene.settle(400);
    assert_eq!(walkers.map(|walker| scene.cell(walker)), [(8, 0), (8, 1), (8, 2)]);
}

#[test]
fn a_link_takes_as_long_as_it_costs() {
    let mut scene = Scene::picture("..#..");
    scene.grid.place_fixture(FixtureId(1), Fixture::Link(Link::one_way((1, 0), (3, 0)).with_cost(5))).unwrap();
    let walker = scene.walk((0, 0), (4, 0));
    assert!(scene.settle(100).abs_diff(7 * 4) <= 1);
    assert_eq!(scene.other_notices, [Notice::Linked { link: FixtureId(1), from: UVec2::X, to: UVec2::X * 3 }]);
    scene.send(walker, (0, 0));
    scene.tick();
    assert_eq!(scene.outcome(walker), Some(Err(PathError::Unreachable)));
}

#[test]
fn two_crowds_pass_through_one_portal() {
    let mut scene = Scene::picture(&".....#.....\n".repeat(5));
    scene.grid.place_fixture(FixtureId(1), Fixture::Link(Link::two_way((3, 2), (7, 2)))).unwrap();
    scene.complete((0..5).flat_map(|y| [((0, y), (9, y)), ((10, y), (1, y))]), 1500);
}

#[test]
fn a_walker_goes_round_when_its_link_is_removed() {
    let mut scene = Scene::open(30, 1);
    scene.grid.place_fixture(FixtureId(1), Fixture::Link(Link::one_way((5, 0), (28, 0)))).unwrap();
    let walker = scene.walk((0, 0), (29, 0));
    (0..8).for_each(|_| _ = scene.tick());
    scene.grid.remove_fixture(FixtureId(1));
    scene.settle(200);
    assert_eq!((scene.cell(walker), scene.other_notices.len()), ((29, 0), 0));
}

#[test]
fn unwelcome_ground_is_shunned_but_not_slow() {
    let fire = Terrain::OPEN.with_kind(TerrainKind(1));
    for (height, steps) in [(1, 4), (2, 6)] {
        let mut scene = Scene::open(5, height);
        scene.grid.set((2, 0), fire).unwrap();
        let walker = scene.walk((0, 0), (4, 0));
        scene.set_profile(walker, &Profile::default().with_aversion(fire.kind(), 50));
        assert_eq!(scene.settle(100), steps * 4);
    }
}
