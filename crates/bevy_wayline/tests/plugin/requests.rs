use crate::game::{
    Outcome::{Cancelled, Failed},
    *,
};
use bevy::{diagnostic::DiagnosticsStore, prelude::*};
use bevy_wayline::{
    NavDiagnostics, PeakPlanningBudget, PlanningBudget, SetOff,
    prelude::*,
    wayline::{Work, crowd::Departure},
};

#[test]
fn a_request_stays_until_its_outcome_and_its_state_can_be_polled() {
    let mut game = Game::picture("..3.\n.##.").hearing_entries();
    let unit = game.walker((0, 0), (3, 0));
    game.ticks(7);
    let (path, state) = (game.get::<Path>(unit), game.get::<NavState>(unit));
    assert_eq!((path.waypoints(), path.cost()), (&[UVec2::Y, UVec2::new(3, 1), UVec2::new(3, 0)][..], 7.0));
    assert_eq!((state.activity(), state.cell(), state.heading()), (Activity::Walking, Some(UVec2::ONE), Vec3::X));
    assert_eq!(state.distance_left(), 5.25);
    let planned: Vec<UVec2> = path.cells().skip(1).collect();
    assert_eq!(game.finish(unit), 21);
    assert_eq!((game.outcomes(unit), &game.log().entered, game.log().paths), (vec![ARRIVED], &planned, 1));
    assert!(!game.unit(unit).contains::<Path>() && game.get::<NavState>(unit).activity() == Activity::Idle);
}

#[test]
fn without_a_mover_a_request_is_spent_on_a_path_or_a_failure() {
    let mut game = Game::picture("...#");
    let unit = game.spawn(0.2, 0.0, PathRequest::to_cell((2, 0)));
    game.finish(unit);
    assert_eq!((game.get::<Path>(unit).cost(), game.at(unit).x, game.outcomes(unit)), (2.0, 0.2, vec![]));
    game.unit(unit).insert(PathRequest::to_cell((3, 0)));
    game.finish(unit);
    assert_eq!(
        (game.outcomes(unit), game.unit(unit).contains::<Path>()),
        (vec![Failed(PathError::GoalBlocked)], false)
    );
}

#[test]
fn a_path_previewed_without_a_mover_is_the_one_that_is_walked() {
    let mut game = Game::picture("......#.\n.#2#....\n...#.#3.\n........").hearing_entries();
    let unit = game.spawn(0.0, 0.0, PathRequest::to_cell((7, 3)));
    game.finish(unit);
    let preview = game.get::<Path>(unit).clone();
    game.unit(unit).insert((Mover::new(SPEED), Solid, PathRequest::along(&preview)));
    assert_eq!(f64::from(game.finish(unit)), preview.cost() * 4.0);
    assert_eq!(game.log().entered, preview.cells().skip(1).collect::<Vec<_>>());

    game.set(preview.waypoints()[0].into(), Terrain::WALL);
    let late = game.spawn(0.0, 0.0, (Mover::new(SPEED), PathRequest::along(&preview)));
    game.finish(late);
    assert_eq!((game.outcomes(late), game.at(late)), (vec![ARRIVED], Vec2::new(7.0, 3.0)));
}

#[test]
fn two_requests_between_ticks_give_two_outcomes_with_their_own_tags() {
    let mut game = Game::open(5, 1);
    let unit = game.spawn(0.0, 0.0, Mover::new(SPEED));
    game.unit(unit).insert(PathRequest::to_cell((4, 0)).with_tag(RequestTag(1)));
    game.add_observer(|on: On<PathCancelled>| assert_eq!(on.goal, Goal::Cell(UVec2::new(4, 0))));
    game.unit(unit).insert(PathRequest::to_cell((2, 0)).with_tag(RequestTag(2)));
    game.finish(unit);
    assert_eq!(game.log().outcomes, [(unit, Cancelled, RequestTag(1)), (unit, ARRIVED, RequestTag(2))]);
}

#[test]
fn every_way_of_cancelling_gives_one_outcome_and_stops_on_a_centre() {
    let ways: [fn(&mut Game, Entity); 3] = [
        |game, entity| game.world_mut().trigger(Halt { entity }),
        |game, unit| _ = game.unit(unit).remove::<PathRequest>(),
        |game, unit| _ = game.unit(unit).insert(PathRequest::to_cell((99, 0))),
    ];
    for (way, cancel) in ways.into_iter().enumerate() {
        let mut game = Game::open(9, 1);
        let unit = game.walker((0, 0), (8, 0));
        game.ticks(6);
        cancel(&mut game, unit);
        game.ticks(60);
        game.world_mut().trigger(Halt { entity: unit });
        game.ticks(1);
        assert_eq!(game.outcomes(unit), [Cancelled, Failed(PathError::GoalOutside)][..1 + way / 2]);
        assert_eq!((game.at(unit).x, game.unit(unit).contains::<Path>()), (2.0, false));
    }
}

#[test]
fn losing_the_mover_cancels_and_a_despawn_has_no_outcome() {
    for ticks in 0..10 {
        let mut game = Game::open(9, 2);
        let (kept, gone) = (game.walker((0, 0), (8, 0)), game.walker((0, 1), (8, 1)));
        game.ticks(ticks);
        game.unit(kept).remove::<Mover>();
        game.unit(gone).despawn();
        game.world_mut().trigger(Halt { entity: gone });
        game.ticks(50);
        assert_eq!((game.outcomes(kept), game.outcomes(gone)), (vec![Cancelled], vec![]));
    }
}

