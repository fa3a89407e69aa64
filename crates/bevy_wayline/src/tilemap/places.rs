//! Where tiles are, for those that are obstacles, doors or targets.

use super::{NavLayer, geometry::Geometry};
use crate::NavFrame;
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

#[derive(SystemParam)]
pub(crate) struct TilePlaces<'w, 's> {
    tiles: Query<'w, 's, (&'static TilePos, &'static TilemapId)>,
    layers: Query<'w, 's, &'static NavLayer>,
    tilemaps: Query<'w, 's, Geometry>,
}

impl TilePlaces<'_, '_> {
    /// A tile's tilemap, or the one that that is a layer of.
    pub(crate) fn base_of(&self, tile: Entity) -> Option<Entity> {
        let (_, id) = self.tiles.get(tile).ok()?;
        Some(self.layers.get(id.0).map_or(id.0, |layer| layer.base))
    }

    /// The world point of a tile. One of a tilemap that is no part of this map counts where it is drawn.
    pub(crate) fn point(
        &self,
        tile: Entity,
        map: Entity,
        frame: &NavFrame,
        global: impl Fn(Entity) -> Option<GlobalTransform>,
    ) -> Option<Vec3> {
        let (&position, id) = self.tiles.get(tile).ok()?;
        if let Some(layer) = self.layers.get(id.0).ok().filter(|layer| layer.base == map) {
            return Some(frame.center(layer.cell_of(position.into())));
        }
        let geometry = self.tilemaps.get(id.0).ok().filter(|geometry| id.0 != map && geometry.size().min_element() > 0);
        let drawn = geometry.zip(global(id.0)).map(|(geometry, transform)| {
            transform.transform_point(geometry.layout().point(geometry.tiling().to_axes(position.into()).as_vec2()))
        });
        Some(drawn.unwrap_or(frame.center(position)))
    }
}
