//! Crowds, watched from outside on every tick.

mod any_angle;
mod armies;
mod backlog;
mod chaos;
mod coasting;
mod edges;
mod fixtures;
mod fog;
mod free;
mod groups;
mod knots;
mod large;
mod manners;
mod orders;
mod passing;
mod pinned;
mod planning;
mod scene;
mod seeds;