#[test]
fn an_order_to_its_own_cell_arrives_once_standing_or_in_mid_step() {
    for ticks in 0..9 {
        let mut game = Game::open(9, 1);
        let unit = game.walker((0, 0), (8, 0));
        game.ticks(ticks);
        let here = game.at(unit);
        game.unit(unit).insert(PathRequest::to_world(here));
        game.finish(unit);
        assert_eq!((game.outcomes(unit), game.at(unit)), (vec![Cancelled, ARRIVED], (here + 0.5).floor()));
    }
}

#[test]
fn a_click_on_a_wall_or_off_the_map_fails_or_falls_short() {
    for (click, error, stop) in
        [(3.0, PathError::GoalBlocked, 2.0), (-7.0, PathError::GoalOutside, 0.0), (1e30, PathError::GoalOutside, 2.0)]
    {
        let mut game = Game::picture("...#");
        let request = PathRequest::to_world(Vec2::new(click, 0.0));
        let units =
            [request.clone(), request.or_nearest()].map(|request| game.spawn(1.0, 0.0, (Mover::new(SPEED), request)));
        game.finish(units[1]);
        assert_eq!(
            units.map(|unit| (game.outcomes(unit), game.at(unit).x)),
            [(vec![Failed(error)], 1.0), (vec![Outcome::Arrived(Reach::Short)], stop)]
        );
    }
}

#[test]
fn bad_points_and_speeds_fail_clearly() {
    let cases = [
        (f32::NAN, 1.0, SPEED, PathError::NonFinitePoint),
        (0.0, f32::INFINITY, SPEED, PathError::NonFinitePoint),
        (-3.0, 1.0, SPEED, PathError::StartOutside),
        (0.0, 1.0, f32::NAN, PathError::InvalidSpeed),
        (0.0, 1.0, f32::INFINITY, PathError::InvalidSpeed),
        (0.0, 1.0, -1.0, PathError::InvalidSpeed),
    ];
    for (start, goal, speed, error) in cases {
        let mut game = Game::open(3, 1);
        let unit = game.spawn(start, 0.0, (Mover::new(speed), Solid, PathRequest::to_world(Vec2::new(goal, 0.0))));
        game.finish(unit);
        assert_eq!(game.outcomes(unit), [Failed(error)]);
    }
}

#[test]
fn an_observer_can_give_the_next_order() {
    let mut game = Game::open(3, 1);
    game.add_observer(|on: On<Arrived>, mut commands: Commands| {
        commands.entity(on.entity).insert(PathRequest::to_cell((2 - on.cell.x, 0)));
    });
    let unit = game.walker((0, 0), (2, 0));
    game.ticks(32);
    assert_eq!(game.outcomes(unit), [ARRIVED; 4]);
}

#[test]
fn the_chosen_algorithm_is_used() {
    let mut game = Game::picture("...\n.9.");
    let units = [Algorithm::Auto, Algorithm::BreadthFirst]
        .map(|how| game.spawn(0.0, 0.0, PathRequest::to_cell((2, 0)).with_algorithm(how)));
    game.ticks(1);
    assert_eq!(units.map(|unit| game.get::<Path>(unit).cost()), [4.0, 10.0]);
}

#[test]
fn a_budget_that_the_game_set_rises_only_to_a_peak_that_it_set() {
    let served_with = |peak: Option<u64>| {
        let mut game = Game::open(40, 40);
        game.insert_resource(PlanningBudget(Work(1)));
        peak.into_iter().for_each(|peak| _ = game.insert_resource(PeakPlanningBudget(Work(peak))));
        (0..1000).for_each(|_| _ = game.spawn(0.0, 0.0, PathRequest::to_cell((39, 39))));
        game.ticks(162);
        game.log().paths
    };
    assert!(served_with(None) < 500 && served_with(Some(20_000)) == 1000);
}

#[test]
fn units_can_set_off_before_they_have_paths() {
    let mut game = Game::open(40, 40);
    game.insert_resource(PlanningBudget(Work(200))).insert_resource(SetOff(Departure::AtOnce));
    let units: Vec<Entity> = (0..60).map(|_| game.walker((0, 0), (39, 0))).collect();
    game.ticks(8);
    assert!(units.iter().any(|&unit| game.world().get::<Path>(unit).is_none() && game.at(unit).x > 0.0));
    units.iter().for_each(|&unit| _ = game.finish(unit));
    assert!(game.log().paths == 60 && units.iter().all(|&unit| game.outcomes(unit).len() == 1));
}

#[test]
fn a_small_budget_spreads_requests_over_ticks_in_order_and_is_reported() {
    let mut game = Game::open(40, 40);
    game.insert_resource(PlanningBudget(Work(400)));
    let units: Vec<Entity> = (0..200).map(|_| game.spawn(0.0, 0.0, PathRequest::to_cell((39, 39)))).collect();
    game.ticks(3);
    let figure = |game: &Game, path| game.world().resource::<DiagnosticsStore>().get(&path).unwrap().value().unwrap();
    let served = units.iter().filter(|&&unit| game.world().get::<Path>(unit).is_some()).count();
    assert!((1..100).contains(&served) && game.world().get::<Path>(units[0]).is_some());
    assert_eq!(figure(&game, NavDiagnostics::QUEUED), (200 - served) as f64);
    assert!(figure(&game, NavDiagnostics::SEARCHES) > 0.0 && figure(&game, NavDiagnostics::PLANNING_TIME) > 0.0);
    game.finish(units[199]);
    assert_eq!(game.log().paths, 200);
}
