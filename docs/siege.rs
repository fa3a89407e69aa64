//! Plays the battle of the `siege` example to its end.

#[path = "../examples/siege/battle.rs"]
mod battle;

use battle::{BESIEGERS, Gate, Soldier, Storming};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_wayline::prelude::*;

const RATE: u32 = 32;

#[test]
fn the_gate_falls_and_one_army_is_left() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WaylinePlugin::default(), battle::plugin))
        .insert_resource(Time::<Fixed>::from_hz(RATE.into()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Storming(vec![BESIEGERS]))
        .finish();
    let mut soldiers = app.world_mut().query_filtered::<(&NavTeam, &Transform), With<Soldier>>();
    let ended = (0..400).find(|second| {
        (0..RATE).for_each(|_| app.update());
        let all: Vec<_> = soldiers.iter(app.world()).collect();
        assert!(all.iter().all(|(_, at)| !battle::is_wall(at.translation.truncate().round().as_uvec2())));
        let besiegers = all.iter().filter(|(team, _)| **team == BESIEGERS).count();
        assert!(*second > 0 || (besiegers, all.len()) == (300, 600));
        besiegers == 0 || besiegers == all.len()
    });
    assert!(ended.is_some(), "{} are still standing", soldiers.iter(app.world()).count());
    assert_eq!(app.world_mut().query::<&Gate>().iter(app.world()).count(), 0);
}
