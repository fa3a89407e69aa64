//! A house of three floors, in 3D. A click on any floor sends everyone there, up and down the stairs.
//!
//! Each floor is a map. Each flight of stairs is a small sloping map too, so that units are seen to climb it.

mod look;

use bevy::{core_pipeline::tonemapping::Tonemapping, input::common_conditions::input_just_pressed, prelude::*};
use bevy_wayline::{MapUnits, prelude::*, wayline::Edge};
use look::{Bar, Fit, Pointer, Status, palette};

const HINT: &str = "Click any floor to send everyone there. The wheel zooms.";
const TOUCH_HINT: &str = "Tap any floor to send everyone there. Two fingers zoom and move the view.";
const WIDTH: i32 = 18;
const DEPTH: i32 = 7;
const STOREY: f32 = 3.5;
/// How many cells wide and long a flight is.
const FLIGHT: UVec2 = UVec2::new(2, 6);
const UNIT_HEIGHT: f32 = 1.0;

/// Where the latest order leads.
#[derive(Component)]
struct Flag;

pub(crate) fn main() {
    App::new()
        .add_plugins((look::plugins("Floors"), WaylinePlugin::default()))
        .add_plugins(Bar::new(HINT).by_touch(TOUCH_HINT))
        .insert_resource(GlobalAmbientLight { brightness: 350.0, ..default() })
        .add_systems(Startup, (spawn_house, spawn_view))
        .add_systems(Update, (draw_maps, send_everyone.run_if(input_just_pressed(MouseButton::Left)), count_heads))
        .add_observer(|on: On<MapChanged>, names: Query<&Name>| {
            names.get(on.to).into_iter().for_each(|map| info!("{} is {map}", on.entity));
        })
        .run();
}

/// The floors step back as they rise, so that none hides another.
fn corner_of(storey: i32) -> Vec3 {
    Vec3::new(0.0, storey as f32 * STOREY, (-storey * (DEPTH + FLIGHT.y as i32)) as f32)
}

fn spawn_house(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut floors = Vec::new();
    for (storey, name) in (0..).zip(["in the hall", "in the rooms", "on the roof"]) {
        let is_pillar = |cell: UVec2| storey != 1 && (4..6).contains(&(cell.x % 8)) && (2..4).contains(&cell.y);
        let terrain = |cell| if is_pillar(cell) { Terrain::WALL } else { Terrain::OPEN };
        let mut grid = Grid::from_fn(IVec2::new(WIDTH, DEPTH).as_uvec2(), Moves::Eight, terrain)?;
        if storey == 1 {
            let partitions = [5, 11].into_iter().flat_map(|x| [0, 1, 2, 5, 6].map(|y| UVec2::new(x, y)));
            grid.set_edges(partitions.map(|cell| (cell, cell + UVec2::X, Edge::Wall)))?;
        }
        let layout = GridLayout::from_axes(Vec3::X, Vec3::NEG_Z).with_origin(corner_of(storey));
        floors.push(commands.spawn((Name::new(name), NavGrid::new(grid), layout)).id());
    }
    for (storey, x) in [(0, 1), (1, WIDTH - 3)] {
        let foot = corner_of(storey) + Vec3::new(x as f32, 0.0, 0.5 - DEPTH as f32);
        let step = Vec3::new(0.0, STOREY / FLIGHT.y as f32, -1.0);
        let layout = GridLayout::from_axes(Vec3::X, step).with_origin(foot + step / 2.0);
        let grid = Grid::from_fn(FLIGHT, Moves::Eight, |_| Terrain::OPEN)?;
        let flight = commands.spawn((Name::new("on the stairs"), NavGrid::new(grid), layout)).id();
        let (below, above) = (floors[storey as usize], floors[storey as usize + 1]);
        for lane in 0..FLIGHT.x as i32 {
            let [first, last] = [0, FLIGHT.y as i32 - 1].map(|y| MapCell::new(flight, (lane, y)));
            commands.spawn(MapLink::two_way(MapCell::new(below, (x + lane, DEPTH - 1)), first));
            commands.spawn(MapLink::two_way(last, MapCell::new(above, (x + lane, 0))));
        }
    }
    let body =
        meshes.add(Capsule3d::new(0.3, UNIT_HEIGHT - 0.6).mesh().build().translated_by(Vec3::Y * UNIT_HEIGHT / 2.0));
    for number in 0..10 {
        let look = (Mesh3d(body.clone()), MeshMaterial3d(materials.add([palette::RED, palette::BLUE][number % 2])));
        let at = Transform::from_xyz(6.0 + (number % 5) as f32, 0.0, -1.0 - (number / 5) as f32);
        commands.spawn((look, at, Mover::new(5.0), Solid, Steering::new(0.32), OnMap(floors[0])));
    }
    let flag = (Mesh3d(meshes.add(Torus::new(0.35, 0.5))), MeshMaterial3d(materials.add(Color::WHITE)));
    commands.spawn((Flag, flag, Visibility::Hidden));
    Ok(())
}

