//! Reach from edge to edge, and places round a target.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use std::f32::consts::TAU;

fn in_range(game: &Game, units: &[Entity]) -> Vec<Entity> {
    units.iter().copied().filter(|&unit| game.get::<NavState>(unit).is_in_range()).collect()
}

fn band(game: &mut Game, way: Way, size: (u32, u32), request: PathRequest) -> Vec<Entity> {
    let units = game.block(way, (3, 8), size);
    units.iter().for_each(|&unit| _ = game.unit(unit).insert((Mover::new(4.0), request.clone())));
    units
}

#[test]
fn as_many_strike_as_fit_and_one_who_waits_takes_a_place_that_is_left() {
    for (way, fit) in [(Way::OnCells, 8), (Way::Freely, 6)] {
        let mut game = Game::open(30, 20);
        let target = game.spawn(20.0, 10.0, (Solid, Steering::default(), NavTeam(1)));
        let attackers = band(&mut game, way, (4, 4), PathRequest::follow(target).within_reach(0.15).taking_turns());
        game.ticks(14 * 64);
        let striking = in_range(&game, &attackers);
        let places = game.points(&striking);
        let farthest = if way == Way::Freely { 0.86 } else { 1.42 };
        assert!(
            striking.len() >= fit && places.iter().all(|at| at.distance(game.at(target)) < farthest),
            "{way:?}: {places:?}"
        );
        game.world_mut().despawn(striking[0]);
        game.ticks(6 * 64);
        let left: Vec<_> = attackers.into_iter().filter(|&unit| unit != striking[0]).collect();
        assert!(in_range(&game, &left).len() >= striking.len(), "{way:?}");
        assert_eq!(game.points(&striking[1..]), places[1..], "{way:?}");
    }
}

#[test]
fn a_reach_does_not_pass_through_a_wall() {
    for way in WAYS {
        let mut game = Game::walled(30, 20, |x, y| x == 10 && y < 18);
        let target = game.spawn(11.0, 8.0, (Solid, NavTeam(1)));
        let attacker = band(&mut game, way, (1, 1), PathRequest::to_entity(target).within_reach(2.0))[0];
        game.finish(attacker);
        assert!(game.outcomes(attacker) == [ARRIVED] && game.at(attacker).x > 10.0, "{way:?}: {}", game.at(attacker));
    }
}

#[test]
fn a_fighter_catches_a_target_that_walks_and_is_out_of_range_when_that_is() {
    for way in WAYS {
        let mut game = Game::open(60, 20);
        let prey = game.solid(way, vec3(10.0, 10.0, 0.0), (NavTeam(1), PathRequest::to_cell((55, 12))));
        game.edit::<Mover>(prey).speed = 2.0;
        let hunter = band(&mut game, way, (1, 1), PathRequest::follow(prey).within_reach(0.2))[0];
        let mut striking = 0;
        for _ in 0..20 * 64 {
            game.ticks(1);
            let is_in_range = game.get::<NavState>(hunter).is_in_range();
            striking += u32::from(is_in_range);
            assert!(
                !is_in_range || game.at(hunter).distance(game.at(prey)) < if way == Way::Freely { 1.05 } else { 2.9 }
            );
        }
        assert!(striking > 4 * 64, "{way:?}: {striking} ticks");
    }
}

#[test]
fn those_who_take_turns_at_any_of_many_go_round_to_the_free_ones() {
    for way in WAYS {
        let mut game = Game::open(40, 24);
        let enemies = game.block(way, (22, 9), (3, 3));
        enemies.iter().for_each(|&enemy| _ = game.unit(enemy).insert((NavTeam(1), HoldGround)));
        let attackers =
            band(&mut game, way, (3, 4), PathRequest::to_any_entity(enemies.clone()).within_reach(0.15).taking_turns());
        game.add_observer(move |on: On<Arrived>| assert!(on.target.is_some_and(|target| enemies.contains(&target))));
        game.ticks(20 * 64);
        assert!(attackers.iter().all(|&unit| game.outcomes(unit) == [ARRIVED]), "{way:?}");
        assert!(game.points(&attackers).iter().any(|at| at.x > 23.5), "{way:?}");
    }
}

#[test]
fn a_pack_spreads_evenly_near_or_far() {
    for (way, is_near) in WAYS.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let mut game = Game::open(30, 20);
        let prey = game.spawn(20.0, 10.0, (Solid, Steering::default(), NavTeam(1)));
        let request = PathRequest::follow(prey).surrounding();
        let wolves = band(
            &mut game,
            way,
            (2, 2),
            if is_near { request.within_reach(0.3) } else { request.at_least(3.0).within(4.0) },
        );
        game.ticks(12 * 64);
        let mut angles: Vec<f32> = game.points(&wolves).iter().map(|at| (at - game.at(prey)).to_angle()).collect();
        angles.sort_by(f32::total_cmp);
        let widest = (0..4).map(|at| (angles[(at + 1) % 4] - angles[at]).rem_euclid(TAU)).fold(0.0, f32::max);
        assert!(widest.to_degrees() < 115.0 && in_range(&game, &wolves).len() == 4, "{way:?}, {is_near}: {angles:?}");
    }
}

