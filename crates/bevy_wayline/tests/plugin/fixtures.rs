use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[test]
fn obstacles_overlap_move_and_go_without_a_trace() {
    let mut game = Game::picture(".....\n..3..");
    let house = game.spawn(1.5, 0.5, (NavObstacle::default(), Footprint::rectangle(2, 2)));
    let cart = game.spawn(0.0, 0.0, ());
    let load = Footprint::cells([IVec2::ZERO, IVec2::X, IVec2::MAX]);
    game.spawn(2.0, 0.0, (NavObstacle(Terrain::weighted(7)), load, ChildOf(cart)));
    assert_eq!(game.drawn(), ".##..\n.##7.");
    game.unit(house).despawn();
    assert_eq!(game.drawn(), ".....\n..77.");
    game.edit::<Transform>(cart).translation = Vec3::new(2.0, 1.0, 0.0);
    assert_eq!(game.drawn(), "....7\n..3..");
    let map = game.map;
    game.unit(map).insert(open_grid(6, 2));
    assert_eq!(game.drawn(), "....77\n......");
    game.unit(cart).despawn();
    game.spawn(0.0, 0.0, (NavObstacle::default(), Footprint::rectangle(1, 1_000_000)));
    game.spawn(f32::NAN, 0.0, NavObstacle::default());
    assert_eq!(game.drawn(), "#.....\n#.....");
}

#[test]
fn an_obstacle_moves_between_maps() {
    let mut game = Game::open(2, 1);
    let (first, second) = (game.map, game.world_mut().spawn(open_grid(2, 1)).id());
    let rock = game.spawn(1.0, 0.0, (NavObstacle::default(), OnMap(first)));
    assert_eq!(game.drawn(), ".#");
    game.unit(rock).insert(OnMap(second));
    assert_eq!(game.drawn(), "..");
    game.map = second;
    assert_eq!(game.drawn(), ".#");
}

#[derive(Resource, Default, Deref, DerefMut)]
struct Met(Vec<Entity>);

#[test]
fn a_unit_says_that_it_waits_at_a_door_and_goes_on_when_the_game_opens_it() {
    let mut game = Game::open(6, 1);
    game.init_resource::<Met>().add_observer(|on: On<WaitingAtDoor>, mut met: ResMut<Met>| met.push(on.door));
    let (door, unit) = (game.spawn(3.0, 0.0, NavDoor::default()), game.walker((0, 0), (5, 0)));
    game.ticks(900);
    assert_eq!((game.at(unit).x, game.get::<NavState>(unit).activity()), (2.0, Activity::Waiting));
    assert_eq!(**game.world().resource::<Met>(), [door]);
    game.edit::<NavDoor>(door).open();
    game.finish(unit);
    assert_eq!(game.outcomes(unit), [ARRIVED]);
}

#[test]
fn a_locked_door_is_a_way_only_for_units_with_its_key() {
    let (mut game, lock) = (Game::open(6, 1), TerrainKind(9));
    game.add_observer(|on: On<WaitingAtDoor>, mut doors: Query<&mut NavDoor>| doors.get_mut(on.door).unwrap().open());
    game.spawn(3.0, 0.0, NavDoor::default().with_terrain(Terrain::WALL.with_kind(lock)));
    let [thief, warden] = [(); 2].map(|()| game.walker((0, 0), (5, 0)));
    game.unit(warden).insert(NavProfile(Profile::default().with_kind(lock, Terrain::OPEN)));
    game.finish(warden);
    assert_eq!([thief, warden].map(|unit| game.outcomes(unit)), [[Outcome::Failed(PathError::Unreachable)], [ARRIVED]]);
}

#[test]
fn a_link_is_taken_with_an_event_and_never_drawn_as_a_slide() {
    let mut game = Game::picture("..######..");
    game.init_resource::<Met>().add_observer(|on: On<LinkTaken>, mut met: ResMut<Met>| {
        assert_eq!((on.from.x, on.to.x), (1, 8));
        met.push(on.link);
    });
    game.world_mut().spawn(NavLink(Link::two_way((1, 0), (99, 0))));
    let portal = game.world_mut().spawn(NavLink(Link::two_way((1, 0), (8, 0)))).id();
    let unit = game.walker((0, 0), (9, 0));
    for _ in 0..60 {
        game.frames(1, TICK / 3);
        assert!(!(1.01..7.99).contains(&game.at(unit).x), "{}", game.at(unit));
    }
    assert_eq!((game.outcomes(unit), &**game.world().resource::<Met>()), (vec![ARRIVED], &vec![portal]));
    game.unit(portal).despawn();
    game.unit(unit).insert(PathRequest::to_cell((0, 0)));
    game.finish(unit);
    assert_eq!(game.outcomes(unit)[1], Outcome::Failed(PathError::Unreachable));
}
