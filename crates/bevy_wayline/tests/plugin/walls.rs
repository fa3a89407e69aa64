//! Walls that go up on units, or open far from them.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

const KEY: TerrainKind = TerrainKind(9);

#[derive(Clone, Copy, Debug)]
enum Masonry {
    Obstacle,
    Tiles,
}

fn build(game: &mut Game, masonry: Masonry, corner: (u32, u32), side: u32) {
    let middle = UVec2::from(corner).as_vec2() + (side - 1) as f32 / 2.0;
    match masonry {
        Masonry::Obstacle => {
            _ = game.spawn(middle.x, middle.y, (NavObstacle::default(), Footprint::rectangle(side, side)))
        }
        Masonry::Tiles => {
            (0..side * side).for_each(|at| game.set((corner.0 + at % side, corner.1 + at / side), Terrain::WALL))
        }
    }
}

fn walls(game: &mut Game) -> Vec<(u32, u32)> {
    game.ticks(1);
    game.get::<NavGrid>(game.map).iter().filter(|(_, terrain)| terrain.is_wall()).map(|(cell, _)| cell.into()).collect()
}

#[test]
fn a_unit_under_a_new_building_comes_out_on_its_own_side_of_a_sealed_wall() {
    for (way, masonry) in WAYS.into_iter().flat_map(|way| [(way, Masonry::Obstacle), (way, Masonry::Tiles)]) {
        for request in [None, Some(PathRequest::to_cell((18, 8)))] {
            let mut game = Game::walled(20, 16, |x, _| x == 12);
            let unit = game.solid(way, Vec3::new(11.0, 8.0, 0.0), ());
            game.ticks(8);
            build(&mut game, masonry, (7, 6), 5);
            request.iter().for_each(|request| _ = game.unit(unit).insert(request.clone()));
            game.ticks(128);
            let at = game.at(unit);
            assert!(
                at.x < 11.5 && (at - Vec2::new(9.0, 8.0)).abs().max_element() > 2.8,
                "{way:?}, {masonry:?}: on {at}"
            );
            assert_eq!(game.outcomes(unit), Vec::from_iter(request.map(|_| Outcome::Failed(PathError::Unreachable))));
        }
    }
}

#[test]
fn a_unit_stays_in_a_sealed_room_that_a_building_fills() {
    for (way, masonry) in WAYS.into_iter().flat_map(|way| [(way, Masonry::Obstacle), (way, Masonry::Tiles)]) {
        let mut game = Game::walled(12, 12, |x, y| x.abs_diff(5).max(y.abs_diff(5)) == 2);
        let unit = game.solid(way, Vec3::new(4.0, 5.0, 0.0), ());
        game.ticks(8);
        build(&mut game, masonry, (4, 4), 3);
        game.unit(unit).insert(PathRequest::to_cell((0, 5)));
        game.ticks(128);
        assert_eq!(
            (game.at(unit), game.outcomes(unit)),
            (Vec2::new(4.0, 5.0), vec![Outcome::Failed(PathError::StartBlocked)])
        );
    }
}

#[test]
fn a_block_that_holds_its_ground_leaves_a_building_and_shuts_nobody_in() {
    for way in WAYS {
        let mut game = Game::walled(30, 30, |_, _| false);
        let units = game.block(way, (11, 11), (7, 7));
        units.iter().for_each(|&unit| _ = game.unit(unit).insert(HoldGround));
        game.ticks(8);
        build(&mut game, Masonry::Obstacle, (11, 11), 7);
        game.ticks(640);
        let inside = game.points(&units).iter().filter(|at| (**at - 14.0).abs().max_element() < 3.8).count();
        assert_eq!(inside, 0, "{way:?}");
    }
}

#[test]
fn a_unit_that_is_an_obstacle_itself_stays_where_it_is() {
    for way in WAYS {
        let mut game = Game::open(8, 8);
        let tower = game.solid(way, Vec3::new(4.0, 4.0, 0.0), NavObstacle::default());
        game.ticks(128);
        assert_eq!(game.at(tower), Vec2::splat(4.0), "{way:?}");
    }
}

#[test]
fn a_footprint_turns_with_its_entity_against_its_map() {
    let covered = |footprint: Footprint, rotation: Quat, of_map: Quat| {
        let mut game = Game::empty().with_map((open_grid(9, 9), Transform::from_rotation(of_map)));
        let place = Transform::from_translation(of_map * Vec3::new(4.0, 4.0, 0.0)).with_rotation(rotation);
        game.world_mut().spawn((NavObstacle::default(), footprint, place));
        walls(&mut game)
    };
    let (bar, hook) = (|| Footprint::rectangle(3, 1), || Footprint::cells([IVec2::ZERO, IVec2::X, IVec2::ONE]));
    let (quarter, none) = (Quat::from_rotation_z(FRAC_PI_2), Quat::IDENTITY);
    assert_eq!(covered(bar(), quarter, none), [(4, 3), (4, 4), (4, 5)]);
    assert_eq!(covered(bar(), Quat::from_rotation_z(FRAC_PI_4), none), [(3, 3), (4, 4), (5, 5)]);
    assert_eq!(covered(hook(), quarter, none), [(4, 4), (3, 5), (4, 5)]);
    assert_eq!(covered(Footprint::rectangle(4, 2), quarter, none).len(), 8);
    for (rotation, of_map) in
        [(quarter, quarter), (Quat::from_rotation_x(1.0), none), (Quat::from_rotation_y(2.0 * FRAC_PI_2), none)]
    {
        assert_eq!(covered(bar(), rotation, of_map), [(3, 4), (4, 4), (5, 4)]);
    }
}

