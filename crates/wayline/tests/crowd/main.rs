//! Crowds, watched from outside on every tick.

mod chaos;
mod groups;
mod passing;
mod planning;
mod scene;
