//! The options that a request can have.

use bevy::prelude::*;
use std::time::Duration;
use wayline::crowd::Formation;

/// Saves store these as they are, so variants are only ever added at the end.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::requests::terms"]
#[type_name = "Term"]
#[cfg_attr(feature = "serde", serde(rename = "Term"))]
pub(crate) enum RequestOption {
    AtLeast(#[cfg_attr(feature = "serde", serde(with = "wayline::reals"))] f32),
    InSight,
    OutOfSight,
    TakingTurns,
    Claiming,
    Points(#[cfg_attr(feature = "serde", serde(with = "wayline::reals"))] f64),
    AvoidingUnits,
    Formation(Formation),
    Facing(#[cfg_attr(feature = "serde", serde(with = "wayline::reals"))] Vec3),
    /// The units whose itineraries have a stop with this number set off for it together.
    Party(u64),
    Wait(Duration),
    /// The cell that a saved wanderer strolls about.
    Home(IVec2),
    Reach(#[cfg_attr(feature = "serde", serde(with = "wayline::reals"))] f32),
    Surrounding,
}
