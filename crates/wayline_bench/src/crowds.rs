//! Solid units with a goal each.

use crate::{
    Result,
    maps::Map,
    report::{print_table, progress},
    ticks::TICK,
};
use std::collections::{HashMap, HashSet};
use wayline::{PathQuery, Pathfinder, crowd::*};

const SPEED: f32 = 16.0;

pub fn run(maps: &[Map], units: usize) -> Result {
    let mut rows = Vec::new();
    for map in progress(maps.len()).wrap_iter(maps.iter()) {
        let mut grid = map.grid.clone();
        let mut finder = Pathfinder::default();
        let mut used = [HashSet::new(), HashSet::new()];
        grid.optimize();
        let mut crowd = Crowd::new(&grid);
        let mut under_way = HashMap::new();
        let mut alone = 0.0;
        for &[start, goal] in
            map.trips.iter().filter(|[start, goal]| used[0].insert(*start) && used[1].insert(*goal)).take(units)
        {
            let walker = crowd.add(start.as_vec2(), Traits::new(SPEED).with_body(Body::Solid))?;
            alone += finder.find(&grid, &PathQuery::new(start, goal))?.cost() / f64::from(SPEED);
            crowd.send(walker, PathQuery::new(start, goal));
            under_way.insert(walker, goal);
        }
        let count = under_way.len();
        let mut now = 0.0;
        let mut taken = 0.0;
        let mut arrived = 0;
        while !under_way.is_empty() {
            crowd.tick(&grid, TICK);
            now += TICK.as_secs_f64();
            for (walker, notice) in crowd.take_notices() {
                if matches!(notice, Notice::Arrived(..) | Notice::Failed(_)) {
                    let goal = under_way.remove(&walker);
                    arrived += usize::from(matches!(notice, Notice::Arrived(cell, _) if Some(cell) == goal));
                    taken += now;
                }
            }
        }
        rows.push(vec![map.name.clone(), count.to_string(), arrived.to_string(), format!("{:.2}×", taken / alone)]);
    }
    print_table(&["Map", "Units", "Arrived", "Trip time against a lone unit's"], &rows);
    Ok(())
}
