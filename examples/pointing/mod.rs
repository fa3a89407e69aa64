//! What the demo, the siege and Skirmish do with the mouse.

mod aiming;
mod marks;
mod selection;

pub use aiming::{Aim, Aiming};
pub use marks::{Marker, draw_route};
pub use selection::{Selectable, Selected};

use super::look::LongPress;
use bevy::prelude::*;

/// The width of a cell, in world units.
#[derive(Resource, Clone, Copy)]
pub struct CellSize(pub f32);

/// Reads the mouse. Orders are given after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointing;

pub fn plugin(app: &mut App) {
    let thin_lines =
        |mut store: ResMut<GizmoConfigStore>| store.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 1.3;
    app.init_resource::<Aiming>()
        .insert_resource(LongPress(MouseButton::Right))
        .add_systems(Startup, thin_lines)
        .add_systems(
            Update,
            ((aiming::aim, selection::select).chain().in_set(Pointing), selection::draw_rings, marks::draw_markers),
        );
}
