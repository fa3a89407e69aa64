//! Maps that links join.

use crate::game::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_wayline::prelude::*;

/// The floors are this far apart along z.
const STOREY: f32 = 5.0;

#[derive(Resource, Default)]
struct Changes(Vec<(Entity, Entity)>);

/// Floors of 10 by 5. Stairs on (9, 0) join the first two, and on (0, 4) the last two.
pub struct House {
    pub game: Game,
    pub floors: [Entity; 3],
    pub stairs: [Entity; 2],
}

pub fn house() -> House {
    let mut game = Game::empty();
    game.init_resource::<Changes>()
        .add_observer(|on: On<MapChanged>, mut all: ResMut<Changes>| all.0.push((on.from, on.to)));
    let floors = [0, 1, 2]
        .map(|storey| game.world_mut().spawn((open_grid(10, 5), Transform::from_translation(on(storey, 0, 0)))).id());
    let stairs = [(0, (9, 0)), (1, (0, 4))].map(|(below, cell): (usize, (i32, i32))| {
        let [foot, head] = [below, below + 1].map(|storey| MapCell::new(floors[storey], cell));
        game.world_mut().spawn(MapLink::two_way(foot, head).with_cost(2)).id()
    });
    game.map = floors[0];
    House { game, floors, stairs }
}

pub fn on(storey: u8, x: u8, y: u8) -> Vec3 {
    vec3(x.into(), y.into(), f32::from(storey) * STOREY)
}

fn to(map: Entity, x: i32, y: i32) -> PathRequest {
    PathRequest::to_map_cell(MapCell::new(map, (x, y)))
}

#[test]
fn a_unit_climbs_two_floors_and_the_game_is_told() {
    for way in WAYS {
        let House { mut game, floors: [hall, middle, attic], .. } = house();
        let unit = game.solid(way, on(0, 1, 1) + Vec3::Z * 0.5, (OnMap(hall), to(attic, 6, 2)));
        game.assert_arrives(unit, on(2, 6, 2) + Vec3::Z * 0.5);
        assert_eq!(game.world().resource::<Changes>().0, [(hall, middle), (middle, attic)]);
        assert_eq!((game.get::<OnMap>(unit).0, game.outcomes(unit)), (attic, vec![ARRIVED]));
        game.unit(unit).insert(PathRequest::to_cell((1, 1)));
        game.assert_arrives(unit, on(2, 1, 1) + Vec3::Z * 0.5);
    }
}

#[test]
fn a_route_to_a_cell_of_its_own_floor_may_lead_over_another() {
    for way in WAYS {
        let House { mut game, floors: [hall, middle, _], .. } = house();
        (0..5).for_each(|y| game.set((5, y), Terrain::WALL));
        game.world_mut().spawn(MapLink::one_way(MapCell::new(hall, (2, 2)), MapCell::new(middle, (2, 2))));
        let unit = game.solid(way, on(0, 0, 0), (OnMap(hall), PathRequest::to_cell((7, 3))));
        game.assert_arrives(unit, on(0, 7, 3));
        assert_eq!(game.world().resource::<Changes>().0, [(hall, middle), (middle, hall)]);
    }
}

#[test]
fn the_nearest_goal_is_the_cheapest_on_any_floor() {
    let House { mut game, floors: [hall, middle, attic], .. } = house();
    let goals = [MapCell::new(hall, (0, 4)), MapCell::new(middle, (8, 1)), MapCell::new(attic, (8, 0))];
    let unit = game.solid(Way::OnCells, on(0, 8, 0), OnMap(hall));
    game.ticks(1);
    game.with::<Navigation, _>(|navigation| {
        let view = navigation.unit(unit).unwrap();
        assert_eq!(view.preview_any(goals).unwrap().cost(), 5.0);
        assert_eq!(view.range_on(middle, 4.0).unwrap().cells().count(), 3);
        assert_eq!(navigation.map(hall).unwrap().occupant((8, 0)), Some(unit));
        assert_eq!(navigation.map(middle).unwrap().occupant((8, 0)), None);
        assert_eq!(navigation.find(goals[2], [goals[0]], &default()).unwrap().cost(), 12.0 + 2.0 + 13.0 + 2.0 + 13.0);
    });
    game.unit(unit).insert(PathRequest::to_any_map_cell(goals));
    game.assert_arrives(unit, on(1, 8, 1));
}

