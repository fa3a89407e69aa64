//! Makes a map of each floor of the levels that `bevy_ecs_ldtk` has spawned.

mod floors;
mod levels;
mod worldly;

pub(super) use floors::read_levels;
pub(super) use worldly::{house_worldly, note_birthplace};

use bevy::{platform::collections::HashMap, prelude::*};
use wayline::{Moves, Terrain};

/// Makes an LDtk world a map, from its int-grid layers. Put it beside the `LdtkWorldBundle`.
///
/// With `UseWorldTranslation`, the map spans the whole project, with cell (0, 0) at its bottom left corner, and is
/// walls wherever no level is spawned. So cells keep their numbers, and edits last, as levels come and go. Otherwise it
/// spans the level that is spawned.
///
/// Each `worldDepth` is a map of its own: see [`LdtkFloor`]. Levels in separate files need the feature
/// `ldtk_external_levels`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn mark(project: Entity, commands: &mut Commands) {
///     commands.entity(project).insert(LdtkNav::new("Ground", [(1, Terrain::WALL), (2, Terrain::weighted(4))]));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[type_path = "bevy_wayline::editors::ldtk"]
#[reflect(Component)]
#[require(floors::Floors)]
#[must_use]
pub struct LdtkNav {
    layer: String,
    values: HashMap<i32, Terrain>,
    moves: Moves,
    #[reflect(default)]
    above: Vec<(String, HashMap<i32, Terrain>)>,
}

impl LdtkNav {
    /// Reads the layer of this name, and gives its values these terrains. Other values, and 0 unless listed, are open.
    pub fn new(layer: impl Into<String>, values: impl IntoIterator<Item = (i32, Terrain)>) -> Self {
        Self { layer: layer.into(), values: values.into_iter().collect(), moves: Moves::Four, above: Vec::new() }
    }

    /// Reads another layer too. Where it has one of these values, that counts in place of what earlier layers say.
    pub fn with_layer(mut self, layer: impl Into<String>, values: impl IntoIterator<Item = (i32, Terrain)>) -> Self {
        self.above.push((layer.into(), values.into_iter().collect()));
        self
    }

    /// With other steps than the four straight ones.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }
}

/// On each map of an [`LdtkNav`], with its `worldDepth`. Join them with [`MapLink`](crate::MapLink)s.
///
/// The world's own entity is the map of the first depth that is spawned, or of several the nearest to 0. Each other is
/// a child of it. What is spawned inside a level is on that level's floor.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
pub struct LdtkFloor(pub i32);
