//! Requests that go before a unit's others.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

fn interrupt(game: &mut Game, unit: Entity, request: PathRequest) {
    game.world_mut().trigger(Interrupt::new(unit, request));
    game.world_mut().flush();
}

/// It is on its way to the first of two stops, and then on an interruption that never ends.
fn interrupted(way: Way) -> (Game, Entity) {
    let mut game = Game::empty().with_map((SaveId(0), open_grid(30, 20)));
    let unit =
        game.solid(way, Vec3::ZERO, (SaveId(1), Itinerary::queue([(29, 0), (29, 19)].map(PathRequest::to_cell))));
    game.ticks(20);
    interrupt(&mut game, unit, PathRequest::wander(2.0));
    game.ticks(200);
    assert!(game.outcomes(unit).is_empty() && game.at(unit).x < 9.0);
    (game, unit)
}

#[test]
fn a_second_interruption_cancels_the_first_and_the_unit_goes_on_however_that_ends() {
    let unreachable = Outcome::Failed(PathError::GoalOutside);
    for (way, (goal, end)) in
        WAYS.into_iter().flat_map(|way| [((2, 9), ARRIVED), ((99, 9), unreachable.clone())].map(|case| (way, case)))
    {
        let (mut game, unit) = interrupted(way);
        interrupt(&mut game, unit, PathRequest::to_cell(goal));
        game.ticks(400);
        assert_eq!(game.outcomes(unit), [Outcome::Cancelled, end, ARRIVED, ARRIVED], "{way:?}");
        assert_eq!(game.at(unit).round(), vec2(29.0, 19.0));
    }
}

#[test]
fn removing_an_interruption_resumes_and_a_halt_or_a_new_request_cancels_all() {
    let (mut game, unit) = interrupted(Way::Freely);
    game.unit(unit).remove::<PathRequest>();
    game.ticks(400);
    assert_eq!(game.outcomes(unit), [Outcome::Cancelled, ARRIVED, ARRIVED]);

    let (mut game, entity) = interrupted(Way::Freely);
    game.world_mut().trigger(Halt { entity });
    game.ticks(400);
    assert_eq!(game.outcomes(entity), [Outcome::Cancelled, Outcome::Cancelled]);

    let (mut game, unit) = interrupted(Way::OnCells);
    game.unit(unit).insert(PathRequest::to_cell((3, 3)));
    game.ticks(400);
    assert_eq!(game.outcomes(unit), [Outcome::Cancelled, Outcome::Cancelled, ARRIVED]);
}

#[test]
fn a_member_goes_back_to_its_place_in_the_formation() {
    for way in WAYS {
        let [calm, troubled] = [false, true].map(|is_interrupted| {
            let mut game = Game::open(50, 30);
            let squad = game.block(way, (2, 12), (1, 5));
            game.trigger(GroupMove::new(
                squad.clone(),
                PathRequest::to_cell((40, 14)).in_formation(Formation::line().with_spacing(3.0)),
            ));
            game.ticks(20);
            if is_interrupted {
                interrupt(&mut game, squad[0], PathRequest::to_cell((5, 28)));
            }
            game.ticks(400);
            game.points(&squad)
        });
        assert!(calm.iter().zip(&troubled).all(|(a, b)| a.distance(*b) < 0.05), "{way:?}: {calm:?} and {troubled:?}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn what_is_set_aside_and_ranks_and_alliances_outlast_a_save() {
    use crate::saves::{by_id, load, text};
    let (mut old, unit) = interrupted(Way::Freely);
    old.unit(unit).insert(FormationRank(3));
    old.insert_resource(NavAlliances::default().with(4, 2));
    let (saved, mut new) = (text(&mut old), Game::empty());
    for game in [&mut new, &mut old] {
        load(game, &saved);
        let unit = by_id(game, 1);
        game.ticks(100);
        assert!(game.at(unit).x < 9.0 && *game.get::<FormationRank>(unit) == FormationRank(3));
        assert!(game.world().resource::<NavAlliances>().are_allied(2, 4));
        game.unit(unit).remove::<PathRequest>();
        game.ticks(400);
        assert_eq!(game.at(unit).round(), vec2(29.0, 19.0));
    }
}

#[test]
fn a_unit_that_loses_its_mover_does_not_take_up_what_was_set_aside() {
    let mut game = Game::open(30, 5);
    let unit = game.walker((0, 0), (29, 0));
    game.ticks(8);
    interrupt(&mut game, unit, PathRequest::to_cell((20, 4)));
    game.ticks(8);
    game.unit(unit).remove::<Mover>();
    game.ticks(8);
    assert_eq!(game.outcomes(unit), [Outcome::Cancelled, Outcome::Cancelled]);
    assert!(!game.unit(unit).contains::<PathRequest>());
}
