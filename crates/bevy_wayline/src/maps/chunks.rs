//! Maps without bounds, whose ground comes and goes.

use super::frame::{GridLayout, NavFrame};
use crate::seniority::Seniority;
use bevy::prelude::*;
use wayline::{Moves, Tiling};

/// Makes its entity a map without bounds. Its ground comes from the [`NavChunk`]s that name it. Cells keep their
/// coordinates, which may be negative, as chunks are loaded and unloaded. The entity's `Transform` and [`GridLayout`]
/// place the map in the world.
///
/// A request into ground that is not loaded fails as `GoalOutside`. With
/// [`or_nearest`](crate::PathRequest::or_nearest), the unit goes as near as it can, and continues as more ground is
/// loaded. If the ground under a unit is unloaded, its request fails as `StartOutside`, and the unit is off the map
/// until that ground is loaded again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let map = world.spawn(NavChunks::new(Moves::Eight)).id();
/// let ground = Grid::from_fn(UVec2::splat(32), Moves::Eight, |_| Terrain::OPEN)?;
/// world.spawn((NavGrid::new(ground), NavChunk::at(map, (-32, 0))));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Transform, GridLayout, NavFrame, Seniority)]
#[must_use]
pub struct NavChunks {
    pub(crate) moves: Moves,
    pub(crate) tiling: Tiling,
}

impl NavChunks {
    /// A map of square cells on which units take the steps `moves`. The moves of the chunks' own grids are ignored.
    pub fn new(moves: Moves) -> Self {
        Self { moves, tiling: Tiling::Square }
    }

    /// Sets how the cells fit together, for example as hexagons. The default is `Tiling::Square`.
    pub fn with_tiling(self, tiling: Tiling) -> Self {
        Self { tiling, ..self }
    }
}

/// Makes its entity's [`NavGrid`](crate::NavGrid) a part of a map of [`NavChunks`], rather than a map of its own. The
/// grid may come from code, a file or a tilemap, and edits count as usual. Despawning or disabling the entity unloads
/// the chunk.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let map = world.spawn(NavChunks::new(Moves::Four)).id();
/// let ground = Grid::from_fn(UVec2::splat(32), Moves::Four, |_| Terrain::OPEN)?;
/// world.spawn((NavGrid::new(ground), NavChunk::at(map, (-32, 0))));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct NavChunk {
    #[entities]
    pub(crate) map: Entity,
    pub(crate) corner: Option<IVec2>,
}

impl NavChunk {
    /// A chunk of `map`. The chunk's cell (0, 0) lies on the map's cell `corner`.
    pub fn at(map: Entity, corner: impl Into<IVec2>) -> Self {
        Self { map, corner: Some(corner.into()) }
    }

    /// A chunk of `map` that is placed by where it is in the world, so that a tilemap's cells lie where they are drawn.
    pub fn of(map: Entity) -> Self {
        Self { map, corner: None }
    }

    /// The map that it is a part of.
    pub fn map(&self) -> Entity {
        self.map
    }

    pub(crate) fn corner(&self, own: &NavFrame, map: &NavFrame) -> Option<IVec2> {
        self.corner.or_else(|| map.cell_on_or_off(own.center(UVec2::ZERO)))
    }
}