fn spawn_view(pointer: Res<Pointer>, mut commands: Commands) {
    let middle = corner_of(1) + Vec3::new(WIDTH as f32 / 2.0, 0.0, -DEPTH as f32 / 2.0);
    let projection = Projection::from(OrthographicProjection::default_3d());
    // From the front, the house is as tall and narrow as a phone.
    let (towards_eye, size) = match *pointer {
        Pointer::Mouse => (vec3(34.0, 30.0, 30.0), vec2(42.0, 29.0)),
        Pointer::Finger => (vec3(3.0, 34.0, 34.0), vec2(24.0, 31.0)),
    };
    let eye = Transform::from_translation(middle + towards_eye).looking_at(middle, Vec3::Y);
    commands.spawn((Camera3d::default(), projection, Fit(size), Tonemapping::None, eye));
    commands.spawn((
        DirectionalLight { illuminance: 2200.0, ..default() },
        Transform::from_xyz(1.0, 4.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// A slab for each cell, a block for each wall, and a panel for each edge.
fn draw_maps(
    maps: Query<(&NavGrid, &GridLayout), Added<NavGrid>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    for (grid, &layout) in &maps {
        let (frame, cube) = (NavFrame::new(grid, layout), meshes.add(Cuboid::default()));
        let [light, dark, wall] =
            [palette::SAND, palette::SAND.darker(0.08), palette::STONE].map(|color| materials.add(color));
        let mut spawn_box = |top: Vec3, size: Vec3, material: &Handle<StandardMaterial>| {
            let at = Transform::from_translation(top - Vec3::Y * size.y / 2.0).with_scale(size);
            commands.spawn((Mesh3d(cube.clone()), MeshMaterial3d(material.clone()), at));
        };
        for (cell, terrain) in grid.iter() {
            spawn_box(
                frame.center(cell),
                Vec3::new(1.0, 0.6, 1.0),
                if cell.element_sum() % 2 == 0 { &light } else { &dark },
            );
            if terrain.is_wall() {
                spawn_box(frame.center(cell) + Vec3::Y, Vec3::ONE, &wall);
            }
        }
        for (from, to) in grid.edges().map(|(from, to, _)| (frame.center(from), frame.center(to))) {
            spawn_box(from.midpoint(to) + Vec3::Y, Vec3::ONE - (to - from).abs() * 0.9, &wall);
        }
    }
}

fn send_everyone(
    cursor: NavCursor,
    frames: Query<&NavFrame>,
    units: Query<Entity, With<Mover>>,
    flag: Single<Entity, With<Flag>>,
    mut commands: Commands,
) -> Result {
    if let Some(goal) = cursor.map_cells().next() {
        commands.trigger(GroupMove::new(units, PathRequest::to_map_cell(goal).or_nearest()));
        let at = Transform::from_translation(frames.get(goal.map)?.signed_center(goal.cell));
        commands.entity(*flag).insert((at, Visibility::Visible));
    }
    Ok(())
}

fn count_heads(maps: Query<(&Name, &MapUnits)>, mut text: Single<&mut Text, With<Status>>) {
    let counts: Vec<_> = maps.iter().map(|(name, units)| format!("{} {name}", units.len())).collect();
    text.0 = counts.join(", ");
}
