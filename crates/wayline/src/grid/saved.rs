//! A grid in any serde format. Its tables are not stored.

use super::{Fixture, Grid, Link, Lock, Tables, edits::Edits, overlays::Belief};
use crate::{
    AreaId, Edge, FixtureId, GridError, Moves, Overlay, Terrain, Tiling,
    space::{Cell, Dirs, Lattice, Sides},
};
use glam::UVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// The version number of a serialised format. Make it the format's first field. It is written as `NEWEST`. Reading any
/// version outside 1 to `NEWEST` fails, before the other fields are read.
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
    version: FormatVersion<3>,
    size: UVec2,
    moves: Moves,
    tiling: Tiling,
    tables: Tables,
    runs: Runs<Terrain>,
    fixtures: Vec<(FixtureId, Entry)>,
}

/// Equal values with their counts, row by row from y = 0.
type Runs<T> = Vec<(u32, T)>;

/// What lies on the ground. The format grows by variants here, since a new field would break the serde formats that do
/// not name their fields. Those that are not fixtures have the id 0.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Fixture")]
enum Entry {
    Obstacle(Vec<UVec2>, Terrain),
    ClosedDoor(Vec<UVec2>, Option<Terrain>),
    Link(Link),
    // From version 2 on.
    Edge(UVec2, UVec2, Edge),
    ClosedEdge(UVec2, UVec2, Option<Terrain>),
    OwnEdges(Vec<(UVec2, UVec2, Edge)>),
    Costs(Overlay, Runs<u8>),
    Fog(Overlay, Runs<SavedBelief>),
    // From version 3 on.
    Doorway(Vec<UVec2>, Lock),
    EdgeDoorway(UVec2, UVec2, Lock),
    Area(Vec<UVec2>, AreaId),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Belief")]
enum SavedBelief {
    Truth,
    Assumed(Terrain),
    /// With the sides that cannot be left and entered by, a bit for each eighth of a turn from +x.
    Seen(Terrain, u8, u8),
}

impl From<Fixture> for Entry {
    fn from(fixture: Fixture) -> Self {
        match fixture {
            Fixture::Obstacle(cells, terrain) => Self::Obstacle(cells, terrain),
            Fixture::ClosedDoor(cells, terrain) => Self::ClosedDoor(cells, terrain),
            Fixture::Link(link) => Self::Link(link),
            Fixture::Edge(from, to, edge) => Self::Edge(from, to, edge),
            Fixture::ClosedEdge(from, to, lock) => Self::ClosedEdge(from, to, lock),
            Fixture::Doorway(cells, lock) => Self::Doorway(cells, lock),
            Fixture::EdgeDoorway(from, to, lock) => Self::EdgeDoorway(from, to, lock),
            Fixture::Area(cells, area) => Self::Area(cells.to_vec(), area),
        }
    }
}

impl From<Belief> for SavedBelief {
    fn from(belief: Belief) -> Self {
        match belief {
            Belief::Truth => Self::Truth,
            Belief::Assumed(terrain) => Self::Assumed(terrain),
            Belief::Seen(terrain, sides) => Self::Seen(terrain, sides.no_exit.bits(), sides.no_entry.bits()),
        }
    }
}

impl From<SavedBelief> for Belief {
    fn from(saved: SavedBelief) -> Self {
        match saved {
            SavedBelief::Truth => Self::Truth,
            SavedBelief::Assumed(terrain) => Self::Assumed(terrain),
            SavedBelief::Seen(terrain, no_exit, no_entry) => {
                Self::Seen(terrain, Sides { no_exit: Dirs::from_bits(no_exit), no_entry: Dirs::from_bits(no_entry) })
            }
        }
    }
}

fn runs_of<T: PartialEq>(values: impl Iterator<Item = T>) -> Runs<T> {
    let mut runs: Runs<T> = Vec::new();
    for value in values {
        match runs.last_mut() {
            Some((count, last)) if *last == value => *count += 1,
            _ => runs.push((1, value)),
        }
    }
    runs
}

fn values_of<T: Clone>(runs: Runs<T>, lattice: &Lattice) -> Result<impl Iterator<Item = T> + use<T>, GridError> {
    let expected = lattice.area();
    let found = runs.iter().fold(0_usize, |sum, &(count, _)| sum.saturating_add(count as usize));
    if found != expected {
        return Err(GridError::WrongLength { expected, found });
    }
    Ok(runs.into_iter().flat_map(|(count, value)| std::iter::repeat_n(value, count as usize)))
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = || self.lattice().cells();
        let edges: Vec<_> = self.edges_beneath().collect();
        let mut others = Vec::from_iter((!edges.is_empty()).then_some(Entry::OwnEdges(edges)));
        for (&overlay, laid) in &self.surface.overlays.laid {
            others
                .extend(laid.costs.iter().map(|costs| Entry::Costs(overlay, runs_of(cells().map(|at| costs.get(at))))));
            others
                .extend(laid.fog.iter().map(|fog| Entry::Fog(overlay, runs_of(cells().map(|at| fog.get(at).into())))));
        }
        let fixtures = self.fixtures.placed.iter().map(|(&id, fixture)| (id, fixture.clone().into()));
        Saved {
            version: FormatVersion,
            size: self.size(),
            moves: self.moves(),
            tiling: self.tiling(),
            tables: self.tables,
            runs: runs_of(cells().map(|cell| self.terrain_beneath(cell))),
            fixtures: fixtures.chain(others.into_iter().map(|entry| (FixtureId(0), entry))).collect(),
        }
        .serialize(serializer)
    }
}

