//! The controls, the live figures and the latest news.

use super::{
    look::{Bar, Status},
    orders::Shape,
    valley::Tool,
};
use bevy::{diagnostic::DiagnosticsStore, prelude::*};
use bevy_wayline::{NavDiagnostics, NavGizmos, prelude::*};

const HINT: &str = "Drag to select. Right-click or tap to move, and right-drag to form up. Shift queues. WASD and the wheel move the view.";
const KEYS: &[(KeyCode, &str)] = &[
    (KeyCode::KeyQ, "Q Build walls"),
    (KeyCode::KeyR, "R Shape"),
    (KeyCode::KeyH, "H Halt"),
    (KeyCode::KeyF, "F Free or cells"),
    (KeyCode::Space, "Space 4 or 8 ways"),
    (KeyCode::KeyG, "G Debug"),
];

#[derive(Resource, Default)]
struct Figures {
    cost: f64,
    turns: usize,
    /// Of the latest tick that finished a search.
    searches: f64,
    milliseconds: f64,
    news: String,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Figures>()
        .add_plugins(Bar::with(HINT, KEYS))
        .add_systems(Startup, start)
        .add_systems(FixedUpdate, read_diagnostics.after(NavSystems::Plan))
        .add_systems(Update, (show, toggle_debug))
        .add_observer(|on: On<PathFound>, paths: Query<&Path>, mut figures: ResMut<Figures>| {
            if let Ok(path) = paths.get(on.entity) {
                figures.cost = path.cost();
                figures.turns = path.waypoints().len() - 1;
            }
        })
        .add_observer(|on: On<Arrived>, names: Query<NameOrEntity>, figures: ResMut<Figures>| {
            let how = if on.reach == Reach::Goal { "arrived on" } else { "got as near as" };
            announce(figures, &names, on.entity, &format!("{how} {}", on.cell));
        })
        .add_observer(|on: On<PathFailed>, names: Query<NameOrEntity>, figures: ResMut<Figures>| {
            announce(figures, &names, on.entity, &format!("gave up: {}", on.reason));
        });
}

fn announce(mut figures: ResMut<Figures>, names: &Query<NameOrEntity>, unit: Entity, what: &str) {
    if let Ok(name) = names.get(unit) {
        figures.news = format!("{name} {what}");
        info!("{}", figures.news);
    }
}

fn start(mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<NavGizmos>().0.enabled = false;
    info!("the valley is ready");
}

fn read_diagnostics(store: Res<DiagnosticsStore>, mut figures: ResMut<Figures>) {
    let latest = |path| store.get_measurement(&path).map_or(0.0, |measurement| measurement.value);
    if latest(NavDiagnostics::SEARCHES) > 0.0 {
        figures.searches = latest(NavDiagnostics::SEARCHES);
        figures.milliseconds = latest(NavDiagnostics::PLANNING_TIME);
    }
}

fn show(
    figures: Res<Figures>,
    nav: Single<&TilemapNav>,
    shape: Res<Shape>,
    tool: Res<Tool>,
    free: Query<(), With<Steering>>,
    mut readout: Single<&mut Text, With<Status>>,
) {
    let Figures { cost, turns, searches, milliseconds, news } = &*figures;
    let movement = if free.is_empty() { "On cells" } else { "Free" };
    let news = if *tool == Tool::Walls { "Drag to build or pull down. Q ends that." } else { news };
    readout.0 = format!(
        "{movement}, {:?}-way, {:?}   Last route: cost {cost:.1}, {turns} turns   Planned {searches} in {milliseconds:.2} ms   {news}",
        nav.moves, *shape
    );
}

fn toggle_debug(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    if keys.just_pressed(KeyCode::KeyG) {
        gizmos.config_mut::<NavGizmos>().0.enabled ^= true;
    }
}
