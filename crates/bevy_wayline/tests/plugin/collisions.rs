//! Who passes through whom, bumps, and keys.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{Bumped, prelude::*};

const AIR: NavGroups = NavGroups::new(0b10, 0b10);
/// They pass through each other, and through nobody else.
const ALLIES: NavGroups = NavGroups::new(0b100, !0b100);

#[derive(Resource, Default)]
struct Bumps(Vec<(Entity, Option<Entity>)>);

fn hearing_bumps(mut game: Game) -> Game {
    game.init_resource::<Bumps>()
        .add_observer(|on: On<Bumped>, mut all: ResMut<Bumps>| all.0.push((on.entity, on.other)));
    game
}

fn bumps(game: &Game, unit: Entity) -> Vec<Option<Entity>> {
    game.world().resource::<Bumps>().0.iter().filter(|bump| bump.0 == unit).map(|bump| bump.1).collect()
}

#[test]
fn groups_say_who_gets_past_a_guard_in_a_corridor() {
    let plain = NavGroups::default();
    for way in WAYS {
        for (own, guards, passes) in [
            (AIR, plain, true),
            (plain, AIR, true),
            (AIR, AIR, false),
            (ALLIES, ALLIES, true),
            (ALLIES, plain, false),
            (plain, ALLIES, false),
        ] {
            let mut game = Game::open(7, 1);
            let guard = game.solid(way, Vec3::X * 3.0, (guards, HoldGround));
            let unit = game.solid(way, Vec3::ZERO, (own, PathRequest::to_cell((6, 0))));
            game.unit(unit).insert(Mover::new(SPEED).with_patience(TICK * 64));
            game.finish_all(&[unit]);
            let (outcome, is_past) = (game.outcomes(unit), game.at(unit).x > 2.4);
            assert!(
                (outcome == [ARRIVED], is_past, game.at(guard).x) == (passes, passes, 3.0),
                "{way:?}, {own:?}, {guards:?}: {outcome:?}"
            );
        }
    }
}

#[test]
fn flyers_keep_apart_from_each_other_and_rest_above_walkers() {
    for way in WAYS {
        let mut game = Game::walled(20, 9, |_, _| false);
        let (flyers, walker) = (game.block(way, (0, 3), (3, 3)), game.solid(way, vec3(19.0, 0.0, 0.0), ()));
        flyers.iter().for_each(|&flyer| _ = game.unit(flyer).insert(AIR));
        game.trigger(GroupMove::new(flyers.clone(), PathRequest::to_cell((15, 4))));
        for _ in 0..300 {
            game.ticks(1);
            let points = game.points(&flyers);
            assert!((0..9).all(|a| (0..a).all(|b| points[a].distance(points[b]) > 0.68)));
        }
        game.unit(walker).insert(PathRequest::to_cell((15, 4)));
        game.assert_arrives(walker, vec3(15.0, 4.0, 0.0));
        assert!(flyers.iter().all(|&flyer| game.outcomes(flyer) == [ARRIVED]));
    }
}

#[test]
fn a_unit_on_cells_keeps_to_them_in_any_group() {
    let mut game = Game::open(8, 8).hearing_entries();
    let unit = game.solid(Way::OnCells, Vec3::ZERO, (AIR, PathRequest::to_world(vec2(6.3, 5.2))));
    for _ in 0..100 {
        game.ticks(1);
        assert!((game.at(unit) - game.at(unit).round()).abs().min_element() < 0.35, "{}", game.at(unit));
    }
    game.assert_arrives(unit, vec3(6.0, 5.0, 0.0));
    assert_eq!(game.log().entered.len(), 11);
}

#[test]
fn a_unit_that_runs_into_another_says_so_once() {
    for way in WAYS {
        let mut game = hearing_bumps(Game::open(7, 1));
        let guard = game.solid(way, Vec3::X * 3.0, NavTeam(1));
        let unit = game.solid(way, Vec3::ZERO, PathRequest::to_cell((6, 0)));
        // A round body that walks stops short of the guard.
        if way == Way::Freely {
            game.ticks(2);
            game.world_mut().trigger(Knockback::new(unit, Vec3::X * 40.0));
        }
        game.ticks(200);
        assert_eq!(
            bumps(&game, unit).into_iter().flatten().collect::<Vec<_>>(),
            [guard],
            "{way:?} at {}",
            game.at(unit)
        );
    }
}

#[test]
fn a_wall_is_bumped_by_a_step_or_a_throw_and_not_by_walking_round_it() {
    for way in WAYS {
        let mut game = hearing_bumps(Game::walled(12, 9, |x, y| x == 6 && y < 6));
        let unit = game.solid(way, vec3(1.0, 1.0, 0.0), PathRequest::to_cell((7, 2)));
        game.assert_arrives(unit, vec3(7.0, 2.0, 0.0));
        assert_eq!(bumps(&game, unit), []);
        match way {
            Way::OnCells => _ = game.unit(unit).insert(PathRequest::step(IVec2::NEG_X)),
            Way::Freely => game.world_mut().trigger(Knockback::new(unit, Vec3::NEG_X * 30.0)),
        }
        game.ticks(60);
        assert_eq!(bumps(&game, unit), [None]);
    }
}

#[test]
fn a_locked_door_is_a_door_for_those_with_its_key_and_a_wall_for_the_rest() {
    const RED: TerrainKind = TerrainKind(200);
    for (way, is_on_edge) in WAYS.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut game = Game::open(7, 1);
        let door = game.spawn(3.0, 0.0, NavDoor::default().with_key(RED));
        if is_on_edge {
            game.unit(door).insert(NavEdge::between((3, 0), (4, 0)));
        }
        game.add_observer(|on: On<WaitingAtDoor>, mut doors: Query<&mut NavDoor>| {
            doors.get_mut(on.door).unwrap().open()
        });
        let unit = game.solid(way, Vec3::ZERO, (NavKeys(vec![TerrainKind(201)]), PathRequest::to_cell((6, 0))));
        game.finish(unit);
        assert_eq!(game.outcomes(unit), [Outcome::Failed(PathError::Unreachable)]);
        game.edit::<NavKeys>(unit).0.push(RED);
        game.unit(unit).insert(PathRequest::to_cell((6, 0)));
        game.assert_arrives(unit, Vec3::X * 6.0);
    }
}

#[test]
fn a_paused_body_is_thrown_as_far_as_any_other() {
    let mut game = Game::walled(40, 9, |_, _| false);
    let units = [2.0, 6.0].map(|y| game.solid(Way::Freely, vec3(1.0, y, 0.0), ()));
    game.ticks(2);
    game.edit::<Mover>(units[0]).pause();
    game.ticks(2);
    units.into_iter().for_each(|unit| game.world_mut().trigger(Knockback::new(unit, Vec3::X * 24.0)));
    game.ticks(200);
    assert!((game.at(units[0]).x - game.at(units[1]).x).abs() < 0.1, "{:?}", game.points(&units));
}
