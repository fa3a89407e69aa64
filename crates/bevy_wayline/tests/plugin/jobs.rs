//! The nearest of many entities, and claims on them.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{ClaimedBy, prelude::*};

#[derive(Resource, Default)]
struct Reached(Vec<(Entity, Entity)>);

fn forest(mut game: Game, trees: &[(f32, f32)]) -> (Game, Vec<Entity>) {
    game.init_resource::<Reached>().add_observer(|on: On<Arrived>, mut all: ResMut<Reached>| {
        all.0.extend(on.target.map(|tree| (on.entity, tree)))
    });
    let trees = trees.iter().map(|&(x, y)| game.spawn(x, y, NavObstacle::default())).collect();
    (game, trees)
}

fn reached(game: &Game) -> &[(Entity, Entity)] {
    &game.world().resource::<Reached>().0
}

#[test]
fn a_worker_goes_to_the_nearest_on_foot_and_learns_which_that_was() {
    for way in WAYS {
        let (mut game, trees) = forest(Game::walled(20, 12, |x, y| x == 6 && y < 11), &[(8.0, 1.0), (0.0, 7.0)]);
        let worker = game.solid(way, vec3(5.0, 1.0, 0.0), PathRequest::to_any_entity(trees.clone()));
        game.finish(worker);
        assert_eq!((reached(&game), game.world().get::<ClaimedBy>(trees[1])), (&[(worker, trees[1])][..], None));
    }
}

#[test]
fn no_two_workers_claim_one_job_and_those_left_over_are_told() {
    for way in WAYS {
        let places: Vec<_> = (0..12).map(|at| (10.0 + 3.0 * (at % 4) as f32, 1.0 + 3.0 * (at / 4) as f32)).collect();
        let (mut game, trees) = forest(Game::walled(24, 10, |_, _| false), &places);
        let workers = game.block(way, (0, 0), (2, 7));
        game.trigger(GroupMove::new(workers.clone(), PathRequest::to_any_entity(trees.clone()).claiming()));
        game.finish_all(&workers);
        assert!(
            reached(&game).len() == 12
                && reached(&game).iter().all(|&(worker, tree)| game.get::<ClaimedBy>(tree).0 == worker)
        );
        assert!(workers[12..].iter().all(|&worker| game.outcomes(worker) == [Outcome::Failed(PathError::AllClaimed)]));
    }
}

#[test]
fn a_claim_goes_with_its_request_or_its_worker() {
    let (mut game, trees) = forest(Game::walled(40, 3, |_, _| false), &[(39.0, 1.0)]);
    let stops: [fn(EntityWorldMut); 2] = [|mut worker| _ = worker.remove::<PathRequest>(), |worker| worker.despawn()];
    for stop in stops {
        let worker = game.solid(Way::OnCells, Vec3::ZERO, PathRequest::to_any_entity(trees.clone()).claiming());
        game.ticks(9);
        assert_eq!(game.get::<ClaimedBy>(trees[0]).0, worker);
        stop(game.unit(worker));
        game.ticks(1);
        assert_eq!(game.world().get::<ClaimedBy>(trees[0]), None);
    }
}

#[test]
fn a_worker_chooses_again_when_its_job_is_gone_or_cut_off_and_fails_when_none_is_left() {
    for way in WAYS {
        let (mut game, trees) = forest(Game::walled(60, 1, |_, _| false), &[(18.0, 0.0), (10.0, 0.0), (59.0, 0.0)]);
        let request = PathRequest::to_any_entity(trees.clone()).claiming();
        let worker = game.solid(way, vec3(30.0, 0.0, 0.0), request.clone());
        game.ticks(9);
        game.unit(trees[0]).despawn();
        game.ticks(9);
        game.set((14, 0), Terrain::WALL);
        game.finish(worker);
        assert_eq!((reached(&game), game.outcomes(worker)), (&[(worker, trees[2])][..], vec![ARRIVED]));
        assert_eq!(game.world().get::<ClaimedBy>(trees[1]), None);
        game.unit(trees[2]).despawn();
        game.unit(worker).insert(request);
        game.finish(worker);
        assert_eq!(game.outcomes(worker)[1..], [Outcome::Failed(PathError::Unreachable)]);
    }
}

#[test]
fn which_of_many_can_be_reached_agrees_with_a_search_for_each() {
    let mut rng = fastrand::Rng::with_seed(1);
    let walls: Vec<bool> = (0..1024).map(|at| at > 3 && rng.u8(..100) < 36).collect();
    let mut game = Game::walled(32, 32, |x, y| walls[(y * 32 + x) as usize]);
    let (map, worker) = (game.map, game.solid(Way::OnCells, Vec3::ZERO, ()));
    game.world_mut().spawn(NavLink(Link::one_way((1, 0), (16, 16))));
    game.set((16, 16), Terrain::OPEN);
    game.ticks(1);
    game.with::<Navigation, _>(|navigation| {
        let unit = navigation.unit(worker).unwrap();
        let (can_reach, cells) = (unit.reachable(), (0..1024).map(|at| UVec2::new(at % 32, at / 32)));
        let answers: Vec<_> = cells
            .map(|cell| {
                (
                    can_reach(MapCell::new(map, cell.as_ivec2())),
                    unit.map().find(&PathQuery::new((0, 0), cell).within(1.0)).is_ok(),
                )
            })
            .collect();
        assert!(
            answers.iter().all(|(quick, slow)| quick == slow)
                && answers.contains(&(true, true))
                && answers.contains(&(false, false))
        );
    });
}

#[test]
fn a_bed_that_another_lies_on_is_passed_over_for_a_free_one() {
    for way in WAYS {
        let mut game = Game::open(9, 3);
        let beds = [4.0, 6.0].map(|x| game.spawn(x, 1.0, ()));
        game.solid(way, vec3(4.0, 1.0, 0.0), ());
        let unit = game.solid(way, Vec3::Y, PathRequest::to_any_entity(beds).claiming().within(0.0));
        game.finish_all(&[unit]);
        assert!(game.outcomes(unit) == [ARRIVED] && game.at(unit).distance(game.at(beds[1])) < 0.2, "{way:?}");
    }
}

#[test]
fn a_worker_whose_last_job_is_despawned_has_lost_its_target() {
    let mut game = Game::open(20, 1);
    let job = game.spawn(19.0, 0.0, ());
    let unit = game.solid(Way::OnCells, Vec3::ZERO, PathRequest::to_any_entity([job]));
    game.ticks(10);
    game.unit(job).despawn();
    game.finish_all(&[unit]);
    assert_eq!(game.outcomes(unit), [Outcome::Failed(PathError::TargetLost)]);
}
