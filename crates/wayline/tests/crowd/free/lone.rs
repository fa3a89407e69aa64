//! One body, and the ground.

use super::yard::*;
use std::time::Duration;
use wayline::{crowd::*, *};

#[test]
fn it_walks_the_straight_line_on_any_tiling_and_stops_on_the_point() {
    for (moves, tiling) in
        [(Moves::Four, Tiling::Square), (Moves::Eight, Tiling::Square), (Moves::Four, Tiling::HexRowOdd)]
    {
        let mut yard =
            Yard::new(Grid::from_fn(UVec2::splat(400), moves, |_| Terrain::OPEN).unwrap().with_tiling(tiling));
        let (from, to) = (Vec2::new(3.2, 2.1), Vec2::new(330.3, 95.8));
        let walker = yard.add_with(from, RADIUS, solid().with_speed(30.0));
        yard.send(walker, to);
        while yard.tick() || yard.ticks < 20 {
            assert!((to - from).normalize().perp_dot(yard.at(walker) - from).abs() < 0.05);
        }
        assert!(yard.outcomes(walker) == [Ok(Reach::Goal)] && yard.at(walker).distance(to) < 0.005);
    }
}

#[test]
fn it_rounds_a_corner_without_touching_or_slowing() {
    let mut yard = Yard::new(divided(&[11, 12, 13]));
    let walker = yard.add((10.0, 2.0));
    yard.send(walker, (20.0, 2.0));
    yard.run(1);
    while yard.at(walker).distance(Vec2::new(20.0, 2.0)) > 1.0 {
        yard.tick();
        assert!(
            yard.wall_distance(yard.at(walker)) > RADIUS + 0.02 && yard.state(walker).velocity.length() > 0.8 * SPEED,
            "{:?}",
            yard.state(walker)
        );
    }
}

#[test]
fn it_takes_only_gaps_that_it_fits() {
    for (gaps, radius, outcome) in [
        (&[3][..], 0.5, Ok(Reach::Goal)),
        (&[3], 0.51, Err(PathError::Unreachable)),
        (&[3, 9, 10], 1.0, Ok(Reach::Goal)),
    ] {
        let mut yard = Yard::new(divided(gaps));
        let walker = yard.add_with((4.0, 6.0), radius, solid());
        yard.send(walker, (25.0, 3.0));
        yard.settle(15);
        assert_eq!(yard.outcomes(walker), [outcome]);
    }
    // The way between two hexagons is only as wide as their sides are long.
    for (radius, outcome) in [(0.28, Ok(Reach::Goal)), (0.3, Err(PathError::Unreachable))] {
        let mut yard = Yard::new(
            Grid::from_picture("......\n######\n......\n......", Moves::Four).unwrap().with_tiling(Tiling::HexRowOdd),
        );
        yard.grid.set((2, 2), Terrain::OPEN).unwrap();
        let walker = yard.add_with((3.0, 0.0), radius, solid());
        yard.order(walker, Order::go(PathQuery::new((0, 0), (4, 3))));
        yard.settle(15);
        assert_eq!(yard.outcomes(walker), [outcome]);
    }
}

#[test]
fn it_goes_round_slow_ground_where_that_pays_and_is_slowed_where_not() {
    for (mud, is_crossed) in [(4..9, false), (0..14, true)] {
        let is_mud = |cell: UVec2| (10..16).contains(&cell.x) && mud.contains(&cell.y);
        let terrain = |cell| if is_mud(cell) { Terrain::weighted(4) } else { Terrain::OPEN };
        let mut yard = Yard::new(Grid::from_fn(UVec2::new(30, 14), Moves::Eight, terrain).unwrap());
        let walker = yard.add((2.0, 6.0));
        yard.send(walker, (27.0, 6.0));
        while yard.at(walker).x < 13.0 {
            yard.tick();
        }
        assert_eq!(is_mud(yard.state(walker).cell), is_crossed);
        assert!((yard.state(walker).velocity.length() - if is_crossed { 1.0 } else { SPEED }).abs() < 0.1);
    }
}

#[test]
fn a_wall_that_is_built_on_its_line_or_on_itself_is_left_behind() {
    let mut yard = Yard::new(open(30, 14));
    let [walker, idler] = [(2.0, 6.0), (15.0, 3.0)].map(|at| yard.add(at));
    yard.send(walker, (27.0, 6.3));
    yard.run(1);
    yard.grid.set_many((0..12).map(|y| (UVec2::new(15, y), Terrain::WALL))).unwrap();
    yard.set_down(idler);
    yard.settle(12);
    yard.assert_arrived(walker, (27.0, 6.3));
    assert!(yard.wall_distance(yard.at(idler)) > RADIUS * 0.99);
}

#[test]
fn a_queue_waits_at_a_door_until_it_opens_or_patience_runs_out() {
    let mut yard = Yard::new(divided(&[6]));
    let walkers = [2.0, 4.0, 6.0, 8.0].map(|y| yard.add((3.0, y)));
    let hasty = yard.add_with((5.0, 10.0), RADIUS, solid().with_door_patience(Duration::from_secs(2)));
    (2..).zip(walkers.into_iter().chain([hasty])).for_each(|(y, walker)| yard.send(walker, (25.0, y as f32)));
    yard.run(1);
    yard.grid.place_fixture(FixtureId(1), Fixture::ClosedDoor(vec![UVec2::new(15, 6)], None)).unwrap();
    yard.run(30);
    assert!(!yard.tick());
    assert_eq!(yard.outcomes(hasty), [Err(PathError::Blocked)]);
    for walker in walkers {
        assert!(yard.at(walker).x < 14.5 && yard.state(walker).activity == Activity::Waiting);
        assert_eq!(
            yard.walkers[&walker].notices.iter().filter(|&notice| *notice == Notice::AtDoor(FixtureId(1))).count(),
            1
        );
    }
    yard.grid.remove_fixture(FixtureId(1));
    yard.settle(10);
    (2..).zip(walkers).for_each(|(y, walker)| yard.assert_arrived(walker, (25.0, y as f32)));
}

