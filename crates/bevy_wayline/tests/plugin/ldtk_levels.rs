//! Levels as people draw them in LDtk.

use crate::{game::*, studio::Studio};
use bevy::prelude::*;
use bevy_ecs_ldtk::{
    ldtk::{self, EntityDefinition, LayerDefinition, LdtkJson, TilesetDefinition},
    prelude::*,
};
use bevy_wayline::{LdtkFloor, prelude::*};

/// Four levels of 4 by 3 in a row. Each has the value 2 in its top row.
const CORRIDOR: &str = include_str!("levels/corridor.ldtk");
const TWO_FLOORS: &str = include_str!("levels/two_floors.ldtk");

fn studio() -> Studio {
    Studio::new(|app| {
        let level_spawn_behavior = LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
        app.add_plugins(LdtkPlugin)
            .init_resource::<ClearColor>()
            .insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
    })
}

fn open_in(mut studio: Studio, text: &str, level: usize, nav: LdtkNav) -> Studio {
    studio.game.insert_resource(LevelSelection::index(level));
    studio.spawn_map((LdtkWorldBundle { ldtk_handle: studio.load("level.ldtk", text).into(), ..default() }, nav));
    studio
}

fn corridor() -> Studio {
    let mut studio = open_in(studio(), CORRIDOR, 1, LdtkNav::new("Ground", [(2, Terrain::weighted(2))]));
    studio.wait_for_cell((11, 0), Terrain::OPEN);
    studio
}

#[test]
fn each_depth_is_a_floor_of_its_own() {
    let mut studio = open_in(studio(), TWO_FLOORS, 0, LdtkNav::new("Ground", [(1, Terrain::WALL)]));
    assert_eq!(studio.drawn(), ".....\n.....\n.....");
    let game = &mut studio.game;
    let (ground, attic) = (
        game.map,
        game.with::<Query<(Entity, &LdtkFloor)>, _>(|all| all.iter().find(|(_, floor)| floor.0 == 1).unwrap().0),
    );
    game.map = attic;
    assert_eq!(game.drawn(), "..#..\n..#..\n..#..");
    game.world_mut().spawn(MapLink::two_way(MapCell::new(ground, (4, 0)), MapCell::new(attic, (4, 0))));
    let unit = game.spawn(8.0, -8.0, (Mover::new(SPEED), PathRequest::to_map_cell(MapCell::new(attic, (3, 2)))));
    game.assert_arrives(unit, vec3(56.0, -8.0, 0.0));
    assert_eq!(game.get::<OnMap>(unit).0, attic);
}

#[test]
fn cells_keep_their_numbers_as_levels_come_and_go() {
    let mut studio = corridor();
    let unit = studio.game.spawn(72.0, -40.0, (Mover::new(SPEED), PathRequest::to_cell((10, 0))));
    studio.game.ticks(4);
    studio.game.insert_resource(LevelSelection::index(2));
    studio.wait_for_cell((15, 0), Terrain::OPEN);
    studio.game.assert_arrives(unit, vec3(168.0, -40.0, 0.0));
    assert_eq!(studio.drawn().lines().next(), Some("####.2...2...2.."));
}

#[test]
fn an_obstacle_on_an_int_cell_lands_in_its_own_level() {
    let mut studio = corridor();
    for cell in studio.game.with::<Query<Entity, With<IntGridCell>>, _>(|cells| Vec::from_iter(cells)) {
        studio.game.unit(cell).insert(NavObstacle::default());
    }
    assert_eq!(studio.drawn().lines().next(), Some(".#...#...#..####"));
}

#[test]
fn an_edit_outlasts_new_children_and_other_levels() {
    let mut studio = corridor();
    studio.game.set((6, 0), Terrain::WALL);
    let world = studio.game.map;
    studio.game.world_mut().spawn((Transform::default(), ChildOf(world)));
    assert_eq!(studio.drawn().lines().last(), Some("......#.....####"));
    studio.game.insert_resource(LevelSelection::index(2));
    studio.wait_for_cell((15, 0), Terrain::OPEN);
    assert_eq!(studio.drawn().lines().last(), Some("####..#........."));
}

