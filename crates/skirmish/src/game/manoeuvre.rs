//! The orders that arrange a squad.

use super::Place;
use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_wayline::Formation;
use serde::{Deserialize, Serialize};

/// A client writes it as a message. It is checked and refused as an [`Order`](super::Order) is.
#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say it")]
pub enum Manoeuvre {
    /// Marches units in a shape to one place, where they face another.
    Form { units: Vec<Entity>, shape: Shape, at: Place, towards: Place },
    /// Has units stand round another and follow it. They fire at it if it is a rival's.
    Engage { units: Vec<Entity>, target: Entity },
}

impl MapEntities for Manoeuvre {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let (Self::Form { units, .. } | Self::Engage { units, .. }) = self;
        units.map_entities(mapper);
        if let Self::Engage { target, .. } = self {
            target.map_entities(mapper);
        }
    }
}

/// The formations that a squad knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Shape {
    #[default]
    Box,
    Line,
    Wedge,
}

impl Shape {
    /// Each in turn.
    #[must_use]
    pub fn next(self) -> Self {
        match self {
            Self::Box => Self::Line,
            Self::Line => Self::Wedge,
            Self::Wedge => Self::Box,
        }
    }

    pub(crate) fn formation(self) -> Formation {
        match self {
            Self::Box => Formation::square(),
            Self::Line => Formation::line(),
            Self::Wedge => Formation::wedge(),
        }
    }
}
