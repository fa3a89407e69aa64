//! Sixty colonists haul logs to the stockpiles on two floors, while the player builds. One world unit is one cell.

#[path = "../look/mod.rs"]
mod look;
mod rules;
mod tools;
mod view;

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::Bar;

const HINT: &str =
    "Pick a tool, and drag on either floor. Closed rooms take a colour. Only colonists have the doors' key.";
const KEYS: &[(KeyCode, &str)] = &[
    (KeyCode::KeyW, "W Wall"),
    (KeyCode::KeyD, "D Door"),
    (KeyCode::KeyF, "F Forbid"),
    (KeyCode::KeyE, "E Erase"),
    (KeyCode::KeyR, "R Raid"),
    (KeyCode::Digit1, "1 Speed 1"),
    (KeyCode::Digit2, "2 Speed 3"),
    (KeyCode::Digit3, "3 Speed 15"),
];

fn main() {
    App::new()
        .add_plugins((look::plugins("Colony"), WaylinePlugin::default(), Bar::with(HINT, KEYS)))
        .add_plugins((rules::plugin, view::plugin, tools::plugin))
        .insert_resource(Time::<Virtual>::from_max_delta(std::time::Duration::from_millis(100)))
        .run();
}
