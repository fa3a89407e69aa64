//! Orders that are repeated, that chase, and that meet doors and new ways.

use crate::scene::*;
use wayline::{crowd::*, *};

#[test]
fn repeating_an_order_costs_no_time() {
    for traits in [solid(), Traits::new(SPEED), Traits::new(SPEED).with_gait(Gait::AnyAngle)] {
        let ticks = |every: u32| {
            let mut scene = Scene::eight_way(50, 24);
            let walker = scene.add((1, 3), traits.with_speed(4.0));
            (0..2000).find(|tick| {
                if tick % every == 0 {
                    scene.send(walker, (40, 16));
                }
                scene.tick();
                scene.outcome(walker).is_some()
            })
        };
        assert_eq!([1, 13].map(ticks), [Some(ticks(u32::MAX).unwrap()); 2], "{traits:?}");
    }
}

#[test]
fn an_army_under_a_held_button_marches_as_after_one_click_and_then_stays_put() {
    let places = |every: u32| {
        let mut scene = Scene::eight_way(300, 300);
        let army = scene.block((4, 4), (10, 5), solid());
        for tick in 0..1800 {
            if tick % every == 0 {
                scene.order(&army, PathQuery::new((0, 0), (280, 250)));
            }
            assert!(!scene.tick() || tick < 1700, "the army never rests");
        }
        assert!(army.iter().all(|&walker| scene.outcome(walker) == ARRIVED));
        army.iter().map(|&walker| scene.cell(walker)).collect::<Vec<_>>()
    };
    assert_eq!(places(1), places(u32::MAX));
}

#[test]
fn those_who_settled_round_a_taken_goal_stay_put_when_sent_again_until_it_is_free() {
    let mut scene = Scene::open(20, 9);
    let walkers = scene.block((0, 2), (3, 4), solid());
    walkers.iter().for_each(|&walker| scene.send(walker, (15, 4)));
    let rested = scene.settle(900);
    walkers.iter().for_each(|&walker| scene.send(walker, (15, 4)));
    assert!(!(0..64).any(|_| scene.tick()), "they had rested since tick {rested}");
    let owner = scene.crowd.occupant((15, 4)).unwrap();
    scene.remove(owner);
    let next = scene.crowd.occupant((14, 4)).unwrap();
    scene.send(next, (15, 4));
    scene.settle(100);
    assert_eq!((scene.outcome(next), scene.cell(next)), (ARRIVED, (15, 4)));
}

#[test]
fn a_faster_hunter_catches_a_runner() {
    for (scene, hunter_traits) in [
        (Scene::open(120, 30), solid()),
        (Scene::eight_way(120, 30), solid()),
        (Scene::eight_way(120, 30), Traits::new(0.0).with_gait(Gait::AnyAngle)),
    ] {
        let mut scene = scene;
        let hunter = scene.add((4, 15), hunter_traits.with_speed(4.0));
        let prey = scene.add((10, 15), solid().with_speed(3.0).with_team(Team(1)));
        scene.send(prey, (115, 15));
        scene.give(hunter, Order::catch(TargetId(0), PathQuery::from_cell((0, 0)).within(1.0)));
        for _ in 0..64 * 7 {
            scene.crowd.place_target(TargetId(0), Target::new([scene.cell(prey).into()]));
            scene.tick();
        }
        assert_eq!(scene.outcome(hunter), ARRIVED, "{hunter_traits:?}");
    }
}

#[test]
fn followers_come_to_rest_when_their_leader_does_and_walking_means_moving() {
    for rows in [1, 3, 20] {
        let mut scene = Scene::eight_way(64, 48);
        scene.add((40, 24), solid());
        let followers = scene.block((2, 2), (10, rows), solid());
        for &follower in &followers {
            scene.give(follower, Order::follow(TargetId(0), PathQuery::from_cell((0, 0)).within(1.0)));
        }
        scene.crowd.place_target(TargetId(0), Target::new([UVec2::new(40, 24)]));
        for tick in 0..800 {
            let before: Vec<Vec2> = followers.iter().map(|follower| scene.walkers[follower].position).collect();
            assert!(!scene.tick() || tick < 700, "{rows} rows never rest");
            for (&follower, before) in followers.iter().zip(before) {
                let state = scene.crowd.state(follower).unwrap();
                assert!(state.activity != Activity::Walking || state.position != before, "{state:?} stands still");
            }
        }
        assert!(followers.iter().all(|&follower| scene.outcome(follower).is_none()));
    }
}

