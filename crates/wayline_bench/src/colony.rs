//! What keys and areas cost in a colony that runs fast.

use crate::{
    Result,
    report::{figure, print_table, quantile, timed},
};
use fastrand::Rng;
use std::time::Duration;
use wayline::{crowd::*, *};

const SIDE: u32 = 250;
const FLOORS: u64 = 3;
/// From one wall to the next.
const PITCH: u32 = 13;
const DOORS_A_FLOOR: usize = 100;
const AREAS: u64 = 60;
const AREA_SIDE: u32 = 29;
/// Colonists have the key and an area each, and go anywhere. Animals have neither, and stay in their rooms.
const COLONISTS: usize = 200;
const ANIMALS: usize = 60;
const KEY: TerrainKind = TerrainKind(7);
const TICK: Duration = Duration::from_micros(15_625);
const TICKS_A_FRAME: usize = 15;
/// The frames in which the tables are built, and those that are timed.
const FRAMES: [usize; 2] = [100, 600];
const FRAMES_OPEN: usize = 6;
const ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Rules {
    Plain,
    KeysAndAreas,
}

fn is_doorway(cell: UVec2) -> bool {
    [UVec2::new(0, 6), UVec2::new(6, 0)].contains(&(cell % PITCH))
}

fn floor_cell(rng: &mut Rng) -> FloorCell {
    let mut along = || (rng.u32(..SIDE / PITCH) * PITCH + rng.u32(1..PITCH)) as i32;
    let cell = IVec2::new(along(), along());
    FloorCell::new(FloorId(rng.u64(..FLOORS)), cell)
}

struct Colony {
    floors: Vec<Grid>,
    atlas: Atlas,
    doors: Vec<FloorFixture>,
    /// Each open door, with the frame on which it closes.
    open: Vec<(FixtureId, usize)>,
}

impl Colony {
    fn new(rules: Rules, rng: &mut Rng) -> Result<Self> {
        let terrain = |cell: UVec2| {
            if (cell % PITCH).min_element() == 0 && !is_doorway(cell) { Terrain::WALL } else { Terrain::OPEN }
        };
        let mut floor = Grid::from_fn(UVec2::splat(SIDE), Moves::Eight, terrain)?;
        floor.set_tables(Tables::Off);
        let doorways: Vec<UVec2> = floor.iter().map(|(cell, _)| cell).filter(|&cell| is_doorway(cell)).collect();
        let mut colony = Self {
            floors: vec![floor; FLOORS as usize],
            atlas: Atlas::new(Moves::Eight, Tiling::Square),
            doors: Vec::new(),
            open: Vec::new(),
        };
        colony.follow();
        let lock = if rules == Rules::Plain { Lock::None } else { Lock::WhileClosed(KEY) };
        let mut others = Vec::new();
        for origin in (0..FLOORS).map(|floor| FloorCell::new(FloorId(floor), IVec2::ZERO)) {
            for &cell in rng.choose_multiple(&doorways, DOORS_A_FLOOR) {
                colony.doors.push(FloorFixture::new(origin, Fixture::ClosedDoor(vec![cell], None)));
                others.push(FloorFixture::new(origin, Fixture::Doorway(vec![cell], lock)));
            }
            for foot in
                [(30, 30), (220, 30), (125, 125), (30, 220), (220, 220)].into_iter().filter(|_| origin.floor.0 > 0)
            {
                let [below, above] =
                    [1, 0].map(|down| FloorCell::new(FloorId(origin.floor.0 - down), IVec2::from(foot)));
                others.push(FloorFixture::two_way(below, above, 4));
            }
        }
        let square = || (0..AREA_SIDE * AREA_SIDE).map(|at| UVec2::new(at % AREA_SIDE, at / AREA_SIDE)).collect();
        let areas: Vec<_> =
            (0..AREAS).map(|area| FloorFixture::new(floor_cell(rng), Fixture::Area(square(), AreaId(area)))).collect();
        others.extend(areas.into_iter().filter(|_| rules == Rules::KeysAndAreas));
        let all = colony.doors.iter().cloned().chain(others).map(Some);
        colony
            .atlas
            .set_fixtures((0..).map(FixtureId).zip(all))
            .pop()
            .map_or(Ok(colony), |(_, error)| Err(error.into()))
    }

