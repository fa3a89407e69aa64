//! Lower bounds on the cost between cells, from their distances to a few landmarks.
//!
//! Each cell holds one *height* a lane: greatest at that lane's landmark, falling with distance, and never
//! below zero.
//!
//! Invariant: in a lane that is in use, height falls over a step by no more than its [`Scale`]d cost. Then any fall
//! is a consistent lower bound, and so is any rise, less what the way there costs more than the way back.
//! Dearer ground keeps the invariant as it is. Cheaper ground may break it, and the lanes concerned rest until the
//! repair has spread.

mod scale;
mod survey;
mod table;

use super::Regions;
use crate::{
    Work,
    space::{Cell, Cost, Dirs, Ground},
};
use scale::Scale;
use std::{array, collections::VecDeque};
use survey::Survey;
use table::Table;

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
    heights: Table,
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
                lifted(heights, self.heights[ground.lattice.index(near)], self.scale.drop(ground, near, dir, cell))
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

    /// Spreads waiting repairs a little, so that a grid which is edited but never optimised keeps its lanes.
    pub(crate) fn catch_up(&mut self, ground: &Ground, budget: &mut Work) {
        repair(&mut self.heights, &mut self.repairs, ground, self.scale, budget);
        if self.repairs.is_empty() {
            (self.broken, self.repairs) = Default::default();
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
        self.catch_up(ground, budget);
        while !budget.is_spent() && !self.is_up_to_date() {
            if self.heights.is_empty() {
                self.heights = Table::new(ground.lattice.area());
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
        // Where all steps are as long, a way and the way back differ by just the weights of their ends.
        let weight_mask = if ground.lattice.dirs == Dirs::EIGHT { 0 } else { u8::MAX };
        for &goal in goals {
            let heights = self.heights[ground.lattice.index(goal)];
            let weight = u16::from(ground.weight(goal) & weight_mask);
            low = array::from_fn(|lane| low[lane].min(heights[lane].saturating_add(weight)));
            high = array::from_fn(|lane| high[lane].max(heights[lane]));
        }
        Some(LandmarkBound { heights: &self.heights, low, high, weight_mask, scale: self.scale })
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
#[derive(Clone, Copy)]
pub(crate) struct LandmarkBound<'a> {
    heights: &'a [Heights],
    /// The range of the goals' heights.
    low: Heights,
    high: Heights,
    weight_mask: u8,
    scale: Scale,
}

impl LandmarkBound<'_> {
    /// From the cell at `index`, which has this weight.
    #[inline(always)]
    pub(crate) fn from(&self, index: usize, weight: u8) -> Cost {
        self.scale.cost(self.height(index, weight))
    }

    /// Whether the lane that gives the best bound from a cell has its landmark behind that cell, not behind the goal.
    pub(crate) fn is_from_behind(&self, index: usize) -> bool {
        let here = &self.heights[index];
        let fall = (0..LANES).map(|lane| here[lane].saturating_sub(self.high[lane])).max();
        fall > (0..LANES).map(|lane| self.low[lane].saturating_sub(here[lane])).max()
    }

    /// Starts to fetch a cell's heights, so that waits for several overlap.
    #[inline(always)]
    pub(crate) fn touch(&self, index: usize) {
        std::hint::black_box(self.heights[index][0]);
    }

    /// The same, unscaled. Where all steps are as long, it counts steps.
    #[inline(always)]
    pub(crate) fn height(&self, index: usize, weight: u8) -> u16 {
        let (here, weight) = (&self.heights[index], u16::from(weight & self.weight_mask));
        // At most one of the two is above zero. In this shape it compiles to a handful of vector instructions.
        let mut gaps = [0; LANES];
        for lane in 0..LANES {
            let rise = self.low[lane].saturating_sub(here[lane]).saturating_sub(weight);
            gaps[lane] = (here[lane].saturating_sub(self.high[lane]) | rise) as i16 ^ i16::MIN;
        }
        (gaps.into_iter().fold(i16::MIN, i16::max) ^ i16::MIN) as u16
    }
}
