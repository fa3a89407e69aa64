use crate::{floors, game::*};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_wayline::{
    ClaimedBy, Formation, SaveError, Sight,
    prelude::*,
    wayline::{AreaId, Edge, Fixture, FixtureId, Lock, Overlay, PathQuery, Pathfinder},
};

/// A save of `scene` after ten ticks, in format version 1. It must load in every later release.
const VERSION_1: &str = include_str!("version_1.ron");

/// The same of `free_scene`, in version 2.
const VERSION_2: &str = include_str!("version_2.ron");

/// The same of `world_scene`, in version 3. Its grids are of version 2.
const VERSION_3: &str = include_str!("version_3.ron");

/// The same of `battle_scene`, in version 4.
const VERSION_4: &str = include_str!("version_4.ron");

/// The same of `vault_scene`, in version 5.
const VERSION_5: &str = include_str!("version_5.ron");

/// The same of `harbour_scene`, in version 6.
const VERSION_6: &str = include_str!("version_6.ron");

/// The same of `farm_scene`, in version 7. Its grid is of version 3.
const VERSION_7: &str = include_str!("version_7.ron");

fn scene() -> Game {
    let grid = Grid::from_picture("....#....\n..3.#..~.\n.........", Moves::Four).unwrap();
    let mut game = Game::empty().with_map((SaveId(0), NavGrid::new(grid)));
    let map = game.map;
    let barn = game.spawn(7.5, 0.0, (SaveId(1), NavObstacle::default(), Footprint::rectangle(2, 1)));
    let lock = NavDoor::default().with_terrain(Terrain::weighted(9));
    game.spawn(4.0, 0.0, (SaveId(2), lock, Footprint::cells([IVec2::ZERO])));
    game.world_mut().spawn((SaveId(3), NavLink(Link::two_way((3, 2), (5, 2)).with_cost(2))));
    let (mover, swimmer) = (Mover::new(SPEED), Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN));
    let swim = PathRequest::to_cell((7, 1)).with_tag(RequestTag(44));
    game.spawn(0.0, 0.0, (SaveId(4), mover, OnMap(map), NavProfile(swimmer), AnyAngle, swim));
    let rounds = Itinerary::queue([PathRequest::to_any([(0, 0), (5, 1)]).within(0.0), PathRequest::to_entity(barn)]);
    game.spawn(0.0, 1.0, (SaveId(5), mover, rounds, PathRequest::to_world(Vec2::new(99.0, 2.0)).or_nearest()));
    game.spawn(3.0, 0.0, (SaveId(6), HoldGround, NavTeam(2)));
    game.ticks(10);
    game
}

fn free_scene() -> Game {
    let mut game = Game::empty().with_map((SaveId(0), open_grid(20, 6)));
    let (mover, body) = (Mover::new(4.0).with_door_patience(TICK), Steering::new(0.4).with_acceleration(16.0));
    game.spawn(
        1.2,
        1.1,
        (SaveId(1), mover, body, Solid, Facing::new(Dir3::Y, 9.0), PathRequest::to_world(vec2(9.3, 1.1))),
    );
    let thrown = game.spawn(1.0, 4.0, (SaveId(2), mover, body));
    game.world_mut().trigger(Knockback::new(thrown, Vec3::X * 16.0));
    game.spawn(15.0, 1.0, (SaveId(3), mover, DesiredVelocity::default(), PathRequest::to_cell((18, 1))));
    game.spawn(15.0, 4.0, (SaveId(4), mover, Disabled));
    game.ticks(10);
    game
}

