//! When navigation runs, how much it may do, and what it reports about itself.

use bevy::{
    diagnostic::DiagnosticPath,
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
        system::NonSendMarker,
    },
    prelude::*,
};
use wayline::{
    Work,
    crowd::{Departure, PEAK_PLANNING_BUDGET, PLANNING_BUDGET},
};

/// The phases of a tick, which run in this order.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # fn give_orders() {}
/// # fn shoot() {}
/// App::new().add_systems(FixedUpdate, (give_orders.before(NavSystems::Sync), shoot.after(NavSystems::Move)));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavSystems {
    /// Reads tiles, edits, teleports and new requests.
    Sync,
    /// Turns requests into paths, within the [`PlanningBudget`].
    Plan,
    /// Decides who may enter which cell.
    Traffic,
    /// Writes `Transform`s and triggers the events of movement. It moves a unit at most to the next cell's centre.
    /// [`NavSubstep`]s use any time that is left in the tick.
    Move,
}

/// The schedule that runs the rest of a tick, for units that have reached a cell's centre with time to spare.
///
/// It runs as often as those units need, before [`NavSystems::Move`] ends. Its first phase is [`NavSystems::Sync`],
/// which reads what the game's observers changed when a unit entered the cell. Then come [`NavSystems::Traffic`] and
/// [`NavSystems::Move`].
///
/// If the game has no system in this schedule and no observer of [`CellEntered`](crate::CellEntered), nothing could
/// stop a unit on a centre. Units then walk through centres without running this schedule, which is cheaper.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NavSubstep;

/// The parts of [`NavSystems::Sync`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SyncSystems {
    ReadMaps,
    FindChanges,
    StartItineraries,
    ChooseJobs,
    EnrolUnits,
    SendRequests,
    DescribeUnits,
    Discover,
}

/// Brings maps up to date. It is a schedule because it runs on each tick and on each frame that has none, and the two
/// must share one instance of each system, or changes would be read twice.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReadMaps;

/// The parts of [`ReadMaps`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MapSystems {
    Files,
    Tiles,
    TileChunks,
    Saves,
    Frames,
    Fixtures,
    Fog,
    Atlases,
}

/// Keeps a system on the main thread. Each phase reads what the one before wrote, and when they hop between cores a
/// tick of 10,000 units is a third slower. The game's systems still run beside them, and a phase with enough to do
/// shares it out.
pub(crate) type SameThread = NonSendMarker;

pub(crate) struct SchedulePlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl Plugin for SchedulePlugin {
    fn build(&self, app: &mut App) {
        use {MapSystems::*, NavSystems::*};
        let sync = (
            SyncSystems::ReadMaps,
            SyncSystems::FindChanges,
            SyncSystems::StartItineraries,
            SyncSystems::ChooseJobs,
            SyncSystems::EnrolUnits,
            SyncSystems::SendRequests,
            SyncSystems::DescribeUnits,
            SyncSystems::Discover,
        );
        app.register_type::<PlanningBudget>()
            .register_type::<PeakPlanningBudget>()
            .register_type::<SetOff>()
            .init_resource::<PlanningBudget>()
            .init_resource::<SetOff>()
            .configure_sets(self.schedule, ((Sync, Plan, Traffic, Move).chain(), sync.chain().in_set(Sync)))
            .configure_sets(NavSubstep, (Sync, Traffic, Move).chain())
            .configure_sets(ReadMaps, (Files, Tiles, TileChunks, Saves, Frames, Fixtures, Fog, Atlases).chain());
        for label in [NavSubstep.intern(), ReadMaps.intern()] {
            app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        }
    }
}

/// How much searching and table building each map, or set of linked maps, may do in a tick. The default is about 3 ms
/// of one core. The work of moving units counts against up to two thirds of the budget, which keeps ticks even while a
/// large crowd starts to walk.
///
/// The budget counts work rather than time, so that results are the same on every machine.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{PlanningBudget, wayline::Work, prelude::*};
/// # let mut world = World::new();
/// let Work(usual) = PlanningBudget::default().0;
/// world.insert_resource(PlanningBudget(Work(usual * 2)));
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct PlanningBudget(pub Work);

impl Default for PlanningBudget {
    fn default() -> Self {
        Self(PLANNING_BUDGET)
    }
}

/// The most that the [`PlanningBudget`] rises to. The budget rises while a search has waited for more than 128 ticks,
/// or while large groups need more.
///
/// Without this resource, the peak is eight times the default `PlanningBudget`, and a `PlanningBudget` that is set
/// below the default never rises.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
pub struct PeakPlanningBudget(pub Work);

impl PeakPlanningBudget {
    pub(crate) fn implied_by(usual: PlanningBudget) -> Self {
        Self(if usual.0 >= PLANNING_BUDGET { PEAK_PLANNING_BUDGET.max(usual.0) } else { usual.0 })
    }
}

/// Chooses when a unit starts to walk, if its route is not found on the tick of its request. By default it waits for
/// the route.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_wayline::{SetOff, wayline::crowd::Departure};
///
/// App::new().insert_resource(SetOff(Departure::AtOnce));
/// ```
///
/// A unit that walks on a guess has no [`Path`](crate::Path) yet.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct SetOff(pub Departure);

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
    /// Searches that are still waiting at the end of the tick.
    pub const QUEUED: DiagnosticPath = DiagnosticPath::const_new("wayline/queued");
    /// Milliseconds spent on searches and tables.
    pub const PLANNING_TIME: DiagnosticPath = DiagnosticPath::const_new("wayline/planning_time");
}
