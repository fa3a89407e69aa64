//! Keeps a `Worldly` entity on the floor of its level. The loader makes it a child of the world at once.

use crate::{OnMap, maps::Annex};
use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;

/// The level that an entity was spawned in, until that has a floor.
#[derive(Component)]
pub(crate) struct Birthplace(Entity);

pub(crate) fn note_birthplace(
    on: On<Discard, ChildOf>,
    worldly: Query<(), With<Worldly>>,
    parents: Query<&ChildOf>,
    levels: Query<(), With<LevelIid>>,
    mut commands: Commands,
) {
    if worldly.contains(on.entity)
        && let Some(level) = parents.iter_ancestors(on.entity).find(|&above| levels.contains(above))
    {
        commands.entity(on.entity).try_insert(Birthplace(level));
    }
}

pub(crate) fn house_worldly(
    newcomers: Query<(Entity, &Birthplace)>,
    levels: Query<&OnMap>,
    further_floors: Query<(), With<Annex>>,
    mut commands: Commands,
) {
    for (entity, &Birthplace(level)) in &newcomers {
        let Ok(&OnMap(floor)) = levels.get(level) else { continue };
        commands.entity(entity).try_remove::<Birthplace>();
        if further_floors.contains(floor) {
            commands.entity(entity).try_insert_if_new(OnMap(floor));
        }
    }
}
