//! Crowds, watched from outside on every tick.

mod any_angle;
mod chaos;
mod fixtures;
mod groups;
mod large;
mod passing;
mod planning;
mod scene;
