//! Creeps follow one flow field to the gate. Click to build a tower or pull it down; one that would seal the way is
//! refused.

mod look;

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;
use look::{Art, Bar, Piece, Status, Tile, palette};
use std::time::Duration;

const CELL: f32 = 56.0;
const NEST: UVec2 = UVec2::new(0, 5);
const GATE: UVec2 = UVec2::new(20, 5);
const TOWER_RANGE: f32 = 2.5 * CELL;
/// The seconds of fire that a creep withstands.
const HEALTH: f32 = 4.0;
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
        .add_plugins((look::plugins("Tower defence"), WaylinePlugin::default()))
        .add_plugins(Bar::new("Click the grass to build a tower, and a tower to pull it down."))
        .init_resource::<Tally>()
        .add_systems(Startup, setup)
        .add_systems(Update, (renew_field, hatch.run_if(on_timer(Duration::from_secs(1))), build, shoot, draw).chain())
        .add_observer(|on: On<Arrived>, mut tally: ResMut<Tally>, mut commands: Commands| {
            tally.through += 1;
            commands.entity(on.entity).despawn();
        })
        .run();
}

fn at(frame: &NavFrame, cell: UVec2, depth: f32) -> Transform {
    Transform::from_translation(frame.center(cell).with_z(depth))
}

fn setup(art: Art, mut commands: Commands) -> Result {
    let grid = Grid::from_picture(FIELD, Moves::Eight)?;
    let layout = GridLayout::xy(CELL);
    let frame = NavFrame::new(&grid, layout);
    for (cell, terrain) in grid.iter() {
        let tile = match cell {
            NEST | GATE => Tile::Road,
            _ if terrain.is_wall() => {
                if cell.x < 10 {
                    Tile::Tree
                } else {
                    Tile::Wall
                }
            }
            _ if (cell.x * cell.x + cell.y * 7) % 13 == 1 => Tile::Flowers,
            _ => Tile::Grass,
        };
        commands.spawn((art.tile(tile, CELL), at(&frame, cell, 0.0)));
    }
    for (piece, cell) in [(Piece::Cave, NEST), (Piece::Gate, GATE)] {
        commands.spawn((art.piece(piece, CELL), at(&frame, cell, 2.0)));
    }
    commands.insert_resource(Field(FlowField::new(&grid, [GATE])?));
    commands.spawn(look::camera((grid.size() - 1).as_vec2() / 2.0 * CELL, grid.size().as_vec2() * CELL));
    commands.spawn((NavGrid::new(grid), layout));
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

fn hatch(field: Res<Field>, frame: Single<&NavFrame>, art: Art, mut commands: Commands) {
    if let Some(route) = field.0.route(NEST) {
        let look = (Sprite { color: palette::VIOLET, ..art.piece(Piece::Slime, 0.7 * CELL) }, at(&frame, NEST, 1.0));
        commands.spawn((Creep { health: HEALTH }, look, Mover::new(2.5), PathRequest::along(&route)));
    }
}

fn build(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    navigation: Navigation,
    creeps: Query<Entity, With<Creep>>,
    towers: Query<(Entity, &Tower)>,
    art: Art,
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
            art.piece(Piece::Tower, CELL),
            at(map.frame(), cell, 2.0),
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
        gizmos.line(from, at.translation, palette::GOLD);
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
    creeps: Query<(&Transform, &Creep)>,
    tally: Res<Tally>,
    mut text: Single<&mut Text, With<Status>>,
    mut gizmos: Gizmos,
) {
    let (grid, frame) = *map;
    for (cell, next) in grid.iter().filter_map(|(cell, _)| Some((cell, field.0.next(cell)?))) {
        let at = frame.center(cell).truncate();
        let half = (frame.center(next).truncate() - at).normalize() * CELL / 6.0;
        gizmos.arrow_2d(at - half, at + half, Color::srgba(1.0, 1.0, 1.0, 0.16)).with_tip_length(6.0);
    }
    for (at, creep) in creeps.iter().filter(|(_, creep)| creep.health < HEALTH) {
        let left = at.translation.xy() + vec2(-0.3, 0.35) * CELL;
        gizmos.line_2d(left, left + Vec2::X * 0.6 * CELL * creep.health / HEALTH, palette::RED);
    }
    let Tally { stopped, through, news } = *tally;
    text.0 = format!("Stopped: {stopped}   Through: {through}   {news}");
}
