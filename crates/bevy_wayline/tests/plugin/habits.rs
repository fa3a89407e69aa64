//! What Bevy games do to their entities: disable, pool, scale and serialise them.

use crate::game::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_wayline::prelude::*;

#[test]
fn a_disabled_unit_frees_its_cell_whether_or_not_it_is_despawned() {
    for despawns in [false, true] {
        let mut game = Game::open(5, 1);
        let blocker = game.spawn(2.0, 0.0, HoldGround);
        game.ticks(2);
        game.unit(blocker).insert(Disabled);
        if despawns {
            game.unit(blocker).despawn();
        }
        let unit = game.spawn(0.0, 0.0, (Mover::new(SPEED), Solid, PathRequest::to_cell((4, 0))));
        assert!(game.finish(unit) < 20 && game.outcomes(unit) == [ARRIVED]);
    }
}

#[test]
fn a_walking_unit_that_is_enabled_again_goes_on_from_where_it_stood() {
    let mut game = Game::open(30, 1);
    let unit = game.spawn(0.0, 0.0, (Mover::new(SPEED), Solid, PathRequest::to_cell((29, 0))));
    game.ticks(10);
    game.unit(unit).insert(Disabled);
    let stood = game.at(unit);
    game.ticks(200);
    assert_eq!((game.at(unit), game.get::<NavState>(unit).activity()), (stood, Activity::Idle));
    game.unit(unit).remove::<Disabled>();
    game.ticks(2);
    assert!(game.at(unit).distance(stood) <= 0.5);
    game.finish(unit);
    assert_eq!((game.outcomes(unit), game.at(unit)), (vec![ARRIVED], Vec2::new(29.0, 0.0)));
}

#[test]
fn a_pooled_unit_takes_the_orders_that_it_was_given_in_the_pool() {
    let mut game = Game::open(9, 3);
    let unit = game.walker((0, 0), (8, 0));
    game.ticks(3);
    game.unit(unit).insert(Disabled).remove::<PathRequest>();
    game.ticks(3);
    game.unit(unit).insert((Transform::from_xyz(8.0, 2.0, 0.0), PathRequest::to_cell((5, 2))));
    game.unit(unit).insert(Itinerary::queue([PathRequest::to_cell((5, 0))]));
    game.ticks(3);
    game.unit(unit).remove::<Disabled>();
    game.ticks(40);
    assert_eq!((game.outcomes(unit), game.at(unit)), (vec![Outcome::Cancelled, ARRIVED, ARRIVED], Vec2::new(5.0, 0.0)));
}

#[test]
fn a_disabled_obstacle_is_off_the_map_and_a_disabled_map_loses_nothing() {
    let mut game = Game::open(3, 1);
    let [rock, stump] = [1.0, 2.0].map(|x| game.spawn(x, 0.0, NavObstacle::default()));
    assert_eq!(game.drawn(), ".##");
    game.unit(rock).insert(Disabled);
    assert_eq!(game.drawn(), "..#");
    game.unit(rock).remove::<Disabled>();
    assert_eq!(game.drawn(), ".##");
    let map = game.map;
    game.unit(map).insert(Disabled);
    game.unit(stump).despawn();
    game.ticks(2);
    game.unit(map).remove::<Disabled>();
    assert_eq!(game.drawn(), ".#.");
}

#[test]
fn what_names_no_map_stays_on_its_own_when_a_second_is_spawned() {
    let mut game = Game::open(9, 1);
    game.spawn(7.0, 0.0, NavObstacle::default());
    let unit = game.walker((0, 0), (6, 0));
    game.ticks(2);
    let map = game.map;
    game.world_mut().spawn(open_grid(4, 4));
    assert_eq!(game.drawn(), ".......#.");
    game.unit(map).insert(open_grid(9, 1));
    game.finish(unit);
    assert_eq!((game.drawn().as_str(), game.outcomes(unit)), (".......#.", vec![ARRIVED]));
}

