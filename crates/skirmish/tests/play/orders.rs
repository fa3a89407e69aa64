use crate::scene::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use skirmish::{
    client::{Connection, Loss},
    game::*,
    net::ClientChannel,
    server::{ORDER_BURST, Settings},
};
use std::net::UdpSocket;

fn positions(app: &mut App, units: &[Entity]) -> Vec<Vec2> {
    units.iter().map(|&unit| app.world().get::<Transform>(unit).unwrap().translation.truncate()).collect()
}

fn assert_refused(scene: &mut Scene, order: Order, refusal: Refusal) {
    let (soldiers, barricades, _) = picture(&mut scene.server);
    scene.send(0, &order);
    assert_eq!(scene.refusals(0), [refusal], "{order:?}");
    let after = picture(&mut scene.server);
    assert_eq!((after.0, after.1), (soldiers, barricades));
}

#[test]
fn units_walk_where_they_are_sent_and_every_client_shows_them_gliding_there() {
    let mut scene = Scene::playing(yard());
    let (own, seen) = (squad(scene.client(0), RED), squad(scene.client(1), RED));
    scene.client(0).world_mut().write_message(Order::Move(own.clone(), BEACON));
    let mut before = positions(scene.client(1), &seen);
    for _ in 0..300 {
        scene.step();
        let now = positions(scene.client(1), &seen);
        assert!(now.iter().zip(&before).all(|(a, b)| a.distance(*b) < 0.25), "{before:?} to {now:?}");
        before = now;
    }
    let true_units = scene.squad(RED);
    let truth = positions(&mut scene.server, &true_units);
    let is_shown = |at: Vec2| before.contains(&Place::new(at).point());
    assert!(truth.iter().all(|&at| at.distance(BEACON.as_vec2()) < 2.0 && is_shown(at)), "{truth:?} {before:?}");
    assert_eq!(scene.ask(|board| board.beacons().collect::<Vec<_>>()), [(BEACON, Some(RED))]);
}

#[test]
fn only_a_units_own_player_learns_its_route() {
    let mut scene = Scene::playing(yard());
    let unit = scene.squad(RED)[0];
    scene.send(0, &Order::Move(vec![unit], BEACON));
    scene.wait(0.5);
    let mut goals = |index| {
        let world = scene.client(index).world_mut();
        world.query::<&Trail>().iter(world).filter_map(|trail| trail.0.last().copied()).collect::<Vec<_>>()
    };
    assert_eq!((goals(0), goals(1)), (vec![BEACON], vec![]));
    scene.send(0, &Order::Halt(vec![unit]));
    scene.wait(6.0);
    assert!(positions(&mut scene.server, &[unit])[0].x < 9.0);
}

#[test]
fn a_bad_order_changes_nothing_and_its_sender_is_told_why() {
    let mut scene = Scene::playing(yard());
    let (own, theirs) = (scene.squad(RED)[0], scene.squad(BLUE)[0]);
    let stale = scene.server.world_mut().spawn_empty().id();
    scene.server.world_mut().despawn(stale);
    let world = scene.server.world_mut();
    let player = world.query_filtered::<Entity, With<Player>>().iter(world).next().unwrap();
    for (order, refusal) in [
        (Order::Move(vec![own, theirs], BEACON), Refusal::NotYours),
        (Order::Halt(vec![theirs]), Refusal::NotYours),
        (Order::Move(vec![own, stale], BEACON), Refusal::Gone),
        (Order::Move(vec![player], BEACON), Refusal::Gone),
        (Order::Move(vec![own], UVec2::new(19, 0)), Refusal::OffTheMap),
        (Order::Move(vec![own; 251], BEACON), Refusal::TooLarge),
        (Order::Move(vec![own; 2600], BEACON), Refusal::TooLarge),
        (Order::Barricade(UVec2::MAX), Refusal::OffTheMap),
        (Order::Barricade(UVec2::new(9, 3)), Refusal::Occupied),
        (Order::Barricade(UVec2::new(3, 1)), Refusal::Occupied),
        (Order::Barricade(BEACON + 1), Refusal::AtBeacon),
    ] {
        assert_refused(&mut scene, order, refusal);
    }
    assert_eq!(scene.refusals(1), []);
}

#[test]
fn no_order_is_taken_before_the_match() {
    let mut scene = Scene::open(yard());
    scene.add("Ann", default());
    scene.wait(1.0);
    assert_refused(&mut scene, Order::Barricade(DOORS[0]), Refusal::NotNow);
}

