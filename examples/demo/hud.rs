//! The controls, the live figures and the latest news.

use super::{
    look::{Bar, Buttons, Control, ON_OR_OFF, Status},
    orders::Shape,
    valley::Tool,
};
use bevy::{diagnostic::DiagnosticsStore, prelude::*};
use bevy_wayline::{NavDiagnostics, NavGizmos, prelude::*};

const HINT: &str = "Drag to select soldiers. Right-click to send them, or right-drag for a formation that faces that way. \
    Shift adds to their orders. The wheel zooms, and WASD moves the view.";
const TOUCH_HINT: &str = "Tap to send the soldiers, or long-press and drag for a formation. Drag to select. \
    Two fingers zoom and move the view.";
const MOVEMENTS: [&str; 2] = ["free", "cell to cell"];
const BUTTONS: [Control; 6] = [
    Control::new(KeyCode::KeyQ, "Build walls").with_states(ON_OR_OFF),
    Control::new(KeyCode::KeyR, "Formation").with_states(&Shape::NAMES),
    Control::new(KeyCode::KeyH, "Halt"),
    Control::new(KeyCode::KeyF, "Movement").with_states(&MOVEMENTS),
    Control::new(KeyCode::Space, "Diagonals").with_states(ON_OR_OFF),
    Control::new(KeyCode::KeyG, "Show costs").with_states(ON_OR_OFF),
];

#[derive(Resource, Default)]
struct Figures {
    cost: f64,
    turns: usize,
    /// Of the latest tick that finished a search.
    milliseconds: Option<f64>,
    news: String,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Figures>()
        .add_plugins(Bar::new(HINT).by_touch(TOUCH_HINT).with_buttons(BUTTONS))
        .add_systems(Startup, start)
        .add_systems(FixedUpdate, read_diagnostics.after(NavSystems::Plan))
        .add_systems(Update, (show_figures, show_buttons, toggle_debug))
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
        figures.milliseconds = Some(latest(NavDiagnostics::PLANNING_TIME));
    }
}

fn show_figures(figures: Res<Figures>, tool: Res<Tool>, mut readout: Single<&mut Text, With<Status>>) {
    let Figures { cost, turns, milliseconds, news } = &*figures;
    readout.0 = if *tool == Tool::Walls {
        "Build walls is on. Drag over the ground to build, or from a wall to pull down.".into()
    } else if let Some(milliseconds) = milliseconds {
        format!("Planned in {milliseconds:.2} ms: {turns} turns, as slow as {cost:.0} tiles of road. {news}")
    } else {
        "Roads are quickest, then grass, then mud.".into()
    };
}

fn show_buttons(
    nav: Single<&TilemapNav>,
    shape: Res<Shape>,
    tool: Res<Tool>,
    free: Query<(), With<Steering>>,
    gizmos: Res<GizmoConfigStore>,
    mut buttons: Buttons,
) {
    let [freely, on_cells] = MOVEMENTS;
    buttons.switch_on_if(KeyCode::KeyQ, *tool == Tool::Walls);
    buttons.show(KeyCode::KeyR, shape.name());
    buttons.show(KeyCode::KeyF, if free.is_empty() { on_cells } else { freely });
    buttons.switch_on_if(KeyCode::Space, nav.moves == Moves::Eight);
    buttons.switch_on_if(KeyCode::KeyG, gizmos.config::<NavGizmos>().0.enabled);
}

fn toggle_debug(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    if keys.just_pressed(KeyCode::KeyG) {
        gizmos.config_mut::<NavGizmos>().0.enabled ^= true;
    }
}
