use crate::reference::*;
use proptest::prelude::*;
use std::task::Poll;
use wayline::*;

fn assert_exact(map: &Map, grid: &Grid, finder: &mut Pathfinder, start: UVec2, rng: &mut fastrand::Rng) {
    let costs = map.costs(start);
    for _ in 0..6 {
        let goal = map.cell(rng.usize(..));
        assert_eq!(grid.is_reachable(start, goal), costs.contains_key(&goal));
        match (finder.find(grid, &PathQuery::new(start, goal)), costs.get(&goal)) {
            (Ok(route), Some(&cost)) => {
                map.check(&route, start);
                assert!(route.end() == goal && close(route.cost(), cost), "{route:?} should cost {cost}");
            }
            (Err(PathError::StartBlocked), None) => assert_eq!(map.weight(start.as_ivec2()), 0),
            (Err(PathError::GoalBlocked), None) => assert_eq!(map.weight(goal.as_ivec2()), 0),
            (Err(PathError::Unreachable), None) => assert_eq!(finder.stats().expanded, 0, "a refusal floods nothing"),
            (found, expected) => panic!("{start} to {goal}: found {found:?}, expected {expected:?}"),
        }
    }
}

/// Uniform maps mostly stay so, which keeps their jumps long.
fn edit(map: &mut Map, grid: &mut Grid, rng: &mut fastrand::Rng) {
    let weight = if rng.u8(..40) == 0 { rng.u8(..) } else { map.weights[rng.usize(..map.weights.len())] * rng.u8(..2) };
    let cell = map.cell(rng.usize(..));
    map.set(cell, weight);
    grid.set(cell, terrain(weight)).unwrap();
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn routes_stay_cheapest_through_edits_and_half_built_tables(mut map in maps(), seed: u64) {
        let (mut grid, mut finder, mut rng) = (map.grid(), Pathfinder::default(), fastrand::Rng::with_seed(seed));
        for _ in 0..8 {
            match rng.u8(..12) {
                0 => grid.set_tables(Tables::Off),
                1 | 2 => grid.set_tables(Tables::On),
                3..=6 => grid.optimize(),
                _ => grid.optimize_within(&mut Work(rng.u64(..6000))),
            }
            (0..rng.u8(..12)).for_each(|_| edit(&mut map, &mut grid, &mut rng));
            assert_exact(&map, &grid, &mut finder, map.cell(rng.usize(..)), &mut rng);
        }
    }

    #[test]
    fn or_nearest_ends_closest_and_then_cheapest(map in maps(), start: usize, x in -6..46, y in -6..46) {
        let (mut grid, start, goal) = (map.grid(), map.cell(start), IVec2::new(x, y));
        grid.optimize();
        let rank = |(cell, cost): (&UVec2, &f64)| ((map.span(cell.as_ivec2(), goal) * 1e6).round(), *cost);
        let best = map.costs(start).iter().map(rank).min_by(|a, b| a.partial_cmp(b).unwrap());
        let route = Pathfinder::default().find(&grid, &PathQuery::toward(start, goal).or_nearest());
        prop_assert_eq!(route.is_ok(), best.is_some());
        if let (Ok(route), Some((span, cost))) = (route, best) {
            map.check(&route, start);
            prop_assert!(rank((&route.end(), &cost)).0 == span && close(route.cost(), cost));
            prop_assert_eq!(route.reach() == Reach::Goal, span == 0.0);
        }
    }

    #[test]
    fn avoided_cells_are_never_entered(map in maps(), start: usize, goal: usize, avoided: [usize; 20]) {
        let (start, goal, avoided) = (map.cell(start), map.cell(goal), avoided.map(|cell| map.cell(cell)));
        let expected = map.costs_by(start, |cell, cost| (!avoided.contains(&cell)).then_some(cost)).remove(&goal);
        let found = Pathfinder::default().find(&map.grid(), &PathQuery::new(start, goal).avoiding(avoided));
        prop_assert_eq!(found.is_ok(), expected.is_some());
        prop_assert!(found.ok().zip(expected).is_none_or(|(route, cost)| close(route.cost(), cost)));
    }

    #[test]
    fn a_paused_search_gives_the_same_route(map in maps(), start: usize, goal: usize, slice in 1..40_u64) {
        let (mut grid, query) = (map.grid(), PathQuery::new(map.cell(start), map.cell(goal)));
        grid.optimize();
        let mut finder = Pathfinder::default();
        let sliced = (0..100_000).map(|_| finder.find_within(&grid, &query, &mut Work(slice))).find(Poll::is_ready);
        prop_assert_eq!(sliced, Some(Poll::Ready(finder.find(&grid, &query))));
    }

    #[test]
    fn a_search_ends_with_a_legal_route_though_edits_never_stop(mut map in maps(), seed: u64) {
        let (mut grid, mut finder, mut rng) = (map.grid(), Pathfinder::default(), fastrand::Rng::with_seed(seed));
        let (start, goal) = (map.cell(rng.usize(..)), map.cell(rng.usize(..)));
        grid.optimize();
        let mut slices = (0..2000).map(|_| {
            edit(&mut map, &mut grid, &mut rng);
            grid.optimize_within(&mut Work(200));
            finder.find_within(&grid, &PathQuery::new(start, goal), &mut Work(30))
        });
        match slices.find(Poll::is_ready) {
            Some(Poll::Ready(Ok(route))) => map.check(&route, start),
            Some(_) => prop_assert!(!map.costs(start).contains_key(&goal)),
            None => prop_assert!(false, "the search starved"),
        }
    }

    #[test]
    fn a_flow_field_leads_to_the_cheapest_goal(map in maps(), goals: [usize; 3], starts: [usize; 4]) {
        let goals = goals.map(|goal| map.cell(goal));
        let goals: Vec<UVec2> = goals.into_iter().filter(|goal| map.weight(goal.as_ivec2()) > 0).collect();
        let field = FlowField::new(&map.grid(), goals.clone());
        prop_assert_eq!(field.is_ok(), !goals.is_empty());
        for (field, start) in field.iter().flat_map(|field| starts.map(|start| (field, map.cell(start)))) {
            let costs = map.costs(start);
            let best = goals.iter().filter_map(|goal| costs.get(goal).copied()).reduce(f64::min);
            prop_assert_eq!(field.cost(start).is_some(), best.is_some());
            if let Some((route, best)) = field.route(start).zip(best) {
                map.check(&route, start);
                prop_assert!(close(route.cost(), best) && goals.contains(&route.end()));
                prop_assert_eq!(field.next(start), route.cells().nth(1));
            }
        }
    }
}

