//! What the demo and Skirmish both do with the mouse.

mod marks;
mod selection;

pub use marks::{Marker, draw_route};
pub use selection::{Selectable, Selected, select};

use bevy::prelude::*;

/// The width of a cell, in world units.
#[derive(Resource, Clone, Copy)]
pub struct CellSize(pub f32);

pub fn plugin(app: &mut App) {
    let thin_lines =
        |mut store: ResMut<GizmoConfigStore>| store.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 1.3;
    app.add_systems(Startup, thin_lines).add_systems(Update, (select, selection::draw_rings, marks::draw_markers));
}
