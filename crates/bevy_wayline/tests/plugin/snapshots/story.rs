//! A game that uses every feature. What happens on a tick follows from the seed and the tick alone.

use crate::game::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_wayline::prelude::*;
use fastrand::Rng;
use std::{collections::BTreeMap, fmt::Debug};

const SIDE: u32 = 32;
const HALL: u64 = 0;
const FIELDS: u64 = 1;
const ISLAND: u64 = 2;
const FIRST_CHUNK: u64 = 3;
const STAIRS: u64 = 10;
const DOOR: u64 = 11;
const CART: u64 = 12;
const ZONE: u64 = 13;
const GATE: u64 = 14;
const KEY: TerrainKind = TerrainKind(9);
const JOBS: std::ops::Range<u64> = 20..26;
const UNITS: u64 = 100;
/// What is spawned on a tick has this id, plus the tick.
const LATER: u64 = 1000;

/// All that a game sees of a tick.
#[derive(Debug, PartialEq)]
pub struct Frame {
    units: BTreeMap<u64, String>,
    events: Vec<String>,
    pub checksum: u64,
}

#[derive(Resource, Default)]
pub struct Told(pub Vec<String>);

pub struct Story {
    pub game: Game,
    pub tick: u64,
    seed: u64,
}

fn tell<E: EntityEvent, T: Debug + 'static>(game: &mut Game, detail: fn(&E) -> T) {
    game.add_observer(move |on: On<E>, ids: Query<&SaveId, Allow<Disabled>>, mut told: ResMut<Told>| {
        told.0.push(format!(
            "{:?} {} {:?}",
            ids.get(on.event_target()).ok(),
            std::any::type_name::<E>(),
            detail(on.event())
        ));
    });
}

fn ground(side: u32, seed: u64) -> NavGrid {
    let mut rng = Rng::with_seed(seed);
    let terrain = |cell: UVec2| match rng.u8(..30) {
        _ if cell.x == 12 && cell.y % 9 > 1 => Terrain::WALL,
        0 => Terrain::weighted(3),
        _ => Terrain::OPEN,
    };
    NavGrid::new(Grid::from_fn(UVec2::splat(side), Moves::Eight, terrain).unwrap())
}

fn cell(rng: &mut Rng) -> UVec2 {
    UVec2::new(rng.u32(..SIDE), rng.u32(..SIDE))
}

fn place(cell: UVec2) -> Transform {
    Transform::from_translation(cell.as_vec2().extend(0.0))
}

impl Story {
    /// A world with nothing in it, whose entities get other ids by `clutter`.
    pub fn blank(seed: u64, clutter: usize) -> Self {
        let mut game = Game::without_map(WaylinePlugin::default().for_lock_step());
        game.init_resource::<Told>();
        tell(&mut game, |on: &Arrived| (on.cell, on.reach));
        tell(&mut game, |on: &PathFailed| on.reason.clone());
        tell(&mut game, |on: &PathCancelled| on.tag);
        tell(&mut game, |on: &PathFound| on.tag);
        tell(&mut game, |on: &LinkTaken| on.to);
        tell(&mut game, |_: &MapChanged| ());
        tell(&mut game, |_: &WaitingAtDoor| ());
        tell(&mut game, |on: &WaitingAtWall| on.cell.cell);
        tell(&mut game, |on: &RoomsChanged| on.near.clone());
        tell(&mut game, |on: &Bumped| on.other.is_some());
        if seed % 2 == 1 {
            tell(&mut game, |on: &CellEntered| on.cell);
        }
        let mut spare: Vec<Entity> = (0..clutter).map(|_| game.world_mut().spawn_empty().id()).collect();
        Rng::with_seed(seed).shuffle(&mut spare);
        spare.iter().skip(clutter / 4).for_each(|&entity| _ = game.world_mut().despawn(entity));
        Self { game, tick: 0, seed }
    }

