//! Two crowds cross through doors, both ways at once, and back again. Try `-- 100000 ghost`.

mod look;

use bevy::{
    input::common_conditions::input_just_pressed, platform::time::Instant, prelude::*,
    time::common_conditions::on_timer,
};
use bevy_wayline::prelude::*;
use clap::{Parser, ValueEnum};
use look::{Art, Bar, Buttons, Control, Focus, Piece, Side, Status, Tile, palette};
use std::{collections::VecDeque, time::Duration};

/// The map for 2,000 units. It grows and shrinks to give any number the same room.
const USUAL_SIZE: Vec2 = Vec2::new(192.0, 100.0);
const USUAL_UNITS: u32 = 2000;
/// More units than this set out in armies, each of which shares one search.
const MOST_ALONE: u32 = 10_000;
const ARMIES_A_SIDE: u32 = 10;
const SIDES: [(Side, Color); 2] = [(Side::Red, palette::RED), (Side::Blue, palette::BLUE)];
/// Up to so many are large enough to be drawn as soldiers. Fewer get no smaller a map.
const MOST_SOLDIERS: u32 = 500;
const BOULDER: u32 = 5;
/// The tick time on screen covers this many.
const RECENT_TICKS: usize = 64;

const HINT: &str = "Click to drop a boulder in a doorway, and again to lift it. The wheel zooms.";
const TOUCH_HINT: &str =
    "Tap to drop a boulder in a doorway, and again to lift it. Two fingers zoom and move the view.";
const MOVEMENT: Control = Control::new(KeyCode::KeyF, "Movement").with_states(&Way::NAMES);

#[derive(Parser, Resource)]
struct Arguments {
    /// How many units there are.
    #[arg(default_value_t = USUAL_UNITS, value_parser = clap::value_parser!(u32).range(2..=200_000))]
    units: u32,
    /// How they move.
    #[arg(value_enum, default_value_t = Way::Solid)]
    way: Way,
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    /// From cell to cell, through each other.
    Ghost,
    /// From cell to cell, round each other.
    Solid,
    /// Freely, round each other.
    Steering,
}

impl Way {
    const NAMES: [&str; 3] = ["cell to cell, through each other", "cell to cell", "free"];

    fn outfit(self, unit: &mut EntityCommands) {
        match self {
            Self::Ghost => unit.remove::<(Solid, Steering)>(),
            Self::Solid => unit.remove::<Steering>().insert(Solid),
            Self::Steering => unit.insert((Solid, Steering::new(0.35))),
        };
    }
}

/// A unit walks to and fro between two cells.
#[derive(Component)]
struct Trip {
    from: UVec2,
    to: UVec2,
}

#[derive(Resource, Default)]
struct Figures {
    began: Option<Instant>,
    milliseconds: VecDeque<f32>,
    crossings: u32,
    failures: u32,
}

pub(crate) fn main() {
    App::new()
        .insert_resource(Arguments::parse())
        .add_plugins((look::plugins("Crowd"), WaylinePlugin::default()))
        .add_plugins(Bar::new(HINT).by_touch(TOUCH_HINT).with_buttons([MOVEMENT]))
        // If ticks cannot keep up, the game slows down and the window stays alive.
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_millis(50)))
        .init_resource::<Figures>()
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (start_clock.before(NavSystems::Sync), stop_clock.after(NavSystems::Move)))
        .add_systems(Update, (show_figures, switch_way.run_if(input_just_pressed(KeyCode::KeyF))))
        .add_systems(Update, drop_boulder.run_if(input_just_pressed(MouseButton::Left)))
        .add_systems(FixedUpdate, try_again.before(NavSystems::Sync).run_if(on_timer(Duration::from_secs(1))))
        .add_observer(turn_round)
        .add_observer(|_: On<PathFailed>, mut figures: ResMut<Figures>| figures.failures += 1)
        .run();
}

