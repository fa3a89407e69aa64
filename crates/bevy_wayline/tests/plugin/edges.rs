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

fn ledge(game: &mut Game, x: i32, rows: std::ops::Range<i32>) {
    game.world_mut().spawn_batch(rows.map(move |y| NavEdge::one_way((x, y), (x + 1, y))));
}

#[test]
fn nobody_is_thrown_off_a_ledge() {
    let mut game = Game::open(12, 5);
    ledge(&mut game, 5, 0..5);
    let unit = game.solid(Way::Freely, Vec3::new(4.0, 2.0, 0.0), Steering::default());
    game.edit::<Mover>(unit).speed = 4.0;
    game.ticks(4);
    game.world_mut().trigger(Knockback::new(unit, Vec3::X * 12.0));
    game.ticks(64);
    assert!((5.0..5.2).contains(&game.at(unit).x), "on {}", game.at(unit));
}

#[test]
fn a_large_unit_crosses_a_ledge_where_its_side_fits_and_cannot_come_back() {
    for (way, size, width) in WAYS.into_iter().flat_map(|way| [(way, 2, 8), (way, 2, 2), (way, 3, 3), (way, 3, 2)]) {
        for is_westward in [false, true] {
            let mut game = Game::walled(20, 12, |_, _| false);
            let [near, far, start, goal] = if is_westward { [10, 9, 16, 3] } else { [9, 10, 3, 16] };
            let edge = |y| {
                if (2..2 + width).contains(&y) {
                    NavEdge::one_way((near, y), (far, y))
                } else {
                    NavEdge::between((near, y), (far, y))
                }
            };
            (0..12).for_each(|y| _ = game.world_mut().spawn(edge(y)));
            let middle = Vec3::new(start as f32, 7.0, 0.0) + Vec3::new(0.5, 0.5, 0.0) * f32::from(1 - size % 2);
            let unit = game.solid(
                way,
                middle,
                (NavProfile(Profile::default().with_size(size)), PathRequest::to_cell((goal as u32, 7))),
            );
            if way == Way::Freely {
                game.unit(unit).insert(Steering::new(f32::from(size) / 2.0 - 0.49));
            }
            game.finish(unit);
            game.unit(unit).insert(PathRequest::to_cell((start as u32, 7)));
            game.finish(unit);
            let refused = Outcome::Failed(PathError::Unreachable);
            let expected = if width >= size.into() { [ARRIVED, refused] } else { [refused, ARRIVED] };
            assert_eq!(
                game.outcomes(unit),
                expected,
                "{way:?} of size {size} at a ledge of {width}, westward {is_westward}"
            );
        }
    }
}
