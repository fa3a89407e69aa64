//! Thin walls, ledges and doors between two cells.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[test]
fn a_thin_wall_stops_steps_and_sight_while_its_entity_lasts() {
    let mut game = Game::open(4, 1);
    let fence = game.world_mut().spawn(NavEdge::between((1, 0), (2, 0))).id();
    let unit = game.walker((0, 0), (3, 0));
    let sees = |game: &mut Game| {
        game.with::<Navigation, _>(|navigation| navigation.only_map().unwrap().line_of_sight((0, 0), (3, 0)))
    };
    game.finish(unit);
    assert!(game.outcomes(unit) == [Outcome::Failed(PathError::Unreachable)] && !sees(&mut game));
    game.unit(fence).despawn();
    game.unit(unit).insert(PathRequest::to_cell((3, 0)));
    game.assert_arrives(unit, Vec3::X * 3.0);
    assert!(sees(&mut game));
}

#[test]
fn a_ledge_leads_one_way_and_is_no_link_to_the_game() {
    for way in WAYS {
        let mut game = Game::open(4, 1);
        game.add_observer(|_: On<LinkTaken>| panic!("a ledge is walked over"));
        game.world_mut().spawn(NavEdge::one_way((1, 0), (2, 0)));
        let unit = game.solid(way, Vec3::ZERO, PathRequest::to_cell((3, 0)));
        game.assert_arrives(unit, Vec3::X * 3.0);
        game.unit(unit).insert(PathRequest::to_cell((0, 0)));
        game.finish(unit);
        assert_eq!(game.outcomes(unit), [ARRIVED, Outcome::Failed(PathError::Unreachable)]);
    }
}

#[test]
fn a_door_between_two_cells_is_opened_by_whoever_waits_at_it() {
    for way in WAYS {
        let mut game = Game::open(4, 1);
        let door = game.world_mut().spawn((NavEdge::between((1, 0), (2, 0)), NavDoor::default())).id();
        game.add_observer(|on: On<WaitingAtDoor>, mut doors: Query<&mut NavDoor>| {
            doors.get_mut(on.door).unwrap().open()
        });
        let unit = game.solid(way, Vec3::ZERO, PathRequest::to_cell((3, 0)));
        game.assert_arrives(unit, Vec3::X * 3.0);
        assert!(game.get::<NavDoor>(door).is_open());
    }
}

#[test]
fn an_edge_between_cells_that_share_no_side_is_left_out() {
    let mut game = Game::open(4, 1);
    game.world_mut().spawn_batch([NavEdge::between((0, 0), (2, 0)), NavEdge::between((i32::MIN, 0), (i32::MAX, 0))]);
    let unit = game.walker((0, 0), (3, 0));
    game.assert_arrives(unit, Vec3::X * 3.0);
}
