//! A game that is restored goes on as the first did. `FIRST_SEED` and `SEEDS` run other stories than the usual few.

mod story;

use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{SaveError, prelude::*};
use story::{Story, assert_same};

fn seeds() -> std::ops::Range<u64> {
    let number = |name, default| std::env::var(name).map_or(default, |given| given.parse().unwrap());
    number("FIRST_SEED", 0)..number("SEEDS", 6)
}

fn sent(snapshot: &NavSnapshot) -> NavSnapshot {
    postcard::from_bytes(&postcard::to_allocvec(snapshot).unwrap()).unwrap()
}

fn checksum(game: &mut Game) -> u64 {
    NavSnapshot::capture(game.world_mut()).unwrap().checksum()
}

/// A corridor, with a unit on its way to the far end.
fn corridor(way: Way) -> (Game, Entity) {
    let mut game = Game::empty().with_map((SaveId(0), open_grid(20, 3)));
    let unit = game.solid(way, Vec3::Y, (SaveId(1), PathRequest::to_cell((19, 1))));
    game.ticks(9);
    (game, unit)
}

#[test]
fn a_game_that_is_rolled_back_again_and_again_ends_as_one_that_never_was() {
    for seed in seeds() {
        let unbroken = Story::new(seed, 0).play(400);
        let (mut story, mut frames, mut rng) = (Story::new(seed, 0), Vec::new(), fastrand::Rng::with_seed(seed));
        while story.tick < 400 {
            let (tick, snapshot) = (story.tick, story.capture());
            story.play(rng.u64(..30));
            story.restore(&snapshot, tick);
            frames.extend(story.play(rng.u64(1..20)));
        }
        assert_same(seed, &unbroken, &frames);
    }
}

#[test]
fn a_joiner_with_other_ids_goes_on_as_the_host_does_whatever_it_had_before() {
    for seed in seeds() {
        let mut host = Story::new(seed, 0);
        let mut strayed = Story::new(seed, 77);
        for _ in 0..4 {
            let (tick, snapshot) = (host.tick, sent(&host.capture()));
            let expected = host.play(110);
            for guest in [&mut Story::blank(seed, 300), &mut strayed] {
                guest.restore(&snapshot, tick);
                assert_same(seed, &expected, &guest.play(130));
            }
        }
    }
}

#[test]
fn a_snapshot_can_be_restored_twice_and_after_an_earlier_one() {
    let mut story = Story::new(3, 0);
    let first = story.capture();
    story.play(90);
    let second = story.capture();
    let expected = story.play(60);
    for _ in 0..2 {
        story.restore(&first, 0);
        story.play(20);
        story.restore(&first, 0);
        story.restore(&second, 90);
        assert_same(3, &expected, &story.play(60));
    }
}

#[test]
fn taking_snapshots_changes_nothing() {
    let [plain, watched] = [0, 1].map(|captures| {
        let mut story = Story::new(4, 0);
        for tick in 0..300 {
            story.tick = tick;
            story.meddle(0);
            (0..captures).for_each(|_| _ = story.capture());
            story.meddle(1);
            story.game.ticks(1);
        }
        story.capture().checksum()
    });
    assert_eq!(plain, watched);
}

#[test]
fn a_map_that_was_despawned_comes_back_with_its_units_under_way() {
    for way in WAYS {
        let (mut game, unit) = corridor(way);
        let (map, snapshot) = (game.map, NavSnapshot::capture(game.world_mut()).unwrap());
        game.world_mut().despawn(map);
        game.ticks(3);
        snapshot.restore(game.world_mut());
        game.assert_arrives(unit, vec3(19.0, 1.0, 0.0));
    }
}

#[test]
fn a_unit_and_a_wall_that_the_snapshot_does_not_hold_begin_afresh() {
    for way in WAYS {
        let (mut game, first) = corridor(way);
        let snapshot = NavSnapshot::capture(game.world_mut()).unwrap();
        let later = game.solid(way, vec3(2.0, 0.0, 0.0), PathRequest::to_cell((19, 0)));
        game.spawn(10.0, 2.0, NavObstacle::default());
        game.ticks(9);
        snapshot.restore(game.world_mut());
        game.assert_arrives(later, vec3(19.0, 0.0, 0.0));
        game.assert_arrives(first, vec3(19.0, 1.0, 0.0));
        assert_eq!((game.outcomes(later).len(), game.drawn().find('#')), (1, Some(10)));
    }
}

