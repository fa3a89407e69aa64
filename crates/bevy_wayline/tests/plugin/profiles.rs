use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[test]
fn a_profile_counts_from_when_it_is_added_until_it_is_removed() {
    let mut game = Game::picture("......~..");
    let unit = game.walker((0, 0), (8, 0));
    let swimmer = NavProfile(Profile::default().with_kind(TerrainKind::WATER, Terrain::weighted(3)));
    game.unit(unit).insert(swimmer);
    assert_eq!(game.finish(unit), 10 * 4);
    game.unit(unit).insert(PathRequest::to_cell((0, 0)));
    game.ticks(2);
    game.unit(unit).remove::<NavProfile>();
    game.finish(unit);
    assert_eq!(game.outcomes(unit), [ARRIVED, Outcome::Failed(PathError::Unreachable)]);
}

#[test]
fn a_large_unit_keeps_its_transform_at_its_middle() {
    let mut game = Game::open(8, 4);
    let large = (Mover::new(SPEED), Solid, NavProfile(Profile::default().with_size(2)));
    let unit = game.spawn(0.5, 0.5, (large, PathRequest::to_cell((5, 2))));
    assert_eq!((game.finish(unit), game.at(unit)), (7 * 4, Vec2::new(5.5, 2.5)));
}

#[test]
fn profiles_that_no_unit_has_any_more_make_room_for_new_ones() {
    let mut game = Game::open(2, 1);
    let unit = game.spawn(0.0, 0.0, Mover::new(900.0));
    for extra in 0..80 {
        let profile = NavProfile(Profile::default().with_aversion(TerrainKind(1), extra));
        game.unit(unit).insert((profile, PathRequest::to_cell((u32::from(extra % 2), 0))));
        game.finish(unit);
    }
    assert_eq!(game.outcomes(unit), vec![ARRIVED; 80]);
}

#[test]
fn combinations_that_are_not_supported_fail_clearly() {
    let hexagons = Grid::from_picture("....\n....", Moves::Four).unwrap().with_tiling(Tiling::HexAxial);
    let mut game = Game::empty().with_map(NavGrid::new(hexagons));
    let [large, sly] = [0, 1].map(|x| game.walker((x, 0), (3, 0)));
    game.unit(large).insert(NavProfile(Profile::default().with_size(2)));
    game.unit(sly).insert((Solid, AnyAngle));
    game.ticks(3);
    let expected = [PathError::SizeNeedsSquares, PathError::SolidAnyAngle].map(|reason| [Outcome::Failed(reason)]);
    assert_eq!([large, sly].map(|unit| game.outcomes(unit)), expected);
}

#[test]
fn any_angle_takes_the_straight_line() {
    let mut game = Game::open(9, 9);
    let unit = game.walker((0, 0), (8, 6));
    game.unit(unit).insert(AnyAngle);
    assert!(game.finish(unit).abs_diff(10 * 4) <= 1 && game.at(unit) == Vec2::new(8.0, 6.0));
}
