//! Which map an entity is on.

use super::{
    chunks::{NavChunk, NavChunks},
    frame::NavFrame,
    grid::{MapUnits, NavGrid, OnMap},
    nav_world::Joined,
};
use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use std::sync::Arc;

pub(crate) type IsMap = (Or<(With<NavGrid>, With<NavChunks>)>, Without<NavChunk>);

/// On a further floor that the plugin has made for a level. It does not keep the level's own map from being the only
/// one.
#[derive(Component, Default)]

pub(crate) struct Annex;

/// On an entity whose [`OnMap`] named a map that has been despawned. It lists the maps that stood beside that one, none
/// of which is the entity's just because it is the last. A new map may still take the old one's place.
#[derive(Component, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Bereft(Arc<[Entity]>);

impl MapEntities for Bereft {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0 = self.0.iter().map(|&map| mapper.get_mapped(map)).collect();
    }
}

pub(super) fn bereave(
    on: On<Despawn, NavFrame>,
    named_by: Query<&MapUnits, (IsMap, Allow<Disabled>)>,
    maps: Query<(Entity, &NavFrame), (IsMap, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let Ok(entities) = named_by.get(on.entity) else { return };
    let placed = maps.iter().filter(|&(map, frame)| map != on.entity && *frame != NavFrame::default());
    let bereft = Bereft(placed.map(|(map, _)| map).collect());
    for entity in entities.iter().take_while(|_| !bereft.0.is_empty()) {
        commands.entity(entity).try_insert(bereft.clone());
    }
}

pub(super) fn rehouse(
    on: On<Insert, OnMap>,
    bereft: Query<(), (With<Bereft>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if bereft.contains(on.entity) {
        commands.entity(on.entity).try_remove::<Bereft>();
    }
}

/// It reads only what games cannot write, so it conflicts with none of their queries.
#[derive(SystemParam)]
pub(crate) struct NavWorlds<'w, 's> {
    maps: Query<'w, 's, Option<&'static Joined>, IsMap>,
    main_maps: Query<'w, 's, Entity, (IsMap, Without<Annex>)>,
}

impl NavWorlds<'_, '_> {
    pub(crate) fn is_map(&self, entity: Entity) -> bool {
        self.maps.contains(entity)
    }

    /// The entity that has a map's crowd.
    pub(crate) fn nav_world_of(&self, map: Entity) -> Option<Entity> {
        Some(self.maps.get(map).ok()?.map_or(map, |joined| joined.0))
    }

    pub(crate) fn only(&self) -> Option<Entity> {
        self.main_maps.single().ok()
    }
}

#[derive(SystemParam, Deref)]
pub(crate) struct MapFinder<'w, 's> {
    #[deref]
    nav_worlds: NavWorlds<'w, 's>,
    disabled: Query<'w, 's, (), (IsMap, With<Disabled>)>,
    chunks: Query<'w, 's, &'static NavChunk>,
    named: Query<'w, 's, &'static OnMap, Allow<Disabled>>,
    bereft: Query<'w, 's, &'static Bereft, Allow<Disabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
}

impl MapFinder<'_, '_> {
    pub(crate) fn is_disabled(&self, map: Entity) -> bool {
        self.disabled.contains(map)
    }

    /// The map that an entity is, or is a chunk of.
    pub(crate) fn map_that_is(&self, entity: Entity) -> Option<Entity> {
        Some(self.whole(entity)).filter(|&map| self.is_map(map))
    }

    /// What its [`OnMap`] says, map or not.
    pub(crate) fn named_by(&self, entity: Entity) -> Option<Entity> {
        self.named.get(entity).ok().map(|on_map| self.whole(on_map.0))
    }

    /// For an entity that names none: that of its nearest ancestor that has one, or else the only one.
    pub(crate) fn implied_for(&self, entity: Entity) -> Option<Entity> {
        let of_ancestor = |above| self.map_that_is(self.named_by(above).unwrap_or(above));
        let is_foreign = |map: &Entity| {
            let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
            lineage.any(|own| self.bereft.get(own).is_ok_and(|bereft| bereft.0.contains(map)))
        };
        self.parents.iter_ancestors(entity).find_map(of_ancestor).or_else(|| self.only().filter(|map| !is_foreign(map)))
    }

    fn whole(&self, entity: Entity) -> Entity {
        self.chunks.get(entity).map_or(entity, NavChunk::map)
    }
}
