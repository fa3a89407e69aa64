//! Routes over floors, chunks, edges, laid costs and fog, against the model, while all of those change.

use crate::{reference::*, world_model::*};
use fastrand::Rng;
use proptest::prelude::*;
use std::collections::BTreeMap;
use wayline::*;

struct Chunk {
    corner: At,
    grid: Grid,
}

/// The same world twice: as chunks, and as the model.
struct Twin {
    world: World,
    chunks: BTreeMap<u64, Chunk>,
    size: UVec2,
    rng: Rng,
}

fn floor_cell((floor, cell): At) -> FloorCell {
    FloorCell::new(FloorId(floor), cell)
}

impl Twin {
    fn new(shape: Map, size: UVec2, seed: u64) -> Self {
        let world = World { shape, cells: Default::default(), links: Vec::new() };
        Self { world, chunks: BTreeMap::new(), size, rng: Rng::with_seed(seed) }
    }

    fn load(&mut self, id: u64, corner: At) {
        let (walls, heaviest) = (self.rng.choice([0, 0, 4, 20]).unwrap(), self.rng.choice([1, 1, 1, 4]).unwrap());
        let grid = Grid::from_fn(self.size, self.world.shape.moves, |cell| {
            let weight = if self.rng.u8(..100) < walls { 0 } else { self.rng.u8(1..=heaviest) };
            self.world.cells.insert((corner.0, corner.1 + cell.as_ivec2()), ModelCell { weight, ..Default::default() });
            terrain(weight)
        });
        self.chunks.insert(id, Chunk { corner, grid: grid.unwrap().with_tiling(self.world.shape.tiling) });
        (0..self.rng.u32(..self.size.element_product() / 16 + 2)).for_each(|_| self.build_fence(id));
        if self.rng.u8(..3) == 0 {
            self.chunks.get_mut(&id).unwrap().grid.set_fog(OVERLAY, Some(Terrain::OPEN)).unwrap();
            for at in self.cells_of(id) {
                let cell = self.world.cells.get_mut(&at).unwrap();
                (cell.belief, cell.is_unexplored) = (Some((1, Default::default())), true);
            }
        }
    }

    fn unload(&mut self, id: u64) {
        self.cells_of(id).iter().for_each(|at| _ = self.world.cells.remove(at));
        self.chunks.remove(&id);
    }

    fn cells_of(&self, id: u64) -> Vec<At> {
        let Chunk { corner, grid } = &self.chunks[&id];
        grid.iter().map(|(cell, _)| (corner.0, corner.1 + cell.as_ivec2())).collect()
    }

    fn any_cell(&mut self, id: u64) -> (At, UVec2) {
        let (corner, own) =
            (self.chunks[&id].corner, UVec2::new(self.rng.u32(..self.size.x), self.rng.u32(..self.size.y)));
        ((corner.0, corner.1 + own.as_ivec2()), own)
    }

    fn anywhere(&mut self) -> At {
        let id = *self.rng.choice(self.chunks.keys()).unwrap();
        self.any_cell(id).0
    }

    /// Some edges of one sort in a row.
    fn build_fence(&mut self, id: u64) {
        let edge =
            self.rng.choice([Edge::Wall, Edge::Wall, Edge::Wall, Edge::Open, Edge::OneWay, Edge::OneWayBack]).unwrap();
        let (((floor, mut from), _), side) = (self.any_cell(id), self.rng.usize(..));
        let (along, corner) = (self.rng.choice([IVec2::X, IVec2::Y, IVec2::ONE]).unwrap(), self.chunks[&id].corner.1);
        let is_own = |cell: IVec2| (cell - corner).as_uvec2().cmplt(self.size).all();
        for _ in 0..self.rng.u8(1..9) {
            let sides = self.world.sides(from);
            let to = sides[side % sides.len()];
            if is_own(from) {
                let grid = &mut self.chunks.get_mut(&id).unwrap().grid;
                grid.set_edge((from - corner).as_uvec2(), (to - corner).as_uvec2(), edge).unwrap();
                for cell in [from, to].into_iter().filter(|&cell| is_own(cell)) {
                    let barred = &mut self.world.cells.get_mut(&(floor, cell)).unwrap().barred;
                    barred.retain(|&step| step != (from, to) && step != (to, from));
                    barred.extend(matches!(edge, Edge::Wall | Edge::OneWayBack).then_some((from, to)));
                    barred.extend(matches!(edge, Edge::Wall | Edge::OneWay).then_some((to, from)));
                }
            }
            from += along;
        }
    }

