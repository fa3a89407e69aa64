//! Teams that make way for each other.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[test]
fn an_ally_makes_way_from_when_it_is_one_and_an_allys_ally_does_not() {
    for way in WAYS {
        let mut game = Game::walled(20, 9, |x, y| x == 10 && y != 4);
        game.insert_resource(NavAlliances::default().with(1, 2).with(2, 3));
        game.solid(way, vec3(10.0, 4.0, 0.0), NavTeam(3));
        let unit = game.solid(way, vec3(2.0, 4.0, 0.0), (NavTeam(1), PathRequest::to_cell((17, 4))));
        game.ticks(4 * 64);
        assert!(game.at(unit).x < 10.0, "{way:?}");
        game.world_mut().resource_mut::<NavAlliances>().insert(3, 1);
        game.assert_arrives(unit, vec3(17.0, 4.0, 0.0));
    }
}

#[test]
fn eight_allies_with_a_dozen_sorts_of_unit_each_keep_their_own_fog() {
    let mut game = Game::walled(40, 40, |x, y| (x, y) == (3, 1));
    let map = game.map;
    game.unit(map).insert(NavFog::for_teams(0..8));
    let pairs = (0..8).flat_map(|first| (0..first).map(move |second| (first, second)));
    game.insert_resource(pairs.fold(NavAlliances::default(), |all, (first, second)| all.with(first, second)));
    let mut units = Vec::new();
    for (team, sort) in (0..8).flat_map(|team| (0..12).map(move |sort| (team, sort))) {
        let profile = NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::weighted(sort + 1)));
        let (x, y) = (2 * u32::from(sort), 5 * team);
        units.push(game.spawn(
            x as f32,
            y as f32,
            (Mover::new(SPEED), NavTeam(team), profile, Sight(2.0), PathRequest::to_cell((x + 9, y))),
        ));
    }
    game.finish_all(&units);
    assert!(units.iter().all(|&unit| game.outcomes(unit) == [ARRIVED]));
    let known =
        game.with::<Navigation, _>(|navigation| [0, 7].map(|team| navigation.only_map().unwrap().known(team, (3, 1))));
    assert_eq!(known, [Some(Terrain::WALL), None]);
}
