//! Crowds, watched from outside on every tick.

mod any_angle;
mod armies;
mod backlog;
mod chaos;
mod deadlocks;
mod edges;
mod fixtures;
mod fog;
mod free;
mod groups;
mod large;
mod manners;
mod orders;
mod passing;
mod pinned;
mod planning;
mod reckoning;
mod scene;
mod seeds;
