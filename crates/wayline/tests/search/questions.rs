use crate::reference::*;
use proptest::prelude::*;
use wayline::*;

/// How many points along the line are well inside a wall, and how many are in one or on its edge.
fn samples_in_walls(map: &Map, from: UVec2, to: UVec2) -> (usize, usize) {
    let ([ax, ay], [bx, by]) = (map.centre(from.as_ivec2()), map.centre(to.as_ivec2()));
    let cells: Vec<IVec2> = (0..196).map(|at| IVec2::new(at % 14 - 3, at / 14 - 3)).collect();
    let is_wall = |cell: IVec2| {
        cell.as_uvec2().cmplt(map.size).all() && map.weight(cell) == 0 && ![from, to].contains(&cell.as_uvec2())
    };
    (0..=400).fold((0, 0), |(inside, touching), step| {
        let (x, y) = (ax + (bx - ax) * f64::from(step) / 400.0, ay + (by - ay) * f64::from(step) / 400.0);
        let nearest = |walls: bool| {
            let centres = cells.iter().filter(|&&cell| is_wall(cell) == walls).map(|&cell| map.centre(cell));
            centres.map(|[cx, cy]| (cx - x).hypot(cy - y)).fold(f64::INFINITY, f64::min)
        };
        let depth = nearest(false) - nearest(true);
        (inside + usize::from(depth > 1e-6), touching + usize::from(depth > -0.05))
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_cheapest_cell_in_range_of_any_goal_is_chosen(
        map in maps(), start: usize, goals: [usize; 3], count in 1..4_usize, range in prop::option::of(0.0..5_f32),
    ) {
        let (mut grid, start, goals) = (map.grid(), map.cell(start), goals.map(|goal| map.cell(goal)));
        grid.optimize();
        let reach = f64::from(range.unwrap_or(0.0)) + 1e-6;
        let is_met = |cell: UVec2| goals[..count].iter().any(|goal| map.span(cell.as_ivec2(), goal.as_ivec2()) <= reach);
        let best = map.costs(start).into_iter().filter(|&(cell, _)| is_met(cell)).map(|(_, cost)| cost).reduce(f64::min);
        let query = range.into_iter().fold(PathQuery::to_any(start, goals[..count].to_vec()), PathQuery::within);
        let route = Pathfinder::default().find(&grid, &query);
        prop_assert_eq!(route.is_ok(), best.is_some());
        if let Some((route, best)) = route.ok().zip(best) {
            map.check(&route, start);
            prop_assert!(is_met(route.end()) && close(route.cost(), best));
        }
    }

    #[test]
    fn a_range_holds_just_the_cells_within_its_budget(map in maps(), start: usize, budget in 0..20_u8, avoided: [usize; 9]) {
        let (start, avoided) = (map.cell(start), avoided.map(|cell| map.cell(cell)));
        let mut expected = map.costs_by(start, |cell, cost| (!avoided.contains(&cell)).then_some(cost));
        expected.retain(|_, cost| *cost <= f64::from(budget) + 1e-9);
        let range = MoveRange::new(&map.grid(), &PathQuery::from_cell(start).avoiding(avoided), budget.into());
        prop_assert_eq!(range.as_ref().map_or(0, |range| range.cells().count()), expected.len());
        for (range, (cell, cost)) in range.iter().flat_map(|range| range.cells().map(move |entry| (range, entry))) {
            prop_assert!(close(cost, expected[&cell]));
            map.check(&range.route(cell).unwrap(), start);
        }
    }

    #[test]
    fn would_cut_agrees_with_building_the_walls(mut map in maps(), start: usize, goal: usize, column: u32, gaps: [u32; 2]) {
        let (grid, start, goal) = (map.grid(), map.cell(start), map.cell(goal));
        let is_built = |y: &u32| !gaps.map(|gap| gap % (2 * map.size.y)).contains(y);
        let walls: Vec<UVec2> = (0..map.size.y).filter(is_built).map(|y| UVec2::new(column.wrapping_add(y / 9) % map.size.x, y)).collect();
        walls.iter().for_each(|&wall| map.set(wall, 0));
        prop_assert_eq!(grid.would_cut(walls, &PathQuery::new(start, goal)), !map.costs(start).contains_key(&goal));
    }

    #[test]
    fn sight_ends_inside_a_wall_and_nowhere_clear_of_one(map in maps(), from: (u32, u32), to: (u32, u32)) {
        let [from, to] = [from, to].map(|cell| UVec2::from(cell) % map.size.min(UVec2::splat(8)));
        let (grid, (inside, touching)) = (map.grid(), samples_in_walls(&map, from, to));
        let sees = grid.line_of_sight(from, to, Terrain::is_wall);
        prop_assert_eq!(sees, grid.line_of_sight(to, from, Terrain::is_wall));
        prop_assert!(if sees { inside == 0 } else { touching > 0 }, "{from} to {to}: {sees}");
    }
}

#[test]
fn sight_grazes_one_corner_but_passes_neither_two_nor_a_closed_door() {
    let sees = |grid: &Grid| grid.line_of_sight((0, 0), (2, 2), Terrain::is_wall);
    let mut grid = Grid::from_picture("...\n#..\n...", Moves::Four).unwrap();
    assert!(sees(&grid) && !sees(&Grid::from_picture("...\n#..\n.#.", Moves::Four).unwrap()));
    grid.place_fixture(FixtureId(0), Fixture::ClosedDoor(vec![UVec2::ONE], None)).unwrap();
    assert!(!sees(&grid));
}

#[test]
fn bad_ranges_and_goal_lists_are_refused() {
    let grid = Grid::from_picture("...", Moves::Four).unwrap();
    let refusal = |query| Pathfinder::default().find(&grid, &query).unwrap_err();
    for range in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(refusal(PathQuery::new((0, 0), (2, 0)).within(range)), PathError::InvalidRange);
    }
    assert_eq!(refusal(PathQuery::new((0, 0), (2, 0)).within(1e9)), PathError::TooManyGoals);
    assert_eq!(refusal(PathQuery::to_any((0, 0), std::iter::repeat(UVec2::X))), PathError::TooManyGoals);
    assert_eq!(refusal(PathQuery::to_any((0, 0), [])), PathError::Unreachable);
    assert_eq!(MoveRange::new(&grid, &PathQuery::from_cell((0, 0)), f64::NAN).unwrap_err(), PathError::InvalidRange);
}
