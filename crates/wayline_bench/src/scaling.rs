//! What a grid costs to make, keep and edit as it grows, and the loads that could stall a game.

use crate::{
    Result,
    maps::{random_cell, rooms, toggled},
    report::{figure, print_table, progress, quantile, timed},
    ticks::TICK,
};
use fastrand::Rng;
use wayline::{Grid, Moves, PathQuery, Pathfinder, Profile, Tables, Terrain, TerrainKind, UVec2, crowd::*, limits};
use wayline_bench::kinds::{World, open_cell, patches};

const EDITS: u32 = 1000;
const SEARCHES: u32 = 50;
const PROFILES: u8 = 20;
const MOST_TICKS: usize = 1200;

/// Eight-way open ground, with slow patches over about a third of it.
fn terrain(side: u32) -> Result<Grid> {
    let mut cells = vec![Terrain::OPEN; (side * side) as usize];
    let mut plain = Grid::from_fn(UVec2::splat(side), Moves::Eight, |_| Terrain::OPEN)?;
    plain.set_tables(Tables::Off);
    patches(&plain).into_iter().for_each(|(cell, terrain)| cells[(cell.y * side + cell.x) as usize] = terrain);
    Ok(Grid::from_fn(UVec2::splat(side), Moves::Eight, |cell| cells[(cell.y * side + cell.x) as usize])?)
}

/// Seconds for so many cells to become walls or open, one at a time.
fn edit(grid: &mut Grid, count: u32, rng: &mut Rng) -> Result<f64> {
    let size = grid.size();
    let mut cells = (0..count).map(|_| random_cell(rng, size));
    let (edited, seconds) = timed(|| cells.try_for_each(|cell| grid.set(cell, toggled(grid, cell))));
    Ok(edited.map(|()| seconds)?)
}

/// Seconds for a search between random cells.
fn search(grid: &Grid, rng: &mut Rng) -> f64 {
    let mut finder = Pathfinder::default();
    let queries: Vec<_> = (0..SEARCHES).map(|_| PathQuery::new(open_cell(grid, rng), open_cell(grid, rng))).collect();
    timed(|| queries.iter().for_each(|query| _ = finder.find(grid, query))).1 / f64::from(SEARCHES)
}

fn sizes(rng: &mut Rng) -> Result {
    let sides = [256, 1024, 4096];
    let mut rows = Vec::new();
    for side in progress(sides.len()).wrap_iter(sides.into_iter()) {
        let drawn: Vec<Terrain> = terrain(side)?.iter().map(|(_, terrain)| terrain).collect();
        let (grid, making) =
            timed(|| Grid::from_fn(UVec2::splat(side), Moves::Eight, |at| drawn[(at.y * side + at.x) as usize]));
        let mut grid = grid?;
        let ((), landmarks) = timed(|| grid.optimize());
        let (bytes, searching) = (grid.memory_used() as f64, search(&grid, rng));
        let (_, snapshot) = timed(|| grid.snapshot());
        let editing = edit(&mut grid, EDITS, rng)? / f64::from(EDITS);
        grid.set_tables(Tables::Off);
        let cells = f64::from(side * side);
        let times = [making * 1e3, landmarks * 1e3, searching * 1e3, editing * 1e6, snapshot * 1e3];
        let memory = [bytes / 1e6, bytes / cells, grid.memory_used() as f64 / cells];
        rows.push([format!("{side}²")].into_iter().chain(times.into_iter().chain(memory).map(figure)).collect());
    }
    let header = [
        "Size",
        "Grid, ms",
        "Landmarks, ms",
        "Search, ms",
        "Edit, µs",
        "Snapshot, ms",
        "MB",
        "Bytes a cell",
        "With tables off",
    ];
    print_table(&header, &rows);
    Ok(())
}

