//! A grid in any serde format. Its tables are not stored.

use super::{Fixture, Grid, Tables};
use crate::{FixtureId, GridError, Moves, Terrain, Tiling};
use glam::UVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// A format's version, to be its first field. Reading any but 1 to `NEWEST` fails, before the rest is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FormatVersion<const NEWEST: u32>;

impl<const NEWEST: u32> Serialize for FormatVersion<NEWEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        NEWEST.serialize(serializer)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for FormatVersion<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            0 => Err(D::Error::custom("there is no format version 0")),
            found if found > NEWEST => {
                Err(D::Error::custom(format_args!("format version {found} is newer than this program's, {NEWEST}")))
            }
            _ => Ok(Self),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct Saved {
    version: FormatVersion<1>,
    size: UVec2,
    moves: Moves,
    tiling: Tiling,
    tables: Tables,
    /// Runs of equal ground, row by row from y = 0.
    runs: Vec<(u32, Terrain)>,
    fixtures: Vec<(FixtureId, Fixture)>,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<(u32, Terrain)> = Vec::new();
        for terrain in self.iter().filter_map(|(cell, _)| self.beneath(cell)) {
            match runs.last_mut() {
                Some((count, last)) if *last == terrain => *count += 1,
                _ => runs.push((1, terrain)),
            }
        }
        let fixtures = self.fixtures.placed.clone().into_iter().collect();
        let size = self.size();
        let moves = self.moves();
        let tiling = self.tiling();
        let tables = self.tables;
        Saved { version: FormatVersion, size, moves, tiling, tables, runs, fixtures }.serialize(serializer)
    }
}

impl Saved {
    fn into_grid(self) -> Result<Grid, GridError> {
        let expected = super::checked_size(self.size)?.element_product() as usize;
        let found = self.runs.iter().fold(0_usize, |sum, &(count, _)| sum.saturating_add(count as usize));
        if found != expected {
            return Err(GridError::WrongLength { expected, found });
        }
        let cells = self.runs.into_iter().flat_map(|(count, terrain)| std::iter::repeat_n(terrain, count as usize));
        let lattice = crate::space::Lattice::new(self.size, self.moves, self.tiling);
        let mut grid = Grid::new(lattice, cells.collect(), self.tables);
        self.fixtures.into_iter().try_for_each(|(id, fixture)| grid.place_fixture(id, fixture))?;
        Ok(grid)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.into_grid().map_err(D::Error::custom)
    }
}
