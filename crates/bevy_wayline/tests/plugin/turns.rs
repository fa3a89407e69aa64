//! Movement points, single steps and swaps.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const SHORT: Outcome = Outcome::Arrived(Reach::Short);

fn take_turn(game: &mut Game, unit: Entity, request: PathRequest) -> (Outcome, Vec2) {
    game.unit(unit).insert(request);
    game.finish_all(&[unit]);
    (game.outcomes(unit).pop().unwrap(), (game.at(unit) * 4.0).round() / 4.0)
}

#[test]
fn a_unit_walks_as_far_as_its_points_pay_for_turn_after_turn() {
    for way in WAYS {
        let mut game = Game::picture("...3......");
        let unit = game.solid(way, Vec3::ZERO, ());
        let request = PathRequest::to_cell((9, 0)).spending_at_most(4.0);
        let turns = [(); 4].map(|()| take_turn(&mut game, unit, request.clone()));
        assert_eq!(
            turns.map(|(outcome, at)| (outcome, at.x)),
            [(SHORT, 2.0), (SHORT, 4.0), (SHORT, 8.0), (ARRIVED, 9.0)]
        );
        let back = |points| PathRequest::to_cell((0, 0)).spending_at_most(points);
        assert_eq!(take_turn(&mut game, unit, back(0.5)), (SHORT, vec2(9.0, 0.0)));
        assert_eq!(take_turn(&mut game, unit, back(f64::NAN)).0, Outcome::Failed(PathError::InvalidRange));
    }
}

#[test]
fn points_that_are_spent_stay_spent_when_the_way_changes() {
    for way in WAYS {
        let mut game = Game::picture("............\n.##########.\n............");
        let unit = game.solid(way, Vec3::ZERO, PathRequest::to_cell((11, 0)).spending_at_most(10.0));
        while game.at(unit).x < 2.6 {
            game.ticks(1);
        }
        game.set((6, 0), Terrain::WALL);
        game.finish_all(&[unit]);
        assert!(
            game.outcomes(unit) == [SHORT] && game.at(unit).distance(vec2(2.0, 2.0)) < 0.1,
            "{way:?}: {}",
            game.at(unit)
        );
    }
}

#[test]
fn a_turn_ends_before_a_cell_that_is_taken_or_goes_round_it() {
    for way in WAYS {
        let mut game = Game::open(9, 2);
        let [unit, other] = [0.0, 3.0].map(|x| game.solid(way, Vec3::X * x, ()));
        game.ticks(30);
        let request = PathRequest::to_cell((8, 0)).spending_at_most(3.0);
        assert_eq!(take_turn(&mut game, unit, request.clone()), (SHORT, vec2(2.0, 0.0)));
        assert_eq!(take_turn(&mut game, unit, request.avoiding_units()).1.element_sum(), 5.0);
        let range = game.with::<Navigation, _>(|navigation| {
            navigation.unit(unit).unwrap().avoiding_units_where(|own| own == other).range(9.0).unwrap()
        });
        assert!(range.cost((3, 0)).is_none() && game.at(other).distance(vec2(3.0, 0.0)) < 0.15);
    }
}

#[test]
fn a_step_is_one_step_or_none() {
    for way in WAYS {
        let mut game = Game::picture("....\n..#.");
        let [unit, _] = [vec3(0.0, 0.0, 0.0), vec3(1.0, 1.0, 0.0)].map(|at| game.solid(way, at, ()));
        game.ticks(30);
        let steps = [IVec2::X, IVec2::X, IVec2::Y, IVec2::NEG_Y, IVec2::MAX, IVec2::NEG_X];
        let failed = |reason| (Outcome::Failed(reason), Vec2::X);
        let outcomes = [
            (ARRIVED, Vec2::X),
            failed(PathError::GoalBlocked),
            failed(PathError::Blocked),
            failed(PathError::GoalOutside),
            failed(PathError::GoalOutside),
            (ARRIVED, Vec2::ZERO),
        ];
        assert_eq!(steps.map(|step| take_turn(&mut game, unit, PathRequest::step(step))), outcomes);
    }
}

#[test]
fn neighbours_swap_where_there_is_no_room_to_pass() {
    for ways in WAYS.into_iter().flat_map(|own| WAYS.map(|other| [own, other, other])) {
        let mut game = Game::open(3, 1);
        let [unit, other, far] = [0, 1, 2].map(|x| game.solid(ways[x], Vec3::X * x as f32, HoldGround));
        game.ticks(30);
        assert_eq!(
            take_turn(&mut game, unit, PathRequest::swap_with(far)),
            (Outcome::Failed(PathError::Blocked), Vec2::ZERO)
        );
        game.unit(unit).insert(PathRequest::swap_with(other));
        for _ in 0..60 {
            let before = game.points(&[unit, other]);
            game.ticks(1);
            assert!(
                before.iter().zip(game.points(&[unit, other])).all(|(from, to)| from.distance(to) < 0.3),
                "{ways:?}"
            );
        }
        assert_eq!(
            game.points(&[other, unit, far]).iter().map(|at| (at.x * 4.0).round()).collect::<Vec<_>>(),
            [0.0, 4.0, 8.0],
            "{ways:?}"
        );
        assert_eq!((game.outcomes(unit).pop(), game.outcomes(other)), (Some(ARRIVED), vec![]));
        let occupants =
            game.with::<Navigation, _>(|navigation| [0, 1].map(|x| navigation.only_map().unwrap().occupant((x, 0))));
        assert_eq!(occupants, [Some(other), Some(unit)]);
    }
}
