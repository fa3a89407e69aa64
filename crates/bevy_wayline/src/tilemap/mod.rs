//! Follows `bevy_ecs_tilemap` maps.

mod geometry;
mod places;
mod stacks;
mod sync;

#[cfg(feature = "tiled")]
pub(crate) use geometry::{DrawnLayout, layout_of, layout_through, tiling_of};
pub(crate) use places::TilePlaces;
#[cfg(feature = "tiled")]
pub(crate) use stacks::{Height, Patch};
pub(crate) use sync::{plugin, unwritten_cells, write_again};

use bevy::{platform::collections::HashMap, prelude::*};
use wayline::{Moves, Terrain, Tiling};

/// A tile's terrain. It overrides its tilemap's table of textures.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn flood(tile: Entity, commands: &mut Commands) {
///     commands.entity(tile).insert(NavTile(Terrain::WALL.with_kind(TerrainKind::WATER)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_wayline::tilemap"]
#[reflect(Component, Default)]
pub struct NavTile(pub Terrain);

/// How the plugin learns that a tile's components were changed in place.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_wayline::TileWatch;
///
/// App::new().insert_resource(TileWatch::Reports);
/// ```
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
#[type_path = "bevy_wayline::integrations::tilemap"]
pub enum TileWatch {
    /// The plugin checks every tile on every frame, since `bevy_ecs_tilemap` reports no changes.
    #[default]
    Scan,
    /// The game triggers [`TileEdited`] for each tile that it changes in place, and unchanged tiles cost nothing. No
    /// event is needed when a tile is spawned or despawned, or when a component is inserted or removed.
    Reports,
}

/// Trigger this to make the plugin read a changed tile again. It is needed with [`TileWatch::Reports`].
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TileEdited {
    /// The tile.
    pub entity: Entity,
}

impl TileEdited {
    /// Reports that the tile `entity` has changed.
    pub fn new(entity: Entity) -> Self {
        Self { entity }
    }
}

/// The terrain of tiles that have no [`NavTile`].
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_wayline::tilemap"]
struct Legend {
    textures: HashMap<u32, Terrain>,
    others: Option<Terrain>,
}

/// Makes a `bevy_ecs_tilemap` tilemap of any type a map. The plugin gives the tilemap a [`NavGrid`](crate::NavGrid),
/// and keeps the grid up to date as tiles are added, changed, moved and despawned. By default every cell is open.
///
/// ```
/// # use bevy_wayline::prelude::*;
/// let textures = [(3, Terrain::WALL), (4, Terrain::weighted(2))];
/// let nav = TilemapNav::default().with_moves(Moves::Eight).with_textures(textures);
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_wayline::tilemap"]
#[reflect(Component, Default)]
#[must_use]
pub struct TilemapNav {
    /// The steps that units may take. It can be changed while they walk.
    pub moves: Moves,
    legend: Legend,
    pub(crate) empty: Terrain,
}

impl TilemapNav {
    /// Sets the steps that units may take. The default is `Moves::Four`.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Gives tiles their terrain by their `TileTextureIndex`.
    pub fn with_textures(mut self, table: impl IntoIterator<Item = (u32, Terrain)>) -> Self {
        self.legend.textures.extend(table);
        self
    }

    /// Sets the terrain of tiles that have no [`NavTile`] and whose texture is not listed in `with_textures`.
    pub fn with_other_tiles(mut self, terrain: Terrain) -> Self {
        self.legend.others = Some(terrain);
        self
    }

    /// The terrain of cells that have no tile.
    pub fn with_empty_cells(self, empty: Terrain) -> Self {
        Self { empty, ..self }
    }
}

/// Makes a tilemap a layer of another tilemap that has a [`TilemapNav`]. Each tile lies on the cell with the same
/// `TilePos`.
///
/// The highest layer that gives a cell a terrain decides it, so a bridge can lie over water. Tiles that have no
/// terrain, such as flowers, leave the cell as it is.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn mark(ground: Entity, bridges: Entity, commands: &mut Commands) {
///     commands.entity(bridges).insert(NavLayer::above(ground).with_textures([(5, Terrain::OPEN)]));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[type_path = "bevy_wayline::tilemap"]
#[reflect(Component)]
#[must_use]
pub struct NavLayer {
    #[entities]
    base: Entity,
    height: u16,
    legend: Legend,
    /// For a level editor's layer, which may be drawn some cells off: by how many along the axes.
    #[reflect(default)]
    pub(crate) shift: (IVec2, Tiling),
    /// For the same: what its tiles that have no terrain are, where no other tile has one.
    #[reflect(default)]
    pub(crate) bare: Option<Terrain>,
}

impl NavLayer {
    /// A layer directly above the tilemap `base`.
    pub fn above(base: Entity) -> Self {
        Self { base, height: 1, legend: Legend::default(), shift: default(), bare: None }
    }

    /// The cell that a tile lies on.
    fn cell_of(&self, position: UVec2) -> UVec2 {
        let (shift, tiling) = self.shift;
        tiling.from_axes(tiling.to_axes(position).wrapping_add(shift)).as_uvec2()
    }

    /// Sets the layer's place in the stack. The default is 1, and the base tilemap is at 0. Among tiles at one height,
    /// the most costly terrain counts.
    pub fn at_height(self, height: u16) -> Self {
        Self { height, ..self }
    }

    /// Gives tiles their terrain by their `TileTextureIndex`.
    pub fn with_textures(mut self, table: impl IntoIterator<Item = (u32, Terrain)>) -> Self {
        self.legend.textures.extend(table);
        self
    }

    /// Sets the terrain of tiles that have no [`NavTile`] and whose texture is not listed in `with_textures`.
    pub fn with_other_tiles(mut self, terrain: Terrain) -> Self {
        self.legend.others = Some(terrain);
        self
    }
}
