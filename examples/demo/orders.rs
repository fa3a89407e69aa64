//! Right-click to move, and the routes that follow.

use crate::pointing::{CellSize, Marker, Selected, draw_route, select};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (give_orders.after(select), draw_routes));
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
        commands.spawn(Marker::new(at));
    }
    if keys.just_pressed(KeyCode::KeyH) {
        selected.iter().for_each(|entity| commands.trigger(Halt { entity }));
    }
}

fn draw_routes(
    units: Query<(Entity, &Transform), With<Path>>,
    navigation: Navigation,
    cell: Res<CellSize>,
    mut gizmos: Gizmos,
) {
    for (unit, transform) in &units {
        draw_route(&mut gizmos, *cell, transform, navigation.way_ahead(unit).map(Vec3::truncate));
    }
}
