use crate::game::*;
use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_wayline::{Smoothing, prelude::*};

#[test]
fn a_trip_takes_its_cost_over_the_speed_at_any_speed_and_tick_rate() {
    for (hertz, speed) in
        [(64.0, 0.7), (64.0, 16.0), (64.0, 333.0), (64.0, 1e30), (10.0, 16.0), (50.0, 3.0), (240.0, 47.0)]
    {
        for goal in [1, 150] {
            let mut game = Game::open(151, 2).hearing_entries();
            game.set((1, 0), Terrain::weighted(2));
            game.insert_resource(Time::<Fixed>::from_hz(hertz));
            let ghost = game.spawn(0.0, 0.0, (Mover::new(speed), PathRequest::to_cell((goal, 0))));
            let solid = game.spawn(0.0, 0.0, (Mover::new(speed), Solid, PathRequest::to_cell((goal, 0))));
            let (tick, ticks) = (
                game.world().resource::<Time<Fixed>>().timestep(),
                (f64::from(goal + 1) / f64::from(speed) * hertz).ceil() as u32,
            );
            game.frames(ticks - 1, tick);
            assert!(game.log().outcomes.is_empty(), "{hertz} Hz at {speed}");
            game.frames(1, tick);
            assert_eq!([ghost, solid].map(|unit| game.outcomes(unit)), [[ARRIVED], [ARRIVED]], "{hertz} Hz at {speed}");
            assert_eq!(game.log().entered.len(), goal as usize * 2);
        }
    }
}

#[test]
fn frames_between_ticks_move_evenly_though_the_game_sorts_by_y() {
    let mut game = Game::open(9, 1);
    game.add_systems(Update, |mut units: Query<&mut Transform, With<Mover>>| {
        units.iter_mut().for_each(|mut unit| unit.translation.z = 5.0 - unit.translation.x);
    });
    let unit = game.walker((0, 0), (8, 0));
    game.frames(5, TICK / 5);
    for _ in 0..100 {
        let before = game.at(unit).x;
        game.frames(1, TICK / 5);
        assert!((game.at(unit).x - before - 0.05).abs() < 1e-4);
    }
    assert_eq!((game.log().paths, game.get::<Transform>(unit).translation.z), (1, 5.0 - game.at(unit).x));
}

#[test]
fn systems_in_a_tick_see_true_positions_also_with_several_ticks_a_frame() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f32>);
    let mut game = Game::open(9, 1);
    let watch = |unit: Single<&Transform, With<Mover>>, mut seen: ResMut<Seen>| seen.0.push(unit.translation.x);
    game.init_resource::<Seen>().add_systems(FixedUpdate, watch.before(NavSystems::Sync));
    game.walker((0, 0), (8, 0));
    game.frames(3, TICK * 5 / 2);
    assert_eq!(game.world().resource::<Seen>().0, [0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5]);
}

#[test]
fn smoothing_can_be_turned_off_and_the_schedule_chosen() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;
    let mut game = Game::without_map(WaylinePlugin::default().with_smoothing(Smoothing::Off)).with_map(open_grid(9, 1));
    let unit = game.walker((0, 0), (8, 0));
    game.frames(3, TICK / 2);
    assert_eq!(game.at(unit).x, 0.25);

    let mut game = Game::without_map(WaylinePlugin::in_schedule(Turn)).with_map(open_grid(9, 1));
    let unit = game.walker((0, 0), (8, 0));
    game.ticks(3);
    game.world_mut().run_schedule(Turn);
    assert_eq!(game.at(unit).x, 0.25);
}

#[test]
fn neither_a_start_off_centre_nor_a_new_order_in_mid_step_causes_a_jump() {
    let mut game = Game::open(9, 9);
    let unit = game.spawn(4.3, 3.6, Mover::new(SPEED));
    game.ticks(9);
    assert_eq!(game.at(unit), Vec2::new(4.3, 3.6));
    for tick in 0..120 {
        if tick % 7 == 0 && tick < 60 {
            game.unit(unit).insert(PathRequest::to_cell((tick * 5 % 9, tick % 9)));
        }
        let before = game.at(unit);
        game.ticks(1);
        assert!(game.at(unit).distance(before) < 0.2501);
    }
    assert_eq!(game.at(unit), Vec2::new(1.0, 2.0));
}

#[test]
fn a_teleport_keeps_the_order_on_frames_with_and_without_a_tick() {
    for frame in [TICK, TICK / 3] {
        let mut game = Game::open(20, 5);
        let unit = game.walker((0, 0), (19, 0));
        game.frames(10, frame);
        game.edit::<Transform>(unit).translation = Vec3::new(19.0, 3.0, 0.0);
        game.frames(1, frame);
        assert_eq!(game.at(unit), Vec2::new(19.0, 3.0));
        assert!(game.finish(unit) <= 12);
        assert_eq!((game.outcomes(unit), game.at(unit)), (vec![ARRIVED], Vec2::new(19.0, 0.0)));
    }
}

