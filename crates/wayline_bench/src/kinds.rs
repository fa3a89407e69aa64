//! What real games add to a map.

use crate::{
    Result,
    maps::{Map, blocks, random_cell, toggled},
};
use fastrand::Rng;
use wayline::{Fixture, FixtureId, Grid, Link, Moves, Terrain, Tiling, UVec2};

const ROAD_PITCH: u32 = 48;
const STAIR_PITCH: u32 = 24;
const PORTALS: usize = 32;
const GOALS: usize = 8;

/// A kind of map or of search. All are eight-way unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// Four-way, on plain ground.
    Four,
    /// Plain ground.
    Eight,
    /// One slow cell.
    Puddle,
    /// Patches of weight 2 to 8 over about a third of the ground.
    Terrain,
    /// Four-way, with those patches.
    Weighted,
    /// Grass of weight 2, with a road on every 48th row and column.
    Roads,
    /// Four floors, joined by short links.
    Stairs,
    /// 32 long links.
    Portals,
    /// Hexagons.
    Hex,
    /// The nearest of eight goals.
    Nearest,
    /// Four-way, and a random cell turns into a wall or back before each search.
    Edited,
    /// Patches, and 3 by 3 cells are built or razed before each search.
    Building,
}

/// A way there and back between two cells.
#[derive(Clone, Copy)]
pub struct Passage {
    pub ends: [UVec2; 2],
    pub steps: u16,
}

/// A map as one kind has it.
pub struct World {
    pub grid: Grid,
    /// They are on the grid too.
    pub passages: Vec<Passage>,
}

pub fn open_cell(grid: &Grid, rng: &mut Rng) -> UVec2 {
    let cells = std::iter::repeat_with(|| random_cell(rng, grid.size())).take(1 << 20);
    cells.into_iter().find(|&cell| is_open(grid, cell)).unwrap_or_default()
}

fn is_open(grid: &Grid, cell: UVec2) -> bool {
    grid.get(cell).is_some_and(|terrain| !terrain.is_wall())
}

/// Slow ground over about a third of the open cells.
pub fn patches(grid: &Grid) -> Vec<(UVec2, Terrain)> {
    let weighted = |rng: &mut Rng| Terrain::weighted(rng.u8(2..=8));
    let mut patches = blocks(&mut Rng::with_seed(2), grid.size(), grid.size().element_product() / 300, weighted);
    patches.retain(|&(cell, _)| is_open(grid, cell));
    patches
}

impl World {
    pub fn join(&mut self, passage: Passage) -> Result {
        let link = Link::two_way(passage.ends[0], passage.ends[1]).with_cost(passage.steps);
        self.grid.place_fixture(FixtureId(self.passages.len() as u64), Fixture::Link(link))?;
        self.passages.push(passage);
        Ok(())
    }

    pub fn add_portals(&mut self, count: usize, rng: &mut Rng) -> Result {
        (0..count)
            .try_for_each(|_| self.join(Passage { ends: [(); 2].map(|()| open_cell(&self.grid, rng)), steps: 20 }))
    }

    /// Walls off the four quarters, and puts stairs across the gaps that this closes.
    fn cut_into_floors(&mut self) -> Result {
        let middle = self.grid.size() / 2;
        let (mut wall, mut stairs) = (Vec::new(), Vec::new());
        for (along, across) in [(UVec2::X, UVec2::Y), (UVec2::Y, UVec2::X)] {
            let line: Vec<UVec2> = (0..self.grid.size().dot(along)).map(|at| along * at + across * middle).collect();
            let sides = |cell: UVec2| [cell.wrapping_sub(across), cell + across];
            let is_gap = |&cell: &UVec2| cell != middle && sides(cell).iter().all(|&side| is_open(&self.grid, side));
            let gaps = line.split(|cell| !is_open(&self.grid, *cell) || !is_gap(cell));
            stairs.extend(gaps.flat_map(|gap| gap.iter().step_by(STAIR_PITCH as usize).map(|&cell| sides(cell))));
            wall.extend(line.into_iter().map(|cell| (cell, Terrain::WALL)));
        }
        self.grid.set_many(wall)?;
        stairs.into_iter().try_for_each(|ends| self.join(Passage { ends, steps: 2 }))
    }
}

impl Kind {
    pub fn world(self, map: &Map) -> Result<World> {
        let mut rng = Rng::with_seed(3);
        let mut grid = map.grid.clone().with_tiling(if self == Self::Hex { Tiling::HexAxial } else { Tiling::Square });
        grid.set_moves(if matches!(self, Self::Four | Self::Weighted | Self::Edited) {
            Moves::Four
        } else {
            Moves::Eight
        });
        let edits = match self {
            Self::Puddle => vec![(open_cell(&grid, &mut rng), Terrain::weighted(3))],
            Self::Terrain | Self::Weighted | Self::Building => patches(&grid),
            Self::Roads => {
                let is_grass = |cell: UVec2| is_open(&grid, cell) && (cell % ROAD_PITCH).cmpne(UVec2::splat(20)).all();
                grid.iter().filter(|&(cell, _)| is_grass(cell)).map(|(cell, _)| (cell, Terrain::weighted(2))).collect()
            }
            _ => Vec::new(),
        };
        grid.set_many(edits)?;
        let mut world = World { grid, passages: Vec::new() };
        match self {
            Self::Stairs => world.cut_into_floors()?,
            Self::Portals => world.add_portals(PORTALS, &mut rng)?,
            _ => {}
        }
        Ok(world)
    }

    /// What changes before a search.
    pub fn edits(self, grid: &Grid, rng: &mut Rng) -> Vec<(UVec2, Terrain)> {
        match self {
            Self::Edited => [random_cell(rng, grid.size())].map(|cell| (cell, toggled(grid, cell))).into(),
            Self::Building => {
                let (corner, terrain) = (open_cell(grid, rng), if rng.bool() { Terrain::WALL } else { Terrain::OPEN });
                (0..9).map(|at| ((corner + UVec2::new(at % 3, at / 3)).min(grid.size() - 1), terrain)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Where a trip may end.
    pub fn goals(self, grid: &Grid, goal: UVec2, rng: &mut Rng) -> Vec<UVec2> {
        if self == Self::Nearest { (0..GOALS).map(|_| open_cell(grid, rng)).collect() } else { vec![goal] }
    }
}
