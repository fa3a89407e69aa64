//! Formations of several ranks and sizes, and escorts.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[test]
fn ranks_stand_in_order_in_every_shape_and_a_large_unit_widens_none() {
    let shapes = [Formation::ranks(4), Formation::square(), Formation::wedge(), Formation::ranks(4).keeping_pace()];
    for (way, shape) in WAYS.into_iter().flat_map(|way| shapes.clone().map(|shape| (way, shape))) {
        let mut game = Game::open(70, 40);
        let small = game.block(way, (6, 18), (4, 4));
        small.iter().step_by(2).for_each(|&bow| _ = game.unit(bow).insert(FormationRank(1)));
        let ram =
            game.solid(way, vec3(14.0, 20.0, 0.0), (FormationRank(2), NavProfile(Profile::default().with_size(3))));
        let army = [small.clone(), vec![ram]].concat();
        game.trigger(GroupMove::new(
            army.clone(),
            PathRequest::to_cell((55, 20)).in_formation(shape.clone()).facing(Vec3::X),
        ));
        game.finish_all(&army);
        let points = game.points(&small);
        let [bows, swords] =
            [0, 1].map(|first| points.iter().skip(first).step_by(2).map(|at| at.x).collect::<Vec<_>>());
        assert!(
            bows.iter().all(|&bow| bow > game.at(ram).x && swords.iter().all(|&sword| sword > bow - 0.1)),
            "{way:?}, {shape:?}: {points:?}"
        );
        let nearest =
            |at: &Vec2| points.iter().filter(|other| *other != at).map(|other| other.distance(*at)).fold(9.0, f32::min);
        assert!(points.iter().all(|at| nearest(at) < 2.2), "{way:?}, {shape:?}: {points:?}");
    }
}

#[test]
fn an_escort_follows_through_a_door_and_forms_up_round_its_charge() {
    for way in WAYS {
        let mut game = Game::walled(60, 30, |x, y| x == 25 && !(14..16).contains(&y));
        let king = game.solid(way, vec3(10.0, 15.0, 0.0), PathRequest::to_cell((45, 15)));
        game.edit::<Mover>(king).speed = 3.0;
        let guards = game.block(way, (3, 13), (2, 4));
        game.trigger(GroupMove::new(guards.clone(), PathRequest::follow(king).in_formation(Formation::square())));
        game.ticks(22 * 64);
        assert_eq!(game.outcomes(king), [ARRIVED], "{way:?}");
        let places = (-1..=1).flat_map(|x| (-1..=1).map(move |y| ivec2(x, y))).filter(|&place| place != IVec2::ZERO);
        for place in places.map(|place| game.at(king) + place.as_vec2() * 2.0) {
            assert!(
                game.points(&guards).iter().any(|at| at.distance(place) < 1.1),
                "{way:?}: {:?}",
                game.points(&guards)
            );
        }
        assert!(
            guards.iter().all(|&guard| game.get::<NavState>(guard).is_in_range() && game.outcomes(guard).is_empty())
        );
    }
}

#[test]
fn a_march_of_two_speeds_wheels_round_a_corner_in_one_body() {
    for (way, y) in WAYS.into_iter().flat_map(|way| [(way, 14), (way, 18)]) {
        let mut game = Game::walled(90, 90, |x, y| x < 50 && y > 30);
        let army = game.block(way, (10, y), (5, 8));
        (0..).zip(&army).for_each(|(at, &unit)| game.edit::<Mover>(unit).speed = [4.0, 6.0][at % 2]);
        game.trigger(GroupMove::new(
            army.clone(),
            PathRequest::to_cell((72, 70)).in_formation(Formation::ranks(8).keeping_pace()),
        ));
        for _ in 0..30 {
            game.ticks(64);
            let points = game.points(&army);
            assert!(points.iter().all(|a| points.iter().all(|b| a.distance(*b) < 17.0)), "{way:?}: {points:?}");
        }
        assert!(army.iter().all(|&unit| game.outcomes(unit) == [ARRIVED]), "{way:?}");
    }
}
