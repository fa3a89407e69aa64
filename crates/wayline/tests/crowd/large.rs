use crate::scene::*;
use wayline::{crowd::*, *};

fn giant(scene: &mut Scene, cell: (u32, u32), size: u8) -> WalkerId {
    let walker = scene.add(cell, solid());
    scene.set_profile(walker, &Profile::default().with_size(size));
    walker
}

#[test]
fn a_large_walker_takes_up_its_room_and_others_go_round() {
    let mut scene = Scene::open(9, 5);
    let ogre = giant(&mut scene, (4, 1), 3);
    assert_eq!(scene.complete([((0, 1), (8, 1))], 200), 12 * 4);
    let held: Vec<UVec2> =
        scene.grid.iter().map(|(cell, _)| cell).filter(|&cell| scene.crowd.occupant(cell) == Some(ogre)).collect();
    assert_eq!((held.len(), held[0], held[8]), (9, UVec2::new(3, 0), UVec2::new(5, 2)));
}

#[test]
fn its_team_clears_a_gate_for_it_and_comes_back() {
    let mut scene = Scene::picture("....#.....\n..........\n..........\n....#.....");
    let guards = [(4, 1), (4, 2)].map(|cell| scene.add(cell, solid()));
    let ogre = giant(&mut scene, (0, 1), 2);
    scene.send(ogre, (8, 1));
    scene.settle(600);
    assert_eq!((scene.cell(ogre), guards.map(|guard| scene.cell(guard))), ((8, 1), [(4, 1), (4, 2)]));
}

#[test]
fn large_walkers_pass_each_other_and_share_a_goal() {
    let mut scene = Scene::open(24, 12);
    let (west, east) = (giant(&mut scene, (2, 5), 3), giant(&mut scene, (21, 5), 2));
    scene.send(west, (21, 5));
    scene.send(east, (2, 5));
    scene.settle(600);
    assert_eq!([west, east].map(|walker| scene.cell(walker)), [(21, 5), (2, 5)]);
    scene.order(&[west, east], PathQuery::new((0, 0), (12, 6)));
    scene.settle(600);
    assert!([west, east].iter().all(|&walker| scene.walkers[&walker].position.distance(Vec2::new(12.0, 6.0)) < 5.0));
}

#[test]
fn walkers_sent_beside_a_building_each_find_a_side() {
    let mut scene = Scene::open(12, 9);
    scene.grid.set((8, 4), Terrain::WALL).unwrap();
    let walkers = [0, 1, 2, 3].map(|y| scene.add((0, y), solid()));
    scene.order(&walkers, PathQuery::new((0, 0), (8, 4)).within(1.0));
    scene.settle(900);
    let mut cells = walkers.map(|walker| scene.cell(walker));
    cells.sort_unstable();
    assert_eq!(cells, [(7, 4), (8, 3), (8, 5), (9, 4)]);
}

#[test]
fn two_that_meet_in_the_middle_of_a_road_each_move_over() {
    for mut scene in [Scene::open(30, 4), Scene::eight_way(30, 4)] {
        let pair = [(2, 1), (26, 1)].map(|cell| giant(&mut scene, cell, 2));
        scene.send(pair[0], (26, 1));
        scene.send(pair[1], (2, 1));
        scene.settle(200);
        assert_eq!(pair.map(|walker| (scene.outcome(walker), scene.cell(walker).0)), [(ARRIVED, 26), (ARRIVED, 2)]);
    }
}

#[test]
fn ten_queue_at_a_gate_of_their_own_width() {
    for seed in 0..20 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut scene = if seed % 2 == 0 { Scene::open(40, 20) } else { Scene::eight_way(40, 20) };
        (0..20).filter(|y| !(9..11).contains(y)).for_each(|y| scene.grid.set((20, y), Terrain::WALL).unwrap());
        let mut spots: Vec<(u32, u32)> = (0..24).map(|at| (1 + at / 6 * 3, 1 + at % 6 * 3)).collect();
        rng.shuffle(&mut spots);
        let tanks: Vec<WalkerId> = spots[..10].iter().map(|&spot| giant(&mut scene, spot, 2)).collect();
        // In the later runs, three come the other way.
        let oncoming = if seed < 10 { 0 } else { 3 };
        let others: Vec<WalkerId> =
            spots[10..][..oncoming].iter().map(|&(x, y)| giant(&mut scene, (x + 26, y), 2)).collect();
        tanks.iter().zip(&spots).for_each(|(&tank, &(x, y))| scene.send(tank, (x + 26, y)));
        others.iter().zip(&spots[10..]).for_each(|(&tank, &spot)| scene.send(tank, spot));
        scene.settle(1500);
        assert!(scene.walkers.values().all(|watched| watched.outcome == ARRIVED), "seed {seed}");
    }
}

