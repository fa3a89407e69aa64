//! Two crowds cross through doors, both ways at once, and back again. Try `-- 100000 ghost`.

use bevy::{camera::ScalingMode, platform::time::Instant, prelude::*};
use bevy_wayline::prelude::*;
use clap::{Parser, ValueEnum};
use std::{collections::VecDeque, time::Duration};

/// The map for 2,000 units. It grows to give more the same room.
const USUAL_SIZE: Vec2 = Vec2::new(192.0, 100.0);
const USUAL_UNITS: u32 = 2000;
/// More units than this set out in armies, each of which shares one search.
const MOST_ALONE: u32 = 10_000;
const ARMIES_A_SIDE: u32 = 10;
const SIDES: [Color; 2] = [Color::srgb(1.0, 0.55, 0.2), Color::srgb(0.3, 0.75, 1.0)];
/// The tick time on screen covers this many.
const RECENT_TICKS: usize = 64;

#[derive(Parser, Resource)]
struct Arguments {
    /// How many units there are.
    #[arg(default_value_t = USUAL_UNITS, value_parser = clap::value_parser!(u32).range(2..=200_000))]
    units: u32,
    /// How they move.
    #[arg(value_enum, default_value_t = Way::Solid)]
    way: Way,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Way {
    /// From cell to cell, through each other.
    Ghost,
    /// From cell to cell, round each other.
    Solid,
    /// Freely, round each other.
    Steering,
}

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
        .insert_resource(Arguments::parse())
        .add_plugins((DefaultPlugins, WaylinePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.1)))
        // If ticks cannot keep up, the game slows down and the window stays alive.
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_millis(50)))
        .init_resource::<Figures>()
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (start_clock.before(NavSystems::Sync), stop_clock.after(NavSystems::Move)))
        .add_systems(Update, show_figures)
        .add_observer(turn_round)
        .add_observer(try_again)
        .run();
}

fn setup(arguments: Res<Arguments>, mut commands: Commands) -> Result {
    let scale = (arguments.units.max(USUAL_UNITS) as f32 / USUAL_UNITS as f32).sqrt();
    let size = (USUAL_SIZE * scale).as_uvec2();
    let is_wall = |cell: UVec2| [size.x * 3 / 8, size.x * 5 / 8 - 1].contains(&cell.x) && (cell.y + cell.x) % 14 >= 5;
    let grid = Grid::from_fn(size, Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })?;
    let square = |cell: UVec2, color, side: f32| {
        // Nothing is drawn smaller than about a pixel.
        let sprite = Sprite::from_color(color, Vec2::splat(side.max(scale / 6.0)));
        (sprite, Transform::from_translation(cell.as_vec2().extend(0.0)))
    };
    for (cell, _) in grid.iter().filter(|&(cell, _)| is_wall(cell)) {
        commands.spawn(square(cell, Color::srgb(0.75, 0.77, 0.82), 1.0));
    }
    let (mut rng, depth) = (fastrand::Rng::with_seed(1), size.x * 7 / 24);
    let [west, east] = [0..depth, size.x - depth..size.x].map(|columns| {
        let mut cells: Vec<UVec2> =
            grid.iter().map(|(cell, _)| cell).filter(|cell| columns.contains(&cell.x)).collect();
        rng.shuffle(&mut cells);
        cells
    });
    let half = arguments.units as usize / 2;
    for (color, starts, goals, count) in
        [(SIDES[0], &west, &east, half), (SIDES[1], &east, &west, arguments.units as usize - half)]
    {
        let mut armies = vec![Vec::new(); ARMIES_A_SIDE as usize];
        for (&start, &goal) in starts.iter().zip(goals.iter().rev()).take(count) {
            let mut unit =
                commands.spawn((square(start, color, 0.7), Origin(start), Mover::new(7.0 + 3.0 * rng.f32())));
            match arguments.way {
                Way::Ghost => {}
                Way::Solid => _ = unit.insert(Solid),
                Way::Steering => _ = unit.insert((Solid, Steering::new(0.35))),
            }
            if arguments.units <= MOST_ALONE {
                unit.insert(PathRequest::to_cell(goal));
            } else {
                armies[(start.y * ARMIES_A_SIDE / size.y) as usize].push(unit.id());
            }
        }
        for (band, army) in (0..).zip(armies).filter(|(_, army)| !army.is_empty()) {
            let goal = goals[0].with_y(size.y * (2 * band + 1) / (2 * ARMIES_A_SIDE));
            commands.trigger(GroupMove::new(army, PathRequest::to_cell(goal)));
        }
    }
    commands.spawn(NavGrid::new(grid));

    let scaling_mode = ScalingMode::AutoMin { min_width: size.x as f32, min_height: size.y as f32 + 8.0 * scale };
    let projection =
        Projection::Orthographic(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() });
    let middle = size.as_vec2() / 2.0 + Vec2::new(-0.5, 2.0 * scale);
    commands.spawn((Camera2d, projection, Transform::from_translation(middle.extend(0.0))));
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

fn show_figures(arguments: Res<Arguments>, figures: Res<Figures>, mut text: Single<&mut Text>) {
    let Figures { milliseconds, crossings, failures, .. } = &*figures;
    let mean = milliseconds.iter().sum::<f32>() / milliseconds.len().max(1) as f32;
    let worst = milliseconds.iter().copied().fold(0.0, f32::max);
    let Arguments { units, way } = *arguments;
    text.0 = format!(
        "{units} units, {way:?}   tick {mean:.2} ms, worst {worst:.2}   {crossings} crossings   {failures} blocked"
    );
}
