//! A small game to test in.

use bevy::{
    ecs::system::{SystemParam, SystemState},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_wayline::prelude::*;
use std::time::Duration;

pub const TICK: Duration = Duration::from_micros(15_625);
/// Four ticks a cell.
pub const SPEED: f32 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Arrived(Reach),
    Failed(PathError),
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    OnCells,
    Freely,
}

pub const WAYS: [Way; 2] = [Way::OnCells, Way::Freely];

pub const ARRIVED: Outcome = Outcome::Arrived(Reach::Goal);

#[derive(Resource, Default)]
pub struct Log {
    pub outcomes: Vec<(Entity, Outcome, RequestTag)>,
    pub entered: Vec<UVec2>,
    pub paths: usize,
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub map: Entity,
}

impl Game {
    pub fn without_map(plugins: impl Plugin) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, plugins))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .init_resource::<Log>()
            .add_observer(|on: On<Arrived>, mut log: ResMut<Log>| {
                log.outcomes.push((on.entity, Outcome::Arrived(on.reach), on.tag))
            })
            .add_observer(|on: On<PathFailed>, mut log: ResMut<Log>| {
                log.outcomes.push((on.entity, Outcome::Failed(on.reason.clone()), on.tag))
            })
            .add_observer(|on: On<PathCancelled>, mut log: ResMut<Log>| {
                log.outcomes.push((on.entity, Outcome::Cancelled, on.tag))
            })
            .add_observer(|_: On<PathFound>, mut log: ResMut<Log>| log.paths += 1);
        app.finish();
        app.update();
        Self { app, map: Entity::PLACEHOLDER }
    }

    pub fn empty() -> Self {
        Self::without_map(WaylinePlugin::default())
    }

    /// Fills the log's `entered`. Without it, units move by dead reckoning past the cells.
    pub fn hearing_entries(mut self) -> Self {
        self.add_observer(|on: On<CellEntered>, mut log: ResMut<Log>| log.entered.push(on.cell));
        self
    }

    pub fn with_map(mut self, map: impl Bundle) -> Self {
        self.map = self.world_mut().spawn(map).id();
        self
    }

    pub fn picture(picture: &str) -> Self {
        Self::empty().with_map(NavGrid::new(Grid::from_picture(picture, Moves::Four).unwrap()))
    }

    pub fn open(width: u32, height: u32) -> Self {
        Self::empty().with_map(open_grid(width, height))
    }

    /// An eight-way map with these walls.
    pub fn walled(width: u32, height: u32, is_wall: impl Fn(u32, u32) -> bool) -> Self {
        let terrain = |cell: UVec2| if is_wall(cell.x, cell.y) { Terrain::WALL } else { Terrain::OPEN };
        Self::empty().with_map(NavGrid::new(Grid::from_fn(UVec2::new(width, height), Moves::Eight, terrain).unwrap()))
    }

    /// Solid units in rows, from a corner.
    pub fn block(&mut self, way: Way, corner: (u32, u32), (width, height): (u32, u32)) -> Vec<Entity> {
        let cells = (0..width * height).map(|at| UVec2::new(corner.0 + at % width, corner.1 + at / width));
        cells.map(|cell| self.solid(way, cell.as_vec2().extend(0.0), ())).collect()
    }

    pub fn trigger(&mut self, order: GroupMove) {
        self.world_mut().commands().trigger(order);
        self.world_mut().flush();
    }

    pub fn points(&self, units: &[Entity]) -> Vec<Vec2> {
        units.iter().map(|&unit| self.at(unit)).collect()
    }

    /// Ticks until none has a request, and a second more.
    pub fn finish_all(&mut self, units: &[Entity]) {
        units.iter().for_each(|&unit| _ = self.finish(unit));
        self.ticks(64);
    }

    pub fn spawn(&mut self, x: f32, y: f32, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn((Transform::from_xyz(x, y, 0.0), bundle)).id()
    }

    pub fn walker(&mut self, from: (u32, u32), to: (u32, u32)) -> Entity {
        self.spawn(from.0 as f32, from.1 as f32, (Mover::new(SPEED), PathRequest::to_cell(to)))
    }

    pub fn unit(&mut self, unit: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(unit)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn set(&mut self, cell: (u32, u32), terrain: Terrain) {
        let map = self.map;
        self.edit::<NavGrid>(map).set(cell, terrain).unwrap();
    }

    /// Asks something of a system parameter, or does something with it.
    pub fn with<P: SystemParam + 'static, T>(&mut self, ask: impl FnOnce(P::Item<'_, '_>) -> T) -> T {
        let mut state = SystemState::<P>::new(self.world_mut());
        ask(state.get_mut(self.world_mut()).unwrap())
    }

    /// One that moves as `way` says.
    pub fn solid(&mut self, way: Way, at: Vec3, bundle: impl Bundle) -> Entity {
        let mut unit = self.world_mut().spawn((Transform::from_translation(at), Mover::new(SPEED), Solid, bundle));
        if way == Way::Freely {
            unit.insert(Steering::new(0.35));
        }
        unit.id()
    }

    #[track_caller]
    pub fn assert_arrives(&mut self, unit: Entity, point: Vec3) {
        self.finish(unit);
        self.ticks(20);
        let (outcomes, at) = (self.outcomes(unit), self.get::<Transform>(unit).translation);
        assert!(outcomes.last() == Some(&ARRIVED) && at.distance(point) < 0.15, "{outcomes:?} at {at}, not {point}");
    }

    /// The map as a picture, after one frame that has no tick.
    pub fn drawn(&mut self) -> String {
        self.frames(1, Duration::ZERO);
        let grid = self.get::<NavGrid>(self.map);
        let symbol = |x, y| match grid.get((x, y)).unwrap().weight() {
            None => '#',
            Some(1) => '.',
            Some(weight) => char::from(b'0' + weight),
        };
        let rows = (0..grid.size().y).rev().map(|y| (0..grid.size().x).map(|x| symbol(x, y)).collect());
        rows.collect::<Vec<String>>().join("\n")
    }

    pub fn at(&self, unit: Entity) -> Vec2 {
        self.get::<Transform>(unit).translation.truncate()
    }

    pub fn log(&self) -> &Log {
        self.world().resource()
    }

    pub fn outcomes(&self, unit: Entity) -> Vec<Outcome> {
        self.log()
            .outcomes
            .iter()
            .filter(|(entity, ..)| *entity == unit)
            .map(|(_, outcome, _)| outcome.clone())
            .collect()
    }

    pub fn frames(&mut self, count: u32, length: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        (0..count).for_each(|_| self.update());
    }

    pub fn ticks(&mut self, count: u32) {
        self.frames(count, TICK);
    }

    /// Ticks until the unit has no request and a moment more, and returns how many ticks the request took.
    pub fn finish(&mut self, unit: Entity) -> u32 {
        let ticks = (1..20_000).find(|_| {
            self.ticks(1);
            self.world().get::<PathRequest>(unit).is_none()
        });
        self.ticks(6);
        ticks.expect("the request has no outcome")
    }
}

pub fn open_grid(width: u32, height: u32) -> NavGrid {
    NavGrid::new(Grid::from_fn(UVec2::new(width, height), Moves::Four, |_| Terrain::OPEN).unwrap())
}
