//! The units that need a look.
//!
//! Invariant: they come in the order in which they changed, never in that of a query, so results are repeatable.

use bevy::{
    ecs::entity::{EntityIndexSet, MapEntities},
    prelude::*,
};

#[derive(Resource, Default, Clone, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Inbox {
    /// For the next tick.
    #[entities]
    changed: Vec<Entity>,
    /// Those that a game has changed in place, which have no order yet.
    #[entities]
    noticed: Vec<Entity>,
    /// For this one.
    #[entities]
    batch: Vec<Entity>,
    /// Those that have no map, in order of arrival.
    #[entities]
    waiting: EntityIndexSet,
}

impl Inbox {
    pub(crate) fn push(&mut self, unit: Entity) {
        self.changed.push(unit);
    }

    pub(crate) fn notice(&mut self, unit: Entity) {
        self.noticed.push(unit);
    }

    pub(crate) fn take_noticed(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.noticed)
    }

    /// Makes a batch of all that have changed so far. What observers do from now on waits for the next tick.
    pub(crate) fn close_batch(&mut self) {
        self.batch = std::mem::take(&mut self.changed);
    }

    pub(crate) fn batch(&self) -> &[Entity] {
        &self.batch
    }

    pub(crate) fn waiting(&self) -> impl Iterator<Item = Entity> {
        self.waiting.iter().copied()
    }

    pub(crate) fn wait_for_map(&mut self, unit: Entity) {
        self.waiting.insert(unit);
    }

    pub(crate) fn stop_waiting(&mut self, unit: Entity) {
        self.waiting.swap_remove(&unit);
    }

    pub(crate) fn retry_waiting(&mut self) {
        self.changed.splice(..0, self.waiting.drain(..));
    }
}
