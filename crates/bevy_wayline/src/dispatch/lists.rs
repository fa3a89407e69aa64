//! The units whose requests need a look on each tick.

use bevy::{
    ecs::entity::{EntityIndexSet, MapEntities},
    prelude::*,
};

/// The units that have yet to choose a job, the earliest first.
#[derive(Resource, Clone, Default, Deref, DerefMut, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Jobseekers(#[entities] EntityIndexSet);

/// The units whose goal is an entity, or lately was.
#[derive(Resource, Clone, Default, Deref, DerefMut, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Pursuers(#[entities] EntityIndexSet);
