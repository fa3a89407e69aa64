//! Units that break walls.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const OAK: TerrainKind = TerrainKind(3);

#[derive(Resource, Default)]
struct Blows(Vec<IVec2>);

/// A fence so many cells thick, from x = 15, with no way round.
fn fenced(thickness: u32) -> Game {
    let terrain =
        |cell: UVec2| if (15..15 + thickness).contains(&cell.x) { Terrain::WALL.with_kind(OAK) } else { Terrain::OPEN };
    let mut game = Game::empty().with_map(NavGrid::new(Grid::from_fn(uvec2(34, 20), Moves::Eight, terrain).unwrap()));
    game.init_resource::<Blows>()
        .add_observer(|on: On<WaitingAtWall>, mut blows: ResMut<Blows>| blows.0.push(on.cell.cell));
    game
}

/// Removes the walls that are waited at, every few seconds, and returns how many those were.
fn break_in(game: &mut Game, raiders: &[Entity]) -> usize {
    let mut broken = 0;
    for _ in 0..8 {
        for _ in 0..4 * 64 {
            game.ticks(1);
            let is_wall = |at: &Vec2| game.get::<NavGrid>(game.map).get(at.round().as_uvec2()).unwrap().is_wall();
            assert!(!game.points(raiders).iter().any(is_wall), "{:?}", game.points(raiders));
        }
        for cell in std::mem::take(&mut game.world_mut().resource_mut::<Blows>().0) {
            broken += usize::from(game.get::<NavGrid>(game.map).get(cell.as_uvec2()).unwrap().is_wall());
            game.set(cell.as_uvec2().into(), Terrain::OPEN);
        }
    }
    assert!(
        raiders.iter().all(|&unit| matches!(game.outcomes(unit)[..], [Outcome::Arrived(_)]) && game.at(unit).x > 20.0),
        "{:?}",
        game.log().outcomes
    );
    broken
}

#[test]
fn a_band_shares_one_breach_through_a_thick_fence() {
    for (way, is_group) in WAYS.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let mut game = fenced(2);
        let band = game.block(way, (4, 6), (2, 6));
        for &raider in &band {
            let opposite = PathRequest::to_point(game.at(raider).extend(0.0) + Vec3::X * 24.0);
            game.unit(raider).insert(NavProfile(Profile::default().with_breakable(OAK, 20)));
            if !is_group {
                game.unit(raider).insert(opposite);
            }
        }
        if is_group {
            game.trigger(GroupMove::new(band.clone(), PathRequest::to_cell((28, 9))));
        }
        assert_eq!(break_in(&mut game, &band), 2, "{way:?}, as a group: {is_group}");
    }
}

#[test]
fn a_large_unit_breaks_as_wide_a_hole_as_it_needs() {
    for way in WAYS {
        let mut game = fenced(1);
        let ogre = NavProfile(Profile::default().with_size(3).with_breakable(OAK, 20));
        let ogre = game.solid(way, vec3(5.0, 5.0, 0.0), (ogre, PathRequest::to_cell((28, 12))));
        if way == Way::Freely {
            game.unit(ogre).insert(Steering::new(1.3));
        }
        assert_eq!(break_in(&mut game, &[ogre]), 3, "{way:?}");
    }
}

#[test]
fn a_locked_door_can_be_broken_as_a_wall_of_its_key() {
    for way in WAYS {
        let mut game = fenced(1);
        game.set((15, 9), Terrain::OPEN);
        let door = game.spawn(15.0, 9.0, NavDoor::default().only_for(TerrainKind(8)));
        let profile = NavProfile(Profile::default().with_breakable(OAK, 40).with_breakable(TerrainKind(8), 5));
        let raider = game.solid(way, vec3(5.0, 5.0, 0.0), (profile, PathRequest::to_cell((28, 5))));
        game.ticks(200);
        assert_eq!(game.world().resource::<Blows>().0, [ivec2(15, 9)]);
        game.world_mut().despawn(door);
        game.assert_arrives(raider, vec3(28.0, 5.0, 0.0));
    }
}
