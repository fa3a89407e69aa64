//! Two peers give the same orders, but their entities have other ids and lie in other tables.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{PlanningBudget, prelude::*, wayline::Work};
use std::fmt::Debug;

#[derive(Component)]
struct Local;

struct Peer {
    game: Game,
    /// In the order in which they are handed out.
    ids: Vec<Entity>,
    is_odd: bool,
}

impl Peer {
    fn new(is_odd: bool) -> Self {
        let mut game = Game::empty();
        let mut ids: Vec<_> = (0..200).map(|_| game.world_mut().spawn_empty().id()).collect();
        if is_odd {
            ids.reverse();
        }
        Self { game, ids, is_odd }
    }

    /// On the odd peer, every other one has a further component.
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.ids.pop().unwrap();
        if self.is_odd && self.ids.len().is_multiple_of(2) {
            self.game.unit(entity).insert(Local);
        }
        self.game.unit(entity).insert(bundle).id()
    }

    fn tracks(&mut self, units: &[Entity]) -> Vec<Vec<Vec2>> {
        (0..200).map(|_| (self.game.ticks(1), self.game.points(units)).1).collect()
    }
}

#[track_caller]
fn assert_agree<T: PartialEq + Debug>(scene: impl Fn(&mut Peer) -> T) -> T {
    let [even, odd] = [false, true].map(|is_odd| scene(&mut Peer::new(is_odd)));
    assert!(even == odd);
    even
}

fn at(x: u32, y: u32) -> Transform {
    Transform::from_xyz(x as f32, y as f32, 0.0)
}

#[test]
fn on_two_packs_of_followers() {
    assert_agree(|peer| {
        peer.game.insert_resource(PlanningBudget(Work(300)));
        peer.spawn(open_grid(60, 60));
        let leaders = [at(55, 5), at(55, 55)].map(|at| peer.spawn(at));
        let follower = |i: u32| {
            (
                at(i % 6, 25 + i / 6),
                Mover::new(SPEED),
                Steering::default(),
                PathRequest::follow(leaders[i as usize % 2]),
            )
        };
        let pack: Vec<_> = (0..60).map(|i| peer.spawn(follower(i))).collect();
        peer.tracks(&pack)
    });
}

#[test]
fn on_itineraries_that_are_given_on_one_tick() {
    assert_agree(|peer| {
        peer.game.insert_resource(PlanningBudget(Work(100)));
        peer.spawn(open_grid(30, 30));
        let units: Vec<_> = (0..30).map(|y| peer.spawn((at(0, y), Mover::new(SPEED), Solid))).collect();
        peer.game.ticks(2);
        for &unit in &units {
            peer.game.unit(unit).insert(Itinerary::queue([PathRequest::to_cell((29, 15))]));
        }
        peer.tracks(&units)
    });
}

#[test]
fn on_two_links_from_one_cell() {
    assert_agree(|peer| {
        peer.spawn(NavGrid::new(Grid::from_picture(".#.\n.#.\n.#.", Moves::Four).unwrap()));
        let links = [(2, 0), (2, 2), (2, 0), (2, 2)].map(|exit| peer.spawn(NavLink(Link::one_way((0, 1), exit))));
        let unit = peer.spawn((at(0, 0), Mover::new(SPEED), PathRequest::to_cell((2, 1))));
        let (sender, taken) = std::sync::mpsc::channel();
        peer.game.add_observer(move |on: On<LinkTaken>| {
            sender.send(links.iter().position(|&link| link == on.link)).unwrap()
        });
        (peer.tracks(&[unit]), taken.try_recv().unwrap())
    });
}

#[test]
fn on_two_stairs_that_are_as_good() {
    assert_agree(|peer| {
        let floors = [(); 3].map(|()| peer.spawn(open_grid(5, 5)));
        for (cell, floor) in [((0, 4), 1), ((4, 0), 1), ((4, 0), 2), ((0, 4), 2)] {
            peer.spawn(MapLink::two_way(MapCell::new(floors[0], cell), MapCell::new(floors[floor], cell)));
        }
        let request = PathRequest::to_any_map_cell([1, 2].map(|floor| MapCell::new(floors[floor], (4, 4))));
        let unit = peer.spawn((at(0, 0), OnMap(floors[0]), Mover::new(SPEED), request));
        (peer.tracks(&[unit]), floors.iter().position(|&floor| floor == peer.game.get::<OnMap>(unit).0))
    });
}

#[test]
fn on_chunks_that_overlap_where_the_newest_counts() {
    let tracks = assert_agree(|peer| {
        let map = peer.spawn(NavChunks::new(Moves::Four));
        for picture in [".#.", "..."] {
            peer.spawn((NavChunk::at(map, (0, 0)), NavGrid::new(Grid::from_picture(picture, Moves::Four).unwrap())));
        }
        let unit = peer.spawn((at(0, 0), Mover::new(SPEED), PathRequest::to_cell((2, 0))));
        peer.tracks(&[unit])
    });
    assert_eq!(tracks[199], [vec2(2.0, 0.0)]);
}

/// The hash is the same on every platform.
#[test]
fn on_how_a_unit_turns() {
    let mut game = Game::walled(40, 40, |x, y| x % 7 == 3 && y % 5 != 0);
    let stops = [(39, 7), (2, 38), (30, 31), (0, 0)].map(PathRequest::to_cell);
    let unit = game.solid(Way::Freely, Vec3::ZERO, (Facing::new(Dir3::Y, 7.0), Itinerary::patrol(stops)));
    let hash = (0..600).fold(0, |hash: u64, _| {
        game.ticks(1);
        let lanes = game.get::<Transform>(unit).rotation.to_array();
        lanes
            .into_iter()
            .fold(hash, |hash, lane| (hash.rotate_left(5) ^ u64::from(lane.to_bits())).wrapping_mul(0x100_0000_01b3))
    });
    assert_eq!(hash, 12_605_495_100_400_660_366);
}