#[test]
fn a_changed_speed_a_pause_and_a_paused_clock_count_at_once() {
    let mut game = Game::open(9, 1);
    let unit = game.walker((0, 0), (8, 0));
    game.ticks(2);
    game.edit::<Mover>(unit).pause();
    game.ticks(2000);
    assert_eq!((game.at(unit).x, game.get::<NavState>(unit).activity()), (0.5, Activity::Paused));
    game.edit::<Mover>(unit).resume();
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.ticks(50);
    assert_eq!(game.at(unit).x, 0.5);
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.edit::<Mover>(unit).speed = 32.0;
    assert_eq!((game.finish(unit), game.outcomes(unit)), (15, vec![ARRIVED]));
}

#[test]
fn an_observer_can_stop_a_unit_on_a_trap_at_any_speed() {
    let traps: [(fn(EntityWorldMut), f32); 3] = [
        (|mut unit| _ = unit.trigger(|entity| Halt { entity }), 3.0),
        (|mut unit| unit.get_mut::<Mover>().unwrap().pause(), 3.0),
        (|mut unit| unit.get_mut::<Transform>().unwrap().translation.x = 7.0, 8.0),
    ];
    for ((spring, end), speed) in traps.into_iter().flat_map(|trap| [16.0, 23.0, 9000.0].map(|speed| (trap, speed))) {
        let mut game = Game::open(9, 1).hearing_entries();
        game.add_observer(move |on: On<CellEntered>, mut commands: Commands| {
            if on.cell.x == 3 {
                commands.entity(on.entity).queue(spring);
            }
        });
        let unit = game.spawn(0.0, 0.0, (Mover::new(speed), PathRequest::to_cell((8, 0))));
        game.ticks(60);
        assert_eq!(game.at(unit).x, end);
        assert!(!game.log().entered.contains(&UVec2::new(4, 0)));
    }
}

#[test]
fn observers_may_despawn_the_unit_or_its_map() {
    let mut game = Game::open(9, 2);
    let map = game.map;
    game.add_observer(move |on: On<CellEntered>, mut commands: Commands| match on.cell.into() {
        (2, 0) => commands.entity(on.entity).despawn(),
        (5, 1) => commands.entity(map).despawn(),
        _ => {}
    });
    let units = [0, 1].map(|y| game.spawn(0.0, y as f32, (Mover::new(9000.0), Solid, PathRequest::to_cell((8, y)))));
    game.ticks(3);
    assert_eq!(units.map(|unit| game.outcomes(unit)), [vec![], vec![Outcome::Failed(PathError::MapRemoved)]]);
}

#[test]
fn a_unit_reroutes_round_a_new_wall_and_fails_once_when_the_last_way_is_sealed() {
    let mut game = Game::open(30, 3);
    let unit = game.walker((0, 0), (29, 0));
    game.ticks(6);
    game.set((20, 0), Terrain::WALL);
    game.set((20, 1), Terrain::WALL);
    game.ticks(1);
    assert!(game.get::<Path>(unit).cells().any(|cell| cell == UVec2::new(20, 2)) && game.outcomes(unit).is_empty());
    game.set((20, 2), Terrain::WALL);
    game.ticks(200);
    assert_eq!(
        (game.outcomes(unit), game.at(unit).fract()),
        (vec![Outcome::Failed(PathError::Unreachable)], Vec2::ZERO)
    );
}

#[test]
fn a_unit_inside_a_wall_walks_out_when_ordered() {
    let mut game = Game::picture("####..\n####..");
    let unit = game.spawn(1.0, 0.0, (Mover::new(SPEED), Solid, PathRequest::to_cell((5, 1))));
    game.finish(unit);
    assert_eq!((game.outcomes(unit), game.at(unit)), (vec![ARRIVED], Vec2::new(5.0, 1.0)));
}

#[test]
fn an_idle_unit_is_not_touched() {
    let mut game = Game::open(3, 1);
    let unit = game.walker((0, 0), (2, 0));
    game.finish(unit);
    let changed = |game: &Game| {
        let unit = game.world().entity(unit);
        (unit.get_ref::<Transform>().unwrap().last_changed(), unit.get_ref::<NavState>().unwrap().last_changed())
    };
    let before = changed(&game);
    game.ticks(5);
    assert_eq!(changed(&game), before);
}
