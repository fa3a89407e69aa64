//! Routes that see other units.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use std::time::Duration;

/// The ticks until none has a request. All must have arrived.
#[track_caller]
fn time_of(game: &mut Game, units: &[Entity]) -> u32 {
    let ticks = (1..20_000).find(|_| {
        game.ticks(1);
        units.iter().all(|&unit| game.world().get::<PathRequest>(unit).is_none())
    });
    units.iter().for_each(|&unit| assert_eq!(game.outcomes(unit), [ARRIVED], "on {}", game.at(unit)));
    ticks.unwrap()
}

fn send(game: &mut Game, units: &[Entity], goal: (u32, u32)) {
    game.trigger(GroupMove::new(units.to_vec(), PathRequest::to_cell(goal)));
}

#[test]
fn an_army_spreads_over_the_gaps_of_a_wall_of_any_kind() {
    type Wall = fn(&[u32]) -> Game;
    let straight: Wall = |gaps| Game::walled(50, 50, |x, y| x == 25 && !gaps.contains(&y));
    let diagonal: Wall =
        |gaps| Game::walled(50, 50, |x, y| x + y == 50 && !gaps.iter().any(|gap| (gap - 1..=gap + 1).contains(&y)));
    let thin: Wall = |gaps| {
        let mut game = Game::walled(50, 50, |_, _| false);
        let fenced = (0..50).filter(|&y| !gaps.contains(&(y as u32)));
        fenced.for_each(|y| _ = game.world_mut().spawn(NavEdge::between((25, y), (26, y))));
        game
    };
    for (way, (kind, wall)) in
        WAYS.into_iter().flat_map(|way| [straight, diagonal, thin].into_iter().enumerate().map(move |wall| (way, wall)))
    {
        let [one, three] = [&[25][..], &[18, 25, 32]].map(|gaps| {
            let mut game = wall(gaps);
            let army = game.block(way, (2, 12), (10, 12));
            send(&mut game, &army, (41, 33));
            // How long the last take to find their places among the rest has nothing to do with the gaps.
            let is_across = |at: &Vec2| if kind == 1 { at.x + at.y > 50.0 } else { at.x > 25.5 };
            let crossing = (1..5000).find(|_| {
                game.ticks(1);
                game.points(&army).iter().all(is_across)
            });
            time_of(&mut game, &army);
            crossing.unwrap()
        });
        assert!(three * 10 < one * 8, "{way:?}, wall {kind}: {three} ticks by three gaps, {one} by one");
    }
}

#[test]
fn a_few_keep_to_the_cheapest_route_through_a_gap() {
    for way in WAYS {
        let mut game = Game::walled(40, 40, |x, y| x == 20 && y != 5 && y != 30);
        let squad = game.block(way, (5, 4), (3, 3));
        send(&mut game, &squad, (35, 5));
        time_of(&mut game, &squad);
        assert_eq!(game.log().paths, 9, "{way:?}");
    }
}

#[test]
fn a_pocket_of_idle_enemies_is_passed_as_a_wall_of_its_shape_is() {
    let is_pocket =
        |x: u32, y: u32| (x == 30 && (14..=26).contains(&y)) || ((24..30).contains(&x) && (y == 14 || y == 26));
    for (way, theirs) in WAYS.into_iter().flat_map(|way| WAYS.map(|theirs| (way, theirs))) {
        let [wall, enemies] = [true, false].map(|is_wall| {
            let mut game = Game::walled(45, 40, |x, y| is_wall && is_pocket(x, y));
            for (x, y) in
                (0..45).flat_map(|x| (0..40).map(move |y| (x, y))).filter(|&(x, y)| !is_wall && is_pocket(x, y))
            {
                game.solid(theirs, vec3(x as f32, y as f32, 0.0), NavTeam(1));
            }
            let unit = game.solid(way, vec3(2.0, 20.0, 0.0), PathRequest::to_cell((40, 20)));
            game.edit::<Mover>(unit).speed = 4.0;
            time_of(&mut game, &[unit])
        });
        assert!(enemies * 10 < wall * 11, "{way:?} past {theirs:?}: {enemies} ticks, and {wall} past a wall");
    }
}

/// Two rooms, with a link between them.
fn rooms(cost: u16) -> Game {
    let mut game = Game::walled(41, 15, |x, _| x == 20);
    game.world_mut().spawn(NavLink(Link::two_way((15, 7), (25, 7)).with_cost(cost)));
    game
}

#[test]
fn a_long_link_carries_a_file() {
    for way in WAYS {
        let [short, long] = [1, 10].map(|cost| {
            let mut game = rooms(cost);
            let squad = game.block(way, (3, 5), (4, 5));
            send(&mut game, &squad, (35, 7));
            time_of(&mut game, &squad)
        });
        assert!(long * 2 < short * 3, "{way:?}: {long} ticks by a long link, {short} by a short one");
    }
}

#[test]
fn two_way_traffic_through_one_link_never_fails() {
    for ((west, east), cost) in [(0, 0), (0, 1), (1, 1)].into_iter().flat_map(|ways| [1, 6].map(|cost| (ways, cost))) {
        let mut game = rooms(cost);
        let (west, east) = (game.block(WAYS[west], (8, 5), (4, 5)), game.block(WAYS[east], (29, 5), (4, 5)));
        send(&mut game, &west, (36, 7));
        send(&mut game, &east, (4, 7));
        time_of(&mut game, &[west, east].concat());
    }
}

