//! The manual's advice on physics, with the real engine.

use avian2d::prelude::*;
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_wayline::prelude::*;
use std::time::Duration;

#[derive(Resource, Default)]
struct Paths(u32);

/// Returns how many seconds a unit takes over 20 cells at 4 a second, and how many paths it finds.
fn walk(level: Transform, unit: impl Bundle) -> (f32, u32) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default(), WaylinePlugin::default()))
        .insert_resource(Gravity::ZERO)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(17)))
        .init_resource::<Paths>()
        .add_observer(|_: On<PathFound>, mut paths: ResMut<Paths>| paths.0 += 1)
        .add_systems(FixedUpdate, drive.after(NavSystems::Move))
        .finish();
    let world = app.world_mut();
    let level =
        world.spawn((level, NavGrid::new(Grid::from_fn(uvec2(21, 3), Moves::Four, |_| Terrain::OPEN).unwrap()))).id();
    let unit =
        world.spawn((ChildOf(level), Steering::new(0.35), Mover::new(4.0), PathRequest::to_cell((20, 0)), unit)).id();
    while app.world().get::<PathRequest>(unit).is_some() && app.world().resource::<Time>().elapsed_secs() < 30.0 {
        app.update();
    }
    assert!(app.world().get::<Transform>(unit).unwrap().translation.distance(Vec3::X * 20.0) < 0.2);
    (app.world().resource::<Time>().elapsed_secs(), app.world().resource::<Paths>().0)
}

fn drive(mut units: Query<(&DesiredVelocity, &mut LinearVelocity)>) {
    for (desired, mut velocity) in &mut units {
        velocity.0 = desired.in_world().truncate();
    }
}

#[test]
fn the_recipe_holds_under_a_level_that_is_scaled_or_turned() {
    assert!(include_str!("free-movement.md").contains("velocity.0 = desired.in_world().truncate();"));
    for level in [
        Transform::IDENTITY,
        Transform::from_scale(Vec3::splat(3.0)),
        Transform::from_rotation(Quat::from_rotation_z(2.0)),
    ] {
        let body =
            (DesiredVelocity::default(), RigidBody::Dynamic, Collider::circle(0.35), LockedAxes::ROTATION_LOCKED);
        let (seconds, _) = walk(level, body);
        assert!((5.0..5.8).contains(&seconds), "{seconds} s under {level:?}");
    }
}

#[test]
fn a_unit_that_the_plugin_moves_may_have_the_engines_interpolation_too() {
    let (seconds, paths) =
        walk(Transform::IDENTITY, (RigidBody::Kinematic, Collider::circle(0.35), TransformInterpolation));
    assert!(seconds < 5.8 && paths == 1, "{seconds} s and {paths} paths");
}
