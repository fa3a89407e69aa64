//! Runs contenders over the same trips and edits.

use crate::{
    Result,
    contenders::{Contender, Flat},
    maps::{Map, Mode, random_cell, toggled},
    report::{quantile, timed},
};
use wayline::Grid;

const BATCHES: usize = 3;
const TRIPS: usize = 50;

#[derive(Clone, Default)]
pub struct Score {
    /// Seconds a search, in the median batch.
    pub time: f64,
    /// The cost of its routes, and of the first contender's on the same trips.
    pub cost: f64,
    pub best: f64,
    /// Searches that found nothing where the first contender found a route.
    pub missed: usize,
    pub expanded: u64,
    pub fell_back: usize,
    pub searches: usize,
}

impl Score {
    pub fn excess_percent(&self) -> f64 {
        (self.cost / self.best - 1.0) * 100.0
    }
}

/// The first contender must be exact. They take turns batch by batch, so that none finds its tables in the cache.
pub fn race(map: &Map, mut grid: Grid, mode: Mode, contenders: &mut [Box<dyn Contender>]) -> Result<Vec<Score>> {
    let mut scores = vec![Score::default(); contenders.len()];
    let mut times = vec![Vec::new(); contenders.len()];
    let mut rng = fastrand::Rng::with_seed(1);
    for batch in 0..BATCHES {
        let trips = map.sample(TRIPS, batch);
        let before = Flat::new(&grid);
        let mut edits = Vec::new();
        let mut best = Vec::new();
        for _ in &trips {
            let cell = Some(random_cell(&mut rng, grid.size()))
                .filter(|cell| mode == Mode::Edited && !trips.as_flattened().contains(cell));
            let edit = cell.map(|cell| (cell, toggled(&grid, cell)));
            grid.set_many(edit)?;
            edits.push(edit);
        }
        for (number, (contender, score)) in contenders.iter_mut().zip(&mut scores).enumerate() {
            let (answers, seconds) = timed(|| {
                let search = |(&[start, goal], edit): (&[_; 2], &Option<_>)| {
                    edit.iter().try_for_each(|&(cell, terrain)| contender.set(cell, terrain))?;
                    Ok((contender.find(start, goal), contender.stats()))
                };
                trips.iter().zip(&edits).map(search).collect::<Result<Vec<_>>>()
            });
            times[number].push(seconds / TRIPS as f64);
            for (at, (route, stats)) in answers?.into_iter().enumerate() {
                // Edits change no weight, so the grid from before them prices every route.
                let cost = route.map(|read| before.cost(trips[at][0], &read()));
                best.extend((number == 0).then_some(cost));
                match (cost, best[at]) {
                    (Some(cost), Some(best)) => (score.cost, score.best) = (score.cost + cost, score.best + best),
                    (cost, best) => score.missed += usize::from(cost.is_none() && best.is_some()),
                }
                score.expanded += stats.expanded;
                score.fell_back += usize::from(stats.fell_back);
                score.searches += 1;
            }
        }
    }
    Ok(scores.into_iter().zip(times).map(|(score, times)| Score { time: quantile(&times, 0.5), ..score }).collect())
}