impl Saved {
    fn into_grid(self) -> Result<Grid, GridError> {
        let lattice = Lattice::new(super::checked_size(self.size)?, self.moves, self.tiling);
        let mut grid = Grid::new(lattice, &values_of(self.runs, &lattice)?.collect::<Vec<_>>(), self.tables);
        self.fixtures.into_iter().try_for_each(|(id, entry)| grid.take_entry(id, entry))?;
        Ok(grid)
    }
}

impl Grid {
    fn take_entry(&mut self, id: FixtureId, entry: Entry) -> Result<(), GridError> {
        let lattice = *self.lattice();
        match entry {
            Entry::Obstacle(cells, terrain) => self.place_fixture(id, Fixture::Obstacle(cells, terrain)),
            Entry::ClosedDoor(cells, terrain) => self.place_fixture(id, Fixture::ClosedDoor(cells, terrain)),
            Entry::Link(link) => self.place_fixture(id, Fixture::Link(link)),
            Entry::Edge(from, to, edge) => self.place_fixture(id, Fixture::Edge(from, to, edge)),
            Entry::ClosedEdge(from, to, lock) => self.place_fixture(id, Fixture::ClosedEdge(from, to, lock)),
            Entry::Doorway(cells, lock) => self.place_fixture(id, Fixture::Doorway(cells, lock)),
            Entry::EdgeDoorway(from, to, lock) => self.place_fixture(id, Fixture::EdgeDoorway(from, to, lock)),
            Entry::Area(cells, area) => self.place_fixture(id, Fixture::Area(cells.into(), area)),
            Entry::OwnEdges(edges) => self.set_edges(edges),
            Entry::Costs(overlay, runs) => {
                let costs = lattice.cells().map(Cell::xy).zip(values_of(runs, &lattice)?);
                self.lay_costs(overlay, costs.filter(|&(_, cost)| cost > 0))
            }
            Entry::Fog(overlay, runs) => {
                let assumed =
                    runs.iter().find_map(|run| if let SavedBelief::Assumed(own) = run.1 { Some(own) } else { None });
                self.set_fog(overlay, Some(assumed.unwrap_or_default()))?;
                let mut edits = Edits::default();
                for (cell, belief) in lattice.cells().zip(values_of(runs, &lattice)?) {
                    self.put_belief(overlay, cell, belief.into(), &mut edits);
                }
                self.commit(edits);
                Ok(())
            }
        }
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.into_grid().map_err(D::Error::custom)
    }
}
