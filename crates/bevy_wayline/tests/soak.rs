//! Random orders, edits, spawns, despawns and disabling, for as many ticks as `TICKS` says. It has a process to itself,
//! so that it can count its memory.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_wayline::prelude::*;
use fastrand::Rng;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::{alloc::System, collections::VecDeque, time::Duration};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const SIDE: u32 = 28;
const UNITS: usize = 60;
const FIXTURES: usize = 8;
/// Tables and queues reach their full size within this many ticks.
const WARM_UP: u64 = 10_000;
/// Every so many ticks the meddling stops, until all requests have ended.
const ROUND: u64 = 5_000;

/// Each unit's requests that have had no outcome, oldest first.
#[derive(Resource, Default)]
struct Pending(EntityHashMap<VecDeque<RequestTag>>);

impl Pending {
    fn end(&mut self, unit: Entity, tag: RequestTag) {
        assert_eq!(self.0.get_mut(&unit).and_then(VecDeque::pop_front), Some(tag), "an outcome with no request");
    }
}

struct Meddler {
    rng: Rng,
    map: Entity,
    units: Vec<Entity>,
    fixtures: VecDeque<Entity>,
    requests: u64,
}

impl Meddler {
    fn cell(&mut self) -> UVec2 {
        UVec2::new(self.rng.u32(..SIDE), self.rng.u32(..SIDE))
    }

    fn place(&mut self) -> Transform {
        Transform::from_translation(self.cell().as_vec2().extend(0.0))
    }

    fn terrain(&mut self) -> Terrain {
        let water = Terrain::WALL.with_kind(TerrainKind::WATER);
        [Terrain::WALL, water, Terrain::weighted(3)].get(self.rng.usize(..14)).copied().unwrap_or_default()
    }

    fn grid(&mut self) -> NavGrid {
        let moves = if self.rng.bool() { Moves::Four } else { Moves::Eight };
        NavGrid::new(Grid::from_fn(UVec2::splat(SIDE), moves, |_| self.terrain()).unwrap())
    }

    fn request(&mut self) -> PathRequest {
        self.requests += 1;
        let request = match (self.rng.u8(..8), self.cell()) {
            (0, _) => PathRequest::to_entity(self.units[self.rng.usize(..UNITS)]),
            (1, cell) => PathRequest::to_any([cell, self.cell()]),
            (2, cell) => PathRequest::to_cell(cell).within(2.0),
            (3, cell) => PathRequest::to_cell(cell),
            (_, cell) => PathRequest::to_world(cell.as_vec2() * 1.1).or_nearest(),
        };
        request.with_tag(RequestTag(self.requests))
    }