#[test]
fn an_idle_one_makes_way_for_large_and_small_and_comes_back() {
    for size in [1, 2] {
        let mut scene = Scene::picture("######..######\n######..######\n..............\n..............");
        let idle = giant(&mut scene, (4, 0), 2);
        let walker = giant(&mut scene, (0, 0), size);
        scene.send(walker, (12, 0));
        scene.settle(400);
        assert_eq!((scene.outcome(walker), scene.cell(idle)), (ARRIVED, (4, 0)), "size {size}");
    }
}

#[test]
fn a_hundred_gather_on_empty_ground() {
    let mut scene = Scene::open(140, 140);
    let tanks: Vec<WalkerId> = (0..100).map(|at| giant(&mut scene, (2 + at / 10 * 3, 55 + at % 10 * 3), 2)).collect();
    scene.order(&tanks, PathQuery::new((0, 0), (105, 70)));
    scene.settle(64 * 30);
    for watched in scene.walkers.values() {
        assert!(watched.outcome == ARRIVED && watched.position.distance(Vec2::new(105.0, 70.0)) < 24.0);
    }
}

/// Large units of one size, with footmen behind them, meet villagers in a gate that is hardly wider than they are.
fn meet_in_a_gate(seed: u64) -> Scene {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let mut scene = if rng.bool() { Scene::open(60, 30) } else { Scene::eight_way(60, 30) };
    let size = rng.u8(2..=3);
    let gate = 14..14 + u32::from(size) + rng.u32(0..=1);
    (0..30).filter(|y| !gate.contains(y)).for_each(|y| scene.grid.set((30, y), Terrain::WALL).unwrap());
    let mut spots: Vec<(u32, u32)> = (0..12).map(|at| (18 + at / 4 * 4, 8 + at % 4 * 4)).collect();
    rng.shuffle(&mut spots);
    let mut army: Vec<WalkerId> = spots[..rng.usize(3..8)].iter().map(|&spot| giant(&mut scene, spot, size)).collect();
    army.extend((0..rng.u32(0..40)).map(|at| scene.add((6 + at % 8, 11 + at / 8), solid())));
    let villagers: Vec<_> = (0..rng.u32(15..35)).map(|at| scene.add((41 + at % 5, 12 + at / 5), solid())).collect();
    scene.order(&army, PathQuery::new((0, 0), (50, 15)));
    scene.order(&villagers, PathQuery::new((0, 0), (6, 15)));
    scene
}

#[test]
fn large_and_small_of_one_team_get_through_a_gate_from_both_sides() {
    for seed in 0..24 {
        let mut scene = meet_in_a_gate(seed);
        scene.settle(64 * 120);
        assert!(scene.walkers.values().all(|watched| watched.outcome == ARRIVED), "seed {seed}");
    }
}

#[test]
fn a_large_walker_backs_out_of_a_dead_end_for_a_small_one_that_is_leaving_it() {
    for depth in [2, 6] {
        let [wall, open] = ["#", "."].map(|cell| format!("......{}", cell.repeat(depth)));
        let mut scene = Scene::picture(&[&wall[..], &open, &open, &wall].join("\n"));
        let end = 5 + depth as u32;
        let (ogre, imp) = (giant(&mut scene, (4, 1), 2), scene.add((end, 1), solid()));
        scene.send(ogre, (end - 1, 1));
        scene.tick();
        scene.send(imp, (0, 3));
        scene.settle(3000);
        assert_eq!([ogre, imp].map(|walker| scene.cell(walker)), [(end - 1, 1), (0, 3)]);
    }
}
