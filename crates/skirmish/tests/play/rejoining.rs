use crate::scene::*;
use bevy::prelude::*;
use bevy_replicon_renet::RenetClient;
use skirmish::{
    client::{Connection, Loss},
    game::*,
    net::{PlayerKey, Rejection, SILENCE},
    rehearsal::Conditions,
    server::Settings,
};

const FULL: Connection = Connection::Lost(Loss::Rejected(Rejection::Full));

/// Joins, and returns how that has gone some seconds later.
fn join(scene: &mut Scene, name: &str, key: PlayerKey, conditions: Conditions) -> Connection {
    scene.key = key;
    scene.add(name, conditions);
    scene.wait(4.0);
    scene.connection(scene.clients.len() - 1)
}

#[test]
fn one_who_crashes_and_is_back_before_the_timeout_has_the_same_seat() {
    for (seats, pause, conditions) in [(2, 0.0, default()), (4, 0.0, Conditions::POOR), (4, 3.0, default())] {
        let mut scene = Scene::playing(Settings { seats, ..default() });
        scene.clients.pop();
        scene.wait(pause);
        let key = scene.key;
        assert_eq!(join(&mut scene, "Ben", key, conditions), Connection::Seated(BLUE));
        scene.run(SILENCE * 2);
        assert_eq!((scene.connection(1), &scene.names()[1]), (Connection::Seated(BLUE), &"Ben".into()));
    }
}

#[test]
fn a_stranger_cannot_take_the_seat_under_any_name_before_or_after_the_timeout() {
    let mut scene = Scene::playing(yard());
    let key = scene.key;
    scene.clients.pop();
    for name in ["Ben", "Ben", "Ben", "Eve"] {
        assert_eq!(join(&mut scene, name, PlayerKey::random(), default()), FULL);
    }
    assert_eq!(scene.names(), ["Ann", "bot"]);
    assert_eq!(join(&mut scene, "Ben", key, default()), Connection::Seated(BLUE));
}

#[test]
fn a_second_window_under_one_name_gets_a_seat_of_its_own() {
    let mut scene = Scene::playing(Settings { seats: 3, ..default() });
    let key = scene.key;
    assert_eq!(join(&mut scene, "Ben", key, default()), Connection::Seated(Seat(2)));
    assert_eq!(scene.connection(1), Connection::Seated(BLUE));
}

#[test]
fn a_seat_is_free_for_anyone_once_its_player_has_quit_or_the_match_is_decided() {
    let mut scene = Scene::playing(Settings { target: Some(Score(20)), ..yard() });
    scene.client(1).world_mut().resource_mut::<RenetClient>().disconnect();
    scene.wait(0.5);
    assert_eq!(join(&mut scene, "Eve", PlayerKey::random(), default()), Connection::Seated(BLUE));
    scene.clients.pop();
    (0..100).find(|_| matches!((scene.wait(1.0), scene.stage()).1, Stage::Won(..))).unwrap();
    assert_eq!(join(&mut scene, "Joe", PlayerKey::random(), default()), Connection::Seated(BLUE));
}
