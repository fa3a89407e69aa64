//! Groups that take a shape.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{Formation, prelude::*};

fn send(units: &[Entity], goal: (u32, u32), formation: Formation, facing: Vec3) -> GroupMove {
    GroupMove::new(units.to_vec(), PathRequest::to_cell(goal).in_formation(formation).facing(facing))
}

fn extent(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::MIN, |max, &at| max.max(at)) - points.iter().fold(Vec2::MAX, |min, &at| min.min(at))
}

#[track_caller]
fn assert_stand_on(game: &Game, units: &[Entity], places: impl IntoIterator<Item = Vec2>) {
    let points = game.points(units);
    assert!(units.iter().all(|&unit| game.outcomes(unit).last() == Some(&ARRIVED)), "{:?}", game.log().outcomes);
    for place in places {
        assert!(points.iter().any(|at| at.distance(place) < 0.3), "nobody is on {place}: {points:?}");
    }
}

#[test]
fn units_that_have_arrived_head_the_way_that_they_were_told_to_face() {
    for way in WAYS {
        let mut game = Game::open(30, 12);
        let units: Vec<_> = [3.0, 5.0, 7.0].map(|y| game.solid(way, vec3(2.0, y, 0.0), ())).into();
        game.trigger(send(&units, (20, 5), Formation::line(), Vec3::NEG_X));
        game.finish_all(&units);
        game.ticks(64);
        assert!(units.iter().all(|&unit| game.get::<NavState>(unit).heading() == Vec3::NEG_X));
        game.unit(units[0]).insert(PathRequest::to_cell((28, 5)));
        game.finish(units[0]);
        assert!(game.get::<NavState>(units[0]).heading().x >= 0.0);
    }
}

#[test]
fn a_group_takes_each_shape_with_its_facing() {
    let given = Formation::on_points([vec2(0.0, 2.0), vec2(-1.0, 0.0), vec2(2.0, 0.0), vec2(0.0, -1.0)]);
    for way in WAYS {
        for (formation, facing, places) in [
            (Formation::line(), Vec3::X, [(20, 7), (20, 9), (20, 11), (20, 13)]),
            (Formation::line(), Vec3::NEG_Y, [(17, 10), (19, 10), (21, 10), (23, 10)]),
            (Formation::square(), Vec3::Y, [(19, 9), (19, 11), (21, 9), (21, 11)]),
            (Formation::wedge(), Vec3::NEG_X, [(19, 10), (21, 8), (21, 10), (21, 12)]),
            (given.clone(), Vec3::X, [(24, 10), (20, 12), (20, 6), (18, 10)]),
        ] {
            let mut game = Game::walled(30, 20, |_, _| false);
            let units = game.block(way, (1, 1), (2, 2));
            game.trigger(send(&units, (20, 10), formation.with_spacing(2.0), facing));
            game.finish_all(&units);
            assert_stand_on(&game, &units, places.map(|place| UVec2::from(place).as_vec2()));
        }
    }
}

#[test]
fn a_group_keeps_its_present_shape_and_turns_to_face() {
    for way in WAYS {
        let mut game = Game::walled(40, 20, |_, _| false);
        let starts = [vec2(1.0, 9.0), vec2(3.0, 13.0), vec2(5.0, 8.0)];
        let units = starts.map(|at| game.solid(way, at.extend(0.0), Facing::new(Dir3::Y, 20.0)));
        game.trigger(GroupMove::new(units, PathRequest::to_cell((33, 4)).in_formation(Formation::as_they_stand())));
        game.finish_all(&units);
        (0..3).for_each(|at| assert_stand_on(&game, &units[at..=at], [starts[at] + vec2(30.0, -6.0)]));
        game.trigger(send(&units, (20, 10), Formation::line(), Vec3::NEG_Y));
        game.finish_all(&units);
        assert!(units.iter().all(|&unit| game.get::<Transform>(unit).up().y < -0.99));
    }
}