#[test]
fn followers_leave_their_leader_its_place() {
    for (rows, range) in [(1, 1.0), (3, 1.0), (20, 1.0), (3, 0.0), (3, 2.0)] {
        let mut scene = Scene::eight_way(64, 48);
        let leader = scene.add((40, 24), solid());
        for follower in scene.block((2, 2), (10, rows), solid()) {
            scene.give(follower, Order::follow(TargetId(0), PathQuery::from_cell((0, 0)).within(range)));
        }
        scene.crowd.place_target(TargetId(0), Target::new([UVec2::new(40, 24)]));
        for tick in 0..800 {
            assert!(!scene.tick() || tick < 700, "{rows} rows within {range} never rest");
        }
        assert_eq!(scene.crowd.state(leader).unwrap().cell, UVec2::new(40, 24), "{rows} rows within {range}");
    }
}

#[test]
fn the_first_into_range_make_room_for_the_rest() {
    for (height, range) in [(1, 12.0), (2, 8.0)] {
        let mut scene = Scene::open(40, height);
        let archers = scene.block((0, 0), (8, height), solid());
        scene.order(&archers, PathQuery::new((0, 0), (39, 0)).within(range));
        scene.settle(900);
        for archer in archers {
            assert_eq!(scene.outcome(archer), ARRIVED);
            assert!(scene.walkers[&archer].position.distance(Vec2::new(39.0, 0.0)) <= range);
        }
    }
}

/// A wall at x = 5, with a gap at its far end.
fn long_wall() -> Scene {
    let mut scene = Scene::open(11, 31);
    (0..30).for_each(|y| scene.grid.set((5, y), Terrain::WALL).unwrap());
    scene
}

#[test]
fn a_shortcut_that_opens_near_the_way_is_taken() {
    let openings: [fn(&mut Grid); 3] = [
        |grid| grid.remove_fixture(FixtureId(0)),
        |grid| grid.set((5, 3), Terrain::OPEN).unwrap(),
        |grid| grid.place_fixture(FixtureId(1), Fixture::Link(Link::one_way((3, 2), (9, 1)))).unwrap(),
    ];
    for (open, traits) in openings.into_iter().zip([solid(), Traits::new(SPEED), solid()]) {
        let mut scene = long_wall();
        scene.grid.set((5, 1), Terrain::OPEN).unwrap();
        scene.grid.place_fixture(FixtureId(0), Fixture::Obstacle(vec![UVec2::new(5, 1)], Terrain::WALL)).unwrap();
        let walker = scene.add((0, 1), traits);
        scene.send(walker, (10, 1));
        (0..8).for_each(|_| _ = scene.tick());
        open(&mut scene.grid);
        assert!(scene.settle(400) <= 16 * 4);
        assert_eq!((scene.outcome(walker), scene.walkers[&walker].routes), (ARRIVED, 2));
    }
}

#[test]
fn an_opening_that_saves_nothing_changes_no_route() {
    let mut scene = long_wall();
    scene.grid.set((2, 0), Terrain::WALL).unwrap();
    let walker = scene.walk((0, 1), (10, 1));
    scene.tick();
    scene.grid.set((2, 0), Terrain::OPEN).unwrap();
    assert_eq!((scene.settle(400), scene.walkers[&walker].routes), (68 * 4, 1));
}

#[test]
fn a_wait_before_an_enemy_ends_when_it_goes_whatever_is_edited_elsewhere() {
    let mut scene = Scene::open(512, 512);
    (0..512).filter(|&y| y != 128).for_each(|y| scene.grid.set((500, y), Terrain::WALL).unwrap());
    let enemy = scene.add((500, 128), solid().with_team(Team(1)));
    let walker = scene.walk((497, 128), (503, 128));
    for tick in 0..100 {
        if tick == 64 {
            scene.remove(enemy);
        }
        scene.grid.set((0, 0), if tick % 8 < 4 { Terrain::OPEN } else { Terrain::WALL }).unwrap();
        scene.tick();
    }
    assert_eq!(scene.outcome(walker), ARRIVED);
}

