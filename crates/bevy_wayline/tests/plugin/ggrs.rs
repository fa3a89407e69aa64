//! A battle under bevy_ggrs, which rolls it back on every frame and compares checksums.

use bevy::{platform::collections::HashMap, prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LoadWorld, LoadWorldSystems, LocalInputs, SaveWorld, SaveWorldSystems, prelude::*};
use bevy_wayline::prelude::*;
use std::time::Duration;

type Config = GgrsConfig<u8, usize>;

#[derive(Resource, Clone)]
struct Saved(NavSnapshot);

#[derive(Resource, Clone, Copy, Default)]
struct Score {
    tick: u64,
    fallen: u32,
}

/// It is not rolled back, so it sees each tick as often as that is played.
#[derive(Resource, Default)]
struct Witness {
    ticks_played: u64,
    mismatches: u32,
}

fn capture(world: &mut World) -> Result {
    let snapshot = NavSnapshot::capture(world)?;
    world.insert_resource(Saved(snapshot));
    Ok(())
}

fn restore(world: &mut World) {
    world.resource::<Saved>().0.clone().restore(world);
}

/// A soldier comes on every third tick, and each that is idle goes for the eldest enemy.
fn command(
    mut score: ResMut<Score>,
    mut witness: ResMut<Witness>,
    soldiers: Query<(Entity, &SaveId, &NavTeam, Has<PathRequest>)>,
    mut commands: Commands,
) {
    score.tick += 1;
    witness.ticks_played += 1;
    if score.tick.is_multiple_of(3) {
        let team = (score.tick % 2) as u32;
        let at = Transform::from_xyz(1.0 + 21.0 * team as f32, (score.tick % 13) as f32, 0.0);
        let mut soldier = commands.spawn((Rollback, SaveId(score.tick), at, Mover::new(9.0), Solid, NavTeam(team)));
        if score.tick % 4 < 2 {
            soldier.insert(Steering::default());
        }
    }
    for (soldier, _, team, _) in soldiers.iter().sort::<&SaveId>().filter(|&(.., is_busy)| !is_busy) {
        if let Some((enemy, ..)) = soldiers.iter().filter(|other| other.2 != team).min_by_key(|other| *other.1) {
            commands.entity(soldier).insert(PathRequest::to_entity(enemy));
        }
    }
}

fn strike(on: On<Arrived>, mut score: ResMut<Score>, mut commands: Commands) {
    if let Some(mut victim) = on.target.and_then(|victim| commands.get_entity(victim).ok()) {
        victim.try_despawn();
        score.fallen += 1;
    }
}

fn battle(plugin: impl Plugin) -> App {
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(7);
    let session = session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap();
    let read_inputs = |mut commands: Commands| commands.insert_resource(LocalInputs::<Config>(HashMap::from([(0, 0)])));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins((WaylinePlugin::in_schedule(GgrsSchedule).for_lock_step(), plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::SyncTest(session))
        .init_resource::<Score>()
        .init_resource::<Witness>()
        .rollback_resource_with_copy::<Score>()
        .rollback_component_with_copy::<SaveId>()
        .rollback_resource_with_clone::<Saved>()
        .checksum_resource::<Saved>(|saved| saved.0.checksum())
        .add_systems(SaveWorld, capture.before(SaveWorldSystems::Checksum))
        .add_systems(LoadWorld, restore.after(LoadWorldSystems::Mapping))
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, command.before(NavSystems::Sync))
        .add_observer(strike)
        .add_observer(|_: On<SyncTestMismatch>, mut witness: ResMut<Witness>| witness.mismatches += 1);
    let terrain = |cell: UVec2| if cell.x == 12 && cell.y % 5 > 1 { Terrain::WALL } else { Terrain::OPEN };
    app.world_mut().spawn((SaveId(0), NavGrid::new(Grid::from_fn(UVec2::new(24, 14), Moves::Eight, terrain).unwrap())));
    (0..400).for_each(|_| app.update());
    app
}

#[test]
fn a_battle_with_spawns_and_deaths_stays_in_sync() {
    let app = battle(|_: &mut App| {});
    let (score, witness) = (app.world().resource::<Score>(), app.world().resource::<Witness>());
    assert_eq!(witness.mismatches, 0);
    assert!(score.tick > 390 && score.fallen > 15, "{} fell in {} ticks", score.fallen, score.tick);
    assert!(witness.ticks_played > 7 * score.tick);
}

#[test]
fn state_that_is_not_rolled_back_is_found_out() {
    let meddle = |witness: Res<Witness>, mut movers: Query<&mut Mover>| {
        movers.iter_mut().for_each(|mut mover| mover.speed = 5.0 + (witness.ticks_played % 5) as f32);
    };
    let app = battle(move |app: &mut App| _ = app.add_systems(GgrsSchedule, meddle.before(command)));
    assert!(app.world().resource::<Witness>().mismatches > 0);
}
