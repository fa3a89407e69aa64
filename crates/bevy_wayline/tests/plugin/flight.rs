//! Getting away.

use crate::{
    floors::{House, house, on},
    game::*,
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

/// Returns the unit, and the nearest that it came to any threat.
fn flee(
    game: &mut Game,
    way: Way,
    from: Vec2,
    threats: &[Vec2],
    request: impl Fn(Vec<Entity>) -> PathRequest,
) -> (Entity, f32) {
    let entities = threats.iter().map(|at| game.spawn(at.x, at.y, ())).collect();
    let (unit, mut nearest) = (game.solid(way, from.extend(0.0), request(entities)), f32::MAX);
    for _ in 0..400 {
        game.ticks(1);
        nearest = threats.iter().map(|at| at.distance(game.at(unit))).fold(nearest, f32::min);
    }
    (unit, nearest)
}

#[test]
fn a_unit_gets_away_from_several_threats_without_passing_one() {
    for way in WAYS {
        let mut game = Game::walled(60, 60, |_, _| false);
        let threats = [vec2(27.0, 30.0), vec2(34.0, 30.0), vec2(30.0, 34.0)];
        let (unit, nearest) = flee(&mut game, way, vec2(30.0, 30.0), &threats, |all| PathRequest::away_from(all, 10.0));
        assert!(game.outcomes(unit) == [ARRIVED] && nearest > 2.9 && game.at(unit).y < 25.0, "{}", game.at(unit));
        assert!(threats.iter().all(|at| at.distance(game.at(unit)) > 9.9));
    }
}

#[test]
fn it_passes_by_a_dead_end_for_a_longer_way_that_goes_on() {
    for way in WAYS {
        // From (10, 1), a blind corridor leads east and an open one north.
        let mut game = Game::walled(40, 40, |x, y| !((y == 1 && x < 20) || x == 10));
        let (unit, _) =
            flee(&mut game, way, vec2(10.0, 1.0), &[vec2(6.0, 1.0)], |all| PathRequest::away_from(all, 9.0));
        assert!(game.outcomes(unit) == [ARRIVED] && game.at(unit).y > 8.0, "{}", game.at(unit));
    }
}

#[test]
fn it_hides_behind_a_wall() {
    for way in WAYS {
        let mut game = Game::walled(40, 30, |x, y| x == 20 && (10..16).contains(&y));
        let (unit, _) = flee(&mut game, way, vec2(17.0, 18.0), &[vec2(5.0, 13.0)], |all| {
            PathRequest::away_from(all, 0.0).out_of_sight()
        });
        let cell = game.at(unit).round().as_uvec2();
        assert!(
            game.outcomes(unit) == [ARRIVED] && cell.x < 24 && !game.get::<NavGrid>(game.map).sees((5, 13), cell),
            "{cell}"
        );
    }
}

#[test]
fn a_cornered_unit_backs_into_the_end_and_arrives_short() {
    for way in WAYS {
        let mut game = Game::walled(9, 1, |_, _| false);
        let (unit, nearest) =
            flee(&mut game, way, vec2(5.0, 0.0), &[vec2(3.0, 0.0)], |all| PathRequest::away_from(all, 20.0));
        assert!(game.outcomes(unit) == [Outcome::Arrived(Reach::Short)] && nearest > 1.9 && game.at(unit).x > 7.9);
    }
}

#[test]
fn a_herd_runs_for_as_long_as_it_is_chased_and_is_safe_when_the_threat_is_gone() {
    for way in WAYS {
        let mut game = Game::walled(120, 41, |_, _| false);
        let wolf = game.spawn(1.0, 20.0, (Mover::new(8.0), PathRequest::to_cell((30, 20))));
        let herd = game.block(way, (4, 19), (2, 3));
        game.trigger(GroupMove::new(herd.clone(), PathRequest::away_from([wolf], 12.0)));
        for &unit in herd.iter().cycle().take(6 * 300) {
            game.ticks(u32::from(unit == herd[0]));
            let arrival = game.log().outcomes.iter().position(|&(own, ..)| own == unit);
            if let Some((_, outcome, _)) = arrival.map(|at| game.world_mut().resource_mut::<Log>().outcomes.remove(at))
            {
                assert!(outcome == ARRIVED && game.at(unit).distance(game.at(wolf)) > 10.5, "{way:?}: {outcome:?}");
            }
        }
        assert!(herd.iter().all(|&unit| game.world().get::<PathRequest>(unit).is_none()));
        game.unit(herd[0]).insert(PathRequest::away_from([wolf], 60.0));
        game.unit(herd[1]).insert(PathRequest::away_from([wolf], 65.0));
        game.ticks(5);
        game.unit(wolf).despawn();
        assert!(game.finish(herd[0]) < 30);
        assert_eq!([0, 1].map(|at| game.outcomes(herd[at])), [[ARRIVED], [Outcome::Failed(PathError::InvalidRange)]]);
    }
}

#[test]
fn the_head_of_a_stair_is_no_refuge_from_a_threat_at_its_foot() {
    for way in WAYS {
        let House { mut game, floors, .. } = house();
        let raider = game.world_mut().spawn((Transform::from_translation(on(0, 8, 0)), OnMap(floors[0]))).id();
        let unit = game.solid(way, on(1, 9, 1), (OnMap(floors[1]), PathRequest::away_from([raider], 9.0)));
        game.finish_all(&[unit]);
        assert!(game.outcomes(unit) == [ARRIVED] && game.at(unit).distance(vec2(9.0, 0.0)) >= 6.0, "{}", game.at(unit));
    }
}