    pub fn new(seed: u64, clutter: usize) -> Self {
        let (mut story, rng) = (Self::blank(seed, clutter), &mut Rng::with_seed(seed));
        // Searches then last for many ticks.
        story.game.insert_resource(PlanningBudget(Work([400, 5000, 100_000][seed as usize % 3])));
        let hall = story.spawn(HALL, (ground(SIDE, seed), NavFog::for_teams([1])));
        let fields = story.spawn(FIELDS, NavChunks::new(Moves::Eight));
        let island = story.spawn(ISLAND, ground(SIDE, seed + 1));
        for (id, corner) in (FIRST_CHUNK..).zip([(0, 0), (16, 0), (0, 16), (16, 16)]) {
            story.spawn(id, (ground(16, seed + id), NavChunk::at(fields, corner)));
        }
        story.spawn(STAIRS, MapLink::two_way(MapCell::new(hall, (3, 3)), MapCell::new(fields, (5, 5))).with_cost(3));
        story.spawn(DOOR, (NavDoor::default(), Footprint::rectangle(1, 3), place(uvec2(12, 10)), OnMap(hall)));
        story.spawn(ZONE, NavArea::default());
        story.spawn(
            GATE,
            (NavDoor::default().only_for(KEY), Footprint::rectangle(1, 2), place(uvec2(12, 19)), OnMap(hall)),
        );
        let cart = story.spawn(CART, (Transform::default(), OnMap(island)));
        JOBS.for_each(|id| _ = story.spawn(id, (place(cell(rng)), OnMap(hall))));
        for id in UNITS..UNITS + 60 {
            let unit = story.recruit(id, [hall, hall, fields, island][id as usize % 4], rng);
            if id % 8 == 3 {
                story.game.unit(unit).insert(ChildOf(cart));
            }
        }
        story
    }

    fn spawn(&mut self, id: u64, bundle: impl Bundle) -> Entity {
        self.game.world_mut().spawn((SaveId(id), bundle)).id()
    }

    fn recruit(&mut self, id: u64, map: Entity, rng: &mut Rng) -> Entity {
        let mover = Mover::new(rng.u8(4..20).into());
        let unit = self.spawn(id, (place(cell(rng)), mover, OnMap(map), NavTeam(rng.u32(..2)), Sight(4.0)));
        let mut own = self.game.unit(unit);
        match rng.u8(..8) {
            0 => own.insert(AnyAngle),
            1 => own.insert((Solid, NavProfile(Profile::default().with_size(2)))),
            2..5 => own.insert(Solid),
            _ => own.insert((Solid, Steering::new(0.3 + rng.f32() / 3.0), Facing::new(Dir3::X, 6.0))),
        };
        unit
    }

    pub fn entities(&mut self) -> BTreeMap<u64, Entity> {
        let world = self.game.world_mut();
        let mut named = world.query_filtered::<(&SaveId, Entity), Allow<Disabled>>();
        named.iter(world).map(|(id, entity)| (id.0, entity)).collect()
    }