/// Two chunks under fog, with a fence between them and a ladder to a loft.
fn world_scene() -> Game {
    let mut game = Game::empty().with_map((SaveId(0), NavChunks::new(Moves::Four), NavFog::for_teams([1])));
    let map = game.map;
    let mut west = open_grid(4, 2);
    west.set_edge((0, 0), (1, 0), Edge::Wall).unwrap();
    west.lay_costs(Overlay::Custom(5), [(UVec2::new(2, 1), 7)]).unwrap();
    game.world_mut().spawn((SaveId(1), west, NavChunk::at(map, (-4, 0))));
    game.world_mut().spawn((SaveId(2), open_grid(4, 2), NavChunk::at(map, (0, 0))));
    let loft = game.spawn(0.0, 9.0, (SaveId(3), open_grid(3, 1)));
    game.world_mut().spawn((SaveId(4), MapLink::two_way(MapCell::new(map, (3, 0)), MapCell::new(loft, (0, 0)))));
    game.world_mut().spawn((SaveId(5), OnMap(map), NavEdge::between((-1, 0), (0, 0))));
    let up = PathRequest::to_map_cell(MapCell::new(loft, (2, 0)));
    game.spawn(-4.0, 0.0, (SaveId(6), Mover::new(SPEED), OnMap(map), NavTeam(1), Sight(1.0), up));
    let wary = NavProfile(Profile::default().with_overlay(Overlay::Custom(5)));
    game.spawn(-3.0, 1.0, (SaveId(7), Mover::new(SPEED), OnMap(map), wary));
    game.ticks(10);
    game
}

/// Units 1 and 2 march and have a waypoint, 3 shoots at 4, 5 flees from 4, 6 has claimed 7, and 8 has six points.
fn battle_scene(way: Way) -> Game {
    let mut game = Game::empty().with_map((SaveId(0), open_grid(40, 30)));
    let places = [(0, 1), (0, 2), (0, 10), (20, 10), (22, 10), (0, 20), (30, 20), (0, 29)];
    let units: Vec<_> =
        (1..).zip(places).map(|(id, at)| game.solid(way, UVec2::from(at).as_vec2().extend(0.0), SaveId(id))).collect();
    let line = |goal| {
        PathRequest::to_cell(goal).in_formation(Formation::line().with_spacing(2.0).keeping_pace()).facing(Vec3::X)
    };
    game.trigger(GroupMove::new(units[..2].to_vec(), line((20, 2))));
    game.trigger(GroupMove::new(units[..2].to_vec(), line((35, 2))).queued());
    game.unit(units[2]).insert(PathRequest::to_entity(units[3]).within(5.0).at_least(4.0).in_sight().taking_turns());
    game.unit(units[4]).insert(PathRequest::away_from([units[3]], 9.0));
    game.unit(units[5]).insert((PathRequest::to_any_entity([units[6]]).claiming(), NavKeys(vec![TerrainKind(9)])));
    game.unit(units[7]).insert((PathRequest::to_cell((39, 29)).spending_at_most(6.0), NavGroups::new(2, 2)));
    game.ticks(14);
    game
}

/// A corridor with a door that has both a lock and a cost, and a unit with the key and one without. A third is
/// half way through a link of its given route, and sees without limit.
fn vault_scene() -> Game {
    const BRASS: TerrainKind = TerrainKind(9);
    let mut game = Game::empty().with_map((SaveId(0), open_grid(30, 1)));
    let door = NavDoor::default().with_key(BRASS).with_terrain(Terrain::weighted(5));
    game.spawn(25.0, 0.0, (SaveId(1), door));
    game.spawn(0.0, 0.0, (SaveId(2), Mover::new(4.0), NavKeys(vec![BRASS]), PathRequest::to_cell((29, 0))));
    game.spawn(0.0, 0.0, (SaveId(3), Mover::new(4.0), PathRequest::to_cell((29, 0)).or_nearest()));
    game.world_mut().spawn((SaveId(4), NavLink(Link::one_way((3, 0), (20, 0)).with_cost(16))));
    game.ticks(1);
    let route = Pathfinder::default().find(game.get::<NavGrid>(game.map), &PathQuery::new((3, 0), (22, 0))).unwrap();
    game.spawn(3.0, 0.0, (SaveId(5), Mover::new(SPEED), Sight(f32::INFINITY), PathRequest::along(&route)));
    game.ticks(22);
    game.ticks(10);
    game
}

