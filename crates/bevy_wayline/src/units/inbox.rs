//! The units that need a look.
//!
//! Invariant: they come in the order in which they changed, never in that of a query, so results are repeatable.

use bevy::{ecs::entity::EntityIndexSet, prelude::*};

#[derive(Resource, Default)]
pub(crate) struct Inbox {
    /// For the next tick.
    changed: Vec<Entity>,
    /// For this one.
    batch: Vec<Entity>,
    /// Those that have no map, in order of arrival.
    waiting: EntityIndexSet,
}

impl Inbox {
    pub(crate) fn push(&mut self, unit: Entity) {
        self.changed.push(unit);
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
