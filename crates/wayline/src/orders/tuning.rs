//! The numbers that planning is tuned by. A unit of [`Work`] is about 80 ns.

use crate::{Work, space::Cost};
use std::time::Duration;

/// The default budget for one tick's planning: about three milliseconds of one core.
pub const PLANNING_BUDGET: Work = Work(39_000);
/// The default for the most that one tick's planning budget rises to, while searches are overdue.
pub const PEAK_PLANNING_BUDGET: Work = Work(8 * PLANNING_BUDGET.0);
/// A search is overdue once it has waited so many ticks. The budget then rises to its peak over so many more.
pub(super) const PATIENT_TICKS: usize = 128;
pub(super) const RISING_TICKS: usize = 24;
/// About what it takes to move two agents for a tick, and to show them.
pub(super) const PAIR_OF_WALKERS: Work = Work(5);
/// Unfinished tables get one part in so many of the budget, since they make searches cheaper.
pub(super) const LEAST_SHARE: u64 = 4;
/// With so many waiting, it is the searches that get that part: each costs ten times as much without the tables.
pub(super) const MANY_SEARCHES: usize = 512;
/// Searches are dealt into so many queues. It is fixed, so that results do not depend on the number of threads.
pub(super) const SEARCH_QUEUES: usize = 4;
/// A search is charged double, up to this much more, since it finds no table in the cache and its route must be handed
/// out.
pub(super) const SEARCH_OVERHEAD: Work = Work(144);
/// A search that needs more than this moves over, so that it holds up no short one.
pub(super) const FIRST_TRY: Work = Work(4_000);

/// The most that a guess takes. It leads up to half as many cells toward the goal.
pub(super) const GUESS: Work = Work(160);
/// The most that joining the true route takes, and how many cells ahead of itself an agent aims to join it.
pub(super) const REJOIN: Work = Work(1_000);
pub(super) const REJOIN_AHEAD: usize = 16;

/// This many of a corridor's cells are checked for a unit of work.
pub(super) const CELLS_PER_WORK: u64 = 6;

/// For checking corridors after an edit: a few hundred of them a tick.
pub(super) const VALIDATION_BUDGET: Work = Work(10_000);

/// An agent searches at once when ground opens within so many cells of its way.
pub(super) const SHORTCUT_SIGHT: u32 = 16;
/// For ground that opens farther off it waits so long, which gathers many edits into one search, and only so many
/// agents begin such a search on a tick.
pub(super) const SECOND_LOOK_AFTER: Duration = Duration::from_millis(250);
pub(super) const SECOND_LOOKS_A_TICK: usize = 32;
/// A way is much better if it saves this much, and one part in so many.
pub(super) const MUCH_BETTER: Cost = Cost::steps_of(4);
pub(super) const MUCH_BETTER_SHARE: u64 = 8;

/// For finding refuges for those that are inside walls. The rest wait for the next tick.
pub(super) const EVACUATION_BUDGET: Work = Work(250_000);

/// Up to this many members, a group keeps its shape and searches one by one. Beyond it a flow field is cheaper.
pub(super) const SMALL_GROUP: usize = 32;
/// This many floods, or batches of members that take routes, are worked on side by side. It is fixed, so that results
/// do not depend on the number of threads.
pub(super) const GROUP_LANES: usize = 4;
/// Large groups get as much of the budget as they need to be under way after so many ticks. One that is late still
/// spreads its work over so many.
pub(super) const GROUP_DEADLINE_TICKS: u64 = 208;
pub(super) const LATE_GROUP_TICKS: u64 = 16;
/// To that end: about how many cells of a group's box a unit of work floods, and what a member's route takes.
pub(super) const FLOODED_PER_WORK: u64 = 5;
pub(super) const ROUTE_A_MEMBER: Work = Work(96);
/// What an agent and its game need to take a route that is ready.
pub(super) const HAND_OUT_A_ROUTE: Work = Work(20);
/// A member that is farther from the middle one than so many times the gathering's radius does not walk abreast of it.
pub(super) const ABREAST_EDGES: u32 = 4;
/// A group with fewer cells than this for each member stands packed.
pub(super) const PACKED_CELLS: u64 = 32;
/// How much of a flow field is made between looks at whether it covers its group.
pub(super) const FLOOD_SLICE: Work = Work(2_000);
/// What it takes to sort out one member of a new group, and to give one of a large group its place.
pub(super) const SET_UP_A_MEMBER: Work = Work(4);
pub(super) const PLACE_A_MEMBER: Work = Work(12);
/// Members leave the field for their own places this far before the gathering's edge, so that they fan out in time.
pub(super) const APPROACH: Cost = Cost::steps_of(8);
/// After an edit, the places of a group are checked on every tick if it has fewer members than this, and a larger
/// group's less often. If more than so many must move, the group is placed afresh.
pub(super) const MEMBERS_SURVEYED_A_TICK: usize = 64;
pub(super) const MOST_PLACES_MOVED: usize = 64;

/// A place in a kept shape may be so many steps farther on foot than across open ground. More means a wall between.
pub(super) const SHAPE_DETOUR_STEPS: u32 = 2;
/// A group that spans this many cells more than it has members is too scattered to have a shape.
pub(super) const SHAPE_SLACK_CELLS: usize = 4;

/// A route is kept until its target has moved by this share of the distance to it. So a chase over n cells takes
/// about log n searches, and is exact at close quarters.
pub(super) const TARGET_DRIFT: f32 = 0.25;
/// A follower that moves freely stays at rest until its target has moved so many cells.
pub(super) const FOLLOWER_SLACK: f32 = 0.25;
/// One that is shut out looks this often whether that may have changed.
pub(super) const TICKS_BETWEEN_TRIES: u64 = 32;
/// From so many on, pursuers that set off on one tick share a flow field.
pub(super) const SMALLEST_HORDE: usize = 4;
/// The most of the field that a horde makes for each member. Those that it has not reached by then search alone.
pub(super) const FLOOD_A_PURSUER: Work = Work(1_000);

/// One that flees plans again when a threat has moved by more cells than this.
pub(super) const THREAT_DRIFT: u32 = 2;
/// So few flights are all planned within a few ticks. If there are more, they set off on guesses.
pub(super) const FEW_FLIGHTS: usize = 8;

/// An agent that is given a route joins it from up to so many steps off, as it may be after a dodge.
pub(super) const BY_A_ROUTE: usize = 3;

/// Those that are this many steps from a door, or fewer, give up on it together.
pub(super) const DOOR_QUEUE_STEPS: usize = 16;

/// One that keeps away from threats runs this many cells farther than it must, so that it does not start at each of
/// their steps.
pub(super) const SAFETY_MARGIN: f32 = 2.0;

/// A wanderer rests between these times.
pub(super) const SHORTEST_REST: Duration = Duration::from_secs(2);
pub(super) const LONGEST_REST: Duration = Duration::from_secs(10);
/// It tries so many points for a stroll, and keeps off ground that is more than so many times as dear as its home.
pub(super) const STROLL_TRIES: usize = 4;
pub(super) const DEAREST_STROLL: u8 = 2;
/// The most that set off on one tick.
pub(super) const STROLLS_A_TICK: usize = 512;

/// An escort this near to its station, in cells, is where its order wants it.
pub(super) const ON_STATION: f32 = 1.5;
/// A pursuer that keeps a band from a moving target heads for its middle, leaving out this share of it on either side.
pub(super) const BAND_MARGIN: f32 = 0.3;
