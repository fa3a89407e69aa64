//! Edits by cell, whichever grid holds it.

use super::{
    cell::MapCell,
    chunks::NavChunks,
    grid::NavGrid,
    nav_world::{Joined, MapAtlas},
};
use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};
use wayline::{Edge, GridError, Overlay, Terrain};

/// Edits any map by the map's own cell coordinates. On a map of [`NavChunks`], it finds the chunk that holds the cell.
/// A chunk can be found from its first frame on.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{prelude::*, wayline::Edge};
/// fn build(map: Single<Entity, With<NavChunks>>, mut editor: NavEditor) -> Result {
///     editor.set(MapCell::new(*map, (-5, 3)), Terrain::WALL)?;
///     editor.set_edge(MapCell::new(*map, (-1, 0)), (0, 0), Edge::Wall)?;
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct NavEditor<'w, 's> {
    grids: Query<'w, 's, &'static mut NavGrid>,
    endless: Query<'w, 's, &'static Joined, With<NavChunks>>,
    atlases: Query<'w, 's, &'static MapAtlas>,
}

impl NavEditor<'_, '_> {
    /// Changes a cell, as [`Grid::set`](wayline::Grid::set) does.
    pub fn set(&mut self, at: MapCell, terrain: Terrain) -> Result<(), GridError> {
        let (mut grid, cell) = self.grid_at(at)?;
        NavGrid::set(&mut grid, cell, terrain)
    }

    /// Changes the edge between two cells, as [`Grid::set_edge`](wayline::Grid::set_edge) does.
    pub fn set_edge(&mut self, from: MapCell, to: impl Into<IVec2>, edge: Edge) -> Result<(), GridError> {
        let to = MapCell::new(from.map, to);
        let step = to.cell.wrapping_sub(from.cell);
        let (mut grid, cell) = self.grid_at(from)?;
        grid.set_edge(cell, cell.wrapping_add_signed(step), edge)?;
        // The chunk beyond has its own say.
        self.grid_at(to)
            .map_or(Ok(()), |(mut grid, cell)| grid.set_edge(cell, cell.wrapping_add_signed(-step), edge.reversed()))
    }

    /// Sets an overlay's extra cost for each of some cells, as [`Grid::lay_costs`](wayline::Grid::lay_costs) does.
    /// Cells that are off their map or not loaded are skipped.
    pub fn lay_costs(
        &mut self,
        overlay: Overlay,
        costs: impl IntoIterator<Item = (MapCell, u8)>,
    ) -> Result<(), GridError> {
        let mut by_grid = EntityHashMap::<Vec<(UVec2, u8)>>::new();
        for (at, cost) in costs {
            if let Some((holder, cell)) = self.locate(at) {
                by_grid.entry(holder).or_default().push((cell, cost));
            }
        }
        for (holder, costs) in by_grid {
            self.grids.get_mut(holder).map_or(Ok(()), |mut grid| grid.lay_costs(overlay, costs))?;
        }
        Ok(())
    }

    fn locate(&self, at: MapCell) -> Option<(Entity, UVec2)> {
        let (holder, cell) = match self.endless.get(at.map) {
            Ok(nav_world) => {
                let atlas = self.atlases.get(nav_world.0).ok()?;
                let (id, cell) = atlas.chunk_at(at.on_floor())?;
                (atlas.entity_of(id)?, cell)
            }
            Err(_) => (at.map, at.cell.as_uvec2()),
        };
        self.grids.get(holder).ok()?.get(cell).map(|_| (holder, cell))
    }

    fn grid_at(&mut self, at: MapCell) -> Result<(Mut<'_, NavGrid>, UVec2), GridError> {
        let found = self.locate(at).and_then(|(holder, cell)| Some((self.grids.get_mut(holder).ok()?, cell)));
        found.ok_or(GridError::NotLoaded(at.cell))
    }
}
