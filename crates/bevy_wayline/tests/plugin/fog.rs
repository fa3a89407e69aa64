//! What teams know, and the costs that are laid for them.

use crate::{chunks, game::*};
use bevy::prelude::*;
use bevy_wayline::{Sight, prelude::*, wayline::Overlay};

const POCKET: &str = "..........\n.#######..\n.......#..\n.#######..";

fn known(game: &mut Game, team: u32, x: i32, y: i32) -> Option<Terrain> {
    game.with::<Navigation, _>(|navigation| navigation.only_map().unwrap().known(team, (x, y)))
}

fn hidden() -> Game {
    let mut game = Game::picture(POCKET);
    let map = game.map;
    game.unit(map).insert(NavFog::for_teams([1]));
    game
}

#[test]
fn a_team_walks_into_a_dead_end_once_and_other_teams_never() {
    for way in WAYS {
        let mut game = hidden();
        let [stranger, scout, comrade] = [0, 1, 1].map(|team| {
            let unit = game.solid(way, Vec3::Y, (NavTeam(team), PathRequest::to_cell((9, 1))));
            let ticks = game.finish(unit);
            game.assert_arrives(unit, vec3(9.0, 1.0, 0.0));
            game.unit(unit).despawn();
            ticks
        });
        assert!(scout > stranger + 30 && comrade < stranger + 8, "{way:?}: {stranger}, {scout}, {comrade}");
    }
}

#[test]
fn sight_stops_at_walls_and_what_is_out_of_it_is_remembered_as_it_was() {
    let mut game = hidden();
    let tower = game.spawn(0.0, 1.0, (NavTeam(1), Sight(20.0)));
    game.ticks(2);
    assert_eq!([6, 7, 8].map(|x| known(&mut game, 1, x, 1)), [Some(Terrain::OPEN), Some(Terrain::WALL), None]);
    game.set((6, 1), Terrain::weighted(2));
    game.ticks(17);
    game.unit(tower).despawn();
    game.set((6, 1), Terrain::weighted(3));
    game.ticks(17);
    assert_eq!([1, 0].map(|team| known(&mut game, team, 6, 1)), [2, 3].map(|weight| Some(Terrain::weighted(weight))));
    let map = game.map;
    game.unit(map).remove::<NavFog>();
    game.ticks(1);
    assert_eq!(known(&mut game, 1, 8, 1), Some(Terrain::OPEN));
}

#[test]
fn a_preview_gives_away_nothing_that_is_hidden() {
    let mut game = hidden();
    let units = [0, 1].map(|team| game.spawn(0.0, 1.0, (Mover::new(SPEED), NavTeam(team))));
    game.ticks(2);
    let costs = game.with::<Navigation, _>(|navigation| {
        units.map(|unit| navigation.unit(unit).unwrap().preview((9, 1)).unwrap().cost())
    });
    assert_eq!(costs, [13.0, 9.0]);
}

#[test]
fn a_chunk_that_is_put_by_brings_back_what_was_seen_of_it() {
    let mut game = chunks::endless();
    let (map, chunk) = (game.map, chunks::load(&mut game, -8, 0));
    game.unit(map).insert(NavFog::for_teams([0]));
    let tower = game.spawn(-7.0, 1.0, Sight(2.0));
    game.ticks(2);
    game.unit(tower).despawn();
    let kept = game.get::<NavGrid>(chunk).snapshot();
    game.unit(chunk).despawn();
    game.ticks(2);
    game.world_mut().spawn((NavGrid::new(kept), NavChunk::at(map, (-8, 0))));
    game.ticks(2);
    assert_eq!([-6, -2].map(|x| known(&mut game, 0, x, 1)), [Some(Terrain::OPEN), None]);
}

#[test]
fn costs_that_are_laid_for_a_team_turn_its_walking_units_aside() {
    let mut game = Game::open(12, 3).hearing_entries();
    let map = game.map;
    let unit = game.spawn(0.0, 0.0, (Mover::new(SPEED), NavTeam(2), PathRequest::to_cell((11, 0))));
    game.ticks(6);
    let fire = [0, 1].map(|y| (MapCell::new(map, (8, y)), 40));
    game.with::<NavEditor, _>(|mut editor| editor.lay_costs(Overlay::Team(2), fire).unwrap());
    assert!((6 + game.finish(unit)).abs_diff(15 * 4) <= 2);
    assert!(game.log().entered.contains(&UVec2::new(8, 2)));
}

