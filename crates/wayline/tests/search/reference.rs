//! A plain model of a map, and random ones.

use proptest::{prelude::*, test_runner::RngSeed};
use std::collections::HashMap;
use wayline::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 + b * 3e-6
}

pub fn terrain(weight: u8) -> Terrain {
    if weight == 0 { Terrain::WALL } else { Terrain::weighted(weight) }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub size: UVec2,
    /// Zero for a wall.
    pub weights: Vec<u8>,
    pub moves: Moves,
    pub tiling: Tiling,
}

impl Map {
    /// 200 cells a side, with so many in a hundred of them walls, and some long walls too.
    pub fn large(moves: Moves, walls: u8, heaviest: u8, rng: &mut fastrand::Rng) -> Self {
        let size = UVec2::splat(200);
        let weights = (0..size.x * size.y).map(|_| if rng.u8(..100) < walls { 0 } else { rng.u8(1..=heaviest) });
        let mut map = Self { size, weights: weights.collect(), moves, tiling: Tiling::Square };
        for along in [UVec2::X, UVec2::Y].repeat(6) {
            let start = map.cell(rng.usize(..));
            (0..rng.u32(20..120)).for_each(|at| map.set((start + along * at).min(size - 1), 0));
        }
        map
    }

    pub fn open_cell(&self, rng: &mut fastrand::Rng) -> UVec2 {
        std::iter::repeat_with(|| self.cell(rng.usize(..))).find(|cell| self.weight(cell.as_ivec2()) > 0).unwrap()
    }

    pub fn grid(&self) -> Grid {
        Grid::from_fn(self.size, self.moves, |cell| terrain(self.weight(cell.as_ivec2())))
            .unwrap()
            .with_tiling(self.tiling)
    }

    pub fn weight(&self, cell: IVec2) -> u8 {
        if cell.as_uvec2().cmplt(self.size).all() {
            self.weights[(cell.y * self.size.x as i32 + cell.x) as usize]
        } else {
            0
        }
    }

    pub fn set(&mut self, cell: UVec2, weight: u8) {
        self.weights[(cell.y * self.size.x + cell.x) as usize] = weight;
    }

    pub fn cell(&self, number: usize) -> UVec2 {
        let number = (number % self.weights.len()) as u32;
        UVec2::new(number % self.size.x, number / self.size.x)
    }

    /// The centre of a cell on a plane where neighbours across a side are 1 apart.
    pub fn centre(&self, cell: IVec2) -> [f64; 2] {
        let (x, y, row) = (f64::from(cell.x), f64::from(cell.y), 0.75_f64.sqrt());
        let half = |coordinate: i32| f64::from(coordinate & 1) / 2.0;
        match self.tiling {
            Tiling::Staggered => [x, x + y],
            Tiling::HexAxial => [x + y / 2.0, y * row],
            Tiling::HexRowOdd => [x + half(cell.y), y * row],
            Tiling::HexRowEven => [x - half(cell.y), y * row],
            Tiling::HexColumnOdd => [x * row, y + half(cell.x)],
            Tiling::HexColumnEven => [x * row, y - half(cell.x)],
            _ => [x, y],
        }
    }

    pub fn span(&self, a: IVec2, b: IVec2) -> f64 {
        let (a, b) = (self.centre(a), self.centre(b));
        (a[0] - b[0]).hypot(a[1] - b[1])
    }

    pub fn around(cell: IVec2) -> impl Iterator<Item = IVec2> {
        (0..15).map(move |at| cell + IVec2::new(at % 3 - 1, at / 3 - 2))
    }

    pub fn step_cost(&self, from: IVec2, to: IVec2) -> Option<f64> {
        let (span, is_side) = (self.span(from, to), |a, b| close(self.span(a, b), 1.0));
        let open_sides =
            || Self::around(from).filter(|&by| is_side(from, by) && is_side(by, to) && self.weight(by) > 0).count();
        let is_legal = match self.moves {
            _ if self.weight(from) == 0 || self.weight(to) == 0 => false,
            _ if is_side(from, to) => true,
            _ if !close(span, std::f64::consts::SQRT_2) => false,
            Moves::Eight => open_sides() == 2,
            Moves::EightCutting(Corners::One) => open_sides() >= 1,
            Moves::EightCutting(Corners::Both) => true,
            _ => false,
        };
        is_legal.then(|| span * f64::from(self.weight(to)))
    }