#[test]
fn bodies_take_a_link_both_ways_and_past_one_that_rests_on_it() {
    let mut yard = Yard::new(divided(&[]));
    yard.grid.place_fixture(FixtureId(1), Fixture::Link(Link::two_way((10, 6), (20, 6)))).unwrap();
    let idler = yard.add((20.1, 6.0));
    let across =
        |y: u32| [(3.0, 26.0), (27.0, 2.0)].map(|(from, to)| (Vec2::new(from, y as f32), Vec2::new(to, y as f32)));
    yard.complete((3..9).flat_map(across), 40);
    assert!(yard.at(idler).distance(Vec2::new(20.1, 6.0)) < 0.11);
}

#[test]
fn it_keeps_to_a_route_that_it_is_given() {
    let mut yard = Yard::new(open(12, 12));
    let wall = (0..9).map(|y| UVec2::new(5, y));
    let route = Pathfinder::default().find(&yard.grid, &PathQuery::new((1, 1), (10, 1)).avoiding(wall)).unwrap();
    let walker = yard.add((1.0, 1.0));
    yard.order(walker, Order::along(route));
    let highest = (0..8 * RATE).map(|_| (yard.tick(), yard.at(walker).y).1).fold(0.0, f32::max);
    assert!(highest > 7.5);
    yard.assert_arrived(walker, (10.0, 1.0));
}

#[test]
fn a_blow_stops_at_walls_and_bodies_and_the_order_goes_on() {
    let mut yard = Yard::new(divided(&[12]));
    let [thrown, second, guard] = [(20.0, 3.0), (20.0, 8.0), (25.0, 8.0)].map(|at| yard.add(at));
    yard.crowd.set_traits(guard, solid().with_body(Body::Firm));
    yard.send(thrown, (27.0, 3.0));
    yard.tick();
    yard.crowd.knock_back(thrown, Vec2::NEG_X * 900.0).unwrap();
    yard.crowd.knock_back(second, Vec2::X * 500.0).unwrap();
    yard.tick();
    assert!((yard.at(thrown).x - 15.85).abs() < 0.01);
    yard.settle(6);
    yard.assert_arrived(thrown, (27.0, 3.0));
    assert!((yard.at(second).x - 24.3).abs() < 0.01 && yard.at(guard) == Vec2::new(25.0, 8.0));
}

#[test]
fn a_caller_that_lags_is_led_home_and_must_itself_carry_its_body_through_a_link() {
    let mut yard = Yard::new(divided(&[]));
    yard.grid.place_fixture(FixtureId(1), Fixture::Link(Link::one_way((10, 6), (20, 6)))).unwrap();
    let (mut at, mut velocity) = (Vec2::new(2.0, 2.0), Vec2::ZERO);
    let walker = yard.add(at);
    let steering = Steering::new(RADIUS).with_driver(Driver::Caller);
    yard.crowd.set_steering(&yard.grid, walker, &Profile::default(), Some(steering)).unwrap();
    yard.send(walker, (26.3, 2.2));
    for _ in 0..8 * RATE {
        assert!(!yard.tick(), "the crowd moved it");
        velocity = velocity.lerp(yard.crowd.desired_velocity(walker).unwrap(), 0.2);
        at += velocity / RATE as f32;
        if let Some(&Notice::Linked { to, .. }) = yard.walkers[&walker].notices.last().filter(|_| at.x < 15.0) {
            at = to.as_vec2();
        }
        yard.crowd.track(walker, at).unwrap();
    }
    yard.assert_arrived(walker, (26.3, 2.2));
    assert_eq!(yard.walkers[&walker].notices.iter().filter(|notice| matches!(notice, Notice::Routed(_))).count(), 1);
}

#[test]
fn bad_values_are_refused_and_change_nothing() {
    let mut yard = Yard::new(open(10, 10));
    let (walker, on_cells) = (yard.add((2.0, 2.0)), yard.add_on_cells((7.0, 7.0), solid()));
    yard.send(walker, (7.0, 2.0));
    for bad in [f32::NAN, -1.0, f32::INFINITY, 1e9] {
        let mut set = |steering| yard.crowd.set_steering(&yard.grid, walker, &Profile::default(), Some(steering));
        assert_eq!(set(Steering::new(bad)), Err(PathError::InvalidRadius));
        assert_eq!(set(Steering::new(0.3).with_acceleration(bad)), Err(PathError::InvalidAcceleration));
        assert_eq!(yard.crowd.knock_back(walker, Vec2::splat(bad * 1e3)), Err(PathError::InvalidKnockback));
    }
    assert_eq!(yard.crowd.knock_back(on_cells, Vec2::X), Err(PathError::NeedsSteering));
    yard.settle(2);
    yard.assert_arrived(walker, (7.0, 2.0));
}
