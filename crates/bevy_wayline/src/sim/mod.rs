//! Carries data between the ECS and each map's [`Crowd`](wayline::crowd::Crowd).

mod inbox;
mod observers;
mod outcomes;
mod pursuit;
mod smoothing;
mod stage;
mod state;
mod sync;
mod tick;
mod track;

pub(crate) use inbox::read_inbox;
pub(crate) use observers::observe;
pub(crate) use pursuit::pursue;
pub(crate) use smoothing::{Moving, interpolate, restore};
pub(crate) use state::{Traffic, Unit};
pub(crate) use sync::{follow_maps, follow_units};
pub(crate) use tick::{move_units, plan, report, steer};