    /// The cheapest cost to every cell in reach, where a step costs what `price` makes of its true cost.
    pub fn costs_by(&self, start: UVec2, price: impl Fn(UVec2, f64) -> Option<f64>) -> HashMap<UVec2, f64> {
        let (mut done, mut open) = (HashMap::new(), std::collections::BTreeSet::from([(0, start.to_array())]));
        while let Some((bits, cell)) = open.pop_first() {
            let (cost, cell) = (f64::from_bits(bits), UVec2::from(cell));
            if self.weight(cell.as_ivec2()) > 0 && !done.contains_key(&cell) {
                done.insert(cell, cost);
                for next in Self::around(cell.as_ivec2()).filter(|next| !done.contains_key(&next.as_uvec2())) {
                    let step = self.step_cost(cell.as_ivec2(), next).and_then(|step| price(next.as_uvec2(), step));
                    open.extend(step.map(|step| ((cost + step).to_bits(), next.as_uvec2().to_array())));
                }
            }
        }
        done
    }

    pub fn costs(&self, start: UVec2) -> HashMap<UVec2, f64> {
        self.costs_by(start, |_, cost| Some(cost))
    }

    /// Panics unless the route is made of legal steps, and costs and turns as it says.
    pub fn check(&self, route: &Route, start: UVec2) {
        let cells: Vec<IVec2> = route.cells().map(|cell| cell.as_ivec2()).collect();
        let cost: Option<f64> = cells.windows(2).map(|pair| self.step_cost(pair[0], pair[1])).sum();
        assert!(cost.is_some_and(|cost| close(route.cost(), cost)), "{route:?} really costs {cost:?}");
        assert_eq!(cells[0], start.as_ivec2());
        let is_turn =
            |at: &&[IVec2]| !close(self.span(at[0], at[2]), self.span(at[0], at[1]) + self.span(at[1], at[2]));
        let turns = cells.windows(3).filter(is_turn).map(|at| at[1]).chain(cells.last().copied());
        assert_eq!(route.waypoints(), turns.map(|cell| cell.as_uvec2()).collect::<Vec<_>>());
    }
}

/// Maps of every kind, with single walls, blocks or both, and sometimes weights.
pub fn maps() -> impl Strategy<Value = Map> {
    use Tiling::*;
    let cutting = [Moves::EightCutting(Corners::One), Moves::EightCutting(Corners::Both)];
    let moves = prop::sample::select([[Moves::Four, Moves::Eight], [Moves::Four, Moves::Eight], cutting].concat());
    let others = vec![Staggered, HexAxial, HexRowOdd, HexRowEven, HexColumnOdd, HexColumnEven];
    let tiling = prop_oneof![3 => Just(Square), 1 => prop::sample::select(others)];
    (1..40_u32, 1..40_u32, moves, tiling, any::<u64>()).prop_map(|(width, height, moves, tiling, seed)| {
        let (mut rng, size) = (fastrand::Rng::with_seed(seed), UVec2::new(width, height));
        let (walls, heaviest, base) =
            (rng.choice([0, 5, 20, 35]).unwrap(), rng.choice([1, 1, 5, 255]).unwrap(), rng.u8(1..=2));
        let weights = (0..width * height).map(|_| if rng.u8(..100) < walls { 0 } else { base }).collect();
        let mut map = Map { size, weights, moves, tiling };
        for _ in 0..rng.u32(..12) {
            let (corner, block) = (map.cell(rng.usize(..)), UVec2::new(rng.u32(1..9), rng.u32(1..9)));
            let weight = if heaviest == 1 || rng.bool() { 0 } else { rng.u8(1..=heaviest) };
            (0..block.x * block.y)
                .for_each(|at| map.set((corner + UVec2::new(at % block.x, at / block.x)).min(size - 1), weight));
        }
        map
    })
}
