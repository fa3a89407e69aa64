//! Sixty colonists haul logs to the stockpiles on two floors, while the player builds. One world unit is one cell.

#[path = "../look/mod.rs"]
mod look;
mod rules;
mod tools;
mod view;

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::Bar;

const HINT: &str = "Choose a tool, and drag on either floor. Build in the colonists' way, or call a raid. \
    A closed room takes a colour. The wheel zooms.";
const TOUCH_HINT: &str = "Tap a tool, and drag. Build in the colonists' way, or call a raid. \
    Two fingers zoom, and move the view east to the cellar.";

pub(crate) fn main() {
    App::new()
        .add_plugins((
            look::plugins("Colony"),
            WaylinePlugin::default(),
            Bar::new(HINT).by_touch(TOUCH_HINT).with_buttons(tools::buttons()),
        ))
        .add_plugins((rules::plugin, view::plugin, tools::plugin))
        .insert_resource(Time::<Virtual>::from_max_delta(std::time::Duration::from_millis(100)))
        .run();
}