    fn edit(&mut self) {
        let id = *self.rng.choice(self.chunks.keys()).unwrap();
        let ((at, own), choice, amount) =
            (self.any_cell(id), self.rng.u8(..6), self.rng.choice([0, 1, 1, 3, 255]).unwrap());
        let (grid, cell) = (&mut self.chunks.get_mut(&id).unwrap().grid, self.world.cells.get_mut(&at).unwrap());
        match choice {
            0 | 1 => self.build_fence(id),
            2 => {
                grid.set(own, terrain(amount)).unwrap();
                cell.weight = amount;
            }
            3 => {
                grid.lay_costs(OVERLAY, [(own, amount)]).unwrap();
                cell.cost = amount;
            }
            _ => (0..12).for_each(|_| self.reveal(id)),
        }
    }

    fn reveal(&mut self, id: u64) {
        let (at, own) = self.any_cell(id);
        self.chunks.get_mut(&id).unwrap().grid.reveal(OVERLAY, [own]);
        let cell = self.world.cells.get_mut(&at).unwrap();
        cell.is_unexplored = false;
        cell.belief = cell.belief.take().map(|_| (cell.weight, cell.barred.clone()));
    }

    fn any_sort(&mut self) -> Sort {
        let sort = self.rng.choice(Sort::ALL).unwrap();
        if sort.is_giant() && self.world.shape.tiling != Tiling::Square { Sort::Walker } else { sort }
    }

    /// `place` and `name` translate to the grid's cells and back.
    fn assert_exact(&mut self, grid: &Grid, place: impl Fn(At) -> UVec2, name: impl Fn(UVec2) -> At) {
        let (sort, start, mut finder) = (self.any_sort(), self.anywhere(), Pathfinder::default());
        let (costs, profile) = (self.world.costs(sort, start), sort.profile());
        let check = |world: &World, route: Option<Route>, goals: &[At]| {
            let expected = goals.iter().filter_map(|goal| costs.get(goal).copied()).reduce(f64::min);
            let found = route.as_ref().map(Route::cost);
            let is_right = found.zip(expected).map_or(found == expected, |(found, expected)| close(found, expected));
            assert!(is_right, "{sort:?} from {start:?} to {goals:?}: {route:?} should cost {expected:?}");
            if let Some(route) = route {
                let cells: Vec<At> = route.cells().map(&name).collect();
                assert!(world.price(sort, &cells).is_some_and(|price| close(price, route.cost())), "{route:?}");
                assert!(
                    route
                        .links()
                        .all(|(from, to)| world.links.iter().any(|link| (link.0, link.1) == (name(from), name(to))))
                );
            }
        };
        for count in [1, 1, 1, 1, 1, 3] {
            let goals: Vec<At> = (0..count).map(|_| self.anywhere()).collect();
            let query = PathQuery::to_any(place(start), goals.iter().map(|&goal| place(goal))).with_profile(&profile);
            check(&self.world, finder.find(grid, &query).ok(), &goals);
        }
        let goal = self.anywhere();
        let field = FlowField::for_profile(grid, &profile, [place(goal)]);
        check(&self.world, field.ok().and_then(|field| field.route(place(start))), &[goal]);
        let range = MoveRange::new(grid, &PathQuery::from_cell(place(start)).with_profile(&profile), 1e9);
        check(&self.world, range.ok().and_then(|range| range.route(place(goal))), &[goal]);
    }
}

fn tend(grid: &mut Grid, shape: &Map, rng: &mut Rng) {
    let sorts = Sort::ALL.into_iter().filter(|sort| !sort.is_giant() || shape.tiling == Tiling::Square);
    sorts.for_each(|sort| grid.keep_tables_for(&sort.profile()).unwrap());
    match rng.u8(..12) {
        0 => grid.set_tables(Tables::Off),
        1..=3 => grid.set_tables(Tables::On),
        4..=9 => grid.optimize(),
        _ => grid.optimize_within(&mut Work(rng.u64(..6000))),
    }
}

