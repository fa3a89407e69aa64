use crate::scene::*;
use std::collections::BTreeSet;
use wayline::{crowd::*, *};

/// Checks that each has a cell of its own, and returns the greatest distance from `centre`.
fn radius(scene: &Scene, walkers: &[WalkerId], centre: (u32, u32)) -> u32 {
    let cells: BTreeSet<_> = walkers.iter().map(|&walker| scene.cell(walker)).collect();
    assert_eq!(cells.len(), walkers.len());
    cells.into_iter().map(|cell| UVec2::from(cell).manhattan_distance(centre.into())).max().unwrap()
}

#[test]
fn walkers_spawned_on_one_cell_spread_out() {
    let mut scene = Scene::open(15, 15);
    let walkers: Vec<_> = (0..25).map(|_| scene.add((7, 7), solid())).collect();
    scene.settle(100);
    assert_eq!((radius(&scene, &walkers, (7, 7)), scene.cell(walkers[0])), (3, (7, 7)));
}

#[test]
fn a_walker_with_no_room_takes_the_first_cell_to_come_free() {
    let mut scene = Scene::open(2, 1);
    let walkers = [(); 3].map(|()| scene.add((0, 0), solid()));
    scene.settle(100);
    scene.crowd.remove(walkers[1]);
    scene.walkers.remove(&walkers[1]);
    scene.settle(200);
    assert_eq!(scene.crowd.occupant((1, 0)), Some(walkers[2]));
}

#[test]
fn walkers_sent_to_one_cell_settle_round_it() {
    let mut scene = Scene::open(40, 21);
    let walkers = scene.block((0, 7), (7, 7), solid());
    walkers.iter().for_each(|&walker| scene.send(walker, (30, 10)));
    scene.settle(900);
    assert!(radius(&scene, &walkers, (30, 10)) <= 7);
    assert_eq!(walkers.iter().filter(|&&walker| scene.outcome(walker) == Some(Ok(Reach::Short))).count(), 48);
}

#[test]
fn a_small_group_keeps_its_shape() {
    let mut scene = Scene::open(30, 30);
    let wedge = [(2, 2), (3, 3), (4, 4), (5, 3), (6, 2)];
    let walkers = wedge.map(|cell| scene.add(cell, solid()));
    scene.order(&walkers, PathQuery::new((0, 0), (24, 23)));
    scene.settle(400);
    assert_eq!(walkers.map(|walker| scene.cell(walker)), wedge.map(|(x, y)| (x + 20, y + 20)));
}

#[test]
fn places_are_near_on_foot_and_not_through_a_wall() {
    for (side, traits) in [(3, solid()), (8, solid()), (8, Traits::new(SPEED))] {
        let mut scene = Scene::open(40, 40);
        (0..38).for_each(|y| scene.grid.set((20, y), Terrain::WALL).unwrap());
        let walkers = scene.block((0, 0), (side, side), traits);
        scene.order(&walkers, PathQuery::new((0, 0), (21, 10)));
        scene.settle(1200);
        assert!(radius(&scene, &walkers, (21, 10)) <= side);
        assert!(
            walkers.iter().all(|&walker| scene.cell(walker).0 > 20 && scene.outcome(walker) == Some(Ok(Reach::Goal)))
        );
    }
}

#[test]
fn an_army_crosses_open_ground_on_a_broad_front() {
    let mut scene = Scene::open(120, 40);
    let walkers = scene.block((0, 10), (15, 15), solid());
    scene.order(&walkers, PathQuery::new((0, 0), (100, 17)));
    let (ticks, single_file) = (scene.settle(2000), (93 + 225) * 4);
    assert!(ticks < single_file * 2 / 3, "{ticks}");
}

#[test]
fn a_group_fills_a_dead_end_from_the_back() {
    let mut scene = Scene::open(70, 7);
    (7..70).flat_map(|x| (1..7).map(move |y| (x, y))).for_each(|cell| scene.grid.set(cell, Terrain::WALL).unwrap());
    let walkers = scene.block((0, 0), (7, 7), solid());
    scene.order(&walkers, PathQuery::new((0, 0), (69, 0)));
    scene.settle(900);
    assert_eq!(radius(&scene, &walkers, (69, 0)), 48);
}

#[test]
fn each_member_gets_its_own_answer_when_the_goal_is_out_of_reach() {
    let mut scene = Scene::picture("...#...\n...#...");
    let walkers = [(0, 0), (0, 1), (6, 0)].map(|cell| scene.add(cell, solid()));
    let mut outcomes = |query: PathQuery| {
        scene.order(&walkers, query);
        scene.settle(200);
        walkers.map(|walker| scene.outcome(walker).unwrap())
    };
    assert_eq!(
        outcomes(PathQuery::new((0, 0), (2, 0))),
        [Ok(Reach::Goal), Ok(Reach::Goal), Err(PathError::Unreachable)]
    );
    assert_eq!(outcomes(PathQuery::new((0, 0), (3, 0))), [const { Err(PathError::GoalBlocked) }; 3]);
    assert_eq!(outcomes(PathQuery::new((0, 0), (3, 0)).or_nearest()), [const { Ok(Reach::Short) }; 3]);
}
