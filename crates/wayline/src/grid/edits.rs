//! Carries changes of the surface and the links over to the tables.
//!
//! Invariant: whoever changes either lists it in [`Edits`], and commits those before the grid is used again.

use super::{Grid, REPAIR_WITH_EDIT};
use crate::{
    AreaId, Overlay, Profile, Terrain, TerrainKind,
    profile::Doorways,
    space::{Cell, Hop},
    tables::Change,
};
use smallvec::SmallVec;

#[derive(Default)]
pub(super) struct Edits {
    pub(super) cells: SmallVec<[Cell; 9]>,
    /// The cells whose edges have changed.
    pub(super) sides: Vec<Cell>,
    /// The cells on which links have come or gone.
    pub(super) link_ends: Vec<(Cell, Change)>,
    /// What has changed only for those who heed an overlay.
    pub(super) overlaid: Vec<(Overlay, Cell)>,
    /// And only for those who have an area, or lack a key.
    pub(super) in_areas: Vec<(AreaId, Cell)>,
    pub(super) locks: Vec<(TerrainKind, Cell)>,
}

impl Grid {
    /// For what a cell is with its fixtures.
    pub(super) fn put_terrain(&mut self, cell: Cell, terrain: Terrain, edits: &mut Edits) {
        let old = self.surface.terrain.replace(cell, terrain);
        if old != terrain {
            self.history.record(cell);
            self.history.record_replacement(cell, old);
            edits.cells.push(cell);
        }
        // Another kind of ground may be cheaper for some profile.
        if terrain != Terrain::WALL && (terrain < old || terrain.kind() != old.kind()) {
            self.history.record_opening(cell);
        }
    }

    pub(super) fn note_sides(&mut self, cell: Cell, edits: &mut Edits) {
        self.history.record(cell);
        edits.sides.push(cell);
    }

    /// A cell, and those that share its sides.
    pub(super) fn with_neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let lattice = *self.lattice();
        lattice.sides().filter_map(move |side| lattice.neighbour(cell, side)).chain([cell])
    }

    /// Enters among the links each ledge that is there, or that some team believes to be.
    pub(super) fn follow_edges(&mut self, edits: &mut Edits) {
        let lattice = *self.lattice();
        let mut cells: Vec<Cell> = edits.sides.drain(..).flat_map(|cell| self.with_neighbours(cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        for &cell in &cells {
            let known = self.fixtures.links.ledges_from(cell);
            let wanted = self.believed_ledges(cell).or(self.sides_of(cell).ledges());
            let wanted = wanted.filter(|&side| lattice.neighbour(cell, side).is_some()).collect();
            for hop in known.minus(wanted).map(|side| Hop::over_ledge(&lattice, cell, side)) {
                self.fixtures.links.remove(hop);
                edits.link_ends.extend([hop.from, hop.to].map(|end| (end, Change::Dearer)));
            }
            for hop in wanted.minus(known).map(|side| Hop::over_ledge(&lattice, cell, side)) {
                self.fixtures.links.insert(hop, &lattice);
                edits.link_ends.extend([hop.from, hop.to].map(|end| (end, Change::Cheaper)));
            }
        }
        edits.cells.extend(cells);
    }

    pub(super) fn commit(&mut self, mut edits: Edits) {
        self.follow_edges(&mut edits);
        let Edits { cells, link_ends, mut overlaid, in_areas, mut locks, .. } = edits;
        let area = self.surface.area_in_whole_chunks();
        overlaid.sort_unstable();
        for same in overlaid.chunk_by(|a, b| a.0 == b.0) {
            self.profiles.note_edits(|profile| profile.heeds(same[0].0), same.iter().map(|&(_, cell)| cell), area);
        }
        for same in in_areas.chunk_by(|a, b| a.0 == b.0) {
            let heeds = |profile: &Profile| profile.bans().areas().any(|area| area == same[0].0);
            self.profiles.restricted.note_edits(heeds, same.iter().map(|&(_, cell)| cell));
        }
        locks.sort_unstable();
        for same in locks.chunk_by(|a, b| a.0 == b.0) {
            self.profiles.restricted.note_edits(
                |profile| profile.bans().doorways == Doorways::Locked && profile.held_up_by(same[0].0).is_some(),
                same.iter().map(|&(_, cell)| cell),
            );
        }
        if cells.is_empty() && link_ends.is_empty() {
            return;
        }
        self.profiles.note_edits(|_| true, link_ends.iter().map(|&(cell, _)| cell).chain(cells.iter().copied()), area);
        let (lattice, profile) = (*self.lattice(), Profile::default());
        let filter = self.surface.shared_filter(&lattice, &profile);
        let ground = &self.view.ground;
        let footings: SmallVec<[_; 9]> = cells.iter().map(|&cell| (cell, filter.traversability(cell))).collect();
        for &(cell, new) in &footings {
            if (ground.is_open(cell), ground.sides(cell)) != (new.weight > 0, new.sides) {
                self.history.record_partition(cell);
            }
        }
        let changes = self.view.edit(&self.fixtures.links, footings, &link_ends);
        self.view.with_surroundings(&self.surface, &self.fixtures.links, |around| {
            self.landmarks.note_edits(around, &changes);
            self.landmarks.repair(around, &mut { REPAIR_WITH_EDIT });
        });
    }
}
