//! Maps without bounds, whose ground comes and goes.

use super::frame::{GridLayout, NavFrame};
use crate::seniority::Seniority;
use bevy::prelude::*;
use wayline::{Moves, Tiling};

/// Makes its entity a map without bounds. Its ground is that of the [`NavChunk`]s that name it, and its cells keep
/// their numbers, negative ones too, as those come and go. Its `Transform` and [`GridLayout`] place it in the world.
///
/// A request into ground that is not loaded fails as `GoalOutside`. With
/// [`or_nearest`](crate::PathRequest::or_nearest), the unit goes as near as it can, and on as more is loaded. A unit
/// whose own ground is unloaded fails as `StartOutside`, and is off the map until that is back.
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
    /// A square map with these steps. Those of its chunks play no part.
    pub fn new(moves: Moves) -> Self {
        Self { moves, tiling: Tiling::Square }
    }

    /// With cells that fit together another way.
    pub fn with_tiling(self, tiling: Tiling) -> Self {
        Self { tiling, ..self }
    }
}

/// Makes its entity's [`NavGrid`](crate::NavGrid) a part of a map of [`NavChunks`], and no map of its own. The grid may
/// come from code, a file or a tilemap, and edits count as usual. Despawning or disabling the entity unloads it.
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
    /// A chunk whose cell (0, 0) is this cell of the map.
    pub fn at(map: Entity, corner: impl Into<IVec2>) -> Self {
        Self { map, corner: Some(corner.into()) }
    }

    /// A chunk that lies on the map where it is drawn, as a tilemap does.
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
