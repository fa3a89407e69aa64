//! Bodies that move only the way that they point.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use std::f32::consts::PI;

/// It points east.
fn ship(game: &mut Game, x: f32, y: f32) -> Entity {
    game.spawn(x, y, (Mover::new(3.0), Steering::new(0.45).with_turn_rate(1.0), Solid, Facing::new(Dir3::X, 0.1)))
}

fn front(game: &Game, unit: Entity) -> Vec2 {
    (game.get::<Transform>(unit).rotation * Vec3::X).truncate()
}

#[test]
fn a_hull_turns_about_in_an_arc_at_sea_and_on_the_spot_in_a_canal() {
    for (height, least, most) in [(31, 4.0, 7.0), (1, 0.0, 0.06)] {
        let (mut game, middle) = (Game::open(40, height), (height / 2) as f32);
        let ship = ship(&mut game, 30.0, middle);
        game.unit(ship).insert(PathRequest::to_world(vec2(3.0, middle)));
        let mut widest = 0.0_f32;
        for _ in 0..16 * 64 {
            let (before, pointed) = (game.at(ship), front(&game, ship));
            game.ticks(1);
            let (step, points) = (game.at(ship) - before, front(&game, ship));
            assert!(pointed.angle_to(points).abs() < 1.1 / 64.0 && step.dot(points) >= 0.99 * step.length() - 1e-5);
            widest = widest.max((game.at(ship).y - middle).abs());
        }
        game.assert_arrives(ship, vec3(3.0, middle, 0.0));
        assert!((least..most).contains(&widest), "{widest} in {height}");
    }
}

#[test]
fn a_hull_turns_to_its_bearing_at_its_rate_and_at_once_when_the_game_turns_it() {
    let mut game = Game::open(20, 9);
    let ship = ship(&mut game, 2.0, 4.0);
    game.unit(ship).insert(PathRequest::to_cell((10, 4)).facing(Vec3::NEG_Y));
    game.finish(ship);
    assert!(front(&game, ship).x > 0.9);
    game.ticks(2 * 64);
    assert!(front(&game, ship).distance(Vec2::NEG_Y) < 0.01 && game.at(ship).distance(vec2(10.0, 4.0)) < 0.01);
    game.edit::<Transform>(ship).rotation = Quat::from_rotation_z(PI);
    game.ticks(2);
    assert!(game.get::<NavState>(ship).heading().distance(Vec3::NEG_X) < 0.01);
}

#[test]
fn the_slowest_hull_outlasts_its_patience_while_it_turns() {
    let mut game = Game::open(9, 1);
    let ship = ship(&mut game, 6.0, 0.0);
    game.unit(ship).insert((Steering::new(0.45).with_turn_rate(0.02), PathRequest::to_cell((1, 0))));
    game.assert_arrives(ship, Vec3::X);
}

#[test]
fn slow_ships_on_the_open_sea_steer_clear_of_each_other_without_slowing() {
    for other_goal in [Some(vec2(8.0, 15.0)), None] {
        let mut game = Game::open(70, 30);
        let mut ship = |x: f32, goal: Option<Vec2>| {
            let steering = Steering::new(1.2).with_turn_rate(0.5).with_acceleration(1.0);
            let at =
                Transform::from_xyz(x, 15.0, 0.0).with_rotation(Quat::from_rotation_z(if x > 9.0 { PI } else { 0.0 }));
            let mut ship = game.world_mut().spawn((at, Mover::new(2.5), steering, Solid, Facing::new(Dir3::X, 0.1)));
            goal.into_iter().for_each(|goal| _ = ship.insert(PathRequest::to_world(goal)));
            ship.id()
        };
        let (first, _) =
            (ship(8.0, Some(vec2(62.0, 15.0))), ship(if other_goal.is_some() { 62.0 } else { 35.0 }, other_goal));
        game.ticks(4 * 64);
        for _ in 0..16 * 8 {
            let before = game.at(first);
            game.ticks(8);
            assert!(game.at(first).distance(before) * 8.0 > 2.0, "{other_goal:?}: it slows on {before}");
        }
    }
}
