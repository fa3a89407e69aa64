//! Masses, and blows that carry.

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

fn slow_block(game: &mut Game, way: Way, corner: (u32, u32), size: (u32, u32)) -> Vec<Entity> {
    let units = game.block(way, corner, size);
    units.iter().for_each(|&unit| _ = game.unit(unit).insert(Mover::new(4.0)));
    units
}

fn bridge() -> Game {
    Game::walled(40, 15, |x, y| (17..23).contains(&x) && y != 7)
}

#[test]
fn a_blow_throws_the_slow_as_far_as_the_quick() {
    let mut game = Game::open(20, 9);
    let units = [(1.0, 0.5), (4.0, 4.0), (7.0, 30.0)]
        .map(|(y, speed)| game.spawn(2.0, y, (Mover::new(speed), Steering::default())));
    units.iter().for_each(|&unit| game.world_mut().trigger(Knockback::new(unit, Vec3::X * 16.0)));
    game.ticks(200);
    assert!(game.points(&units).iter().all(|at| (at.x - 6.0).abs() < 0.15), "{:?}", game.points(&units));
}

#[test]
fn a_blow_passes_down_a_row_at_rest_and_stops_at_a_wall_or_at_one_who_holds_ground() {
    for (end, least, most) in [(None, 1.0, 4.0), (Some(Terrain::WALL), 0.0, 0.2), (Some(Terrain::OPEN), 0.0, 0.4)] {
        let mut game = Game::open(20, 1);
        let row: Vec<_> = (0..8).map(|at| game.solid(Way::Freely, Vec3::X * (2.1 + 0.71 * at as f32), ())).collect();
        match end {
            Some(Terrain::WALL) => game.set((8, 0), Terrain::WALL),
            Some(_) => _ = game.solid(Way::Freely, Vec3::X * 8.0, HoldGround),
            None => {}
        }
        game.ticks(10);
        game.world_mut().trigger(Knockback::new(row[0], Vec3::X * 16.0));
        let mut flown = 0.0_f32;
        for _ in 0..64 {
            game.ticks(1);
            flown = flown.max(game.at(row[0]).x - 2.1);
            assert!(game.points(&row).windows(2).all(|pair| pair[0].distance(pair[1]) > 0.69));
        }
        assert!((least..most).contains(&flown), "{flown} before {end:?}");
    }
}

#[test]
fn the_heavier_is_thrown_less_by_a_body_that_hits_it() {
    let [light, heavy] = [1.0, 50.0].map(|mass| {
        let mut game = Game::open(20, 1);
        let (thrown, hit) =
            (game.solid(Way::Freely, Vec3::X, ()), game.solid(Way::Freely, Vec3::X * 2.0, NavMass(mass)));
        game.world_mut().trigger(Knockback::new(thrown, Vec3::X * 16.0));
        (0..64).map(|_| (game.ticks(1), game.at(hit).x - 2.0).1).fold(0.0, f32::max)
    });
    assert!(light > 2.0 && heavy < light / 5.0, "{light} and {heavy}");
}

#[test]
fn the_heavier_has_a_bridge_first() {
    for way in WAYS {
        let mut game = bridge();
        let peasants = slow_block(&mut game, way, (27, 5), (4, 5));
        game.trigger(GroupMove::new(peasants.clone(), PathRequest::to_cell((4, 11))));
        game.ticks(16);
        let knight = game.solid(way, vec3(12.0, 7.0, 0.0), (NavMass(3.0), PathRequest::to_cell((36, 7))));
        game.unit(knight).insert(Mover::new(4.0));
        let ticks = game.finish(knight);
        game.finish_all(&peasants);
        assert!(ticks < 9 * 64, "{way:?}: {ticks} ticks, and 384 alone");
        assert!(peasants.iter().all(|&unit| game.outcomes(unit) == [ARRIVED]), "{way:?}");
    }
}

#[test]
fn the_lighter_get_past_one_that_rests_in_their_only_door() {
    for way in WAYS {
        let mut game = Game::walled(40, 15, |x, y| x == 20 && y != 7);
        let ram = game.solid(way, vec3(20.0, 7.0, 0.0), NavMass(20.0));
        let footmen = slow_block(&mut game, way, (12, 6), (3, 3));
        game.trigger(GroupMove::new(footmen.clone(), PathRequest::to_cell((30, 7))));
        game.ticks(3 * 64);
        assert_eq!(game.at(ram), vec2(20.0, 7.0), "{way:?}");
        game.ticks(17 * 64);
        assert!(footmen.iter().all(|&unit| game.outcomes(unit) == [ARRIVED]), "{way:?}");
    }
}

#[test]
fn the_lighter_gets_through_an_endless_stream_of_the_heavier() {
    for way in WAYS {
        let (mut game, mut knights) = (bridge(), Vec::new());
        let peasant = game.solid(way, vec3(26.0, 7.0, 0.0), ());
        for number in 0..120 {
            knights.push(game.solid(
                way,
                vec3(10.0, 7.0, 0.0),
                (NavMass(10.0), PathRequest::to_cell((37, number % 15))),
            ));
            game.ticks(12);
            for knight in knights.extract_if(.., |&mut knight| game.at(knight).x > 33.0).collect::<Vec<_>>() {
                game.world_mut().despawn(knight);
            }
            if number == 5 {
                game.unit(peasant).insert(PathRequest::to_cell((3, 12)));
            }
        }
        assert_eq!(game.outcomes(peasant), [ARRIVED], "{way:?}");
    }
}

#[test]
fn a_boss_gets_through_its_minions_and_they_come_to_rest() {
    for way in WAYS {
        let mut game = Game::open(50, 40);
        let player = game.spawn(25.0, 20.0, (Solid, Steering::default(), NavTeam(1)));
        let minions = game.block(way, (3, 15), (10, 10));
        game.trigger(GroupMove::new(minions.clone(), PathRequest::follow(player).or_nearest()));
        game.ticks(8 * 64);
        let boss = game.solid(way, vec3(45.0, 20.0, 0.0), (NavMass(50.0), PathRequest::follow(player).or_nearest()));
        game.ticks(20 * 64);
        let rested = game.points(&minions);
        game.ticks(64);
        assert!(game.at(boss).distance(game.at(player)) < 1.1 && game.points(&minions) == rested, "{way:?}");
    }
}

#[test]
fn a_mass_or_a_turn_rate_out_of_bounds_fails_that_unit_alone() {
    for (way, number) in
        WAYS.into_iter().flat_map(|way| [f32::NAN, -1.0, 0.0, 1e30, f32::INFINITY].map(|number| (way, number)))
    {
        let mut game = Game::open(12, 3);
        let heavy = game.solid(way, vec3(4.0, 1.0, 0.0), (NavMass(number), PathRequest::to_cell((0, 0))));
        let hull = game.spawn(
            8.0,
            0.0,
            (Mover::new(SPEED), Steering::default().with_turn_rate(number), Solid, PathRequest::to_cell((0, 2))),
        );
        let sound = game.solid(way, Vec3::Y, PathRequest::to_cell((11, 1)));
        game.assert_arrives(sound, vec3(11.0, 1.0, 0.0));
        assert_eq!(game.outcomes(heavy), [Outcome::Failed(PathError::InvalidMass)]);
        assert_eq!(game.outcomes(hull), [Outcome::Failed(PathError::InvalidTurnRate)]);
    }
}