#[test]
fn a_unit_in_a_link_has_a_position_and_takes_up_room_again_if_it_is_halted() {
    for way in WAYS {
        let mut game = rooms(20);
        let [first, second] =
            [15.0, 13.0].map(|x| game.solid(way, vec3(x, 7.0, 0.0), PathRequest::to_cell((x as u32 + 20, 7))));
        game.ticks(44);
        let [ahead, behind] = game.with::<Navigation, _>(|navigation| {
            [first, second].map(|unit| navigation.position_in_link(unit).unwrap().x)
        });
        assert!((19.5..21.0).contains(&ahead) && (16.0..ahead - 0.4).contains(&behind), "{way:?}: {ahead}, {behind}");
        [first, second].into_iter().for_each(|entity| game.world_mut().trigger(Halt { entity }));
        game.ticks(64);
        assert!(game.at(first).distance(game.at(second)) > 0.69, "{way:?}");
        assert_eq!(game.with::<Navigation, _>(|navigation| navigation.position_in_link(first)), None);
    }
}

#[test]
fn attackers_come_round_to_the_far_side_of_one_that_holds_a_bridge() {
    for way in WAYS {
        let mut game = Game::walled(40, 30, |x, y| (19..22).contains(&x) && y != 10 && y != 19);
        let hero = game.solid(way, vec3(20.0, 10.0, 0.0), (NavTeam(1), HoldGround));
        let pack = game.block(way, (4, 8), (4, 4));
        game.trigger(GroupMove::new(pack.clone(), PathRequest::to_entity(hero)));
        game.finish_all(&pack);
        let is_behind = |&&unit: &&Entity| game.at(unit).x > 20.5;
        assert!(pack.iter().filter(is_behind).any(|&unit| game.outcomes(unit) == [ARRIVED]), "{way:?}");
        assert!(pack.iter().filter(is_behind).count() < 8, "{way:?}");
    }
}

#[test]
fn a_squad_gives_up_on_a_door_together_and_the_patient_wait_on() {
    for way in WAYS {
        let mut game = Game::walled(30, 20, |x, y| x == 15 && y != 4 && y != 17);
        game.spawn(15.0, 4.0, NavDoor::default());
        let squad = game.block(way, (8, 3), (3, 3));
        squad
            .iter()
            .for_each(|&unit| _ = game.unit(unit).insert(Mover::new(SPEED).with_door_patience(Duration::from_secs(2))));
        let patient = game.solid(way, vec3(2.0, 4.0, 0.0), PathRequest::to_cell((28, 1)));
        send(&mut game, &squad, (24, 4));
        // The first gives up after a little over two seconds. Any that began a wait of its own then would take two
        // more.
        game.ticks(3 * 64);
        let by_other_door = |&unit: &Entity| game.get::<Path>(unit).cells().any(|cell| cell == uvec2(15, 17));
        assert!(squad.iter().all(by_other_door), "{way:?}");
        time_of(&mut game, &squad);
        assert!(game.at(patient).x < 15.0, "{way:?}");
    }
}

#[test]
fn a_crowd_that_turns_into_a_wide_gap_uses_its_far_side_too() {
    let mut game = Game::walled(60, 50, |x, y| x == 30 && !(30..34).contains(&y));
    let army = game.block(Way::Freely, (14, 10), (12, 12));
    for &unit in &army {
        let goal = game.at(unit) + Vec2::X * 30.0;
        game.unit(unit).insert((Mover::new(4.0), PathRequest::to_world(goal)));
    }
    let (mut waiting, mut by_far_side) = (army.clone(), 0);
    for _ in 0..64 * 40 {
        game.ticks(1);
        by_far_side +=
            waiting.extract_if(.., |unit| game.at(*unit).x > 30.0).filter(|&unit| game.at(unit).y > 31.0).count();
    }
    assert!(waiting.is_empty() && by_far_side > army.len() / 3, "{by_far_side} by the far side");
}

#[test]
fn opposed_streams_take_different_doors() {
    for way in WAYS {
        let mut game = Game::walled(60, 40, |x, y| x == 30 && ![15, 16, 23, 24].contains(&y));
        let sides = [4, 46].map(|x| game.block(way, (x, 14), (10, 12)));
        send(&mut game, &sides[0], (52, 20));
        send(&mut game, &sides[1], (8, 20));
        let (mut waiting, mut by_lower_door) = (sides.clone(), [0_usize; 2]);
        for _ in 0..64 * 30 {
            game.ticks(1);
            for (side, ahead) in [1.0, -1.0].into_iter().enumerate() {
                let through = waiting[side].extract_if(.., |unit| (game.at(*unit).x - 30.0) * ahead > 0.0);
                by_lower_door[side] += through.filter(|&unit| game.at(unit).y < 20.0).count();
            }
        }
        assert!(waiting.iter().all(Vec::is_empty), "{way:?}");
        assert!(by_lower_door[0].abs_diff(by_lower_door[1]) > 60, "{way:?}: {by_lower_door:?} of 120 each");
    }
}

#[test]
fn a_crowd_that_keeps_asking_at_a_sealed_wall_goes_on_when_that_opens() {
    for way in WAYS {
        let mut game = Game::open(40, 9);
        let wall = game.spawn(20.0, 4.0, (NavObstacle::default(), Footprint::rectangle(1, 9)));
        let crowd = game.block(way, (2, 3), (5, 3));
        let goals: Vec<Vec2> = game.points(&crowd).iter().map(|at| at + Vec2::X * 30.0).collect();
        for round in 0..20 {
            if round == 10 {
                game.world_mut().despawn(wall);
            }
            for (&unit, &goal) in crowd.iter().zip(&goals) {
                game.unit(unit).insert_if_new(PathRequest::to_world(goal).or_nearest());
            }
            game.ticks(64);
        }
        assert!(game.points(&crowd).iter().all(|at| at.x > 30.0), "{way:?}: {:?}", game.points(&crowd));
    }
}
