use crate::scene::*;
use std::time::Duration;
use wayline::{crowd::*, *};

#[test]
fn two_pass_in_a_corridor_by_its_one_bay_wherever_it_is() {
    for bay in 1..11 {
        let mut scene = Scene::picture(&format!("{}.{}\n............", "#".repeat(bay), "#".repeat(11 - bay)));
        scene.complete([((0, 0), (11, 0)), ((11, 0), (0, 0))], 400);
    }
}

#[test]
fn a_dead_end_fills_in_the_right_order_from_any_order() {
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2], [2, 0, 3, 1]] {
        let mut scene = Scene::picture("...######\n.........\n...######");
        scene.complete((0..4).map(|at| ((5 + at, 1), (5 + order[at as usize], 1))), 2000);
    }
}

#[test]
fn two_groups_of_ten_cross_in_the_open() {
    let trips = (0..10).flat_map(|y| [((1, y), (18, y)), ((18, y), (1, y))]);
    assert!(Scene::open(20, 10).complete(trips, 400) < 17 * 4 * 2);
}

#[test]
fn a_door_is_used_from_both_sides() {
    let mut scene = Scene::open(21, 9);
    (0..9).filter(|&y| y != 4).for_each(|y| scene.grid.set((10, y), Terrain::WALL).unwrap());
    let left = (0..27).map(|at| (at / 9, at % 9));
    scene.complete(left.flat_map(|(x, y)| [((x, y), (20 - x, y)), ((20 - x, y), (x, y))]), 2500);
}

#[test]
fn a_column_walks_nose_to_tail_at_full_speed() {
    let ticks = Scene::open(60, 1).complete((0..20).map(|x| ((x, 0), (x + 40, 0))), 400);
    assert_eq!(ticks, 160);
}

#[test]
fn a_long_queue_at_a_bridge_outlasts_its_patience_and_still_crosses() {
    let mut scene = Scene::open(31, 10);
    (0..30)
        .map(|at| (14 + at / 10, at % 10))
        .for_each(|cell| scene.grid.set(cell, if cell.1 == 5 { Terrain::weighted(3) } else { Terrain::WALL }).unwrap());
    let hasty = solid().with_patience(Duration::from_secs(2));
    let walkers: Vec<_> = (0..80).map(|at| scene.add((at / 10, at % 10), hasty)).collect();
    (0..80).for_each(|at| scene.send(walkers[at as usize], (23 + at / 10, at % 10)));
    assert!(scene.settle(4000) > 6 * 128);
    assert!(walkers.iter().all(|&walker| scene.outcome(walker) == ARRIVED));
}

#[test]
fn a_fast_walker_overtakes_a_slow_one() {
    let mut scene = Scene::open(40, 3);
    let slow = scene.add((3, 1), Traits::new(2.0).with_body(Body::Solid));
    scene.send(slow, (38, 1));
    let fast = scene.walk((0, 1), (39, 1));
    (0..220).for_each(|_| _ = scene.tick());
    assert_eq!((scene.outcome(fast), scene.outcome(slow)), (ARRIVED, None));
}

#[test]
fn an_idle_walker_steps_aside_and_returns() {
    let mut scene = Scene::picture("####.##\n.......");
    let idle = scene.add((3, 0), solid());
    scene.complete([((0, 0), (6, 0))], 200);
    assert_eq!((scene.cell(idle), scene.outcome(idle)), ((3, 0), None));
}

#[test]
fn those_who_will_not_make_way_are_walked_round_however_far() {
    for stubborn in [solid().with_body(Body::Firm), solid().with_team(Team(1)), Traits::new(0.0).with_body(Body::Solid)]
    {
        let mut scene = Scene::open(9, 30);
        (1..29).for_each(|y| scene.grid.set((4, y), Terrain::WALL).unwrap());
        let guard = scene.add((4, 0), stubborn);
        let walker = scene.walk((0, 0), (8, 0));
        while scene.outcome(walker).is_none() {
            scene.tick();
            assert_eq!(scene.walkers[&guard].position, Vec2::new(4.0, 0.0));
        }
        assert_eq!(scene.outcome(walker), ARRIVED);
    }
}