fn harbour_scene() -> Game {
    let mut game = Game::empty().with_map((SaveId(0), open_grid(60, 40)));
    let hull = (Mover::new(3.0), Steering::new(0.8).with_turn_rate(1.0), NavMass(30.0));
    let ship = game.spawn(10.0, 5.0, (SaveId(1), hull, PathRequest::to_cell((50, 5))));
    let player = game.spawn(2.0, 15.0, (SaveId(2), Mover::new(1.0), DirectControl(Vec3::X)));
    game.spawn(12.0, 15.0, (SaveId(3), Mover::new(4.0), PathRequest::keep_away_from([player], 6.0)));
    let sheep = game.spawn(40.0, 30.0, (SaveId(4), Mover::new(4.0), PathRequest::wander(3.0)));
    game.spawn(5.0, 25.0, (SaveId(5), Mover::new(4.0), PathRequest::to_cell((5, 25)).then_wait(TICK * 100)));
    let thrown = game.spawn(5.0, 35.0, (SaveId(6), Mover::new(40.0), Steering::default()));
    game.world_mut().trigger(Knockback::new(thrown, Vec3::X * 16.0));
    game.ticks(9);
    game.unit(ship).insert(PathRequest::to_cell((2, 5)));
    game.edit::<Transform>(sheep).translation.x = 50.0;
    game.ticks(1);
    game
}

/// A cow in a pen, a guest who keeps out of it, a stranger at a door for members, and a raider on its way to a fence.
fn farm_scene() -> Game {
    const OAK: TerrainKind = TerrainKind(3);
    let terrain = |cell: UVec2| if cell.x == 15 { Terrain::WALL.with_kind(OAK) } else { Terrain::OPEN };
    let mut grid = Grid::from_fn(UVec2::new(20, 8), Moves::Four, terrain).unwrap();
    grid.place_fixture(FixtureId(0), Fixture::EdgeDoorway(uvec2(17, 0), uvec2(18, 0), Lock::WhileClosed(OAK))).unwrap();
    grid.place_fixture(FixtureId(1), Fixture::Area([uvec2(19, 7)].into(), AreaId(u64::MAX))).unwrap();
    let mut game = Game::empty().with_map((SaveId(0), NavGrid::new(grid)));
    let map = game.map;
    let pen = game
        .world_mut()
        .spawn((SaveId(1), NavArea::new((0..21).map(|at| MapCell::new(map, (4 + at % 3, at / 3))))))
        .id();
    let gone = game.world_mut().spawn(NavArea::default()).id();
    game.spawn(5.0, 0.0, (SaveId(2), Mover::new(4.0), KeepIn(pen), PathRequest::to_cell((12, 3)).or_nearest()));
    game.spawn(0.0, 0.0, (SaveId(3), Mover::new(4.0), KeepOut(vec![gone, pen]), PathRequest::to_cell((9, 0))));
    let mut door = NavDoor::default().only_for(TerrainKind(9));
    door.open();
    game.spawn(12.0, 6.0, (SaveId(4), door));
    let raider = NavProfile(Profile::default().with_breakable(OAK, 10));
    game.spawn(9.0, 2.0, (SaveId(5), Mover::new(4.0), raider, PathRequest::to_cell((17, 2))));
    game.ticks(10);
    game.world_mut().despawn(gone);
    game
}

pub fn text(game: &mut Game) -> String {
    ron::ser::to_string_pretty(&NavSave::capture(game.world_mut()).unwrap(), default()).unwrap()
}

pub fn load(game: &mut Game, text: &str) {
    ron::from_str::<NavSave>(text).unwrap().restore(game.world_mut());
    game.map = by_id(game, 0);
}

pub fn by_id(game: &mut Game, id: u64) -> Entity {
    let mut marked = game.world_mut().query::<(Entity, &SaveId)>();
    marked.iter(game.world()).find(|(_, found)| found.0 == id).unwrap().0
}

fn assert_carries_on(mut game: Game) {
    game.ticks(300);
    let [barn, swimmer, farmer] = [1, 4, 5].map(|id| by_id(&mut game, id));
    assert_eq!([swimmer, farmer].map(|unit| game.at(unit)), [Vec2::new(7.0, 1.0), Vec2::new(6.0, 0.0)]);
    assert!(game.log().outcomes.contains(&(swimmer, ARRIVED, RequestTag(44))));
    assert!(game.outcomes(farmer).ends_with(&[Outcome::Arrived(Reach::Short), ARRIVED, ARRIVED]));
    assert_eq!(game.drawn(), "....#....\n..3.#..#.\n....9..##");
    game.unit(barn).despawn();
    assert_eq!(game.drawn(), "....#....\n..3.#..#.\n....9....");
}

