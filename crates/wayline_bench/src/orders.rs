//! What formations and attacks cost, beside a plain move of the same group.

use crate::{
    Result,
    armies::{Way, tick, town},
    report::{figure, print_table, progress, quantile, timed},
};
use fastrand::Rng;
use wayline::{Grid, MoveRange, PathQuery, Profile, UVec2, Vec2, crowd::*};

const UNITS: usize = 200;
const SIDE: u32 = 192;
const MOST_TICKS: usize = 64 * 600;
/// All end within so many cells of the goal.
const GATHERING: f32 = 20.0;
const TOWNS: u64 = 5;
const ENEMY: TargetId = TargetId(0);

fn orders(goal: UVec2) -> [(&'static str, Order); 5] {
    let (go, to) = (Order::go(PathQuery::new(goal, goal)), PathQuery::from_cell(goal));
    [
        ("Plain move", go.clone()),
        ("Box", go.clone().in_formation(Formation::square(), None)),
        ("Box, keeping pace", go.in_formation(Formation::square().keeping_pace(), None)),
        ("Ranged attack", Order::catch(ENEMY, to.clone().at_least(4.0).within(12.0).in_sight()).taking_turns()),
        ("Melee attack", Order::catch(ENEMY, to.within(1.5)).taking_turns()),
    ]
}

/// The open cells nearest a point of the main streets, from the nearest on.
fn cells_near(grid: &Grid, point: UVec2) -> Result<Vec<UVec2>> {
    for start in (0..SIDE / 4).map(|step| point + step) {
        let range = MoveRange::new(grid, &PathQuery::from_cell(start), 40.0);
        let mut cells: Vec<_> = range.iter().flat_map(MoveRange::cells).collect();
        cells.sort_by(|a, b| a.1.total_cmp(&b.1));
        if cells.len() > 5 * UNITS {
            return Ok(cells.into_iter().map(|(cell, _)| cell).collect());
        }
    }
    Err("the town has no room".into())
}

/// Milliseconds until all rest near the goal, and for the slowest tick, for each order.
fn measure(seed: u64, way: Way) -> Result<Vec<[f64; 2]>> {
    let mut grid = town(SIDE, &mut Rng::with_seed(seed))?;
    let (camp, goal) = (cells_near(&grid, UVec2::splat(50))?, cells_near(&grid, UVec2::splat(130))?[0]);
    let run = |(name, order)| {
        let mut crowd = Crowd::new(&grid);
        let mut walkers = Vec::new();
        for cell in &camp[..UNITS] {
            let walker = crowd.add(cell.as_vec2(), Traits::new(4.0).with_body(Body::Solid))?;
            crowd.set_steering(
                &grid,
                walker,
                &Profile::default(),
                (way == Way::Steering).then(|| Steering::new(0.35)),
            )?;
            walkers.push(walker);
        }
        tick(&mut crowd, &mut grid);
        crowd.place_target(ENEMY, Target::new([goal]));
        let ((), giving) = timed(|| crowd.order_group(walkers.iter().copied(), order));
        let mut times = vec![giving * 1e3 + tick(&mut crowd, &mut grid)];
        let rests_there =
            |state: WalkerState| state.velocity == Vec2::ZERO && state.position.distance(goal.as_vec2()) < GATHERING;
        while !walkers.iter().all(|&walker| crowd.state(walker).is_some_and(rests_there)) {
            if times.len() == MOST_TICKS {
                return Err(format!("{name}, {way:?}: some units did not get there").into());
            }
            times.push(tick(&mut crowd, &mut grid));
        }
        Ok([times.iter().sum(), quantile(&times, 1.0)])
    };
    orders(goal).into_iter().map(run).collect()
}

pub fn run() -> Result {
    let mut rows = Vec::new();
    for way in progress(2).wrap_iter([Way::Solid, Way::Steering].into_iter()) {
        let towns = (1..=TOWNS).map(|seed| measure(seed, way)).collect::<Result<Vec<_>>>()?;
        let median = |value: &dyn Fn(&[[f64; 2]]) -> f64| {
            quantile(&towns.iter().map(|town| value(town)).collect::<Vec<_>>(), 0.5)
        };
        for (at, (name, _)) in orders(UVec2::ZERO).into_iter().enumerate() {
            let [all, slowest] = [0, 1].map(|column| figure(median(&|town| town[at][column])));
            let ratio = median(&|town| town[at][0] / town[0][0]);
            rows.push(vec![format!("{name}, {way:?}"), all, format!("{ratio:.2}×"), slowest]);
        }
    }
    print_table(&["Order", "In all, ms", "Against a plain move", "Slowest tick, ms"], &rows);
    Ok(())
}
