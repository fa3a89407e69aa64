//! How the plugin fits into an `App`.

use crate::game::*;
use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    prelude::*,
};
use bevy_wayline::{NavSubstep, PlanningBudget, prelude::*};

#[test]
fn no_two_systems_run_in_an_ambiguous_order() {
    for plugin in [WaylinePlugin::default(), WaylinePlugin::in_schedule(Update)] {
        let mut app = App::empty();
        app.init_resource::<AppTypeRegistry>().add_plugins(plugin);
        let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        let labels: Vec<_> = app.world().resource::<Schedules>().iter().map(|(_, schedule)| schedule.label()).collect();
        assert!(labels.len() >= 4, "{labels:?}");
        for label in labels {
            app.world_mut().schedule_scope(label, |world, schedule| {
                if let Err(error) = schedule.set_build_settings(settings.clone()).initialize(world) {
                    panic!("{label:?}: {}", error.to_string(schedule.graph(), world));
                }
            });
        }
    }
}

#[test]
fn each_phase_does_its_own_part() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(&'static str, bool, f32)>);
    let look = |moment| {
        move |unit: Single<(&Transform, Has<Path>), With<Mover>>, mut seen: ResMut<Seen>| {
            seen.0.push((moment, unit.1, unit.0.translation.x))
        }
    };
    let mut game = Game::open(9, 1);
    game.init_resource::<Seen>().add_systems(NavSubstep, look("substep").after(NavSystems::Move)).add_systems(
        FixedUpdate,
        (
            look("synced").after(NavSystems::Sync).before(NavSystems::Plan),
            look("planned").after(NavSystems::Plan).before(NavSystems::Traffic),
            look("decided").after(NavSystems::Traffic).before(NavSystems::Move),
            look("moved").after(NavSystems::Move),
        ),
    );
    // Two and a half cells a tick.
    game.spawn(0.0, 0.0, (Mover::new(160.0), PathRequest::to_cell((8, 0))));
    game.ticks(1);
    let expected = [
        ("synced", false, 0.0),
        ("planned", true, 0.0),
        ("decided", true, 0.0),
        ("substep", true, 2.0),
        ("substep", true, 2.5),
        ("moved", true, 2.5),
    ];
    assert_eq!(game.world().resource::<Seen>().0, expected);
}

#[test]
fn public_components_are_reflected() {
    let game = Game::empty();
    let registry = game.world().resource::<AppTypeRegistry>().read();
    for name in
        ["NavGrid", "GridLayout", "OnMap", "Mover", "NavState", "Solid", "HoldGround", "NavTeam", "PathRequest", "Path"]
    {
        let ours = registry.iter().find(|entry| {
            entry.type_info().type_path().starts_with("bevy_wayline")
                && entry.type_info().type_path_table().short_path() == name
        });
        assert!(ours.is_some_and(|entry| entry.data::<ReflectComponent>().is_some()), "{name}");
    }
}

/// Scenes and inspectors name types by these paths, wherever their code has moved to.
#[test]
fn reflected_types_keep_their_released_paths() {
    for (path, released) in [
        (NavGrid::type_path(), "bevy_wayline::map::NavGrid"),
        (GridLayout::type_path(), "bevy_wayline::frame::GridLayout"),
        (Mover::type_path(), "bevy_wayline::unit::Mover"),
        (PathRequest::type_path(), "bevy_wayline::request::PathRequest"),
        (Itinerary::type_path(), "bevy_wayline::itinerary::Itinerary"),
        (NavDoor::type_path(), "bevy_wayline::fixtures::NavDoor"),
        (Footprint::type_path(), "bevy_wayline::footprint::Footprint"),
        (PlanningBudget::type_path(), "bevy_wayline::schedule::PlanningBudget"),
        (Activity::type_path(), "wayline::crowd::walker::Activity"),
    ] {
        assert_eq!(path, released);
    }
}
