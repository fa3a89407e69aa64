//! Dresses what `bevy_ecs_tiled` spawns as the layers and patches of one map.

mod advice;
mod canvas;
mod drawing;
mod layers;
mod levels;
mod loading;
mod objects;
mod properties;
mod shapes;

pub(super) use levels::read_levels;
pub(super) use loading::{warn_of_empty_worlds, warn_of_panics};

use crate::TilemapNav;
use bevy::prelude::*;
use wayline::{Moves, Terrain};

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
enum CollisionShapes {
    #[default]
    Ignored,
    Walls,
}

/// Makes a `TiledMap` or a `TiledWorld` a map, also after it is reloaded. Terrain comes from these custom properties:
///
/// | Property | Value |
/// |---|---|
/// | `wall` | true or false |
/// | `weight` | 1 to 255 |
/// | `kind` | 0 to 255, for a [`TerrainKind`](wayline::TerrainKind). A text value is left for the game to use |
///
/// Each property is read from a tile or an object or, if it is missing there, from the tileset, layer or group. It may
/// also be inside a property whose type is a class. Anything of the class `wall` is a wall. The highest layer that
/// gives a cell a terrain decides it. A tile is open ground if no layer gives its cell a terrain.
///
/// An object covers the cells whose centres are inside it. A polyline, or a wall that is too thin to cover centres,
/// becomes thin walls between cells.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn mark(map: Entity, commands: &mut Commands) {
///     commands.entity(map).insert(TiledNav::default().with_collision_shapes().with_layer("Water", Terrain::WALL));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_wayline::editors::tiled"]
#[reflect(Component, Default)]
#[must_use]
pub struct TiledNav {
    base: TilemapNav,
    flags: Vec<(String, Terrain)>,
    #[reflect(default)]
    classes: Vec<(String, Terrain)>,
    #[reflect(default)]
    layers: Vec<(String, Terrain)>,
    #[reflect(default)]
    shapes: CollisionShapes,
}

impl TiledNav {
    /// Sets the steps that units may take. The default is `Moves::Four`.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { base: self.base.with_moves(moves), ..self }
    }

    /// The terrain of cells that have no tile.
    pub fn with_empty_cells(self, terrain: Terrain) -> Self {
        Self { base: self.base.with_empty_cells(terrain), ..self }
    }

    /// Gives `terrain` to everything on which the game's own boolean `property`, such as `collides`, is true. If
    /// `terrain` is a wall, a value of false opens the cell, as on a bridge.
    pub fn with_flag(mut self, property: impl Into<String>, terrain: Terrain) -> Self {
        self.flags.push((property.into(), terrain));
        self
    }

    /// Gives `terrain` to the tiles, objects, tilesets and layers of the Tiled class `class`. A map's file does not
    /// hold the default property values of a class, so you must give the terrain here.
    pub fn with_class(mut self, class: impl Into<String>, terrain: Terrain) -> Self {
        self.classes.push((class.into(), terrain));
        self
    }

    /// Gives `terrain` to every tile and object in the layers and groups called `name`.
    pub fn with_layer(mut self, name: impl Into<String>, terrain: Terrain) -> Self {
        self.layers.push((name.into(), terrain));
        self
    }

    /// Makes walls of the shapes that are drawn in Tiled's collision editor. Tiles that have a `wall` property of their
    /// own keep what that property says.
    pub fn with_collision_shapes(self) -> Self {
        Self { shapes: CollisionShapes::Walls, ..self }
    }
}
