//! What thin walls, floors, chunks and laid costs take, each beside the plain map.

use crate::{
    Result,
    maps::{Map, random_cell},
    report::{figure, geometric_mean, print_table, progress, quantile, timed},
};
use fastrand::Rng;
use wayline::*;
use wayline_bench::kinds::{Kind, open_cell};

const TRIPS: usize = 200;
const ROUNDS: usize = 9;
const CHUNK: u32 = 64;

/// A grid with its landmarks, and the queries of each round.
struct Course {
    grid: Grid,
    queries: Vec<Vec<PathQuery>>,
}

impl Course {
    fn new(mut grid: Grid, map: &Map, query: impl Fn([UVec2; 2]) -> Option<PathQuery>) -> Self {
        grid.optimize();
        let round = |round| map.sample(TRIPS, round).into_iter().filter_map(&query).collect();
        Self { queries: (0..ROUNDS).map(round).collect(), grid }
    }

    /// Seconds for one search.
    fn run(&self, round: usize, finder: &mut Pathfinder) -> Result<f64> {
        let queries = &self.queries[round];
        let (found, seconds) = timed(|| queries.iter().try_for_each(|query| finder.find(&self.grid, query).map(drop)));
        Ok(found.map(|()| seconds / queries.len() as f64)?)
    }
}

/// The same ground with no wall cells: each side between a wall and open ground is a thin wall.
fn thinned(grid: &Grid) -> Result<Grid> {
    let mut thin = Grid::from_fn(grid.size(), grid.moves(), |_| Terrain::OPEN)?;
    let pairs = grid.iter().flat_map(|(cell, own)| [UVec2::X, UVec2::Y].map(|side| (cell, own, cell + side)));
    let parted = pairs.filter(|&(_, own, next)| grid.get(next).is_some_and(|other| other.is_wall() != own.is_wall()));
    thin.set_edges(parted.map(|(cell, _, next)| (cell, next, Edge::Wall)))?;
    Ok(thin)
}

fn part(grid: &Grid, corner: UVec2, size: UVec2) -> Result<Grid> {
    let mut part = Grid::from_fn(size, grid.moves(), |cell| grid.get(corner + cell).unwrap_or(Terrain::WALL))?;
    part.set_tables(Tables::Off);
    Ok(part)
}

fn follow<'a>(atlas: &mut Atlas, chunks: impl IntoIterator<Item = (ChunkId, FloorCell, &'a Grid)>) -> Result {
    atlas.follow(chunks).pop().map_or(Ok(()), |(_, error)| Err(error.into()))
}

/// The quarters of [`Kind::Stairs`], each on a map of its own.
fn floors(map: &Map) -> Result<Course> {
    let world = Kind::Stairs.world(map)?;
    let (size, middle) = (world.grid.size(), world.grid.size() / 2);
    let on_floor = |cell: UVec2| {
        let is_beyond = cell.cmpge(middle);
        FloorCell::new(
            FloorId(is_beyond.bitmask().into()),
            UVec2::select(is_beyond, cell - middle.min(cell), cell).as_ivec2(),
        )
    };
    let corners = [UVec2::ZERO, middle.with_y(0), middle.with_x(0), middle];
    let quarter = |corner: UVec2| part(&world.grid, corner, UVec2::select(corner.cmpeq(middle), size - middle, middle));
    let quarters = corners.into_iter().map(quarter).collect::<Result<Vec<_>>>()?;
    let mut atlas = Atlas::new(Moves::Eight, Tiling::Square);
    follow(
        &mut atlas,
        (0..).zip(corners).zip(&quarters).map(|((id, corner), grid)| (ChunkId(id), on_floor(corner), grid)),
    )?;
    let stairs =
        world.passages.iter().map(|way| FloorFixture::two_way(on_floor(way.ends[0]), on_floor(way.ends[1]), way.steps));
    if let Some((_, error)) = atlas.set_fixtures((0..).map(FixtureId).zip(stairs.map(Some))).pop() {
        return Err(error.into());
    }
    let query = |[start, goal]: [UVec2; 2]| {
        world.grid.is_reachable(start, goal).then(|| atlas.query(on_floor(start), &[on_floor(goal)]))
    };
    Ok(Course::new(atlas.grid().clone(), map, query))
}

