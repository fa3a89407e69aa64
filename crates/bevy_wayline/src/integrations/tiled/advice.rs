//! Notices walls that a level plainly has and that were not read, and says how to have them.

use super::properties::is_named;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{Properties, PropertyValue};
use std::{collections::BTreeSet, fmt::Display};

/// Parts of the names that people give to what blocks the way.
const TELLTALES: [&str; 6] = ["wall", "colli", "solid", "block", "obstacle", "impass"];

#[derive(Default)]
pub(super) struct Advice {
    walls: usize,
    unread_shapes: usize,
    /// The tilesets with terrain that the loader has left out.
    undrawn: BTreeSet<String>,
    /// The calls that would read what looks like walls.
    cures: BTreeSet<String>,
}

impl Advice {
    pub(super) fn note_wall(&mut self) {
        self.walls += 1;
    }

    pub(super) fn note_unread_shapes(&mut self) {
        self.unread_shapes += 1;
    }

    pub(super) fn note_undrawn(&mut self, tileset: &str) {
        if !self.undrawn.contains(tileset) {
            self.undrawn.insert(tileset.into());
        }
    }

    pub(super) fn note_layer(&mut self, name: &str) {
        self.suggest("with_layer", name);
    }

    pub(super) fn note_marks(&mut self, properties: &Properties, class: &str) {
        self.suggest("with_class", class);
        for (name, value) in properties {
            if *value == PropertyValue::BoolValue(true)
                || matches!(value, PropertyValue::StringValue(text) if is_named(text, "true"))
            {
                self.suggest("with_flag", name);
            }
        }
    }

    fn suggest(&mut self, call: &str, name: &str) {
        if TELLTALES.iter().any(|part| name.to_ascii_lowercase().contains(part)) {
            self.cures.insert(format!("TiledNav::{call}({name:?}, Terrain::WALL)"));
        }
    }

    pub(super) fn give(self, level: &dyn Display) {
        if self.unread_shapes > 0 {
            warn!(
                "{level} has collision shapes that are ignored: TiledNav::with_collision_shapes() makes walls of them"
            );
        }
        for tileset in self.undrawn {
            warn!(
                "{level} lacks the terrain of {tileset:?}: bevy_ecs_tiled spawns no tiles from a collection of images \
                 of mixed sizes, so place them as objects, or give them one size"
            );
        }
        if self.walls == 0 && !self.cures.is_empty() {
            let cures = Vec::from_iter(self.cures).join(" or ");
            warn!("{level} has no walls, since nothing in it has the property `wall`: try {cures}");
        }
    }
}
