//! Runs contenders over the same trips and edits.

use crate::{
    Result,
    contenders::{Answer, Contender, Flat},
    maps::Map,
    report::{quantile, timed},
};
use wayline::{Terrain, UVec2};
use wayline_bench::kinds::{Kind, World};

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

/// Edits, and then a search from a start to the nearest of some goals.
struct Job {
    edits: Vec<(UVec2, Terrain)>,
    trip: Option<(UVec2, Vec<UVec2>)>,
}

/// The first contender must be exact. They take turns batch by batch, so that none finds its tables in the cache.
pub fn race(map: &Map, world: World, kind: Kind, contenders: &mut [Box<dyn Contender>]) -> Result<Vec<Score>> {
    let mut scores = vec![Score::default(); contenders.len()];
    let mut times = vec![Vec::new(); contenders.len()];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut before = Flat::new(&world);
    let mut grid = world.grid;
    for batch in 0..BATCHES {
        let mut jobs = Vec::new();
        for [start, goal] in map.sample(TRIPS, batch) {
            let edits = kind.edits(&grid, &mut rng);
            grid.set_many(edits.iter().copied())?;
            let goals = kind.goals(&grid, goal, &mut rng);
            // A goal that is cut off costs a plain search the whole map, which would only flatter the others.
            let trip = goals.iter().any(|&goal| grid.is_reachable(start, goal)).then_some((start, goals));
            jobs.push(Job { edits, trip });
        }
        let mut best = Vec::new();
        for (number, (contender, score)) in contenders.iter_mut().zip(&mut scores).enumerate() {
            let (answers, seconds) = timed(|| {
                let search = |Job { edits, trip }: &Job| {
                    if !edits.is_empty() {
                        contender.set(edits)?;
                    }
                    Ok((trip.as_ref().and_then(|(start, goals)| contender.find(*start, goals)), contender.stats()))
                };
                jobs.iter().map(search).collect::<Result<Vec<_>>>()
            });
            times[number].push(seconds / TRIPS as f64);
            let mut flat = before.clone();
            for (at, ((answer, stats), Job { edits, trip })) in answers?.into_iter().zip(&jobs).enumerate() {
                flat.set(edits);
                let cost = answer.zip(trip.as_ref()).map(|(answer, (start, _))| match answer {
                    Answer::Cost(cost) => cost,
                    Answer::Points(read) => flat.cost(*start, &read()),
                });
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
        jobs.iter().for_each(|job| before.set(&job.edits));
    }
    Ok(scores.into_iter().zip(times).map(|(score, times)| Score { time: quantile(&times, 0.5), ..score }).collect())
}
