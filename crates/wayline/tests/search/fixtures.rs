use crate::reference::*;
use proptest::prelude::*;
use std::collections::{BTreeMap, HashMap};
use wayline::*;

type Hop = (UVec2, UVec2, f64);

/// Walks from the start and from every exit that is in reach, until no link improves anything.
fn costs_with(map: &Map, hops: &[Hop], start: UVec2) -> HashMap<UVec2, f64> {
    let (mut best, onward) = (map.costs(start), hops.iter().map(|hop| map.costs(hop.1)).collect::<Vec<_>>());
    for _ in 0..hops.len().min(8) {
        for (&(from, _, toll), onward) in hops.iter().zip(&onward) {
            let Some(&entry) = best.get(&from) else { continue };
            for (&cell, &cost) in onward {
                let known = best.entry(cell).or_insert(f64::INFINITY);
                *known = known.min(entry + toll + cost);
            }
        }
    }
    best
}

fn true_cost(map: &Map, hops: &[Hop], route: &Route) -> f64 {
    let (cells, links): (Vec<UVec2>, Vec<_>) = (route.cells().collect(), route.links().collect());
    let cost = |pair: &[UVec2]| match links.contains(&(pair[0], pair[1])) {
        true => hops.iter().filter(|hop| [hop.0, hop.1] == pair).map(|hop| hop.2).reduce(f64::min),
        false => map.step_cost(pair[0].as_ivec2(), pair[1].as_ivec2()),
    };
    cells.windows(2).map(|pair| cost(pair).expect("an illegal step")).sum()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn routes_fields_and_ranges_through_links_are_cheapest(map in maps(), count in prop::sample::select(vec![1, 3, 14]), seed: u64) {
        let (mut grid, mut rng, mut hops) = (map.grid(), fastrand::Rng::with_seed(seed), Vec::new());
        grid.optimize();
        for id in 0..count {
            let (from, to, cost) = (map.cell(rng.usize(..)), map.cell(rng.usize(..)), rng.u16(..12));
            let link = if rng.bool() { Link::one_way(from, to) } else { Link::two_way(from, to) };
            hops.extend([(from, to, cost.into()), (to, from, cost.into())].into_iter().take(1 + usize::from(link != Link::one_way(from, to))));
            grid.place_fixture(FixtureId(id), Fixture::Link(link.with_cost(cost))).unwrap();
        }
        let start = map.cell(rng.usize(..));
        let (costs, range) = (costs_with(&map, &hops, start), MoveRange::new(&grid, &PathQuery::from_cell(start), f64::INFINITY));
        for goal in [(); 6].map(|()| map.cell(rng.usize(..))) {
            let find = |algorithm| Pathfinder::default().find(&grid, &PathQuery::new(start, goal).with_algorithm(algorithm)).ok();
            let field = FlowField::new(&grid, [goal]).ok().and_then(|field| field.route(start));
            prop_assert_eq!(grid.is_reachable(start, goal), costs.contains_key(&goal));
            prop_assert_eq!(grid.would_cut([], &PathQuery::new(start, goal)), !costs.contains_key(&goal));
            let ranged = range.as_ref().ok().and_then(|range| range.route(goal));
            for route in [find(Algorithm::Auto), find(Algorithm::AStar), find(Algorithm::BStar), field, ranged] {
                prop_assert_eq!(route.is_some(), costs.contains_key(&goal));
                if let Some(route) = route {
                    prop_assert!(close(route.cost(), costs[&goal]), "{route:?} should cost {}", costs[&goal]);
                    prop_assert!(close(true_cost(&map, &hops, &route), route.cost()) && route.end() == goal);
                }
            }
        }
    }

    #[test]
    fn overlapping_obstacles_come_and_go_cleanly(mut map in maps(), seed: u64) {
        let (mut grid, mut rng) = (map.grid(), fastrand::Rng::with_seed(seed));
        let mut placed = BTreeMap::<u64, (Vec<UVec2>, u8)>::new();
        for _ in 0..30 {
            let (id, weight, cells) = (rng.u64(..5), rng.u8(..4), [(); 4].map(|()| map.cell(rng.usize(..9))));
            match rng.u8(..4) {
                0 => _ = (grid.remove_fixture(FixtureId(id)), placed.remove(&id)),
                1 => _ = (grid.set(cells[0], terrain(weight)).unwrap(), map.set(cells[0], weight)),
                _ => {
                    grid.place_fixture(FixtureId(id), Fixture::Obstacle(cells.to_vec(), terrain(weight))).unwrap();
                    placed.insert(id, (cells.to_vec(), weight));
                }
            }
            for cell in (0..9).map(|at| map.cell(at)) {
                let covers = placed.values().filter(|(cells, _)| cells.contains(&cell)).map(|&(_, weight)| weight);
                let beneath = map.weight(cell.as_ivec2());
                let expected = covers.max_by_key(|&weight| (weight == 0, weight)).unwrap_or(beneath);
                prop_assert_eq!((grid.get(cell), grid.beneath(cell)), (Some(terrain(expected)), Some(terrain(beneath))));
                prop_assert_eq!(grid.is_reachable(cell, cell), expected > 0);
            }
        }
    }
}

