//! Makes a map of each floor of the levels that `bevy_ecs_ldtk` has spawned.

mod floors;
mod levels;
mod worldly;

pub(super) use floors::read_levels;
pub(super) use worldly::{house_worldly, note_birthplace};

use bevy::{platform::collections::HashMap, prelude::*};
use wayline::{Moves, Terrain};

/// Makes an LDtk world a map, from its int-grid layers. Put it on the entity that has the `LdtkWorldBundle`.
///
/// With `UseWorldTranslation`, the map spans the whole project, with cell (0, 0) at its bottom left corner. Cells are
/// walls wherever no level is spawned. So cells keep their coordinates, and edits last, as levels are spawned and
/// despawned. Without `UseWorldTranslation`, the map spans the level that is spawned.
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
    /// Reads the int-grid layer named `layer`. `values` gives the terrain for each int-grid value. Values that are not
    /// listed, including 0, are open ground.
    pub fn new(layer: impl Into<String>, values: impl IntoIterator<Item = (i32, Terrain)>) -> Self {
        Self { layer: layer.into(), values: values.into_iter().collect(), moves: Moves::Four, above: Vec::new() }
    }

    /// Also reads the int-grid layer named `layer`. Where it has a value that is listed in `values`, that value's
    /// terrain replaces the terrain from earlier layers.
    pub fn with_layer(mut self, layer: impl Into<String>, values: impl IntoIterator<Item = (i32, Terrain)>) -> Self {
        self.above.push((layer.into(), values.into_iter().collect()));
        self
    }

    /// Sets the steps that units may take. The default is `Moves::Four`.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }
}

/// The `worldDepth` of a map that an [`LdtkNav`] has made. The plugin puts it on each such map. Join the floors with
/// [`MapLink`](crate::MapLink)s.
///
/// The LDtk world's own entity is the map of the first depth that is spawned. If several depths are spawned at once, it
/// is the map of the depth nearest to 0. The maps of the other depths are its children. An entity that is spawned
/// inside a level is on that level's floor.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
pub struct LdtkFloor(pub i32);