/// Plans as the plugin does, but searches on one thread, until every unit has its route.
fn orders(name: &str, mut grid: Grid, trips: &[[UVec2; 2]], departure: Departure) -> Result<Vec<String>> {
    let mut crowd = Crowd::new(&grid);
    crowd.set_departure(departure);
    let mut walkers = Vec::new();
    for &[start, goal] in trips {
        walkers.push(crowd.add(start.as_vec2(), Traits::new(8.0))?);
        crowd.send(walkers[walkers.len() - 1], PathQuery::new(start, goal));
    }
    let (mut times, mut set_off) = (Vec::new(), None);
    while times.len() < MOST_TICKS && (times.is_empty() || crowd.searches_waiting() > 0) {
        let ((), seconds) = timed(|| {
            crowd.begin_tick(&grid, TICK);
            let budget = crowd.planning_budget(PLANNING_BUDGET, PEAK_PLANNING_BUDGET);
            crowd.plan_and_optimize(&mut grid, budget);
            while crowd.has_time_left() {
                crowd.decide(&grid);
                crowd.advance(&grid);
            }
        });
        times.push(seconds * 1e3);
        crowd.take_notices();
        let is_planning =
            |&walker: &WalkerId| crowd.state(walker).is_some_and(|now| now.activity == Activity::Planning);
        set_off = set_off.or_else(|| (!walkers.iter().any(is_planning)).then_some(times.len()));
    }
    let routed = (crowd.searches_waiting() == 0).then_some(times.len());
    let ticks = [set_off, routed].map(|tick| tick.map_or("never".into(), |tick| tick.to_string()));
    Ok([name.into()].into_iter().chain(ticks).chain([0.5, 1.0].map(|share| figure(quantile(&times, share)))).collect())
}

fn new_maps(rng: &mut Rng) -> Result {
    let mut world = World { grid: terrain(512)?, passages: Vec::new() };
    world.add_portals(6, rng)?;
    let trips: Vec<[UVec2; 2]> = (0..10_000).map(|_| [(); 2].map(|()| open_cell(&world.grid, rng))).collect();
    let (vast, across) = (terrain(4096)?, [[UVec2::ZERO, UVec2::splat(4095)]]);
    let rows = [
        orders("10,000 on 512² with six links", world.grid.clone(), &trips, Departure::WhenRouted)?,
        orders("The same, on a best guess", world.grid, &trips, Departure::AtOnce)?,
        orders("One across 4096²", vast.clone(), &across, Departure::WhenRouted)?,
        orders("The same, on a best guess", vast, &across, Departure::AtOnce)?,
    ];
    print_table(&["Orders on a new map", "All walk by tick", "All have routes by", "Median tick, ms", "Worst"], &rows);
    Ok(())
}

/// Each profile shuns a kind of ground of its own, which lies in one patch.
fn profiles() -> Result {
    let measure = |count: u8, edits_a_tick: u32| -> Result<[f64; 2]> {
        let (mut grid, rng) = (rooms(512)?, &mut Rng::with_seed(1));
        let profiles: Vec<_> = (1..=count).map(|kind| Profile::default().with_aversion(TerrainKind(kind), 4)).collect();
        for kind in 1..=PROFILES {
            let corner = random_cell(rng, UVec2::splat(16)) * 32 + 8;
            grid.set_many(
                (0..64).map(|at| (corner + UVec2::new(at % 8, at / 8), Terrain::OPEN.with_kind(TerrainKind(kind)))),
            )?;
        }
        grid.optimize();
        let mut finder = Pathfinder::default();
        let mut ask = |grid: &Grid| {
            profiles
                .iter()
                .for_each(|profile| _ = finder.find(grid, &PathQuery::from_cell((1, 1)).with_profile(profile)));
        };
        ask(&grid);
        let mut seconds = 0.0;
        for _ in 0..EDITS / edits_a_tick {
            seconds += edit(&mut grid, edits_a_tick, rng)? + timed(|| ask(&grid)).1;
        }
        Ok([seconds * 1e3, grid.memory_used() as f64 / 1e6])
    };
    let cases = [
        ("None", 0, EDITS),
        ("20, all asked at the end", PROFILES, EDITS),
        ("20, all asked after every ten", PROFILES, 10),
    ];
    let row = |(name, count, batch): (&str, _, _)| {
        Ok([name.into()].into_iter().chain(measure(count, batch)?.map(figure)).collect())
    };
    print_table(&["Profiles", "1,000 edits, ms", "MB"], &cases.into_iter().map(row).collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn links(rng: &mut Rng) -> Result {
    let mut rows = Vec::new();
    for count in [0, 1024, limits::MAX_LINKS] {
        let mut world = World { grid: terrain(1024)?, passages: Vec::new() };
        let (placed, placing) = timed(|| world.add_portals(count, rng));
        placed?;
        world.grid.optimize();
        let searching = search(&world.grid, rng);
        let editing = edit(&mut world.grid, EDITS, rng)? / f64::from(EDITS);
        rows.push(
            [count.to_string()]
                .into_iter()
                .chain([placing * 1e3, searching * 1e3, editing * 1e6].map(figure))
                .collect(),
        );
    }
    print_table(&["Links on 1024²", "Placing all, ms", "Search, ms", "Edit, µs"], &rows);
    Ok(())
}

pub fn run() -> Result {
    let rng = &mut Rng::with_seed(1);
    sizes(rng)?;
    new_maps(rng)?;
    profiles()?;
    links(rng)
}
