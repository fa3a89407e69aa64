//! The two floors, and what is built on them.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_wayline::prelude::*;

pub const SIZES: [IVec2; 2] = [IVec2::new(54, 38), IVec2::new(20, 38)];
/// Where cell (0, 0) of each floor is drawn.
pub const ORIGINS: [Vec2; 2] = [Vec2::ZERO, Vec2::new(56.0, 0.0)];
pub const TIMBER: TerrainKind = TerrainKind(3);
pub const KEY: TerrainKind = TerrainKind(4);
/// The foot of each flight on the ground, and its end in the cellar.
pub const STAIRS: [[IVec2; 2]; 4] = [
    [IVec2::new(44, 13), IVec2::new(4, 13)],
    [IVec2::new(47, 13), IVec2::new(7, 13)],
    [IVec2::new(44, 24), IVec2::new(4, 24)],
    [IVec2::new(47, 24), IVec2::new(7, 24)],
];
const HOUSE: IRect = IRect { min: IVec2::new(32, 9), max: IVec2::new(50, 28) };
const SECONDS_OPEN: f32 = 3.0;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Structure {
    Wall,
    Door,
}

/// Trigger it to put a structure on a cell, or with `None` to clear the cell.
#[derive(Event)]
pub struct Build(pub MapCell, pub Option<Structure>);

#[derive(Resource)]
pub struct Land {
    /// The ground, and the cellar.
    pub floors: [Entity; 2],
    /// The area that colonists keep out of.
    pub forbidden: Entity,
    structures: HashMap<MapCell, (Structure, Entity)>,
}

/// On a door: the time at which it closes.
#[derive(Component)]
struct ClosesAt(f32);

impl Land {
    pub fn point(&self, at: MapCell) -> Vec2 {
        ORIGINS[usize::from(at.map == self.floors[1])] + at.cell.as_vec2()
    }

    pub fn cells(&self) -> impl Iterator<Item = MapCell> + use<> {
        self.floors
            .into_iter()
            .zip(SIZES)
            .flat_map(|(map, size)| (0..size.x * size.y).map(move |at| MapCell::new(map, (at % size.x, at / size.x))))
    }

    pub fn is_stockpile(&self, at: MapCell) -> bool {
        if at.map == self.floors[0] {
            IRect::new(34, 22, 38, 26).contains(at.cell)
        } else {
            (13..18).contains(&at.cell.x) && (4..34).contains(&at.cell.y) && at.cell.y % 3 != 0
        }
    }

    fn first_structure(&self, MapCell { map, cell, .. }: MapCell) -> Option<Structure> {
        let (is_wall, is_door) = if map == self.floors[0] {
            let is_outer = !HOUSE.inflate(-1).contains(cell);
            let is_door = matches!(
                cell.into(),
                (32, 13 | 14 | 17 | 18) | (41, 13 | 14 | 18 | 19 | 23 | 24) | (36 | 37, 20) | (45 | 46, 9 | 28)
            );
            (HOUSE.contains(cell) && (is_outer || cell.x == 41 || (cell.x < 41 && cell.y == 20)), is_door)
        } else {
            (
                cell.x % 19 == 0 || cell.y % 37 == 0 || cell.x == 10,
                cell.x == 10 && matches!(cell.y, 10 | 11 | 18 | 19 | 26 | 27),
            )
        };
        is_wall.then_some(if is_door { Structure::Door } else { Structure::Wall })
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreStartup, settle)
        .add_observer(build)
        .add_observer(open_door)
        .add_systems(FixedUpdate, close_doors.before(NavSystems::Sync));
}

fn settle(mut commands: Commands) -> Result {
    let mut floors = [Entity::PLACEHOLDER; 2];
    for ((floor, size), origin) in floors.iter_mut().zip(SIZES).zip(ORIGINS) {
        let grid = Grid::from_fn(size.as_uvec2(), Moves::Eight, |_| Terrain::OPEN)?;
        *floor = commands.spawn((NavGrid::new(grid), Transform::from_translation(origin.extend(0.0)))).id();
    }
    for [top, bottom] in STAIRS {
        commands.spawn(MapLink::two_way(MapCell::new(floors[0], top), MapCell::new(floors[1], bottom)));
    }
    let land = Land { floors, forbidden: commands.spawn(NavArea::default()).id(), structures: HashMap::new() };
    let first: Vec<_> = land.cells().filter_map(|at| Some(Build(at, Some(land.first_structure(at)?)))).collect();
    commands.insert_resource(land);
    first.into_iter().for_each(|order| commands.trigger(order));
    Ok(())
}

fn build(on: On<Build>, mut land: ResMut<Land>, mut commands: Commands) {
    let &Build(at, wanted) = on.event();
    if land.structures.get(&at).map(|&(structure, _)| structure) == wanted {
        return;
    }
    if let Some((_, old)) = land.structures.remove(&at) {
        commands.entity(old).despawn();
    }
    let Some(structure) = wanted else { return };
    let mut new = commands.spawn((structure, OnMap(at.map), Transform::from_translation(land.point(at).extend(2.0))));
    match structure {
        Structure::Wall => new.insert(NavObstacle(Terrain::WALL.with_kind(TIMBER))),
        Structure::Door => new.insert((NavDoor::default().only_for(KEY), ClosesAt(0.0))),
    };
    land.structures.insert(at, (structure, new.id()));
}

fn open_door(on: On<WaitingAtDoor>, mut doors: Query<(&mut NavDoor, &mut ClosesAt)>, time: Res<Time>) {
    if let Ok((mut door, mut closes_at)) = doors.get_mut(on.door) {
        door.open();
        closes_at.0 = time.elapsed_secs() + SECONDS_OPEN;
    }
}

fn close_doors(mut doors: Query<(&mut NavDoor, &ClosesAt)>, time: Res<Time>) {
    doors
        .iter_mut()
        .filter(|(door, closes_at)| door.is_open() && closes_at.0 <= time.elapsed_secs())
        .for_each(|(mut door, _)| door.close());
}