#[test]
fn units_in_mid_route_carry_on_in_a_new_world_and_in_the_old_one() {
    let (mut old, mut new) = (scene(), Game::empty());
    let saved = text(&mut old);
    load(&mut new, &saved);
    assert_eq!(text(&mut new), saved);
    old.ticks(20);
    old.set((3, 2), Terrain::WALL);
    load(&mut old, &saved);
    [scene(), new, old].into_iter().for_each(assert_carries_on);
}

#[test]
fn a_save_of_version_1_loads_however_its_lines_end() {
    for text in [VERSION_1.to_owned(), VERSION_1.replace('\n', "\r\n\r\n")] {
        let mut game = Game::empty();
        load(&mut game, &text);
        assert_carries_on(game);
    }
}

#[test]
fn round_bodies_carry_on_from_a_new_save_and_from_one_of_version_2() {
    for saved in [text(&mut free_scene()), VERSION_2.to_owned()] {
        let mut game = Game::empty();
        load(&mut game, &saved);
        game.ticks(200);
        let [walker, thrown, driven] = [1, 2, 3].map(|id| by_id(&mut game, id));
        assert!(game.outcomes(walker) == [ARRIVED] && game.at(walker).distance(vec2(9.3, 1.1)) < 0.01);
        assert!(game.get::<Transform>(walker).up().x > 0.99);
        assert!(game.at(thrown).distance(vec2(9.0, 4.0)) < 0.2, "{}", game.at(thrown));
        assert!(game.at(driven) == vec2(15.0, 1.0) && game.get::<DesiredVelocity>(driven).get().x > 3.9);
        assert_eq!(*game.get::<Mover>(walker), Mover::new(4.0).with_door_patience(TICK));
        assert_eq!(game.world_mut().query_filtered::<&SaveId, With<Disabled>>().single(game.world()).unwrap().0, 4);
    }
}

#[test]
fn chunks_floors_edges_and_fog_carry_on_from_a_new_save_and_from_one_of_version_3() {
    for (mut game, saved) in [(world_scene(), text(&mut world_scene())), (Game::empty(), VERSION_3.to_owned())] {
        load(&mut game, &saved);
        game.ticks(1);
        let (map, [scout, wary]) = (game.map, [6, 7].map(|id| by_id(&mut game, id)));
        game.with::<Navigation, _>(|navigation| {
            assert_eq!([-4, 3].map(|x| navigation.map(map).unwrap().known(1, (x, 0))), [Some(Terrain::OPEN), None]);
            let cost = |x, y| navigation.unit(wary).unwrap().preview_any([MapCell::new(map, (x, y))]).unwrap().cost();
            assert_eq!([cost(-2, 1), cost(0, 0), cost(-4, 0)], [8.0, 6.0, 2.0]);
        });
        // The fog hides the ladder until the scout has been to it.
        assert_eq!(game.outcomes(scout).last(), Some(&Outcome::Failed(PathError::Unreachable)));
        let stops = [MapCell::new(map, (3, 0)), MapCell::new(by_id(&mut game, 3), (2, 0))];
        for (stop, point) in stops.into_iter().zip([vec3(3.0, 0.0, 0.0), vec3(2.0, 9.0, 0.0)]) {
            game.unit(scout).insert(PathRequest::to_map_cell(stop));
            game.assert_arrives(scout, point);
        }
    }
}

#[test]
fn a_unit_that_is_saved_on_another_floor_still_means_a_cell_of_its_first() {
    for way in WAYS {
        let floors::House { game: mut old, floors, stairs } = floors::house();
        (0..5).for_each(|y| old.set((5, y), Terrain::WALL));
        let ladder = old
            .world_mut()
            .spawn(MapLink::one_way(MapCell::new(floors[0], (1, 0)), MapCell::new(floors[1], (1, 0))))
            .id();
        let unit = old.solid(way, Vec3::ZERO, (OnMap(floors[0]), PathRequest::to_cell((7, 3))));
        (0..)
            .zip([unit, ladder].into_iter().chain(floors).chain(stairs))
            .for_each(|(id, entity)| _ = old.unit(entity).insert(SaveId(id)));
        old.ticks(30);
        assert_eq!(old.get::<OnMap>(unit).0, floors[1]);
        let mut new = Game::empty();
        load(&mut new, &text(&mut old));
        let unit = by_id(&mut new, 0);
        new.assert_arrives(unit, floors::on(0, 7, 3));
    }
}

