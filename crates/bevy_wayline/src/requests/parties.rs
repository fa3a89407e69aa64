//! Groups that are to set off together for a stop of their itineraries.

use bevy::{
    ecs::entity::{EntityIndexSet, MapEntities},
    prelude::*,
};

#[derive(Resource, Clone, Default, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Parties {
    last_number: u64,
    /// The units whose next stop is a party's.
    #[entities]
    pub(super) waiting: EntityIndexSet,
}

impl Parties {
    pub(super) fn new_number(&mut self) -> u64 {
        self.last_number = self.last_number.wrapping_add(1);
        self.last_number
    }

    /// No later party gets this number, which has come from a save.
    #[cfg(feature = "serde")]
    pub(crate) fn reserve(&mut self, number: u64) {
        self.last_number = self.last_number.max(number);
    }
}
