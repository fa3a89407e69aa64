//! A plain model of a map with links, kept in step with a grid.

use crate::reference::*;
use fastrand::Rng;
use std::collections::{BTreeMap, BinaryHeap};
use wayline::*;

#[derive(Clone, Copy)]
pub enum Flow {
    From,
    To,
}

pub struct Linked {
    pub map: Map,
    pub grid: Grid,
    /// Each link's hops: entry, exit and cost.
    hops: BTreeMap<u64, Vec<(UVec2, UVec2, f64)>>,
}

/// Every weight of the model is a kind of ground too, so that profiles can tell them apart.
pub fn kinded(weight: u8) -> Terrain {
    terrain(weight).with_kind(TerrainKind(weight))
}

impl Linked {
    /// Blocks of wall and of slow ground, and some single cells of each, over so many cells in a hundred.
    pub fn new(size: UVec2, moves: Moves, tiling: Tiling, cover: u32, heaviest: u8, rng: &mut Rng) -> Self {
        let mut map = Map { size, weights: vec![1; size.element_product() as usize], moves, tiling };
        for _ in 0..size.element_product() * cover / 2500 {
            let (corner, weight) = (map.cell(rng.usize(..)), if rng.bool() { 0 } else { rng.u8(1..=heaviest) });
            let block = rng.choice([UVec2::ONE, UVec2::new(1, 30), UVec2::new(30, 1), UVec2::new(7, 6)]).unwrap();
            let cells =
                (0..block.x * block.y).map(|at| (corner + UVec2::new(at % block.x, at / block.x)).min(size - 1));
            cells.for_each(|cell| map.set(cell, weight));
        }
        let grid = Grid::from_fn(size, moves, |cell| kinded(map.weight(cell.as_ivec2()))).unwrap().with_tiling(tiling);
        Self { map, grid, hops: BTreeMap::new() }
    }

    /// Builds or razes a few cells, or places or removes a link.
    pub fn edit(&mut self, heaviest: u8, links: u64, rng: &mut Rng) {
        let [from, to] = [(); 2].map(|()| self.map.cell(rng.usize(..)));
        if links == 0 || rng.u8(..4) > 0 {
            let (weight, side) = (rng.choice([0, 1, heaviest]).unwrap(), rng.u32(1..=3));
            let cells = (0..side * side).map(|at| (from + UVec2::new(at % side, at / side)).min(self.map.size - 1));
            self.grid.set_many(cells.clone().map(|cell| (cell, kinded(weight)))).unwrap();
            return cells.collect::<Vec<_>>().into_iter().for_each(|cell| self.map.set(cell, weight));
        }
        let (id, cost) = (rng.u64(..links), rng.choice([0, 1, 40]).unwrap());
        let (link, hops) = match rng.u8(..5) {
            0 => {
                self.grid.remove_fixture(FixtureId(id));
                self.hops.remove(&id);
                return;
            }
            1 | 2 => (Link::one_way(from, to), vec![(from, to, cost.into())]),
            _ => (Link::two_way(from, to), vec![(from, to, cost.into()), (to, from, cost.into())]),
        };
        self.grid.place_fixture(FixtureId(id), Fixture::Link(link.with_cost(cost))).unwrap();
        self.hops.insert(id, hops);
    }

    /// The cheapest cost between one cell and each, on `seen` with these links. It is infinite where there is no way.
    pub fn costs(&self, seen: &Map, flow: Flow, origin: UVec2) -> impl Fn(UVec2) -> f64 + use<> {
        let width = seen.size.x;
        let index = move |cell: UVec2| (cell.y * width + cell.x) as usize;
        let mut costs = vec![f64::INFINITY; seen.weights.len()];
        let mut open = BinaryHeap::from([std::cmp::Reverse((0, origin.to_array()))]);
        while let Some(std::cmp::Reverse((bits, cell))) = open.pop() {
            let (cost, cell) = (f64::from_bits(bits), UVec2::from(cell));
            if seen.weight(cell.as_ivec2()) == 0 || costs[index(cell)].is_finite() {
                continue;
            }
            costs[index(cell)] = cost;
            let is_new = |near: &IVec2| seen.weight(*near) > 0 && costs[index(near.as_uvec2())].is_infinite();
            let steps = Map::around(cell.as_ivec2()).filter(is_new).filter_map(|near| match flow {
                Flow::From => Some((near.as_uvec2(), seen.step_cost(cell.as_ivec2(), near)?)),
                Flow::To => Some((near.as_uvec2(), seen.step_cost(near, cell.as_ivec2())?)),
            });
            let hops = self.hops.values().flatten().filter_map(|&(from, to, toll)| match flow {
                Flow::From => (from == cell).then_some((to, toll)),
                Flow::To => (to == cell).then_some((from, toll)),
            });
            open.extend(
                steps.chain(hops).map(|(next, more)| std::cmp::Reverse(((cost + more).to_bits(), next.into()))),
            );
        }
        move |cell| costs[index(cell)]
    }

    /// Panics unless a search found a legal route of this cost, or none where the cost is infinite.
    #[track_caller]
    pub fn assert_cheapest(&self, seen: &Map, found: Result<Route, PathError>, expected: f64) {
        assert_eq!(found.is_ok(), expected.is_finite(), "{found:?} should cost {expected}");
        let Ok(route) = found else { return };
        let (cells, links): (Vec<UVec2>, Vec<_>) = (route.cells().collect(), route.links().collect());
        let cost = |pair: &[UVec2]| match links.contains(&(pair[0], pair[1])) {
            true => self.hops.values().flatten().filter(|hop| [hop.0, hop.1] == pair).map(|hop| hop.2).reduce(f64::min),
            false => seen.step_cost(pair[0].as_ivec2(), pair[1].as_ivec2()),
        };
        let walked: f64 = cells.windows(2).map(|pair| cost(pair).expect("an illegal step")).sum();
        assert!(close(route.cost(), expected) && close(walked, expected), "{route:?} should cost {expected}");
    }
}