#[test]
fn fog_hides_links_and_the_costs_that_are_not_the_teams_own() {
    use bevy_wayline::wayline::Overlay;
    const LIGHT: Overlay = Overlay::Custom(0);
    let mut game = Game::open(30, 1);
    let map = game.map;
    game.unit(map).insert(NavFog::for_teams([0]));
    game.world_mut().spawn(NavLink(Link::one_way((10, 0), (25, 0))));
    for (overlay, x, cost) in [(LIGHT, 6, 40), (Overlay::Team(0), 7, 100)] {
        game.edit::<NavGrid>(map).lay_costs(overlay, [(UVec2::new(x, 0), cost)]).unwrap();
    }
    let unit = game.solid(Way::OnCells, Vec3::ZERO, NavProfile(Profile::default().with_overlay(LIGHT)));
    let cost = |game: &mut Game| {
        game.ticks(2);
        game.with::<Navigation, _>(|navigation| navigation.unit(unit).unwrap().preview((29, 0)).unwrap().cost())
    };
    assert_eq!(cost(&mut game), 129.0);
    game.unit(unit).insert(bevy_wayline::Sight(8.0));
    assert_eq!(cost(&mut game), 169.0);
    game.unit(unit).insert(bevy_wayline::Sight(12.0));
    assert_eq!(cost(&mut game), 155.0);
}

#[test]
fn a_boat_takes_unexplored_ground_for_water() {
    for way in WAYS {
        let water = Terrain::WALL.with_kind(TerrainKind::WATER);
        let terrain = |cell: UVec2| if cell.x == 15 && cell.y < 9 { Terrain::OPEN } else { water };
        let sea = NavGrid::new(Grid::from_fn(UVec2::new(30, 12), Moves::Eight, terrain).unwrap());
        let mut game = Game::empty().with_map((sea, NavFog::for_teams([0])));
        let boat = Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN).with_other_kinds(Terrain::WALL);
        let unit = game.solid(way, Vec3::new(2.0, 2.0, 0.0), (NavProfile(boat), PathRequest::to_cell((27, 2))));
        for _ in 0..256 {
            game.ticks(1);
            assert!(game.at(unit).round().x != 15.0 || game.at(unit).y > 8.5, "{way:?} is aground");
        }
        assert_eq!(game.outcomes(unit), [ARRIVED], "{way:?}");
    }
}

#[test]
fn none_of_a_march_fails_where_its_places_turn_out_to_be_cramped() {
    for y in 17..=21 {
        let mut game = Game::walled(70, 40, |x, y| x.abs_diff(42).pow(2) + y.abs_diff(20).pow(2) <= 64);
        let map = game.map;
        game.unit(map).insert(NavFog::for_teams([0]));
        let squad = game.block(Way::Freely, (6, y), (3, 3));
        squad.iter().for_each(|&unit| _ = game.unit(unit).insert((Mover::new(4.0), Sight(6.0))));
        game.ticks(1);
        let request = PathRequest::to_point(Vec3::new(41.0, 20.0, 0.0)).or_nearest();
        game.trigger(GroupMove::new(squad.clone(), request.in_formation(Formation::square().keeping_pace())));
        for &unit in &squad {
            game.finish(unit);
            assert!(matches!(game.outcomes(unit)[..], [Outcome::Arrived(_)]), "from {y}: {:?}", game.outcomes(unit));
        }
    }
}

#[test]
fn costs_that_move_from_one_way_to_the_other_do_not_keep_a_unit_turning_for_ever() {
    for (way, ticks) in WAYS.into_iter().flat_map(|way| [32, 128].map(|ticks| (way, ticks))) {
        let mut game = Game::walled(30, 5, |x, y| (1..29).contains(&x) && (1..4).contains(&y));
        let map = game.map;
        let unit = game.solid(way, vec3(0.0, 2.0, 0.0), PathRequest::to_cell((29, 2)));
        game.edit::<Mover>(unit).speed = 3.0;
        for y in [0, 4].into_iter().cycle().take(60 * 64 / ticks as usize) {
            game.edit::<NavGrid>(map).clear_costs(Overlay::Team(0));
            game.edit::<NavGrid>(map).lay_costs(Overlay::Team(0), [(UVec2::new(24, y), 60)]).unwrap();
            game.ticks(ticks);
        }
        assert_eq!(game.outcomes(unit), [ARRIVED], "{way:?}, every {ticks} ticks: on {}", game.at(unit));
    }
}
