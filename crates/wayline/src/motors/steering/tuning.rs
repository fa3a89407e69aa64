//! The numbers that free movement is tuned by. Lengths are in cells and times in seconds.

use crate::{Work, following::deadlocks::DeadlockSize};

/// Times that are marked *paced* hold at this speed and above, and stretch for slower bodies.
pub(super) const BRISK: f32 = 4.0;

/// A tick is cut into substeps, so that no body goes farther or longer than this in one.
pub(super) const LONGEST_STEP: f32 = 0.25;
pub(super) const LONGEST_SUBSTEP: f32 = 1.0 / 30.0;
/// The rest of a longer tick is lost.
pub(super) const MOST_SUBSTEPS: f32 = 4096.0;
/// A body thinks this often, or after going this far.
pub(super) const THINK_EVERY: f32 = 1.0 / 16.0;
pub(super) const THINK_AFTER: f32 = 0.3;

/// The share of its acceleration that a body plans to brake with. The rest is for turning.
pub(super) const BRAKING: f32 = 0.6;
/// A body slows for a corner as if it had to stop this far beyond it.
pub(super) const CORNER_RUN_OUT: f32 = 0.5;
/// A body that lags, or whose aim moves, closes no more than this share of the distance in a second.
pub(super) const CLOSING_RATE: f32 = 5.0;
/// This near is on the point, for the crowd's own bodies and for the caller's.
pub(super) const ON_THE_POINT: f32 = 0.002;
pub(super) const NEAR_THE_POINT: f32 = 0.1;
/// A body keeps to its old aim for so long while it waits for a route.
pub(super) const KEEPS_AIM: f32 = 0.5;
/// If the caller moves a body farther than this, and than it could have walked, it plans again.
pub(super) const JUMP: f32 = 2.0;

/// A body takes a straight line if it passes walls by this much more than its radius.
pub(super) const ELBOW_ROOM: f32 = 0.12;
/// It keeps the line while it passes them by this share of its radius.
pub(super) const LEAST_CLEARANCE: f32 = 0.8;
/// It looks for a longer line after this share of its line, or after this far.
pub(super) const LOOK_AFTER_SHARE: f32 = 0.125;
pub(super) const LOOK_AFTER: f32 = 0.15;
/// How many steps of its corridor a look takes in, and how many of a route that it must keep to.
pub(super) const LOOK_STEPS: usize = 128;
pub(super) const GIVEN_ROUTE_SIGHT: f32 = 1.5;
/// A marcher looks at least this far along its route, or it would weave with the steps of the grid.
pub(super) const MARCH_SIGHT: f32 = 6.0;
/// This near to the cell that it heads for, it goes on to the next, seen or not.
pub(super) const PASSED: f32 = 0.35;

/// The most that one search for a way back or round may take, and all of them in a tick.
pub(super) const LOCAL_SEARCH: Work = Work(1_500);
pub(super) const LOCAL_BUDGET: Work = Work(20_000);

/// About what it takes for a body to look ahead, to choose a velocity, and to find what it touches.
pub(super) const LOOK_A_BODY: Work = Work(8);
pub(super) const DODGE_A_BODY: Work = Work(16);
pub(super) const GATHER_A_BODY: Work = Work(4);
/// Contacts are gathered for so many bodies at a time.
pub(super) const CONTACT_BATCH: usize = 1024;
/// From so many on, the bodies that think in a substep do so together, on all cores. Fewer take turns, and each sees
/// what those before it have decided.
pub(super) const THINKING_TOGETHER: usize = 1024;
/// This many go through all the phases of thinking before the next, so that they stay in the cache meanwhile.
pub(super) const THINKERS_AT_ONCE: usize = 2048;
/// In such a crowd, one that gains ground this far from its next turn waits so many times as long to think again.
pub(super) const CRUISING_DISTANCE: f32 = 2.0;
pub(super) const CRUISING_SLACK: f32 = 2.0;

