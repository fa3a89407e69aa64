//! Floors and streamed chunks, laid side by side on one grid, so that every search and every crowd serves them.
//!
//! Invariant: after [`Atlas::follow`], each loaded cell of the grid is what its chunk says, and all others are void.

mod chunks;
mod fixtures;
mod following;

pub use chunks::ChunkId;
pub use fixtures::FloorFixture;

use crate::{
    FixtureId, FloorCell, FloorId, Grid, GridError, GridState, MoveRange, Moves, Overlay, PathError, PathQuery, Route,
    Tiling,
    space::{AtlasPages, Cell, Lattice},
};
use chunks::Chunks;
use fixtures::Anchors;
use glam::{IVec2, UVec2};
use std::{collections::BTreeMap, fmt, sync::Arc};

/// A world of floors without bounds, whose ground comes and goes in *chunks*. A chunk is any [`Grid`], set down
/// anywhere on a floor. Links join the floors.
///
/// The atlas copies the chunks onto [one grid](Atlas::grid), which searches and [crowds](crate::crowd::Crowd) use like
/// any other, and translates between that grid's cells and the floors'. Ground that is not loaded is off that grid.
///
/// ```
/// # use wayline::*;
/// let room = Grid::from_picture("...", Moves::Four)?;
/// let at = |floor, x| FloorCell::new(FloorId(floor), (x, 0));
/// let mut atlas = Atlas::new(Moves::Four, Tiling::Square);
/// let chunks = [(ChunkId(0), at(0, -3), &room), (ChunkId(1), at(0, 0), &room), (ChunkId(2), at(1, 0), &room)];
/// assert_eq!(atlas.follow(chunks), []);
/// assert_eq!(atlas.set_fixtures([(FixtureId(0), Some(FloorFixture::two_way(at(0, 2), at(1, 2), 4)))]), []);
///
/// let route = Pathfinder::default().find(atlas.grid(), &atlas.query(at(0, -3), &[at(1, 0)]))?;
/// let route = atlas.route_on_floors(route);
/// assert_eq!(route.cost(), 11.0);
/// assert!(route.floor_cells().eq([at(0, -3), at(0, 2), at(1, 2), at(1, 0)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Where a floor's cell must pass through a `UVec2`, as in a [`Route`] or a [`Fixture`](crate::Fixture), it is cast:
/// `as_ivec2` gives negative numbers back.
///
/// A clone of an atlas, and its serde form, are exact in the way that a [`GridState`] is.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Atlas {
    grid: GridState,
    pages: Arc<AtlasPages>,
    chunks: Chunks,
    anchors: Anchors,
    /// The cells that have been unloaded from this grid. They keep their memory until it is made anew.
    unloaded: usize,
    /// What each chunk has yet to hear of: its cell, and the grid's.
    revealed: BTreeMap<ChunkId, Vec<(Overlay, Cell, Cell)>>,
}

impl Atlas {
    /// An atlas with no ground. The moves and tilings of its chunks play no part.
    pub fn new(moves: Moves, tiling: Tiling) -> Self {
        let pages = Arc::new(AtlasPages::default());
        Self {
            grid: GridState(Grid::assembled(
                Lattice::new(pages.size(), moves, tiling),
                pages.clone(),
                std::iter::empty(),
            )),
            pages,
            chunks: Chunks::default(),
            anchors: Anchors::default(),
            unloaded: 0,
            revealed: BTreeMap::new(),
        }
    }

    /// The grid that holds all loaded ground. [`Atlas::follow`] may replace it, and then its cells have new numbers.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The grid, for its tables, profiles and moves. To edit the ground, edit the chunks.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// Where a floor's cell is on the grid, if it is loaded.
    pub fn cell(&self, at: FloorCell) -> Option<UVec2> {
        self.pages.cell(at).filter(|&cell| self.grid.surface.has(cell)).map(Cell::xy)
    }

    /// What is added to a floor's cell, and to those round it, to find them on the grid. It is known for all loaded
    /// cells, and for some others.
    pub fn offset(&self, at: FloorCell) -> Option<IVec2> {
        self.pages.of(at).map(|page| page.offset())
    }

    /// The floor's cell that a cell of the grid stands for.
    pub fn floor_cell(&self, cell: impl Into<UVec2>) -> Option<FloorCell> {
        self.pages.floor_cell(cell.into().as_ivec2())
    }

