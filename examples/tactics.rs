//! A turn on hexagons: pick a unit, see how far it can go, preview a route, and click to walk it.

use bevy::prelude::*;
use bevy_wayline::prelude::*;

const TILING: Tiling = Tiling::HexRowOdd;
const SPACING: f32 = 64.0;
const MOVEMENT_POINTS: f64 = 5.0;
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

#[derive(Resource)]
struct Chosen(Entity);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, WaylinePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.1)))
        .add_systems(Startup, setup)
        .add_systems(Update, (show_range, preview_and_click))
        .run();
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let grid = Grid::from_picture(FIELD, Moves::Four)?.with_tiling(TILING);
    let layout = GridLayout::hexagons(TILING, SPACING).with_origin(Vec3::new(-560.0, -270.0, 0.0));
    let frame = NavFrame::new(&grid, layout);
    let mesh = meshes.add(RegularPolygon::new(SPACING * 0.55, 6));
    for (cell, terrain) in grid.iter() {
        let color = match terrain.weight() {
            None if terrain.kind() == TerrainKind::WATER => Color::srgb(0.13, 0.3, 0.55),
            None => Color::srgb(0.36, 0.36, 0.4),
            Some(1) => Color::srgb(0.3, 0.45, 0.22),
            Some(2) => Color::srgb(0.12, 0.3, 0.16),
            Some(_) => Color::srgb(0.36, 0.26, 0.16),
        };
        let look = (Mesh2d(mesh.clone()), MeshMaterial2d(materials.add(color)));
        commands.spawn((Hexagon { cell, color }, look, Transform::from_translation(frame.center(cell))));
    }
    commands.spawn((NavGrid::new(grid), layout));

    let flyer = Profile::default().with_other_kinds(Terrain::OPEN).over_walls();
    let squad = [
        ("Guard", (4, 4), Profile::default(), Color::WHITE),
        ("Flyer", (7, 6), flyer, Color::srgb(0.6, 0.9, 1.0)),
        ("Scout", (6, 5), Profile::default(), Color::srgb(1.0, 0.8, 0.5)),
    ];
    for (name, cell, profile, color) in squad {
        let sprite =
            Sprite { color, custom_size: Some(Vec2::splat(48.0)), ..Sprite::from_image(assets.load("unit.png")) };
        let at = Transform::from_translation(frame.center(cell).with_z(1.0));
        let unit = commands.spawn((Name::new(name), sprite, at, Mover::new(6.0), HoldGround, NavProfile(profile))).id();
        commands.insert_resource(Chosen(unit));
    }
    commands.spawn(Camera2d);
    commands.spawn((Text::default(), Node { margin: UiRect::all(px(12)), ..default() }));
    Ok(())
}

fn show_range(
    chosen: Res<Chosen>,
    navigation: Navigation,
    hexagons: Query<(&Hexagon, &MeshMaterial2d<ColorMaterial>)>,
    walking: Query<(), With<PathRequest>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let unit = navigation.unit(chosen.0).filter(|_| walking.is_empty());
    let range = unit.and_then(|unit| unit.avoiding_units().range(MOVEMENT_POINTS).ok());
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
    names: Query<&Name, Without<PathRequest>>,
    mut chosen: ResMut<Chosen>,
    mut text: Single<&mut Text>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let (Ok(name), Some(unit)) = (names.get(chosen.0), navigation.unit(chosen.0)) else { return };
    text.0 = format!("{name}, {MOVEMENT_POINTS} movement points. Click a lit cell to go there, or another unit.");
    let map = unit.map();
    let is_clicked = mouse.just_pressed(MouseButton::Left);
    let Some(cell) = cursor.cell() else { return };
    if let Some(other) = map.occupant(cell).filter(|_| is_clicked) {
        chosen.0 = other;
    } else if let Ok(route) = unit.avoiding_units().preview(cell) {
        let is_affordable = route.cost() <= MOVEMENT_POINTS;
        let color = if is_affordable { Color::WHITE } else { Color::srgb(1.0, 0.3, 0.3) };
        gizmos.linestrip(route.cells().map(|cell| map.frame().center(cell)), color);
        gizmos.circle_2d(map.frame().center(cell).truncate(), 10.0, color);
        text.0 += &format!("  Cost: {}", route.cost());
        if is_clicked && is_affordable {
            commands.entity(chosen.0).insert(PathRequest::along(&route));
        }
    }
}
