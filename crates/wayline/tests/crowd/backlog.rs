//! Units whose routes take long to find.

use crate::{free::yard::Yard, scene::*};
use wayline::{crowd::*, *};

/// Weights that change with every cell leave nothing to jump over, and the wall makes a search flood most of it.
fn rough(side: u32) -> Grid {
    let is_wall = |cell: UVec2| cell.x == side - 9 && cell.y < side - 2;
    let weight = |cell: UVec2| 1 + u8::from((cell.x * 7 + cell.y * 13).is_multiple_of(5));
    let terrain = |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::weighted(weight(cell)) };
    Grid::from_fn(UVec2::splat(side), Moves::Eight, terrain).unwrap()
}

#[test]
fn the_budget_rises_only_while_a_search_is_overdue() {
    let (grid, usual, peak) = (rough(200), Work(300), Work(5_100));
    let mut crowd = Crowd::new(&grid);
    let [far, near] = [(); 2].map(|()| crowd.add(Vec2::ZERO, Traits::new(0.0)).unwrap());
    crowd.send(far, PathQuery::new((0, 0), (199, 0)));
    let mut tick = || {
        crowd.send(near, PathQuery::new((0, 0), (1, 0)));
        crowd.begin_tick(&grid, TICK);
        let budget = crowd.planning_budget(usual, peak);
        crowd.plan(&grid, budget);
        crowd.halt(near);
        budget.0
    };
    let budgets: Vec<u64> = (0..400).map(|_| tick()).collect();
    assert_eq!([budgets[128], budgets[129], budgets[152], budgets[153], budgets[399]], [300, 500, 5_100, 5_100, 300]);
    assert_eq!(crowd.state(far).unwrap().activity, Activity::Paused);
}

#[test]
fn a_unit_sets_off_on_a_guess_only_if_asked_and_then_joins_its_route() {
    for departure in [Departure::WhenRouted, Departure::AtOnce] {
        let mut scene = Scene::new(rough(400));
        scene.crowd.set_departure(departure);
        let walker = scene.walk((0, 0), (399, 0));
        while scene.walkers[&walker].routes == 0 {
            scene.tick();
        }
        let (waited, routed_on) = (scene.ticks, scene.cell(walker));
        assert!(waited > 10);
        assert_eq!(routed_on.0 > 1, departure == Departure::AtOnce, "on {routed_on:?} after {waited} ticks");
        assert!(scene.crowd.way_ahead(walker).all(|cell| cell.x >= routed_on.0), "it must not walk back");
        scene.settle(6000);
        assert_eq!((scene.outcome(walker), scene.cell(walker), scene.walkers[&walker].routes), (ARRIVED, (399, 0), 1));
    }
}

#[test]
fn a_guess_that_runs_out_is_no_arrival_for_either_way_of_moving() {
    let mut yard = Yard::new(rough(400));
    yard.crowd.set_departure(Departure::AtOnce);
    let fast = Traits::new(60.0).with_body(Body::Solid);
    let walkers = [yard.add_on_cells((388.0, 0.0), fast), yard.add_with((388.0, 9.0), 0.35, fast)];
    let goals = [Vec2::new(399.0, 0.0), Vec2::new(398.8, 9.2)];
    walkers.into_iter().zip(goals).for_each(|(walker, goal)| yard.send(walker, goal));
    (0..4).for_each(|_| _ = yard.tick());
    assert!(yard.crowd.searches_waiting() == 2 && walkers.iter().all(|&walker| yard.at(walker).x > 388.0));
    yard.settle(120);
    walkers.into_iter().zip(goals).for_each(|(walker, goal)| yard.assert_arrived(walker, goal));
}

#[test]
fn a_wall_across_a_guess_stops_the_unit_and_does_not_end_its_order() {
    let mut scene = Scene::new(rough(400));
    scene.crowd.set_departure(Departure::AtOnce);
    let walker = scene.walk((0, 0), (399, 0));
    scene.tick();
    scene.grid.set_many((0..20).map(|y| (UVec2::new(2, y), Terrain::WALL))).unwrap();
    scene.settle(6000);
    assert_eq!((scene.outcome(walker), scene.cell(walker)), (ARRIVED, (399, 0)));
}

#[test]
fn a_large_group_shares_one_field_through_links() {
    let is_wall = |cell: UVec2| cell.x == 30;
    let grid =
        Grid::from_fn(
            UVec2::new(60, 20),
            Moves::Eight,
            |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN },
        );
    let mut scene = Scene::new(grid.unwrap());
    for (id, y) in [(0, 4), (1, 15)] {
        scene.grid.place_fixture(FixtureId(id), Fixture::Link(Link::one_way((28, y), (33, y)))).unwrap();
    }
    let walkers = scene.block((2, 7), (8, 6), solid());
    scene.order(&walkers, PathQuery::new((0, 0), (50, 10)));
    scene.crowd.begin_tick(&scene.grid, TICK);
    let stats = scene.crowd.plan(&scene.grid, PLANNING_BUDGET);
    assert_eq!((stats.searches, stats.queued), (48, 0));
    scene.settle(1200);
    for walker in walkers {
        assert_eq!(scene.outcome(walker), ARRIVED);
        assert!(UVec2::from(scene.cell(walker)).chebyshev_distance(UVec2::new(50, 10)) <= 6);
    }
}