#[test]
fn a_preview_shows_where_each_will_stand_and_no_two_ways_cross() {
    for (way, seed) in WAYS.into_iter().flat_map(|way| (0..6).map(move |seed| (way, seed))) {
        let (mut game, mut rng) = (Game::walled(60, 60, |_, _| false), fastrand::Rng::with_seed(seed));
        let units: Vec<_> =
            (0..24).map(|at| game.solid(way, vec3(2.0 + at as f32, rng.u8(2..20).into(), 0.0), ())).collect();
        game.ticks(2);
        let formation = rng.choice([Formation::ranks(12), Formation::square(), Formation::wedge()]).unwrap();
        let order = send(&units, (35, 40), formation, Vec2::from_angle(rng.f32() * 6.3).extend(0.0));
        let places = game.with::<Navigation, _>(|navigation| navigation.preview(&order));
        let ways: Vec<_> = places.iter().map(|&(unit, place)| [game.at(unit), place.truncate()]).collect();
        let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < -0.01;
        let crossings = ways.iter().flat_map(|&a| ways.iter().filter(move |&&b| parts(a, b) && parts(b, a))).count();
        assert_eq!((ways.len(), crossings), (24, 0), "{way:?}, seed {seed}");
        game.trigger(order);
        game.finish_all(&units);
        assert_stand_on(&game, &units, ways.iter().map(|way| way[1]));
    }
}

#[test]
fn a_march_keeps_the_pace_of_its_slowest_and_its_shape_and_then_lets_each_go() {
    for way in WAYS {
        let mut game = Game::walled(100, 21, |_, _| false);
        let units = game.block(way, (1, 8), (2, 4));
        game.edit::<Mover>(units[0]).speed = 4.0;
        game.trigger(send(&units, (90, 10), Formation::line().keeping_pace(), Vec3::X));
        game.ticks(7 * 64);
        for _ in 0..10 {
            game.ticks(64);
            let extent = extent(&game.points(&units));
            assert!(extent.x < 2.5 && extent.y > 6.5, "{way:?}: {:?}", game.points(&units));
        }
        assert!((60.0..71.0).contains(&game.at(units[1]).x), "{way:?}: {}", game.at(units[1]));
        game.unit(units[1]).insert(PathRequest::to_cell((99, 0)));
        assert!(game.finish(units[1]) < 3 * 64);
        game.finish_all(&units);
        assert!(units.iter().all(|&unit| game.outcomes(unit).last() == Some(&ARRIVED)));
    }
}

#[test]
fn a_march_narrows_for_a_gap_and_forms_up_again() {
    for way in WAYS {
        let mut game = Game::walled(130, 31, |x, y| (30..36).contains(&x) && !(15..17).contains(&y));
        let units = game.block(way, (1, 13), (4, 5));
        game.trigger(send(&units, (120, 15), Formation::ranks(10).keeping_pace(), Vec3::X));
        while game.points(&units).iter().all(|at| at.x < 105.0) {
            game.ticks(1);
            assert!(game.log().outcomes.is_empty());
        }
        let extent = extent(&game.points(&units));
        assert!(extent.x < 5.0 && extent.y > 8.0, "{way:?}: {:?}", game.points(&units));
        game.finish_all(&units);
        assert_stand_on(&game, &units, []);
        assert!(game.points(&units).iter().all(|at| (at.x - 120.0).abs() < 1.6), "{way:?}: {:?}", game.points(&units));
    }
}

#[test]
fn a_line_in_a_corridor_becomes_a_column_on_its_own_side_of_the_wall() {
    for (way, formation) in
        WAYS.into_iter().flat_map(|way| [(way, Formation::line()), (way, Formation::line().keeping_pace())])
    {
        let mut game = Game::walled(60, 9, |x, y| x > 3 && [3, 6].contains(&y));
        let units = game.block(way, (5, 4), (4, 2));
        game.trigger(send(&units, (45, 4), formation, Vec3::X));
        game.finish_all(&units);
        assert_stand_on(&game, &units, []);
        assert!(
            game.points(&units).iter().all(|at| (3.5..5.5).contains(&at.y) && (at.x - 45.0).abs() < 5.0),
            "{:?}",
            game.points(&units)
        );
    }
}

