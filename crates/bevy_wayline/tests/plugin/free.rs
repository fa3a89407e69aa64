//! Units with `Steering`.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

fn body() -> impl Bundle {
    (Mover::new(4.0), Steering::default(), Solid)
}

#[test]
fn on_the_ground_of_a_3d_game_it_stops_on_the_point_faces_its_way_and_keeps_its_height() {
    let mut game = Game::empty().with_map((open_grid(20, 20), GridLayout::xz(2.0))).hearing_entries();
    let (from, goal) = (vec3(2.0, 1.5, 2.0), vec3(30.6, 1.5, 21.3));
    let unit = (Transform::from_translation(from), body(), Facing::new(Dir3::NEG_Z, 2.0), PathRequest::to_point(goal));
    let unit = game.world_mut().spawn(unit).id();
    game.ticks(32);
    let way = (goal - from).normalize();
    assert!(game.get::<NavState>(unit).velocity().distance(way * 8.0) < 0.05);
    assert!((game.get::<Transform>(unit).rotation.angle_between(Quat::IDENTITY) - 1.0).abs() < 0.1);
    game.finish(unit);
    let transform = game.get::<Transform>(unit);
    assert!(transform.translation.distance(goal) < 0.01 && transform.forward().distance(way) < 0.01);
    assert_eq!((game.outcomes(unit), game.get::<NavState>(unit).velocity()), (vec![ARRIVED], Vec3::ZERO));
    assert_eq!(game.log().entered.last(), Some(&uvec2(15, 11)));
}

#[test]
fn a_unit_on_cells_has_a_velocity_too() {
    let mut game = Game::open(9, 1);
    let unit = game.walker((0, 0), (8, 0));
    game.ticks(6);
    assert_eq!(game.get::<NavState>(unit).velocity(), Vec3::X * SPEED);
    game.finish(unit);
    assert_eq!(game.get::<NavState>(unit).velocity(), Vec3::ZERO);
}

#[test]
fn it_is_shown_between_ticks() {
    let mut game = Game::open(20, 3);
    let unit = game.spawn(1.0, 1.0, (body(), PathRequest::to_cell((18, 1))));
    game.ticks(64);
    for _ in 0..12 {
        let before = game.at(unit);
        game.frames(1, TICK / 3);
        assert!((game.at(unit).x - before.x - 4.0 / 64.0 / 3.0).abs() < 1e-3);
    }
}

#[test]
fn it_changes_its_way_of_moving_in_mid_route_without_a_jump() {
    let mut game = Game::open(20, 12);
    let unit = game.spawn(1.0, 1.0, (body(), PathRequest::to_world(vec2(17.3, 9.8))));
    for tick in 0..600 {
        match tick {
            50 | 150 => _ = game.unit(unit).remove::<Steering>(),
            107 | 171 => _ = game.unit(unit).insert(Steering::default()),
            _ => {}
        }
        let before = game.at(unit);
        game.ticks(1);
        assert!(game.at(unit).distance(before) < 0.07, "on tick {tick}");
    }
    assert!(game.outcomes(unit) == [ARRIVED] && game.at(unit).distance(vec2(17.3, 9.8)) < 0.01, "{}", game.at(unit));
}

#[test]
fn it_runs_an_itinerary_through_a_door_and_a_link_by_its_own_profile() {
    let mut game = Game::picture("..#..~..#..\n.....~..#..\n..#..~..#..");
    let door = game.spawn(2.0, 1.0, NavDoor::default());
    game.world_mut().spawn(NavLink(Link::one_way((7, 1), (9, 1))));
    let swimmer = NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN));
    let stops = Itinerary::queue([PathRequest::to_world(vec2(6.2, 0.1)), PathRequest::to_world(vec2(10.1, 1.7))]);
    let unit = game.spawn(0.0, 0.0, (body(), swimmer, stops));
    game.ticks(200);
    assert!(game.at(unit).x < 1.2 && game.get::<NavState>(unit).activity() == Activity::Waiting);
    game.edit::<NavDoor>(door).open();
    game.ticks(300);
    assert!(game.outcomes(unit) == [ARRIVED, ARRIVED] && game.at(unit).distance(vec2(10.1, 1.7)) < 0.01);
}

