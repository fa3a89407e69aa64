//! What a player can ask for, and why the server may say no.

use super::rules::{BARRICADES, LARGEST_SQUAD};
use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

/// What a person or a bot can do, beside a [`Manoeuvre`](super::Manoeuvre). A client writes it as a message.
#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Sends units to a cell, or as near as they can get.
    Move(Vec<Entity>, UVec2),
    /// Stops units.
    Halt(Vec<Entity>),
    /// Places a barricade.
    Barricade(UVec2),
}

impl MapEntities for Order {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Move(units, _) | Self::Halt(units) = self {
            units.map_entities(mapper);
        }
    }
}

/// Why an order changed nothing. A client hears it as an event.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("the match is not under way")]
    NotNow,
    #[error("that unit is not yours")]
    NotYours,
    #[error("that unit is gone")]
    Gone,
    #[error("that is off the map")]
    OffTheMap,
    #[error("an order takes at most {LARGEST_SQUAD} units")]
    TooLarge,
    #[error("too many orders at once")]
    TooFast,
    #[error("all {BARRICADES} of your barricades are standing")]
    NoBarricadeLeft,
    #[error("something is in the way there")]
    Occupied,
    #[error("no barricade may stand at a beacon")]
    AtBeacon,
    #[error("that would seal off a beacon")]
    WouldSeal,
}
