//! Areas, locks, rooms and the nearest cell, beside a model that knows only walls.

use crate::{
    linked::{Flow, Linked},
    reference::*,
};
use fastrand::Rng;
use proptest::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use wayline::*;

const KEYS: [TerrainKind; 2] = [TerrainKind(100), TerrainKind(200)];
const OAK: TerrainKind = TerrainKind(77);
/// The ids of doorways, doors and areas begin here.
const IDS: [u64; 3] = [100, 200, 300];

#[derive(Default)]
struct Colony {
    doorways: BTreeMap<u64, (UVec2, Lock, bool)>,
    areas: [HashSet<UVec2>; 3],
}

impl Colony {
    fn edit(&mut self, Linked { map, grid, .. }: &mut Linked, rng: &mut Rng) {
        let cell = map.cell(rng.usize(..));
        if rng.bool() {
            let number = rng.usize(..3);
            let (area, side) = (&mut self.areas[number], if number == 2 { 60 } else { rng.u32(1..16) });
            match rng.u8(..6) {
                0 => area.clear(),
                1 => area.retain(|own| own.x != cell.x),
                _ => area.extend((0..side * side).map(|at| cell + UVec2::new(at % side, at / side))),
            }
            let fixture = Fixture::Area(area.iter().copied().collect(), AreaId(number as u64));
            return grid.place_fixture(FixtureId(IDS[2] + number as u64), fixture).unwrap();
        }
        let (number, key) = (rng.u64(..12), KEYS[rng.usize(..2)]);
        let lock = [Lock::None, Lock::WhileClosed(key), Lock::Always(key)][rng.usize(..3)];
        if rng.u8(..4) == 0 {
            self.doorways.remove(&number);
        }
        let is_taken = self.doorways.values().any(|own| own.0 == cell);
        if !is_taken && rng.u8(..8) > 0 {
            self.doorways.entry(number).or_insert((cell, lock, false)).2 ^= true;
        }
        let own = self.doorways.get(&number);
        let doorway = own.map(|&(cell, lock, _)| Fixture::Doorway(vec![cell], lock));
        let door = own.filter(|own| own.2).map(|own| Fixture::ClosedDoor(vec![own.0], None));
        assert!(
            grid.set_fixtures([(FixtureId(IDS[0] + number), doorway), (FixtureId(IDS[1] + number), door)]).is_empty()
        );
    }

    /// For one that holds the first key, and keeps out of the first two areas or in the last.
    fn bars(&self, map: &Map, is_kept_in: bool, cell: UVec2) -> bool {
        let is_locked = |&(at, lock, is_closed): &(UVec2, Lock, bool)| {
            at == cell && (lock == Lock::Always(KEYS[1]) || (is_closed && lock == Lock::WhileClosed(KEYS[1])))
        };
        let has_pen = || self.areas[2].iter().any(|cell| cell.cmplt(map.size).all());
        self.doorways.values().any(is_locked)
            || if is_kept_in {
                !self.areas[2].contains(&cell) && has_pen()
            } else {
                self.areas[..2].iter().any(|area| area.contains(&cell))
            }
    }
}

