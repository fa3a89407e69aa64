//! The memory for each unit that the manual states. It has a process to itself, so that it can count.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_wayline::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A power of two, so that no array has room to spare.
const UNITS: u32 = 8192;

fn bytes_in_use() -> usize {
    HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated
}

/// With so many units on their way across a map of pillars.
fn bytes_for(count: u32, body: impl Bundle + Clone) -> usize {
    let before = bytes_in_use();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WaylinePlugin::default())).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    let terrain = |cell: UVec2| if cell % 32 == UVec2::ONE { Terrain::WALL } else { Terrain::OPEN };
    app.world_mut().spawn(NavGrid::new(Grid::from_fn(UVec2::splat(512), Moves::Eight, terrain).unwrap()));
    for cell in (0..count).map(|at| UVec2::new(at % 128, at / 128) * 2) {
        let walking = (Mover::new(1.0), PathRequest::to_cell(cell + UVec2::new(200, 120)));
        app.world_mut().spawn((Transform::from_translation(cell.as_vec2().extend(0.0)), walking, body.clone()));
    }
    while app.world_mut().query::<&Path>().iter(app.world()).len() < count as usize {
        app.update();
    }
    bytes_in_use() - before
}

fn bytes_a_unit(body: impl Bundle + Clone) -> usize {
    (bytes_for(2 * UNITS, body.clone()) - bytes_for(UNITS, body)) / UNITS as usize
}

#[test]
fn a_walking_unit_takes_no_more_memory_than_the_manual_says() {
    let bytes = [bytes_a_unit(()), bytes_a_unit(Solid), bytes_a_unit((Solid, Steering::new(0.35)))];
    println!("bytes for a ghost, a solid unit and a round body: {bytes:?}");
    assert!(bytes.into_iter().zip([3200, 3200, 3800]).all(|(bytes, most)| bytes <= most), "{bytes:?}");
}
