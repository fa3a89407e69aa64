//! A player on the keys.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[derive(Resource, Default)]
struct Knocks(u32);

fn hold(game: &mut Game, player: Entity, direction: Vec2, ticks: u32) {
    game.unit(player).insert(DirectControl(direction.extend(0.0)));
    game.ticks(ticks);
}

#[test]
fn a_direction_sets_the_speed_and_a_unit_on_cells_comes_to_rest_on_a_centre() {
    for way in WAYS {
        let mut game = Game::open(60, 5);
        let player = game.solid(way, Vec3::Y * 2.0, ());
        for (length, speed) in [(0.25, SPEED / 4.0), (1.0, SPEED), (1e6, SPEED)] {
            hold(&mut game, player, Vec2::X * length, 31);
            let state = game.get::<NavState>(player);
            assert!((state.velocity().x - speed).abs() < 0.01 && state.activity() == Activity::Walking, "{state:?}");
        }
        hold(&mut game, player, Vec2::ZERO, 64);
        let (at, state) = (game.at(player), game.get::<NavState>(player));
        assert!(state.velocity() == Vec3::ZERO && state.activity() == Activity::Idle);
        assert!(way == Way::Freely || at.distance(at.round()) < 0.01, "{at}");
    }
}

#[test]
fn a_direction_cancels_a_request_and_none_lets_it_run() {
    for way in WAYS {
        let mut game = Game::open(30, 9);
        let player = game.solid(
            way,
            Vec3::ZERO,
            (DirectControl::default(), Itinerary::patrol([(29, 0), (0, 0)].map(PathRequest::to_cell))),
        );
        game.ticks(30);
        hold(&mut game, player, Vec2::Y, 64);
        assert!(game.outcomes(player) == [Outcome::Cancelled] && game.at(player).y > 8.0);
        game.unit(player).remove::<DirectControl>().insert(PathRequest::to_cell((2, 2)));
        game.assert_arrives(player, vec3(2.0, 2.0, 0.0));
    }
}

#[test]
fn a_direction_that_is_not_finite_stops_the_unit() {
    for number in [f32::NAN, f32::INFINITY, f32::MAX] {
        let mut game = Game::open(30, 3);
        let player = game.solid(Way::Freely, Vec3::ZERO, ());
        hold(&mut game, player, Vec2::X, 16);
        hold(&mut game, player, Vec2::splat(number), 64);
        assert!(game.at(player).x < 6.0 && game.get::<NavState>(player).velocity() == Vec3::ZERO, "{number}");
    }
}

#[test]
fn a_player_pushes_lighter_enemies_and_is_stopped_by_the_rest() {
    let [light, lighter_by_far, equal] = [0.8, 0.1, 1.0].map(|mass| {
        let mut game = Game::open(30, 1);
        let player = game.solid(Way::Freely, Vec3::ZERO, ());
        let enemy = game.solid(Way::Freely, Vec3::X * 2.0, (NavTeam(1), NavMass(mass)));
        game.edit::<Mover>(enemy).speed = 4.0;
        hold(&mut game, player, Vec2::X * 0.25, 3 * 64);
        game.at(enemy).x - 2.0
    });
    assert!(equal == 0.0 && light > 0.5 && lighter_by_far > light, "{equal}, {light} and {lighter_by_far}");
}

#[test]
fn a_player_knocks_once_on_a_closed_door_and_goes_on_when_it_opens() {
    for way in WAYS {
        let mut game = Game::open(12, 1);
        game.init_resource::<Knocks>().add_observer(|_: On<WaitingAtDoor>, mut knocks: ResMut<Knocks>| knocks.0 += 1);
        let (door, player) = (game.spawn(5.0, 0.0, NavDoor::default()), game.solid(way, Vec3::ZERO, ()));
        hold(&mut game, player, Vec2::X, 128);
        assert!(game.at(player).x < 4.2 && game.get::<NavState>(player).activity() == Activity::Waiting);
        assert_eq!(game.world().resource::<Knocks>().0, 1);
        game.edit::<NavDoor>(door).open();
        game.ticks(64);
        assert!(game.at(player).x > 11.0);
    }
}

#[test]
fn a_player_climbs_a_ladder_by_pressing_against_its_wall_and_only_once() {
    for way in WAYS {
        let mut game = Game::open(9, 3);
        let (lower, upper) = (game.map, game.world_mut().spawn(open_grid(9, 3)).id());
        game.world_mut().spawn(MapLink::two_way(MapCell::new(lower, (4, 2)), MapCell::new(upper, (4, 2))).with_cost(4));
        let player = game.solid(way, vec3(0.0, 2.0, 0.0), OnMap(lower));
        hold(&mut game, player, Vec2::X, 64);
        assert!(game.at(player).x > 8.0 && game.get::<OnMap>(player).0 == lower);
        *game.edit::<Transform>(player) = Transform::from_xyz(4.0, 0.0, 0.0);
        hold(&mut game, player, Vec2::Y, 40);
        for _ in 0..100 {
            game.ticks(1);
            assert_eq!(game.get::<OnMap>(player).0, upper, "{way:?}");
        }
        hold(&mut game, player, Vec2::NEG_Y, 32);
        assert!(game.at(player).y < 0.0);
    }
}

#[test]
fn a_player_under_fog_is_stopped_by_a_wall_that_it_had_not_seen() {
    let mut game = Game::walled(20, 3, |x, _| x == 9);
    let map = game.map;
    game.unit(map).insert(NavFog::for_teams([0]));
    let player = game.solid(Way::Freely, Vec3::Y, ());
    hold(&mut game, player, Vec2::X, 128);
    assert!((game.at(player).x - 8.15).abs() < 0.02, "{}", game.at(player));
}