#[test]
fn formations_fights_flights_jobs_and_turns_carry_on_from_a_new_save_and_from_one_of_version_4() {
    for saved in WAYS.map(|way| text(&mut battle_scene(way))).into_iter().chain([VERSION_4.to_owned()]) {
        let mut game = Game::empty();
        load(&mut game, &saved);
        let units: Vec<_> = (1..=8).map(|id| by_id(&mut game, id)).collect();
        assert_eq!(game.get::<ClaimedBy>(units[6]).0, units[5]);
        assert_eq!(
            (game.get::<NavKeys>(units[5]).0.len(), *game.get::<NavGroups>(units[7])),
            (1, NavGroups::new(2, 2))
        );
        game.ticks(500);
        let at = game.points(&units);
        assert_eq!([at[0], at[1], at[7]].map(Vec2::round), [vec2(35.0, 1.0), vec2(35.0, 3.0), vec2(6.0, 29.0)]);
        assert!(
            (3.9..5.1).contains(&at[2].distance(at[3])) && at[4].distance(at[3]) > 8.9 && at[5].distance(at[6]) < 1.1,
            "{at:?}"
        );
        assert_eq!(game.log().outcomes.len(), 8);
    }
}

#[test]
fn a_door_keeps_its_lock_and_its_cost_in_a_new_save_and_in_one_of_version_5() {
    for saved in [text(&mut vault_scene()), VERSION_5.to_owned()] {
        let mut game = Game::empty();
        load(&mut game, &saved);
        let [door, keeper, stranger] = [1, 2, 3].map(|id| by_id(&mut game, id));
        let original = NavDoor::default().with_key(TerrainKind(9)).with_terrain(Terrain::weighted(5));
        assert_eq!(*game.get::<NavDoor>(door), original);
        let climber = by_id(&mut game, 5);
        assert!(game.finish(climber) < 45 && game.get::<Sight>(climber).0 == f32::INFINITY);
        game.ticks(500);
        assert_eq!([game.outcomes(keeper), game.outcomes(stranger)], [vec![], vec![Outcome::Arrived(Reach::Short)]]);
        game.edit::<NavDoor>(door).open();
        game.ticks(300);
        assert_eq!(game.outcomes(keeper), [ARRIVED]);
    }
}

#[test]
fn hulls_blows_waits_and_endless_orders_carry_on_from_a_new_save_and_from_one_of_version_6() {
    for saved in [text(&mut harbour_scene()), VERSION_6.to_owned()] {
        let mut game = Game::empty();
        load(&mut game, &saved);
        let [ship, player, deer, sheep, waiter, thrown] = [1, 2, 3, 4, 5, 6].map(|id| by_id(&mut game, id));
        game.ticks(2);
        assert!(game.get::<NavState>(ship).heading().x > 0.99 && *game.get::<NavMass>(ship) == NavMass(30.0));
        assert!((85..95).contains(&game.finish(waiter)));
        game.ticks(64 * 15);
        assert!((game.at(thrown).x - 9.0).abs() < 0.2, "{}", game.at(thrown));
        assert!(game.at(player).x > 17.0 && game.at(deer).distance(game.at(player)) > 5.0);
        assert!(game.at(sheep).distance(vec2(40.0, 30.0)) < 3.1, "{}", game.at(sheep));
        assert_eq!([ship, deer, sheep].map(|unit| game.outcomes(unit)), [vec![ARRIVED], vec![], vec![]]);
    }
}

#[test]
fn the_same_orders_give_the_same_battle_at_any_frame_rate() {
    for way in WAYS {
        let ends = [(120, TICK), (30, TICK * 4)].map(|(frames, length)| {
            let mut game = battle_scene(way);
            game.frames(frames, length);
            text(&mut game)
        });
        assert_eq!(ends[0], ends[1]);
    }
}

