//! Bodies among others.

use super::yard::*;
use std::time::Duration;
use wayline::{crowd::*, *};

fn block(corner: (u32, u32), size: (u32, u32)) -> impl Iterator<Item = Vec2> + Clone {
    (0..size.0 * size.1).map(move |at| UVec2::new(corner.0 + at % size.0, corner.1 + at / size.0).as_vec2())
}

fn both_ways(places: impl Iterator<Item = Vec2>, width: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
    places.flat_map(move |at| [(at, Vec2::new(width - at.x, at.y)), (Vec2::new(width - at.x, at.y), at)])
}

#[test]
fn two_crowds_change_rooms_through_a_door_of_any_width() {
    for gaps in [&[6][..], &[6, 7], &[5, 6, 7, 8]] {
        Yard::new(divided(gaps)).complete(both_ways(block((2, 4), (4, 6)), 29.0), 70);
    }
}

#[test]
fn bodies_whose_goals_share_a_dead_end_get_into_the_right_order() {
    let grid = Grid::from_picture("....######\n..........\n....######", Moves::Four).unwrap();
    let trips = [((3.0, 1.0), (6.0, 1.0)), ((2.0, 1.0), (8.0, 1.0)), ((0.0, 1.0), (9.0, 1.0))];
    Yard::new(grid).complete(trips.map(|(from, to)| (from.into(), to.into())), 40);
}

#[test]
fn an_idle_body_makes_way_and_goes_back_but_a_firm_one_or_a_stranger_does_not() {
    for (traits, makes_way) in
        [(solid(), true), (solid().with_body(Body::Firm), false), (solid().with_team(Team(1)), false)]
    {
        for (gaps, has_other_way) in [(&[6][..], false), (&[6, 12], true)] {
            let mut yard = Yard::new(divided(gaps));
            let (guard, walker) = (yard.add_with((15.0, 6.05), RADIUS, traits), yard.add((5.0, 6.0)));
            yard.send(walker, (25.0, 6.0));
            let mut has_moved = false;
            for _ in 0..25 * RATE {
                yard.tick();
                has_moved |= yard.at(guard) != Vec2::new(15.0, 6.05);
            }
            assert!(has_moved == makes_way || (has_other_way && !has_moved));
            assert!(yard.at(guard).distance(Vec2::new(15.0, 6.05)) < 0.01);
            assert_eq!(
                yard.outcomes(walker),
                [if makes_way || has_other_way { Ok(Reach::Goal) } else { Err(PathError::Blocked) }]
            );
        }
    }
}

#[test]
fn a_body_finds_its_way_round_a_line_of_enemies() {
    let mut yard = Yard::new(open(30, 30));
    (0..32).for_each(|at| _ = yard.add_with((15.4, 0.75 * at as f32), RADIUS, solid().with_team(Team(1))));
    yard.complete([(Vec2::new(5.0, 6.0), Vec2::new(25.0, 6.0))], 30);
}

#[test]
fn a_large_body_gets_through_small_ones_at_rest() {
    let mut yard = Yard::new(divided(&[5, 6, 7]));
    let small: Vec<_> = block((12, 4), (3, 5)).map(|at| (yard.add(at), at)).collect();
    let giant = yard.add_with((4.0, 6.0), 1.3, solid());
    yard.send(giant, (25.0, 6.0));
    yard.settle(30);
    yard.assert_arrived(giant, (25.0, 6.0));
    assert!(small.iter().all(|&(walker, at)| yard.at(walker).distance(at) < 0.11));
}

#[test]
fn many_that_are_sent_to_one_point_gather_round_it() {
    let mut yard = Yard::new(open(40, 30));
    let walkers: Vec<_> = block((1, 10), (6, 10)).map(|at| yard.add(at)).collect();
    walkers.iter().for_each(|&walker| yard.send(walker, (28.2, 15.0)));
    yard.settle(20);
    assert!(walkers.iter().all(|&walker| yard.at(walker).distance(Vec2::new(28.2, 15.0)) < 5.5));
    let count = |reach| walkers.iter().filter(|&&walker| yard.outcomes(walker) == [Ok(reach)]).count();
    assert_eq!((count(Reach::Goal), count(Reach::Short)), (1, 59));
}

#[test]
fn a_group_of_any_size_gets_through_a_door_to_places_of_its_own() {
    for size in [(3, 3), (8, 10)] {
        let mut yard = Yard::new(divided(&[6, 7]));
        let walkers: Vec<_> = block((1, 2), size).map(|at| yard.add(at)).collect();
        yard.crowd.order_group(walkers.iter().copied(), yard.order_to((23.0, 7.0)));
        walkers.iter().for_each(|&walker| yard.watched(walker).has_order = true);
        yard.settle(45);
        assert!(walkers.iter().all(|&walker| yard.outcomes(walker) == [Ok(Reach::Goal)] && yard.at(walker).x > 15.0));
    }
}

