//! The numbers that routing round traffic is tuned by. Distances and times are in steps over open ground.

use crate::{Work, space::Cost};

/// A gap that is wider than this many cells holds nobody up.
pub(super) const WIDEST_GAP: u8 = 8;
/// The gaps of this many cells are remembered.
pub(super) const REMEMBERED_CELLS: usize = 1 << 17;

/// A queue is counted in this many bands of distance, each this deep. An agent books only the chokepoints within them.
pub(super) const BANDS: usize = 16;
pub(super) const BAND_DEPTH: usize = 4;
/// A new way joins the old one this many steps ahead.
pub(super) const REJOIN_STEPS: usize = 88;

/// How many agents pass in the time of a step: for each cell of a gap's width, and through a link.
pub(super) const GAP_FLOW: f32 = 0.6;
pub(super) const LINK_FLOW: f32 = 0.4;
/// One that comes the other way takes as much of that flow as this many that go the same way.
pub(super) const ONCOMING_SHARE: f32 = 2.0;
/// What it takes to get past each that comes the other way at about the same time, in a gap one cell wide.
pub(super) const PASSING: f32 = 2.0;
pub(super) const MOST_PASSING: f32 = 12.0;

/// An agent leaves its way only to gain this much, and one part in so many of its delay.
pub(super) const LEAST_GAIN: Cost = Cost::steps_of(3);
pub(super) const GAIN_SHARE: u64 = 8;
/// It goes back to a chokepoint that it has left only to gain this much more.
pub(super) const GOING_BACK: Cost = Cost::steps_of(12);
/// After a search, it walks or waits for this long before the next.
pub(super) const BETWEEN_SEARCHES: Cost = Cost::steps_of(10);
/// It changes its way only this many times without getting nearer to its destination.
pub(super) const MOST_CHANGES: u8 = 3;

/// Each agent is surveyed once in this many ticks, as long as a tick surveys no more than the second number and one in
/// the third of all.
pub(super) const SURVEY_TICKS: usize = 16;
pub(super) const SURVEYS_A_TICK: usize = 48;
pub(super) const SURVEYED_SHARE: usize = 256;
/// What a tick adds to the budget for searches. One unit of it goes for each of this many agents that walk, down to
/// the least.
pub(super) const INCOME: Work = Work(4_000);
pub(super) const WALKERS_A_WORK: u64 = 3;
pub(super) const LEAST_INCOME: Work = Work(600);
/// The most that is saved up, and the most that one search takes.
pub(super) const MOST_SAVED: Work = Work(12_000);
pub(super) const LONGEST_SEARCH: Work = Work(10_000);