#[test]
fn a_fixture_off_the_grid_or_one_link_too_many_changes_nothing() {
    let mut grid = Grid::from_picture(".#.", Moves::Four).unwrap();
    let half_off = Fixture::Obstacle(vec![UVec2::ZERO, UVec2::new(3, 0)], Terrain::WALL);
    assert!(matches!(grid.place_fixture(FixtureId(0), half_off), Err(GridError::Outside { .. })));
    assert_eq!(grid.get((0, 0)), Some(Terrain::OPEN));
    let mut place = |id, link| grid.place_fixture(FixtureId(id), Fixture::Link(link));
    (0..limits::MAX_LINKS as u64).for_each(|id| place(id, Link::one_way((0, 0), (2, 0))).unwrap());
    assert_eq!(place(u64::MAX, Link::one_way((2, 0), (0, 0))), Err(GridError::TooManyLinks));
    assert!(grid.is_reachable((0, 0), (2, 0)) && !grid.is_reachable((2, 0), (0, 0)));
}

#[test]
fn fixtures_that_are_set_together_leave_what_they_would_one_at_a_time() {
    for mut rng in (0..20).map(fastrand::Rng::with_seed) {
        let mut singly = Grid::from_fn(UVec2::splat(8), Moves::Eight, |cell| terrain((cell.x % 3) as u8)).unwrap();
        singly.optimize();
        let mut together = singly.clone();
        for _ in 0..4 {
            let mut change = || {
                // Some are off the grid.
                let [a, b] = [(); 2].map(|()| UVec2::new(rng.u32(..9), rng.u32(..8)));
                let fixtures = [
                    Fixture::Obstacle(vec![a, b], terrain(rng.u8(..4))),
                    Fixture::ClosedDoor(vec![a], Some(terrain(5))),
                    Fixture::Link(Link::one_way(a, b)),
                ];
                (FixtureId(rng.u64(..8)), fixtures.get(rng.usize(..4)).cloned())
            };
            let changes = [(); 12].map(|()| change());
            let mut refused = Vec::new();
            for (id, fixture) in changes.clone() {
                match fixture {
                    Some(fixture) => refused.extend(singly.place_fixture(id, fixture).err().map(|error| (id, error))),
                    None => singly.remove_fixture(id),
                }
            }
            assert_eq!(together.set_fixtures(changes), refused);
            let cost = |grid: &Grid, goal| {
                Pathfinder::default().find(grid, &PathQuery::new((1, 1), goal)).map(|route| route.cost())
            };
            for (cell, terrain) in singly.iter() {
                let seen = |grid: &Grid| (grid.beneath(cell), cost(grid, cell));
                assert_eq!((together.get(cell), seen(&together)), (Some(terrain), seen(&singly)));
            }
        }
    }
}
