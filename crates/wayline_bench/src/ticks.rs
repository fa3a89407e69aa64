//! What a tick of the core costs on one thread, without an engine.

use crate::{
    Result,
    maps::{Map, maze, toggled},
    report::{print_table, progress, quantile, timed},
};
use std::time::Duration;
use wayline::{Grid, PathQuery, UVec2, crowd::*};

pub const TICK: Duration = Duration::from_micros(15_625);
const UNITS: usize = 10_000;
const TICKS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Walls {
    Stay,
    /// Each tick, one goes up on some unit's way and an older one comes down.
    Change,
}

fn measure(name: &str, mut grid: Grid, trips: &[[UVec2; 2]], body: Body, walls: Walls) -> Result<Vec<String>> {
    let mut crowd = Crowd::new(&grid);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut times = Vec::new();
    let mut built = Vec::new();
    let mut walkers = Vec::new();
    for &[start, goal] in trips {
        let walker = crowd.add(start.as_vec2(), Traits::new(8.0).with_body(body))?;
        crowd.send(walker, PathQuery::new(start, goal));
        walkers.push(walker);
    }
    let mut served = None;
    let mut unserved = walkers.clone();
    for tick in 1..=TICKS {
        let ahead = crowd.way_ahead(walkers[rng.usize(..walkers.len())]).nth(2).filter(|_| walls == Walls::Change);
        built.push(ahead);
        let cells = ahead.into_iter().chain(tick.checked_sub(64).and_then(|then| built[then]));
        let edits: Vec<_> = cells.map(|cell| (cell, toggled(&grid, cell))).collect();
        let (edited, seconds) = timed(|| grid.set_many(edits).map(|()| crowd.tick(&grid, TICK)));
        edited?;
        times.push(seconds * 1e3);
        crowd.take_notices();
        let is_planning =
            |&walker: &WalkerId| crowd.state(walker).is_some_and(|state| state.activity == Activity::Planning);
        // With walls that change, there is always some unit that plans again.
        unserved.retain(is_planning);
        served = served.or(unserved.is_empty().then_some(tick));
    }
    let figures = [0.5, 0.99, 1.0].map(|share| format!("{:.1}", quantile(&times, share)));
    Ok([name.into(), served.map_or("none".into(), |tick| tick.to_string())].into_iter().chain(figures).collect())
}

pub fn run(map: &Map) -> Result {
    let mut grid = map.grid.clone();
    grid.optimize();
    let origin = map.trips[map.trips.len() - 1][0];
    let mut cells: Vec<UVec2> =
        grid.iter().map(|(cell, _)| cell).filter(|&cell| grid.is_reachable(origin, cell)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut cells);
    let trips = &cells.as_chunks().0[..UNITS.min(cells.len() / 2)];
    let cases = [
        ("not solid", Body::Ghost, Walls::Stay),
        ("not solid, a wall painted every tick", Body::Ghost, Walls::Change),
        ("solid", Body::Solid, Walls::Stay),
    ];
    let bar = progress(cases.len() + 1);
    let mut rows = Vec::new();
    for (name, body, walls) in cases {
        rows.push(measure(&format!("{} on {}, {name}", trips.len(), map.name), grid.clone(), trips, body, walls)?);
        bar.inc(1);
    }
    let across = [[UVec2::ZERO, UVec2::splat(4092)]];
    rows.push(measure("1 across a 4096² maze, no tables built", maze(4096, 4)?, &across, Body::Ghost, Walls::Stay)?);
    bar.finish_and_clear();
    print_table(&["Units", "Tick when all have routes", "Median, ms", "99th percentile", "Worst"], &rows);
    Ok(())
}
