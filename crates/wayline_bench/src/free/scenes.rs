//! Where round bodies start, and where they are sent.

use crate::{Result, maps::Map};
use fastrand::Rng;
use std::{collections::HashSet, f32::consts::TAU};
use wayline::{Grid, Moves, Terrain, UVec2, Vec2};

pub const RADIUS: f32 = 0.35;
pub const SPEED: f32 = 4.0;
pub const ACCELERATION: f32 = 32.0;

#[derive(Clone, Copy)]
pub struct Traveller {
    pub start: Vec2,
    pub goal: Vec2,
    pub radius: f32,
    pub speed: f32,
}

pub struct Scene {
    pub name: String,
    pub grid: Grid,
    pub travellers: Vec<Traveller>,
}

fn ground(size: [u32; 2], is_wall: impl Fn(UVec2) -> bool) -> Result<Grid> {
    Ok(Grid::from_fn(size.into(), Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })?)
}

/// A company in ranks of `files`, which begins `distance` from the middle and marches to as far on the other side.
fn company(heading: Vec2, distance: f32, count: u32, files: u32, spacing: f32) -> impl Iterator<Item = [Vec2; 2]> {
    (0..count).map(move |number| {
        let rank = (number / files) as f32 - (count / files - 1) as f32 / 2.0;
        let file = (number % files) as f32 - (files - 1) as f32 / 2.0;
        let place = (heading * rank + heading.perp() * file) * spacing;
        [place - heading * distance, place + heading * distance]
    })
}

impl Scene {
    /// Ends are nudged a little, so that no method gains or loses by perfect symmetry.
    fn new(name: &str, grid: Grid, origin: Vec2, trips: impl Iterator<Item = [Vec2; 2]>) -> Self {
        let mut rng = Rng::with_seed(1);
        let travellers = trips.map(|ends| {
            let [start, goal] = ends.map(|end| origin + end + Vec2::new(rng.f32() - 0.5, rng.f32() - 0.5) / 5.0);
            Traveller { start, goal, radius: RADIUS, speed: SPEED }
        });
        Self { name: name.into(), travellers: travellers.collect(), grid }
    }

    fn round_middle(name: &str, grid: Grid, trips: impl Iterator<Item = [Vec2; 2]>) -> Self {
        let middle = (grid.size() - 1).as_vec2() / 2.0;
        Self::new(name, grid, middle, trips)
    }

    pub fn classics() -> Result<Vec<Self>> {
        let rim = (0..100).map(|number| Vec2::from_angle(TAU * number as f32 / 100.0) * 20.0);
        let four_ways = |distance, spacing| {
            [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
                .into_iter()
                .flat_map(move |way| company(way, distance, 50, 10, spacing))
        };
        let two_ways = |count, files| {
            [Vec2::X, Vec2::NEG_X].into_iter().flat_map(move |way| company(way, 10.5, count, files, 1.5))
        };
        let mut sizes = Self::round_middle("Sizes", ground([64, 64], |_| false)?, four_ways(24.0, 2.4));
        let mut rng = Rng::with_seed(2);
        for traveller in &mut sizes.travellers {
            traveller.radius = 0.25 * f32::from(1_u8 << rng.u8(..3));
            traveller.speed = 2.0 + rng.f32() * 4.0;
        }
        let door = ground([41, 20], |cell| cell.x == 20 && !(9..11).contains(&cell.y))?;
        let corridor = ground([32, 11], |cell| (11..21).contains(&cell.x) && cell.y != 5)?;
        Ok(vec![
            Self::round_middle("Circle", ground([48, 48], |_| false)?, rim.map(|at| [at, -at])),
            Self::round_middle("Cross", ground([64, 64], |_| false)?, four_ways(20.0, 1.5)),
            sizes,
            Self::round_middle("Door", door, two_ways(50, 10)),
            Self::round_middle("Corridor", corridor, two_ways(10, 5)),
        ])
    }

    /// The map's first trips, with a body for every 16 open cells but no more than a thousand.
    pub fn on(map: &Map) -> Self {
        let mut grid = map.grid.clone();
        grid.set_moves(Moves::Eight);
        let count = (grid.iter().filter(|(_, terrain)| !terrain.is_wall()).count() / 16).min(1000);
        let mut used = [HashSet::new(), HashSet::new()];
        let trips = map.trips.iter().filter(|[start, goal]| used[0].insert(*start) && used[1].insert(*goal));
        Self::new(&map.name, grid, Vec2::ZERO, trips.take(count).map(|ends| ends.map(|end| end.as_vec2())))
    }

    /// Ten thousand, on a field with pillars, each with a goal of its own anywhere on it.
    pub fn multitude() -> Result<Self> {
        let grid = ground([400, 400], |cell| (cell % 40).cmpge(UVec2::splat(36)).all())?;
        let mut cells: Vec<Vec2> =
            grid.iter().filter(|(_, terrain)| !terrain.is_wall()).map(|(cell, _)| cell.as_vec2()).collect();
        Rng::with_seed(3).shuffle(&mut cells);
        Ok(Self::new("Multitude", grid, Vec2::ZERO, cells.as_chunks().0.iter().copied().take(10_000)))
    }
}
