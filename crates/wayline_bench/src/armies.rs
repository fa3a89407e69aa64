//! How a tick grows with the number of units, and the inputs that could freeze one.

use crate::{
    Result,
    maps::{blocks, random_cell},
    report::{figure, print_table, progress, quantile, timed},
    ticks::TICK,
};
use clap::ValueEnum;
use fastrand::Rng;
use wayline::{Fixture, FixtureId, Grid, IVec2, Moves, PathQuery, Profile, Terrain, UVec2, crowd::*};

const ARMIES: usize = 20;
const CELLS_A_UNIT: f64 = 10.5;
/// The ticks in which all set out, and those that are timed.
const TICKS: [usize; 2] = [256, 128];
const SPIKE: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Way {
    Ghost,
    Solid,
    Steering,
}

/// Returns the milliseconds that it took. It runs as the plugin does for a game that does not observe `CellEntered`.
pub fn tick(crowd: &mut Crowd, grid: &mut Grid) -> f64 {
    let ((), seconds) = timed(|| {
        crowd.set_entries(Entries::Untold);
        crowd.begin_tick(grid, TICK);
        let budget = crowd.planning_budget(PLANNING_BUDGET, PEAK_PLANNING_BUDGET);
        crowd.plan_and_optimize(grid, budget);
        while crowd.has_time_left() {
            crowd.decide(grid);
            crowd.advance(grid);
        }
        crowd.take_notices();
    });
    seconds * 1e3
}

/// Eight-way streets between blocks, which cover about a quarter of the ground.
pub fn town(side: u32, rng: &mut Rng) -> Result<Grid> {
    let mut grid = Grid::from_fn(UVec2::splat(side), Moves::Eight, |_| Terrain::OPEN)?;
    grid.set_many(blocks(rng, grid.size(), side * side / 480, |_| Terrain::WALL))?;
    grid.optimize();
    Ok(grid)
}

/// Twenty armies that have just been sent across a town.
pub fn send_armies(count: usize, way: Way) -> Result<(Grid, Crowd, Vec<WalkerId>)> {
    let rng = &mut Rng::with_seed(1);
    let mut grid = town((count as f64 * CELLS_A_UNIT).sqrt() as u32, rng)?;
    let streets_from =
        |origin| grid.iter().map(|(cell, _)| cell).filter(|&cell| grid.is_reachable(origin, cell)).collect();
    let mut tries = std::iter::repeat_with(|| streets_from(random_cell(rng, grid.size())));
    let mut cells: Vec<UVec2> = tries.find(|cells: &Vec<UVec2>| cells.len() > 4 * count).unwrap_or_default();
    rng.shuffle(&mut cells);
    let mut crowd = Crowd::new(&grid);
    let traits = Traits::new(4.0).with_body(if way == Way::Ghost { Body::Ghost } else { Body::Solid });
    let steering = (way == Way::Steering).then(|| Steering::new(0.35));
    let mut walkers = Vec::new();
    for cell in &cells[..count] {
        let walker = crowd.add(cell.as_vec2(), traits)?;
        crowd.set_steering(&grid, walker, &Profile::default(), steering)?;
        walkers.push(walker);
    }
    tick(&mut crowd, &mut grid);
    for (army, &goal) in walkers.chunks(count / ARMIES).zip(&cells[count..]) {
        crowd.order_group(army.iter().copied(), Order::go(PathQuery::new(goal, goal)));
    }
    Ok((grid, crowd, walkers))
}

fn march(count: usize, way: Way) -> Result<Vec<String>> {
    let (mut grid, mut crowd, walkers) = send_armies(count, way)?;
    let (mut times, mut set_out) = (Vec::new(), None);
    while times.len() < TICKS[0] + TICKS[1] {
        times.push(tick(&mut crowd, &mut grid));
        let is_planning =
            |&walker: &WalkerId| crowd.state(walker).is_some_and(|now| now.activity == Activity::Planning);
        set_out = set_out.or_else(|| (!walkers.iter().rev().any(is_planning)).then_some(times.len()));
    }
    let median = quantile(&times[TICKS[0]..], 0.5);
    let figures = [median, median * 1e6 / count as f64, quantile(&times, 0.99)].map(figure);
    let set_out = set_out.map_or("never".into(), |tick| tick.to_string());
    Ok([format!("{count}, {way:?}"), set_out].into_iter().chain(figures).collect())
}

