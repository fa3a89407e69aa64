//! Copies cells from other grids, as an atlas does.

use super::{
    Grid, Revision, Tables, View,
    edits::Edits,
    fixtures::Fixtures,
    surface::{Presence, Surface},
};
use crate::{
    Overlay, Terrain,
    grid::overlays::Belief,
    space::{AtlasPages, Cell, Lattice, Sides},
};
use glam::UVec2;
use smallvec::SmallVec;
use std::sync::Arc;

/// A cell, and where it is to be copied from. `None` makes it void.
pub(crate) type CellCopy<'a> = (Cell, Option<(&'a Grid, Cell)>);

/// How far a copy has followed a grid.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stamp {
    ground: Revision,
    overlays: Option<Revision>,
}

impl Grid {
    /// An atlas's grid, which has only these cells.
    pub(crate) fn assembled<'a>(
        lattice: Lattice,
        pages: Arc<AtlasPages>,
        cells: impl Iterator<Item = CellCopy<'a>>,
    ) -> Self {
        let (surface, fixtures) = (Surface::void(&lattice), Fixtures::default());
        let view = View::of(&surface, lattice, &fixtures.links, Tables::Off);
        let mut grid = Self::from_parts(surface, Tables::On, view, fixtures);
        let mut edits = Edits::default();
        for copy in cells {
            grid.put_copy(copy, &mut edits);
            edits.cells.clear();
            edits.overlaid.clear();
        }
        grid.follow_edges(&mut edits);
        grid.view = View::of(&grid.surface, lattice, &grid.fixtures.links, Tables::On);
        grid.pages = Some(pages);
        grid
    }

    pub(crate) fn copy_cells<'a>(&mut self, cells: impl Iterator<Item = CellCopy<'a>>) {
        let mut edits = Edits::default();
        cells.for_each(|copy| self.put_copy(copy, &mut edits));
        self.commit(edits);
    }

    fn put_copy(&mut self, (cell, source): CellCopy, edits: &mut Edits) {
        if self.surface.set_presence(cell, if source.is_some() { Presence::Loaded } else { Presence::Void }) {
            self.history.record(cell);
            edits.cells.push(cell);
            self.loaded_on = source.map(|_| self.history.now()).or(self.loaded_on);
        }
        let terrain = source.map_or(Terrain::WALL, |(grid, from)| grid.terrain_beneath(from));
        let terrain = self.fixtures.set_beneath(cell, terrain);
        self.put_terrain(cell, terrain, edits);
        self.put_marks(cell, source, edits);
    }

    fn put_marks(&mut self, cell: Cell, source: Option<(&Grid, Cell)>, edits: &mut Edits) {
        self.put_sides(cell, source.map_or(Sides::OPEN, |(grid, from)| grid.surface.edges.beneath(from)), edits);
        let theirs = source.into_iter().flat_map(|(grid, _)| grid.overlays());
        let overlays: SmallVec<[Overlay; 4]> = self.overlays().chain(theirs).collect();
        for overlay in overlays {
            let (cost, belief) = source.map_or((0, Belief::Truth), |(grid, from)| {
                (grid.surface.overlays.cost(overlay, from), grid.surface.overlays.belief(overlay, from))
            });
            if self.surface.overlays.has_room_for(overlay).is_ok() {
                self.put_cost(overlay, cell, cost, edits);
                self.put_belief(overlay, cell, belief, edits);
            }
        }
    }

    /// Replaces this grid's edges, overlay costs and fog with those of `other`. They are cleared on the cells that
    /// `other` does not have, and everywhere if `other` is `None`. Terrain and fixtures stay.
    pub fn copy_edges_and_overlays(&mut self, other: Option<&Self>) {
        let mut edits = Edits::default();
        for cell in Cell::rectangle(UVec2::ZERO, self.size()) {
            self.put_marks(cell, other.and_then(|other| Some((other, other.lattice().cell(cell.xy())?))), &mut edits);
        }
        self.commit(edits);
    }

    /// Takes over what is known under an overlay. Each pair is a cell, and the other grid's for it.
    pub(crate) fn copy_beliefs(&mut self, other: &Self, beliefs: impl Iterator<Item = (Overlay, Cell, Cell)>) {
        let mut edits = Edits::default();
        for (overlay, cell, from) in beliefs {
            if self.has_fog(overlay) {
                self.put_belief(overlay, cell, other.surface.overlays.belief(overlay, from), &mut edits);
            }
        }
        self.commit(edits);
    }

    pub(crate) fn stamp(&self) -> Stamp {
        Stamp { ground: self.revision(), overlays: self.surface.overlays.history.as_ref().map(|own| own.now()) }
    }

    /// The first cell and the end of each part that may have changed.
    pub(crate) fn changed_since(&self, then: Stamp) -> Vec<(UVec2, UVec2)> {
        let overlaid = self.surface.overlays.history.iter().flat_map(|own| own.changed_since(then.overlays));
        let mut parts: Vec<_> = self.history.changed_since(Some(then.ground)).chain(overlaid).collect();
        parts.sort_unstable_by_key(|(min, _)| (min.y, min.x));
        parts.dedup();
        parts
    }

    /// Whether ground has been loaded since then.
    pub(crate) fn has_grown_since(&self, then: Revision) -> bool {
        self.loaded_on.is_some_and(|moment| moment.is_after(then))
    }
}
