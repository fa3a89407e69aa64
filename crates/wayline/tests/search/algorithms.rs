use crate::reference::*;
use proptest::prelude::*;
use wayline::{Algorithm::*, *};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn each_finds_a_legal_route_exactly_when_one_exists_within_its_bound(
        map in maps(), start: usize, goal: usize, factor in 1.0..4.0_f32,
    ) {
        let (grid, start, goal) = (map.grid(), map.cell(start), map.cell(goal));
        let (best, fewest) = (map.costs(start).remove(&goal), map.costs_by(start, |_, _| Some(1.0)).remove(&goal));
        let mut finder = Pathfinder::default();
        for algorithm in [Auto, AStar, Dijkstra, BreadthFirst, DepthFirst, Greedy, WeightedAStar(factor), BStar] {
            let found = finder.find(&grid, &PathQuery::new(start, goal).with_algorithm(algorithm));
            prop_assert_eq!(found.is_ok(), best.is_some(), "{:?}", algorithm);
            let Some((route, best)) = found.ok().zip(best) else { continue };
            map.check(&route, start);
            prop_assert_eq!(route.end(), goal);
            match algorithm {
                Auto | AStar | Dijkstra => prop_assert!(close(route.cost(), best)),
                BreadthFirst => prop_assert_eq!(Some(route.cells().count() as f64 - 1.0), fewest),
                WeightedAStar(_) => prop_assert!(route.cost() <= best * f64::from(factor) * 1.00001),
                _ => {}
            }
        }
    }

    #[test]
    fn a_trace_tells_the_story_of_its_route(map in maps(), start: usize, goal: usize) {
        let (grid, query) = (map.grid(), PathQuery::new(map.cell(start), map.cell(goal)).with_algorithm(AStar));
        let (mut finder, mut steps) = (Pathfinder::default(), Vec::new());
        let traced = finder.find_traced(&grid, &query, |step| steps.push(step));
        prop_assert_eq!(&traced, &finder.find(&grid, &query));
        let closed: Vec<_> = steps.iter().filter(|step| step.action == TraceAction::Closed).collect();
        prop_assert_eq!(closed.len() as u64, finder.stats().expanded);
        prop_assert!(closed.windows(2).all(|pair| pair[0].f() <= pair[1].f() + 1e-9));
        if let Ok(route) = traced {
            let last = closed[closed.len() - 1];
            prop_assert_eq!((last.node, last.g, last.h), (route.end(), route.cost(), 0.0));
            let parent = |cell: &UVec2| closed.iter().find(|step| step.node == *cell)?.parent;
            prop_assert_eq!(std::iter::successors(Some(last.node), parent).count(), route.cells().count());
        }
    }
}

#[test]
fn b_star_gets_out_of_a_u_and_a_spiral_by_its_own_probes() {
    let u = ".......\n.####..\n....#..\n.####..\n.......";
    let spiral = ".........\n.#######.\n.#.....#.\n.#.###.#.\n.#.#...#.\n.#.#####.\n.#.......";
    for (picture, start, goal) in [(u, (2, 2), (6, 2)), (spiral, (4, 2), (0, 0)), (spiral, (0, 0), (4, 2))] {
        for moves in [Moves::Four, Moves::Eight] {
            let (grid, mut finder) = (Grid::from_picture(picture, moves).unwrap(), Pathfinder::default());
            let route = finder.find(&grid, &PathQuery::new(start, goal).with_algorithm(BStar)).unwrap();
            assert_eq!(route.end(), goal.into());
            assert!(!finder.stats().fell_back);
        }
    }
}

#[test]
fn b_star_straightens_its_way_round_a_pocket() {
    let grid = Grid::from_picture(".......\n..###..\n....#..\n..###..\n.......", Moves::Four).unwrap();
    let route = Pathfinder::default().find(&grid, &PathQuery::new((0, 2), (6, 2)).with_algorithm(BStar)).unwrap();
    assert_eq!(route.cost(), 10.0);
}

#[test]
fn a_bad_factor_is_refused() {
    let grid = Grid::from_picture("..", Moves::Four).unwrap();
    for factor in [0.5, -1.0, f32::NAN, f32::INFINITY] {
        let query = PathQuery::new((0, 0), (1, 0)).with_algorithm(WeightedAStar(factor));
        assert_eq!(Pathfinder::default().find(&grid, &query), Err(PathError::InvalidFactor));
    }
}
