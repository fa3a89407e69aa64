//! Skirmish.