#[test]
fn a_friend_gets_past_one_who_holds_its_place_in_the_only_door() {
    for way in WAYS {
        let mut game = Game::walled(30, 20, |x, y| x == 15 && y != 8);
        let target = game.spawn(20.0, 8.0, (Solid, NavTeam(1)));
        let archer = game.solid(way, vec3(15.0, 8.0, 0.0), PathRequest::follow(target).within(5.0).in_sight());
        game.ticks(16);
        assert!(game.get::<NavState>(archer).is_in_range());
        let runner = band(&mut game, way, (1, 1), PathRequest::to_cell((25, 2)))[0];
        game.assert_arrives(runner, vec3(25.0, 2.0, 0.0));
    }
}

#[test]
fn a_reach_that_cannot_apply_fails() {
    let mut game = Game::open(9, 9);
    let target = game.spawn(7.0, 7.0, Solid);
    let bad =
        [f32::NAN, -1.0, 1e9].map(|reach| (PathRequest::follow(target).within_reach(reach), PathError::InvalidRange));
    let aimless = [PathRequest::to_cell((3, 3)).within_reach(1.0), PathRequest::to_cell((3, 3)).surrounding()];
    for (request, error) in bad.into_iter().chain(aimless.map(|request| (request, PathError::NeedsTarget))) {
        let unit = game.spawn(1.0, 1.0, (Mover::new(SPEED), Steering::default(), request));
        game.ticks(2);
        assert_eq!(game.outcomes(unit), [Outcome::Failed(error)]);
    }
}

#[test]
fn the_units_near_one_come_nearest_first_and_from_its_own_floor() {
    let mut game = Game::open(60, 60);
    let (lower, upper) = (game.map, game.world_mut().spawn(open_grid(60, 60)).id());
    game.world_mut().spawn(MapLink::two_way(MapCell::new(lower, (0, 0)), MapCell::new(upper, (0, 0))));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut spawn =
        |map| game.spawn(rng.f32() * 59.0, rng.f32() * 59.0, (Mover::new(1.0), Steering::default(), OnMap(map)));
    let (units, _): (Vec<_>, Vec<_>) = (0..200).map(|_| (spawn(lower), spawn(upper))).unzip();
    game.ticks(2);
    for range in [f32::NAN, -1.0, 0.0, 5.0, 17.0, f32::INFINITY] {
        let distance = |&unit: &Entity| game.at(unit).distance(game.at(units[0]));
        let mut expected: Vec<_> = units[1..].iter().copied().filter(|unit| distance(unit) <= range).collect();
        expected.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let found: Vec<_> =
            game.with::<Navigation, _>(|navigation| navigation.unit(units[0]).unwrap().units_within(range).collect());
        assert_eq!(found, expected, "{range}");
    }
}

#[test]
fn the_front_of_a_file_that_charges_does_not_step_aside_for_its_rear() {
    for (start, prey) in [(3, 28.0), (23, 1.0)] {
        let mut game = Game::walled(30, 9, |_, _| false);
        let prey = game.spawn(prey, 4.0, (Solid, Steering::default(), NavTeam(1)));
        let file = game.block(Way::Freely, (start, 4), (4, 1));
        file.iter().for_each(|&unit| game.edit::<Mover>(unit).speed = 3.0);
        game.ticks(16);
        let before = game.points(&file);
        file.iter()
            .for_each(|&unit| _ = game.unit(unit).insert(PathRequest::follow(prey).within_reach(0.2).taking_turns()));
        game.ticks(64);
        assert!(
            game.points(&file).iter().zip(before).all(|(now, then)| (now.x - then.x).abs() > 1.5),
            "{:?}",
            game.points(&file)
        );
    }
}

#[test]
fn a_fighter_finds_its_way_to_a_target_just_behind_a_door_or_a_long_wall() {
    type Rampart = fn(u32, u32) -> bool;
    let straight: Rampart = |x, y| x == 10 && y != 38;
    let with_door: Rampart = |x, y| x == 10 && y != 8;
    let slanting: Rampart = |x, y| x + y == 18 && x != 0;
    for (is_wall, door, target) in
        [(with_door, Some(8.0), (11.0, 8.0)), (straight, None, (11.0, 8.0)), (slanting, None, (16.0, 3.0))]
    {
        for (way, reach) in WAYS.into_iter().flat_map(|way| [0.1, 1.0, 2.0].map(|reach| (way, reach))) {
            let mut game = Game::walled(40, 40, is_wall);
            door.into_iter().for_each(|y| _ = game.spawn(10.0, y, NavDoor::default()));
            game.add_observer(|on: On<WaitingAtDoor>, mut doors: Query<&mut NavDoor>| {
                doors.get_mut(on.door).unwrap().open();
            });
            let prey = game.solid(way, Vec2::from(target).extend(0.0), NavTeam(1));
            let start = vec3(target.0 - 2.0, target.1 - 1.0, 0.0);
            let hunter = game.solid(way, start, PathRequest::to_entity(prey).within_reach(reach));
            game.ticks(40 * 64);
            assert_eq!(game.outcomes(hunter), [ARRIVED], "{way:?}, {target:?}, {reach}: on {}", game.at(hunter));
        }
    }
}
