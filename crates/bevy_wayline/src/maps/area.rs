//! Sets of cells that units keep out of, or in.

use super::cell::MapCell;
use crate::seniority::Seniority;
use bevy::{ecs::entity::MapEntities, prelude::*};
use std::sync::Arc;
use wayline::AreaId;

/// A set of cells, on any maps, for units to [`KeepOut`](crate::KeepOut) of or [`KeepIn`](crate::KeepIn). Put it on an
/// entity of its own.
///
/// An edit counts from the next tick. Cells that are off their map are ignored. An area that has only such cells is
/// ignored as a whole.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// # let map = world.spawn_empty().id();
/// let marsh = world.spawn(NavArea::new((4..9).map(|x| MapCell::new(map, (x, 2))))).id();
/// world.spawn((Mover::new(4.0), KeepOut(vec![marsh])));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
#[reflect(opaque, Component, Default, Clone, PartialEq)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
#[require(Seniority)]
pub struct NavArea {
    /// Each map's cells, cast and sorted. Grids and snapshots share them.
    parts: Vec<(Entity, Arc<[UVec2]>)>,
}

fn row_by_row(cell: &UVec2) -> (u32, u32) {
    (cell.y, cell.x)
}

impl NavArea {
    /// An area of these cells.
    pub fn new(cells: impl IntoIterator<Item = MapCell>) -> Self {
        let mut area = Self::default();
        area.extend(cells);
        area
    }

    /// Whether the cell `at` is in the area.
    pub fn contains(&self, at: MapCell) -> bool {
        let cell = row_by_row(&at.cell.as_uvec2());
        self.parts.iter().any(|(map, cells)| *map == at.map && cells.binary_search_by_key(&cell, row_by_row).is_ok())
    }

    /// Its cells.
    pub fn cells(&self) -> impl Iterator<Item = MapCell> {
        self.parts.iter().flat_map(|(map, cells)| cells.iter().map(|&cell| MapCell::from_unsigned(*map, cell)))
    }

    /// Adds a cell. To add many, [`extend`](Extend::extend) is faster.
    pub fn insert(&mut self, at: MapCell) {
        self.extend([at]);
    }

    /// Takes away the cells for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(MapCell) -> bool) {
        *self = Self::new(self.cells().filter(|&at| keep(at)));
    }

    pub(crate) fn parts(&self) -> &[(Entity, Arc<[UVec2]>)] {
        &self.parts
    }

    /// What the grids call the area on an entity.
    pub(crate) fn id(seniority: Seniority) -> AreaId {
        AreaId(seniority.0)
    }
}

impl Extend<MapCell> for NavArea {
    fn extend<T: IntoIterator<Item = MapCell>>(&mut self, cells: T) {
        let mut parts: Vec<(Entity, Vec<UVec2>)> =
            self.parts.iter().map(|(map, cells)| (*map, cells.to_vec())).collect();
        for at in cells {
            match parts.iter_mut().rfind(|(map, _)| *map == at.map) {
                Some((_, cells)) => cells.push(at.cell.as_uvec2()),
                None => parts.push((at.map, vec![at.cell.as_uvec2()])),
            }
        }
        for (_, cells) in &mut parts {
            cells.sort_by_key(row_by_row);
            cells.dedup();
        }
        self.parts = parts.into_iter().map(|(map, cells)| (map, cells.into())).collect();
    }
}

impl MapEntities for NavArea {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.parts.iter_mut().for_each(|(map, _)| map.map_entities(mapper));
    }
}