#[test]
fn no_way_at_all_fails_as_blocked_after_the_chosen_wait() {
    for seconds in [1, 4] {
        let mut scene = Scene::open(7, 1);
        scene.add((3, 0), solid().with_body(Body::Firm));
        let walker = scene.add((2, 0), solid().with_patience(Duration::from_secs(seconds)));
        scene.send(walker, (6, 0));
        while scene.outcome(walker).is_none() {
            scene.tick();
        }
        assert_eq!(scene.outcome(walker), BLOCKED);
        assert!((0..32).contains(&(scene.ticks - seconds as u32 * 64)), "{}", scene.ticks);
    }
}

#[test]
fn two_who_cannot_pass_come_to_rest() {
    for team in [Team(0), Team(1)] {
        let mut scene = Scene::open(8, 1);
        let (first, second) = (scene.walk((1, 0), (6, 0)), scene.add((6, 0), solid().with_team(team)));
        scene.send(second, (1, 0));
        scene.settle(4000);
        assert!(scene.cell(first) < scene.cell(second));
    }
}

#[test]
fn a_walker_that_goes_in_mid_step_frees_its_cells() {
    let goings: [fn(&mut Scene, WalkerId); 3] = [
        |scene, walker| scene.crowd.remove(walker),
        |scene, walker| scene.crowd.teleport(walker, Vec2::new(0.0, 2.0)).unwrap(),
        |scene, walker| scene.crowd.set_traits(walker, Traits::new(0.0)),
    ];
    for go in goings {
        let mut scene = Scene::picture(".#####\n######\n......");
        let first = scene.add((2, 0), Traits::new(1.0).with_body(Body::Firm));
        scene.send(first, (4, 0));
        let second = scene.walk((1, 0), (5, 0));
        (0..20).for_each(|_| _ = scene.tick());
        assert_eq!((scene.crowd.occupant((3, 0)), scene.crowd.occupant((2, 0))), (Some(first), Some(second)));
        scene.walkers.remove(&first);
        go(&mut scene, first);
        scene.settle(24);
        assert_eq!(scene.outcome(second), ARRIVED);
    }
}

#[test]
fn a_follower_backs_off_from_a_leader_that_freezes_and_goes_round() {
    let mut scene = Scene::open(12, 2);
    let (leader, follower) = (scene.walk((1, 0), (11, 0)), scene.walk((0, 0), (10, 0)));
    (0..10).for_each(|_| _ = scene.tick());
    scene.crowd.set_traits(leader, Traits::new(0.0).with_body(Body::Solid));
    (0..80).for_each(|_| _ = scene.tick());
    assert_eq!((scene.outcome(leader), scene.outcome(follower)), (None, ARRIVED));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs a thread with a small stack")]
fn a_chain_of_thousands_is_pushed_without_recursion() {
    let push = || {
        let grid = Grid::from_fn(UVec2::new(5002, 1), Moves::Four, |_| Terrain::OPEN).unwrap();
        let mut crowd = Crowd::new(&grid);
        let walkers: Vec<_> = (0..5000).map(|x| crowd.add(Vec2::new(x as f32, 0.0), solid()).unwrap()).collect();
        walkers.iter().zip(2..).for_each(|(&walker, x)| crowd.send(walker, PathQuery::new((0, 0), (x, 0))));
        (0..40).for_each(|_| crowd.tick(&grid, TICK));
        crowd.take_notices().iter().filter(|(_, notice)| matches!(notice, Notice::Arrived(..))).count()
    };
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(push).unwrap().join().unwrap(), 5000);
}

#[test]
fn packed_blocks_change_sides_though_the_first_to_arrive_wall_in_the_rest() {
    for (depth, height) in [(4, 8), (5, 5), (6, 10)] {
        let last = 2 * depth + 12;
        let left = (0..depth * height).map(|at| (at / height, at % height));
        let trips = left.flat_map(|(x, y)| [((x, y), (last - x, y)), ((last - x, y), (x, y))]);
        Scene::open(last + 1, height).complete(trips, 2000);
    }
}
