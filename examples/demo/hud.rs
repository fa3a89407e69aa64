//! The controls, the live figures and the latest news.

use bevy::{diagnostic::DiagnosticsStore, prelude::*};
use bevy_wayline::{NavDiagnostics, NavGizmos, prelude::*};

const CONTROLS: &str = "Drag: select   Right-click: move   H: halt   Hold Q / E: paint / erase   \
                        F: free or cells   Space: 4 or 8 ways   G: debug   WASD, wheel: camera";

#[derive(Resource, Default)]
struct Figures {
    routes: u32,
    cost: f64,
    turns: usize,
    /// Of the latest tick that finished a search.
    searches: f64,
    milliseconds: f64,
    news: String,
}

#[derive(Component)]
struct Readout;

pub fn plugin(app: &mut App) {
    app.init_resource::<Figures>()
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, read_diagnostics.after(NavSystems::Plan))
        .add_systems(Update, (show, toggle_debug))
        .add_observer(|on: On<PathFound>, paths: Query<&Path>, mut figures: ResMut<Figures>| {
            if let Ok(path) = paths.get(on.entity) {
                figures.routes += 1;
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

fn spawn(mut commands: Commands, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<NavGizmos>().0.enabled = false;
    let line = |text: &str| (Text::new(text), TextFont { font_size: FontSize::Px(14.0), ..default() });
    commands.spawn((
        Node {
            position_type: PositionType::Absolute,
            bottom: px(0),
            width: percent(100),
            flex_direction: FlexDirection::Column,
            padding: UiRect::axes(px(10), px(6)),
            row_gap: px(2),
            ..default()
        },
        BackgroundColor(Color::srgba(0.04, 0.05, 0.08, 0.94)),
        children![line(CONTROLS), (line(""), TextColor(Color::srgb(0.55, 1.0, 1.0)), Readout)],
    ));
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
    free: Query<(), With<Steering>>,
    mut readout: Single<&mut Text, With<Readout>>,
) {
    let Figures { routes, cost, turns, searches, milliseconds, news } = &*figures;
    let movement = if free.is_empty() { "On cells" } else { "Free" };
    readout.0 = format!(
        "{movement}, {:?}-way   Routes: {routes}   Last route: cost {cost:.1}, {turns} turns   Last planning: {searches} in {milliseconds:.2} ms   {news}",
        nav.moves
    );
}

fn toggle_debug(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    if keys.just_pressed(KeyCode::KeyG) {
        gizmos.config_mut::<NavGizmos>().0.enabled ^= true;
    }
}