fn setup(arguments: Res<Arguments>, art: Art, mut commands: Commands) -> Result {
    let scale = (arguments.units.max(MOST_SOLDIERS) as f32 / USUAL_UNITS as f32).sqrt();
    let size = (USUAL_SIZE * scale).as_uvec2();
    let is_wall = |cell: UVec2| [size.x * 3 / 8, size.x * 5 / 8 - 1].contains(&cell.x) && (cell.y + cell.x) % 14 >= 5;
    let grid = Grid::from_fn(size, Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })?;
    let at = |cell: UVec2, depth| Transform::from_translation(cell.as_vec2().extend(depth));
    for (cell, _) in grid.iter().filter(|&(cell, _)| is_wall(cell)) {
        commands.spawn((art.tile(Tile::Wall, 1.0), at(cell, 0.0)));
    }
    let (mut rng, depth) = (fastrand::Rng::with_seed(1), size.x * 7 / 24);
    let [west, east] = [0..depth, size.x - depth..size.x].map(|columns| {
        let mut cells: Vec<UVec2> =
            grid.iter().map(|(cell, _)| cell).filter(|cell| columns.contains(&cell.x)).collect();
        rng.shuffle(&mut cells);
        cells
    });
    let half = arguments.units as usize / 2;
    for ((side, color), starts, goals, count) in
        [(SIDES[0], &west, &east, half), (SIDES[1], &east, &west, arguments.units as usize - half)]
    {
        let sprite = match arguments.units {
            ..=MOST_SOLDIERS => art.soldier(side, 1.3),
            // Nothing is drawn smaller than about a pixel.
            _ => Sprite { color, ..art.piece(Piece::Disc, (scale / 5.0).max(0.85)) },
        };
        let mut armies = vec![Vec::new(); ARMIES_A_SIDE as usize];
        for (&start, &goal) in starts.iter().zip(goals.iter().rev()).take(count) {
            let mut unit = commands.spawn((
                sprite.clone(),
                at(start, 1.0),
                Trip { from: start, to: goal },
                Mover::new(7.0 + 3.0 * rng.f32()),
            ));
            arguments.way.outfit(&mut unit);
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

    let middle = (size - 1).as_vec2() / 2.0;
    let ground = if arguments.units <= MOST_SOLDIERS { palette::GRASS } else { palette::FOREST.darker(0.06) };
    commands.spawn((Sprite::from_color(ground, size.as_vec2()), Transform::from_translation(middle.extend(-1.0))));
    commands.spawn((look::camera(middle, size.as_vec2()), Focus(middle)));
    Ok(())
}

fn drop_boulder(
    cursor: NavCursor,
    boulders: Query<(Entity, &Transform), With<NavObstacle>>,
    art: Art,
    mut commands: Commands,
) {
    let Some(point) = cursor.cell().map(|cell| cell.as_vec2().extend(2.0)) else { return };
    if let Some((boulder, _)) = boulders.iter().find(|(_, at)| at.translation.distance(point) < BOULDER as f32 / 2.0) {
        commands.entity(boulder).despawn();
    } else {
        let obstacle = (NavObstacle::default(), Footprint::rectangle(BOULDER, BOULDER));
        commands.spawn((obstacle, art.piece(Piece::Boulder, BOULDER as f32), Transform::from_translation(point)));
        info!("a boulder lands on {}", point.truncate());
    }
}

fn switch_way(mut arguments: ResMut<Arguments>, units: Query<Entity, With<Mover>>, mut commands: Commands) {
    arguments.way = match arguments.way {
        Way::Solid => Way::Steering,
        Way::Steering => Way::Ghost,
        Way::Ghost => Way::Solid,
    };
    units.iter().for_each(|unit| arguments.way.outfit(&mut commands.entity(unit)));
}

/// One that has come only as far as a sealed wall has not crossed, and keeps its goal.
fn turn_round(on: On<Arrived>, mut trips: Query<&mut Trip>, mut figures: ResMut<Figures>, mut commands: Commands) {
    let Ok(mut trip) = trips.get_mut(on.entity) else { return };
    if on.reach == Reach::Goal || on.cell.chebyshev_distance(trip.to) <= BOULDER {
        *trip = Trip { from: trip.to, to: trip.from };
        commands.entity(on.entity).insert(PathRequest::to_cell(trip.to).or_nearest());
        figures.crossings += 1;
    }
}

fn try_again(idle: Query<(Entity, &Trip), Without<PathRequest>>, mut commands: Commands) {
    for (unit, trip) in &idle {
        commands.entity(unit).insert(PathRequest::to_cell(trip.to).or_nearest());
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

fn show_figures(
    arguments: Res<Arguments>,
    figures: Res<Figures>,
    mut text: Single<&mut Text, With<Status>>,
    mut buttons: Buttons,
) {
    let Figures { milliseconds, crossings, failures, .. } = &*figures;
    let mean = milliseconds.iter().sum::<f32>() / milliseconds.len().max(1) as f32;
    let slowest = milliseconds.iter().copied().fold(0.0, f32::max);
    let Arguments { units, way } = *arguments;
    buttons.show(KeyCode::KeyF, Way::NAMES[way as usize]);
    text.0 = format!(
        "Moving {units} units takes {mean:.1} ms a step of the game, and lately at most {slowest:.1} ms. \
        {crossings} have crossed, and {failures} found no way."
    );
}
