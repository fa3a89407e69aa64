//! Keeps an atlas's grid in line with its chunks.

use super::{
    Atlas, ChunkId,
    chunks::{Chunks, Held, Standing},
};
use crate::{
    FloorCell, FloorId, Grid, GridError,
    grid::CellCopy,
    limits::MAX_COORDINATE,
    space::{AtlasPages, CHUNK_AREA, Cell, Lattice, Patch},
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A floor of several chunks is likely to grow, and gets so many cells of room on every side.
const ROOM_TO_GROW: i32 = 256;
/// The grid is made anew once it has lost so many more cells than twice those that it has.
const MOST_UNLOADED: usize = 64 * CHUNK_AREA;

#[derive(Clone, Copy)]
struct Given<'a> {
    id: ChunkId,
    patch: Patch,
    grid: &'a Grid,
}

impl Given<'_> {
    fn is_in_bounds(&self) -> bool {
        self.patch.min.min_element() >= -MAX_COORDINATE && self.patch.end.max_element() <= MAX_COORDINATE + 1
    }

    fn held(&self, standing: Standing) -> Held {
        Held { patch: self.patch, stamp: self.grid.stamp(), standing }
    }
}

type Grids<'a> = FxHashMap<ChunkId, &'a Grid>;

impl Atlas {
    /// Makes `chunks` the atlas's ground. Each item is a chunk's id, the floor cell on which its cell (0, 0) lies, and
    /// its grid. Returns the chunks that it has newly refused, with the reasons.
    ///
    /// It loads the chunks that are new, unloads the chunks that are no longer listed, and copies the edits of the
    /// rest, including fixtures and overlays. Where chunks overlap, the one with the greatest id counts.
    ///
    /// The time taken grows with the number of chunks and the area that has changed. When the ground has moved or grown
    /// by a few hundred cells, the atlas makes a new grid, and you must then make a new crowd.
    #[must_use]
    pub fn follow<'a>(
        &mut self,
        chunks: impl IntoIterator<Item = (ChunkId, FloorCell, &'a Grid)>,
    ) -> Vec<(ChunkId, GridError)> {
        let given =
            chunks.into_iter().map(|(id, corner, grid)| Given { id, patch: Patch::new(corner, grid.size()), grid });
        let mut given: Vec<Given> = given.collect();
        let is_followed = |chunk: &Given| {
            self.chunks.get(chunk.id).is_some_and(|held| (held.patch, held.stamp) == (chunk.patch, chunk.grid.stamp()))
        };
        if given.len() == self.chunks.iter().len() && given.iter().all(is_followed) {
            return Vec::new();
        }
        let mut grids = Grids::default();
        given.retain(|chunk| !grids.contains_key(&chunk.id) && grids.insert(chunk.id, chunk.grid).is_none());
        let lost = self.unload_missing(&given);
        let is_new = |chunk: &Given| self.chunks.get(chunk.id).is_none();
        let needs_room = given.iter().filter(|chunk| chunk.is_in_bounds()).any(|chunk| {
            let may_fit_now = !lost.is_empty() && self.standing(chunk) == Some(Standing::Refused);
            may_fit_now || (is_new(chunk) && self.pages.under(chunk.patch).is_none())
        });
        let is_wasteful = self.unloaded > 2 * self.grid.surface.area() + MOST_UNLOADED;
        let pages = (needs_room || is_wasteful).then(|| self.lay_out(&given)).flatten();
        let mut refused = Vec::new();
        let stale = self.take_in(&given, pages.as_ref(), &mut refused);
        match pages {
            Some(pages) => self.make_grid(pages, &grids, &mut refused),
            None => {
                let patches =
                    lost.iter().map(|&(_, patch)| patch).chain(stale.iter().flat_map(|(_, parts)| parts.clone()));
                self.grid.copy_cells(patches.flat_map(|patch| copies(patch, &self.pages, &self.chunks, &grids)));
            }
        }
        let loaded = |id| {
            Some((self.chunks.get(id).filter(|held| held.standing == Standing::Loaded)?.patch.corner(), grids[&id]))
        };
        let ids = lost.iter().map(|&(id, _)| id).chain(stale.iter().map(|&(id, _)| id));
        let changes: Vec<_> = ids.flat_map(|id| self.anchors.changes_for(id, loaded(id))).collect();
        let left_out = self.anchors.set(&mut self.grid, &self.pages, changes);
        refused.extend(left_out.into_iter().filter_map(|((chunk, _), error)| Some((chunk?, error))));
        refused
    }

    fn standing(&self, chunk: &Given) -> Option<Standing> {
        self.chunks.get(chunk.id).map(|held| held.standing)
    }