    /// What the game does between two ticks.
    pub fn meddle(&mut self, turn: u64) {
        let (rng, all) = (&mut Rng::with_seed(self.seed << 32 | self.tick << 1 | turn), self.entities());
        let is_unit = |entity: &Entity| self.game.world().get::<Mover>(*entity).is_some();
        let mut units: Vec<Entity> = all.values().copied().filter(is_unit).collect();
        rng.shuffle(&mut units);
        let (&[one, other, ..], map, at) = (&units[..], all[&rng.u64(..3)], cell(rng)) else { return };
        let goal = PathRequest::to_map_cell(MapCell::new(map, at.as_ivec2())).or_nearest();
        let (near, game) = (PathRequest::to_cell(at).or_nearest(), &mut self.game);
        match rng.u8(..56) {
            0 => game.trigger(GroupMove::new(units.into_iter().take(25), near)),
            1 => game.trigger(GroupMove::new(
                units.into_iter().take(9),
                near.in_formation(Formation::line().keeping_pace()).facing(Vec3::Y),
            )),
            2 => game.trigger(GroupMove::new(units.into_iter().take(5), goal).queued()),
            3 => {
                game.trigger(GroupMove::new(units.into_iter().skip(2).take(12), PathRequest::follow(one).or_nearest()))
            }
            4 => _ = game.unit(one).insert(Itinerary::patrol([goal, near])),
            5 => _ = game.unit(one).insert(PathRequest::away_from([other], 9.0)),
            6 | 7 => _ = game.unit(one).insert(PathRequest::to_any_entity(JOBS.map(|id| all[&id])).claiming()),
            8 => _ = game.unit(one).insert(PathRequest::to_entity(other).within(3.0).taking_turns()),
            9 => _ = game.unit(one).insert(PathRequest::step(IVec2::X)),
            10 => game.world_mut().trigger(Knockback::new(one, Vec3::Y * 9.0)),
            11 => {
                game.with::<NavEditor, _>(|mut editor| _ = editor.set(MapCell::new(map, at.as_ivec2()), Terrain::WALL))
            }
            12 => game.edit::<NavDoor>(all[&DOOR]).open(),
            13 => game.edit::<NavDoor>(all[&DOOR]).close(),
            14 => _ = game.world_mut().despawn(one),
            15 if turn == 1 => _ = self.recruit(LATER + self.tick, map, rng),
            16 if turn == 1 => {
                _ = self.spawn(
                    LATER + self.tick,
                    (NavObstacle::default(), Footprint::rectangle(2, 2), place(at), OnMap(map)),
                )
            }
            17 if turn == 1 && rng.u8(..6) == 0 => {
                self.spawn(
                    LATER + self.tick,
                    MapLink::two_way(MapCell::new(map, at.as_ivec2()), MapCell::new(all[&ISLAND], (2, 2))),
                );
            }
            18 => *game.edit::<Transform>(one) = place(at),
            19 => game.edit::<Mover>(one).speed = rng.u8(2..30).into(),
            20 => _ = game.unit(one).insert(Disabled),
            21 => units.into_iter().for_each(|unit| _ = game.unit(unit).remove::<Disabled>()),
            22 if rng.u8(..4) == 0 => _ = game.unit(all[&(FIRST_CHUNK + 3)]).insert(Disabled),
            23 => _ = game.unit(all[&(FIRST_CHUNK + 3)]).remove::<Disabled>(),
            24 => game.edit::<Transform>(all[&[ISLAND, CART][rng.usize(..2)]]).translation.x = rng.f32(),
            25 => game.edit::<Sight>(one).0 = 9.0,
            26 => _ = game.unit(one).insert(HoldGround),
            27 => _ = game.unit(one).remove::<(HoldGround, Steering)>(),
            28 if rng.u8(..4) == 0 => _ = game.unit(all[&HALL]).insert(NavFog::for_teams([rng.u32(..2)])),
            29 => _ = game.unit(all[&rng.u64(JOBS)]).remove::<ClaimedBy>(),
            38 => _ = game.unit(one).insert((NavMass(rng.u8(1..30).into()), Steering::new(0.4).with_turn_rate(3.0))),
            39 => _ = game.unit(one).insert(DirectControl(vec3(rng.f32() - 0.5, rng.f32() - 0.5, 0.0) * 3.0)),
            40 => units.into_iter().take(20).for_each(|unit| _ = game.unit(unit).remove::<DirectControl>()),
            41 => game.trigger(GroupMove::new(units.into_iter().take(4), PathRequest::wander(5.0))),
            42 => _ = game.unit(one).insert(PathRequest::keep_away_from([other], 6.0)),
            43 => _ = game.unit(one).insert(PathRequest::step(IVec2::Y).then_wait(TICK * 20)),
            44 => game.trigger(GroupMove::new(units.into_iter().take(3), near).patrolling([goal])),
            45 => game.trigger(GroupMove::new(
                units.into_iter().skip(1).take(8),
                PathRequest::follow(one).within_reach(0.2).taking_turns(),
            )),
            46 => {
                game.world_mut().trigger(Interrupt::new(one, PathRequest::to_entity(other).within(3.0).surrounding()))
            }
            47 => game.trigger(GroupMove::new(
                units.into_iter().skip(1).take(5),
                PathRequest::follow(one).in_formation(Formation::square()),
            )),
            48 => {
                game.unit(one).insert(FormationRank(1));
                game.insert_resource(NavAlliances::default().with(0, rng.u32(1..3)));
            }
            49 => game.trigger(GroupMove::new(
                units[6..].iter().take(6).copied(),
                PathRequest::to_any_entity(units[..6].to_vec()).within_reach(0.2).taking_turns(),
            )),
            50 => game
                .edit::<NavArea>(all[&ZONE])
                .extend((0..64).map(|step| MapCell::new(map, at.as_ivec2() + ivec2(step % 8, step / 8)))),
            51 => game.edit::<NavArea>(all[&ZONE]).retain(|cell| cell.cell.x != at.x as i32),
            52 => units.into_iter().take(6).for_each(|unit| _ = game.unit(unit).insert(KeepOut(vec![all[&ZONE]]))),
            53 => _ = game.unit(one).insert(KeepIn(all[&ZONE])),
            54 => units.into_iter().take(6).for_each(|unit| _ = game.unit(unit).insert(NavKeys(vec![KEY]))),
            55 => {
                _ = game
                    .unit(one)
                    .insert((NavProfile(Profile::default().with_breakable(Terrain::WALL.kind(), 3)), near))
            }
            30..38 => _ = game.unit(one).insert(goal),
            _ => {}
        }
    }