#[test]
fn nothing_is_lost_while_a_map_is_scaled_flat() {
    for scale in [Vec3::ZERO, Vec3::new(0.0, 1.0, 1.0), Vec3::new(1.0, 1.0, 0.0)] {
        let mut game = Game::open(12, 2);
        let map = game.map;
        let walker = |x: u32| (Mover::new(SPEED), Solid, PathRequest::to_cell((x, 0)));
        let units = [game.spawn(2.0, 0.0, (walker(11), ChildOf(map))), game.spawn(1.0, 0.0, walker(10))];
        game.spawn(5.0, 1.0, (NavObstacle::default(), ChildOf(map)));
        game.ticks(5);
        game.edit::<Transform>(map).scale = scale;
        let late = game.spawn(0.0, 0.0, (walker(9), ChildOf(map)));
        game.ticks(2);
        assert_eq!(game.drawn(), ".....#......\n............");
        game.edit::<Transform>(map).scale = Vec3::ONE;
        game.ticks(80);
        for (unit, x) in [(units[0], 11.0), (units[1], 10.0), (late, 9.0)] {
            assert_eq!((game.outcomes(unit), game.at(unit)), (vec![ARRIVED], Vec2::new(x, 0.0)), "{scale}");
        }
    }
}

#[test]
fn a_unit_that_is_an_obstacle_walks_freely_and_blocks_where_it_stops() {
    let mut game = Game::open(9, 1);
    let cart = game.spawn(0.0, 0.0, (Mover::new(SPEED), Solid, NavObstacle::default()));
    game.ticks(2);
    assert_eq!(game.drawn(), "#........");
    game.unit(cart).insert(PathRequest::to_cell((7, 0)));
    assert!(game.finish(cart) <= 29);
    assert_eq!((game.drawn().as_str(), game.outcomes(cart), game.log().paths), (".......#.", vec![ARRIVED], 1));
}

#[test]
fn a_repeated_request_is_cancelled_and_costs_no_time() {
    let ticks = |every: u32| {
        let mut game = Game::open(50, 24);
        let unit = game.spawn(1.0, 3.0, (Mover::new(4.0), AnyAngle));
        let is_there = |tick: &u32| {
            if tick.is_multiple_of(every) {
                game.unit(unit).insert(PathRequest::to_cell((40, 16)).with_tag(RequestTag((*tick).into())));
            }
            game.ticks(1);
            game.outcomes(unit).last() == Some(&ARRIVED)
        };
        let ticks = (0..2000).find(is_there).unwrap();
        assert_eq!(game.outcomes(unit).len() as u32, ticks / every + 1);
        ticks
    };
    assert_eq!([ticks(1), ticks(13)], [ticks(u32::MAX); 2]);
}

#[test]
fn a_unit_goes_round_a_door_that_nobody_opens() {
    let mut game = Game::picture("..#..\n.....\n..#..\n.....");
    game.spawn(2.0, 0.0, NavDoor::default());
    let mover = Mover::new(SPEED).with_door_patience(TICK * 20);
    let unit = game.spawn(0.0, 0.0, (mover, PathRequest::to_cell((4, 0))));
    assert!((50..60).contains(&game.finish(unit)) && game.outcomes(unit) == [ARRIVED]);
}

/// Returns a new game with these entities, and what each has become.
#[cfg(feature = "serde")]
fn through_a_scene(old: &mut Game, saved: &[Entity]) -> (Game, bevy::ecs::entity::EntityHashMap<Entity>) {
    use bevy::world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer};
    let mut new =
        Game::without_map(|app: &mut App| _ = app.add_plugins((AssetPlugin::default(), WaylinePlugin::default())));
    for game in [&mut *old, &mut new] {
        game.register_type::<Transform>();
    }
    let registry = old.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(old.world(), &registry).extract_entities(saved.iter().copied()).build();
    let text = scene.serialize(&registry).unwrap();

    new.world_mut().spawn_batch([(); 9]);
    let reader =
        WorldDeserializer { type_registry: &registry, load_from_path: &mut new.world().resource::<AssetServer>() };
    let scene = ron::Options::default().from_str_seed(&text, reader).unwrap();
    let mut entities = default();
    scene.write_to_world(new.world_mut(), &mut entities).unwrap();
    (new, entities)
}

