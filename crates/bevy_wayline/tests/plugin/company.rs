//! What units do to each other: leaders and followers, queues, sizes, and both sorts together.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{Formation, prelude::*};

fn point(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn at_a_walk(game: &mut Game, units: &[Entity]) {
    units.iter().for_each(|&unit| game.edit::<Mover>(unit).speed = 4.0);
}

fn assert_all_arrive(game: &mut Game, units: &[Entity], note: impl std::fmt::Debug) {
    game.finish_all(units);
    let outcomes: Vec<_> = units.iter().flat_map(|&unit| game.outcomes(unit)).collect();
    assert_eq!(outcomes, vec![ARRIVED; units.len()], "{note:?}");
}

#[test]
fn a_chaser_does_not_back_away_from_a_target_that_runs_at_it() {
    let mut game = Game::walled(60, 9, |_, _| false);
    let player = game.spawn(50.0, 4.0, (Steering::default(), Solid, NavTeam(1)));
    let chaser = game.solid(Way::Freely, point(10.0, 4.0), PathRequest::follow(player));
    game.edit::<Mover>(chaser).speed = 2.0;
    for _ in 0..320 {
        let before = game.at(chaser).x;
        game.edit::<Transform>(player).translation.x -= 5.0 / 64.0;
        game.ticks(1);
        assert!(game.at(chaser).x >= before);
    }
    assert!(game.at(chaser).x > 19.0);
}

#[test]
fn a_leader_walks_through_its_own_followers_and_they_all_come_to_rest() {
    for (own, theirs) in WAYS.into_iter().flat_map(|own| WAYS.map(|theirs| (own, theirs))) {
        let mut game = Game::walled(50, 30, |_, _| false);
        let leader = game.solid(own, point(25.0, 15.0), ());
        let pack = game.block(theirs, (12, 12), (4, 6));
        at_a_walk(&mut game, &[&pack[..], &[leader]].concat());
        pack.iter().for_each(|&unit| _ = game.unit(unit).insert(PathRequest::follow(leader)));
        game.ticks(512);
        assert!(game.at(leader).distance(Vec2::new(25.0, 15.0)) < 0.1, "{own:?} before {theirs:?}");
        game.unit(leader).insert(PathRequest::to_cell((5, 15)));
        let ticks = game.finish(leader);
        assert!(ticks < 560 && game.outcomes(leader) == [ARRIVED], "{own:?} before {theirs:?}: {ticks} ticks");
        game.ticks(640);
        let before = game.points(&pack);
        game.ticks(64);
        assert_eq!(
            (game.points(&pack), game.at(leader).round()),
            (before, Vec2::new(5.0, 15.0)),
            "{own:?} before {theirs:?}"
        );
    }
}

#[test]
fn a_driven_leader_and_its_pack_come_to_rest_in_a_corner_and_at_a_pillar() {
    for click in [Vec2::ZERO, Vec2::new(8.3, 8.4), Vec2::new(0.0, 12.0)] {
        let mut game = Game::walled(40, 26, |x, y| x == 0 || y == 0 || (x / 2, y / 2) == (4, 4));
        let drive = |mut units: Query<(&DesiredVelocity, &mut Transform)>| {
            units.iter_mut().for_each(|(desired, mut at)| at.translation += desired.get() * TICK.as_secs_f32())
        };
        game.add_systems(FixedUpdate, drive.after(NavSystems::Move));
        let player = game.spawn(20.0, 12.0, (Steering::new(0.45), Solid, Mover::new(8.0), DesiredVelocity::default()));
        let pack = game.block(Way::Freely, (1, 1), (6, 20));
        at_a_walk(&mut game, &pack);
        pack.iter().for_each(|&unit| _ = game.unit(unit).insert((Steering::new(0.3), PathRequest::follow(player))));
        game.ticks(640);
        game.unit(player).insert(PathRequest::to_world(click).or_nearest());
        assert!(game.finish(player) < 640 && matches!(game.outcomes(player)[..], [Outcome::Arrived(_)]), "to {click}");
        game.ticks(960);
        let before = game.points(&pack);
        game.ticks(64);
        assert_eq!(game.points(&pack), before, "to {click}");
    }
}

#[test]
fn a_resting_follower_that_is_thrown_comes_back() {
    let mut game = Game::walled(30, 9, |_, _| false);
    let player = game.spawn(4.0, 4.0, (Steering::default(), Solid));
    let follower = game.solid(Way::Freely, point(8.0, 4.0), PathRequest::follow(player));
    game.ticks(128);
    game.world_mut().trigger(Knockback::new(follower, Vec3::X * 40.0));
    game.ticks(256);
    assert!(game.at(follower).x < 5.1);
}

#[test]
fn large_and_small_units_of_one_team_pass_in_a_gate() {
    for way in WAYS {
        let mut game = Game::walled(50, 24, |x, y| x == 25 && !(11..14).contains(&y));
        let large = NavProfile(Profile::default().with_size(2));
        let rams = [10.5, 12.5].map(|y| game.solid(way, point(18.5, y), large.clone()));
        rams.iter().filter(|_| way == Way::Freely).for_each(|&ram| _ = game.unit(ram).insert(Steering::new(0.9)));
        let villagers = game.block(way, (32, 9), (5, 6));
        game.trigger(GroupMove::new(rams, PathRequest::to_cell((44, 12))));
        game.trigger(GroupMove::new(villagers.clone(), PathRequest::to_cell((5, 12))));
        assert_all_arrive(&mut game, &[&rams, &villagers[..]].concat(), way);
    }
}

#[test]
fn a_member_that_is_paused_when_its_march_is_ordered_comes_after() {
    for way in WAYS {
        let mut game = Game::walled(30, 9, |_, _| false);
        let pair = game.block(way, (1, 3), (1, 2));
        game.edit::<Mover>(pair[0]).pause();
        game.trigger(GroupMove::new(
            pair.clone(),
            PathRequest::to_cell((25, 4)).in_formation(Formation::line().keeping_pace()),
        ));
        game.ticks(30);
        game.edit::<Mover>(pair[0]).resume();
        assert_all_arrive(&mut game, &pair, way);
    }
}

#[test]
fn a_unit_on_cells_goes_round_a_body_that_was_spawned_with_it() {
    let mut game = Game::walled(20, 5, |_, _| false);
    let unit = game.solid(Way::OnCells, point(1.0, 2.0), PathRequest::to_cell((18, 2)));
    let sentry = game.solid(Way::Freely, point(2.0, 2.0), (HoldGround, NavTeam(1)));
    for _ in 0..128 {
        game.ticks(1);
        assert!(game.at(unit).distance(game.at(sentry)) > 0.69);
    }
    assert_eq!(game.outcomes(unit), [ARRIVED]);
}

#[test]
fn a_group_of_both_sorts_arrives_whole() {
    for goal in (7..14).flat_map(|x| (5..10).map(move |y| (x, y))) {
        let mut game = Game::walled(20, 15, |_, _| false);
        let mut units =
            [(1.0, 6.0), (2.0, 6.0), (1.0, 8.0)].map(|(x, y)| game.solid(Way::OnCells, point(x, y), ())).to_vec();
        units.extend(game.block(Way::Freely, (1, 7), (2, 1)));
        at_a_walk(&mut game, &units);
        game.trigger(GroupMove::new(units.clone(), PathRequest::to_cell(goal)));
        assert_all_arrive(&mut game, &units, goal);
    }
}

#[test]
fn two_teams_queue_at_a_closed_door_for_as_long_as_it_takes() {
    for ways in [[Way::OnCells; 2], [Way::Freely; 2], WAYS] {
        let mut game = Game::walled(30, 11, |x, y| x == 15 && y != 5);
        let door = game.spawn(15.0, 5.0, NavDoor::default());
        let recruit = |number: u32| {
            let (x, y) = (number % 4, 3 + number / 4);
            let order = (NavTeam(number % 2), PathRequest::to_cell((21 + 2 * x, 2 * y - 5)));
            game.solid(ways[number as usize / 2 % 2], point(4.0 + x as f32, y as f32), order)
        };
        let units: Vec<Entity> = (0..20).map(recruit).collect();
        at_a_walk(&mut game, &units);
        game.ticks(60 * 64);
        assert_eq!(game.log().outcomes.len(), 0, "{ways:?}");
        game.edit::<NavDoor>(door).open();
        assert_all_arrive(&mut game, &units, ways);
    }
}

#[test]
fn trucks_that_share_a_dock_all_get_their_turns() {
    const DOCK: UVec2 = UVec2::new(10, 9);
    /// What a truck does if the dock is taken.
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Habit {
        AsksAgain,
        AsksAfterARest,
        TakesTurns,
    }
    for (way, habit) in WAYS
        .into_iter()
        .flat_map(|way| [Habit::AsksAgain, Habit::AsksAfterARest, Habit::TakesTurns].map(|habit| (way, habit)))
    {
        let terrain = |cell: UVec2| if cell.y == 9 && cell != DOCK { Terrain::WALL } else { Terrain::OPEN };
        let mut game =
            Game::empty().with_map(NavGrid::new(Grid::from_fn(UVec2::new(21, 10), Moves::Four, terrain).unwrap()));
        let homes: Vec<UVec2> = (0..10).map(|number| UVec2::new(1 + 2 * number, 0)).collect();
        let trucks: Vec<Entity> = homes.iter().map(|home| game.solid(way, home.as_vec2().extend(0.0), ())).collect();
        at_a_walk(&mut game, &trucks);
        let dock = game.spawn(DOCK.x as f32, DOCK.y as f32, ());
        let (mut goals, mut rested, mut deliveries) = ([DOCK; 10], [0; 10], [0; 10]);
        for _ in 0..180 * 64 {
            for (number, &truck) in trucks.iter().enumerate() {
                if game.world().get::<PathRequest>(truck).is_some() {
                    continue;
                }
                let is_there = game.at(truck).distance(goals[number].as_vec2()) < 0.3;
                rested[number] += 1;
                if rested[number] <= 64 && is_there {
                    game.unit(truck).insert_if_new(HoldGround);
                }
                if rested[number] <= 64 && (is_there || habit == Habit::AsksAfterARest) {
                    continue;
                }
                if is_there {
                    deliveries[number] += u32::from(goals[number] == DOCK);
                    goals[number] = if goals[number] == DOCK { homes[number] } else { DOCK };
                }
                rested[number] = 0;
                game.unit(truck).remove::<HoldGround>().insert(match habit {
                    Habit::TakesTurns if goals[number] == DOCK => {
                        PathRequest::to_entity(dock).within(0.0).taking_turns()
                    }
                    _ => PathRequest::to_cell(goals[number]),
                });
            }
            game.ticks(1);
        }
        assert!(deliveries.iter().all(|&count| count >= 4), "{way:?}, {habit:?}: {deliveries:?}");
    }
}

#[test]
fn a_halted_unit_with_collision_groups_stops_on_a_centre() {
    for ticks in 20..36 {
        let mut game = Game::walled(20, 20, |_, _| false);
        let unit =
            game.solid(Way::OnCells, Vec3::ZERO, (NavGroups::new(2, 2), PathRequest::to_cell((19, ticks % 2 * 19))));
        at_a_walk(&mut game, &[unit]);
        game.ticks(ticks);
        game.world_mut().trigger(Halt { entity: unit });
        game.ticks(64);
        assert!(game.at(unit).distance(game.at(unit).round()) < 0.01, "on {}", game.at(unit));
    }
}

#[test]
fn a_unit_is_no_threat_to_itself() {
    let mut game = Game::walled(30, 9, |_, _| false);
    let herd = game.block(Way::OnCells, (10, 4), (2, 1));
    game.unit(herd[1]).insert(PathRequest::away_from(herd.clone(), 3.0));
    assert!(game.finish(herd[1]) < 32 && game.outcomes(herd[1]) == [ARRIVED]);
}

#[test]
fn a_thousand_that_are_told_to_flee_are_all_running_within_half_a_second() {
    for way in WAYS {
        let mut game = Game::walled(200, 200, |x, y| x % 9 == 0 && y % 14 == 0);
        let wolf = game.spawn(100.0, 100.0, ());
        let places = (0..1000)
            .map(|number| Vec2::new(80.0 + (number % 32) as f32 * 1.25, 80.0 + (number / 32) as f32 * 1.25).round());
        let deer: Vec<Entity> = places.map(|at| game.solid(way, at.extend(0.0), ())).collect();
        deer.iter().for_each(|&unit| _ = game.unit(unit).remove::<Solid>());
        game.ticks(64);
        let before = game.points(&deer);
        deer.iter().for_each(|&unit| _ = game.unit(unit).insert(PathRequest::away_from([wolf], 32.0)));
        game.ticks(32);
        assert_eq!(game.points(&deer).iter().zip(before).filter(|(now, then)| *now == then).count(), 0, "{way:?}");
        assert_all_arrive(&mut game, &deer, way);
    }
}
