//! For each team, the cells of those that will not make way for it.
//!
//! Invariant: a search that asks for one gets a list that was at most [`SIGHTING_TICKS`] old when it asked.

use super::{tuning::SIGHTING_TICKS, walker::Walker};
use crate::{
    agents::{Allegiance, Body},
    space::CellSet,
};
use glam::UVec2;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Sighting {
    tick: u64,
    cells: Arc<CellSet>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sightings(FxHashMap<Allegiance, Sighting>);

impl Sightings {
    pub(super) fn of(&self, allegiance: Allegiance) -> Option<&Arc<CellSet>> {
        self.0.get(&allegiance).map(|sighting| &sighting.cells)
    }

    pub(super) fn is_fresh(&self, allegiance: Allegiance, tick: u64) -> bool {
        self.0.get(&allegiance).is_some_and(|sighting| sighting.tick + SIGHTING_TICKS > tick)
    }

    pub(super) fn record(&mut self, allegiance: Allegiance, tick: u64, cells: CellSet) {
        self.0.insert(allegiance, Sighting { tick, cells: Arc::new(cells) });
    }
}

/// The cells of those walkers that have stopped, and will not move for a team.
pub(super) fn unyielding<'a>(
    walkers: impl Iterator<Item = Walker<'a>>,
    allegiance: Allegiance,
    size: UVec2,
) -> CellSet {
    let mut cells = CellSet::default();
    for walker in walkers.filter(|walker| walker.is_solid()) {
        let is_stubborn = walker.traits().body() == Body::Firm
            || !walker.traits().allegiance().is_friendly_with(allegiance)
            || walker.holds_its_place()
            || walker.is_large();
        let is_stopped = walker.is_standing() && (walker.waiting.wait().is_some() || !walker.wants_to_walk());
        if walker.is_frozen() || (is_stubborn && is_stopped) {
            cells.extend(walker.cells(size));
        }
    }
    cells
}
