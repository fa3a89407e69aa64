//! Two armies of 300, and a wall with a gate and a breach. One world unit is one cell.

mod battle;
mod commands;
#[path = "../look/mod.rs"]
mod look;
#[path = "../pointing/mod.rs"]
mod pointing;
mod view;

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::Bar;

const HINT: &str =
    "Drag to select blue units. Right-click to march, and drag to set their facing. Rams break the gate.";
const KEYS: &[(KeyCode, &str)] = &[
    (KeyCode::KeyQ, "Q Select all"),
    (KeyCode::KeyA, "A Attack-move on or off"),
    (KeyCode::KeyF, "F Formation"),
    (KeyCode::KeyH, "H Halt"),
    (KeyCode::Space, "Space Storm the wall"),
];

fn main() {
    App::new()
        .add_plugins((look::plugins("Siege"), WaylinePlugin::default(), Bar::with(HINT, KEYS)))
        .add_plugins((battle::plugin, view::plugin, pointing::plugin, commands::plugin))
        .insert_resource(pointing::CellSize(1.0))
        .insert_resource(Time::<Virtual>::from_max_delta(std::time::Duration::from_millis(100)))
        .run();
}
