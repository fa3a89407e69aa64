//! Logs fall in the wood. Colonists fetch the nearest, and take it to the nearest free cell of a stockpile.

use super::land::{KEY, Land, SIZES};
use bevy::{platform::collections::HashSet, prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;
use std::time::Duration;

const COLONISTS: i32 = 60;
/// So many lie in the wood, which reaches this far east.
const LOGS: usize = 150;
const WOOD: i32 = 24;
/// A stored log is burnt after so long.
const SECONDS_STORED: f32 = 20.0;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Colonist {
    Fetching,
    /// To this cell, once it has found one.
    Carrying(Option<MapCell>),
}

#[derive(Component)]
pub enum Log {
    Fallen,
    Stored { at: MapCell, until: f32 },
}

#[derive(Resource, Default)]
pub struct Hauled(pub u32);

pub fn plugin(app: &mut App) {
    let work = (fell_and_burn, find_work).chain().run_if(on_timer(Duration::from_millis(500)));
    app.init_resource::<Hauled>()
        .add_systems(Startup, arrive)
        .add_systems(FixedUpdate, work.before(NavSystems::Sync))
        .add_observer(pick_up_or_put_down);
}

fn arrive(land: Res<Land>, mut commands: Commands) {
    for number in 0..COLONISTS {
        let body = (Mover::new(4.0), Steering::new(0.3), Solid, OnMap(land.floors[0]));
        let at = Transform::from_xyz((25 + number % 3 * 2) as f32, (number / 3) as f32 * 1.5 + 4.0, 3.0);
        commands.spawn((Colonist::Fetching, at, body, NavKeys(vec![KEY]), KeepOut(vec![land.forbidden])));
    }
}

fn fell_and_burn(
    logs: Query<(Entity, &Log)>,
    land: Res<Land>,
    time: Res<Time>,
    mut felled: Local<i32>,
    mut commands: Commands,
) {
    let mut fallen = 0;
    for (entity, log) in &logs {
        match *log {
            Log::Fallen => fallen += 1,
            Log::Stored { until, .. } if until <= time.elapsed_secs() => commands.entity(entity).try_despawn(),
            Log::Stored { .. } => {}
        }
    }
    for _ in fallen..LOGS {
        // The stride shares no factor with the wood's size, so it comes to every cell.
        *felled = (*felled + 347) % (WOOD * SIZES[0].y);
        commands.spawn((
            Log::Fallen,
            OnMap(land.floors[0]),
            Transform::from_xyz((*felled % WOOD) as f32, (*felled / WOOD) as f32, 1.0),
        ));
    }
}

fn find_work(
    mut colonists: Query<(Entity, &mut Colonist, Has<PathRequest>)>,
    logs: Query<(Entity, &Log)>,
    land: Res<Land>,
    navigation: Navigation,
    mut commands: Commands,
) {
    let fallen: Vec<Entity> =
        logs.iter().filter(|(_, log)| matches!(log, Log::Fallen)).map(|(entity, _)| entity).collect();
    let stored = logs.iter().filter_map(|(_, log)| if let Log::Stored { at, .. } = *log { Some(at) } else { None });
    let promised =
        colonists.iter().filter_map(
            |(_, task, is_busy)| if let Colonist::Carrying(to) = *task { to.filter(|_| is_busy) } else { None },
        );
    let mut taken: HashSet<MapCell> = stored.chain(promised).collect();
    for (entity, mut task, _) in colonists.iter_mut().filter(|&(.., is_busy)| !is_busy) {
        let request = match &mut *task {
            Colonist::Fetching => Some(PathRequest::to_any_entity(fallen.clone()).claiming()),
            Colonist::Carrying(to) => {
                *to = navigation
                    .unit(entity)
                    .and_then(|unit| unit.nearest(|at| land.is_stockpile(at) && !taken.contains(&at)));
                taken.extend(*to);
                to.map(|at| PathRequest::to_map_cell(at).within(1.5))
            }
        };
        request.into_iter().for_each(|request| _ = commands.entity(entity).insert(request));
    }
}

fn pick_up_or_put_down(
    on: On<Arrived>,
    mut colonists: Query<(&mut Colonist, Option<&Claims>)>,
    land: Res<Land>,
    time: Res<Time>,
    mut hauled: ResMut<Hauled>,
    mut commands: Commands,
) {
    let Ok((mut task, claims)) = colonists.get_mut(on.entity) else { return };
    match (*task, claims.and_then(|claims| claims.iter().next())) {
        (Colonist::Fetching, Some(log)) => {
            commands.entity(log).try_despawn();
            *task = Colonist::Carrying(None);
        }
        (Colonist::Carrying(Some(at)), _) => {
            let log = Log::Stored { at, until: time.elapsed_secs() + SECONDS_STORED };
            commands.spawn((log, OnMap(at.map), Transform::from_translation(land.point(at).extend(1.0))));
            hauled.0 += 1;
            *task = Colonist::Fetching;
        }
        _ => {}
    }
}
