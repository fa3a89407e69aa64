//! The ids by which a crowd knows the entities that its units head for, or flee from.

use bevy::{
    ecs::entity::{EntityGeneration, EntityIndex},
    prelude::*,
};
use wayline::crowd::TargetId;

/// Marks the list of a unit. It is the top bit of an entity's index, which no world grows large enough to set.
const LIST: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) enum Aim {
    Entity(Entity),
    /// All the entities that this unit's request lists.
    ListOf(Entity),
}

impl Aim {
    pub(crate) fn id(self) -> TargetId {
        let bits = |entity: Entity| u64::from(entity.generation().to_bits()) << 32 | u64::from(entity.index_u32());
        match self {
            Self::Entity(entity) => TargetId(bits(entity) & !LIST),
            Self::ListOf(unit) => TargetId(bits(unit) | LIST),
        }
    }

    pub(super) fn of(TargetId(bits): TargetId) -> Option<Self> {
        let index = EntityIndex::from_raw_u32((bits & !LIST) as u32)?;
        let entity = Entity::from_index_and_generation(index, EntityGeneration::from_bits((bits >> 32) as u32));
        Some(if bits & LIST == 0 { Self::Entity(entity) } else { Self::ListOf(entity) })
    }

    pub(super) fn mapped(self, mapper: &mut impl EntityMapper) -> Self {
        match self {
            Self::Entity(entity) => Self::Entity(mapper.get_mapped(entity)),
            Self::ListOf(unit) => Self::ListOf(mapper.get_mapped(unit)),
        }
    }
}
