//! A long walk through a streamed world. It has a process to itself, so that it can count memory.

use bevy::{platform::collections::HashMap, prelude::*, time::TimeUpdateStrategy};
use bevy_wayline::{Sight, prelude::*};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CHUNK: i32 = 32;
const GOAL: IVec2 = IVec2::new(-20_000, -3_000);

/// Keeps the nine chunks round the unit. Each has some pillars.
fn stream(
    unit: Single<&Transform, With<Mover>>,
    map: Single<Entity, With<NavChunks>>,
    mut loaded: Local<HashMap<IVec2, Entity>>,
    mut commands: Commands,
) {
    let middle = unit.translation.xy().as_ivec2().div_euclid(IVec2::splat(CHUNK));
    loaded
        .extract_if(|at, _| at.chebyshev_distance(middle) > 1)
        .for_each(|(_, chunk)| commands.entity(chunk).despawn());
    for at in (0..9).map(|number| middle + IVec2::new(number % 3 - 1, number / 3 - 1)) {
        loaded.entry(at).or_insert_with(|| {
            let terrain = |cell: UVec2| if cell.x % 7 == 3 && cell.y % 5 > 2 { Terrain::WALL } else { Terrain::OPEN };
            let grid = Grid::from_fn(UVec2::splat(CHUNK as u32), Moves::Eight, terrain).unwrap();
            commands.spawn((NavGrid::new(grid), NavChunk::at(*map, at * CHUNK))).id()
        });
    }
}

/// The most bytes that were in use in each quarter of the way.
fn walk(body: impl Bundle) -> [usize; 4] {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WaylinePlugin::default())).insert_resource(TimeUpdateStrategy::FixedTimesteps(4));
    app.add_systems(Update, stream).finish();
    let map = app.world_mut().spawn((NavChunks::new(Moves::Eight), NavFog::for_teams([0]))).id();
    let unit = app.world_mut().spawn((Mover::new(64.0), Sight(4.0), body)).id();
    app.update();
    app.world_mut().entity_mut(unit).insert(PathRequest::to_map_cell(MapCell::new(map, GOAL)).or_nearest());
    let place = |app: &App| app.world().get::<Transform>(unit).unwrap().translation.xy();
    let mut peaks = [0; 4];
    for _ in 0..20_000 {
        app.update();
        let peak = &mut peaks[(place(&app).x / GOAL.x as f32 * 4.0).min(3.0) as usize];
        *peak = (HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated).max(*peak);
        if app.world().get::<PathRequest>(unit).is_none() {
            break;
        }
    }
    assert!(place(&app).distance(GOAL.as_vec2()) < 1.0, "it ended at {}", place(&app));
    peaks
}

#[test]
fn a_unit_walks_20_000_cells_in_constant_memory() {
    for peaks in [walk(Solid), walk((Solid, Steering::new(0.35)))] {
        println!("bytes: {peaks:?}");
        assert!(peaks[2].max(peaks[3]) <= peaks[0].max(peaks[1]) * 21 / 20, "{peaks:?}");
    }
}
