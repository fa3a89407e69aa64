//! Very many units, and what they save when nobody watches each cell.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{NavSubstep, NavSystems, prelude::*};

/// Enough for the scans to be shared among threads.
const UNITS: u32 = 25_000;

fn march(mut game: Game) -> Vec<(Vec3, NavState)> {
    let shifted = game.world_mut().spawn(Transform::from_xyz(0.0, -1.0, 0.0)).id();
    let units: Vec<Entity> = (0..UNITS)
        .map(|at| {
            let unit = game.spawn((at % 100) as f32, (1 + at / 100) as f32, Mover::new(5.0 + (at % 7) as f32));
            if at % 1000 == 0 {
                game.unit(unit).insert(ChildOf(shifted));
            }
            unit
        })
        .collect();
    game.world_mut().trigger(GroupMove::new(units.clone(), PathRequest::to_cell((400, 130))));
    game.insert_resource(bevy_wayline::PlanningBudget(bevy_wayline::wayline::Work::UNLIMITED));
    game.ticks(9);
    game.edit::<Transform>(units[7]).translation.x = 300.0;
    game.unit(units[8]).remove::<PathRequest>();
    game.set((101, 100), Terrain::WALL);
    game.ticks(14);
    game.frames(1, TICK / 2);
    units.iter().map(|&unit| (game.get::<Transform>(unit).translation, *game.get::<NavState>(unit))).collect()
}

#[test]
fn an_army_is_shown_just_the_same_whether_or_not_its_cells_are_observed() {
    let [heard, unheard] = [Game::open(512, 260).hearing_entries(), Game::open(512, 260)].map(march);
    assert_eq!(heard.iter().zip(&unheard).position(|(heard, unheard)| heard != unheard), None);
    let start = |at: u32| uvec3(at % 100, 1 + at / 100, 0).as_vec3();
    assert!((0..).zip(&unheard).all(|(at, (now, _))| at == 8 || now.distance(start(at)) > 1.0));
    assert!((unheard[7].0.x - 300.0).abs() < 3.0 && unheard[8].1.activity() == Activity::Idle);
}

#[test]
fn an_observer_that_comes_late_hears_of_every_cell_from_then_on() {
    let mut game = Game::open(30, 1);
    let unit = game.walker((0, 0), (29, 0));
    game.ticks(42);
    game.unit(unit).observe(|on: On<CellEntered>, mut log: ResMut<Log>| log.entered.push(on.cell));
    game.finish(unit);
    assert_eq!(game.log().entered, (11..30).map(|x| UVec2::new(x, 0)).collect::<Vec<_>>());
}

#[test]
fn a_system_in_the_substep_sees_a_unit_on_every_centre_that_it_passes() {
    let mut game = Game::open(30, 1);
    let watch = |unit: Single<&NavState>, mut log: ResMut<Log>| log.entered.extend(unit.cell());
    game.add_systems(NavSubstep, watch.before(NavSystems::Traffic));
    // At this speed no tick ends on a centre before the last.
    let unit = game.spawn(0.0, 0.0, (Mover::new(15.0), PathRequest::to_cell((12, 0))));
    game.finish(unit);
    assert_eq!(game.log().entered, (1..12).map(|x| UVec2::new(x, 0)).collect::<Vec<_>>());
}

#[test]
fn a_larger_planning_budget_is_never_slower() {
    let ticks = |times: u64| {
        let is_rubble =
            |x: u32, y: u32| y > 0 && y < 159 && fastrand::Rng::with_seed(u64::from(x << 16 | y)).u8(..5) == 0;
        let mut game = Game::walled(160, 160, is_rubble);
        let usual = bevy_wayline::PlanningBudget::default().0.0;
        game.insert_resource(bevy_wayline::PlanningBudget(bevy_wayline::wayline::Work(usual * times / 8)));
        let request = |number: u32| PathRequest::to_cell((number % 160, 159)).with_algorithm(Algorithm::Dijkstra);
        (0..500).for_each(|number| _ = game.spawn((number * 7 % 160) as f32, 0.0, request(number)));
        (1..).find(|_| {
            game.ticks(1);
            game.log().paths + game.log().outcomes.len() == 500
        })
    };
    let (usual, larger) = (ticks(8), ticks(9));
    assert!(larger <= usual, "{larger:?} ticks, and {usual:?} by default");
}
