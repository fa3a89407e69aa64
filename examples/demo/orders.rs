//! Right-click to move, and the markers and routes that show it.

use crate::selection::{Selected, select};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const COLOR: Color = Color::srgb(0.55, 1.0, 1.0);

/// A ring that closes on the click.
#[derive(Component)]
struct Marker {
    at: Vec2,
    life: Timer,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (give_orders.after(select), draw_markers, draw_routes));
}

fn give_orders(
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    cursor: NavCursor,
    selected: Query<Entity, With<Selected>>,
    mut commands: Commands,
) {
    if let Some(at) = cursor.world().filter(|_| mouse.just_pressed(MouseButton::Right) && !selected.is_empty()) {
        commands.trigger(GroupMove::new(selected, PathRequest::to_world(at).or_nearest()));
        commands.spawn(Marker { at, life: Timer::from_seconds(0.6, TimerMode::Once) });
    }
    if keys.just_pressed(KeyCode::KeyH) {
        selected.iter().for_each(|entity| commands.trigger(Halt { entity }));
    }
}

fn draw_markers(
    mut markers: Query<(Entity, &mut Marker)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for (entity, mut marker) in &mut markers {
        gizmos.circle_2d(marker.at, 4.0 + 22.0 * marker.life.fraction_remaining(), COLOR);
        if marker.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn draw_routes(units: Query<(Entity, &Transform), With<Path>>, navigation: Navigation, mut gizmos: Gizmos) {
    for (unit, transform) in &units {
        let way = || navigation.way_ahead(unit).map(Vec3::truncate);
        gizmos.linestrip_2d(std::iter::once(transform.translation.truncate()).chain(way()), COLOR.with_alpha(0.55));
        if let Some(end) = way().last() {
            gizmos.circle_2d(end, 6.0, COLOR);
        }
    }
}
