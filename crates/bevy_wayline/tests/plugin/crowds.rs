use crate::game::*;
use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_wayline::prelude::*;
use std::{collections::HashSet, time::Duration};

fn occupant(game: &mut Game, cell: (u32, u32)) -> Option<Entity> {
    game.world_mut().run_system_once(move |navigation: Navigation| navigation.only_map()?.occupant(cell)).unwrap()
}

#[test]
fn an_idle_unit_steps_aside_and_returns_with_no_second_arrival() {
    let mut game = Game::picture("####.##\n.......").hearing_entries();
    let idle = game.spawn(2.0, 0.0, (Mover::new(SPEED), Solid, PathRequest::to_cell((3, 0))));
    game.finish(idle);
    let passer = game.spawn(0.0, 0.0, (Mover::new(SPEED), Solid, PathRequest::to_cell((6, 0))));
    game.finish(passer);
    game.ticks(20);
    assert!(game.log().entered.contains(&UVec2::new(4, 1)));
    assert_eq!(
        (game.outcomes(idle), game.outcomes(passer), occupant(&mut game, (3, 0))),
        (vec![ARRIVED], vec![ARRIVED], Some(idle))
    );
}

#[test]
fn a_guard_blocks_the_way_until_it_is_dismissed() {
    let guards: [(fn(&mut EntityWorldMut), fn(&mut EntityWorldMut)); 3] = [
        (|guard| _ = guard.insert((Mover::new(SPEED), HoldGround)), |guard| _ = guard.remove::<HoldGround>()),
        (|guard| _ = guard.insert((Mover::new(SPEED), NavTeam(7))), |guard| guard.get_mut::<NavTeam>().unwrap().0 = 0),
        (|_| (), |guard| _ = guard.remove::<Solid>()),
    ];
    for (post, dismiss) in guards {
        let mut game = Game::picture("###.#\n.....");
        let guard = game.spawn(2.0, 0.0, Solid);
        post(&mut game.unit(guard));
        let unit = game.spawn(
            0.0,
            0.0,
            (Mover::new(SPEED).with_patience(Duration::from_secs(1)), Solid, PathRequest::to_cell((4, 0))),
        );
        game.ticks(30);
        assert_eq!(game.get::<NavState>(unit).activity(), Activity::Waiting);
        assert!(game.finish(unit) < 64);
        dismiss(&mut game.unit(guard));
        game.unit(unit).insert(PathRequest::to_cell((4, 0)));
        game.finish(unit);
        assert_eq!(game.outcomes(unit), [Outcome::Failed(PathError::Blocked), ARRIVED]);
    }
}

#[test]
fn a_despawn_in_mid_step_frees_both_cells_at_once() {
    let mut game = Game::open(5, 1);
    let unit = game.spawn(0.0, 0.0, (Mover::new(SPEED), Solid, PathRequest::to_cell((4, 0))));
    game.ticks(2);
    assert_eq!([0, 1, 2].map(|x| occupant(&mut game, (x, 0))), [Some(unit), Some(unit), None]);
    game.unit(unit).despawn();
    assert_eq!([0, 1].map(|x| occupant(&mut game, (x, 0))), [None; 2]);
}

#[test]
fn a_group_move_gives_each_unit_a_place_and_one_outcome() {
    for count in [6, 60] {
        let mut game = Game::open(40, 20);
        let units: Vec<Entity> = (0..count).map(|_| game.spawn(5.0, 10.0, (Mover::new(SPEED), Solid))).collect();
        let gone = game.spawn(0.0, 0.0, ());
        game.unit(gone).despawn();
        let listed = units.iter().chain(&units).copied().chain([gone]);
        game.world_mut().trigger(GroupMove::new(listed, PathRequest::to_cell((30, 10)).with_tag(RequestTag(9))));
        game.ticks(400);
        let places: HashSet<UVec2> = units.iter().map(|&unit| game.at(unit).as_uvec2()).collect();
        assert!(places.len() == count && places.iter().all(|place| place.manhattan_distance(UVec2::new(30, 10)) <= 5));
        assert!(
            game.log().outcomes.len() == count
                && game.log().outcomes.iter().all(|(_, outcome, tag)| (outcome, tag.0) == (&ARRIVED, 9))
        );
    }
}