    fn spawn(&mut self, world: &mut World) -> Entity {
        let mover = Mover::new(self.rng.u8(8..60).into()).with_patience(Duration::from_secs(1));
        let mut unit = world.spawn((self.place(), mover));
        match self.rng.u8(..12) {
            0 => unit.insert(AnyAngle),
            1 => unit.insert(HoldGround),
            2 => unit.insert((Solid, NavTeam(1))),
            5 => unit.insert((Solid, NavObstacle::default())),
            3 => unit.insert((Solid, NavProfile(Profile::default().with_size(2)))),
            4 => unit.insert((Solid, NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN)))),
            _ => unit.insert(Solid),
        }
        .id()
    }

    fn furnish(&mut self, world: &mut World) {
        let mut fixture = world.spawn(self.place());
        match self.rng.u8(..4) {
            0 => fixture.insert(NavDoor::default()),
            1 => fixture.insert(NavLink(Link::two_way(self.cell(), self.cell()))),
            _ => fixture.insert((NavObstacle::default(), Footprint::rectangle(2, 3))),
        };
        self.fixtures.push_front(fixture.id());
        self.fixtures.drain(self.fixtures.len().min(FIXTURES)..).for_each(|old| _ = world.despawn(old));
    }

    fn act(&mut self, world: &mut World) {
        let index = self.rng.usize(..UNITS);
        let entity = self.units[index];
        match self.rng.u16(..2000) {
            0 => _ = world.entity_mut(self.map).insert(self.grid()),
            1 => _ = world.despawn(std::mem::replace(&mut self.map, Entity::PLACEHOLDER)),
            2..20 => world.trigger(GroupMove::new(self.units[index..].to_vec(), self.request())),
            20..80 => self.furnish(world),
            80..140 => _ = world.entity_mut(entity).insert(self.place()),
            140..200 => world.trigger(Halt { entity }),
            200..400 => {
                world.despawn(entity);
                world.resource_mut::<Pending>().0.remove(&entity);
                self.units[index] = self.spawn(world);
            }
            400..420 => _ = world.entity_mut(entity).insert(Disabled),
            420..520 => _ = world.entity_mut(entity).remove::<Disabled>(),
            520..522 => world.get_mut::<Transform>(self.map).unwrap().scale = Vec3::ZERO,
            522..560 => world.get_mut::<Transform>(self.map).unwrap().scale = Vec3::ONE,
            560..640 => {
                let repeat = world.get::<PathRequest>(entity).cloned().unwrap_or_else(|| self.request());
                world.entity_mut(entity).insert(repeat);
            }
            640..1000 => world.get_mut::<NavGrid>(self.map).unwrap().set(self.cell(), self.terrain()).unwrap(),
            _ => _ = world.entity_mut(entity).insert(self.request()),
        }
        if self.map == Entity::PLACEHOLDER {
            self.map = world.spawn(self.grid()).id();
        }
        world.flush();
    }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WaylinePlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Pending>()
        .add_observer(
            |on: On<Insert, PathRequest>,
             requests: Query<&PathRequest, Allow<Disabled>>,
             mut pending: ResMut<Pending>| {
                pending.0.entry(on.entity).or_default().push_back(requests.get(on.entity).unwrap().tag());
            },
        )
        .add_observer(|on: On<Arrived>, mut pending: ResMut<Pending>| pending.end(on.entity, on.tag))
        .add_observer(|on: On<PathFailed>, mut pending: ResMut<Pending>| pending.end(on.entity, on.tag))
        .add_observer(|on: On<PathCancelled>, mut pending: ResMut<Pending>| pending.end(on.entity, on.tag));
    app
}

#[test]
fn every_request_ends_once_and_memory_stays_level() {
    let ticks = std::env::var("TICKS").map_or(2 * WARM_UP, |ticks| ticks.parse().unwrap());
    let (mut app, map) = (app(), Entity::PLACEHOLDER);
    let mut meddler = Meddler { rng: Rng::with_seed(1), map, units: default(), fixtures: default(), requests: 0 };
    meddler.map = app.world_mut().spawn(meddler.grid()).id();
    meddler.units = (0..UNITS).map(|_| meddler.spawn(app.world_mut())).collect();
    let (mut early, mut late) = (0, 0);
    for tick in 1..=ticks {
        (0..meddler.rng.u8(..3)).for_each(|_| meddler.act(app.world_mut()));
        app.update();
        let peak = if tick <= WARM_UP { &mut early } else { &mut late };
        *peak = (HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated).max(*peak);
        if tick.is_multiple_of(10 * ROUND) {
            println!(
                "tick {tick}: the heap's peak is {late} bytes, with {} archetypes",
                app.world().archetypes().len()
            );
        }
        if tick.is_multiple_of(ROUND) {
            // Only the game can end a wait at a door.
            meddler.fixtures.drain(..).for_each(|fixture| _ = app.world_mut().despawn(fixture));
            meddler.units.iter().for_each(|&unit| _ = app.world_mut().entity_mut(unit).remove::<Disabled>());
            app.world_mut().entity_mut(meddler.map).insert(Transform::IDENTITY);
            let is_quiet = (0..ROUND).any(|_| {
                app.update();
                app.world().resource::<Pending>().0.values().all(VecDeque::is_empty)
            });
            let mut stuck = app.world_mut().query::<(&PathRequest, &NavState)>();
            assert!(is_quiet, "no outcome after tick {tick}: {:?}", stuck.iter(app.world()).collect::<Vec<_>>());
        }
    }
    println!("{ticks} ticks, {} requests; heap peaked at {early} bytes early, and {late} later", meddler.requests);
    assert!(late < early + early / 4);
}