#[test]
fn a_previewed_route_is_walked_over_floors() {
    let House { mut game, floors: [hall, middle, attic], .. } = house();
    let unit = game.solid(Way::OnCells, on(0, 3, 3), OnMap(hall));
    game.ticks(1);
    let route = game
        .with::<Navigation, _>(|navigation| navigation.unit(unit).unwrap().preview_any([MapCell::new(attic, (4, 4))]));
    game.unit(unit).insert(PathRequest::along(&route.unwrap()));
    game.ticks(2);
    let mut maps: Vec<_> = game.get::<Path>(unit).map_cells().map(|at| at.map).collect();
    maps.dedup();
    assert_eq!(maps, [hall, middle, attic]);
    assert_eq!(game.with::<Navigation, _>(|navigation| navigation.way_ahead(unit).last()), Some(on(2, 4, 4)));
    game.assert_arrives(unit, on(2, 4, 4));
}

#[test]
fn a_follower_keeps_up_with_a_leader_who_changes_floors() {
    for way in WAYS {
        let House { mut game, floors: [hall, _, attic], .. } = house();
        let leader = game.solid(way, on(0, 5, 1), (OnMap(hall), to(attic, 7, 1)));
        let follower = game.solid(way, on(0, 0, 0), (OnMap(hall), PathRequest::follow(leader)));
        game.ticks(400);
        let gap = game.get::<Transform>(follower).translation.distance(on(2, 7, 1));
        assert!(gap < 2.1 && game.outcomes(follower).is_empty(), "{way:?}: {gap}, {:?}", game.outcomes(follower));
    }
}

#[test]
fn a_group_from_two_floors_gathers_on_a_third() {
    for way in WAYS {
        let House { mut game, floors, .. } = house();
        let units: Vec<_> =
            (0..12).map(|at| game.solid(way, on(at % 2, 2 + at / 2, 2), OnMap(floors[usize::from(at % 2)]))).collect();
        game.world_mut().commands().trigger(GroupMove::new(units.clone(), to(floors[2], 6, 2)));
        game.ticks(1500);
        for unit in units {
            let gap = game.get::<Transform>(unit).translation.distance(on(2, 6, 2));
            assert!(gap < 3.5 && game.outcomes(unit) == [ARRIVED], "{way:?}: {gap}, {:?}", game.outcomes(unit));
        }
    }
}

#[test]
fn crowds_pass_each_other_on_the_stairs() {
    for way in WAYS {
        let House { mut game, floors, .. } = house();
        let trips = (0..10).map(|at: u8| (at % 2, 1 + at / 2));
        let send = |(storey, x): (u8, u8)| {
            let [from, goal] = [storey, 1 - storey].map(|storey| floors[usize::from(storey)]);
            (game.solid(way, on(storey, x, 1), (OnMap(from), to(goal, x.into(), 3))), on(1 - storey, x, 3))
        };
        let sent: Vec<_> = trips.map(send).collect();
        game.ticks(1000);
        sent.into_iter().for_each(|(unit, goal)| game.assert_arrives(unit, goal));
    }
}

#[test]
fn profiles_obstacles_and_doors_count_on_every_floor() {
    let House { mut game, floors: [hall, middle, attic], .. } = house();
    let water = NavObstacle(Terrain::WALL.with_kind(TerrainKind::WATER));
    game.world_mut().spawn((water, Footprint::rectangle(1, 5), Transform::from_xyz(5.0, 2.0, 0.0), ChildOf(middle)));
    let door = game
        .world_mut()
        .spawn((NavDoor::default(), Footprint::rectangle(1, 5), Transform::from_translation(on(2, 3, 2)), OnMap(attic)))
        .id();
    let swimming = NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN));
    let walker = game.solid(Way::OnCells, on(0, 0, 0), (OnMap(hall), to(attic, 6, 2)));
    let swimmer = game.solid(Way::OnCells, on(0, 1, 0), (OnMap(hall), to(attic, 6, 2), swimming));
    game.ticks(300);
    assert_eq!(game.outcomes(walker), [Outcome::Failed(PathError::Unreachable)]);
    assert_eq!((game.at(swimmer).x, game.get::<OnMap>(swimmer).0), (2.0, attic));
    game.edit::<NavDoor>(door).open();
    game.assert_arrives(swimmer, on(2, 6, 2));
}

