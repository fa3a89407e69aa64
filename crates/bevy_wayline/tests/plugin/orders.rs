use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

fn sent(game: &mut Game, order: impl Bundle) -> Entity {
    game.spawn(0.0, 0.0, (Mover::new(SPEED), order))
}

fn stops<const N: usize>(columns: [u32; N]) -> [PathRequest; N] {
    columns.map(|x| PathRequest::to_cell((x, 0)).with_tag(RequestTag(x.into())))
}

fn tags(game: &Game) -> Vec<u64> {
    game.log().outcomes.iter().map(|(.., tag)| tag.0).collect()
}

#[test]
fn a_unit_goes_to_the_goal_that_is_nearest_on_foot_or_stops_in_range() {
    let mut game = Game::picture(".......\n.#.....\n.#.....");
    let gatherer = sent(&mut game, PathRequest::to_any([(2, 0), (1, 2), (6, 2)]));
    let archer = sent(&mut game, PathRequest::to_cell((6, 2)).within(3.0));
    game.finish(archer);
    assert_eq!([gatherer, archer].map(|unit| game.at(unit)), [Vec2::new(1.0, 2.0), Vec2::new(3.0, 2.0)]);
    assert_eq!(game.outcomes(archer), [ARRIVED]);
}

#[test]
fn a_unit_stops_beside_a_building() {
    let mut game = Game::open(12, 6);
    let barn = game.spawn(8.0, 3.0, (NavObstacle::default(), Footprint::rectangle(3, 3)));
    let unit = game.spawn(0.0, 2.0, (Mover::new(SPEED), PathRequest::to_entity(barn)));
    game.finish(unit);
    assert_eq!((game.outcomes(unit), game.at(unit)), (vec![ARRIVED], Vec2::new(6.0, 2.0)));
}

#[test]
fn a_chase_catches_its_target_with_few_searches() {
    let mut game = Game::open(200, 200);
    let prey = game.spawn(150.0, 0.0, (Mover::new(SPEED / 2.0), PathRequest::to_cell((150, 199))));
    let hunter = sent(&mut game, PathRequest::to_entity(prey));
    while game.outcomes(hunter).is_empty() {
        game.ticks(1);
    }
    let cells = [hunter, prey].map(|unit| game.get::<NavState>(unit).cell().unwrap());
    assert!(game.outcomes(hunter) == [ARRIVED] && cells[0].manhattan_distance(cells[1]) <= 2, "{cells:?}");
    assert!(game.log().paths < 30, "{} searches", game.log().paths);
}

#[test]
fn a_chase_ends_though_it_pushes_its_idle_target_about() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let terrain = |cell: UVec2| if cell.y != 1 && rng.u8(..3) > 0 { Terrain::WALL } else { Terrain::OPEN };
        let mut game =
            Game::empty().with_map(NavGrid::new(Grid::from_fn(UVec2::new(9, 3), Moves::Four, terrain).unwrap()));
        let [hunter, _, prey] = [0.0, 3.0, 4.0].map(|x| game.spawn(x, 1.0, (Mover::new(rng.u8(16..60).into()), Solid)));
        game.unit(hunter).insert(PathRequest::to_entity(prey));
        let has_ended = (0..2000).any(|_| {
            game.ticks(1);
            game.outcomes(hunter).len() == 1
        });
        assert!(has_ended, "seed {seed}");
    }
}

#[test]
fn a_follower_rests_beside_its_target_sets_off_again_and_fails_when_that_is_gone() {
    let mut game = Game::open(20, 1);
    let leader = game.spawn(5.0, 0.0, ());
    let dog = sent(&mut game, PathRequest::follow(leader));
    game.ticks(100);
    assert_eq!((game.at(dog).x, game.log().paths), (4.0, 1));
    game.edit::<Transform>(leader).translation.x = 12.0;
    game.ticks(100);
    assert_eq!((game.at(dog).x, game.outcomes(dog)), (11.0, vec![]));
    game.unit(leader).despawn();
    game.finish(dog);
    assert_eq!(game.outcomes(dog), [Outcome::Failed(PathError::TargetLost)]);
}

#[test]
fn queued_goals_are_visited_in_order_without_a_pause() {
    let mut game = Game::open(9, 1);
    let unit = sent(&mut game, Itinerary::queue(stops([4, 1])));
    game.ticks(3);
    game.edit::<Itinerary>(unit).push(stops([8])[0].clone());
    assert_eq!((game.finish(unit) + 3, tags(&game)), ((4 + 3 + 7) * 4, vec![4, 1, 8]));
}

#[test]
fn a_patrol_goes_round_until_a_halt_a_new_request_or_a_failure_ends_it() {
    let endings: [fn(&mut Game, Entity); 3] = [
        |game, entity| game.world_mut().trigger(Halt { entity }),
        |game, unit| _ = game.unit(unit).insert(PathRequest::to_cell((0, 0))),
        |game, _| game.set((3, 0), Terrain::WALL),
    ];
    for end in endings {
        let mut game = Game::open(4, 1);
        let unit = sent(&mut game, Itinerary::patrol(stops([3, 1])));
        game.ticks(38);
        assert_eq!(tags(&game), [3, 1, 3, 1]);
        end(&mut game, unit);
        game.finish(unit);
        assert!(game.get::<Itinerary>(unit).stops().len() == 0 && !game.unit(unit).contains::<PathRequest>());
    }
}

#[test]
fn an_itinerary_given_with_a_halt_replaces_the_old_one() {
    let mut game = Game::open(9, 1);
    let unit = sent(&mut game, Itinerary::patrol(stops([8, 0])));
    game.ticks(5);
    game.unit(unit).insert(Itinerary::queue(stops([3]))).trigger(|entity| Halt { entity });
    game.world_mut().flush();
    game.finish(unit);
    assert_eq!((tags(&game), game.at(unit).x), (vec![8, 3], 3.0));
}
