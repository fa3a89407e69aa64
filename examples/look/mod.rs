//! What the examples share that has nothing to do with navigation: a window, art, a bar of controls, and touch.
#![allow(dead_code, unused_imports, reason = "each example uses a part")]

mod art;
mod bar;
mod buttons;
mod keys;
mod screen;
mod touch;
mod view;

pub use art::{Art, Piece, Side, Tile, palette};
pub use bar::{Bar, Status};
pub use buttons::{Buttons, Control, ON_OR_OFF};
pub use keys::held_direction;
pub use screen::{Pointer, Screen};
pub use touch::LongPress;
pub use view::{Fit, Focus, View, camera};

use bevy::{app::PluginGroupBuilder, asset::AssetMetaCheck, prelude::*};

/// Bevy's `DefaultPlugins`, and these.
pub fn plugins(title: &str) -> PluginGroupBuilder {
    let window = Window { title: title.into(), canvas: Some("#game".into()), fit_canvas_to_parent: true, ..default() };
    DefaultPlugins
        .set(ImagePlugin::default_nearest())
        // On the web, each look for a file that is not there is an error.
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .add(buttons::plugin)
        .add(touch::plugin)
        .add(view::plugin)
}