#[test]
fn trucks_that_share_a_dock_are_all_served_in_turn() {
    let mut scene = Scene::open(24, 11);
    (22..24)
        .flat_map(|x| (0..11).filter(|&y| y != 5).map(move |y| (x, y)))
        .for_each(|cell| scene.grid.set(cell, Terrain::WALL).unwrap());
    let truck = solid().with_speed(4.0);
    let homes: Vec<(u32, u32)> = (0..10).map(|at| (2 * at, at)).collect();
    let trucks: Vec<WalkerId> = homes.iter().map(|&home| scene.add(home, truck)).collect();
    trucks.iter().for_each(|&walker| scene.send(walker, (23, 5)));
    let mut since = [0; 10];
    let mut stood = [0; 10];
    let mut deliveries = [0; 10];
    for tick in 0..64 * 180 {
        scene.tick();
        for (at, &walker) in trucks.iter().enumerate() {
            if scene.outcome(walker).is_none() {
                assert!(tick - since[at] < 64 * 60, "truck {at} has had no outcome for a minute");
                continue;
            }
            stood[at] += 1;
            scene.crowd.set_traits(walker, truck.with_body(if stood[at] < 64 { Body::Firm } else { Body::Solid }));
            if stood[at] == 64 {
                let is_home = scene.cell(walker) == homes[at];
                deliveries[at] += u32::from(scene.cell(walker).0 >= 19 && !is_home);
                scene.send(walker, if is_home { (23, 5) } else { homes[at] });
                stood[at] = 0;
                since[at] = tick;
            }
        }
    }
    assert!(deliveries.iter().all(|&count| count >= 2), "{deliveries:?}");
}

#[test]
fn of_two_who_want_one_gap_the_older_order_goes_first() {
    let mut scene = Scene::picture("###.###\n.......\n###.###\n###.###\n###.###\n###.###\n###.###\n###.###\n###.###");
    let older = scene.walk((3, 0), (3, 8));
    (0..16).for_each(|_| _ = scene.tick());
    let newer = scene.walk((0, 7), (6, 7));
    (0..16).for_each(|_| _ = scene.tick());
    assert_eq!((scene.outcome(older), scene.outcome(newer)), (ARRIVED, None));
}

#[test]
fn each_closing_of_a_door_that_holds_a_walker_up_is_reported() {
    let door = || Fixture::ClosedDoor(vec![UVec2::new(8, 2)], None);
    for seed in 0..40 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut scene = Scene::open(16, 5);
        [0, 1, 3, 4].into_iter().for_each(|y| scene.grid.set((8, y), Terrain::WALL).unwrap());
        scene.grid.place_fixture(FixtureId(0), door()).unwrap();
        let walkers = [0, 1, 2, 3, 4, 5].map(|at| {
            let walker = scene.add((at, rng.u32(..5)), solid().with_speed(2.0 + 2.0 * rng.f32()));
            scene.send(walker, (10 + at, rng.u32(..5)));
            walker
        });
        let mut shuts_on = None;
        for tick in 0..64 * 30 {
            scene.tick();
            if scene.other_notices.drain(..).count() > 0 && shuts_on.is_none() {
                scene.grid.remove_fixture(FixtureId(0));
                shuts_on = Some(tick + 24);
            }
            if shuts_on.take_if(|shuts_on| *shuts_on == tick).is_some() {
                scene.grid.place_fixture(FixtureId(0), door()).unwrap();
            }
        }
        assert_eq!(walkers.map(|walker| scene.outcome(walker)), [ARRIVED; 6], "seed {seed}");
    }
}

#[test]
fn after_its_longest_wait_at_a_door_a_walker_goes_round_or_fails() {
    for (picture, outcome) in [(".....\n..#..\n.....", ARRIVED), ("..#..\n..#..\n.....", BLOCKED)] {
        for traits in [solid(), Traits::new(SPEED)] {
            let mut scene = Scene::picture(picture);
            scene.grid.place_fixture(FixtureId(0), Fixture::ClosedDoor(vec![UVec2::new(2, 0)], None)).unwrap();
            let walker = scene.add((0, 0), traits.with_door_patience(TICK * 128));
            scene.send(walker, (4, 0));
            (0..128).for_each(|_| _ = scene.tick());
            assert_eq!((scene.cell(walker), scene.outcome(walker)), ((1, 0), None));
            scene.settle(64);
            assert_eq!(scene.outcome(walker), outcome);
        }
    }
}
