//! When navigation runs, how much it may do, and what it reports about itself.

use bevy::{diagnostic::DiagnosticPath, prelude::*};
use wayline::{Work, crowd::PLANNING_BUDGET};

/// The parts of a tick, which run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavSystems {
    /// Reads tiles, edits, teleports and new requests.
    Sync,
    /// Turns requests into paths, within the [`PlanningBudget`].
    Plan,
    /// Decides who may enter which cell.
    Traffic,
    /// Writes `Transform`s and triggers the events of movement.
    Move,
}

/// How much searching and table building each map may do in a tick. The default is about 3 ms of one core.
/// Units that are walking use up to two thirds of it, which keeps ticks even while a large crowd sets out.
///
/// It counts work rather than time, so that results are the same on every machine.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
pub struct PlanningBudget(pub Work);

impl Default for PlanningBudget {
    fn default() -> Self {
        Self(PLANNING_BUDGET)
    }
}

/// What a unit's `Transform` holds between fixed ticks. Within a tick it always holds the true position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// A point between the last two true positions, so that movement looks smooth at any frame rate.
    Interpolate,
    /// The last true position.
    Off,
}

/// The figures that the plugin adds to Bevy's `DiagnosticsStore` each tick, summed over all maps.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavDiagnostics;

impl NavDiagnostics {
    /// Searches finished in the tick.
    pub const SEARCHES: DiagnosticPath = DiagnosticPath::const_new("wayline/searches");
    /// Searches still waiting after it.
    pub const QUEUED: DiagnosticPath = DiagnosticPath::const_new("wayline/queued");
    /// Milliseconds spent on searches and tables.
    pub const PLANNING_TIME: DiagnosticPath = DiagnosticPath::const_new("wayline/planning_time");
}
