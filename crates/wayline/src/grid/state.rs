//! Exact copies of a grid, for rollback and for peers.

use super::{Fixture, Grid, history::History};
use crate::Checksum;
use std::ops::{Deref, DerefMut};

/// An exact copy of a grid, for rollback and for peers. It has everything that decides how later searches go: the
/// grid's tables, however far they are built, and its history of edits.
///
/// A clone of a [`Grid`] counts as another grid, but a `GridState` counts as the same grid. So a clone of a
/// [`Crowd`](crate::crowd::Crowd) that was taken at the same moment continues on it exactly as the original crowd did.
/// Copies share the memory of their cells and tables, except where one of them is edited.
///
/// ```
/// # use wayline::{*, crowd::*};
/// let mut grid = Grid::from_picture("...", Moves::Four)?;
/// let mut crowd = Crowd::new(&grid);
/// let earlier = (GridState::of(&grid), crowd.clone());
/// grid.set((1, 0), Terrain::WALL)?;
/// (grid, crowd) = (earlier.0.into_grid(), earlier.1);
/// assert!(crowd.is_for(&grid) && grid.is_reachable((0, 0), (2, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A serialised `GridState` is for a peer that runs the same release, and is not checked when it is read. To store a
/// grid, serialise the [`Grid`].
#[derive(Debug)]
pub struct GridState(pub(crate) Grid);

impl GridState {
    /// Copies `grid` as it is now.
    pub fn of(grid: &Grid) -> Self {
        Self(Grid {
            surface: grid.surface.clone(),
            view: grid.view.clone(),
            landmarks: grid.landmarks.clone(),
            profiles: grid.profiles.clone(),
            fixtures: grid.fixtures.clone(),
            history: grid.history.clone(),
            pages: grid.pages.clone(),
            ..*grid
        })
    }

    /// The grid as it was when it was copied. Anything that holds a later [`Revision`](crate::Revision) of the grid,
    /// such as a crowd or a flow field, must also be rolled back or dropped.
    pub fn into_grid(self) -> Grid {
        self.0
    }
}

impl Clone for GridState {
    fn clone(&self) -> Self {
        Self::of(self)
    }
}

impl Deref for GridState {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        &self.0
    }
}

impl DerefMut for GridState {
    fn deref_mut(&mut self) -> &mut Grid {
        &mut self.0
    }
}

impl Clone for Grid {
    fn clone(&self) -> Self {
        GridState::of(self).0.with_own_history()
    }
}

impl Grid {
    /// For a copy that goes its own way.
    pub(super) fn with_own_history(mut self) -> Self {
        let size = self.size();
        for history in self.surface.overlays.history.iter_mut().chain([&mut self.history]) {
            *history = History::new(size);
        }
        self
    }

    /// A number that is the same on every platform for grids with the same cells, edges, overlays and fixtures. The
    /// time taken depends only on the fixtures, not on the grid's size. The values of fixture ids and area ids do not
    /// affect the number, but the order of the fixture ids does.
    pub fn checksum(&self) -> u64 {
        let fixtures = self.fixtures.placed.values().fold(0, |sum, fixture| match fixture {
            Fixture::Area(cells, _) => Checksum::of((sum, cells)),
            _ => Checksum::of((sum, fixture)),
        });
        let layers = (self.surface.terrain.checksum(), self.surface.edges.checksum(), self.surface.overlays.checksum());
        Checksum::of((self.size(), self.moves(), self.tiling(), layers, fixtures))
    }
}

/// The view is left out, since it follows from the rest.
#[cfg(feature = "serde")]
impl serde::Serialize for GridState {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Grid { surface, tables, view, landmarks, profiles, fixtures, history, pages, loaded_on } = &self.0;
        (view.ground.lattice, surface, tables, landmarks, profiles, fixtures, history, pages, loaded_on)
            .serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for GridState {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (lattice, surface, tables, landmarks, profiles, fixtures, history, pages, loaded_on): (
            _,
            _,
            _,
            _,
            _,
            super::Fixtures,
            _,
            _,
            _,
        ) = serde::Deserialize::deserialize(deserializer)?;
        let view = super::View::of(&surface, lattice, &fixtures.links, tables);
        let grid = Grid { surface, tables, view, landmarks, profiles, fixtures, history, pages, loaded_on };
        grid.surface.overlays.history.iter().chain([&grid.history]).for_each(History::claim_number);
        Ok(Self(grid))
    }
}
