//! The numbers that movement on cells is tuned by. Costs are in steps over open ground, or eighths of one, and were
//! chosen for trip time in rooms, aisles, mazes and open ground.

use crate::{
    Work,
    following::{deadlocks::DeadlockSize, detours::Horizon},
    space::Cost,
};

// Budgets for one tick.

/// For detours and long chains. Once it is spent, those of lower priority wait or push on.
pub(super) const TRAFFIC_BUDGET: Work = Work(8_000);
/// Far detours are looked for only while this much of it is left.
pub(super) const KEPT_FOR_NEAR: Work = Work(TRAFFIC_BUDGET.0 * 2 / 3);
/// For shortcuts at any angle. After that, agents take a plain step.
pub(super) const SHORTCUT_BUDGET: Work = Work(40_000);

/// After so many substeps only agents that gain ground go on, so that jostling at any speed ends.
pub(super) const JOSTLING_SUBSTEPS: u64 = 64;
/// A ghost looks so many cells along a straight run for ground that suits dead reckoning.
pub(super) const LONGEST_RECKONING_CELLS: u8 = 64;

// Placing.

/// What rounding leaves over, in cells, when a centre is taken to the world and back.
pub(super) const NEAR_ENOUGH: f32 = 1.0 / 1024.0;

/// The least distance between the centres of two solid agents, in cells: a little under 1/√2.
pub(super) const LEAST_GAP: f32 = 0.7;

// Waiting and giving up.

/// No wait and no reservation lasts longer than an agent takes over so many steps.
pub(super) const LONGEST_WAIT_STEPS: u32 = 4;
/// After so many waits before an agent that will not make way, it searches for a route round.
pub(super) const WAITS_BEFORE_SEARCH: u32 = 2;
/// It searches again after this many more.
pub(super) const WAITS_BETWEEN_SEARCHES: u32 = 16;
/// How many ticks a list of those that will not make way is used for. Making one reads every agent.
pub(super) const SIGHTING_TICKS: u64 = 16;

/// Before it gives up or declares a deadlock, an agent looks so many cells round for teammates that are gaining ground.
pub(super) const EARSHOT_CELLS: u32 = 4;

// Detours.

/// A corridor that has grown by this much is planned again, since the best way may by now be another.
pub(super) const STRAY_LIMIT: Cost = Cost::steps_of(16);
/// An agent that has gone so many steps without gaining stops dodging: its tolls are divided by the second number.
pub(super) const DODGES: u32 = 8;
pub(super) const INSISTING_DISCOUNT: u64 = 16;
/// An agent that is held up looks for another door after every so many waits and fruitless steps.
pub(super) const SETBACKS_BETWEEN_FAR_LOOKS: u32 = 4;
/// The widest change of lane, in cells, that is put off.
pub(super) const WIDEST_SHIFT: usize = 6;
/// An agent is worth overtaking if it would still be the slower at this many times its speed.
pub(super) const OVERTAKING_RATIO: f32 = 1.1;

pub(super) const NEAR_HORIZON: Horizon = Horizon { steps: 8, effort: Work(96) };
pub(super) const FAR_HORIZON: Horizon = Horizon { steps: 48, effort: Work(1200) };

/// What it is worth to avoid a cell, by who is on it.
pub(super) mod toll {
    use crate::space::Cost;

    pub(crate) const ONCOMING_IN_AISLE: Cost = Cost::eighths(48);
    pub(crate) const CLOSED_DOOR: Cost = Cost::eighths(48);
    pub(crate) const SLOWER: Cost = Cost::eighths(40);
    pub(crate) const ONCOMING: Cost = Cost::eighths(20);
    pub(crate) const WAITING: Cost = Cost::eighths(20);
    pub(crate) const IN_THE_WAY: Cost = Cost::eighths(12);
    pub(crate) const RESTING: Cost = Cost::eighths(10);
    pub(crate) const COMPANION: Cost = Cost::eighths(6);
    pub(crate) const PASSING: Cost = Cost::eighths(2);
}