    fn follow(&mut self) {
        _ = self.atlas.follow(
            (0..).zip(&self.floors).map(|(at, grid)| (ChunkId(at), FloorCell::new(FloorId(at), IVec2::ZERO), grid)),
        );
    }

    /// Builds or razes a wall, and closes the doors whose time it is.
    fn edit(&mut self, frame: usize, rng: &mut Rng) -> Result {
        let FloorCell { floor, cell, .. } = floor_cell(rng);
        let (grid, cell) = (&mut self.floors[floor.0 as usize], cell.as_uvec2() / PITCH * PITCH + 3);
        grid.set(cell, if grid.get(cell) == Some(Terrain::OPEN) { Terrain::WALL } else { Terrain::OPEN })?;
        self.follow();
        let due = self.open.extract_if(.., |&mut (_, closes)| closes <= frame);
        _ = self.atlas.set_fixtures(due.map(|(id, _)| (id, Some(self.doors[id.0 as usize].clone()))));
        Ok(())
    }

    fn tick(&mut self, crowd: &mut Crowd, frame: usize) {
        crowd.set_entries(Entries::Untold);
        crowd.begin_tick(self.atlas.grid(), TICK);
        crowd.plan_and_optimize(self.atlas.grid_mut(), crowd.planning_budget(PLANNING_BUDGET, PEAK_PLANNING_BUDGET));
        while crowd.has_time_left() {
            crowd.decide(self.atlas.grid());
            crowd.advance(self.atlas.grid());
        }
        for (_, notice) in crowd.take_notices() {
            if let Notice::AtDoor(door) = notice
                && let Some((_, id)) = self.atlas.fixture_source(door)
            {
                _ = self.atlas.set_fixtures([(id, None)]);
                self.open.push((id, frame + FRAMES_OPEN));
            }
        }
    }
}

/// The milliseconds of each frame.
fn measure(rules: Rules) -> Result<Vec<f64>> {
    let rng = &mut Rng::with_seed(1);
    let mut colony = Colony::new(rules, rng)?;
    let (mut crowd, mut walkers, mut times) = (Crowd::new(colony.atlas.grid()), Vec::new(), Vec::new());
    for number in 0..COLONISTS + ANIMALS {
        let home = floor_cell(rng);
        let walker = crowd
            .add(colony.atlas.cell(home).unwrap_or_default().as_vec2(), Traits::new(4.0).with_body(Body::Solid))?;
        if number < COLONISTS && rules == Rules::KeysAndAreas {
            let profile = Profile::default().with_key(KEY).keeping_out_of(AreaId(number as u64 % AREAS));
            crowd.set_steering(colony.atlas.grid(), walker, &profile, None)?;
        }
        walkers.push((walker, home));
    }
    for frame in 0..FRAMES[0] + FRAMES[1] {
        let (edited, seconds) = timed(|| {
            for (number, &(walker, home)) in walkers.iter().enumerate().skip(frame % 8).step_by(8) {
                let far = floor_cell(rng);
                let near =
                    FloorCell::new(home.floor, home.cell / PITCH as i32 * PITCH as i32 + far.cell % PITCH as i32);
                if crowd.state(walker).is_some_and(|state| state.activity == Activity::Idle) {
                    crowd.send(walker, colony.atlas.query(home, &[if number < COLONISTS { far } else { near }]));
                }
            }
            (0..TICKS_A_FRAME).for_each(|_| colony.tick(&mut crowd, frame));
            colony.edit(frame, rng)
        });
        edited?;
        times.extend((frame >= FRAMES[0]).then_some(seconds * 1e3));
    }
    Ok(times)
}

pub fn run() -> Result {
    let (mut plain, mut ruled) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        plain.extend(measure(Rules::Plain)?);
        ruled.extend(measure(Rules::KeysAndAreas)?);
    }
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    let row = |name: &str, times: &[f64]| {
        vec![
            name.to_owned(),
            figure(mean(times)),
            figure(quantile(times, 0.99)),
            format!("{:.2}×", mean(times) / mean(&plain)),
        ]
    };
    print_table(
        &["Colony", "ms a frame", "99th percentile", "Ratio"],
        &[row("Plain doors", &plain), row("Keys and areas", &ruled)],
    );
    Ok(())
}