    /// Forgets the chunks that are gone or have moved, and returns where those that were loaded lay.
    fn unload_missing(&mut self, given: &[Given]) -> Vec<(ChunkId, Patch)> {
        let patches: FxHashMap<_, _> = given.iter().map(|chunk| (chunk.id, chunk.patch)).collect();
        let missing = self.chunks.iter().filter(|(id, held)| patches.get(id) != Some(&held.patch));
        let mut lost = Vec::new();
        for (id, held) in missing.map(|(id, &held)| (id, held)).collect::<Vec<_>>() {
            self.chunks.remove(id);
            self.revealed.remove(&id);
            if held.standing == Standing::Loaded {
                self.unloaded += held.patch.size().element_product() as usize;
                lost.push((id, held.patch));
            }
        }
        lost
    }

    /// Pages for as many of the chunks as fit, those that are loaded first. `None` if the present ones hold as many.
    fn lay_out(&self, given: &[Given]) -> Option<AtlasPages> {
        let mut counts = FxHashMap::<FloorId, usize>::default();
        given.iter().for_each(|chunk| *counts.entry(chunk.patch.floor).or_default() += 1);
        let holding = |chunks: &[&Given], room: i32| {
            let room = |patch: Patch| if counts[&patch.floor] > 1 { room } else { 0 };
            AtlasPages::holding(chunks.iter().map(|chunk| chunk.patch.grown(room(chunk.patch)).aligned()))
        };
        let all: Vec<&Given> = given.iter().filter(|chunk| chunk.is_in_bounds()).collect();
        [ROOM_TO_GROW, ROOM_TO_GROW / 4, 0].into_iter().find_map(|room| holding(&all, room)).or_else(|| {
            let (mut kept, others): (Vec<_>, Vec<_>) =
                all.iter().partition(|chunk| self.pages.under(chunk.patch).is_some());
            let mut pages = None;
            for chunk in others {
                kept.push(chunk);
                match holding(&kept, 0) {
                    None => _ = kept.pop(),
                    fitting => pages = fitting,
                }
            }
            pages
        })
    }

    /// Records the chunks as they are now, and returns the parts of each that the grid does not have yet.
    fn take_in(
        &mut self,
        given: &[Given],
        new_pages: Option<&AtlasPages>,
        refused: &mut Vec<(ChunkId, GridError)>,
    ) -> Vec<(ChunkId, Vec<Patch>)> {
        let mut stale = Vec::new();
        for chunk in given {
            let has_room = chunk.is_in_bounds() && new_pages.unwrap_or(&self.pages).under(chunk.patch).is_some();
            let held = chunk.held(if has_room { Standing::Loaded } else { Standing::Refused });
            match self.chunks.get_mut(chunk.id).filter(|old| old.standing == held.standing) {
                Some(old) if has_room && old.stamp != held.stamp => {
                    let parts = chunk.grid.changed_since(std::mem::replace(&mut old.stamp, held.stamp)).into_iter();
                    let parts = parts.map(|(min, end)| Patch::new(chunk.patch.corner().plus(min), end - min));
                    stale.push((chunk.id, parts.collect()));
                }
                Some(old) => old.stamp = held.stamp,
                None => {
                    self.chunks.insert(chunk.id, held);
                    let reason = if chunk.is_in_bounds() { GridError::AtlasFull } else { GridError::TooFar };
                    refused.extend((!has_room).then_some((chunk.id, reason)));
                    stale.push((chunk.id, has_room.then_some(chunk.patch).into_iter().collect()));
                }
            }
        }
        stale
    }

    fn make_grid(&mut self, pages: AtlasPages, grids: &Grids, refused: &mut Vec<(ChunkId, GridError)>) {
        let lattice = Lattice::new(pages.size(), self.grid.moves(), self.grid.tiling());
        self.pages = Arc::new(pages);
        let loaded = self.chunks.iter().filter(|(_, held)| held.standing == Standing::Loaded);
        let cells = loaded.flat_map(|(_, held)| copies(held.patch, &self.pages, &self.chunks, grids));
        *self.grid = Grid::assembled(lattice, self.pages.clone(), cells);
        (self.unloaded, self.revealed) = Default::default();
        let left_out = self.anchors.place_all(&mut self.grid, &self.pages);
        refused.extend(left_out.into_iter().filter_map(|((chunk, _), error)| Some((chunk?, error))));
    }
}

/// What each cell of a patch is to be copied from.
fn copies<'a>(
    patch: Patch,
    pages: &AtlasPages,
    chunks: &Chunks,
    grids: &Grids<'a>,
) -> impl Iterator<Item = CellCopy<'a>> {
    let offset = pages.under(patch).map(|page| page.offset());
    offset.into_iter().flat_map(move |offset| {
        patch.cells().map(move |at| {
            let cell = (at.cell + offset).as_uvec2();
            (Cell::new(cell.x, cell.y), chunks.at(at).map(|(id, own)| (grids[&id], own)))
        })
    })
}
