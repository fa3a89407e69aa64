//! A navigation world's crowd, and the entity behind each of its walkers.
//!
//! Invariant: a walker that was added here has its entity for as long as it is in the crowd.

use super::aim::Aim;
use bevy::{ecs::entity::MapEntities, prelude::*};
use wayline::{
    Grid, Overlay, PathError,
    crowd::{Crowd, Traits, WalkerId},
};

#[derive(Component, Deref, DerefMut, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct MapCrowd {
    #[deref]
    crowd: Crowd,
    /// By walker index.
    entities: Vec<Option<(WalkerId, Entity)>>,
    /// Those that the grid had when the walkers were given their profiles.
    overlays: Vec<Overlay>,
}

impl MapCrowd {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self { crowd: Crowd::new(grid), entities: Vec::new(), overlays: grid.overlays().collect() }
    }

    /// Returns whether the grid has other overlays than when it was last asked.
    pub(crate) fn follow_overlays(&mut self, grid: &Grid) -> bool {
        let is_news = !grid.overlays().eq(self.overlays.iter().copied());
        if is_news {
            self.overlays = grid.overlays().collect();
        }
        is_news
    }

    #[inline]
    pub(crate) fn entity(&self, walker: WalkerId) -> Option<Entity> {
        self.entities.get(walker.index())?.filter(|&(id, _)| id == walker).map(|(_, entity)| entity)
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.walkers().map(|(_, entity)| entity)
    }

    pub(crate) fn walkers(&self) -> impl Iterator<Item = (WalkerId, Entity)> {
        self.entities.iter().flatten().copied()
    }

    pub(crate) fn add_unit(&mut self, entity: Entity, position: Vec2, traits: Traits) -> Result<WalkerId, PathError> {
        let walker = self.crowd.add(position, traits)?;
        self.entities.resize(self.entities.len().max(walker.index() + 1), None);
        self.entities[walker.index()] = Some((walker, entity));
        Ok(walker)
    }

    pub(crate) fn remove_unit(&mut self, walker: WalkerId) {
        if self.entity(walker).is_some() {
            self.crowd.remove(walker);
            self.entities[walker.index()] = None;
        }
    }
}

impl MapEntities for MapCrowd {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.entities.iter_mut().flatten().for_each(|(_, entity)| entity.map_entities(mapper));
        self.crowd.rename_targets(|id| Aim::of(id).map_or(id, |aim| aim.mapped(mapper).id()));
    }
}