#[test]
fn an_army_keeps_flowing_through_a_gap_in_a_corner() {
    for size in [(10, 15), (14, 12)] {
        let is_wall = |cell: UVec2| (20..23).contains(&cell.y) && cell.x != 18 || (cell.y < 20 && cell.x > 18);
        let terrain = |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN };
        let mut yard = Yard::new(Grid::from_fn(UVec2::new(50, 48), Moves::Eight, terrain).unwrap());
        let mut waiting: Vec<_> = block((1, 1), size).map(|at| yard.add(at)).collect();
        yard.crowd.order_group(waiting.iter().copied(), yard.order_to((32.0, 34.0)));
        waiting.iter().for_each(|&walker| yard.watched(walker).has_order = true);
        yard.run(6);
        while !waiting.is_empty() {
            yard.run(3);
            let passed = waiting.extract_if(.., |&mut walker| yard.at(walker).y > 22.0).count();
            assert!(passed >= 4 || waiting.is_empty(), "{size:?}: {passed} in 3 s, and {} wait", waiting.len());
        }
    }
}

#[test]
fn idle_bodies_that_all_but_touch_stop_nudging_each_other() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut yard = Yard::new(open(12, 12));
        let apart = Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * (2.0 * RADIUS + rng.f32() / 250.0);
        let berths = [Vec2::splat(6.0), Vec2::splat(6.0) + apart];
        let (idlers, passer) = (berths.map(|at| yard.add(at)), yard.add((1.0, 5.5 + rng.f32())));
        yard.send(passer, (10.0, 6.0));
        yard.settle(30);
        assert!(idlers.into_iter().zip(berths).all(|(idler, berth)| yard.at(idler).distance(berth) < 0.15));
    }
}

#[test]
fn bodies_that_appear_on_one_point_spread_out() {
    let mut yard = Yard::new(open(20, 20));
    (0..100).for_each(|_| _ = yard.add((10.2, 9.9)));
    yard.settle(8);
    assert!(yard.walkers.values().all(|watched| watched.was_apart));
}

#[test]
fn both_sorts_cross_through_one_gate() {
    for gaps in [&[6][..], &[5, 6, 7]] {
        let mut yard = Yard::new(divided(gaps));
        let mut trips = Vec::new();
        for y in (3..11).map(|y| y as f32) {
            trips.extend([(yard.add((4.0, y)), (24.0, y)), (yard.add_on_cells((26.0, y), solid()), (2.0, y))]);
        }
        trips.iter().for_each(|&(walker, goal)| yard.send(walker, goal));
        yard.settle(60);
        trips.iter().for_each(|&(walker, goal)| yard.assert_arrived(walker, goal));
    }
}

#[test]
fn a_horde_shares_its_searches_and_rests_round_a_target_that_stops() {
    let mut yard = Yard::new(divided(&[1, 2, 3, 10, 11, 12]));
    let walkers: Vec<_> = block((1, 2), (8, 10)).map(|at| yard.add(at)).collect();
    walkers.iter().for_each(|&walker| {
        yard.crowd.order(walker, Order::follow(TargetId(0), PathQuery::from_cell((0, 0)).within(1.0)))
    });
    let (mut searches, mut routes, mut target) = (0, 0, Vec2::new(19.0, 2.0));
    for _ in 0..5 * RATE {
        target += Vec2::new(1.0, 1.0) / RATE as f32;
        yard.crowd.place_target(TargetId(0), Target::new([target.round().as_uvec2()]).with_body(target, 0.0));
        yard.crowd.begin_tick(&yard.grid, Duration::from_secs(1) / RATE);
        searches += yard.crowd.plan(&yard.grid, PLANNING_BUDGET).searches;
        while yard.crowd.has_time_left() {
            yard.crowd.decide(&yard.grid);
            yard.crowd.advance(&yard.grid);
        }
        routes += yard.crowd.take_notices().iter().filter(|(_, notice)| matches!(notice, Notice::Routed(_))).count();
    }
    assert!(routes >= walkers.len() && searches < walkers.len(), "{searches} searches for {routes} routes");
    yard.settle(20);
    let distances: Vec<f32> = walkers.iter().map(|&walker| yard.at(walker).distance(target)).collect();
    assert!(
        distances.iter().any(|&distance| distance <= 1.0) && distances.iter().all(|&distance| distance < 7.0),
        "{distances:?}"
    );
}

