//! Runs a day of the `colony` example, with a player who builds and forbids.

#[path = "../examples/colony/rules/mod.rs"]
mod rules;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_wayline::prelude::*;
use rules::{
    DAY,
    hauling::{Colonist, Hauled},
    land::{Build, Land, Structure},
    raid::Stolen,
};

const RATE: u32 = 32;

#[test]
fn logs_are_hauled_all_day_round_a_zone_and_the_raid_gets_in_and_out() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WaylinePlugin::default(), rules::plugin))
        .insert_resource(Time::<Fixed>::from_hz(RATE.into()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(RATE / 4))
        .finish();
    app.update();
    let &Land { floors: [ground, _], forbidden, .. } = app.world().resource();
    let zone = IRect::new(14, 10, 22, 26);
    let mut colonists = app.world_mut().query_filtered::<(&Transform, &OnMap), With<Colonist>>();
    let mut hauled = Vec::new();
    for second in 0..DAY.as_secs() {
        if second == 20 {
            let cells: Vec<_> = app
                .world()
                .resource::<Land>()
                .cells()
                .filter(|at| at.map == ground && zone.contains(at.cell))
                .collect();
            app.world_mut().get_mut::<NavArea>(forbidden).unwrap().extend(cells);
            (2..12).for_each(|y| app.world_mut().trigger(Build(MapCell::new(ground, (27, y)), Some(Structure::Wall))));
        }
        (0..4).for_each(|_| app.update());
        let is_trespassing = |(at, on): (&Transform, &OnMap)| {
            on.0 == ground && zone.contains(at.translation.truncate().round().as_ivec2())
        };
        assert!(second < 25 || !colonists.iter(app.world()).any(is_trespassing), "after {second} s");
        hauled.push(app.world().resource::<Hauled>().0);
    }
    assert!(hauled.chunks(30).skip(1).all(|quarter| quarter[29] - quarter[0] >= 30), "{hauled:?}");
    assert!(app.world().resource::<Stolen>().0 >= 6, "{}", app.world().resource::<Stolen>().0);
}