#[test]
fn a_level_without_a_grid_or_walls_is_told_why() {
    for (nav, cure) in [
        (LdtkNav::new("Walls", []), r#"only ["Ground"]"#),
        (LdtkNav::new("Ground", [(1, Terrain::WALL)]), "values {2}"),
    ] {
        let mut studio = open_in(studio(), CORRIDOR, 0, nav);
        studio.wait_until(|game| game.world().get::<Children>(game.map).is_some());
        studio.game.ticks(5);
        assert!(studio.complaints().contains(cure), "{}", studio.complaints());
    }
}

#[cfg(feature = "ldtk_external_levels")]
#[test]
fn levels_may_be_saved_in_separate_files() {
    let (studio, mut project) = (studio(), serde_json::from_str::<serde_json::Value>(CORRIDOR).unwrap());
    project["externalLevels"] = true.into();
    for (number, level) in project["levels"].as_array_mut().unwrap().iter_mut().enumerate() {
        let name = format!("level/{number}.ldtkl");
        studio.store(&name, &level.to_string());
        (level["layerInstances"], level["externalRelPath"]) = (serde_json::Value::Null, name.into());
    }
    let mut studio = open_in(studio, &project.to_string(), 1, LdtkNav::new("Ground", [(2, Terrain::WALL)]));
    studio.wait_for_cell((11, 0), Terrain::OPEN);
    assert_eq!((studio.drawn().lines().next(), studio.complaints().as_str()), (Some(".#...#...#..####"), ""));
}

#[derive(Bundle)]
struct Player(Worldly, Mover);

impl LdtkEntity for Player {
    fn bundle_entity(
        instance: &EntityInstance,
        _: &LayerInstance,
        _: Option<&Handle<Image>>,
        _: Option<&TilesetDefinition>,
        _: &AssetServer,
        _: &mut Assets<TextureAtlasLayout>,
    ) -> Self {
        Self(Worldly::from_entity_info(instance), Mover::new(SPEED))
    }
}

#[test]
fn a_worldly_player_is_on_the_floor_of_its_level() {
    let mut project: LdtkJson = serde_json::from_str(TWO_FLOORS).unwrap();
    project.defs.entities.push(EntityDefinition { uid: 7, width: 16, height: 16, ..default() });
    project.defs.layers.push(LayerDefinition { uid: 8, ..project.defs.layers[0].clone() });
    let player = EntityInstance { identifier: "Player".into(), def_uid: 7, width: 16, height: 16, ..default() };
    let attic = project.levels[1].layer_instances.as_mut().unwrap();
    attic.push(LayerInstance {
        identifier: "People".into(),
        layer_def_uid: 8,
        layer_instance_type: ldtk::Type::Entities,
        entity_instances: vec![player],
        int_grid_csv: Vec::new(),
        ..attic[0].clone()
    });
    let studio = Studio::new(|app| {
        let level_spawn_behavior = LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
        app.add_plugins((TransformPlugin, LdtkPlugin))
            .init_resource::<ClearColor>()
            .insert_resource(LdtkSettings { level_spawn_behavior, ..default() })
            .register_ldtk_entity::<Player>("Player");
    });
    let mut studio =
        open_in(studio, &serde_json::to_string(&project).unwrap(), 0, LdtkNav::new("Ground", [(1, Terrain::WALL)]));
    studio.drawn();
    let game = &mut studio.game;
    let player = game.with::<Single<Entity, With<Worldly>>, _>(|player| *player);
    assert_eq!(game.get::<ChildOf>(player).parent(), game.map);
    game.unit(player).insert(PathRequest::to_cell((4, 2)));
    game.finish(player);
    assert_eq!(game.outcomes(player), [Outcome::Failed(PathError::Unreachable)]);
    assert_eq!(game.get::<LdtkFloor>(game.get::<OnMap>(player).0).0, 1);
}
