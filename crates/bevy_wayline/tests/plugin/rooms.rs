//! Rooms, and the nearest of many things.

use crate::{floors, game::*};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[derive(Resource, Default)]
struct Changes(Vec<(Entity, Option<Vec<IVec2>>)>);

#[test]
fn a_room_forms_with_its_last_door_and_the_game_is_told_of_that_but_of_no_swing() {
    let floors::House { mut game, floors, .. } = floors::house();
    game.init_resource::<Changes>()
        .add_observer(|on: On<RoomsChanged>, mut all: ResMut<Changes>| all.0.push((on.entity, on.near.clone())));
    game.map = floors[1];
    let ring = (3..8).flat_map(|x| (0..5).map(move |y| (x, y))).filter(|&(x, y)| x == 3 || x == 7 || y % 4 == 0);
    ring.filter(|&cell| cell != (3, 2)).for_each(|cell| game.set(cell, Terrain::WALL));
    let look = |game: &mut Game| {
        game.ticks(2);
        let room = game.with::<Navigation, _>(|navigation| {
            let room = navigation.map(floors[1]).unwrap().room((4, 2)).unwrap();
            assert!(room.cells().all(|cell| room.contains(cell)) && room.cells().count() == room.cell_count());
            (room.cell_count(), room.reaches_edge(), room.doors())
        });
        (room, std::mem::take(&mut game.world_mut().resource_mut::<Changes>().0))
    };
    assert_eq!(look(&mut game), ((25, true, vec![]), floors.map(|floor| (floor, None)).to_vec()));
    let door = game
        .world_mut()
        .spawn((NavDoor::default(), OnMap(floors[1]), Transform::from_translation(floors::on(1, 3, 2))))
        .id();
    assert_eq!(look(&mut game), ((9, false, vec![door]), vec![(floors[1], Some(vec![ivec2(3, 2)]))]));
    game.edit::<NavDoor>(door).open();
    game.set((5, 2), Terrain::weighted(4));
    assert_eq!(look(&mut game), ((9, false, vec![door]), vec![]));
    game.unit(door).insert(NavEdge::between((2, 2), (3, 2)));
    assert_eq!(look(&mut game).0, (10, false, vec![door]));
}

#[test]
fn the_nearest_cell_may_be_on_another_floor_and_its_test_may_ask_questions() {
    let floors::House { mut game, floors: [hall, middle, _], .. } = floors::house();
    let unit = game.spawn(8.0, 0.0, (Mover::new(SPEED), OnMap(hall)));
    game.ticks(2);
    let wanted = [MapCell::new(hall, (0, 0)), MapCell::new(middle, (8, 1))];
    let found = game.with::<Navigation, _>(|navigation| {
        let unit = navigation.unit(unit).unwrap();
        [unit.nearest(|at| wanted.contains(&at) && unit.preview_any([at]).is_ok()), unit.nearest(|_| false)]
    });
    assert_eq!(found, [Some(wanted[1]), None]);
}

#[test]
fn sixty_workers_each_claim_the_nearest_of_two_thousand_on_one_tick() {
    let mut game = Game::open(200, 200);
    let trees: Vec<_> = (0..2000).map(|at| game.spawn((at % 40 * 5) as f32, (at / 40 * 4) as f32, ())).collect();
    let workers: Vec<_> = (0..60).map(|at| game.spawn((at / 2 * 5 + 2) as f32, 100.0, Mover::new(SPEED))).collect();
    game.ticks(2);
    workers
        .iter()
        .for_each(|&worker| _ = game.unit(worker).insert(PathRequest::to_any_entity(trees.clone()).claiming()));
    game.ticks(1);
    let distance = |&worker: &Entity| {
        (game.at(game.get::<Claims>(worker).iter().next().unwrap()) - game.at(worker)).abs().element_sum()
    };
    assert!(workers.iter().map(distance).all(|steps| steps <= 6.0));
    game.finish_all(&workers);
    assert!(workers.iter().all(|&worker| game.outcomes(worker) == [ARRIVED]));
}
