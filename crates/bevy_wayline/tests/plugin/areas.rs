//! Areas, and doors for members.

use crate::{floors, game::*};
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use std::ops::Range;

const KEY: TerrainKind = TerrainKind(9);

fn rectangle(map: Entity, xs: Range<i32>, ys: Range<i32>) -> NavArea {
    NavArea::new(xs.flat_map(|x| ys.clone().map(move |y| MapCell::new(map, (x, y)))))
}

fn area(game: &mut Game, xs: Range<i32>, ys: Range<i32>) -> Entity {
    let area = rectangle(game.map, xs, ys);
    game.world_mut().spawn(area).id()
}

fn is_in(game: &Game, unit: Entity, area: Entity) -> bool {
    game.get::<NavArea>(area).contains(MapCell::new(game.map, game.at(unit).round().as_ivec2()))
}

#[test]
fn no_order_push_or_blow_takes_a_group_across_the_line() {
    for (way, formation) in
        WAYS.into_iter().flat_map(|way| [None, Some(Formation::ranks(4).keeping_pace())].map(|shape| (way, shape)))
    {
        let mut game = Game::walled(40, 24, |_, _| false);
        let zone = area(&mut game, 16..24, -5..18);
        let units = game.block(way, (6, 6), (4, 4));
        units.iter().for_each(|&unit| _ = game.unit(unit).insert(KeepOut(vec![zone])));
        let request = formation.into_iter().fold(PathRequest::to_cell((25, 8)), PathRequest::in_formation);
        game.trigger(GroupMove::new(units.clone(), request));
        for tick in 0..600 {
            if tick == 300 {
                units.iter().for_each(|&unit| game.world_mut().trigger(Knockback::new(unit, Vec3::NEG_X * 30.0)));
            }
            game.ticks(1);
            assert!(!units.iter().any(|&unit| is_in(&game, unit, zone)), "{way:?} on tick {tick}");
        }
        assert!(
            units
                .iter()
                .all(|&unit| matches!(game.outcomes(unit)[..], [Outcome::Arrived(_)]) && game.at(unit).x > 23.0),
            "{way:?}: {:?}",
            game.points(&units)
        );
    }
}

#[test]
fn those_under_a_new_zone_walk_out_and_go_on_with_their_orders() {
    for way in WAYS {
        let mut game = Game::walled(40, 30, |x, y| y == 14 && x > 3);
        let (zone, map) = (area(&mut game, 0..0, 0..0), game.map);
        let mut units = game.block(way, (18, 9), (3, 3));
        units.push(game.spawn(20.0, 8.0, Mover::new(SPEED)));
        let walker = game.solid(way, vec3(14.0, 6.0, 0.0), (PathRequest::to_cell((38, 6)), KeepOut(vec![zone])));
        units.iter().for_each(|&unit| _ = game.unit(unit).insert(KeepOut(vec![zone])));
        game.ticks(8);
        for grown in 0..4 {
            *game.edit::<NavArea>(zone) = rectangle(map, 13 - grown..28, 4 - grown / 2..15);
            game.ticks(5);
        }
        game.assert_arrives(walker, vec3(38.0, 6.0, 0.0));
        game.ticks(200);
        assert!(
            units.iter().all(|&unit| !is_in(&game, unit, zone) && game.at(unit).y < 14.0),
            "{way:?}: {:?}",
            game.points(&units)
        );
        assert_eq!(game.log().outcomes.len(), 1);
    }
}

#[test]
fn a_unit_climbs_to_its_area_and_is_free_once_that_is_despawned() {
    for way in WAYS {
        let floors::House { mut game, floors: [hall, _, attic], .. } = floors::house();
        let loft = game.world_mut().spawn_empty().id();
        let unit = game.solid(way, Vec3::ZERO, (OnMap(hall), KeepIn(loft)));
        game.ticks(3);
        game.unit(loft).insert(rectangle(attic, 6..400, -3..2));
        game.ticks(400);
        assert!(
            game.get::<OnMap>(unit).0 == attic && game.at(unit).x > 5.5 && game.at(unit).y < 1.5,
            "{way:?}: {}",
            game.at(unit)
        );
        let down = PathRequest::to_map_cell(MapCell::new(hall, (2, 2)));
        game.unit(unit).insert(down.clone());
        game.finish(unit);
        assert_eq!(game.outcomes(unit), [Outcome::Failed(PathError::GoalBlocked)]);
        game.world_mut().despawn(loft);
        game.unit(unit).insert(down);
        game.assert_arrives(unit, floors::on(0, 2, 2));
    }
}

