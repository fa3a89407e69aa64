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
use commands::Shape;
use look::{Bar, Control, ON_OR_OFF};

const HINT: &str = "You lead the blue army. Press Storm the wall, or right-click to march. \
    Right-drag to face a way. Drag to select. The wheel zooms.";
const TOUCH_HINT: &str = "You lead the blue army. Tap Storm the wall, or tap where to march. \
    Long-press and drag to face a way. Drag to select. Two fingers zoom and move the view.";
const BUTTONS: [Control; 5] = [
    Control::new(KeyCode::Space, "Storm the wall"),
    Control::new(KeyCode::KeyQ, "Select all"),
    Control::new(KeyCode::KeyH, "Halt"),
    Control::new(KeyCode::KeyA, "Fight on the way").with_states(ON_OR_OFF),
    Control::new(KeyCode::KeyF, "Formation").with_states(&Shape::NAMES),
];

pub(crate) fn main() {
    App::new()
        .add_plugins((
            look::plugins("Siege"),
            WaylinePlugin::default(),
            Bar::new(HINT).by_touch(TOUCH_HINT).with_buttons(BUTTONS),
        ))
        .add_plugins((battle::plugin, view::plugin, pointing::plugin, commands::plugin))
        .insert_resource(pointing::CellSize(1.0))
        .insert_resource(Time::<Virtual>::from_max_delta(std::time::Duration::from_millis(100)))
        .run();
}