#[test]
fn a_body_catches_a_larger_one_that_keeps_moving() {
    for radius in [0.35, 0.8, 1.4] {
        let mut yard = Yard::new(open(40, 16));
        let (hunter, mut at) = (yard.add((1.0, 1.0)), Vec2::new(12.0, 3.0));
        let quarry = yard.add_with(at, radius, solid().with_speed(0.0));
        let steering = Steering::new(radius).with_driver(Driver::Caller);
        yard.crowd.set_steering(&yard.grid, quarry, &Profile::default(), Some(steering)).unwrap();
        yard.order(hunter, Order::catch(TargetId(0), PathQuery::from_cell((0, 0))));
        for _ in 0..6 * RATE {
            at += Vec2::new(1.5, 0.5) / RATE as f32;
            yard.crowd.track(quarry, at).unwrap();
            yard.crowd.place_target(TargetId(0), Target::new([at.round().as_uvec2()]).with_body(at, radius));
            yard.tick();
        }
        assert_eq!(yard.outcomes(hunter), [Ok(Reach::Goal)], "radius {radius}");
    }
}

#[test]
fn the_same_orders_give_the_same_positions_everywhere() {
    let mut yard = Yard::new(divided(&[2, 8, 9]));
    yard.grid.set((20, 8), Terrain::weighted(3)).unwrap();
    for (at, (from, to)) in both_ways(block((2, 3), (3, 8)), 29.0).enumerate() {
        let walker = yard.add_with(from, 0.2 + 0.05 * (at % 6) as f32, solid().with_speed(3.0 + (at % 4) as f32));
        yard.send(walker, to);
    }
    let mut hash = 0_u64;
    for _ in 0..20 * RATE {
        yard.tick();
        for bits in yard.walkers.keys().flat_map(|&walker| yard.at(walker).to_array()).map(f32::to_bits) {
            hash = (hash ^ u64::from(bits)).wrapping_mul(0x100_0000_01b3);
        }
    }
    assert_eq!(hash, 11_274_790_593_877_651_457);
}

#[test]
fn a_horde_that_comes_from_one_side_gathers_all_round() {
    for (start, pace) in [((30.3, 10.4), (2.0, 2.5)), ((45.0, 24.0), (0.0, 0.0)), ((20.0, 14.0), (3.0, 1.0))] {
        let mut yard = Yard::new(open(64, 48));
        let walkers: Vec<_> = block((2, 2), (10, 20)).map(|at| yard.add(at)).collect();
        for &walker in &walkers {
            yard.crowd.order(walker, Order::follow(TargetId(0), PathQuery::from_cell((0, 0)).within(1.0)));
        }
        let mut target = Vec2::from(start);
        for _ in 0..8 * RATE {
            target += Vec2::from(pace) / RATE as f32;
            yard.crowd.place_target(TargetId(0), Target::new([target.round().as_uvec2()]).with_body(target, 0.0));
            yard.tick();
        }
        yard.settle(22);
        let farthest = walkers.iter().map(|&walker| yard.at(walker).distance(target)).fold(0.0, f32::max);
        // Packed as tightly as can be, they would reach 5.2 cells.
        assert!(farthest < 9.0, "one rests {farthest} cells off");
    }
}

#[test]
fn two_way_traffic_never_stalls_at_a_link() {
    for round in 0..24 {
        let mut grid = divided(&[]);
        grid.place_fixture(FixtureId(0), Fixture::Link(Link::two_way((9, 7), (20, 7)))).unwrap();
        let mut crowd = Crowd::new(&grid);
        for (start, goal) in both_ways(block((1, 4), (3, 5)), 29.0) {
            let walker = crowd.add(start, Traits::new(SPEED + round as f32 / 100.0).with_body(Body::Solid)).unwrap();
            crowd.set_steering(&grid, walker, &Profile::default(), Some(Steering::new(RADIUS))).unwrap();
            crowd.send(walker, PathQuery::new((0, 0), goal.as_uvec2()));
        }
        let mut passes = Vec::new();
        for tick in 0..20 * RATE {
            crowd.tick(&grid, Duration::from_secs(1) / RATE);
            let linked = crowd.take_notices().into_iter().filter(|(_, notice)| matches!(notice, Notice::Linked { .. }));
            passes.extend(linked.map(|_| tick));
        }
        let longest_pause = passes.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
        assert!(passes.len() == 30 && longest_pause < 2 * RATE, "round {round}: {passes:?}");
    }
}
