//! What a tick of fighting costs, beside a tick of marching.

use crate::{
    Result,
    armies::tick,
    report::{figure, print_table, timed},
};
use wayline::{Grid, Moves, PathQuery, Profile, Terrain, UVec2, Vec2, crowd::*};

/// Each army has so many files and ranks.
const FILES: u32 = 80;
const RANKS: u32 = 10;
const SPACING: f32 = 1.2;
/// The ticks in which the armies meet, and those that are timed.
const TICKS: [usize; 2] = [256, 768];
const TICKS_BETWEEN_LOOKS: usize = 16;
const SIGHT: f32 = 20.0;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Marching,
    Fighting,
}

fn muster(grid: &Grid, crowd: &mut Crowd) -> Result<Vec<WalkerId>> {
    let mut walkers = Vec::new();
    for (team, number) in [0, 1].into_iter().flat_map(|team| (0..FILES * RANKS).map(move |number| (team, number))) {
        let at =
            Vec2::new(10.0 + 18.0 * team as f32, 20.0) + UVec2::new(number / FILES, number % FILES).as_vec2() * SPACING;
        let walker = crowd.add(at, Traits::new(3.0).with_body(Body::Solid).with_team(Team(team)))?;
        crowd.set_steering(grid, walker, &Profile::default(), Some(Steering::new(WALKER_RADIUS)))?;
        walkers.push(walker);
    }
    Ok(walkers)
}

/// Each that is not in range takes the nearest enemy, as a game would have it. Nobody falls.
fn pick_foes(crowd: &mut Crowd, walkers: &[WalkerId], foes: &mut [Option<WalkerId>], now: usize) {
    let team_of = |walker: WalkerId| walker.index() / (FILES * RANKS) as usize;
    let seekers = walkers.iter().skip(now % TICKS_BETWEEN_LOOKS).step_by(TICKS_BETWEEN_LOOKS);
    let seekers = seekers.filter(|&&walker| crowd.state(walker).is_some_and(|state| !state.is_in_range));
    let nearest =
        |&walker| Some((walker, crowd.walkers_within(walker, SIGHT).find(|&other| team_of(other) != team_of(walker))?));
    for (walker, foe) in seekers.filter_map(nearest).collect::<Vec<_>>() {
        if foes[walker.index()].replace(foe) != Some(foe) {
            let attack = Order::follow(TargetId(foe.index() as u64), PathQuery::from_cell(UVec2::ZERO));
            crowd.order(walker, attack.within_reach(0.2).taking_turns());
        }
    }
}

fn place_foes(crowd: &mut Crowd, foes: &[Option<WalkerId>]) {
    for &foe in foes.iter().flatten() {
        if let Some(state) = crowd.state(foe) {
            let target = Target::new([state.cell]).with_body(state.position, WALKER_RADIUS).with_walker(foe);
            crowd.place_target(TargetId(foe.index() as u64), target);
        }
    }
}

/// The mean milliseconds of a tick, and how many strike at the end. The game's choice of foes is not timed.
fn measure(doing: Doing) -> Result<(f64, usize)> {
    let mut grid = Grid::from_fn(UVec2::new(160, 140), Moves::Eight, |_| Terrain::OPEN)?;
    let mut crowd = Crowd::new(&grid);
    let walkers = muster(&grid, &mut crowd)?;
    let (mut foes, mut total) = (vec![None; walkers.len()], 0.0);
    for (army, x) in walkers.chunks((FILES * RANKS) as usize).zip([120, 138]).filter(|_| doing == Doing::Marching) {
        let march = Order::go(PathQuery::new(UVec2::ZERO, (x, 67)));
        crowd.order_group(army.iter().copied(), march.in_formation(Formation::as_they_stand(), None));
    }
    for now in 0..TICKS[0] + TICKS[1] {
        if doing == Doing::Fighting {
            pick_foes(&mut crowd, &walkers, &mut foes, now);
        }

        let milliseconds = timed(|| place_foes(&mut crowd, &foes)).1 * 1e3 + tick(&mut crowd, &mut grid);
        total += if now >= TICKS[0] { milliseconds } else { 0.0 };
    }
    let striking = walkers.iter().filter(|&&walker| crowd.state(walker).is_some_and(|state| state.is_in_range));
    Ok((total / TICKS[1] as f64, striking.count()))
}

pub fn run() -> Result {
    let ((marching, _), (fighting, striking)) = (measure(Doing::Marching)?, measure(Doing::Fighting)?);
    let row = vec![figure(marching), figure(fighting), format!("{:.2}×", fighting / marching), striking.to_string()];
    print_table(&["Marching, ms a tick", "Fighting", "Ratio", "In reach at the end"], &[row]);
    Ok(())
}