#[test]
fn a_group_is_still_a_group() {
    let mut old = Game::empty().with_map((SaveId(0), open_grid(20, 5)));
    let units = [1, 2, 3].map(|id| old.spawn(0.0, id as f32, (SaveId(id), Mover::new(SPEED), Solid)));
    old.world_mut().commands().trigger(GroupMove::new(units, PathRequest::to_cell((17, 2))));
    old.ticks(9);
    let mut new = Game::empty();
    load(&mut new, &text(&mut old));
    new.ticks(200);
    assert_eq!(new.log().outcomes.iter().map(|(_, outcome, _)| outcome).collect::<Vec<_>>(), [&ARRIVED; 3]);
}

#[test]
fn a_damaged_or_newer_save_is_an_error() {
    let refusal = |text: &str| ron::from_str::<NavSave>(text).unwrap_err().to_string();
    assert!(refusal(&VERSION_1.replacen("version: 1", "version: 8", 1)).contains("version 8 is newer"));
    assert!(refusal(&VERSION_1.replace("id: 6", "id: 5")).contains("two entities have the save id 5"));
    assert!(refusal(&VERSION_1.replace("Reach(1)", "Reach(8)")).contains("the id 8"));
    (0..VERSION_1.trim_end().len()).step_by(7).for_each(|end| _ = refusal(&VERSION_1[..end]));
}