#[cfg(feature = "serde")]
#[test]
fn routes_over_floors_name_the_maps_of_the_scene_that_they_are_loaded_in() {
    let mut old = Game::open(5, 5);
    let (lower, upper) = (old.map, old.world_mut().spawn(open_grid(5, 5)).id());
    let stairs = |cell: (i32, i32)| MapLink::two_way(MapCell::new(lower, cell), MapCell::new(upper, cell));
    let far = old.world_mut().spawn(stairs((4, 4))).id();
    let plan = old.spawn(0.0, 0.0, (OnMap(lower), PathRequest::to_map_cell(MapCell::new(upper, (0, 0)))));
    old.ticks(3);
    let (near, along) = (old.world_mut().spawn(stairs((1, 0))).id(), PathRequest::along(old.get::<Path>(plan)));
    let unit = old.spawn(0.0, 0.0, (OnMap(lower), Mover::new(SPEED), along));
    let (mut new, entities) = through_a_scene(&mut old, &[lower, upper, far, near, plan, unit]);
    let mut maps: Vec<_> = new.get::<Path>(entities[&plan]).map_cells().map(|at| at.map).collect();
    maps.dedup();
    assert_eq!(maps, [entities[&lower], entities[&upper]]);
    assert!(new.finish(entities[&unit]) > 60 && new.outcomes(entities[&unit]) == [ARRIVED]);
}

#[cfg(feature = "serde")]
#[test]
fn a_scene_that_is_serialised_by_reflection_carries_on() {
    let mut old = Game::picture(".~.......");
    let swimmer = NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN));
    let leader = old.walker((3, 0), (8, 0));
    let follower = old.spawn(0.0, 0.0, (Mover::new(SPEED), swimmer.clone(), PathRequest::follow(leader)));
    let visitor = old.spawn(0.0, 0.0, (Mover::new(SPEED), swimmer, PathRequest::to_cell((2, 0))));
    old.unit(visitor).insert(Itinerary::queue([PathRequest::to_entity(leader)]));
    old.ticks(3);
    let saved = [old.map, leader, follower, visitor];
    let (mut new, entities) = through_a_scene(&mut old, &saved);
    new.ticks(100);
    assert_eq!([leader, follower, visitor].map(|unit| new.at(entities[&unit]).x), [8.0, 7.0, 7.0]);
    assert_eq!(new.outcomes(entities[&visitor]), [ARRIVED, ARRIVED]);
}

#[test]
fn a_map_its_units_and_its_buildings_stay_where_they_are_under_a_disabled_parent() {
    for way in WAYS {
        let mut game = Game::empty();
        let level = game.spawn(100.0, 0.0, ());
        let mut game = game.with_map((open_grid(9, 2), ChildOf(level)));
        let (child, stranger) =
            (game.solid(way, Vec3::ZERO, ChildOf(level)), game.solid(way, vec3(100.0, 1.0, 0.0), ()));
        let building = game.spawn(4.0, 0.0, (NavObstacle::default(), ChildOf(level)));
        game.ticks(2);
        game.unit(level).insert(Disabled);
        game.ticks(2);
        assert_eq!(game.points(&[child, stranger]), [Vec2::ZERO, vec2(100.0, 1.0)]);
        game.edit::<Transform>(building).translation.x = 3.0;
        assert_eq!(game.drawn(), ".........\n...#.....");
        game.unit(child).insert(PathRequest::to_cell((8, 0)));
        game.assert_arrives(child, vec3(8.0, 0.0, 0.0));
    }
}

#[test]
fn a_unit_that_another_crate_also_smooths_walks_as_usual_whichever_goes_first() {
    #[derive(Component, Default)]
    struct Easing(Vec3, Vec3);
    fn begin(mut unit: Single<(&mut Transform, &mut Easing)>) {
        (unit.0.translation, unit.1.0) = (unit.1.1, unit.1.1);
    }
    fn end(mut unit: Single<(&Transform, &mut Easing)>) {
        unit.1.1 = unit.0.translation;
    }
    fn ease(mut unit: Single<(&mut Transform, &Easing)>, time: Res<Time<Fixed>>) {
        unit.0.translation = unit.1.0.lerp(unit.1.1, time.overstep_fraction());
    }
    for (way, begins_first) in WAYS.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut game = Game::open(20, 1);
        game.add_systems(FixedLast, end).add_systems(Update, ease);
        if begins_first {
            game.add_systems(RunFixedMainLoop, begin.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
        } else {
            game.add_systems(FixedPreUpdate, begin);
        }
        let unit = game.solid(way, Vec3::ZERO, (Easing::default(), PathRequest::to_cell((19, 0))));
        game.frames(1, TICK * 3 / 2);
        assert!(game.finish(unit) < 100);
        assert_eq!((game.outcomes(unit), game.log().paths), (vec![ARRIVED], 1), "{way:?}");
    }
}
