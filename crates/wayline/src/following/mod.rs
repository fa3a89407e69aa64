//! The rules of following a route, each written once for all motors.
//!
//! A motor says when a rule applies and supplies what depends on its geometry, such as whether a cell has room. The
//! rule decides the rest, and asks for [effects](crate::agents::Effect).

pub(crate) mod deadlocks;
pub(crate) mod detours;
pub(crate) mod doors;
pub(crate) mod goals;
pub(crate) mod insisting;
pub(crate) mod links;
pub(crate) mod placement;
pub(crate) mod progress;
pub(crate) mod sleep;
pub(crate) mod timeouts;