#[test]
fn long_rows_and_large_maps_stay_exact_through_edits() {
    let mut rng = fastrand::Rng::with_seed(7);
    for (size, moves) in
        [((400, 9), Moves::Four), ((9, 400), Moves::Eight), ((90, 90), Moves::Four), ((90, 90), Moves::Eight)]
    {
        let size = UVec2::from(size);
        let mut map = Map { size, weights: vec![1; (size.x * size.y) as usize], moves, tiling: Tiling::Square };
        let (mut grid, mut finder) = (map.grid(), Pathfinder::default());
        for round in 0..12 {
            for _ in 0..round * round {
                let (cell, weight) = (map.cell(rng.usize(..)), u8::from(rng.u8(..4) == 0));
                map.set(cell, weight);
                grid.set(cell, terrain(weight)).unwrap();
            }
            grid.optimize_within(&mut Work(60_000));
            assert_exact(&map, &grid, &mut finder, map.cell(rng.usize(..)), &mut rng);
        }
    }
}

/// Here jumps cross chunks, regions span many patches, and landmarks decide which cells are searched.
#[test]
fn routes_are_cheapest_on_maps_where_the_tables_matter() {
    let mut rng = fastrand::Rng::with_seed(11);
    for (moves, walls, heaviest) in
        [(Moves::Four, 0, 1), (Moves::Eight, 0, 1), (Moves::Four, 25, 1), (Moves::Eight, 25, 1), (Moves::Eight, 10, 9)]
    {
        let mut map = Map::large(moves, walls, heaviest, &mut rng);
        let mut grid = map.grid();
        let mut finder = Pathfinder::default();
        for _ in 0..3 {
            grid.optimize();
            assert_exact(&map, &grid, &mut finder, map.open_cell(&mut rng), &mut rng);
            (0..30).for_each(|_| edit(&mut map, &mut grid, &mut rng));
        }
    }
}

#[test]
fn the_dearest_ground_does_not_overflow() {
    let mut grid = Grid::from_fn(UVec2::new(limits::MAX_SIDE, 3), Moves::Eight, |_| Terrain::weighted(255)).unwrap();
    grid.set((0, 0), Terrain::OPEN).unwrap();
    grid.optimize();
    let route = Pathfinder::default().find(&grid, &PathQuery::new((0, 1), (limits::MAX_SIDE - 1, 1))).unwrap();
    assert_eq!(route.cost(), f64::from(255 * (limits::MAX_SIDE - 1)));
}
