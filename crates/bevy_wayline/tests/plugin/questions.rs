use crate::game::*;
use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_wayline::prelude::*;

fn ask<T: 'static>(game: &mut Game, question: impl Fn(&Navigation) -> T + Send + Sync + 'static) -> T {
    game.world_mut()
        .run_system_once(move |navigation: Navigation| Some(question(&navigation)))
        .map(|answer: Option<T>| answer)
        .unwrap()
        .unwrap()
}

#[test]
fn a_previewed_route_is_walked_cell_for_cell_at_its_cost() {
    let mut game = Game::picture("..4...\n.#.#2.\n......").hearing_entries();
    let unit = game.spawn(0.0, 0.0, Mover::new(SPEED));
    game.spawn(3.0, 0.0, Solid);
    game.ticks(1);
    let route =
        ask(&mut game, move |navigation| navigation.unit(unit).unwrap().avoiding_units().preview((5, 0)).unwrap());
    assert_eq!(route.cost(), 12.0);
    game.unit(unit).insert(PathRequest::along(&route));
    assert_eq!(game.finish(unit), 12 * 4);
    assert_eq!(game.log().entered, route.cells().skip(1).collect::<Vec<_>>());
}

#[test]
fn ranges_and_reach_use_the_units_profile_and_can_count_units_and_cells_as_blocked() {
    let mut game = Game::picture("..~...");
    let swimmer = NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::weighted(2)));
    let (walker, swimmer) = (game.spawn(0.0, 0.0, Mover::new(SPEED)), game.spawn(1.0, 0.0, (Solid, swimmer)));
    game.spawn(4.0, 0.0, Solid);
    game.ticks(1);
    ask(&mut game, move |navigation| {
        let [walker, swimmer] = [walker, swimmer].map(|unit| navigation.unit(unit).unwrap());
        let (wary, shy) = (swimmer.clone().avoiding_units(), swimmer.clone().avoiding([UVec2::X * 3]));
        let views = [walker, swimmer, wary, shy];
        assert_eq!(views.each_ref().map(|unit| unit.range(4.0).unwrap().cells().count()), [2, 5, 4, 3]);
        assert_eq!(views.map(|unit| unit.can_reach((5, 0))), [false, true, false, false]);
    });
}

#[test]
fn a_map_says_what_is_in_sight_and_what_a_wall_would_cut_off() {
    let mut game = Game::picture("..#..\n..~..\n.....");
    game.ticks(1);
    ask(&mut game, |navigation| {
        let (map, across) = (navigation.only_map().unwrap(), PathQuery::new((0, 2), (4, 2)));
        assert_eq!([0, 1, 2].map(|y| map.line_of_sight((0, y), (4, y))), [true, true, false]);
        assert_eq!([(2, 0), (1, 1)].map(|wall| map.would_cut([wall.into()], &across)), [true, false]);
        assert_eq!(map.find(&across).unwrap().cost(), 8.0);
    });
}

#[test]
fn a_system_that_asks_questions_may_change_teams() {
    let mut game = Game::open(2, 1);
    let unit = game.spawn(0.0, 0.0, (Mover::new(SPEED), NavTeam(1)));
    game.add_systems(Update, |navigation: Navigation, mut teams: Query<(Entity, &mut NavTeam)>| {
        teams.iter_mut().filter(|(unit, _)| navigation.unit(*unit).is_some()).for_each(|(_, mut team)| team.0 = 2);
    });
    game.ticks(2);
    assert_eq!(game.get::<NavTeam>(unit).0, 2);
}

#[test]
fn a_question_about_a_body_knows_the_gaps_that_it_does_not_fit() {
    let diagonal = Grid::from_picture("..#\n.#.\n#..", Moves::EightCutting(Corners::Both)).unwrap();
    let corridor = Grid::from_picture("..###..\n.......\n..###..", Moves::Four).unwrap().with_tiling(Tiling::HexRowOdd);
    for (grid, start, goal) in [(diagonal, (0, 2), (2, 0)), (corridor, (0, 1), (6, 1))] {
        for way in WAYS {
            let at = NavFrame::new(&grid, default()).center(start);
            let mut game = Game::empty().with_map(NavGrid::new(grid.clone()));
            let (unit, goal_cell) = (game.solid(way, at, ()), MapCell::new(game.map, UVec2::from(goal).as_ivec2()));
            game.ticks(2);
            let answers = game.with::<Navigation, _>(|navigation| {
                let unit = navigation.unit(unit).unwrap();
                let is_in_range = unit.range(20.0).unwrap().cells().any(|(cell, _)| cell == goal.into());
                [unit.can_reach(goal), unit.preview(goal).is_ok(), unit.reachable()(goal_cell), is_in_range]
            });
            game.unit(unit).insert(PathRequest::to_cell(goal));
            game.finish(unit);
            assert_eq!(
                (answers, game.outcomes(unit) == [ARRIVED]),
                ([way == Way::OnCells; 4], way == Way::OnCells),
                "{way:?} to {goal:?}"
            );
        }
    }
}

#[test]
fn a_unit_sees_those_in_range_that_no_wall_or_closed_door_hides() {
    for way in WAYS {
        let mut game = Game::walled(20, 9, |x, y| x == 8 && y != 4);
        let door = game.spawn(8.0, 4.0, NavDoor::default());
        let [guard, near, behind_door, _behind_wall, _far] =
            [(6.0, 4.0), (3.0, 4.0), (10.0, 4.0), (9.0, 8.0), (19.0, 4.0)]
                .map(|(x, y)| game.solid(way, vec3(x, y, 0.0), ()));
        let seen = |game: &mut Game| {
            game.ticks(2);
            game.with::<Navigation, Vec<_>>(|navigation| navigation.unit(guard).unwrap().units_in_sight(7.0).collect())
        };
        assert_eq!(seen(&mut game), [near]);
        game.edit::<NavDoor>(door).open();
        assert_eq!(seen(&mut game), [near, behind_door]);
    }
}