// Pushing.

/// How many steps of its corridor count as the pusher's way, and where either of the two is large.
pub(super) const PUSHER_WAY: usize = 4;
pub(super) const LARGE_PUSHER_WAY: usize = 12;
/// How many steps its followers are to keep off.
pub(super) const PARTING_STEPS: usize = 3;
/// How many steps a round body is asked to keep off.
pub(super) const YIELD_REQUEST_STEPS: usize = 24;
/// How many cells of a round body's way are kept clear for it, for each cell of its width.
pub(super) const KEPT_CLEAR: usize = 6;
/// After so many waits before round bodies of its own team, an agent searches for a route round them too.
pub(super) const WAITS_FOR_BODIES: u32 = 8;
/// How far a large agent looks for a place off that way, and how many such agents one push may move in a row.
pub(super) const GIVING_WAY_EFFORT: Work = Work(600);
pub(super) const LONGEST_LARGE_CHAIN: usize = 12;
/// How far a chain is looked for once the tick's budget is spent.
pub(super) const SHORT_CHAIN: Work = Work(4);
/// The longest aisle, in cells, that is looked along for a junction, and for oncoming agents.
pub(super) const LONGEST_AISLE: usize = 512;
pub(super) const AISLE_SIGHT: usize = 32;

/// What one step of a chain of pushes costs.
pub(super) mod push {
    use crate::space::Cost;

    /// A step that the pushed agent wanted anyway.
    pub(crate) const WILLING: Cost = Cost::eighths(1);
    pub(crate) const UNWILLING: Cost = Cost::eighths(8);
    /// More for rousing an agent from its rest.
    pub(crate) const ROUSING: Cost = Cost::eighths(8);
    /// More for a step onto the pusher's way, from which it would have to be pushed again.
    pub(crate) const HINDRANCE: Cost = Cost::eighths(6);
    /// More for a step into another's empty reserved goal, or a cell that has been cleared for a large agent. In a
    /// packed block that is the nearest free cell, and the worst.
    pub(crate) const SQUATTING: Cost = Cost::steps_of(25);
    /// For a step into an aisle in which it could never be passed.
    pub(crate) const TRAP: Cost = Cost::steps_of(64);
    /// For a chain that must first wait, times the waits so far: in the end one that can move now is preferred.
    pub(crate) const DELAY: Cost = Cost::eighths(16);
}

// Deadlocks.

/// For the joint searches of one tick.
pub(super) const DEADLOCK_BUDGET: Work = Work(8_000);
/// An agent is stuck if neither it nor those it waits for have gained for the time of so many steps, or for half of
/// its patience, besides the time to walk back as far as it had to.
pub(super) const STUCK_AFTER: Cost = Cost::steps_of(12);

/// By the number of deadlocks that the stuck agent has been in since it last gained on its own.
pub(super) const DEADLOCK_SIZES: [DeadlockSize; 4] = [
    DeadlockSize { cells: 256, members: 16, effort: Work(250_000) },
    DeadlockSize { cells: 512, members: 24, effort: Work(500_000) },
    DeadlockSize { cells: 1024, members: 32, effort: Work(1_000_000) },
    DeadlockSize { cells: 2048, members: 48, effort: Work(1_000_000) },
];

// Coming to rest.

/// A place this many steps farther from the goal than the nearest is taken if it is on the agent's side.
pub(super) const LEEWAY_STEPS: u32 = 2;
/// Farther from their places than this, companions keep them, so that a group arrives in the shape it was given.
pub(super) const NEARLY_THERE: Cost = Cost::steps_of(48);
/// The most trades of reserved goals that one agent sets off at a time.
pub(super) const LONGEST_TRADE: usize = 256;
/// From this near, a large agent looks whether its destination is another's reserved goal.
pub(super) const DESTINATION_IN_SIGHT: Cost = Cost::steps_of(12);

// Any angle.

/// How many steps of a corridor one shortcut may replace.
pub(super) const LONGEST_SHORTCUT: usize = 1024;
