//! The map that searches run on.

mod areas;
mod copying;
mod doors;
mod doorways;
mod edges;
mod edits;
mod fixtures;
mod history;
mod overlays;
mod profile_cache;
mod profiles;
mod restricted;
mod rooms;
#[cfg(feature = "serde")]
mod saved;
mod sight;
mod soft_walls;
mod state;
mod surface;
mod view;

pub(crate) use copying::{CellCopy, Stamp};
pub(crate) use doors::{Barrier, Doorway};
pub use doorways::Lock;
pub use fixtures::{Fixture, Link};
pub use history::Revision;
pub use rooms::{Room, RoomChanges};
#[cfg(feature = "serde")]
pub use saved::FormatVersion;
pub(crate) use soft_walls::SoftWalls;
pub use state::GridState;
pub use view::Tables;
pub(crate) use view::View;

use crate::{
    Edge, GridError, Profile, Terrain, Work,
    limits::MAX_SIDE,
    space::{AtlasPages, Cell, Counted, Lattice, Links, Moves, Tiling, Traversability},
    tables::{Landmarks, Surroundings},
};
#[cfg(all(feature = "bevy_reflect", feature = "serde"))]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use edits::Edits;
use fixtures::Fixtures;
use glam::UVec2;
use history::History;
use profiles::Profiles;
use smallvec::SmallVec;
use std::{fmt, sync::Arc};
use surface::Surface;

/// What one call that edits may spend on repairing landmarks.
const REPAIR_WITH_EDIT: Work = Work(8192);

/// Something to do to landmarks, within a budget.
type Tending = fn(&mut Landmarks, Surroundings, &mut Work);

/// A rectangle of [`Terrain`] that can be edited at any time. Every edit counts from the next search.
///
/// Cell (0, 0) is a corner. The grid itself does not care which way y runs; Bevy draws it upward.
///
/// ```
/// # use wayline::*;
/// let mut grid = Grid::from_picture("...", Moves::Four)?;
/// grid.set((1, 0), Terrain::WALL)?;
/// assert!(!grid.is_reachable((0, 0), (2, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), reflect(opaque, Clone, Debug))]
#[cfg_attr(all(feature = "bevy_reflect", feature = "serde"), reflect(Serialize, Deserialize))]
pub struct Grid {
    pub(crate) surface: Surface,
    tables: Tables,
    /// For the default profile.
    pub(crate) view: View,
    landmarks: Landmarks,
    profiles: Profiles,
    pub(crate) fixtures: Fixtures,
    pub(crate) history: History,
    /// `None` but in an atlas.
    pub(crate) pages: Option<Arc<AtlasPages>>,
    /// When ground was last loaded there.
    loaded_on: Option<Revision>,
}

impl Grid {
    /// A grid whose cells come from a closure. Each side has 1 to [`MAX_SIDE`] cells.
    pub fn from_fn(size: UVec2, moves: Moves, mut terrain: impl FnMut(UVec2) -> Terrain) -> Result<Self, GridError> {
        let lattice = Lattice::new(checked_size(size)?, moves, Tiling::Square);
        let mut cells = Vec::with_capacity(lattice.area());
        lattice.cells().for_each(|cell| cells.push(terrain(cell.xy())));
        Ok(Self::new(lattice, &cells, Tables::On))
    }

    fn new(lattice: Lattice, terrain: &[Terrain], tables: Tables) -> Self {
        let surface = Surface::new(&lattice, terrain);
        let view = View::of(&surface, lattice, &Links::default(), tables);
        Self::from_parts(surface, tables, view, Fixtures::default())
    }

    fn from_parts(surface: Surface, tables: Tables, view: View, fixtures: Fixtures) -> Self {
        let history = History::new(view.ground.lattice.size);
        Self {
            surface,
            tables,
            view,
            landmarks: Landmarks::default(),
            profiles: Profiles::default(),
            fixtures,
            history,
            pages: None,
            loaded_on: None,
        }
    }