#[test]
fn a_barricade_makes_everyone_reroute_until_it_expires() {
    let mut scene = Scene::playing(yard());
    let unit = scene.squad(BLUE)[0];
    scene.send(1, &Order::Move(vec![unit], BEACON));
    scene.wait(0.3);
    scene.send(0, &Order::Barricade(DOORS[0]));
    let cell = |scene: &mut Scene| scene.server.world().get::<Spot>(unit).unwrap().0;
    let walked: Vec<_> = (0..400).map(|_| (scene.step(), cell(&mut scene)).1).collect();
    assert!(walked.contains(&DOORS[1]) && !walked.contains(&DOORS[0]) && walked.ends_with(&[BEACON]));
    assert_eq!(picture(scene.client(1)).1, [DOORS[0].to_array()]);
    scene.wait(5.5);
    assert!(picture(scene.client(1)).1.is_empty());
    let world = scene.server.world_mut();
    assert_eq!(world.query::<&NavGrid>().single(world).unwrap().get(DOORS[0]), Some(Terrain::OPEN));
}

#[test]
fn barricades_are_few_and_seal_off_no_beacon_even_when_placed_in_one_tick() {
    let mut scene = Scene::playing(yard());
    DOORS.into_iter().for_each(|door| scene.send(0, &Order::Barricade(door)));
    assert_eq!(scene.refusals(0), [Refusal::WouldSeal]);
    assert_refused(&mut scene, Order::Barricade(DOORS[0]), Refusal::Occupied);
    (0..3).for_each(|x| scene.send(0, &Order::Barricade(UVec2::new(x, 3))));
    assert_eq!(scene.refusals(0), [Refusal::NoBarricadeLeft]);
    assert_eq!(picture(&mut scene.server).1, [[0, 3], [1, 3], [9, 1]]);
}

#[test]
fn the_largest_squad_fits_in_one_order() {
    let field = format!("A{}*{}B\n", ".".repeat(50), ".".repeat(50)) + &(".".repeat(103) + "\n").repeat(20);
    let mut scene = Scene::playing(Settings { map: Some(field.parse().unwrap()), squad: 250, ..yard() });
    let own = squad(scene.client(0), RED);
    scene.client(0).world_mut().write_message(Order::Move(own, UVec2::new(50, 10)));
    assert_eq!(scene.refusals(0), []);
    let world = scene.server.world_mut();
    assert_eq!(world.query::<&PathRequest>().iter(world).count(), 250);
}

#[test]
fn garbage_changes_nothing() {
    let (mut scene, mut rng) = (Scene::playing(yard()), fastrand::Rng::with_seed(1));
    let (before, stranger) = (picture(&mut scene.server), UdpSocket::bind("127.0.0.1:0").unwrap());
    for _ in 0..100 {
        let bytes: Vec<u8> = (0..rng.usize(..1300)).map(|_| rng.u8(..)).collect();
        stranger.send_to(&bytes, scene.address).unwrap();
        scene.send_bytes(0, ClientChannel::Hello, bytes.clone());
        // Half of it begins as a move does, and claims a list of any length.
        scene.send_bytes(0, ClientChannel::Order, [&[0][..rng.usize(..2)], &bytes].concat());
        scene.wait(0.1);
    }
    assert_eq!((picture(&mut scene.server), scene.connection(0)), (before, Connection::Seated(RED)));
}

#[test]
fn orders_beyond_the_rate_are_dropped_and_the_allowance_comes_back() {
    let mut scene = Scene::playing(yard());
    (0..ORDER_BURST).for_each(|_| scene.send(0, &Order::Halt(Vec::new())));
    (0..5).for_each(|_| scene.send(0, &Order::Barricade(DOORS[0])));
    assert_eq!(scene.refusals(0), [Refusal::TooFast]);
    assert!(picture(&mut scene.server).1.is_empty());
    scene.wait(0.5);
    scene.send(0, &Order::Barricade(DOORS[0]));
    assert_eq!((scene.refusals(0).len(), picture(&mut scene.server).1.len()), (0, 1));
}

#[test]
fn a_flood_costs_its_sender_the_seat_and_delays_nobody() {
    let frames_to_obey = |flood: usize, length: usize| {
        let mut scene = Scene::playing(yard());
        (0..flood).for_each(|_| scene.send_bytes(0, ClientChannel::Order, vec![0xff; length]));
        scene.send(1, &Order::Barricade(DOORS[0]));
        let frames = (0..40).position(|_| (scene.step(), picture(scene.client(1)).1.len()).1 > 0);
        scene.wait(1.0);
        (frames.unwrap(), scene.connection(0), scene.names())
    };
    let (usual, ..) = frames_to_obey(0, 0);
    for (flood, length) in [(5000, 4), (1, 100_000)] {
        assert_eq!(
            frames_to_obey(flood, length),
            (usual, Connection::Lost(Loss::Closed), vec!["bot".into(), "Ben".into()])
        );
    }
}
