//! What a save keeps of a walk, and that it loads whole in each kind of format.

use crate::{
    game::*,
    saves::{by_id, load, text},
};
use bevy::prelude::*;
use bevy_wayline::{
    Formation, Sight,
    prelude::*,
    wayline::{PathQuery, Pathfinder},
};

fn reloaded(old: &mut Game) -> Game {
    let mut new = Game::empty();
    new.world_mut().spawn_batch([(); 5]);
    load(&mut new, &text(old));
    new
}

#[test]
fn a_climb_goes_on_after_a_save_on_one_map_and_between_two() {
    for (way, floors) in WAYS.into_iter().flat_map(|way| [(way, 1), (way, 2)]) {
        let grid = || NavGrid::new(Grid::from_picture("..#..", Moves::Four).unwrap());
        let mut old = Game::empty().with_map((SaveId(0), grid()));
        let (lower, mut upper) = (old.map, old.map);
        if floors == 2 {
            upper = old.world_mut().spawn((SaveId(1), grid())).id();
        }
        old.world_mut().spawn((
            SaveId(2),
            MapLink::two_way(MapCell::new(lower, (1, 0)), MapCell::new(upper, (3, 0))).with_cost(40),
        ));
        let unit = old.solid(
            way,
            Vec3::ZERO,
            (SaveId(3), OnMap(lower), PathRequest::to_map_cell(MapCell::new(upper, (4, 0)))),
        );
        old.ticks(150);
        // The second save is taken before a tick has run.
        let mut new = reloaded(&mut reloaded(&mut old));
        let restored = by_id(&mut new, 3);
        let (left, taken) = (old.finish(unit), new.finish(restored));
        assert!(left < 40 && taken.abs_diff(left) <= 6, "{way:?}: {taken} ticks, not {left}");
        assert_eq!(new.outcomes(restored), [ARRIVED]);
    }
}

#[test]
fn a_unit_keeps_its_given_route_whenever_it_is_saved() {
    let trap = Rect::new(4.0, 0.0, 10.0, 3.0);
    for (way, ticks) in WAYS.into_iter().flat_map(|way| (0..48).step_by(5).map(move |ticks| (way, ticks))) {
        let mut old = Game::empty().with_map((SaveId(0), open_grid(15, 8)));
        let avoided = (2..=12).flat_map(|x| (0..=5).map(move |y| uvec2(x, y)));
        let route = Pathfinder::default()
            .find(old.get::<NavGrid>(old.map), &PathQuery::new((0, 0), (14, 0)).avoiding(avoided))
            .unwrap();
        old.solid(way, Vec3::ZERO, (SaveId(1), PathRequest::along(&route).facing(Vec3::Y)));
        old.ticks(ticks);
        let mut new = reloaded(&mut old);
        let unit = by_id(&mut new, 1);
        for _ in 0..200 {
            new.ticks(1);
            assert!(!trap.contains(new.at(unit)), "{way:?}, saved after {ticks} ticks");
        }
        assert_eq!(new.outcomes(unit), [ARRIVED]);
    }
}

#[test]
fn a_given_route_over_floors_names_the_new_maps_and_a_damaged_one_is_an_error() {
    let mut old = Game::empty().with_map((SaveId(0), open_grid(5, 5)));
    let (lower, upper) = (old.map, old.world_mut().spawn((SaveId(1), open_grid(5, 5))).id());
    let mut stairs = |id, cell: (i32, i32)| {
        old.world_mut().spawn((SaveId(id), MapLink::two_way(MapCell::new(lower, cell), MapCell::new(upper, cell)))).id()
    };
    stairs(2, (4, 4));
    let unit = old.spawn(0.0, 0.0, (SaveId(3), OnMap(lower), PathRequest::to_map_cell(MapCell::new(upper, (0, 0)))));
    old.ticks(3);
    let far_way = PathRequest::along(old.get::<Path>(unit));
    old.world_mut().spawn((SaveId(4), MapLink::two_way(MapCell::new(lower, (1, 0)), MapCell::new(upper, (1, 0)))));
    old.unit(unit).insert((Mover::new(SPEED), far_way));
    old.ticks(9);
    let mut new = reloaded(&mut old);
    let restored = by_id(&mut new, 3);
    assert!(new.finish(restored) > 50 && new.outcomes(restored) == [ARRIVED]);

    let saved = ron::to_string(&NavSave::capture(old.world_mut()).unwrap()).unwrap();
    let damaged = saved.replacen("(Some(0),[(0,0),", "(Some(0),[(1,2),", 1);
    assert!(ron::from_str::<NavSave>(&damaged).unwrap_err().to_string().contains("route of the save id 3 is damaged"));
}

#[test]
fn numbers_that_are_not_finite_load_whole_from_json_ron_and_postcard() {
    for number in [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 0.1] {
        let mut old = Game::empty().with_map((SaveId(0), open_grid(3, 3)));
        let request = PathRequest::to_point(Vec3::splat(number))
            .within(number)
            .at_least(number)
            .spending_at_most(number.into())
            .facing(Vec3::splat(number))
            .in_formation(Formation::line().with_spacing(number));
        let unit = (Mover::new(number), Steering::new(number).with_acceleration(number), Facing::new(Dir3::X, number));
        old.spawn(number, 0.0, (SaveId(1), unit, Sight(number), Itinerary::queue([request.clone()]), request));
        let save = NavSave::capture(old.world_mut()).unwrap();
        let named = ron::ser::to_string_pretty(&save, ron::ser::PrettyConfig::new().struct_names(true)).unwrap();
        let loaded: [NavSave; 4] = [
            serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap(),
            ron::from_str(&ron::to_string(&save).unwrap()).unwrap(),
            ron::from_str(&named).unwrap(),
            postcard::from_bytes(&postcard::to_allocvec(&save).unwrap()).unwrap(),
        ];
        for loaded in loaded {
            let mut new = Game::empty();
            loaded.restore(new.world_mut());
            let unit = by_id(&mut new, 1);
            assert_eq!(new.get::<Sight>(unit).0.to_string(), number.to_string());
            assert_eq!(text(&mut new), text(&mut old));
        }
    }
}

#[test]
fn an_endless_sight_that_an_older_release_wrote_as_json_loads() {
    let saved = r#"{"version":4,"entities":[{"id":1,"transform":null,"parts":[{"Sight":null}]}]}"#;
    let mut game = Game::empty();
    serde_json::from_str::<NavSave>(saved).unwrap().restore(game.world_mut());
    let eye = by_id(&mut game, 1);
    assert_eq!(game.get::<Sight>(eye).0, f32::INFINITY);
}

#[test]
fn goals_that_are_nested_without_end_are_an_error() {
    let bytes_of = |request: PathRequest| {
        let mut game = Game::empty();
        game.spawn(0.0, 0.0, (SaveId(1), request));
        postcard::to_allocvec(&NavSave::capture(game.world_mut()).unwrap()).unwrap()
    };
    let [plain, nested] = [PathRequest::to_cell((1, 1)), PathRequest::to_cell((1, 1)).in_sight()].map(bytes_of);
    let at = plain.iter().zip(&nested).position(|(a, b)| a != b).unwrap();
    assert!(postcard::from_bytes::<NavSave>(&nested).is_ok());
    assert!(postcard::from_bytes::<NavSave>(&[&nested[..at], &vec![nested[at]; 1 << 20]].concat()).is_err());
}
