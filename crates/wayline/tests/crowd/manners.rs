//! What a player would notice in ordinary traffic.

use crate::scene::*;
use wayline::{crowd::*, *};

#[test]
fn a_file_that_is_sent_straight_ahead_never_leaves_its_line() {
    let mut scene = Scene::eight_way(30, 50);
    let file: Vec<WalkerId> = (4..14).map(|y| scene.walk((14, y), (14, y + 25))).collect();
    for _ in 0..25 * 4 {
        scene.tick();
        assert!(file.iter().all(|walker| scene.walkers[walker].position.x == 14.0));
    }
    assert!(file.iter().all(|&walker| scene.outcome(walker) == ARRIVED));
}

#[test]
fn an_army_on_an_empty_field_stays_in_one_body() {
    for goal in [(72, 34), (60, 45), (25, 80), (85, 40), (90, 6)] {
        let mut scene = Scene::eight_way(100, 100);
        let army = scene.block((4, 4), (8, 5), solid());
        scene.order(&army, PathQuery::new((0, 0), goal));
        while scene.tick() {
            let mut apart: Vec<Vec2> = scene.walkers.values().map(|watched| watched.position).collect();
            let mut reached = vec![apart[0]];
            while let Some(at) = reached.pop() {
                reached.extend(apart.extract_if(.., |other| other.distance(at) <= 4.0));
            }
            assert!(apart.is_empty(), "{} are apart on tick {} of the way to {goal:?}", apart.len(), scene.ticks);
        }
    }
}

#[test]
fn those_under_a_new_building_get_out_through_the_crowd_round_it() {
    for (mut scene, side) in [(Scene::eight_way(40, 20), 3), (Scene::open(40, 20), 5)] {
        scene.block((7, 5), (9, 9), solid());
        scene.tick();
        let site: Vec<UVec2> = (0..side * side).map(|at| UVec2::new(9 + at % side, 7 + at / side)).collect();
        let under: Vec<WalkerId> = site.iter().map(|&cell| scene.crowd.occupant(cell).unwrap()).collect();
        scene.grid.place_fixture(FixtureId(0), Fixture::Obstacle(site, Terrain::WALL)).unwrap();
        scene.order(&under, PathQuery::new((0, 0), (30, 9)));
        scene.settle(600);
        assert!(under.iter().all(|&walker| scene.outcome(walker).unwrap().is_ok() && scene.cell(walker).0 > 20));
    }
}

#[test]
fn a_diagonal_line_that_holds_its_ground_cannot_be_slipped_through() {
    for (length, outcome) in [(12, BLOCKED), (11, ARRIVED)] {
        let mut scene = Scene::eight_way(12, 12);
        (0..length).for_each(|at| _ = scene.add((at, at), solid().with_body(Body::Firm)));
        let walker = scene.walk((4, 1), (1, 4));
        let ticks = scene.settle(1000);
        assert!(scene.outcome(walker) == outcome && (outcome == BLOCKED || ticks > 15 * 4), "{ticks} ticks");
    }
}

#[test]
fn walkers_that_are_set_down_in_mid_step_stay_apart() {
    for ticks in 1..40 {
        let grid = || Grid::from_picture("......\n##.#.#\n##...#", Moves::Four).unwrap();
        let trips = [((2, 2), (3, 0)), ((1, 2), (2, 0)), ((0, 2), (2, 1)), ((3, 2), (0, 2)), ((4, 2), (1, 2))];
        let mut before = Scene::new(grid());
        let walkers = trips.map(|(from, _)| before.add(from, solid().with_speed(5.0)));
        walkers.iter().zip(trips).for_each(|(&walker, (_, to))| before.send(walker, to));
        (0..ticks).for_each(|_| _ = before.tick());

        let grid = grid();
        let mut crowd = Crowd::new(&grid);
        let walkers = walkers.map(|walker| crowd.add(before.walkers[&walker].position, solid()).unwrap());
        walkers.iter().zip(trips).for_each(|(&walker, (_, to))| crowd.send(walker, PathQuery::new((0, 0), to)));
        for _ in 0..40 {
            crowd.tick(&grid, TICK);
            let places = walkers.map(|walker| crowd.state(walker).unwrap().position);
            assert!((1..5).all(|a| (0..a).all(|b| places[a].distance(places[b]) >= 0.7)), "{places:?} after {ticks}");
        }
    }
}

#[test]
fn two_that_are_set_down_between_the_same_centres_do_not_wait_for_each_other() {
    let grid = Grid::from_picture("....", Moves::Four).unwrap();
    let mut crowd = Crowd::new(&grid);
    let pair = [1.1, 1.9].map(|x| crowd.add(Vec2::new(x, 0.0), solid()).unwrap());
    for _ in 0..32 {
        crowd.begin_tick(&grid, TICK);
        let ends = (0..100).any(|_| {
            crowd.decide(&grid);
            crowd.advance(&grid);
            !crowd.has_time_left()
        });
        assert!(ends, "a tick without end");
    }
    assert!(pair.iter().all(|&walker| crowd.state(walker).unwrap().position.x.fract() == 0.0));
}
