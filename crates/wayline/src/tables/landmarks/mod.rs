//! Lower bounds on the cost between cells, from their distances to a few landmarks.
//!
//! Each cell holds one *height* a lane: greatest at that lane's landmark, falling with distance, and never
//! below zero.
//!
//! Invariant: in a lane that is in use, the heights of neighbours differ by no more than the [`Scale`]d cost of
//! the step between them. Then any difference in height is a consistent lower bound. Dearer ground keeps the
//! invariant as it is. Cheaper ground may break it, and the lanes concerned rest until the repair has spread.

mod scale;
mod survey;

use super::Regions;
use crate::{
    Work,
    space::{Cell, Cost, Ground},
};
use scale::Scale;
use std::{array, collections::VecDeque};
use survey::Survey;

/// Half a cache line a cell.
const LANES: usize = 16;
/// What an edit repairs on the spot.
const LOCAL_REPAIR: Work = Work(128);
/// Stale heights give weak bounds, so lanes are surveyed anew once one cell in this many has been edited.
const STALE_SHARE: usize = 256;

type Heights = [u16; LANES];

/// A set of lanes, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Lanes(u16);

/// Cells that may stand too high above a neighbour, and in which lanes.
type Repairs = VecDeque<(Cell, Lanes)>;

#[derive(Clone, Default)]
pub(crate) struct Landmarks {
    /// Empty until the first survey.
    heights: Vec<Heights>,
    scale: Scale,
    /// Lanes whose survey is complete.
    surveyed: Lanes,
    /// Lanes that may break the invariant at a cell in `repairs`.
    broken: Lanes,
    repairs: Repairs,
    survey: Option<Survey>,
    /// The next lane to survey; `LANES` when there is none.
    next_lane: usize,
    edits: usize,
}

impl Landmarks {
    /// Notes an edit of `cell`, which weighed `old_weight` before.
    pub(crate) fn update(&mut self, ground: &Ground, cell: Cell, old_weight: u8) {
        if self.heights.is_empty() {
            return;
        }
        self.edits += 1;
        if !ground.is_open(cell) || (1..=ground.weight(cell)).contains(&old_weight) {
            return;
        }
        let index = ground.lattice.index(cell);
        if old_weight == 0 {
            // A wall's heights mean nothing. The least that its neighbours allow disturbs least.
            self.heights[index] = ground.neighbours(cell).fold([0; LANES], |heights, (dir, near)| {
                lifted(heights, self.heights[ground.lattice.index(near)], self.scale.drop(ground, cell, dir, near))
            });
        }
        // Opening a cell also opens diagonals between its neighbours.
        let around = ground.neighbours(cell).map(|(_, near)| near).chain([cell]);
        let mut local: Repairs = around.map(|cell| (cell, Lanes::default())).collect();
        repair(&mut self.heights, &mut local, ground, self.scale, &mut { LOCAL_REPAIR });
        self.broken.0 |= local.iter().fold(0, |broken, (_, lanes)| broken | lanes.0);
        self.repairs.append(&mut local);
        if self.repairs.len() > self.heights.len() {
            // So much has changed that starting again is cheaper.
            *self = Self::default();
        }
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.next_lane == LANES && self.repairs.is_empty() && !self.is_stale()
    }

    fn is_stale(&self) -> bool {
        self.edits > self.heights.len() / STALE_SHARE
    }

    /// Repairs, then surveys, for as long as the budget lasts.
    pub(crate) fn improve(&mut self, ground: &Ground, regions: &Regions, budget: &mut Work) {
        repair(&mut self.heights, &mut self.repairs, ground, self.scale, budget);
        if self.repairs.is_empty() {
            (self.broken, self.repairs) = Default::default();
        }
        while !budget.is_spent() && !self.is_up_to_date() {
            if self.heights.is_empty() {
                self.heights = vec![[0; LANES]; ground.lattice.area()];
                self.scale = Scale::finest(ground);
            }
            if self.next_lane == LANES {
                (self.next_lane, self.edits) = (0, 0);
            }
            let (lane, bit) = (self.next_lane, 1 << self.next_lane);
            self.surveyed.0 &= !bit;
            let survey = self.survey.get_or_insert_with(|| Survey::new(lane));
            let Some(lowest) = survey.advance(&mut self.heights, ground, regions, self.scale, budget) else { break };
            self.survey = None;
            match self.scale.coarser() {
                Some(scale) if lowest == 0 && self.surveyed == Lanes::default() => self.scale = scale,
                _ => (self.surveyed.0, self.next_lane) = (self.surveyed.0 | bit, lane + 1),
            }
        }
    }

    /// The bound toward the nearest of `goals`, or `None` while no lane is in use.
    pub(crate) fn toward(&self, ground: &Ground, goals: &[Cell]) -> Option<LandmarkBound<'_>> {
        let usable = self.surveyed.0 & !self.broken.0;
        if usable == 0 {
            return None;
        }
        // A lane that is not in use spans every height, so it bounds nothing.
        let mut high: Heights = array::from_fn(|lane| if usable >> lane & 1 == 1 { 0 } else { u16::MAX });
        let mut low = high.map(|height| !height);
        for &goal in goals {
            let heights = self.heights[ground.lattice.index(goal)];
            low = array::from_fn(|lane| low[lane].min(heights[lane]));
            high = array::from_fn(|lane| high[lane].max(heights[lane]));
        }
        Some(LandmarkBound { heights: &self.heights, low, high, scale: self.scale })
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.heights) + self.repairs.capacity() * size_of::<(Cell, Lanes)>()
    }
}

fn lifted(heights: Heights, neighbour: Heights, drop: u16) -> Heights {
    array::from_fn(|lane| heights[lane].max(neighbour[lane].saturating_sub(drop)))
}

/// Raises the neighbours that each queued cell stands too high above, and queues them to do the same.
fn repair(heights: &mut [Heights], queue: &mut Repairs, ground: &Ground, scale: Scale, budget: &mut Work) {
    while !budget.is_spent()
        && let Some((cell, _)) = queue.pop_front()
    {
        budget.spend(Work(2));
        let here = heights[ground.lattice.index(cell)];
        for (dir, next) in ground.neighbours(cell) {
            let old = &mut heights[ground.lattice.index(next)];
            let new = lifted(*old, here, scale.drop(ground, cell, dir, next));
            if new != *old {
                queue.push_back((next, Lanes((0..LANES).map(|lane| u16::from(new[lane] != old[lane]) << lane).sum())));
                *old = new;
            }
        }
    }
}

/// A consistent estimate of the cost to a set of goals.
pub(crate) struct LandmarkBound<'a> {
    heights: &'a [Heights],
    /// The range of the goals' heights.
    low: Heights,
    high: Heights,
    scale: Scale,
}

impl LandmarkBound<'_> {
    #[inline]
    pub(crate) fn from(&self, index: usize) -> Cost {
        let here = &self.heights[index];
        let gap = |lane: usize| here[lane].saturating_sub(self.high[lane]) | self.low[lane].saturating_sub(here[lane]);
        self.scale.cost((0..LANES).map(gap).fold(0, u16::max))
    }
}
