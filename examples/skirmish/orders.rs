//! From the mouse and the keys to orders.

use crate::pointing::{Marker, Selectable, Selected, select};
use bevy::prelude::*;
use bevy_wayline::NavCursor;
use skirmish::{client::Connection, game::Order};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        give_orders.after(select).run_if(|connection: Res<Connection>| connection.seat().is_some()),
    );
}

fn give_orders(
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    cursor: NavCursor,
    own: Query<Entity, With<Selectable>>,
    selected: Query<Entity, With<Selected>>,
    mut orders: MessageWriter<Order>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyA) {
        own.iter().for_each(|unit| _ = commands.entity(unit).insert(Selected));
    }
    if keys.just_pressed(KeyCode::KeyH) {
        orders.write(Order::Halt(selected.iter().collect()));
    }
    let Some(point) = cursor.world().map(Vec2::round) else { return };
    // A cell to the left of the map or below it wraps round, and the server refuses it.
    let cell = point.as_ivec2().as_uvec2();
    let order = if keys.just_pressed(KeyCode::KeyB) {
        Order::Barricade(cell)
    } else if mouse.just_pressed(MouseButton::Right) && !selected.is_empty() {
        Order::Move(selected.iter().collect(), cell)
    } else {
        return;
    };
    orders.write(order);
    commands.spawn(Marker::new(point));
}