fn spike_row(name: &str, times: &[f64]) -> Vec<String> {
    [name.into()].into_iter().chain([0.5, 1.0].map(|share| figure(quantile(times, share)))).collect()
}

fn open_ground(side: u32) -> Result<Grid> {
    Ok(Grid::from_fn(UVec2::splat(side), Moves::Eight, |_| Terrain::OPEN)?)
}

fn heap() -> Result<Vec<String>> {
    let mut grid = open_ground(256)?;
    let mut crowd = Crowd::new(&grid);
    for at in (0..SPIKE).map(|unit| unit / 2) {
        crowd.add((UVec2::new(at % 71, at / 71) + 90).as_vec2(), Traits::new(4.0).with_body(Body::Solid))?;
    }
    let times: Vec<f64> = (0..TICKS[1]).map(|_| tick(&mut crowd, &mut grid)).collect();
    Ok(spike_row("10,000 solid units, two to a cell", &times))
}

fn fixtures(rng: &mut Rng) -> Result<Vec<String>> {
    let mut grid = town(1024, rng)?;
    let mut crowd = Crowd::new(&grid);
    let fixture = |id: u32| {
        let cells = vec![random_cell(rng, grid.size())];
        let fixture =
            if id < SPIKE / 2 { Fixture::Obstacle(cells, Terrain::WALL) } else { Fixture::ClosedDoor(cells, None) };
        (FixtureId(id.into()), Some(fixture))
    };
    let placed: Vec<_> = (0..SPIKE).map(fixture).collect();
    let removed = placed.iter().map(|&(id, _)| (id, None)).collect();
    let mut times = Vec::new();
    for changes in [placed, removed] {
        let (refused, seconds) = timed(|| grid.set_fixtures(changes));
        refused.into_iter().try_for_each(|(_, error)| Err(error))?;
        times.push(seconds * 1e3 + tick(&mut crowd, &mut grid));
        times.extend((0..TICKS[1]).map(|_| tick(&mut crowd, &mut grid)));
    }
    Ok(spike_row("10,000 obstacles and doors come to 1024², and go", &times))
}

fn giants(rng: &mut Rng) -> Result<Vec<String>> {
    let mut grid = open_ground(384)?;
    let mut crowd = Crowd::new(&grid);
    for cell in (0..SPIKE).map(|unit| UVec2::new(unit % 100, unit / 100) * 3 + 40) {
        let walker = crowd.add(cell.as_vec2() + 0.5, Traits::new(4.0).with_body(Body::Solid))?;
        crowd.set_steering(&grid, walker, &Profile::default().with_size(2), None)?;
        let goal = cell.as_ivec2() + IVec2::new(rng.i32(-30..=30), rng.i32(-30..=30));
        crowd.send(walker, PathQuery::toward(cell, goal));
    }
    let times: Vec<f64> = (0..TICKS[0] + TICKS[1]).map(|_| tick(&mut crowd, &mut grid)).collect();
    Ok(spike_row("10,000 solid units of 2×2, a cell apart, sent up to 30", &times))
}

pub fn run(only: Option<Way>) -> Result {
    let ways = only.as_ref().map_or(Way::value_variants(), std::slice::from_ref);
    let cases: Vec<_> = ways.iter().flat_map(|&way| [1000, 10_000, 100_000].map(|count| (count, way))).collect();
    let rows = progress(cases.len()).wrap_iter(cases.into_iter()).map(|(count, way)| march(count, way));
    let header = ["Units", "All walk by tick", "Median tick, ms", "ns a unit", "99th percentile, ms"];
    print_table(&header, &rows.collect::<Result<Vec<_>>>()?);
    Ok(())
}

pub fn run_spikes() -> Result {
    let rng = &mut Rng::with_seed(1);
    print_table(&["Input", "Median tick, ms", "Worst"], &[heap()?, fixtures(rng)?, giants(rng)?]);
    Ok(())
}
