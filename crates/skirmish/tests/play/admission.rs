use crate::scene::*;
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_replicon::prelude::*;
use skirmish::{
    client::{Connection, Loss},
    game::*,
    net::{ClientChannel, Hello, JoinCode, Rejection, SILENCE, Version},
    server::{Host, HostError, Settings, TIME_TO_GREET},
};

/// Lets a test change a client's greeting on its way out, or take it away.
fn tamper(app: &mut App, change: fn(Hello) -> Option<Hello>) {
    let rewrite = move |mut hellos: ResMut<Messages<Hello>>, mut is_done: Local<bool>| {
        let changed: Vec<_> = if *is_done { Vec::new() } else { hellos.drain().collect() };
        *is_done |= !changed.is_empty();
        hellos.write_batch(changed.into_iter().filter_map(change));
    };
    app.add_systems(Update, rewrite);
}

fn assert_kept_out(scene: &mut Scene, index: usize, loss: Loss, message: &str) {
    assert_eq!(scene.connection(index), Connection::Lost(loss));
    assert!(loss.to_string().contains(message), "{loss}");
    assert_eq!(picture(scene.client(index)), default());
}

#[test]
fn a_wrong_code_and_a_server_that_does_not_answer_are_told_apart() {
    let mut scene = Scene::open(yard());
    scene.code = JoinCode::random();
    scene.add("Eve", default());
    scene.wait(1.5);
    let dialled = scene.clients[0].1.address().unwrap();
    assert_kept_out(&mut scene, 0, Loss::WrongCode(dialled), "join code is wrong");
    assert_eq!(scene.stage(), Stage::Waiting);
    scene.add("Ann", default());
    (0..300).for_each(|_| scene.step_clients());
    let dialled = scene.clients[1].1.address().unwrap();
    assert_kept_out(&mut scene, 1, Loss::NoAnswer(dialled), "no server");
}

#[test]
fn another_version_or_a_bad_name_gets_no_seat() {
    let mut scene = Scene::open(yard());
    tamper(scene.add("Old", default()), |hello| Some(Hello { version: Version(1), ..hello }));
    tamper(scene.add("Sly", default()), |hello| Some(Hello { name: "a\n\x1b[2Jb".into(), ..hello }));
    scene.wait(1.0);
    assert_kept_out(&mut scene, 0, Loss::Rejected(Rejection::OtherVersion), "another version");
    assert_kept_out(&mut scene, 1, Loss::Rejected(Rejection::BadName), "1 to 16 letters");
    assert_eq!(scene.names(), ["bot", "bot"]);
}

#[test]
fn a_full_server_says_so_to_any_number_of_clients() {
    let mut scene = Scene::playing(yard());
    (0..8).for_each(|_| _ = scene.add("Late", default()));
    scene.wait(2.0);
    (2..10).for_each(|index| assert_kept_out(&mut scene, index, Loss::Rejected(Rejection::Full), "full"));
    assert_eq!(scene.names(), ["Ann", "Ben"]);
}

#[test]
fn a_client_that_never_greets_is_not_obeyed_and_is_soon_dropped() {
    let mut scene = Scene::playing(yard());
    tamper(scene.add("Mute", default()), |_| None);
    scene.wait(1.0);
    assert_eq!(*scene.client(2).world().resource::<State<ClientState>>(), ClientState::Connected);
    scene.send(2, &Order::Barricade(DOORS[0]));
    scene.run(TIME_TO_GREET);
    assert_kept_out(&mut scene, 2, Loss::Closed, "closed the connection");
    assert!(picture(&mut scene.server).1.is_empty());
}

#[test]
fn greeting_twice_takes_one_seat() {
    let mut scene = Scene::open(yard());
    scene.add("Ann", default());
    scene.wait(1.0);
    let protocol = *scene.client(0).world().resource();
    let mut again = Vec::new();
    let hello = Hello { version: skirmish::net::VERSION, protocol, name: "Twin".into() };
    bevy_replicon::postcard_utils::to_extend_mut(&hello, &mut again).unwrap();
    scene.send_bytes(0, ClientChannel::Hello, again);
    scene.wait(1.0);
    assert_eq!(scene.names(), ["Ann", "bot"]);
}

#[test]
fn a_lost_server_is_reported() {
    let mut scene = Scene::playing(yard());
    (0..300).for_each(|_| scene.step_clients());
    assert_eq!(scene.connection(0), Connection::Lost(Loss::Silent));
}

#[test]
fn a_bot_plays_for_one_who_drops_until_they_come_back_to_the_same_seat() {
    let mut scene = Scene::playing(Settings { seats: 2, ..yard() });
    scene.clients.clear();
    scene.run(SILENCE * 3);
    assert_eq!(scene.names(), ["bot", "bot"]);
    assert!(picture(&mut scene.server).0.iter().any(|&(seat, [x, _])| seat == BLUE && x > 9));
    scene.add("Ben", default());
    scene.wait(1.0);
    assert_eq!((scene.connection(0), scene.names()), (Connection::Seated(BLUE), vec!["bot".into(), "Ben".into()]));
}

#[test]
fn a_server_listens_on_loopback_and_explains_what_keeps_it_from_starting() {
    assert!(Settings::default().address.ip().is_loopback());
    let first = Scene::open(yard());
    let error = |settings| Host::open(Settings { address: first.address, ..settings }).err().unwrap();
    assert!(matches!(error(yard()), HostError::PortInUse(address) if address == first.address));
    assert!(matches!(error(Settings { seats: 5, ..yard() }), HostError::Seats));
    assert!(matches!(error(Settings { seats: 3, ..yard() }), HostError::TooFewCamps(2)));
    assert!(matches!(error(Settings { squad: 0, ..yard() }), HostError::Squad));
    assert!(matches!(error(Settings { squad: 40, ..yard() }), HostError::NoRoom));
}

#[test]
fn a_server_on_every_network_names_addresses_that_can_be_joined() {
    let host = Host::open(Settings { address: "0.0.0.0:0".parse().unwrap(), ..yard() }).unwrap();
    let addresses = host.addresses_to_join();
    assert!(addresses.iter().all(|address| !address.ip().is_unspecified() && address.port() == host.address().port()));
    assert!(addresses.iter().any(|address| address.ip().is_loopback()));
}

#[test]
fn a_server_that_has_run_for_a_year_still_takes_tokens() {
    let mut scene = Scene::open(yard());
    scene.step();
    let year = std::time::Duration::from_secs(365 * 24 * 3600);
    scene.server.insert_resource(TimeUpdateStrategy::ManualDuration(year)).update();
    scene.server.insert_resource(TimeUpdateStrategy::ManualDuration(skirmish::rehearsal::FRAME));
    scene.add("Ann", default());
    scene.wait(1.0);
    assert_eq!(scene.connection(0), Connection::Seated(RED));
}
