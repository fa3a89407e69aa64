//! Groups whose ground, or whose way of moving, changes on the march.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{Formation, Sight, prelude::*};

fn requests(goal: (u32, u32)) -> [PathRequest; 3] {
    let plain = PathRequest::to_cell(goal).or_nearest();
    [
        plain.clone(),
        plain.clone().in_formation(Formation::square()),
        plain.in_formation(Formation::square().keeping_pace()),
    ]
}

fn ring(game: &mut Game, centre: (u32, u32), radius: u32, terrain: Terrain) {
    let cells = (centre.0 - radius..=centre.0 + radius)
        .flat_map(|x| (centre.1 - radius..=centre.1 + radius).map(move |y| (x, y)));
    cells
        .filter(|&(x, y)| x.abs_diff(centre.0).max(y.abs_diff(centre.1)) == radius)
        .for_each(|cell| game.set(cell, terrain));
}

#[test]
fn a_group_whose_goal_is_walled_in_falls_short_together() {
    for (way, request, radius) in WAYS.into_iter().flat_map(|way| {
        requests((35, 12)).into_iter().flat_map(move |request| [1, 4].map(|radius| (way, request.clone(), radius)))
    }) {
        let mut game = Game::walled(48, 24, |_, _| false);
        let squad = game.block(way, (3, 10), (5, 5));
        game.trigger(GroupMove::new(squad.clone(), request));
        game.ticks(24);
        ring(&mut game, (35, 12), radius, Terrain::WALL);
        game.finish_all(&squad);
        let outcomes: Vec<_> = squad.iter().flat_map(|&unit| game.outcomes(unit)).collect();
        assert_eq!(outcomes, vec![Outcome::Arrived(Reach::Short); 25], "{way:?}, a ring of {radius}");
    }
}

#[test]
fn a_group_reaches_a_goal_that_opens_up() {
    for (way, request) in WAYS.into_iter().flat_map(|way| requests((35, 12)).map(|request| (way, request))) {
        let mut game = Game::walled(48, 24, |_, _| false);
        ring(&mut game, (35, 12), 6, Terrain::WALL);
        let squad = game.block(way, (3, 10), (3, 2));
        game.trigger(GroupMove::new(squad.clone(), request));
        game.ticks(24);
        (10..14).for_each(|y| game.set((41, y), Terrain::OPEN));
        game.finish_all(&squad);
        assert!(squad.iter().all(|&unit| game.outcomes(unit) == [ARRIVED] && game.at(unit).x > 30.0), "{way:?}");
    }
}

#[test]
fn a_group_that_is_sent_into_fog_ends_on_one_side_of_a_river() {
    for (way, request) in WAYS
        .into_iter()
        .flat_map(|way| [29, 31].into_iter().flat_map(move |x| requests((x, 12)).map(|request| (way, request))))
    {
        let mut game = Game::walled(48, 40, |x, y| x == 30 && y < 36);
        let map = game.map;
        game.unit(map).insert(NavFog::for_teams([0]));
        let squad = game.block(way, (3, 10), (5, 5));
        squad.iter().for_each(|&unit| _ = game.unit(unit).insert(Sight(6.0)));
        game.trigger(GroupMove::new(squad.clone(), request.clone()));
        game.finish_all(&squad);
        let beyond = game.points(&squad).iter().filter(|at| at.x > 30.0).count();
        assert!(
            beyond % 25 == 0 && squad.iter().all(|&unit| game.outcomes(unit) == [ARRIVED]),
            "{way:?}, {request:?}: {beyond}"
        );
    }
}

#[test]
fn the_front_ranks_of_a_march_stand_in_front_at_its_end() {
    for (way, goal) in WAYS.into_iter().flat_map(|way| [(40, 14), (33, 15), (47, 12)].map(|goal| (way, goal))) {
        for formation in [Formation::ranks(6), Formation::ranks(6).keeping_pace()] {
            let mut game = Game::walled(56, 30, |_, _| false);
            let (front, rear) = (game.block(way, (8, 11), (2, 6)), game.block(way, (6, 11), (2, 6)));
            let all = [&front[..], &rear].concat();
            all.iter().for_each(|&unit| game.edit::<Mover>(unit).speed = 4.0);
            game.trigger(GroupMove::new(all.clone(), PathRequest::to_cell(goal).in_formation(formation)));
            game.finish_all(&all);
            let last_in_front = game.points(&front).iter().map(|at| at.x).fold(f32::MAX, f32::min);
            assert!(game.points(&rear).iter().all(|at| at.x < last_in_front), "{way:?} to {goal:?}");
        }
    }
}

#[test]
fn a_formation_keeps_its_places_when_the_way_of_moving_changes() {
    for way in WAYS {
        let mut game = Game::walled(40, 24, |_, _| false);
        let squad = game.block(way, (3, 10), (3, 3));
        let line = PathRequest::to_cell((32, 12)).in_formation(Formation::line().with_spacing(2.0)).facing(Vec3::X);
        game.trigger(GroupMove::new(squad.clone(), line));
        game.ticks(24);
        for &unit in &squad {
            match way {
                Way::OnCells => _ = game.unit(unit).insert(Steering::default()),
                Way::Freely => _ = game.unit(unit).remove::<Steering>(),
            }
        }
        game.finish_all(&squad);
        assert!(game.points(&squad).iter().all(|at| (at.x - 32.0).abs() < 0.1), "from {way:?}");
    }
}

#[test]
fn a_unit_that_gains_steering_on_its_way_stops_on_the_very_point() {
    let mut game = Game::walled(30, 9, |_, _| false);
    let unit = game.solid(Way::OnCells, Vec3::X, PathRequest::to_world(Vec2::new(20.3, 4.4)));
    game.ticks(16);
    game.unit(unit).insert(Steering::default());
    game.assert_arrives(unit, Vec3::new(20.3, 4.4, 0.0));
}
