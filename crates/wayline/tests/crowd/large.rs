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