#[test]
fn it_catches_a_large_body_that_the_game_moves_and_never_overlaps_it() {
    let mut game = Game::open(30, 12);
    let giant = game.spawn(12.0, 3.0, (Steering::new(1.4), Solid));
    let unit = game.spawn(1.0, 1.0, (body(), PathRequest::to_entity(giant)));
    for _ in 0..400 {
        game.edit::<Transform>(giant).translation += vec3(1.5, 0.5, 0.0) / 64.0;
        game.ticks(1);
        assert!(game.at(unit).distance(game.at(giant)) > 1.7);
    }
    assert_eq!(game.outcomes(unit), [ARRIVED]);
    assert!(game.at(giant).distance(vec2(12.0, 3.0) + vec2(1.5, 0.5) * 400.0 / 64.0) < 1e-3);
}

#[test]
fn a_follower_keeps_pace_without_stopping_and_starting() {
    let mut game = Game::open(60, 12);
    let leader = game.spawn(4.0, 3.0, ());
    let unit = game.spawn(1.0, 1.0, (body(), PathRequest::follow(leader)));
    for tick in 0..900 {
        game.edit::<Transform>(leader).translation += vec3(2.0, 0.3, 0.0) / 64.0;
        game.ticks(1);
        let velocity = game.get::<NavState>(unit).velocity();
        assert!(tick < 300 || velocity.distance(vec3(2.0, 0.3, 0.0)) < 0.5, "{velocity} on tick {tick}");
    }
    assert!(game.at(unit).distance(game.at(leader)) < 1.1);
}

#[test]
fn a_body_that_the_game_drives_is_advised_and_never_moved() {
    let mut game = Game::picture("....#....\n.........\n.........\n....#....");
    let unit = game.spawn(1.0, 0.0, (body(), DesiredVelocity::default(), PathRequest::to_world(vec2(7.3, 3.0))));
    for _ in 0..200 {
        let before = game.at(unit);
        game.ticks(1);
        assert_eq!(game.at(unit), before);
        let velocity = game.get::<DesiredVelocity>(unit).get();
        game.edit::<Transform>(unit).translation += velocity / 64.0;
    }
    assert!(game.outcomes(unit) == [ARRIVED] && game.at(unit).distance(vec2(7.3, 3.0)) < 0.11);
    assert_eq!((game.log().paths, game.get::<DesiredVelocity>(unit).get()), (1, Vec3::ZERO));
}

#[test]
fn bad_values_fail_their_own_unit_and_no_other() {
    let mut game = Game::open(12, 5);
    let to = |y| PathRequest::to_cell((10, y));
    let sound = game.spawn(1.0, 0.0, (body(), to(0)));
    let wide = game.spawn(1.0, 2.0, (Mover::new(4.0), Steering::new(f32::NAN), Solid, to(2)));
    let hasty = game.spawn(1.0, 4.0, (Mover::new(4.0), Steering::default().with_acceleration(-1.0), to(4)));
    [Vec3::NAN, Vec3::X * 1e30].into_iter().for_each(|blow| game.world_mut().trigger(Knockback::new(sound, blow)));
    game.finish(sound);
    let failed = |error| vec![Outcome::Failed(error)];
    let expected = [vec![ARRIVED], failed(PathError::InvalidRadius), failed(PathError::InvalidAcceleration)];
    assert_eq!([sound, wide, hasty].map(|unit| game.outcomes(unit)), expected);
    game.unit(wide).insert((Steering::default(), to(2)));
    game.finish(wide);
    assert_eq!(game.at(wide).round(), vec2(10.0, 2.0));
}
