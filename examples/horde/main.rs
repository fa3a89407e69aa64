//! An action game with no physics engine: outlast a horde for a minute. One world unit is one cell.

mod arena;
mod arrows;
mod enemies;
#[path = "../look/mod.rs"]
mod look;
mod player;
mod round;

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::{Bar, Control};

const HINT: &str =
    "Stay alive for a minute. Run with WASD or the arrows, or click where to go. Blast throws enemies back.";
const TOUCH_HINT: &str = "Stay alive for a minute. Tap where to run. Blast throws enemies back.";
const BUTTONS: [Control; 2] = [Control::new(KeyCode::Space, "Blast"), Control::new(KeyCode::KeyR, "Start again")];

pub(crate) fn main() {
    App::new()
        .add_plugins((look::plugins("Horde"), WaylinePlugin::default()))
        .add_plugins(Bar::new(HINT).by_touch(TOUCH_HINT).with_buttons(BUTTONS))
        .add_plugins((arena::plugin, round::plugin, player::plugin, enemies::plugin, arrows::plugin))
        .run();
}