#[test]
fn what_named_a_map_that_is_despawned_does_not_land_on_the_one_that_is_left() {
    let mut game = Game::open(6, 6);
    let upper = game.world_mut().spawn(open_grid(6, 6)).id();
    game.spawn(2.0, 2.0, (NavObstacle::default(), OnMap(upper)));
    let unit = game.solid(Way::OnCells, Vec3::ONE, OnMap(upper));
    game.ticks(2);
    game.unit(upper).despawn();
    game.ticks(2);
    assert_eq!((walls(&mut game), game.get::<NavState>(unit).cell()), (vec![], None));
}

#[test]
fn a_vast_footprint_covers_chunks_as_they_are_loaded() {
    let mut game = Game::empty().with_map(NavChunks::new(Moves::Four));
    let map = game.map;
    game.spawn(0.0, 0.0, (NavObstacle::default(), Footprint::rectangle(3001, 3001)));
    for corner in [(0, 0), (-900, 700), (1492, 0)] {
        game.world_mut().spawn((open_grid(16, 16), NavChunk::at(map, corner)));
        game.ticks(1);
        let terrain = game.with::<Navigation, _>(|navigation| navigation.map(map).unwrap().terrain(corner));
        assert_eq!(terrain, Some(Terrain::WALL));
    }
    let beyond = game.with::<Navigation, _>(|navigation| navigation.map(map).unwrap().terrain((1501, 0)));
    assert_eq!(beyond, Some(Terrain::OPEN));
}

#[test]
fn a_door_keeps_both_its_lock_and_its_cost() {
    let (door, slow) = (NavDoor::default(), Terrain::weighted(5));
    for door in [door.with_key(KEY).with_terrain(slow), door.with_terrain(slow).with_key(KEY)] {
        let mut game = Game::open(5, 1);
        game.spawn(3.0, 0.0, door);
        let units = [game.solid(Way::OnCells, Vec3::ZERO, ()), game.solid(Way::OnCells, Vec3::X, NavKeys(vec![KEY]))];
        game.ticks(2);
        let cost =
            |unit| game.with::<Navigation, _>(|navigation| Some(navigation.unit(unit)?.preview((4, 0)).ok()?.cost()));
        assert_eq!(units.map(cost), [None, Some(7.0)]);
    }
}

#[test]
fn a_way_that_keeps_opening_and_closing_draws_a_unit_back_only_once() {
    for (way, period) in WAYS.into_iter().flat_map(|way| [16, 40, 60].map(|period| (way, period))) {
        let mut game = Game::walled(60, 70, |x, y| x == 30 && y != 65);
        let unit = game.solid(way, Vec3::new(5.0, 5.0, 0.0), PathRequest::to_cell((55, 5)));
        for round in 0..760 / period {
            game.set((30, 5), if round % 2 == 1 { Terrain::OPEN } else { Terrain::WALL });
            game.ticks(period);
        }
        assert_eq!(game.outcomes(unit), [ARRIVED], "{way:?}, every {period} ticks");
    }
}

#[test]
fn a_gap_that_opens_far_from_the_route_is_taken() {
    for (way, in_formation) in WAYS.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut game = Game::walled(130, 150, |x, y| x == 65 && y < 146);
        let units = game.block(way, (4, 4), (1 + u32::from(in_formation), 1));
        let march = bevy_wayline::Formation::line().keeping_pace();
        game.trigger(GroupMove::new(units.clone(), PathRequest::to_cell((125, 4)).in_formation(march)));
        game.ticks(16);
        game.set((65, 4), Terrain::OPEN);
        let ticks = game.finish(units[0]);
        assert!(ticks < 4 * 150, "{way:?}, in formation {in_formation}: {ticks} ticks");
    }
}

#[test]
fn a_unit_that_would_fall_short_reaches_a_goal_that_opens_up() {
    for way in WAYS {
        let mut game = Game::walled(40, 25, |x, _| x == 30);
        let unit = game.solid(way, Vec3::ZERO, PathRequest::to_cell((35, 0)).or_nearest());
        game.ticks(20);
        game.set((30, 20), Terrain::OPEN);
        game.assert_arrives(unit, Vec3::X * 35.0);
    }
}

#[test]
fn a_search_that_spans_an_edit_gives_the_cheapest_route() {
    let is_rubble = |x: u32, y: u32| fastrand::Rng::with_seed(u64::from(x << 16 | y)).u8(..4) == 0;
    let is_lane = |x: u32, y: u32| y == 3 || y == 510 || x.abs_diff(256) == 2 && !(6..500).contains(&y);
    let mut game = Game::walled(512, 512, |x, y| if x == 256 { y != 510 } else { is_rubble(x, y) && !is_lane(x, y) });
    game.insert_resource(bevy_wayline::PlanningBudget(bevy_wayline::wayline::Work(3000)));
    let unit = game.walker((254, 3), (258, 3));
    game.ticks(4);
    assert_eq!(game.get::<NavState>(unit).activity(), Activity::Planning);
    game.set((256, 3), Terrain::OPEN);
    game.ticks(2);
    assert_eq!(game.get::<Path>(unit).cost(), 4.0);
}

#[test]
fn a_body_that_is_sent_to_the_side_of_a_wall_stops_against_it() {
    for point in [(8.0, 6.5), (7.5, 6.0), (8.5, 6.5), (8.0, 5.5)] {
        let mut game = Game::walled(16, 12, |x, y| (x, y) == (8, 6));
        let unit = game.solid(Way::Freely, Vec3::new(5.0, 5.0, 0.0), PathRequest::to_world(point.into()).or_nearest());
        assert!(game.finish(unit) < 48 && matches!(game.outcomes(unit)[..], [Outcome::Arrived(_)]), "to {point:?}");
    }
}
