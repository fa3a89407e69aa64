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
use look::Bar;

const KEYS: &[(KeyCode, &str)] = &[(KeyCode::Space, "Space Blast"), (KeyCode::KeyR, "R Start again")];

pub(crate) fn main() {
    App::new()
        .add_plugins((look::plugins("Horde"), WaylinePlugin::default()))
        .add_plugins(Bar::with("Stay alive for a minute. Click or tap where to run, or use WASD or the arrows.", KEYS))
        .add_plugins((arena::plugin, round::plugin, player::plugin, enemies::plugin, arrows::plugin))
        .run();
}