pub(super) mod avoidance {
    pub(in super::super) const NEIGHBOURS: usize = 10;
    /// From edge to edge.
    pub(in super::super) const SIGHT: f32 = 2.3;
    /// A hull that turns slowly sees farther, up to this.
    pub(in super::super) const FARTHEST_SIGHT: f32 = 16.0;
    /// A body whose aim is farther off than this is passing those near it, and not joining them.
    pub(in super::super) const PASSING: f32 = 8.0;
    /// Paced.
    pub(in super::super) const HORIZON: f32 = 1.5;
    pub(in super::super) const PADDING: f32 = 0.05;
    /// What a velocity costs, beside its distance from the preferred one: for change, for going left, and for the
    /// urgency of hitting those that it must yield to and those that must yield to it.
    pub(in super::super) const CHANGE: f32 = 0.25;
    pub(in super::super) const LEFT: f32 = 0.3;
    pub(in super::super) const SUPERIORS: f32 = 0.6;
    pub(in super::super) const INFERIORS: f32 = 0.3;
    pub(in super::super) const MOST_FOR_INFERIORS: f32 = 0.6;
    /// What speed is worth to a body that has been in a jam for a paced second.
    pub(in super::super) const IMPATIENCE: f32 = 1.0;
    /// What a hull that is slow to turn pays for a velocity across its heading.
    pub(in super::super) const TURNING: f32 = 0.2;
    pub(in super::super) const WALLS: f32 = 3.0;
    /// Added to a time to collision, so that urgency has a bound.
    pub(in super::super) const REACTION: f32 = 0.1;
    pub(in super::super) const WALL_SIGHT: f32 = 0.6;
    pub(in super::super) const WALL_HORIZON: f32 = 0.3;
    /// The share of the way to a dodge's velocity that is taken in a second, which hides changes of mind.
    pub(in super::super) const SMOOTHING: f32 = 16.0;
}

/// Contacts are solved in so many passes, for bodies whose edges are this near, so as to close a gap in this time.
pub(super) const CONTACT_PASSES: usize = 4;
pub(super) const CONTACT_RANGE: f32 = 0.3;
pub(super) const CONTACT_TIME: f32 = 0.08;
/// The share of a contact that the higher rank gives way by.
pub(super) const SUPERIOR_SHARE: f32 = 0.15;
/// Bodies that overlap part at least this fast.
pub(super) const PARTING_SPEED: f32 = 0.5;

/// So slight an overlap is only rounding.
pub(super) const ROUNDING: f32 = 0.002;

/// A body asks another to make way this long before it would hit it, and lends it its rank for this long. Paced.
pub(super) const NOTICE: f32 = 0.25;
pub(super) const LOAN: f32 = 0.5;
/// One that has made way stays aside for at least, and at most, so long after it was last asked. Paced.
pub(super) const LEAST_ASIDE: f32 = 0.2;
pub(super) const MOST_ASIDE: f32 = 2.5;
/// How many steps of the asker's way it keeps off, by how much, and how many cells it looks through.
pub(super) const WAY_STEPS: usize = 24;
pub(super) const ASIDE_MARGIN: f32 = 0.12;
pub(super) const REFUGE_CELLS: usize = 160;

/// A body books an aisle from this far before it.
pub(super) const BOOKING_DISTANCE: f32 = 3.5;
pub(super) const LONGEST_AISLE_STEPS: usize = 256;
/// This many that have booked one aisle could form an arch across its mouth.
pub(super) const LONG_QUEUE: u32 = 12;
/// Once another has waited so long, no more follow on. After this long, it goes in regardless. Paced.
pub(super) const FAIR_WAIT: f32 = 4.0;
pub(super) const LONGEST_WAIT: f32 = 12.0;
/// A detour rejoins the corridor so many steps ahead, and is looked for no more often than this.
pub(super) const DETOUR_STEPS: usize = 40;
pub(super) const DETOUR_EVERY: f32 = 0.4;
/// A body tells others of the aisles among so many of its next steps.
pub(super) const INTENT_STEPS: usize = 40;
/// What a detour pays in steps: for each step against a booking, and against each of a few who mean to come.
pub(super) const OPPOSED_TOLL: f32 = 4.0;
pub(super) const ONCOMING_TOLL: f32 = 0.5;
pub(super) const MOST_ONCOMING: f32 = 4.0;
/// In an aisle: for passing a body that is stuck, one that rests, and one that rests just before the goal.
pub(super) const STUCK_TOLL: f32 = 6.0;
pub(super) const RESTING_TOLL: f32 = 6.0;
pub(super) const EVICTION_TOLL: f32 = 40.0;

/// Coming this much nearer than ever is progress. Below this share of its speed, a body is hindered.
pub(super) const LEAST_PROGRESS: f32 = 0.2;
pub(super) const HINDERED: f32 = 0.5;
/// Below this share it has all but stopped.
pub(super) const CRAWL: f32 = 0.05;

