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
    /// It looks at every tile on every frame, since `bevy_ecs_tilemap` reports no changes.
    #[default]
    Scan,
    /// The game triggers [`TileEdited`], and tiles that stay as they are cost nothing. There is no need to for a tile
    /// that is spawned or despawned, or for a component that is inserted or removed.
    Reports,
}

/// Has the plugin read a tile again, under [`TileWatch::Reports`].
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TileEdited {
    /// The tile.
    pub entity: Entity,
}

impl TileEdited {
    /// For this tile.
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

/// Makes a tilemap of any type a map. The plugin gives it a [`NavGrid`](crate::NavGrid), and keeps that up to date as
/// tiles are added, changed, moved and despawned. By default every cell is open.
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
    /// With other steps than the four straight ones.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Gives tiles their terrain by their `TileTextureIndex`.
    pub fn with_textures(mut self, table: impl IntoIterator<Item = (u32, Terrain)>) -> Self {
        self.legend.textures.extend(table);
        self
    }

    /// The terrain of tiles that neither the table nor a [`NavTile`] speaks for.
    pub fn with_other_tiles(mut self, terrain: Terrain) -> Self {
        self.legend.others = Some(terrain);
        self
    }

    /// The terrain of cells that have no tile.
    pub fn with_empty_cells(self, empty: Terrain) -> Self {
        Self { empty, ..self }
    }
}

/// Makes a tilemap a layer of another that has a [`TilemapNav`], tile position for tile position.
///
/// The highest layer that gives a cell a terrain decides it, so a bridge can lie over water. Tiles that are given
/// none, such as flowers, leave the cell as it is.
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

    /// At another height than 1. The base is at 0. Among tiles at one height, the dearest counts.
    pub fn at_height(self, height: u16) -> Self {
        Self { height, ..self }
    }

    /// Gives tiles their terrain by their `TileTextureIndex`.
    pub fn with_textures(mut self, table: impl IntoIterator<Item = (u32, Terrain)>) -> Self {
        self.legend.textures.extend(table);
        self
    }

    /// The terrain of tiles that neither the table nor a [`NavTile`] speaks for.
    pub fn with_other_tiles(mut self, terrain: Terrain) -> Self {
        self.legend.others = Some(terrain);
        self
    }
}
