use crate::game::*;
use bevy::{
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_wayline::{PlanningBudget, prelude::*, wayline::Work};
use std::{process::Command, time::Duration};

/// It changes whenever the rules of planning or traffic do.
const PINNED: u64 = 1_971_551_582_987_103_486;
const TICKS: u64 = 300;

#[derive(Resource)]
struct Script {
    rng: fastrand::Rng,
    units: Vec<Entity>,
    tick: u64,
    hash: u64,
}

fn give_orders(mut script: ResMut<Script>, mut grid: Single<&mut NavGrid>, mut commands: Commands) {
    let Script { rng, units, tick, .. } = &mut *script;
    let cell = |rng: &mut fastrand::Rng| UVec2::new(rng.u32(..48), rng.u32(..48));
    for _ in 0..if *tick == 0 { 200 } else { 1 } {
        let (at, mover) =
            (Transform::from_translation(cell(rng).as_vec2().extend(0.0)), Mover::new(rng.u8(6..30).into()));
        units.push(commands.spawn((at, mover, Solid, PathRequest::to_cell(cell(rng)).or_nearest())).id());
    }
    commands.entity(units.remove(rng.u32(..200) as usize)).despawn();
    grid.set(cell(rng), if rng.bool() { Terrain::WALL } else { Terrain::weighted(rng.u8(1..4)) }).unwrap();
    if *tick % 50 == 10 {
        commands.trigger(GroupMove::new(
            units[..rng.u32(2..80) as usize].to_vec(),
            PathRequest::to_cell(cell(rng)).or_nearest(),
        ));
    }
}

fn hash_positions(mut script: ResMut<Script>, transforms: Query<&Transform>) {
    script.tick += 1;
    if script.tick <= TICKS {
        let numbers = transforms.iter_many(&script.units).flat_map(|at| [at.translation.x, at.translation.y]);
        script.hash = numbers.fold(script.hash, |hash, number| {
            (hash.rotate_left(5) ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3)
        });
    }
}

fn busy_scene(frame: Duration) -> u64 {
    let terrain = |cell: UVec2| if cell.x % 12 == 6 && cell.y % 9 > 1 { Terrain::WALL } else { Terrain::OPEN };
    let mut game =
        Game::empty().with_map(NavGrid::new(Grid::from_fn(UVec2::splat(48), Moves::Eight, terrain).unwrap()));
    game.insert_resource(Script { rng: fastrand::Rng::with_seed(5), units: Vec::new(), tick: 0, hash: 0 })
        .insert_resource(PlanningBudget(Work(6000)))
        .add_systems(FixedUpdate, (give_orders.before(NavSystems::Sync), hash_positions.after(NavSystems::Move)));
    while game.world().resource::<Script>().tick < TICKS {
        game.frames(1, frame);
    }
    assert!(game.log().outcomes.len() > 200);
    game.world().resource::<Script>().hash
}

#[test]
fn a_busy_scene_is_the_same_at_any_frame_rate() {
    if let Ok(threads) = std::env::var("COMPUTE_THREADS") {
        let threads = threads.parse().unwrap();
        let pool = ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
        assert_eq!(pool.thread_num(), threads);
    }
    assert_eq!([TICK, TICK * 3 / 7, TICK * 9 / 2].map(busy_scene), [PINNED; 3]);
}

/// A process has one compute pool, so each count needs its own.
#[test]
fn a_busy_scene_is_the_same_on_any_number_of_threads() {
    for threads in ["1", "7"] {
        let mut test = Command::new(std::env::current_exe().unwrap());
        let output =
            test.arg("a_busy_scene_is_the_same_at_any_frame_rate").env("COMPUTE_THREADS", threads).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    }
}