/// Time without gain counts by this share while a body is not hindered.
pub(super) const UNHINDERED_SHARE: f32 = 0.1;
/// After so long without gain, a body joins a gathering where it stands, or searches round those that will not move.
/// Paced.
pub(super) const SETTLE_AFTER: f32 = 0.4;
pub(super) const REPLAN_AFTER: f32 = 1.0;
/// It first goes round the gathering, if there is room nearer by so many of its widths, between these times without
/// gain. Paced.
pub(super) const WORTH_SKIRTING: f32 = 2.0;
pub(super) const SKIRT_AFTER: f32 = 0.1;
pub(super) const SKIRT_UNTIL: f32 = 1.2;
/// After so long in a jam, it has even those under way step aside, takes a high rank by lot, and has its surroundings
/// solved jointly. Paced. Each of these slows a crowd that is still moving.
pub(super) const ASK_AFTER: f32 = 1.0;
pub(super) const BOOST_AFTER: f32 = 3.0;
pub(super) const DEADLOCK_AFTER: f32 = 4.0;
/// After so long in a jam, it looks for a way round its own team too. Paced.
pub(super) const GO_ROUND_AFTER: f32 = 2.0;
/// After so long without progress of its own, it has one that it meets head on step aside, jam or not. Paced.
pub(super) const LOCKED_AFTER: f32 = 4.0;
/// The cosine of the least angle between two ways that meet head on.
pub(super) const HEAD_ON: f32 = -0.7;
/// Losing its way counts as so long without gain.
pub(super) const SETBACK: f32 = 0.5;
/// It notes unyielding bodies within this distance for a search round blockers.
pub(super) const BLOCKER_SIGHT: f32 = 12.0;
/// A body that idle ones have moved so often is in a deadlock. After this often, it rests where it is.
pub(super) const EVICTIONS_BEFORE_DEADLOCK: u8 = 2;
pub(super) const MOST_EVICTIONS: u8 = 16;
/// It does so too once they have nudged it just off its rest position so often.
pub(super) const MOST_NUDGES: u8 = 12;
/// A member of a group does so after this long without rest, if it is this near to its place. Paced.
pub(super) const LONGEST_UNREST: f32 = 3.0;
pub(super) const NEAR_ITS_PLACE: f32 = 1.5;
/// Edges this near count as touching, to join a queue or a gathering.
pub(super) const TOUCHING: f32 = 0.25;
/// A follower rests once its target has stood for so long.
pub(super) const QUARRY_STILL: f32 = 0.25;

pub(super) const DEADLOCK_SIZE: DeadlockSize = DeadlockSize { cells: 160, members: 16, effort: Work(30_000) };

/// A deadlock is given up if nobody in it has moved for so long. Paced.
pub(super) const DEADLOCK_PATIENCE: f32 = 2.0;

/// A body that waits for its turn at a link stops this far from whoever is on the entry.
pub(super) const LINK_QUEUE_GAP: f32 = 1.0;

/// From this near to its link, a body is in the queue for it.
pub(super) const LINK_QUEUE: f32 = 6.0;

/// A body's crowding is the share of its speed that it has lost over about this long. Paced.
pub(super) const CROWDING_TIME: f32 = 0.4;
/// From this much crowding on, it swings wide of a corner: by up to so many lengths of a line that is at most this
/// long.
pub(super) const LEAST_CROWDING: f32 = 0.05;
pub(super) const WIDEST_SWING: f32 = 1.2;
pub(super) const CORNER_SIGHT: f32 = 6.0;
/// It tells which way a corner turns by this many steps.
pub(super) const STEPS_ROUND_CORNER: usize = 4;

/// A thrown body does not walk while its blow is this fast, and walks less while it is slower.
pub(super) const STAGGERING: f32 = 2.0;
/// It counts as this many times as heavy to those that it hits. With its true mass, a pack would swallow any blow.
pub(super) const THROWN_WEIGHT: f32 = 12.0;
/// A blow that is slower than this is not passed on.
pub(super) const FAINTEST_BLOW: f32 = 0.25;

/// Times are paced for a hull by how long it takes to turn this many radians.
pub(super) const PACING_TURN: f32 = 2.0;
/// A body waits beyond its patience for so many full turns of a hull near it.
pub(super) const TURNS_WAITED_FOR: f32 = 2.0;
/// A hull points at its aim after at most this share of the way there.
pub(super) const ARC_SHARE: f32 = 0.5;
/// It looks so far for walls that its arc would hit, and may graze anything by the second number.
pub(super) const ARC_SIGHT: f32 = 4.0;
pub(super) const GRAZING: f32 = 0.02;
/// It slides along what it touches only if that is within this sine of its heading.
pub(super) const MOST_SKID: f32 = 0.1;

/// A body that rolls on arrives between these distances before its point.
pub(super) const LEAST_ROUNDING: f32 = 0.3;
pub(super) const MOST_ROUNDING: f32 = 3.0;
