//! Patrols, waits, and the orders that never end.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const SQUARE: [(u32, u32); 4] = [(25, 5), (25, 25), (5, 25), (5, 5)];

#[test]
fn a_patrol_rounds_its_corners_and_stops_only_where_it_is_to_wait() {
    for waits in [false, true] {
        let mut game = Game::open(30, 30);
        let stops = SQUARE
            .map(PathRequest::to_cell)
            .map(|stop| if waits { stop.then_wait(std::time::Duration::ZERO) } else { stop });
        let guard = game.solid(Way::Freely, vec3(5.0, 5.0, 0.0), Itinerary::patrol(stops));
        game.ticks(20);
        let slowest =
            (0..700).map(|_| (game.ticks(1), game.get::<NavState>(guard).velocity().length()).1).fold(SPEED, f32::min);
        assert!(if waits { slowest < SPEED / 10.0 } else { slowest > SPEED / 2.0 }, "{slowest}");
        assert!(game.outcomes(guard).len() >= 7 && game.outcomes(guard).iter().all(|outcome| *outcome == ARRIVED));
    }
}

#[test]
fn a_wait_outlasts_repeats_of_its_request_and_ends_with_another() {
    for way in WAYS {
        let mut game = Game::open(12, 3);
        let request = PathRequest::to_cell((4, 0)).then_wait(TICK * 100);
        let unit = game.solid(way, Vec3::ZERO, request.clone());
        for _ in 0..80 {
            game.unit(unit).insert(request.clone());
            game.ticks(1);
        }
        assert!((30..55).contains(&game.finish(unit)) && game.outcomes(unit).last() == Some(&ARRIVED), "{way:?}");
        game.unit(unit).insert(PathRequest::to_cell((5, 0)).then_wait(TICK * 30));
        game.ticks(25);
        game.unit(unit).insert(PathRequest::to_cell((11, 2)).then_wait(TICK * 60));
        assert!(game.finish(unit) > 80, "{way:?}");
    }
}

#[test]
fn a_unit_that_is_thrown_while_it_waits_goes_back_before_it_arrives() {
    let mut game = Game::open(20, 3);
    let unit = game.solid(Way::Freely, Vec3::ZERO, PathRequest::to_cell((4, 0)).then_wait(TICK * 100));
    game.ticks(40);
    game.world_mut().trigger(Knockback::new(unit, Vec3::X * 16.0));
    game.assert_arrives(unit, Vec3::X * 4.0);
}

#[test]
fn a_patrolling_group_stays_together_whatever_its_speeds() {
    for way in WAYS {
        let mut game = Game::open(30, 30);
        let guards = game.block(way, (4, 4), (2, 2));
        game.edit::<Mover>(guards[0]).speed = SPEED * 0.8;
        let [first, later @ ..] = SQUARE.map(PathRequest::to_cell);
        game.trigger(GroupMove::new(guards.clone(), first).patrolling(later));
        for _ in 0..2000 {
            game.ticks(1);
            assert!(game.points(&guards).iter().all(|at| at.distance(game.at(guards[0])) < 8.0), "{way:?}");
        }
        assert!(guards.iter().all(|&guard| game.outcomes(guard).len() >= 16), "{way:?}");
    }
}

#[test]
fn a_herd_in_a_pen_wanders_alike_on_every_run_and_stays_near_home() {
    for way in WAYS {
        let [first, second] = [0, 7].map(|clutter| {
            let mut game = Game::walled(30, 12, |x, y| x == 9 && y > 0);
            game.world_mut().spawn_batch(vec![(); clutter]);
            let herd = game.block(way, (4, 6), (4, 3));
            let (homes, mut strayed) = (game.points(&herd), vec![0.0_f32; herd.len()]);
            game.trigger(GroupMove::new(herd.clone(), PathRequest::wander(4.0)));
            for _ in 0..64 * 15 {
                game.ticks(4);
                for ((at, home), strayed) in game.points(&herd).into_iter().zip(&homes).zip(&mut strayed) {
                    *strayed = strayed.max(at.distance(*home));
                    assert!(at.x < 9.0 && *strayed < 5.5, "{way:?}");
                }
            }
            assert!(strayed.iter().all(|&cells| cells > 1.0), "{way:?}: {strayed:?}");
            assert!(game.log().outcomes.is_empty() && game.log().paths == 0);
            game.points(&herd)
        });
        assert_eq!(first, second);
    }
}

#[test]
fn a_wary_unit_rests_while_it_is_safe_runs_when_it_is_not_and_outlasts_its_threats() {
    for way in WAYS {
        let mut game = Game::open(40, 40);
        let wolf = game.spawn(2.0, 20.0, Mover::new(4.0));
        let deer = game.solid(way, vec3(20.0, 20.0, 0.0), PathRequest::keep_away_from([wolf], 6.0));
        game.ticks(8);
        game.unit(wolf).insert(PathRequest::to_cell((22, 20)));
        let paths = game.log().paths;
        game.ticks(2 * 64);
        assert!(game.at(deer) == vec2(20.0, 20.0) && game.log().paths == paths + 1, "{way:?}");
        for _ in 0..4 * 64 {
            game.ticks(1);
            assert!(game.at(deer).distance(game.at(wolf)) > 4.5, "{way:?}");
        }
        game.world_mut().despawn(wolf);
        game.ticks(64);
        assert!(game.outcomes(deer).is_empty() && game.get::<NavState>(deer).activity() == Activity::Idle);
    }
}

#[test]
fn an_endless_order_that_cannot_be_carried_out_fails() {
    let mut game = Game::open(9, 9);
    let requests = [f32::NAN, -1.0, 1e9].map(|radius| (PathRequest::wander(radius), PathError::InvalidRange));
    for (request, error) in
        requests.into_iter().chain([(PathRequest::wander(3.0).then_wait(TICK), PathError::NeverArrives)])
    {
        let unit = game.spawn(4.0, 4.0, (Mover::new(SPEED), request));
        game.ticks(2);
        assert_eq!(game.outcomes(unit), [Outcome::Failed(error)]);
    }
}