    /// The chunk that a floor's cell is in, and which of that chunk's cells it is.
    pub fn chunk_at(&self, at: FloorCell) -> Option<(ChunkId, UVec2)> {
        self.chunks.at(at).map(|(id, cell)| (id, cell.xy()))
    }

    /// Places fixtures that belong to no chunk, or with `None` removes them. They stay while ground comes and goes.
    /// Returns those that it refused, with the reasons.
    #[must_use]
    pub fn set_fixtures(
        &mut self,
        changes: impl IntoIterator<Item = (FixtureId, Option<FloorFixture>)>,
    ) -> Vec<(FixtureId, GridError)> {
        let changes = changes.into_iter().map(|(id, fixture)| ((None, id), fixture));
        let refused = self.anchors.set(&mut self.grid, &self.pages, changes);
        refused.into_iter().map(|((_, id), error)| (id, error)).collect()
    }

    /// For an id that the grid or a crowd on it gives: the fixture's chunk, if it has one, and its own id.
    pub fn fixture_source(&self, id: FixtureId) -> Option<(Option<ChunkId>, FixtureId)> {
        self.anchors.source(id)
    }

    /// A query on the grid for the route to whichever goal is the cheapest to reach.
    ///
    /// A goal that is not loaded fails as `GoalOutside`. With [`PathQuery::or_nearest`], the route ends as near to it
    /// as it can on its floor, and a walker goes on as more is loaded.
    pub fn query(&self, start: FloorCell, goals: &[FloorCell]) -> PathQuery {
        PathQuery::from_cell(self.cell(start).unwrap_or(UVec2::MAX)).ending_on_floors(&self.pages, goals)
    }

    /// A query on the grid for one that is in a floor's numbers.
    pub fn query_on(&self, floor: FloorId, query: &PathQuery) -> PathQuery {
        query.moved_onto(&self.pages, FloorCell::new(floor, (0, 0)))
    }

    /// A route on the grid, in the floors' numbers. [`Route::floor_cells`] tells its floors.
    pub fn route_on_floors(&self, route: Route) -> Route {
        route.on_floors(&self.pages)
    }

    /// A route in the grid's numbers, if there is a place for it. One that has no floors is taken to be on `floor`.
    pub fn route_on_grid(&self, floor: FloorId, route: Route) -> Option<Route> {
        route.off_floors(&self.pages, floor)
    }

    /// A [`MoveRange`] for a query on the grid, in the numbers of the floor that it starts on.
    pub fn range(&self, query: &PathQuery, budget: f64) -> Result<MoveRange, PathError> {
        let floor = self.floor_cell(query.start()).ok_or(PathError::StartOutside)?.floor;
        Ok(MoveRange::new(&self.grid, query, budget)?.numbered(floor, self.pages.clone()))
    }

    /// [`Grid::reveal`] for cells of the grid. Returns the chunks that must [take in](Atlas::pass_on_discoveries) what
    /// was seen, or it is forgotten when they are next copied.
    #[must_use]
    pub fn reveal(&mut self, overlay: Overlay, cells: &[UVec2]) -> Vec<ChunkId> {
        self.grid.reveal(overlay, cells.iter().copied());
        for cell in cells.iter().filter_map(|&cell| self.grid.existing(cell)) {
            if let Some((id, own)) = self.floor_cell(cell.xy()).and_then(|at| self.chunks.at(at)) {
                self.revealed.entry(id).or_default().push((overlay, own, cell));
            }
        }
        self.revealed.keys().copied().collect()
    }

    /// Gives a chunk what has been revealed of it, so that it keeps that when it is unloaded or saved.
    pub fn pass_on_discoveries(&mut self, id: ChunkId, chunk: &mut Grid) {
        let Some((cells, held)) = self.revealed.remove(&id).zip(self.chunks.get_mut(id)) else { return };
        if held.patch.size() == chunk.size() {
            let was_followed = held.stamp == chunk.stamp();
            chunk.copy_beliefs(&self.grid, cells.into_iter());
            held.stamp = if was_followed { chunk.stamp() } else { held.stamp };
        }
    }

    /// Gives its floors other ids. No two may get the same.
    pub fn rename_floors(&mut self, mut rename: impl FnMut(FloorId) -> FloorId) {
        Arc::make_mut(&mut self.pages).rename_floors(&mut rename);
        self.grid.pages = Some(self.pages.clone());
        self.chunks.rename_floors(&mut rename);
        self.anchors.rename_floors(rename);
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Atlas").field("grid", &self.grid).finish_non_exhaustive()
    }
}