fn walled(map: &Map, size: i32, is_wall: impl Fn(UVec2) -> bool) -> Map {
    let seen = Map {
        weights: (0..map.weights.len()).map(|at| if is_wall(map.cell(at)) { 0 } else { map.weights[at] }).collect(),
        ..map.clone()
    };
    let under = |at: usize| {
        let weights =
            (0..size * size).map(|step| seen.weight(map.cell(at).as_ivec2() + IVec2::new(step % size, step / size)));
        if weights.clone().any(|weight| weight == 0) { 0 } else { weights.max().unwrap() }
    };
    Map { weights: (0..map.weights.len()).map(under).collect(), ..map.clone() }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn routes_are_the_cheapest_that_areas_and_locks_leave(shape in maps(), is_kept_in: bool, seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let mut world = Linked::new(UVec2::new(80, 70), shape.moves, shape.tiling, 20, 3, rng);
        let size = if shape.tiling == Tiling::Square { rng.u8(1..3) } else { 1 };
        let (mut colony, profile) = (Colony::default(), Profile::default().with_size(size).with_key(KEYS[0]));
        let kept_out = profile.clone().keeping_out_of(AreaId(0)).keeping_out_of(AreaId(1));
        let profile = if is_kept_in { profile.keeping_in(AreaId(2)) } else { kept_out };
        for _ in 0..6 {
            (0..3).for_each(|_| world.edit(3, 3, rng));
            (0..8).for_each(|_| colony.edit(&mut world, rng));
            world.grid.optimize_within(&mut Work(rng.u64(..200_000)));
            let seen = walled(&world.map, size.into(), |cell| colony.bars(&world.map, is_kept_in, cell));
            let any_open = |rng: &mut Rng| (0..200).map(|_| seen.cell(rng.usize(..))).find(|cell| seen.weight(cell.as_ivec2()) > 0);
            let Some(start) = any_open(rng) else { continue };
            let (costs, query) = (world.costs(&seen, Flow::From, start), PathQuery::from_cell(start).with_profile(&profile));
            let goals: Vec<UVec2> = [seen.cell(rng.usize(..))].into_iter().chain((0..8).filter_map(|_| any_open(rng))).collect();
            for &goal in &goals {
                let found = Pathfinder::default().find(&world.grid, &PathQuery::new(start, goal).with_profile(&profile));
                world.assert_cheapest(&seen, found, costs(goal));
                prop_assert_eq!(world.grid.reachable(&query).unwrap().contains(goal), costs(goal).is_finite());
            }
            let nearest = Pathfinder::default().find_nearest(&world.grid, &query, |cell| goals.contains(&cell));
            world.assert_cheapest(&seen, nearest, goals.iter().map(|&goal| costs(goal)).fold(f64::INFINITY, f64::min));
        }
    }

    #[test]
    fn a_room_is_all_that_can_be_walked_to_without_a_doorway(shape in maps(), seed: u64) {
        let (rng, mut colony) = (&mut Rng::with_seed(seed), Colony::default());
        let mut world = Linked::new(UVec2::new(70, 40), shape.moves, shape.tiling, 120, 2, rng);
        for _ in 0..5 {
            (0..4).for_each(|_| world.edit(2, 2, rng));
            (0..6).for_each(|_| colony.edit(&mut world, rng));
            let seen = walled(&world.map, 1, |cell| colony.doorways.values().any(|own| own.0 == cell));
            let [here, there] = [(); 2].map(|()| seen.cell(rng.usize(..)));
            let (cells, room): (HashSet<UVec2>, _) = (seen.costs(here).into_keys().collect(), world.grid.room(here));
            prop_assert_eq!(&room.iter().flat_map(|room| room.cells()).collect::<HashSet<_>>(), &cells);
            prop_assert_eq!(room.is_some() && room == world.grid.room(there), cells.contains(&there));
        }
    }

    #[test]
    fn a_route_through_walls_is_the_cheapest_and_cuts_none_of_their_corners(mut map in maps(), seed: u64) {
        let (rng, profile) = (&mut Rng::with_seed(seed), Profile::default().with_breakable(OAK, 7));
        let oak = |weight: u8| if weight == 0 { Terrain::WALL.with_kind(OAK) } else { terrain(weight) };
        let grid = Grid::from_fn(map.size, map.moves, |cell| oak(map.weight(cell.as_ivec2())));
        let mut grid = grid.unwrap().with_tiling(map.tiling);
        for _ in 0..4 {
            let (cell, weight) = (map.cell(rng.usize(..)), [0, 1, 7][rng.usize(..3)]);
            map.set(cell, weight);
            grid.set(cell, oak(weight)).unwrap();
            let [start, goal] = [(); 2].map(|()| map.cell(rng.usize(..)));
            let step = |from: IVec2, to: IVec2| {
                let is_side = close(map.span(from, to), 1.0) && to.as_uvec2().cmplt(map.size).all();
                let weight = Some(map.weight(to)).filter(|&weight| weight > 0).unwrap_or(7);
                map.step_cost(from, to).or(is_side.then_some(weight.into()))
            };
            let (mut costs, mut open) = (HashMap::from([(start.as_ivec2(), 0.0)]), VecDeque::from([start.as_ivec2()]));
            while let Some(at) = open.pop_front() {
                for (next, more) in Map::around(at).filter_map(|next| Some((next, step(at, next)?))) {
                    let cost = costs[&at] + more;
                    if costs.get(&next).is_none_or(|&known| cost < known - 1e-9) {
                        costs.insert(next, cost);
                        open.push_back(next);
                    }
                }
            }
            let found = Pathfinder::default().find(&grid, &PathQuery::new(start, goal).with_profile(&profile)).ok();
            let both = found.as_ref().zip(costs.get(&goal.as_ivec2()));
            prop_assert_eq!(found.is_some(), costs.contains_key(&goal.as_ivec2()));
            prop_assert!(both.is_none_or(|(route, &cost)| close(route.cost(), cost)), "{both:?}");
        }
    }
}

#[test]
fn a_thousand_areas_count_as_no_profile_and_those_that_nobody_asks_for_are_freed() {
    let mut grid = Grid::from_fn(UVec2::splat(100), Moves::Four, |_| Terrain::OPEN).unwrap();
    let mut used = Vec::new();
    for number in 0..1000 {
        grid.place_fixture(
            FixtureId(number),
            Fixture::Area([UVec2::new(1 + number as u32 % 90, 0)].into(), AreaId(number)),
        )
        .unwrap();
        let query = PathQuery::new((0, 0), (99, 0)).with_profile(&Profile::default().keeping_out_of(AreaId(number)));
        assert_eq!(Pathfinder::default().find(&grid, &query).unwrap().cost(), 101.0);
        grid.optimize();
        used.push(grid.memory_used());
    }
    let most = |used: &[usize]| *used.iter().max().unwrap();
    assert!(most(&used[500..]) < most(&used[..500]) * 5 / 4);
}
