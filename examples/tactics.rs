//! Turns on hexagons: pick a unit, see how far its movement points take it, and click to spend them.

mod look;

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::{Art, Bar, Control, LongPress, Side, Status, palette};

const TILING: Tiling = Tiling::HexRowOdd;
const SPACING: f32 = 64.0;
const MOVEMENT_POINTS: f64 = 5.0;
const HINT: &str =
    "Click a unit to choose it, and a cell to go as far as its points allow. Right-click a neighbour to swap.";
const FIELD: &str = "
    ....22...~~.......
    ...222...~~..##...
    ....2.....~...#...
    .##.......~.....2.
    ..#...........222.
    ......44.~~....2..
    .....444.~~.......
    .2....4...~..#....
    222.......~~.##...
    22.........~......";

#[derive(Component)]
struct Hexagon {
    cell: UVec2,
    color: Color,
}

/// What a unit has left for this turn.
#[derive(Component)]
struct Points(f64);

#[derive(Resource)]
struct Chosen(Entity);

fn main() {
    App::new()
        .add_plugins((look::plugins("Tactics"), WaylinePlugin::default()))
        .add_plugins(Bar::new(HINT).with_buttons([Control::new(KeyCode::Space, "Next turn")]))
        .insert_resource(LongPress(MouseButton::Right))
        .add_systems(Startup, setup)
        .add_systems(Update, (show_range, preview_and_click, end_turn))
        .add_observer(pay)
        .run();
}

fn setup(
    mut commands: Commands,
    art: Art,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let grid = Grid::from_picture(FIELD, Moves::Four)?.with_tiling(TILING);
    let layout = GridLayout::hexagons(TILING, SPACING).with_origin(Vec3::new(-560.0, -270.0, 0.0));
    let frame = NavFrame::new(&grid, layout);
    let mesh = meshes.add(RegularPolygon::new(SPACING * 0.55, 6));
    for (cell, terrain) in grid.iter() {
        let color = match terrain.weight() {
            None if terrain.kind() == TerrainKind::WATER => palette::WATER,
            None => palette::STONE,
            Some(1) => palette::GRASS,
            Some(2) => palette::FOREST,
            Some(_) => palette::MUD,
        };
        let look = (Mesh2d(mesh.clone()), MeshMaterial2d(materials.add(color)));
        commands.spawn((Hexagon { cell, color }, look, Transform::from_translation(frame.center(cell))));
    }
    commands.spawn((NavGrid::new(grid), layout));

    let flyer = Profile::default().with_other_kinds(Terrain::OPEN).over_walls();
    let squad = [
        ("Guard", (4, 4), Profile::default(), Side::Red),
        ("Flyer", (7, 6), flyer, Side::Blue),
        ("Scout", (6, 5), Profile::default(), Side::Yellow),
    ];
    for (name, cell, profile, side) in squad {
        let sprite = art.soldier(side, 52.0);
        let at = Transform::from_translation(frame.center(cell).with_z(1.0));
        let walking = (Mover::new(6.0), HoldGround, NavProfile(profile), Points(MOVEMENT_POINTS));
        let unit = commands.spawn((Name::new(name), sprite, at, walking)).id();
        commands.insert_resource(Chosen(unit));
    }
    commands.spawn(look::camera(vec2(0.0, -20.0), vec2(19.0, 9.5) * SPACING));
    Ok(())
}

fn show_range(
    chosen: Res<Chosen>,
    navigation: Navigation,
    hexagons: Query<(&Hexagon, &MeshMaterial2d<ColorMaterial>)>,
    idle: Query<&Points, Without<PathRequest>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let unit = navigation.unit(chosen.0).zip(idle.get(chosen.0).ok());
    let range = unit.and_then(|(unit, points)| unit.avoiding_units().range(points.0).ok());
    for (hexagon, material) in &hexagons {
        let is_in_range = range.as_ref().is_some_and(|range| range.cost(hexagon.cell).is_some());
        let color = if is_in_range { hexagon.color.mix(&Color::srgb(1.0, 1.0, 0.8), 0.35) } else { hexagon.color };
        if let Some(mut material) = materials.get_mut(material).filter(|material| material.color != color) {
            material.color = color;
        }
    }
}

fn preview_and_click(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    navigation: Navigation,
    idle: Query<(&Name, &Points), Without<PathRequest>>,
    mut chosen: ResMut<Chosen>,
    mut text: Single<&mut Text, With<Status>>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let (Ok((name, &Points(points))), Some(unit)) = (idle.get(chosen.0), navigation.unit(chosen.0)) else { return };
    text.0 = format!("{name} has {points} movement points.");
    let map = unit.map();
    let is_clicked = mouse.just_pressed(MouseButton::Left);
    let Some(cell) = cursor.cell() else { return };
    if let Some(other) = map.occupant(cell) {
        if is_clicked {
            chosen.0 = other;
        } else if mouse.just_pressed(MouseButton::Right) && points >= 1.0 {
            commands.entity(chosen.0).insert(PathRequest::swap_with(other).spending_at_most(points));
        }
    } else if let Ok(route) = unit.avoiding_units().preview(cell) {
        let color = if route.cost() <= points { Color::WHITE } else { palette::GOLD };
        gizmos.linestrip(route.cells().map(|cell| map.frame().center(cell)), color);
        gizmos.circle_2d(map.frame().center(cell).truncate(), 10.0, color);
        text.0 += &format!(" Getting there takes {}.", route.cost());
        if is_clicked {
            commands.entity(chosen.0).insert(PathRequest::to_cell(cell).avoiding_units().spending_at_most(points));
        }
    }
}

fn pay(on: On<PathFound>, mut units: Query<(&Path, &mut Points)>) {
    if let Ok((path, mut points)) = units.get_mut(on.entity) {
        points.0 = (points.0 - path.cost()).max(0.0);
    }
}

fn end_turn(keys: Res<ButtonInput<KeyCode>>, mut units: Query<&mut Points>) {
    if keys.just_pressed(KeyCode::Space) {
        units.iter_mut().for_each(|mut points| points.0 = MOVEMENT_POINTS);
    }
}