#[test]
fn the_checksum_changes_with_the_least_nudge_and_not_with_what_is_only_drawn() {
    for way in WAYS {
        let (mut game, unit) = corridor(way);
        let (map, before) = (game.map, checksum(&mut game));
        game.frames(1, TICK / 3);
        game.edit::<Transform>(unit).translation.z = 7.0;
        assert_eq!(checksum(&mut game), before);
        let snapshot = NavSnapshot::capture(game.world_mut()).unwrap();
        let nudges: [&dyn Fn(&mut Game); 5] = [
            &|game| game.edit::<Transform>(unit).translation.x += 0.001,
            &|game| game.edit::<Mover>(unit).speed += 0.001,
            &|game| game.set((5, 0), Terrain::weighted(2)),
            &|game| _ = game.unit(unit).insert(PathRequest::to_cell((19, 2))),
            &|game| _ = game.unit(map).insert(NavFog::for_teams([0])),
        ];
        for nudge in nudges {
            nudge(&mut game);
            assert_ne!(checksum(&mut game), before);
            snapshot.restore(game.world_mut());
            assert_eq!(checksum(&mut game), before);
        }
    }
}

#[test]
fn capture_names_the_entity_that_has_no_id_and_the_id_that_two_have() {
    let (mut game, unit) = corridor(Way::OnCells);
    let refusal = |game: &mut Game| NavSnapshot::capture(game.world_mut()).unwrap_err();
    let stranger = game.spawn(3.0, 0.0, Mover::new(1.0));
    assert_eq!(refusal(&mut game), SaveError::Unnamed(stranger));
    game.unit(stranger).insert(SaveId(1));
    assert_eq!(refusal(&mut game), SaveError::DuplicateId(SaveId(1)));
    game.world_mut().despawn(stranger);
    let flag = game.spawn(3.0, 0.0, ());
    game.unit(unit).insert(PathRequest::follow(flag));
    assert_eq!(refusal(&mut game), SaveError::Unsaved(flag));
}

#[test]
fn a_damaged_snapshot_or_another_releases_is_refused() {
    let snapshot = NavSnapshot::capture(corridor(Way::Freely).0.world_mut()).unwrap();
    let bytes = postcard::to_allocvec(&snapshot).unwrap();
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(postcard::from_bytes::<NavSnapshot>(&damaged).is_err(), "byte {at}");
        assert!(postcard::from_bytes::<NavSnapshot>(&bytes[..at]).is_err(), "cut at {at}");
    }
    let text = serde_json::to_string(&snapshot).unwrap();
    assert_eq!(serde_json::from_str::<NavSnapshot>(&text).unwrap().checksum(), snapshot.checksum());
    let error = serde_json::from_str::<NavSnapshot>(&text.replace(env!("CARGO_PKG_VERSION"), "0.1.9")).unwrap_err();
    assert!(error.to_string().starts_with("the snapshot is from Wayline \"0.1.9\""), "{error}");
}

#[cfg(feature = "tilemap")]
#[test]
fn a_tile_that_was_edited_just_before_the_snapshot_is_read_after_it() {
    use bevy_ecs_tilemap::prelude::*;
    let shape =
        (TilemapSize::new(3, 1), TilemapGridSize::new(1.0, 1.0), TilemapTileSize::new(1.0, 1.0), TilemapType::Square);
    let mut game = Game::empty().with_map((SaveId(0), TilemapNav::default(), shape));
    let map = game.map;
    let tile = game.world_mut().spawn((TilePos::new(1, 0), TilemapId(map), NavTile(Terrain::OPEN))).id();
    game.ticks(2);
    game.edit::<NavTile>(tile).0 = Terrain::WALL;
    let snapshot = NavSnapshot::capture(game.world_mut()).unwrap();
    game.ticks(2);
    snapshot.restore(game.world_mut());
    assert_eq!(game.drawn(), ".#.");
}
