use crate::scene::*;
use bevy::prelude::*;
use skirmish::{game::*, server::Settings};

/// Six a side, with camps 29 cells apart on open ground.
fn meadow() -> Scene {
    let rows = (".".repeat(36) + "\n").repeat(8);
    let map = format!("{rows}...A{}B...\n{rows}{}*", ".".repeat(28), ".".repeat(35));
    Scene::playing(Settings { map: Some(map.parse().unwrap()), squad: 6, ..yard() })
}

fn points(app: &mut App, seat: Seat) -> Vec<Vec2> {
    squad(app, seat).into_iter().map(|unit| app.world().get::<Place>(unit).unwrap().point()).collect()
}

#[test]
fn a_squad_forms_a_line_across_the_way_that_it_faces() {
    let mut scene = meadow();
    let (units, at) = (squad(scene.client(0), RED), vec2(15.0, 9.0));
    let order = Manoeuvre::Form { units, shape: Shape::Line, at: Place::new(at), towards: Place::new(at + Vec2::Y) };
    scene.client(0).world_mut().write_message(order);
    scene.wait(12.0);
    let seen = points(scene.client(1), RED);
    assert!(seen.iter().all(|point| (point.y - at.y).abs() < 0.3 && (point.x - at.x).abs() < 4.0), "{seen:?}");
}

#[test]
fn units_fire_from_an_arc_until_their_target_is_back_in_its_camp() {
    let mut scene = meadow();
    let (start, field) = (points(&mut scene.server, BLUE)[0], UVec2::new(18, 9));
    let scout = scene.squad(BLUE)[0];
    scene.send(1, &Order::Move(vec![scout], field));
    scene.wait(7.0);
    let (units, rivals) = (squad(scene.client(0), RED), squad(scene.client(0), BLUE));
    let world = scene.client(0).world_mut();
    let target = rivals.into_iter().find(|&unit| world.get::<Spot>(unit) == Some(&Spot(field))).unwrap();
    world.write_message(Manoeuvre::Engage { units: units.clone(), target });
    let mut most_firing = 0;
    for _ in 0..100 {
        scene.wait(0.1);
        let world = scene.client(0).world();
        let firing = units.iter().filter(|&&unit| world.get::<Firing>(unit).unwrap().0.is_some());
        most_firing = most_firing.max(firing.count());
    }
    assert!(most_firing >= 4, "{most_firing}");
    assert!(points(scene.client(0), BLUE).contains(&start));
    assert!(points(&mut scene.server, RED).iter().all(|point| point.x < 20.0), "they do not chase it home");
}

#[test]
fn a_bad_manoeuvre_is_refused_and_manoeuvres_count_towards_the_rate() {
    let mut scene = meadow();
    let (own, theirs) = (squad(scene.client(0), RED), squad(scene.client(0), BLUE));
    let form = |units: &[Entity], at: Vec2| {
        let at = Place::new(at);
        Manoeuvre::Form { units: units.to_vec(), shape: Shape::Box, at, towards: at }
    };
    for (orders, refusal) in [
        (vec![form(&theirs, Vec2::ONE)], Refusal::NotYours),
        (vec![form(&own, Vec2::splat(99.0))], Refusal::OffTheMap),
        (vec![Manoeuvre::Engage { units: theirs.clone(), target: own[0] }], Refusal::NotYours),
        (vec![form(&[], Vec2::ONE); 30], Refusal::TooFast),
    ] {
        let before = picture(&mut scene.server);
        scene.client(0).world_mut().write_message_batch(orders);
        assert_eq!((scene.refusals(0), picture(&mut scene.server)), (vec![refusal], before));
    }
}
