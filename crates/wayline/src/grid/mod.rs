//! The map that searches run on.

mod doors;
mod fixtures;
mod history;
mod outlook;
mod profiles;
#[cfg(feature = "serde")]
mod saved;
mod sight;
mod view;

pub use fixtures::{Fixture, Link};
pub use history::Revision;
#[cfg(feature = "serde")]
pub use saved::FormatVersion;
pub use view::Tables;
pub(crate) use view::View;

use crate::{
    GridError, Profile, Terrain, Work,
    limits::MAX_SIDE,
    space::{Cell, Counted, Ground, Lattice, Layer, Links, Moves, Tiling},
    tables::{Change, Landmarks, Surroundings},
};
#[cfg(all(feature = "bevy_reflect", feature = "serde"))]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use fixtures::Fixtures;
use glam::UVec2;
use history::History;
use profiles::Profiles;
use smallvec::SmallVec;
use std::fmt;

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
#[derive(Clone)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), reflect(opaque, Clone, Debug))]
#[cfg_attr(all(feature = "bevy_reflect", feature = "serde"), reflect(Serialize, Deserialize))]
pub struct Grid {
    /// With fixtures on it.
    terrain: Vec<Terrain>,
    tables: Tables,
    /// For the default profile.
    pub(crate) view: View,
    landmarks: Landmarks,
    profiles: Profiles,
    pub(crate) fixtures: Fixtures,
    pub(crate) history: History,
}

impl Grid {
    /// A grid whose cells come from a closure. Each side has 1 to [`MAX_SIDE`] cells.
    pub fn from_fn(size: UVec2, moves: Moves, mut terrain: impl FnMut(UVec2) -> Terrain) -> Result<Self, GridError> {
        let lattice = Lattice::new(checked_size(size)?, moves, Tiling::Square);
        let mut cells = Vec::with_capacity(lattice.area());
        lattice.cells().for_each(|cell| cells.push(terrain(cell.xy())));
        Ok(Self::new(lattice, cells, Tables::On))
    }

    fn new(lattice: Lattice, terrain: Vec<Terrain>, tables: Tables) -> Self {
        let view = view_of(&terrain, lattice, &Links::default(), tables);
        Self::from_parts(terrain, tables, view, Fixtures::default())
    }

    fn from_parts(terrain: Vec<Terrain>, tables: Tables, view: View, fixtures: Fixtures) -> Self {
        let history = History::new(view.ground.lattice.size);
        Self {
            terrain,
            tables,
            view,
            landmarks: Landmarks::default(),
            profiles: Profiles::default(),
            fixtures,
            history,
        }
    }

    /// A copy to store or to edit, with the cells and fixtures but without what [`Grid::optimize`] has built.
    ///
    /// It copies two bytes a cell. The other tables are shared until one of the two grids is edited there.
    #[must_use]
    pub fn snapshot(&self) -> Self {
        Self::from_parts(self.terrain.clone(), self.tables, self.view.clone(), self.fixtures.clone())
    }

    fn set_lattice(&mut self, lattice: Lattice) {
        self.fixtures.links.fit_to(&lattice);
        self.view = view_of(&self.terrain, lattice, &self.fixtures.links, self.tables);
        self.landmarks.clear();
        self.profiles.drop_views();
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

    /// The same cells, fitted together another way.
    #[must_use]
    pub fn with_tiling(mut self, tiling: Tiling) -> Self {
        if tiling != self.tiling() {
            self.set_lattice(Lattice::new(self.size(), self.moves(), tiling));
            self.history = History::new(self.size());
        }
        self
    }

    /// Width and height in cells.
    pub fn size(&self) -> UVec2 {
        self.lattice().size
    }

    /// The steps that units may take.
    pub fn moves(&self) -> Moves {
        self.lattice().moves
    }

    /// Changes the steps that units may take. This costs as much as making the grid.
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
        self.lattice().cell(cell.into()).map(|cell| self.terrain[self.lattice().index(cell)])
    }

    /// Every cell with its terrain, row by row from y = 0.
    pub fn iter(&self) -> impl Iterator<Item = (UVec2, Terrain)> {
        self.lattice().cells().map(Cell::xy).zip(self.terrain.iter().copied())
    }

