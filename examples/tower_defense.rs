//! Creeps follow one flow field to the gate. Click to build a tower or pull it down; one that would seal the way is
//! refused.

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;
use std::time::Duration;

const CELL: f32 = 56.0;
const NEST: UVec2 = UVec2::new(0, 5);
const GATE: UVec2 = UVec2::new(20, 5);
const TOWER_RANGE: f32 = 2.5 * CELL;
const FIELD: &str = "
    ......#..............
    ......#..............
    ......#.......#......
    ..............#......
    ......#.......#......
    ......#.......#......
    ......#.......#......
    ......#.......#......
    ......#..............
    ......#..............
    ......#.......#......";

#[derive(Resource)]
struct Field(FlowField);

#[derive(Component)]
struct Creep {
    health: f32,
}

#[derive(Component)]
struct Tower(UVec2);

#[derive(Resource, Default)]
struct Tally {
    stopped: u32,
    through: u32,
    news: &'static str,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, WaylinePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.08, 0.1, 0.12)))
        .init_resource::<Tally>()
        .add_systems(Startup, setup)
        .add_systems(Update, (renew_field, hatch.run_if(on_timer(Duration::from_secs(1))), build, shoot, draw).chain())
        .add_observer(|on: On<Arrived>, mut tally: ResMut<Tally>, mut commands: Commands| {
            tally.through += 1;
            commands.entity(on.entity).despawn();
        })
        .run();
}

fn square(frame: &NavFrame, cell: UVec2, share: f32, color: Color) -> impl Bundle + use<> {
    let at = frame.center(cell).with_z(1.0 - share);
    (Sprite::from_color(color, Vec2::splat(CELL * share)), Transform::from_translation(at))
}

fn setup(mut commands: Commands) -> Result {
    let grid = Grid::from_picture(FIELD, Moves::Eight)?;
    let layout = GridLayout::xy(CELL).with_origin(Vec3::new(-10.0 * CELL, -5.4 * CELL, 0.0));
    let frame = NavFrame::new(&grid, layout);
    for (cell, terrain) in grid.iter() {
        let color = match cell {
            NEST => Color::srgb(0.5, 0.15, 0.15),
            GATE => Color::srgb(0.15, 0.5, 0.25),
            _ if terrain.is_wall() => Color::srgb(0.45, 0.47, 0.52),
            _ => Color::srgb(0.14, 0.17, 0.2),
        };
        commands.spawn(square(&frame, cell, 0.96, color));
    }
    commands.insert_resource(Field(FlowField::new(&grid, [GATE])?));
    commands.spawn((NavGrid::new(grid), layout));
    commands.spawn(Camera2d);
    commands.spawn((Text::default(), Node { margin: UiRect::all(px(12)), ..default() }));
    Ok(())
}

/// One flood gives every creep its new route.
fn renew_field(
    grid: Single<&NavGrid>,
    creeps: Query<Entity, With<Creep>>,
    navigation: Navigation,
    mut field: ResMut<Field>,
    mut commands: Commands,
) -> Result {
    if !field.0.is_current(&grid) {
        field.0 = FlowField::new(&grid, [GATE])?;
        for creep in &creeps {
            if let Some(route) = navigation.unit(creep).and_then(|creep| field.0.route(creep.start())) {
                commands.entity(creep).insert(PathRequest::along(&route));
            }
        }
    }
    Ok(())
}

fn hatch(field: Res<Field>, frame: Single<&NavFrame>, mut commands: Commands) {
    if let Some(route) = field.0.route(NEST) {
        let look = square(&frame, NEST, 0.4, Color::srgb(1.0, 0.4, 0.3));
        commands.spawn((Creep { health: 4.0 }, look, Mover::new(2.5), PathRequest::along(&route)));
    }
}

fn build(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    navigation: Navigation,
    creeps: Query<Entity, With<Creep>>,
    towers: Query<(Entity, &Tower)>,
    mut tally: ResMut<Tally>,
    mut commands: Commands,
) {
    let clicked = cursor.cell().filter(|_| mouse.just_pressed(MouseButton::Left));
    let Some((cell, map)) = clicked.zip(navigation.only_map()) else { return };
    let mut starts = creeps.iter().filter_map(|creep| Some(navigation.unit(creep)?.start())).chain([NEST]);
    tally.news = if let Some((tower, _)) = towers.iter().find(|(_, tower)| tower.0 == cell) {
        commands.entity(tower).despawn();
        "Pulled down."
    } else if map.grid().get(cell) == Some(Terrain::WALL) {
        "Refused: that is a wall."
    } else if starts.any(|start| map.would_cut([cell], &PathQuery::new(start, GATE))) {
        "Refused: that would seal the way."
    } else {
        commands.spawn((
            Tower(cell),
            NavObstacle::default(),
            square(map.frame(), cell, 0.8, Color::srgb(0.3, 0.6, 1.0)),
        ));
        "Built."
    };
}

fn shoot(
    towers: Query<&Transform, With<Tower>>,
    mut creeps: Query<(Entity, &Transform, &mut Creep)>,
    time: Res<Time>,
    mut tally: ResMut<Tally>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for from in towers.iter().map(|tower| tower.translation) {
        let mut alive = creeps.iter_mut().filter(|(.., creep)| creep.health > 0.0);
        let Some((entity, at, mut creep)) = alive.find(|(_, at, _)| at.translation.distance(from) < TOWER_RANGE) else {
            continue;
        };
        gizmos.line(from, at.translation, Color::srgb(0.7, 0.9, 1.0));
        creep.health -= time.delta_secs();
        if creep.health <= 0.0 {
            tally.stopped += 1;
            commands.entity(entity).despawn();
        }
    }
}

fn draw(
    field: Res<Field>,
    map: Single<(&NavGrid, &NavFrame)>,
    tally: Res<Tally>,
    mut text: Single<&mut Text>,
    mut gizmos: Gizmos,
) {
    let (grid, frame) = *map;
    for (cell, next) in grid.iter().filter_map(|(cell, _)| Some((cell, field.0.next(cell)?))) {
        let at = frame.center(cell).truncate();
        let half = (frame.center(next).truncate() - at).normalize() * CELL / 6.0;
        gizmos.arrow_2d(at - half, at + half, Color::srgba(1.0, 1.0, 1.0, 0.12)).with_tip_length(6.0);
    }
    let Tally { stopped, through, news } = *tally;
    text.0 = format!("Click to build or pull down.   Stopped: {stopped}   Through: {through}   {news}");
}