fn one_grid(shape: Map, size: UVec2, seed: u64, rounds: usize) {
    let mut twin = Twin::new(shape, size, seed);
    twin.load(0, (0, IVec2::ZERO));
    for _ in 0..rounds {
        tend(&mut twin.chunks.get_mut(&0).unwrap().grid, &twin.world.shape, &mut twin.rng);
        (0..twin.rng.u8(..6)).for_each(|_| twin.edit());
        // The grid itself is asked, since a copy would not have followed the edits.
        let grid = std::mem::replace(
            &mut twin.chunks.get_mut(&0).unwrap().grid,
            Grid::from_picture(".", Moves::Four).unwrap(),
        );
        twin.assert_exact(&grid, |at| at.1.as_uvec2(), |cell| (0, cell.as_ivec2()));
        twin.chunks.get_mut(&0).unwrap().grid = grid;
    }
}

fn cases(usual: u32) -> ProptestConfig {
    seeded(std::env::var("SEEDS").map_or(usual, |seeds| seeds.parse().unwrap()))
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn routes_over_edges_costs_and_fog_stay_cheapest(shape in maps(), seed: u64) {
        let size = shape.size.min(UVec2::splat(24));
        one_grid(shape, size, seed, 8);
    }

    #[test]
    fn so_do_those_that_cross_the_seams_of_the_tables(shape in maps(), seed: u64) {
        one_grid(shape, if seed % 2 == 0 { UVec2::new(70, 6) } else { UVec2::new(6, 70) }, seed, 6);
    }

    #[test]
    fn routes_over_floors_and_chunks_stay_cheapest(shape in maps(), seed: u64) {
        let mut atlas = Atlas::new(shape.moves, shape.tiling);
        let mut twin = Twin::new(shape, UVec2::new(8, 6), seed);
        for round in 0..8 {
            for _ in 0..if round == 0 { 16 } else { twin.rng.u8(..4) } {
                // Two floors, and a far island on the first.
                let id = twin.rng.u64(..18);
                let island = if id / 6 == 2 { IVec2::new(-90_000, 700) } else { IVec2::ZERO };
                let corner = (id / 6 % 2, island + IVec2::new(id as i32 % 3 - 2, id as i32 / 3 % 2 - 1) * IVec2::new(8, 6));
                if !twin.chunks.contains_key(&id) {
                    twin.load(id, corner);
                } else if round > 0 && twin.chunks.len() > 1 {
                    twin.unload(id);
                }
            }
            (0..twin.rng.u8(..6)).for_each(|_| twin.edit());
            let (from, to, cost) = (twin.anywhere(), twin.anywhere(), twin.rng.u16(..9));
            twin.world.links.extend([(from, to, cost), (to, from, cost)]);
            let link = FloorFixture::two_way(floor_cell(from), floor_cell(to), cost);
            prop_assert_eq!(atlas.set_fixtures([(FixtureId(round), Some(link))]), []);
            let chunks = twin.chunks.iter().map(|(&id, chunk)| (ChunkId(id), floor_cell(chunk.corner), &chunk.grid));
            prop_assert_eq!(atlas.follow(chunks), []);
            prop_assert_eq!(atlas.grid().iter().count(), twin.world.cells.len());
            let name = |cell| atlas.floor_cell(cell).map(|at| (at.floor.0, at.cell)).unwrap();
            twin.assert_exact(atlas.grid(), |at| atlas.cell(floor_cell(at)).unwrap(), name);
            tend(atlas.grid_mut(), &twin.world.shape, &mut twin.rng);
        }
    }

    #[cfg(feature = "serde")]
    #[test]
    fn edges_costs_and_fog_come_back_from_a_save(shape in maps(), seed: u64) {
        let mut twin = Twin::new(shape, UVec2::new(12, 9), seed);
        twin.load(0, (0, IVec2::ZERO));
        (0..20).for_each(|_| twin.edit());
        let grid: Grid = ron::from_str(&ron::to_string(&twin.chunks[&0].grid).unwrap()).unwrap();
        (0..4).for_each(|_| twin.assert_exact(&grid, |at| at.1.as_uvec2(), |cell| (0, cell.as_ivec2())));
    }
}
