//! What has happened to maps since the last tick. Bevy's change ticks would tell, but a snapshot cannot hold them.

use bevy::{
    ecs::entity::{EntityIndexSet, MapEntities},
    prelude::*,
};

#[derive(Resource, Clone, Default, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct MapNews {
    /// The maps that have a new frame.
    #[entities]
    pub(crate) moved: EntityIndexSet,
    /// The atlases whose ground has come or gone.
    #[entities]
    pub(crate) reloaded: EntityIndexSet,
}
