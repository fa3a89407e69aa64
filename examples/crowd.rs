//! Two thousand solid units cross through doors, both ways at once, and back again.

use bevy::{camera::ScalingMode, platform::time::Instant, prelude::*};
use bevy_wayline::prelude::*;
use std::collections::VecDeque;

const SIZE: UVec2 = UVec2::new(192, 100);
const UNITS_A_SIDE: usize = 1000;
const SIDES: [Color; 2] = [Color::srgb(1.0, 0.55, 0.2), Color::srgb(0.3, 0.75, 1.0)];
/// The tick time on screen covers this many.
const RECENT_TICKS: usize = 64;

/// The other end of a unit's trip.
#[derive(Component)]
struct Origin(UVec2);

#[derive(Resource, Default)]
struct Figures {
    began: Option<Instant>,
    milliseconds: VecDeque<f32>,
    crossings: u32,
    failures: u32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, WaylinePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.1)))
        .init_resource::<Figures>()
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (start_clock.before(NavSystems::Sync), stop_clock.after(NavSystems::Move)))
        .add_systems(Update, show_figures)
        .add_observer(turn_round)
        .add_observer(try_again)
        .run();
}

fn is_wall(cell: UVec2) -> bool {
    [72, 119].contains(&cell.x) && (cell.y + cell.x) % 14 >= 5
}

fn setup(mut commands: Commands) -> Result {
    let grid = Grid::from_fn(SIZE, Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })?;
    let square = |cell: UVec2, color, side| {
        (Sprite::from_color(color, Vec2::splat(side)), Transform::from_translation(cell.as_vec2().extend(0.0)))
    };
    for (cell, _) in grid.iter().filter(|&(cell, _)| is_wall(cell)) {
        commands.spawn(square(cell, Color::srgb(0.75, 0.77, 0.82), 1.0));
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let [west, east] = [0..56, SIZE.x - 56..SIZE.x].map(|columns| {
        let mut cells: Vec<UVec2> =
            grid.iter().map(|(cell, _)| cell).filter(|cell| columns.contains(&cell.x)).collect();
        rng.shuffle(&mut cells);
        cells
    });
    for (color, starts, goals) in [(SIDES[0], &west, &east), (SIDES[1], &east, &west)] {
        for (&start, &goal) in starts.iter().zip(&goals[UNITS_A_SIDE..]).take(UNITS_A_SIDE) {
            let walking = (Mover::new(7.0 + 3.0 * rng.f32()), Solid, PathRequest::to_cell(goal));
            commands.spawn((square(start, color, 0.7), Origin(start), walking));
        }
    }
    commands.spawn(NavGrid::new(grid));

    let scaling_mode = ScalingMode::AutoMin { min_width: SIZE.x as f32, min_height: SIZE.y as f32 + 8.0 };
    let projection =
        Projection::Orthographic(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() });
    commands.spawn((
        Camera2d,
        projection,
        Transform::from_xyz(SIZE.x as f32 / 2.0 - 0.5, SIZE.y as f32 / 2.0 + 2.0, 0.0),
    ));
    commands.spawn((Text::default(), Node { margin: UiRect::axes(px(10), px(6)), ..default() }));
    Ok(())
}

fn turn_round(on: On<Arrived>, mut origins: Query<&mut Origin>, mut figures: ResMut<Figures>, mut commands: Commands) {
    if let Ok(mut origin) = origins.get_mut(on.entity) {
        commands.entity(on.entity).insert(PathRequest::to_cell(std::mem::replace(&mut origin.0, on.cell)));
        figures.crossings += 1;
    }
}

fn try_again(on: On<PathFailed>, mut figures: ResMut<Figures>, mut commands: Commands) {
    if let Goal::Cell(goal) = on.goal {
        commands.entity(on.entity).insert(PathRequest::to_cell(goal));
        figures.failures += 1;
    }
}

fn start_clock(mut figures: ResMut<Figures>) {
    figures.began = Some(Instant::now());
}

fn stop_clock(mut figures: ResMut<Figures>) {
    let taken = figures.began.map_or(0.0, |began| began.elapsed().as_secs_f32() * 1e3);
    figures.milliseconds.push_front(taken);
    figures.milliseconds.truncate(RECENT_TICKS);
}

fn show_figures(figures: Res<Figures>, mut text: Single<&mut Text>) {
    let Figures { milliseconds, crossings, failures, .. } = &*figures;
    let mean = milliseconds.iter().sum::<f32>() / milliseconds.len().max(1) as f32;
    let worst = milliseconds.iter().copied().fold(0.0, f32::max);
    let units = 2 * UNITS_A_SIDE;
    text.0 = format!(
        "{units} solid units   tick {mean:.2} ms, worst {worst:.2}   {crossings} crossings   {failures} blocked"
    );
}
