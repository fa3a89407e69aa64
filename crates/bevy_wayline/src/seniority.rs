//! An order of entities that peers agree on. Their ids may differ, and so may the order of a query.

use bevy::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};

/// Greater on an entity that became a unit, a map or a fixture later. Only the order means anything, not the number.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seniority(pub(crate) u64);

impl Default for Seniority {
    fn default() -> Self {
        // A resource would not do, since a game may spawn a map before it adds the plugin.
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        Self(ISSUED.fetch_add(1, Ordering::Relaxed))
    }
}
