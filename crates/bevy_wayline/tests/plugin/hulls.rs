//! Bodies that move only the way that they point.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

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
    game.edit::<Transform>(ship).rotation = Quat::from_rotation_z(std::f32::consts::PI);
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
