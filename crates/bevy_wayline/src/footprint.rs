//! Which cells an entity covers.

use crate::{NavFrame, NavProfile, OnMap};
use bevy::{ecs::system::SystemParam, prelude::*, transform::helper::TransformHelper};
#[cfg(feature = "tilemap")]
use bevy_ecs_tilemap::prelude::{TilePos, TilemapId};

#[derive(Clone, Debug, PartialEq, Reflect)]
pub(crate) enum Shape {
    Rectangle(UVec2),
    Cells(Vec<IVec2>),
}

/// The cells that an obstacle, a door or the target of a request covers. The default is the one cell under it.
///
/// It follows the entity's position, or its `TilePos` if it is a tile, but not its rotation or scale.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Footprint(pub(crate) Shape);

impl Default for Footprint {
    fn default() -> Self {
        Self::rectangle(1, 1)
    }
}

impl Footprint {
    /// So many cells along the tiling's axes, centred on the entity as nearly as they can be.
    pub fn rectangle(width: u32, height: u32) -> Self {
        Self(Shape::Rectangle(UVec2::new(width, height)))
    }

    /// Any shape, as offsets along the tiling's axes from the cell under the entity.
    pub fn cells(offsets: impl IntoIterator<Item = IVec2>) -> Self {
        Self(Shape::Cells(offsets.into_iter().collect()))
    }

    /// The cells that it would cover round a world point, less those off the map.
    pub fn cells_at(&self, frame: &NavFrame, point: Vec3) -> Vec<UVec2> {
        let (tiling, centre) = (frame.tiling, frame.layout.axes(point));
        let on_map = |axes| Some(tiling.from_axes(axes).as_uvec2()).filter(|cell| cell.cmplt(frame.size).all());
        match &self.0 {
            _ if !centre.is_finite() => Vec::new(),
            Shape::Cells(offsets) => {
                let origin = tiling.nearest_axes(centre);
                offsets.iter().filter_map(|&offset| on_map(origin.saturating_add(offset))).collect()
            }
            Shape::Rectangle(size) => {
                // On a cell's centre an even size is a tie, which rounding errors must not decide.
                let min = tiling.nearest_axes(centre - (size.as_vec2() - 1.0) / 2.0 - tie_break(*size));
                // No shear takes a cell of the map farther along an axis than this.
                let reach = IVec2::splat(frame.size.element_sum() as i32);
                let (min, end) = (min.max(-reach), min.saturating_add_unsigned(*size).min(reach));
                (min.y..end.y).flat_map(|y| (min.x..end.x).filter_map(move |x| on_map(IVec2::new(x, y)))).collect()
            }
        }
    }
}

fn tie_break(size: UVec2) -> Vec2 {
    (1 - size % 2).as_vec2() * -0.01
}

/// Finds any entity on a map, whether or not it is a unit.
#[derive(SystemParam)]
pub(crate) struct Whereabouts<'w, 's> {
    frames: Query<'w, 's, (Entity, &'static NavFrame), With<crate::NavGrid>>,
    placed: Query<'w, 's, (Option<&'static OnMap>, Option<&'static Footprint>, Option<&'static NavProfile>)>,
    hierarchy: TransformHelper<'w, 's>,
    #[cfg(feature = "tilemap")]
    tiles: Query<'w, 's, (&'static TilePos, &'static TilemapId)>,
}

impl Whereabouts<'_, '_> {
    fn named_map(&self, entity: Entity) -> Option<Entity> {
        let named = self.placed.get(entity).ok()?.0.map(|on_map| on_map.0);
        #[cfg(feature = "tilemap")]
        let named = named.or(self.tiles.get(entity).ok().map(|(_, id)| id.0).filter(|&map| self.frames.contains(map)));
        named
    }

    /// The map that it names, or else the only one.
    pub(crate) fn map_of(&self, entity: Entity) -> Option<Entity> {
        self.named_map(entity).or_else(|| Some(self.frames.single().ok()?.0)).filter(|&map| self.frames.contains(map))
    }

    /// `None` if the entity is gone, has no position, or names another map.
    pub(crate) fn cells_on(&self, map: Entity, entity: Entity) -> Option<Vec<UVec2>> {
        self.cells_as_if_on(map, entity, None)
    }

    /// The same, as if it stood on this cell, if one is given.
    pub(crate) fn cells_as_if_on(&self, map: Entity, entity: Entity, cell: Option<UVec2>) -> Option<Vec<UVec2>> {
        let (_, frame) = self.frames.get(map).ok().filter(|_| self.named_map(entity).is_none_or(|own| own == map))?;
        let (_, footprint, profile) = self.placed.get(entity).ok()?;
        let point = self.hierarchy.compute_global_transform(entity).ok().map(|transform| transform.translation());
        #[cfg(feature = "tilemap")]
        let point = self.tiles.get(entity).ok().map(|(position, _)| frame.center(position)).or(point);
        let point = cell.map(|cell| frame.center(cell)).or(point);
        let size = profile.map_or(1, |profile| profile.0.size().into());
        Some(footprint.unwrap_or(&Footprint::rectangle(size, size)).cells_at(frame, point?))
    }
}
