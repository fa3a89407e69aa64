use crate::scene::*;
use bevy::prelude::*;
use skirmish::{
    client::autopilot,
    game::*,
    rehearsal::{Conditions, on_board},
    server::Settings,
};

fn scores(scene: &mut Scene) -> Vec<u32> {
    picture(&mut scene.server).2.iter().map(|score| score.0).collect()
}

/// Returns the seconds that it took.
fn play_out(scene: &mut Scene) -> u32 {
    (1..600).find(|_| matches!((scene.wait(1.0), scene.stage()).1, Stage::Won(..))).expect("nobody wins")
}

#[test]
fn the_most_units_at_a_beacon_score_a_tie_does_not_and_a_rematch_follows_the_win() {
    let mut scene = Scene::playing(Settings { target: Some(Score(12)), ..yard() });
    let (red, blue) = (scene.squad(RED), scene.squad(BLUE));
    let start = picture(&mut scene.server);
    scene.send(0, &Order::Move(red[..1].to_vec(), BEACON + UVec2::Y));
    scene.send(1, &Order::Move(blue[..1].to_vec(), BEACON - UVec2::Y));
    scene.wait(5.0);
    let tied = scores(&mut scene);
    scene.wait(3.0);
    assert_eq!(scores(&mut scene), tied);
    scene.send(1, &Order::Move(blue[1..2].to_vec(), BEACON));
    play_out(&mut scene);
    assert_eq!((scene.stage(), scores(&mut scene)), (Stage::Won(BLUE, rules::RESULT_SHOWN), vec![tied[0], 12]));
    scene.wait(10.0);
    assert_eq!((scene.stage(), picture(scene.client(0))), (Stage::Playing, start));
    scene.send(0, &Order::Move(red, BEACON));
    assert_eq!(scene.refusals(0), [Refusal::Gone]);
}

#[test]
fn on_a_poor_network_early_and_late_joiners_end_with_the_servers_state() {
    let mut scene = Scene::open(Settings { seats: 4, target: Some(Score(30)), ..default() });
    for (seed, name) in [(1, "Early"), (2, "Late")] {
        scene.add(name, Conditions::POOR).add_systems(Update, autopilot(Bot::new(seed)));
        scene.wait(9.0);
    }
    play_out(&mut scene);
    scene.wait(2.0);
    let (truth, result) = (picture(&mut scene.server), scene.ask(|board| board.result()));
    assert!(truth.0.len() == 48 && !truth.1.is_empty(), "{truth:?}");
    for index in [0, 1] {
        assert_eq!(picture(scene.client(index)), truth);
        assert_eq!(on_board(scene.client(index), |board| board.result()).unwrap(), result);
    }
    // The result line is all that separate processes compare, so one unit out of place must show in it.
    let unit = scene.squad(RED)[0];
    scene.server.world_mut().get_mut::<Spot>(unit).unwrap().0.x += 1;
    assert_ne!(scene.ask(|board| board.result()), result);
}

#[test]
fn a_match_between_bots_takes_about_three_minutes() {
    for seats in rules::SEATS {
        let mut scene = Scene::open(Settings { seats, ..default() });
        scene.add("Starter", default());
        scene.wait(1.0);
        scene.clients.clear();
        let seconds = play_out(&mut scene);
        println!("{seats} seats: {seconds} s, {:?}", scores(&mut scene));
        assert!((130..240).contains(&seconds));
    }
}

#[test]
fn idle_units_cost_no_traffic() {
    let mut scene = Scene::playing(Settings { squad: 100, ..default() });
    let before = scene.clients[0].1.bytes_from_server();
    scene.wait(10.0);
    let rate = (scene.clients[0].1.bytes_from_server() - before) / 10;
    assert!(rate < 2000, "{rate} bytes a second");
}

#[test]
fn a_poor_network_adds_little_to_the_traffic() {
    let [direct, poor] = [default(), Conditions::POOR].map(|conditions| {
        let mut scene = Scene::open(Settings { squad: 100, ..default() });
        scene.add("Ann", conditions);
        scene.wait(5.0);
        let (units, before) = (squad(scene.client(0), RED), scene.clients[0].1.bytes_from_server());
        scene.client(0).world_mut().write_message(Order::Move(units, UVec2::new(44, 12)));
        scene.wait(10.0);
        scene.clients[0].1.bytes_from_server() - before
    });
    assert!(poor < 2 * direct, "{poor} bytes against {direct}");
}
