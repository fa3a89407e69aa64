//! From the mouse and the keys to orders.

use crate::pointing::{Aim, Aiming, Marker, Pointing, Selectable, Selected};
use bevy::prelude::*;
use bevy_wayline::NavCursor;
use skirmish::{client::Connection, game::*};

/// A click within this many cells of a rival is on it.
const CLICK_RADIUS: f32 = 0.6;

/// The formation that a drag gives.
#[derive(Resource, Default)]
pub struct ChosenShape(pub Shape);

pub fn plugin(app: &mut App) {
    let is_seated = |connection: Res<Connection>| connection.seat().is_some();
    app.init_resource::<ChosenShape>().add_systems(Update, (read_keys, read_mouse).after(Pointing).run_if(is_seated));
}

/// A cell to the left of the map or below it wraps round, and the server refuses it.
fn cell_at(point: Vec2) -> UVec2 {
    point.round().as_ivec2().as_uvec2()
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    cursor: NavCursor,
    own: Query<Entity, With<Selectable>>,
    selected: Query<Entity, With<Selected>>,
    mut shape: ResMut<ChosenShape>,
    mut orders: MessageWriter<Order>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyA) {
        own.iter().for_each(|unit| _ = commands.entity(unit).insert(Selected));
    }
    if keys.just_pressed(KeyCode::KeyH) {
        orders.write(Order::Halt(selected.iter().collect()));
    }
    if keys.just_pressed(KeyCode::KeyR) {
        shape.0 = shape.0.next();
    }
    if let Some(point) = cursor.world().filter(|_| keys.just_pressed(KeyCode::KeyB)) {
        orders.write(Order::Barricade(cell_at(point)));
        commands.spawn(Marker::new(point.round()));
    }
}

fn read_mouse(
    aiming: Res<Aiming>,
    selected: Query<Entity, With<Selected>>,
    rivals: Query<(Entity, &Transform), (With<Soldier>, Without<Selectable>)>,
    shape: Res<ChosenShape>,
    mut orders: MessageWriter<Order>,
    mut manoeuvres: MessageWriter<Manoeuvre>,
    mut commands: Commands,
) {
    let (Aiming::Released(Aim { at, facing }), false) = (*aiming, selected.is_empty()) else { return };
    let units = selected.iter().collect();
    if let Some(facing) = facing {
        let towards = Place::new(at + facing.normalize());
        manoeuvres.write(Manoeuvre::Form { units, shape: shape.0, at: Place::new(at), towards });
    } else if let Some((target, _)) =
        rivals.iter().find(|(_, rival)| rival.translation.xy().distance(at) < CLICK_RADIUS)
    {
        manoeuvres.write(Manoeuvre::Engage { units, target });
    } else {
        orders.write(Order::Move(units, cell_at(at)));
    }
    commands.spawn(Marker::new(at));
}