/// `ROUNDS` makes it a longer fuzz.
#[test]
fn a_save_with_any_values_is_refused_or_runs() {
    let values = "0 1 2 3 8 9 255 8192 65535 2147483647 4294967295 18446744073709551615 -1 -2147483648 0.0 0.5 -0.5 1e-30 \
                  1e9 3e38 inf -inf NaN true false Eight HexRowOdd Staggered Off BStar WeightedAStar(NaN) Solid AnyAngle \
                  Patrol Follow None ( ) ,";
    let words = |text: &'static str| text.split_inclusive(['(', ')', ',', ' ', '\n']).filter(|word| *word != " ");
    let (mut game, mut rng, mut loaded) = (Game::empty(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..std::env::var("ROUNDS").map_or(100, |rounds| rounds.parse().unwrap()) {
        let mut words: Vec<String> =
            words(rng.choice([VERSION_1, VERSION_2, VERSION_3, VERSION_4, VERSION_5, VERSION_6, VERSION_7]).unwrap())
                .map(Into::into)
                .collect();
        let mut save = None;
        // Only the changes that leave it readable are kept, so that they add up.
        for _ in 0..rng.u8(1..40) {
            let (at, value) = (rng.usize(..words.len()), rng.choice(values.split(' ').collect::<Vec<_>>()).unwrap());
            let changed = format!("{value}{}", &words[at][words[at].len() - 1..]);
            let before = std::mem::replace(&mut words[at], changed);
            match ron::from_str::<NavSave>(&words.concat()) {
                Ok(read) => save = Some(read),
                Err(_) => words[at] = before,
            }
        }
        let Some(save) = save else { continue };
        let world = game.world_mut();
        let old: Vec<Entity> = world.query_filtered::<Entity, With<SaveId>>().iter(world).collect();
        old.into_iter().for_each(|entity| _ = world.despawn(entity));
        world.insert_resource(Log::default());
        save.restore(world);
        game.ticks(6);
        assert!(ron::from_str::<NavSave>(&text(&mut game)).is_ok(), "{}", words.concat());
        loaded += 1;
    }
    assert!(loaded > 0);
}

#[test]
fn what_could_not_be_loaded_is_not_saved() {
    let mut game = Game::open(2, 2);
    let map = game.map;
    game.spawn(0.0, 0.0, (SaveId(1), OnMap(map)));
    assert_eq!(NavSave::capture(game.world_mut()).unwrap_err(), SaveError::Unsaved(map));
    game.unit(map).insert(SaveId(1));
    assert_eq!(NavSave::capture(game.world_mut()).unwrap_err(), SaveError::DuplicateId(SaveId(1)));
}

#[test]
fn a_disabled_unit_keeps_its_order_and_its_patience() {
    let mut old = Game::empty().with_map((SaveId(0), open_grid(5, 1)));
    let mover = Mover::new(SPEED).with_door_patience(TICK);
    old.spawn(0.0, 0.0, (SaveId(1), mover, PathRequest::to_cell((4, 0)), Disabled));
    let mut new = Game::empty();
    load(&mut new, &text(&mut old));
    let mut disabled = new.world_mut().query_filtered::<Entity, With<Disabled>>();
    let unit = disabled.single(new.world()).unwrap();
    new.unit(unit).remove::<Disabled>();
    new.finish(unit);
    assert_eq!((new.outcomes(unit), *new.get::<Mover>(unit)), (vec![ARRIVED], mover));
}

#[test]
fn units_in_traffic_stay_apart_when_restored_or_given_a_new_grid() {
    for (tick, restores) in (1..40).flat_map(|tick| [(tick, false), (tick, true)]) {
        let grid = || NavGrid::new(Grid::from_picture("...\n##.\n##.", Moves::Four).unwrap());
        let mut game = Game::empty().with_map((SaveId(0), grid()));
        let units = [(1, 2.0, (2, 0)), (2, 1.0, (2, 1))]
            .map(|(id, x, goal)| game.spawn(x, 2.0, (SaveId(id), Mover::new(4.0), Solid, PathRequest::to_cell(goal))));
        game.ticks(tick);
        game.frames(1, TICK / 2);
        let (saved, map) = (text(&mut game), game.map);
        if restores {
            load(&mut game, &saved);
        } else {
            game.unit(map).insert(grid());
        }
        for _ in 0..80 {
            game.ticks(1);
            assert!(game.at(units[0]).distance(game.at(units[1])) >= 0.7, "after tick {tick}");
        }
        assert!(units.iter().all(|&unit| game.get::<NavState>(unit).activity() == Activity::Idle));
    }
}

#[cfg(feature = "tilemap")]
#[test]
fn a_tilemaps_edges_are_as_they_were_saved() {
    use bevy_ecs_tilemap::prelude::*;
    let shape = (TilemapSize::new(3, 1), TilemapGridSize { x: 1.0, y: 1.0 });
    let mut game = Game::empty().with_map((SaveId(0), TilemapNav::default(), shape));
    let map = game.map;
    game.ticks(1);
    let bare = text(&mut game);
    game.edit::<NavGrid>(map).set_edge((0, 0), (1, 0), Edge::Wall).unwrap();
    let fenced = text(&mut game);
    for (saved, edges) in [(bare, 0), (fenced, 1)] {
        load(&mut game, &saved);
        game.ticks(1);
        assert_eq!(game.get::<NavGrid>(map).edges().count(), edges);
    }
}

#[test]
fn a_request_whose_target_has_just_gone_fails_after_loading() {
    let mut old = Game::empty().with_map((SaveId(0), open_grid(20, 1)));
    let target = old.spawn(19.0, 0.0, SaveId(2));
    old.spawn(0.0, 0.0, (SaveId(1), Mover::new(SPEED), PathRequest::follow(target).with_tag(RequestTag(5))));
    old.ticks(4);
    old.unit(target).despawn();
    let mut new = Game::empty();
    load(&mut new, &text(&mut old));
    new.ticks(4);
    let unit = by_id(&mut new, 1);
    assert_eq!(new.log().outcomes, [(unit, Outcome::Failed(PathError::TargetLost), RequestTag(5))]);
}

#[test]
fn areas_and_doors_for_members_hold_in_a_new_save_and_in_one_of_version_7() {
    for saved in [text(&mut farm_scene()), VERSION_7.to_owned()] {
        let mut game = Game::empty();
        load(&mut game, &saved);
        let [cow, guest, raider] = [2, 3, 5].map(|id| by_id(&mut game, id));
        assert!(game.finish(guest) > 20 * 16);
        assert_eq!(game.points(&[cow, guest, raider]), [vec2(6.0, 3.0), vec2(9.0, 0.0), vec2(14.0, 2.0)]);
        assert!(game.with::<Navigation, _>(|navigation| !navigation.unit(guest).unwrap().can_reach((12, 6))));
        let grid = game.get::<NavGrid>(game.map);
        assert!(matches!(
            [0, 1].map(|id| grid.fixture(FixtureId(id))),
            [Some(Fixture::EdgeDoorway(..)), Some(Fixture::Area(..))]
        ));
    }
}
