//! An order of entities that peers agree on. Their ids may differ, and so may the order of a query.

use bevy::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};

/// Greater on an entity that became a unit, a map or a fixture later. Only the order means anything, not the number.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Seniority(pub(crate) u64);

/// A resource would not do, since a game may spawn a map before it adds the plugin.
static ISSUED: AtomicU64 = AtomicU64::new(0);

impl Default for Seniority {
    fn default() -> Self {
        Self(ISSUED.fetch_add(1, Ordering::Relaxed))
    }
}

impl Seniority {
    /// For one that has come from a peer: all that follow are greater.
    pub(crate) fn reserve(self) {
        ISSUED.fetch_max(self.0.saturating_add(1), Ordering::Relaxed);
    }
}