    /// The game meddles before the tick and after it, so a snapshot has changes in it that no tick has seen.
    pub fn step(&mut self) -> Frame {
        self.meddle(1);
        self.game.ticks(1);
        self.meddle(0);
        self.game.world_mut().flush();
        self.tick += 1;
        let entities = self.entities();
        let describe = |unit: Entity| {
            let unit = self.game.world().entity(unit);
            format!("{:?} {:?}", unit.get::<NavState>(), unit.get::<Path>().map(|path| path.waypoints()))
        };
        Frame {
            units: entities.into_iter().map(|(id, unit)| (id, describe(unit))).collect(),
            events: std::mem::take(&mut self.game.world_mut().resource_mut::<Told>().0),
            checksum: self.capture().checksum(),
        }
    }

    pub fn play(&mut self, ticks: u64) -> Vec<Frame> {
        (0..ticks).map(|_| self.step()).collect()
    }

    pub fn capture(&mut self) -> NavSnapshot {
        NavSnapshot::capture(self.game.world_mut()).unwrap()
    }

    #[track_caller]
    pub fn restore(&mut self, snapshot: &NavSnapshot, tick: u64) {
        let mut others = self.entities();
        snapshot.ids().for_each(|id| _ = others.remove(&id.0));
        others.values().for_each(|&other| _ = self.game.world_mut().despawn(other));
        self.game.world_mut().resource_mut::<Told>().0.clear();
        snapshot.restore(self.game.world_mut());
        self.tick = tick;
        assert_eq!(self.game.world().resource::<Told>().0, [""; 0], "restoring triggered events");
        assert_eq!(self.capture().checksum(), snapshot.checksum());
    }
}

#[track_caller]
pub fn assert_same(seed: u64, expected: &[Frame], seen: &[Frame]) {
    for (tick, (expected, seen)) in expected.iter().zip(seen).enumerate() {
        assert_eq!(expected.events, seen.events, "seed {seed}, tick {tick}");
        for (expected, seen) in expected.units.iter().zip(&seen.units) {
            assert_eq!(expected, seen, "seed {seed}, tick {tick}");
        }
        assert_eq!(expected.checksum, seen.checksum, "seed {seed}, tick {tick}");
    }
}
