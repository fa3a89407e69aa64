//! Cells that say which map they are on.

use bevy::{ecs::entity::MapEntities, prelude::*};
use wayline::{FloorCell, FloorId, Route};

/// A cell of a particular map. On a map of [`NavChunks`](crate::NavChunks), its coordinates may be negative.
///
/// Wherever the plugin gives or takes a cell as a `UVec2`, that value is the `cell` field cast with `as_uvec2`. Call
/// `as_ivec2` on it to get negative coordinates back.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// # let cellar = world.spawn_empty().id();
/// let order = PathRequest::to_map_cell(MapCell::new(cellar, (4, 2)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MapCell {
    /// The map's entity.
    #[entities]
    pub map: Entity,
    /// The cell.
    pub cell: IVec2,
}

impl MapCell {
    /// This cell of this map.
    pub fn new(map: Entity, cell: impl Into<IVec2>) -> Self {
        Self { map, cell: cell.into() }
    }

    pub(crate) fn from_unsigned(map: Entity, cell: UVec2) -> Self {
        Self::new(map, cell.as_ivec2())
    }

    pub(crate) fn from_floor(at: FloorCell) -> Option<Self> {
        Some(Self::new(map_of(at.floor)?, at.cell))
    }

    pub(crate) fn on_floor(self) -> FloorCell {
        FloorCell::new(floor_of(self.map), self.cell)
    }
}

pub(crate) fn floor_of(map: Entity) -> FloorId {
    FloorId(map.to_bits())
}

pub(crate) fn map_of(floor: FloorId) -> Option<Entity> {
    Entity::try_from_bits(floor.0)
}

pub(crate) fn map_floors(route: &mut Route, mapper: &mut impl EntityMapper) {
    route.rename_floors(|floor| map_floor(floor, mapper));
}

pub(super) fn map_floor(floor: FloorId, mapper: &mut impl EntityMapper) -> FloorId {
    map_of(floor).map_or(floor, |map| floor_of(mapper.get_mapped(map)))
}
