//! Places in range and in sight of a target.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{Formation, prelude::*};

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
    // In the open there are four cells, or room for seven round bodies. In a corridor there are two places, of which
    // one is behind the target.
    for (way, height, places) in
        WAYS.into_iter().flat_map(|way| [(way, 15, if way == Way::OnCells { 4 } else { 7 }), (way, 1, 1)])
    {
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

/// At a pace that a player can follow.
fn recruit(game: &mut Game, at: Vec2, radius: f32, request: PathRequest) -> Entity {
    game.spawn(at.x, at.y, (Mover::new(4.0), Steering::new(radius), Solid, request))
}

fn player(game: &mut Game, x: f32, y: f32) -> Entity {
    game.spawn(x, y, (Solid, Steering::new(0.4), NavTeam(1)))
}

/// The requests of a knight and an archer, with their ranges.
fn stances(request: PathRequest) -> [(PathRequest, f32); 2] {
    [(request.clone().within(1.5).taking_turns(), 1.5), (request.at_least(3.0).within(7.0).in_sight(), 7.0)]
}

#[test]
fn round_bodies_arrive_in_range_of_the_very_point_that_their_target_is_on() {
    for (stance, radius, turn) in (0..32).map(|at| (at % 2, [0.35, 0.9][at / 2 % 2], at / 4)) {
        let mut game = Game::walled(31, 31, |_, _| false);
        let target = player(&mut game, 15.4, 15.45);
        let (request, range) = stances(PathRequest::to_entity(target))[stance].clone();
        let unit = recruit(&mut game, Vec2::splat(15.0) + Vec2::from_angle(turn as f32 * 0.8) * 11.0, radius, request);
        game.finish_all(&[unit]);
        let distance = game.at(unit).distance(game.at(target));
        assert!(game.outcomes(unit) == [ARRIVED] && distance <= range, "{distance} of {range}, radius {radius}");
    }
}

#[test]
fn round_bodies_keep_in_range_of_a_target_that_walks_away_or_catch_it() {
    for (stance, follows) in [(0, true), (1, true), (0, false), (1, false)] {
        let mut game = Game::walled(60, 11, |_, _| false);
        let target = player(&mut game, 12.0, 5.0);
        let request = if follows { PathRequest::follow(target) } else { PathRequest::to_entity(target) };
        let (request, range) = stances(request)[stance].clone();
        let unit = recruit(&mut game, vec2(10.0 - range, 5.0), 0.35, request);
        let mut ticks_in_range = 0;
        for _ in 0..640 {
            game.edit::<Transform>(target).translation.x += 3.0 / 64.0;
            game.ticks(1);
            ticks_in_range += u32::from(game.at(unit).distance(game.at(target)) <= range);
        }
        let has_kept_up = if follows { ticks_in_range > 400 } else { game.outcomes(unit) == [ARRIVED] };
        assert!(has_kept_up && ticks_in_range > 0, "{ticks_in_range} ticks within {range}, following: {follows}");
    }
}

#[test]
fn attackers_come_to_rest_before_a_door_that_their_target_holds() {
    let cases = [(14.0, true), (15.0, true), (16.0, true), (15.0, false)];
    for (way, (x, takes_turns)) in WAYS.into_iter().flat_map(|way| cases.map(|case| (way, case))) {
        let mut game = Game::walled(30, 15, |x, y| x == 15 && y != 7);
        let (units, target) = (game.block(way, (5, 3), (1, 8)), player(&mut game, x, 7.0));
        let request = PathRequest::follow(target).within(1.5);
        game.trigger(GroupMove::new(units.clone(), if takes_turns { request.taking_turns() } else { request }));
        game.ticks(640);
        let points = game.points(&units);
        game.ticks(320);
        assert_eq!((game.points(&units), &game.log().outcomes[..]), (points.clone(), &[][..]), "{way:?}, {x}");
        assert!(points.iter().any(|at| at.distance(game.at(target)) <= 1.5));
    }
}

#[test]
fn those_who_find_no_room_beside_a_target_that_stands_arrive_short() {
    for (way, speed) in WAYS.into_iter().flat_map(|way| [2.5, 3.0, 4.0, SPEED].map(|speed| (way, speed))) {
        let mut game = Game::walled(30, 15, |_, _| false);
        let (units, target) = (game.block(way, (8, 5), (3, 4)), player(&mut game, 20.0, 7.0));
        units.iter().for_each(|&unit| game.edit::<Mover>(unit).speed = speed);
        game.trigger(GroupMove::new(units.clone(), PathRequest::to_entity(target)));
        for _ in 0..1280 {
            let before = arrived(&game, &units);
            game.ticks(1);
            for unit in arrived(&game, &units).into_iter().filter(|unit| !before.contains(unit)) {
                let distance = game.at(unit).distance(game.at(target));
                assert!(distance <= 1.01 + speed * TICK.as_secs_f32(), "{way:?} at {speed}: {distance}");
            }
        }
        let is_short = |unit: &&Entity| game.outcomes(**unit) == [Outcome::Arrived(Reach::Short)];
        let near = arrived(&game, &units);
        assert!(near.len() >= 3 && near.len() + units.iter().filter(is_short).count() == 12, "{way:?} at {speed}");
    }
}

#[test]
fn a_follower_that_was_shut_out_sets_off_when_the_door_opens_or_it_gets_the_key() {
    const KEY: TerrainKind = TerrainKind(7);
    for (way, gets_key) in WAYS.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut game = Game::walled(20, 5, |x, y| x == 10 && y != 2);
        let (door, target) = (game.spawn(10.0, 2.0, NavDoor::default().with_key(KEY)), enemy(&mut game, 17.0, 2.0));
        game.add_observer(|on: On<WaitingAtDoor>, mut doors: Query<&mut NavDoor>| {
            doors.get_mut(on.door).unwrap().open()
        });
        let unit = game.solid(way, vec3(2.0, 2.0, 0.0), PathRequest::follow(target).or_nearest());
        game.ticks(100);
        assert_eq!(game.at(unit), vec2(9.0, 2.0));
        if gets_key {
            game.unit(unit).insert(NavKeys(vec![KEY]));
        } else {
            game.edit::<NavDoor>(door).open();
        }
        game.ticks(150);
        assert!(game.at(unit).x > 15.0, "{way:?}, key: {gets_key}");
    }
}

#[test]
fn a_group_goes_round_by_another_bridge_when_its_first_finds_one_held() {
    for formation in [Formation::square(), Formation::square().keeping_pace()] {
        let mut game = Game::walled(50, 32, |x, y| (30..34).contains(&x) && y != 8 && !(24..27).contains(&y));
        player(&mut game, 32.0, 8.0);
        let units = game.block(Way::Freely, (20, 6), (5, 4));
        units.iter().for_each(|&unit| game.edit::<Mover>(unit).speed = 3.0);
        game.trigger(GroupMove::new(units.clone(), PathRequest::to_cell((42, 8)).in_formation(formation)));
        game.ticks(45 * 64);
        assert_eq!(arrived(&game, &units), units, "{:?}", game.points(&units));
    }
}