#[test]
fn questions_heed_an_area_in_a_world_of_chunks() {
    let mut game = Game::empty().with_map(NavChunks::new(Moves::Four));
    let map = game.map;
    for x in [-10, 0] {
        game.world_mut().spawn((open_grid(10, 5), NavChunk::at(map, (x, 0))));
    }
    let strip = area(&mut game, -1..1, 0..5);
    let unit = game.spawn(-5.0, 0.0, (Mover::new(SPEED), OnMap(map), KeepOut(vec![strip])));
    let ask = |game: &mut Game| {
        game.ticks(2);
        game.with::<Navigation, _>(|navigation| {
            let unit = navigation.unit(unit).unwrap();
            (
                unit.can_reach((5, 0)),
                unit.reachable()(MapCell::new(map, (5, 0))),
                unit.preview((5, 0)).ok().map(|route| route.cost()),
                unit.nearest(|at| at.cell.x == 5).map(|at| at.cell),
            )
        })
    };
    assert_eq!(ask(&mut game), (false, false, None, None));
    game.edit::<NavArea>(strip).retain(|at| at.cell.y != 4);
    assert_eq!(ask(&mut game), (true, true, Some(18.0), Some(ivec2(5, 4))));
}

#[test]
fn a_unit_under_way_takes_the_short_way_once_its_zone_is_lifted() {
    for way in WAYS {
        let mut game = Game::walled(30, 80, |_, _| false);
        let zone = area(&mut game, 14..16, 0..76);
        let unit = game.solid(way, vec3(2.0, 2.0, 0.0), (KeepOut(vec![zone]), PathRequest::to_cell((28, 2))));
        game.ticks(10);
        game.edit::<NavArea>(zone).retain(|at| at.cell.y > 9);
        assert!(game.finish(unit) < 60 * 4, "{way:?}");
    }
}

#[test]
fn an_open_door_for_members_is_a_wall_to_a_stranger_of_any_size() {
    for (way, is_on_edge, size) in WAYS.into_iter().flat_map(|way| [(way, false, 1), (way, true, 1), (way, false, 2)]) {
        let mut game = Game::walled(20, 9, |x, y| x == 10 && !(4..4 + u32::from(size)).contains(&y));
        let mut door = NavDoor::default().only_for(KEY);
        door.open();
        let door = game.spawn(10.0, 3.5 + f32::from(size) / 2.0, (door, Footprint::rectangle(1, size.into())));
        if is_on_edge {
            game.unit(door).insert(NavEdge::between((10, 4), (11, 4)));
        }
        let (profile, goal) = (NavProfile(Profile::default().with_size(size)), PathRequest::to_cell((16, 4)));
        let member = game.solid(way, vec3(6.0, 4.0, 0.0), (profile.clone(), NavKeys(vec![KEY]), goal.clone()));
        let stranger = game.solid(way, vec3(2.0, 4.0, 0.0), (profile, goal));
        game.finish_all(&[member, stranger]);
        assert_eq!(
            [member, stranger].map(|unit| game.outcomes(unit)),
            [[ARRIVED], [Outcome::Failed(PathError::Unreachable)]]
        );
        game.world_mut().trigger(Knockback::new(stranger, Vec3::X * 60.0));
        game.ticks(100);
        assert!(game.at(stranger).x < 10.5, "{way:?}");
    }
}

#[test]
fn fog_hides_that_a_locked_door_has_opened() {
    let mut game = Game::walled(20, 3, |x, y| x == 10 && y != 1);
    let map = game.map;
    game.unit(map).insert(NavFog::for_teams([0]));
    let door = game.spawn(10.0, 1.0, NavDoor::default().with_key(KEY));
    let [stranger, member] = [vec![], vec![KEY]].map(|keys| game.spawn(1.0, 1.0, (Mover::new(SPEED), NavKeys(keys))));
    let get_through = |game: &mut Game| {
        game.ticks(20);
        game.with::<Navigation, _>(|navigation| {
            [stranger, member].map(|unit| navigation.unit(unit).unwrap().can_reach((18, 1)))
        })
    };
    assert_eq!(get_through(&mut game), [true, true]);
    let scout = game.spawn(8.0, 1.0, (Mover::new(SPEED), Sight(4.0)));
    assert_eq!(get_through(&mut game), [false, true]);
    game.world_mut().despawn(scout);
    game.edit::<NavDoor>(door).open();
    assert_eq!(get_through(&mut game), [false, true]);
    game.spawn(8.0, 1.0, (Mover::new(SPEED), Sight(4.0)));
    assert_eq!(get_through(&mut game), [true, true]);
}