#[test]
fn a_link_that_goes_ends_the_trips_that_need_it_and_one_that_comes_disturbs_nobody() {
    for way in WAYS {
        let House { mut game, floors: [hall, middle, attic], stairs } = house();
        let climber = game.solid(way, on(0, 0, 0), (OnMap(hall), to(attic, 6, 2)));
        let stroller = game.solid(way, on(1, 1, 2), (OnMap(middle), PathRequest::to_cell((9, 4))));
        game.ticks(9);
        game.unit(stairs[1]).despawn();
        let cellar = game.world_mut().spawn((open_grid(700, 3), Transform::from_xyz(0.0, 0.0, -STOREY))).id();
        game.world_mut().spawn(MapLink::two_way(MapCell::new(hall, (0, 4)), MapCell::new(cellar, (0, 0))));
        for _ in 0..40 {
            let before = game.at(stroller);
            game.ticks(1);
            assert!(game.at(stroller).distance(before) < 0.26);
        }
        game.assert_arrives(stroller, on(1, 9, 4));
        assert_eq!(game.outcomes(climber), [Outcome::Failed(PathError::Unreachable)]);
        game.unit(climber).insert(to(cellar, 3, 2));
        game.assert_arrives(climber, vec3(3.0, 2.0, -STOREY));
    }
}

#[test]
fn a_floor_that_is_despawned_fails_its_own_units_and_no_others() {
    let House { mut game, floors: [hall, _, attic], .. } = house();
    let [below, above] = [(0, hall), (2, attic)]
        .map(|(storey, map)| game.solid(Way::OnCells, on(storey, 0, 0), (OnMap(map), PathRequest::to_cell((9, 4)))));
    game.ticks(9);
    game.unit(attic).despawn();
    game.assert_arrives(below, on(0, 9, 4));
    assert_eq!(game.outcomes(above), [Outcome::Failed(PathError::MapRemoved)]);
}

#[test]
fn units_stand_still_while_their_floor_is_disabled() {
    let House { mut game, floors: [.., attic], .. } = house();
    let unit = game.solid(Way::OnCells, on(2, 0, 0), (OnMap(attic), PathRequest::to_cell((9, 0))));
    game.ticks(9);
    game.unit(attic).insert(Disabled);
    game.ticks(60);
    assert!(game.at(unit).x < 3.0 && game.outcomes(unit).is_empty());
    game.unit(attic).remove::<Disabled>();
    game.assert_arrives(unit, on(2, 9, 0));
}

#[test]
fn a_unit_that_the_game_moves_is_told_to_change_floor() {
    let House { mut game, floors: [hall, middle, _], .. } = house();
    game.add_systems(
        FixedUpdate,
        (|mut units: Query<(&mut Transform, &DesiredVelocity)>| {
            units.iter_mut().for_each(|(mut at, wanted)| at.translation += wanted.get() * TICK.as_secs_f32());
        })
        .after(NavSystems::Move),
    );
    game.add_observer(|on: On<LinkTaken>, frames: Query<&NavFrame>, mut units: Query<&mut Transform>| {
        units.get_mut(on.entity).unwrap().translation = frames.get(on.exit.map).unwrap().signed_center(on.exit.cell);
    });
    let unit = game.solid(Way::Freely, on(0, 5, 1), (OnMap(hall), DesiredVelocity::default(), to(middle, 4, 3)));
    game.assert_arrives(unit, on(1, 4, 3));
}

#[test]
fn a_goal_on_a_map_that_nothing_leads_to_is_unreachable() {
    let House { mut game, floors: [hall, ..], .. } = house();
    let island = game.world_mut().spawn(open_grid(3, 3)).id();
    let unit = game.solid(Way::OnCells, on(0, 0, 0), (OnMap(hall), to(island, 1, 1)));
    game.finish(unit);
    assert_eq!(game.outcomes(unit), [Outcome::Failed(PathError::Unreachable)]);
}