    /// A copy to store or to edit, with the cells and fixtures but without what [`Grid::optimize`] has built.
    ///
    /// Cells and tables are shared until one of the two grids is edited there.
    #[must_use]
    pub fn snapshot(&self) -> Self {
        let copy = Self::from_parts(self.surface.clone(), self.tables, self.view.clone(), self.fixtures.clone());
        Self { pages: self.pages.clone(), ..copy }.with_own_history()
    }

    fn set_lattice(&mut self, lattice: Lattice) {
        self.fixtures.links.fit_to(&lattice);
        self.view = View::of(&self.surface, lattice, &self.fixtures.links, self.tables);
        self.landmarks.clear();
        self.profiles.drop_views(|_| true);
    }

    /// A grid from a flat array of 0 (open) and 1 (wall), in which cell (x, y) has index `y * size.x + x`.
    pub fn from_walls(size: UVec2, moves: Moves, walls: &[u8]) -> Result<Self, GridError> {
        let expected = checked_size(size)?.element_product() as usize;
        if walls.len() != expected {
            return Err(GridError::WrongLength { expected, found: walls.len() });
        }
        if let Some(index) = walls.iter().position(|&value| value > 1) {
            return Err(GridError::BadValue { index, value: walls[index] });
        }
        let is_wall = |cell: UVec2| walls[(cell.y * size.x + cell.x) as usize] == 1;
        Self::from_fn(size, moves, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })
    }

    /// Sets how the cells fit together, for example as hexagons. Each cell keeps its terrain. Edges between cells that
    /// no longer share a side are dropped.
    #[must_use]
    pub fn with_tiling(mut self, tiling: Tiling) -> Self {
        if tiling != self.tiling() {
            let (edges, on_edges): (Vec<_>, _) = (self.edges_beneath().collect(), self.fixtures.on_edges());
            _ = self.set_edges(edges.iter().map(|&(from, to, _)| (from, to, Edge::Open)));
            _ = self.set_fixtures(on_edges.iter().map(|&(id, _)| (id, None)));
            self.set_lattice(Lattice::new(self.size(), self.moves(), tiling));
            let kept: Vec<_> = edges.into_iter().filter(|&(from, to, _)| self.edge(from, to).is_some()).collect();
            _ = self.set_edges(kept);
            _ = self.set_fixtures(on_edges.into_iter().map(|(id, fixture)| (id, Some(fixture))));
            self.history = History::new(self.size());
        }
        self
    }

    /// Width and height in cells.
    pub fn size(&self) -> UVec2 {
        self.lattice().size
    }

    /// The steps that agents may take.
    pub fn moves(&self) -> Moves {
        self.lattice().moves
    }

    /// Changes the steps that agents may take. This takes as long as making the grid.
    pub fn set_moves(&mut self, moves: Moves) {
        if moves != self.moves() {
            self.set_lattice(Lattice::new(self.size(), moves, self.tiling()));
            self.history.record_everywhere();
        }
    }

    /// How the cells fit together.
    pub fn tiling(&self) -> Tiling {
        self.lattice().tiling
    }

    /// A cell's terrain, with any obstacle on it, or `None` off the grid.
    pub fn get(&self, cell: impl Into<UVec2>) -> Option<Terrain> {
        self.existing(cell.into()).map(|cell| self.surface.terrain.get(cell))
    }

    /// Every cell with its terrain, row by row from y = 0.
    pub fn iter(&self) -> impl Iterator<Item = (UVec2, Terrain)> {
        self.cells().map(|cell| (cell.xy(), self.surface.terrain.get(cell)))
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.lattice().cells().filter(|&cell| self.surface.has(cell))
    }

    /// `None` off the grid, and where an atlas has no ground.
    #[inline]
    pub(crate) fn existing(&self, cell: UVec2) -> Option<Cell> {
        self.lattice().cell(cell).filter(|&cell| self.surface.has(cell))
    }

    /// What one cell is to a profile, whatever its unit's size.
    #[inline]
    pub(crate) fn traversability(&self, profile: &Profile, cell: Cell) -> Traversability {
        self.surface.filter(self.lattice(), profile).traversability(cell)
    }

    /// Changes the terrain of one cell. If an obstacle covers the cell, the change shows once the obstacle is removed.
    pub fn set(&mut self, cell: impl Into<UVec2>, terrain: Terrain) -> Result<(), GridError> {
        self.set_many([(cell.into(), terrain)])
    }

    /// Changes many cells, faster than one at a time. If any is off the grid, nothing changes.
    pub fn set_many(&mut self, edits: impl IntoIterator<Item = (UVec2, Terrain)>) -> Result<(), GridError> {
        let cells: SmallVec<[(Cell, Terrain); 4]> =
            edits.into_iter().map(|(cell, terrain)| Ok((self.checked(cell)?, terrain))).collect::<Result<_, _>>()?;
        let mut edits = Edits::default();
        for (cell, terrain) in cells {
            let terrain = self.fixtures.set_beneath(cell, terrain);
            self.put_terrain(cell, terrain, &mut edits);
        }
        self.commit(edits);
        Ok(())
    }

    fn checked(&self, cell: UVec2) -> Result<Cell, GridError> {
        self.lattice().cell(cell).ok_or(GridError::Outside { cell, size: self.size() })
    }

    /// Whether a route leads from one cell to the other, for the default profile. It answers without searching.
    pub fn is_reachable(&self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> bool {
        let cells = self.lattice().cell(from.into()).zip(self.lattice().cell(to.into()));
        cells.zip(self.view_for(&Profile::default()).ok()).is_some_and(|((from, to), view)| self.joins(view, from, to))
    }

    pub(crate) fn joins(&self, view: &View, from: Cell, to: Cell) -> bool {
        view.region(from).zip(view.region(to)).is_some_and(|(from, to)| {
            view.regions_in_reach(&self.fixtures.links, from, &mut { Work::UNLIMITED }).any(|region| region == to)
        })
    }

    /// Brings the speed-up tables up to date. This is optional: searches are slower without it, but their routes cost
    /// the same.
    pub fn optimize(&mut self) {
        self.optimize_within(&mut { Work::UNLIMITED });
    }

    /// Does as much of [`Grid::optimize`] as the budget allows. Searches use each part as it is finished.
    pub fn optimize_within(&mut self, budget: &mut Work) {
        self.profiles.restricted.prune();
        // Repairs are quick and bring landmarks back into use, so no profile's wait for another's survey.
        for job in [Landmarks::repair as Tending, Landmarks::improve] {
            self.view.with_surroundings(&self.surface, &self.fixtures.links, |around| {
                job(&mut self.landmarks, around, budget)
            });
            self.tend_profiles(budget, job);
        }
    }

    /// Whether [`Grid::optimize`] has nothing left to do.
    pub fn is_optimized(&self) -> bool {
        self.tables == Tables::Off || (self.landmarks.is_up_to_date() && self.are_profiles_optimized())
    }

    /// Whether the grid keeps speed-up tables.
    pub fn tables(&self) -> Tables {
        self.tables
    }

    /// Turns the speed-up tables on, or frees them.
    pub fn set_tables(&mut self, tables: Tables) {
        if std::mem::replace(&mut self.tables, tables) != tables {
            self.view.set_tables(&self.fixtures.links, tables);
            self.landmarks.clear();
            self.profiles.drop_views(|_| true);
        }
    }

    /// The bytes that the grid and its tables hold.
    pub fn memory_used(&self) -> usize {
        let counted = &mut Counted::default();
        self.surface.bytes(counted) + self.view.bytes(counted) + self.landmarks.bytes() + self.profiles.bytes(counted)
    }

    /// A value to compare with later, to learn whether the grid has changed.
    pub fn revision(&self) -> Revision {
        self.history.now()
    }

    #[inline]
    pub(crate) fn lattice(&self) -> &Lattice {
        &self.view.ground.lattice
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Lattice { size, moves, tiling, .. } = self.lattice();
        f.debug_struct("Grid").field("size", size).field("moves", moves).field("tiling", tiling).finish_non_exhaustive()
    }
}

fn checked_size(size: UVec2) -> Result<UVec2, GridError> {
    if size.min_element() == 0 || size.max_element() > MAX_SIDE { Err(GridError::BadSize(size)) } else { Ok(size) }
}
