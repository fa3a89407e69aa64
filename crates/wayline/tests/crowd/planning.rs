use crate::scene::*;
use wayline::{crowd::*, *};

fn snake(side: u32) -> Grid {
    let is_wall = |cell: UVec2| cell.y % 2 == 1 && cell.x != if cell.y % 4 == 1 { side - 1 } else { 0 };
    let terrain = |cell: UVec2| if is_wall(cell) { Terrain::WALL } else { Terrain::weighted(1 + (cell.x % 2) as u8) };
    Grid::from_fn(UVec2::splat(side), Moves::Four, terrain).unwrap()
}

#[test]
fn long_searches_keep_to_the_budget_and_neither_starve_nor_hold_up_short_ones() {
    let (mut grid, budget) = (snake(301), Work(4_000));
    let mut crowd = Crowd::new(&grid);
    let far = [(); 8].map(|()| crowd.add(Vec2::ZERO, Traits::new(0.0)).unwrap());
    far.iter().for_each(|&walker| crowd.send(walker, PathQuery::new((0, 0), (300, 300))));
    let near = crowd.add(Vec2::ZERO, Traits::new(0.0)).unwrap();
    for tick in 0..600_u32 {
        grid.set((150, 150), Terrain::weighted(1 + (tick % 3) as u8)).unwrap();
        crowd.send(near, PathQuery::new((0, 0), (9, 0)));
        crowd.begin_tick(&grid, TICK);
        let stats = crowd.plan(&grid, budget);
        assert!(stats.work.0 <= budget.0 * 2);
        assert!(tick < 4 || crowd.state(near).unwrap().activity == Activity::Paused);
    }
    assert!(far.iter().all(|&walker| crowd.state(walker).unwrap().activity == Activity::Paused));
}

#[test]
fn walkers_use_up_some_of_the_budget_but_never_all() {
    let spent_beside = |walking: usize| {
        let (grid, budget) = (snake(301), Work(3_000));
        let mut crowd = Crowd::new(&grid);
        let send = |crowd: &mut Crowd, goal| {
            let walker = crowd.add(Vec2::ZERO, Traits::new(0.1)).unwrap();
            crowd.send(walker, PathQuery::new((0, 0), goal));
        };
        (0..walking).for_each(|_| send(&mut crowd, (1, 0)));
        (0..9).for_each(|_| crowd.tick(&grid, TICK));
        (0..4).for_each(|_| send(&mut crowd, (300, 300)));
        crowd.begin_tick(&grid, TICK);
        crowd.plan(&grid, budget).work.0
    };
    assert_eq!([0, 400, 2000].map(spent_beside), [3000, 2000, 1000]);
}

#[test]
fn only_those_whose_route_is_spoilt_plan_again() {
    let mut scene = Scene::open(60, 9);
    let walkers = [1, 4, 7].map(|y| {
        let walker = scene.add((0, y), Traits::new(SPEED));
        scene.send(walker, (59, y));
        walker
    });
    scene.tick();
    scene.grid.set((50, 1), Terrain::WALL).unwrap();
    scene.grid.set((50, 7), Terrain::weighted(9)).unwrap();
    scene.tick();
    assert_eq!(walkers.map(|walker| scene.walkers[&walker].routes), [2, 1, 2]);
}

#[test]
fn a_column_turns_back_from_a_wall_that_appears_in_mid_step() {
    let mut scene = Scene::open(12, 2);
    let walkers = [0, 1, 2].map(|x| scene.walk((x, 0), (x + 9, 0)));
    scene.tick();
    scene.grid.set((3, 0), Terrain::WALL).unwrap();
    scene.settle(200);
    assert_eq!(walkers.map(|walker| scene.cell(walker)), [(9, 0), (10, 0), (11, 0)]);
}

#[test]
fn a_removed_walkers_name_never_reaches_another() {
    let mut scene = Scene::open(3, 1);
    let old = scene.crowd.add(Vec2::ZERO, solid()).unwrap();
    scene.crowd.remove(old);
    scene.tick();
    let new = scene.add((1, 0), solid());
    scene.crowd.send(old, PathQuery::new((0, 0), (2, 0)));
    scene.crowd.remove(old);
    scene.settle(10);
    assert_eq!((old.index(), scene.crowd.state(old), scene.cell(new)), (new.index(), None, (1, 0)));
}
