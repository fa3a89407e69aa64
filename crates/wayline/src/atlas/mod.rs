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

/// A world of floors without bounds, whose ground is loaded and unloaded in *chunks*. A chunk is any [`Grid`], placed
/// anywhere on a floor. Links join the floors.
///
/// The atlas copies the chunks onto [one grid](Atlas::grid), which searches and [crowds](crate::crowd::Crowd) use like
/// any other. It converts between that grid's cells and the cells of the floors. Ground that is not loaded counts as
/// off the grid.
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
/// Where a floor's cell is stored as a `UVec2`, as in a [`Route`] or a [`Fixture`](crate::Fixture), it is cast. Call
/// `as_ivec2` on it to get negative coordinates back.
///
/// A cloned or serialised atlas is an exact copy, as a [`GridState`] is.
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
    /// An atlas with no ground. `moves` and `tiling` apply everywhere: the chunks' own moves and tilings are ignored.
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

    /// The grid that holds all loaded ground. [`Atlas::follow`] may replace the grid, and its cells then have new
    /// coordinates.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The atlas's grid, for changing its tables, profiles and moves. To edit the ground, edit the chunks instead.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// Where a floor's cell is on the grid, if it is loaded.
    pub fn cell(&self, at: FloorCell) -> Option<UVec2> {
        self.pages.cell(at).filter(|&cell| self.grid.surface.has(cell)).map(Cell::xy)
    }

    /// The offset to add to the floor cell `at`, and to the cells round it, to get their coordinates on the atlas's
    /// grid. It is `Some` for all loaded cells, and for some cells that are not loaded.
    pub fn offset(&self, at: FloorCell) -> Option<IVec2> {
        self.pages.of(at).map(|page| page.offset())
    }

    /// The floor's cell that a cell of the grid stands for.
    pub fn floor_cell(&self, cell: impl Into<UVec2>) -> Option<FloorCell> {
        self.pages.floor_cell(cell.into().as_ivec2())
    }

    /// The chunk that holds the floor cell `at`, and the cell's coordinates within that chunk.
    pub fn chunk_at(&self, at: FloorCell) -> Option<(ChunkId, UVec2)> {
        self.chunks.at(at).map(|(id, cell)| (id, cell.xy()))
    }

    /// Places fixtures that belong to no chunk, or with `None` removes them. They stay while chunks are loaded and
    /// unloaded. Returns the fixtures that it refused, with the reasons.
    #[must_use]
    pub fn set_fixtures(
        &mut self,
        changes: impl IntoIterator<Item = (FixtureId, Option<FloorFixture>)>,
    ) -> Vec<(FixtureId, GridError)> {
        let changes = changes.into_iter().map(|(id, fixture)| ((None, id), fixture));
        let refused = self.anchors.set(&mut self.grid, &self.pages, changes);
        refused.into_iter().map(|((_, id), error)| (id, error)).collect()
    }

    /// Looks up a fixture `id` that came from the atlas's grid or from a crowd on it. Returns the fixture's chunk, if
    /// it belongs to one, and the id that the caller gave the fixture.
    pub fn fixture_source(&self, id: FixtureId) -> Option<(Option<ChunkId>, FixtureId)> {
        self.anchors.source(id)
    }

    /// A query on the atlas's grid for the route from `start` to whichever of `goals` is the cheapest to reach.
    ///
    /// A goal that is not loaded fails as `GoalOutside`. With [`PathQuery::or_nearest`], the route ends as near to the
    /// goal as it can on the goal's floor, and an agent continues as more ground is loaded.
    pub fn query(&self, start: FloorCell, goals: &[FloorCell]) -> PathQuery {
        PathQuery::from_cell(self.cell(start).unwrap_or(UVec2::MAX)).ending_on_floors(&self.pages, goals)
    }

    /// Converts `query` from the coordinates of `floor` to the coordinates of the atlas's grid.
    pub fn query_on(&self, floor: FloorId, query: &PathQuery) -> PathQuery {
        query.moved_onto(&self.pages, FloorCell::new(floor, (0, 0)))
    }

    /// Converts `route` from the coordinates of the atlas's grid to the coordinates of its floors.
    /// [`Route::floor_cells`] tells which floor each waypoint is on.
    pub fn route_on_floors(&self, route: Route) -> Route {
        route.on_floors(&self.pages)
    }

    /// Converts `route` from floor coordinates to the coordinates of the atlas's grid. `None` if a waypoint has no
    /// place on the grid. A route that names no floors is assumed to be on `floor`.
    pub fn route_on_grid(&self, floor: FloorId, route: Route) -> Option<Route> {
        route.off_floors(&self.pages, floor)
    }

    /// A [`MoveRange`] for a `query` on the atlas's grid. The result uses the coordinates of the floor that the query
    /// starts on.
    pub fn range(&self, query: &PathQuery, budget: f64) -> Result<MoveRange, PathError> {
        let floor = self.floor_cell(query.start()).ok_or(PathError::StartOutside)?.floor;
        Ok(MoveRange::new(&self.grid, query, budget)?.numbered(floor, self.pages.clone()))
    }

    /// Like [`Grid::reveal`], for `cells` of the atlas's grid. Returns the chunks that must
    /// [take in](Atlas::pass_on_discoveries) what was seen. Otherwise it is forgotten when those chunks are next copied
    /// to the atlas.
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

    /// Copies what has been revealed of the chunk `id` into that chunk's own grid, `chunk`. The chunk then keeps it
    /// when it is unloaded or saved.
    pub fn pass_on_discoveries(&mut self, id: ChunkId, chunk: &mut Grid) {
        let Some((cells, held)) = self.revealed.remove(&id).zip(self.chunks.get_mut(id)) else { return };
        if held.patch.size() == chunk.size() {
            let was_followed = held.stamp == chunk.stamp();
            chunk.copy_beliefs(&self.grid, cells.into_iter());
            held.stamp = if was_followed { chunk.stamp() } else { held.stamp };
        }
    }

    /// Replaces each floor's id with the result of `rename`. No two floors may get the same id.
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
