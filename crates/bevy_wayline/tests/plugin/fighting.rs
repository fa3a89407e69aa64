//! Places in range and in sight of a target.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

fn enemy(game: &mut Game, x: f32, y: f32) -> Entity {
    game.spawn(x, y, (Solid, NavTeam(1)))
}

fn arrived(game: &Game, units: &[Entity]) -> Vec<Entity> {
    units.iter().copied().filter(|&unit| game.outcomes(unit) == [ARRIVED]).collect()
}

#[test]
fn archers_spread_into_an_arc_on_their_own_side() {
    for way in WAYS {
        let mut game = Game::walled(50, 31, |_, _| false);
        let (units, target) = (game.block(way, (1, 13), (3, 4)), enemy(&mut game, 35.0, 15.0));
        game.trigger(GroupMove::new(
            units.clone(),
            PathRequest::to_entity(target).within(8.0).at_least(3.0).in_sight(),
        ));
        game.finish_all(&units);
        assert_eq!(arrived(&game, &units), units);
        let offsets: Vec<_> = game.points(&units).into_iter().map(|at| at - game.at(target)).collect();
        assert!(offsets.iter().all(|at| (5.9..8.2).contains(&at.length()) && at.x < 0.0), "{way:?}: {offsets:?}");
        assert!(offsets.iter().any(|at| at.y > 2.5) && offsets.iter().any(|at| at.y < -2.5), "{way:?}: {offsets:?}");
    }
}

#[test]
fn an_archer_goes_round_a_wall_to_see_and_backs_off_to_its_least_range() {
    for way in WAYS {
        let mut game = Game::walled(20, 15, |x, y| x == 10 && y < 11);
        let target = enemy(&mut game, 12.0, 3.0);
        let shoot = PathRequest::to_entity(target).within(6.0).at_least(3.0).in_sight();
        for unit in [vec3(8.0, 3.0, 0.0), vec3(13.0, 3.0, 0.0)].map(|at| game.solid(way, at, shoot.clone())) {
            game.finish_all(&[unit]);
            let (at, distance) = (game.at(unit), game.at(unit).distance(game.at(target)));
            assert!(game.outcomes(unit) == [ARRIVED] && at.x > 10.5 && (2.9..6.1).contains(&distance), "{way:?}: {at}");
        }
    }
}

#[test]
fn melee_units_take_the_free_places_and_the_rest_wait_their_turn() {
    // In the open there are four places, and in a corridor two, of which one is behind the target.
    for (way, height, places) in WAYS.into_iter().flat_map(|way| [(way, 15, 4), (way, 1, 1)]) {
        let mut game = Game::walled(30, height, |x, _| height == 1 && x > 20);
        let y = height / 2;
        let (mut units, target) = (game.block(way, (0, y), (7, 1)), enemy(&mut game, 20.0, y as f32));
        game.trigger(GroupMove::new(units.clone(), PathRequest::to_entity(target).taking_turns()));
        while !units.is_empty() {
            game.ticks(if units.len() == 7 { 15 * 64 } else { 4 * 64 });
            let fighting = arrived(&game, &units);
            assert_eq!(
                fighting.len(),
                places.min(units.len()),
                "{way:?} in {height}: {:?} {:?}",
                game.points(&units),
                game.log().outcomes
            );
            assert!(
                game.points(&fighting).iter().all(|at| at.distance(game.at(target)) < 1.3),
                "{way:?}: {:?}",
                game.points(&fighting)
            );
            units.retain(|&unit| unit != fighting[0]);
            game.unit(fighting[0]).despawn();
        }
        assert_eq!(game.log().outcomes.len(), 7);
    }
}

#[test]
fn those_who_wait_fail_once_when_the_target_is_gone() {
    for way in WAYS {
        let mut game = Game::walled(12, 1, |_, _| false);
        let (units, target) = (game.block(way, (0, 0), (3, 1)), enemy(&mut game, 11.0, 0.0));
        game.trigger(GroupMove::new(units.clone(), PathRequest::to_entity(target).taking_turns()));
        game.ticks(200);
        game.unit(target).despawn();
        game.finish_all(&units);
        let lost = vec![Outcome::Failed(PathError::TargetLost)];
        assert_eq!(
            units.iter().map(|&unit| game.outcomes(unit)).collect::<Vec<_>>(),
            [lost.clone(), lost, vec![ARRIVED]]
        );
    }
}

#[test]
fn followers_keep_their_range_and_sight_as_the_target_moves() {
    for way in WAYS {
        let mut game = Game::walled(60, 21, |x, y| x == 30 && y > 3);
        let units = game.block(way, (1, 9), (2, 2));
        let target = game.solid(way, vec3(15.0, 10.0, 0.0), NavTeam(1));
        game.trigger(GroupMove::new(
            units.clone(),
            PathRequest::follow(target).within(5.0).at_least(3.0).in_sight().taking_turns(),
        ));
        game.ticks(100);
        game.unit(target).insert(PathRequest::to_cell((33, 15)));
        game.ticks(600);
        let points = game.points(&units);
        assert!(
            points.iter().all(|at| at.x > 30.0 && (2.8..5.2).contains(&at.distance(game.at(target)))),
            "{way:?}: {points:?}"
        );
        assert!(units.iter().all(|&unit| game.outcomes(unit).is_empty()));
    }
}

#[test]
fn with_no_place_that_will_do_the_request_fails() {
    let mut game = Game::picture("...###\n...#.#\n...###");
    let target = enemy(&mut game, 4.0, 1.0);
    let in_range = PathRequest::to_entity(target).within(3.0);
    for (request, reason) in [
        (in_range.clone().at_least(1.0).in_sight(), PathError::GoalBlocked),
        (in_range.at_least(4.0), PathError::InvalidRange),
    ] {
        let unit = game.solid(Way::OnCells, Vec3::ZERO, request);
        game.finish(unit);
        assert_eq!(game.outcomes(unit), [Outcome::Failed(reason)]);
    }
}