/// Microseconds for a search on the plain map, with thin walls and on four floors. The rounds take turns.
fn searches(map: &Map) -> Result<[f64; 3]> {
    let plain = Kind::Eight.world(map)?.grid;
    let query = |[start, goal]: [UVec2; 2]| Some(PathQuery::new(start, goal));
    let courses = [Course::new(plain.clone(), map, query), Course::new(thinned(&plain)?, map, query), floors(map)?];
    let (mut finder, mut times) = (Pathfinder::default(), [const { Vec::new() }; 3]);
    for round in 0..ROUNDS {
        for (course, times) in courses.iter().zip(&mut times) {
            times.push(course.run(round, &mut finder)? * 1e6);
        }
    }
    Ok(times.map(|times| quantile(&times, 0.5)))
}

/// The median and the worst milliseconds for each step of a window of 5 by 5 chunks, which loads five and unloads five.
fn streaming(map: &Map) -> Result<[f64; 2]> {
    let chunks = (0..5).map(|row| part(&map.grid, UVec2::new(0, row * CHUNK), UVec2::splat(CHUNK)));
    let chunks = chunks.collect::<Result<Vec<_>>>()?;
    let (mut atlas, mut times) = (Atlas::new(Moves::Eight, Tiling::Square), Vec::new());
    for step in 0..100 {
        let window = (step * 5..step * 5 + 25).map(|id| {
            let corner = IVec2::new(-(id / 5), id % 5) * CHUNK as i32;
            (ChunkId(id as u64), FloorCell::new(FloorId(0), corner), &chunks[id as usize % 5])
        });
        let (followed, seconds) = timed(|| follow(&mut atlas, window));
        followed?;
        times.push(seconds * 1e3);
    }
    Ok([0.5, 1.0].map(|share| quantile(&times, share)))
}

/// The same for laying new costs on 16 by 16 cells, and then one search that heeds them.
fn laying(map: &Map) -> Result<[f64; 2]> {
    const DANGER: Overlay = Overlay::Custom(0);
    let (mut grid, rng) = (Kind::Eight.world(map)?.grid, &mut Rng::with_seed(1));
    let (wary, mut finder, mut times) = (Profile::default().with_overlay(DANGER), Pathfinder::default(), Vec::new());
    grid.optimize();
    for _ in 0..200 {
        let (corner, cost) = (random_cell(rng, grid.size().saturating_sub(UVec2::splat(16)) + 1), rng.u8(1..9));
        let cells: Vec<_> =
            (0..256).map(|at| ((corner + UVec2::new(at % 16, at / 16)).min(grid.size() - 1), cost)).collect();
        let query = PathQuery::new(open_cell(&grid, rng), open_cell(&grid, rng)).with_profile(&wary);
        let (laid, seconds) = timed(|| {
            grid.clear_costs(DANGER);
            grid.lay_costs(DANGER, cells).map(|()| _ = finder.find(&grid, &query))
        });
        laid?;
        times.push(seconds * 1e3);
    }
    Ok([0.5, 1.0].map(|share| quantile(&times, share)))
}

pub fn run(maps: &[Map]) -> Result {
    let times = progress(maps.len()).wrap_iter(maps.iter()).map(searches).collect::<Result<Vec<_>>>()?;
    let mean = [0, 1, 2].map(|at| geometric_mean(times.iter().map(|times| times[at])));
    let row = |(name, [plain, thin, floors]): (&str, [f64; 3])| {
        let shares = [thin, floors].map(|time| format!("{:.2}", plain / time));
        [name.into()].into_iter().chain([plain, thin, floors].map(figure)).chain(shares).collect()
    };
    let rows = maps.iter().map(|map| map.name.as_str()).zip(times).chain([("Geometric mean", mean)]).map(row);
    let header = ["Map", "Plain, µs", "Thin walls, µs", "Four floors, µs", "Speed with thin walls", "On four floors"];
    print_table(&header, &rows.collect::<Vec<_>>());
    let changes = [
        ("Five chunks of 64² come and five go", streaming(&maps[0])?),
        ("Costs move to another 16², and a search", laying(&maps[0])?),
    ];
    let row = |(name, times): (&str, [f64; 2])| [name.into()].into_iter().chain(times.map(figure)).collect();
    print_table(&["Change", "Median, ms", "Worst"], &changes.map(row));
    Ok(())
}