    /// Changes one cell. Under an obstacle, the change shows once that is removed.
    pub fn set(&mut self, cell: impl Into<UVec2>, terrain: Terrain) -> Result<(), GridError> {
        self.set_many([(cell.into(), terrain)])
    }

    /// Changes many cells, faster than one at a time. If any is off the grid, nothing changes.
    pub fn set_many(&mut self, edits: impl IntoIterator<Item = (UVec2, Terrain)>) -> Result<(), GridError> {
        let mut edits: SmallVec<[(Cell, Terrain); 4]> =
            edits.into_iter().map(|(cell, terrain)| Ok((self.checked(cell)?, terrain))).collect::<Result<_, _>>()?;
        edits.iter_mut().for_each(|(cell, terrain)| *terrain = self.fixtures.set_beneath(*cell, *terrain));
        self.write(&edits, &[]);
        Ok(())
    }

    fn checked(&self, cell: UVec2) -> Result<Cell, GridError> {
        self.lattice().cell(cell).ok_or(GridError::Outside { cell, size: self.size() })
    }

    /// `link_ends` are the cells on which links have just come or gone.
    fn write(&mut self, edits: &[(Cell, Terrain)], link_ends: &[(Cell, Change)]) {
        let mut edited: SmallVec<[Cell; 9]> = link_ends.iter().map(|&(cell, _)| cell).collect();
        for &(cell, terrain) in edits {
            let old = std::mem::replace(&mut self.terrain[self.view.ground.lattice.index(cell)], terrain);
            if old != terrain {
                self.history.record(cell);
                edited.push(cell);
            }
            // Another kind of ground may be cheaper for some profile.
            if terrain != Terrain::WALL && (terrain < old || terrain.kind() != old.kind()) {
                self.history.record_opening(cell);
            }
        }
        if edited.is_empty() {
            return;
        }
        self.profiles.note_edits(edited.iter().copied(), self.lattice().area_in_whole_chunks());
        let footings = edits.iter().map(|&(cell, terrain)| (cell, Profile::default().footing(terrain)));
        let changes = self.view.edit(&self.fixtures.links, footings, link_ends);
        self.view.with_surroundings(&self.fixtures.links, |around| {
            self.landmarks.note_edits(around, &changes);
            self.landmarks.repair(around, &mut { REPAIR_WITH_EDIT });
        });
    }

    /// Whether a route leads from one cell to the other, for the default profile. It answers without searching.
    pub fn is_reachable(&self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> bool {
        let cells = self.lattice().cell(from.into()).zip(self.lattice().cell(to.into()));
        cells.is_some_and(|(from, to)| self.joins(&self.view, from, to))
    }

    pub(crate) fn joins(&self, view: &View, from: Cell, to: Cell) -> bool {
        view.region(from).zip(view.region(to)).is_some_and(|(from, to)| {
            view.regions_in_reach(&self.fixtures.links, from, &mut { Work::UNLIMITED }).any(|region| region == to)
        })
    }

    /// Brings the speed-up tables up to date. Optional: costs are the same without it.
    pub fn optimize(&mut self) {
        self.optimize_within(&mut { Work::UNLIMITED });
    }

    /// Does as much of [`Grid::optimize`] as the budget allows. Searches use each part as it is finished.
    pub fn optimize_within(&mut self, budget: &mut Work) {
        // Repairs are quick and bring landmarks back into use, so no profile's wait for another's survey.
        for job in [Landmarks::repair as Tending, Landmarks::improve] {
            self.view.with_surroundings(&self.fixtures.links, |around| job(&mut self.landmarks, around, budget));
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
            self.profiles.drop_views();
        }
    }

    /// The bytes that the grid and its tables hold.
    pub fn memory_used(&self) -> usize {
        let counted = &mut Counted::default();
        size_of_val(&*self.terrain) + self.view.bytes(counted) + self.landmarks.bytes() + self.profiles.bytes(counted)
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

fn view_of(terrain: &[Terrain], lattice: Lattice, links: &Links, tables: Tables) -> View {
    let weights = Layer::from_fn(lattice.size, |cell| terrain[lattice.index(cell)].weight().unwrap_or(0));
    View::new(Ground::new(lattice, weights, None), links, tables)
}
