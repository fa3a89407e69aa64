//! What an interrupted unit is to go on with.

use super::{record::RequestRecord, request::PathRequest};
use bevy::{ecs::entity::MapEntities, prelude::*};

/// On a unit that is interrupted, with the request that it had, if any.
#[derive(Component, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct SetAside(pub(crate) Option<(PathRequest, RequestRecord)>);

impl MapEntities for SetAside {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Some((request, record)) = &mut self.0 {
            MapEntities::map_entities(request, mapper);
            MapEntities::map_entities(record, mapper);
        }
    }
}
