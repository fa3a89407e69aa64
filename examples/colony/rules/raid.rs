//! Raiders come at noon. Each breaks in, takes a stored log, and leaves the way that it came.

use super::{
    DAY,
    hauling::Log,
    land::{Build, KEY, Land, SIZES, TIMBER},
};
use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;
use std::time::Duration;

const RAIDERS: i32 = 8;
/// A raider would walk so many cells to be spared a wall, or a door.
const WALL_WEIGHT: u8 = 20;
const DOOR_WEIGHT: u8 = 14;
const SECONDS_TO_BREAK: f32 = 4.0;

/// Trigger it to start one.
#[derive(Event)]
pub struct Raid;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Raider {
    Coming,
    Leaving,
}

/// On a raider that hacks at a wall or a door.
#[derive(Component)]
pub struct Hacking {
    pub at: MapCell,
    until: f32,
}

#[derive(Resource, Default)]
pub struct Stolen(pub u32);

pub fn plugin(app: &mut App) {
    let systems = (raid_at_noon, hack, choose_goals.run_if(on_timer(Duration::from_millis(500))));
    app.init_resource::<Stolen>()
        .add_systems(FixedUpdate, systems.chain().before(NavSystems::Sync))
        .add_observer(appear)
        .add_observer(begin_hacking)
        .add_observer(steal_or_leave);
}

fn raid_at_noon(time: Res<Time>, mut raids: Local<u32>, mut commands: Commands) {
    if time.elapsed() >= DAY * *raids + DAY / 2 {
        *raids += 1;
        commands.trigger(Raid);
    }
}

fn appear(_: On<Raid>, land: Res<Land>, mut commands: Commands) {
    let profile = Profile::default().with_breakable(TIMBER, WALL_WEIGHT).with_breakable(KEY, DOOR_WEIGHT);
    for number in 0..RAIDERS {
        let body = (Mover::new(4.5), Steering::new(0.35), Solid, NavTeam(1), NavProfile(profile.clone()));
        commands.spawn((
            Raider::Coming,
            body,
            OnMap(land.floors[0]),
            Transform::from_xyz((24 + number) as f32, (SIZES[0].y - 1) as f32, 3.0),
        ));
    }
}

fn choose_goals(
    raiders: Query<(Entity, &Raider), Without<PathRequest>>,
    logs: Query<(Entity, &Log)>,
    land: Res<Land>,
    mut commands: Commands,
) {
    for (entity, raider) in &raiders {
        let stored = logs.iter().filter(|(_, log)| matches!(log, Log::Stored { .. })).map(|(entity, _)| entity);
        let edge = (0..SIZES[0].x).map(|x| MapCell::new(land.floors[0], (x, SIZES[0].y - 1)));
        commands.entity(entity).insert(match raider {
            Raider::Coming => PathRequest::to_any_entity(stored).claiming(),
            Raider::Leaving => PathRequest::to_any_map_cell(edge),
        });
    }
}

fn begin_hacking(on: On<WaitingAtWall>, hacking: Query<&Hacking>, time: Res<Time>, mut commands: Commands) {
    if !hacking.get(on.entity).is_ok_and(|own| own.at == on.cell) {
        commands.entity(on.entity).try_insert(Hacking { at: on.cell, until: time.elapsed_secs() + SECONDS_TO_BREAK });
    }
}

fn hack(raiders: Query<(Entity, &Hacking, &Transform)>, land: Res<Land>, time: Res<Time>, mut commands: Commands) {
    for (raider, hacking, at) in &raiders {
        let is_beside = at.translation.truncate().distance(land.point(hacking.at)) < 2.0;
        if is_beside && hacking.until > time.elapsed_secs() {
            continue;
        }
        commands.entity(raider).remove::<Hacking>();
        if is_beside {
            commands.trigger(Build(hacking.at, None));
        }
    }
}

fn steal_or_leave(
    on: On<Arrived>,
    mut raiders: Query<(&mut Raider, Option<&Claims>)>,
    mut stolen: ResMut<Stolen>,
    mut commands: Commands,
) {
    let Ok((mut raider, claims)) = raiders.get_mut(on.entity) else { return };
    if *raider == Raider::Leaving {
        stolen.0 += 1;
        commands.entity(on.entity).despawn();
    } else if let Some(log) = claims.and_then(|claims| claims.iter().next()) {
        commands.entity(log).try_despawn();
        *raider = Raider::Leaving;
    }
}
