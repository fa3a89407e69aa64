//! Thousands of walkers at once.

use crate::scene::{TICK, solid};
use std::collections::HashSet;
use wayline::{crowd::*, *};

fn pillars(side: u32) -> Grid {
    let is_wall = |cell: UVec2| (cell % 24).cmpge(UVec2::splat(20)).all();
    Grid::from_fn(UVec2::splat(side), Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })
        .unwrap()
}

fn open_cells(grid: &Grid, every: usize) -> impl Iterator<Item = UVec2> {
    grid.iter().filter(|&(_, terrain)| terrain == Terrain::OPEN).map(|(cell, _)| cell).step_by(every)
}

#[test]
fn armies_get_the_budget_that_they_need_to_set_out_and_no_more() {
    let grid = pillars(400);
    let (mut crowd, usual) = (Crowd::new(&grid), Work(2_000));
    let walkers: Vec<_> =
        open_cells(&grid, 13).map(|cell| crowd.add(cell.as_vec2(), Traits::new(0.0)).unwrap()).collect();
    for (army, goal) in walkers.chunks(1000).zip(open_cells(&grid, 9001)) {
        crowd.order_group(army.iter().copied(), Order::go(PathQuery::new(goal, goal)));
    }
    let mut tick = || {
        crowd.begin_tick(&grid, TICK);
        let budget = crowd.planning_budget(usual, PEAK_PLANNING_BUDGET);
        crowd.plan(&grid, budget);
        budget
    };
    let budgets: Vec<Work> = (0..256).map(|_| tick()).collect();
    assert!(budgets.iter().all(|&budget| budget < Work(16_000)) && budgets[255] == usual, "{budgets:?}");
    let routes = crowd.take_notices().into_iter().filter_map(|(_, notice)| match notice {
        Notice::Routed(route) => Some(route),
        _ => None,
    });
    let legal = routes.filter(|route| {
        let cells: Vec<UVec2> = route.cells().collect();
        let length: f32 = cells.windows(2).map(|step| step[0].as_vec2().distance(step[1].as_vec2())).sum();
        cells.iter().all(|&cell| grid.get(cell) == Some(Terrain::OPEN))
            && (f64::from(length) - route.cost()).abs() < 0.05
    });
    assert_eq!(legal.count(), walkers.len());
}

#[test]
fn a_heap_of_solid_walkers_spreads_over_the_nearest_cells() {
    let grid = Grid::from_fn(UVec2::splat(120), Moves::Four, |_| Terrain::OPEN).unwrap();
    let mut crowd = Crowd::new(&grid);
    let heap: Vec<UVec2> = (0..3200).map(|at| UVec2::new(at / 2 % 40, at / 80) + 40).collect();
    let walkers: Vec<_> = heap.iter().map(|cell| crowd.add(cell.as_vec2(), solid()).unwrap()).collect();
    (0..4).for_each(|_| crowd.tick(&grid, TICK));
    let taken: HashSet<UVec2> = crowd.occupied().map(|(cell, _)| cell).collect();
    assert_eq!(taken.len(), walkers.len());
    let free: Vec<UVec2> = open_cells(&grid, 1).filter(|cell| !taken.contains(cell)).collect();
    for (&walker, &origin) in walkers.iter().zip(&heap).step_by(7) {
        let steps = crowd.way_ahead(walker).last().unwrap().manhattan_distance(origin);
        assert!(free.iter().all(|cell| cell.manhattan_distance(origin) >= steps), "from {origin}");
    }
}

/// So many think together on all cores, and the hash is the same on one.
#[test]
fn a_large_fleet_keeps_apart_and_moves_the_same_on_any_machine() {
    let grid = pillars(160);
    let mut crowd = Crowd::new(&grid);
    let add = |cell: UVec2| {
        let walker = crowd.add(cell.as_vec2(), Traits::new(4.0).with_body(Body::Solid)).unwrap();
        crowd.set_steering(&grid, walker, &Profile::default(), Some(Steering::new(0.35))).unwrap();
        (walker, cell)
    };
    let walkers: Vec<_> = open_cells(&grid, 5).map(add).collect();
    for (army, goal) in [(0, (150, 9)), (1, (9, 150))] {
        crowd.order_group(walkers.iter().skip(army).step_by(2).map(|own| own.0), Order::go(PathQuery::new(goal, goal)));
    }
    (0..96).for_each(|_| crowd.tick(&grid, std::time::Duration::from_secs(1) / 48));
    let mut places: Vec<Vec2> = walkers.iter().map(|own| crowd.state(own.0).unwrap().position).collect();
    let gone = places.iter().zip(&walkers).filter(|(now, own)| now.distance(own.1.as_vec2()) > 3.0).count();
    let bits = places.iter().flat_map(|at| at.to_array()).map(f32::to_bits);
    let hash = bits.fold(0_u64, |hash, bits| (hash ^ u64::from(bits)).wrapping_mul(0x100_0000_01b3));
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    for (at, &own) in places.iter().enumerate() {
        let mut near = places[at + 1..].iter().take_while(|other| other.x - own.x < 0.7);
        assert!(near.all(|other| other.distance(own) > 0.69), "two overlap at {own}");
    }
    assert!(gone * 10 > walkers.len() * 9, "{gone} of {}", walkers.len());
    assert_eq!(hash, 10_456_083_583_074_770_180);
}
