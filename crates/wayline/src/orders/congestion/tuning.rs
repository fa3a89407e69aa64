//! The numbers that routing round traffic is tuned by. Distances and times are in steps over open ground.

use crate::{Work, space::Cost};

/// A gap that is wider than this many cells holds nobody up.
pub(super) const WIDEST_GAP: u8 = 8;
/// The gaps of this many cells are remembered.
pub(super) const REMEMBERED_CELLS: usize = 1 << 20;

/// A queue is counted in this many bands of distance, each this deep. An agent books only the chokepoints within them.
pub(super) const BANDS: usize = 16;
pub(super) const BAND_DEPTH: usize = 4;
/// A new way joins the old one this many steps ahead.
pub(super) const REJOIN_STEPS: usize = 88;

/// How many agents pass a gap in the time of a step: for each cell of its width, and fewer by the second number.
pub(super) const FLOW_ON_CELLS: (f32, f32) = (0.75, 0.15);
pub(super) const FREE_FLOW: (f32, f32) = (0.8, 0.15);
/// And how many pass a link.
pub(super) const LINK_FLOW_ON_CELLS: f32 = 0.4;
pub(super) const FREE_LINK_FLOW: f32 = 0.6;
/// In a gap with room for several abreast, one that comes the other way takes as much of that flow as this many that
/// go the same way. The smaller stream pays more, so it leaves the gap to the larger before the two can jam it.
pub(super) const ONCOMING_IF_MORE: f32 = 3.0;
pub(super) const ONCOMING_IF_FEWER: f32 = 0.5;
/// A link has a file for each direction, and the two meet only at its ends.
pub(super) const ONCOMING_IN_LINK: f32 = 0.4;
/// What it takes to get past each that comes the other way at about the same time, in a gap one cell wide.
pub(super) const PASSING: f32 = 1.0;
pub(super) const MOST_PASSING: f32 = 6.0;

/// An agent leaves its way only to gain this much, and one part in so many of its delay.
pub(super) const LEAST_GAIN: Cost = Cost::steps_of(3);
pub(super) const GAIN_SHARE: u64 = 8;
/// It goes back to a chokepoint that it has left only to gain this much more.
pub(super) const GOING_BACK: Cost = Cost::steps_of(12);
/// That is not asked of one that has been pushed to within this many steps of it.
pub(super) const AT_HAND: usize = 2;
/// Where there is a queue, it pays this for each cell that it is off its own lane of the gap.
pub(super) const OFF_LANE: Cost = Cost::eighths(12);
/// After a search, it walks or waits for this long before the next.
pub(super) const BETWEEN_SEARCHES: Cost = Cost::steps_of(8);
/// It changes its way only this many times without getting this much nearer to its destination.
pub(super) const MOST_CHANGES: u8 = 3;
pub(super) const CLEARLY_NEARER: Cost = Cost::steps_of(4);

/// Each agent is surveyed once in this many ticks, as long as a tick surveys no more than the second number and one in
/// the third of all.
pub(super) const SURVEY_TICKS: usize = 16;
pub(super) const SURVEYS_A_TICK: usize = 48;
pub(super) const SURVEYED_SHARE: usize = 1024;
/// What a tick adds to the budget for searches. One unit of it goes for each of this many agents that walk, down to
/// the least.
pub(super) const INCOME: Work = Work(4_000);
pub(super) const WALKERS_A_WORK: u64 = 3;
pub(super) const LEAST_INCOME: Work = Work(600);
/// A search weighs its estimate by this many eighths. With plain A*, a long queue would have it flood all the ground
/// before the queue, and a tick could afford only a few.
pub(super) const ESTIMATE_EIGHTHS: u64 = 12;
/// The most that is saved up, and the most that one search takes.
pub(super) const MOST_SAVED: Work = Work(12_000);
pub(super) const LONGEST_SEARCH: Work = Work(10_000);

/// From this near, a pursuer looks whether its target plugs a gap. A side of it is all within so many steps.
pub(super) const FLANK_SIGHT: Cost = Cost::steps_of(32);
pub(super) const SIDE_STEPS: u32 = 8;
/// This many take the near side for each that goes round, and none goes round by a way that is longer by more.
pub(super) const NEAR_SIDE_SHARE: usize = 2;
pub(super) const LONGEST_WAY_ROUND: Cost = Cost::steps_of(56);