#[test]
fn with_no_room_or_no_way_each_still_has_one_outcome() {
    for way in WAYS {
        let mut game = Game::walled(20, 9, |x, y| x > 5 && (y != 4 || x == 9));
        let units = game.block(way, (0, 0), (4, 4));
        let bad = Formation::line().with_spacing(f32::NAN);
        let vast = Formation::on_points([Vec2::MAX, Vec2::MIN]).with_spacing(1e30).keeping_pace();
        for (goal, formation) in
            [((8, 4), Formation::square().keeping_pace()), ((15, 4), Formation::wedge()), ((1, 1), bad), ((2, 2), vast)]
        {
            game.trigger(send(&units, goal, formation, Vec3::X));
            game.finish_all(&units);
        }
        let failures = [PathError::Unreachable, PathError::InvalidFormation].map(Outcome::Failed);
        for outcomes in units.iter().map(|&unit| game.outcomes(unit)) {
            assert!(
                matches!(&outcomes[..], [Outcome::Arrived(_), a, b, Outcome::Arrived(_)] if [a.clone(), b.clone()] == failures),
                "{outcomes:?}"
            );
        }
    }
}

#[test]
fn a_group_waits_for_its_last_member_before_each_queued_waypoint() {
    for way in WAYS {
        let mut game = Game::walled(40, 40, |_, _| false);
        let units = game.block(way, (1, 1), (3, 1));
        game.edit::<Mover>(units[0]).speed = 6.0;
        for goal in [(30, 4), (30, 30)] {
            game.trigger(send(&units, goal, Formation::line().with_spacing(2.0), Vec3::Y).queued());
        }
        while game.outcomes(units[0]).is_empty() {
            game.ticks(1);
            assert!(game.points(&units).iter().all(|at| at.y < 6.0));
        }
        game.ticks(2);
        game.finish_all(&units);
        assert_stand_on(&game, &units, [28.0, 30.0, 32.0].map(|x| vec2(x, 30.0)));
        assert_eq!(game.log().outcomes.len(), 6);
    }
}

#[test]
fn a_march_takes_the_stairs() {
    for way in WAYS {
        let mut game = Game::walled(40, 12, |_, _| false);
        let (hall, loft) = (
            game.map,
            game.spawn(
                0.0,
                50.0,
                NavGrid::new(Grid::from_fn(UVec2::new(40, 12), Moves::Eight, |_| Terrain::OPEN).unwrap()),
            ),
        );
        game.world_mut().spawn(MapLink::two_way(MapCell::new(hall, (38, 6)), MapCell::new(loft, (1, 6))));
        let units = game.block(way, (1, 4), (2, 2));
        units.iter().for_each(|&unit| _ = game.unit(unit).insert(OnMap(hall)));
        let line = Formation::line().with_spacing(2.0).keeping_pace();
        game.trigger(GroupMove::new(
            units.clone(),
            PathRequest::to_map_cell(MapCell::new(loft, (35, 6))).in_formation(line).facing(Vec3::X),
        ));
        game.finish_all(&units);
        assert_stand_on(&game, &units, [53.0, 55.0, 57.0, 59.0].map(|y| vec2(35.0, y)));
    }
}

#[test]
fn a_march_of_round_bodies_on_a_slant_does_not_weave_and_keeps_its_speed() {
    for acceleration in [1.0, 30.0] {
        let mut game = Game::open(90, 40);
        let body = (Mover::new(2.5), Steering::new(0.35).with_acceleration(acceleration), Solid);
        let units = [14.0, 10.0, 6.0].map(|x| game.spawn(x, 10.0, body));
        let column = Formation::ranks(1).with_spacing(4.0).keeping_pace();
        game.trigger(GroupMove::new(units, PathRequest::to_cell((80, 28)).in_formation(column)));
        game.ticks(8 * 64);
        for _ in 0..14 * 8 {
            let before = game.at(units[0]);
            game.ticks(8);
            let velocity = (game.at(units[0]) - before) * 8.0;
            assert!(
                velocity.angle_to(vec2(70.0, 18.0)).abs() < 0.17 && velocity.length() > 2.1,
                "{velocity} on {before}"
            );
        }
    }
}
