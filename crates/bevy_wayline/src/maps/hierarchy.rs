//! Where an entity is in the world. `GlobalTransform` is a frame late, and absent from headless apps.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

/// Unlike Bevy's `TransformHelper`, it sees ancestors that are disabled.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    nodes: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Hierarchy<'_, '_> {
    pub(crate) fn node(&self, entity: Entity) -> Option<(&Transform, Option<&ChildOf>)> {
        self.nodes.get(entity).ok()
    }

    /// The entity's own, and then those of its ancestors.
    pub(crate) fn transforms(&self, entity: Entity) -> impl Iterator<Item = &Transform> {
        std::iter::successors(self.node(entity), |(_, above)| self.node((*above)?.parent())).map(|(own, _)| own)
    }

    pub(crate) fn global(&self, entity: Entity) -> Option<GlobalTransform> {
        self.transforms(entity).map(|&own| GlobalTransform::from(own)).reduce(|inner, outer| outer * inner)
    }
}
