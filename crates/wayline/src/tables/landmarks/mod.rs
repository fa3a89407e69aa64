//! Lower bounds on the cost between cells, from their distances to a few landmarks: ALT (Goldberg and Harrelson,
//! "Computing the Shortest Path: A* Search Meets Graph Theory", 2005).
//!
//! Each cell holds one *potential* for each landmark: greatest on the landmark, falling with distance, and never below
//! zero. No route joins two regions, so each landmark has a cell in every one.
//!
//! Invariant: for a landmark that is in use, potential falls over a step by no more than its [`Scale`]d cost.
//! Then any fall is a consistent lower bound, and so is any rise, less what the way there costs more than the way back.
//! Dearer ground keeps the invariant as it is. Cheaper ground may break it, and those landmarks are not used until the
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
const LANDMARKS: usize = 16;
/// What an edit repairs on the spot.
const LOCAL_REPAIR: Work = Work(128);
/// Stale potentials give weak bounds, so landmarks are surveyed anew once one cell in this many has been edited.
const STALE_SHARE: usize = 256;

type Potentials = [u16; LANDMARKS];

/// A set of landmarks, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct LandmarkSet(u16);

/// Cells that may stand too high above a neighbour, and for which landmarks.
type Repairs = VecDeque<(Cell, LandmarkSet)>;

#[derive(Clone, Default)]
pub(crate) struct Landmarks {
    /// Empty until the first survey.
    potentials: Table,
    scale: Scale,
    /// Landmarks whose survey is complete.
    surveyed: LandmarkSet,
    /// Landmarks that may break the invariant at a cell in `repairs`.
    broken: LandmarkSet,
    repairs: Repairs,
    survey: Option<Survey>,
    /// The next landmark to survey; `LANDMARKS` when there is none.
    next_landmark: usize,
    edits: usize,
    /// Changes whenever a bound may have, other than by an edit.
    version: u64,
}

impl Landmarks {
    /// Notes an edit of `cell`, which weighed `old_weight` before.
    pub(crate) fn update(&mut self, ground: &Ground, cell: Cell, old_weight: u8) {
        if self.potentials.is_empty() {
            return;
        }
        self.edits += 1;
        if !ground.is_open(cell) || (1..=ground.weight(cell)).contains(&old_weight) {
            return;
        }
        let index = ground.lattice.index(cell);
        if old_weight == 0 {
            // A wall's potentials mean nothing. The least that its neighbours allow disturbs least.
            self.potentials[index] = ground.neighbours(cell).fold([0; LANDMARKS], |potentials, (dir, near)| {
                lifted(
                    potentials,
                    self.potentials[ground.lattice.index(near)],
                    self.scale.drop(ground, near, dir, cell),
                )
            });
        }
        if let Some(wiped) = self.being_wiped() {
            self.potentials[index][wiped] = 0;
        }
        // Opening a cell also opens diagonals between its neighbours.
        let around = ground.neighbours(cell).map(|(_, near)| near).chain([cell]);
        let mut local: Repairs = around.map(|cell| (cell, LandmarkSet::default())).collect();
        self.repair(&mut local, ground, &mut { LOCAL_REPAIR });
        self.broken.0 |= local.iter().fold(0, |broken, (_, landmarks)| broken | landmarks.0);
        self.repairs.append(&mut local);
        if self.repairs.len() > self.potentials.len() {
            // So much has changed that starting again is cheaper.
            *self = Self { version: self.version + 1, ..Self::default() };
        }
    }

    /// Spreads waiting repairs a little, so that a grid which is edited but never optimised keeps its landmarks.
    pub(crate) fn catch_up(&mut self, ground: &Ground, budget: &mut Work) {
        if self.repairs.is_empty() {
            return;
        }
        let mut repairs = std::mem::take(&mut self.repairs);
        // A repair can run ahead of a survey, and so break a landmark that no edit did.
        let raised = self.repair(&mut repairs, ground, budget);
        if repairs.is_empty() {
            self.broken = LandmarkSet::default();
        } else {
            self.broken.0 |= raised.0;
            self.repairs = repairs;
        }
        self.version += 1;
    }

    /// The landmark whose old potentials a survey is clearing away. No repair may spread them back.
    fn being_wiped(&self) -> Option<usize> {
        self.survey.as_ref().filter(|survey| survey.is_wiping()).map(|_| self.next_landmark)
    }

    /// Raises the neighbours that each queued cell stands too high above, and queues them to do the same. Returns the
    /// landmarks for which it raised any.
    fn repair(&mut self, queue: &mut Repairs, ground: &Ground, budget: &mut Work) -> LandmarkSet {
        let wiped = self.being_wiped();
        let potentials = &mut *self.potentials;
        let mut all_raised = LandmarkSet::default();
        while !budget.is_spent()
            && let Some((cell, _)) = queue.pop_front()
        {
            budget.spend(Work(2));
            let mut here = potentials[ground.lattice.index(cell)];
            if let Some(wiped) = wiped {
                here[wiped] = 0;
            }
            for (dir, next) in ground.neighbours(cell) {
                let old = &mut potentials[ground.lattice.index(next)];
                let new = lifted(*old, here, self.scale.drop(ground, cell, dir, next));
                if new != *old {
                    let raised =
                        (0..LANDMARKS).map(|landmark| u16::from(new[landmark] != old[landmark]) << landmark).sum();
                    all_raised.0 |= raised;
                    queue.push_back((next, LandmarkSet(raised)));
                    *old = new;
                }
            }
        }
        all_raised
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.next_landmark == LANDMARKS && self.repairs.is_empty() && !self.is_stale()
    }

    fn is_stale(&self) -> bool {
        self.edits > self.potentials.len() / STALE_SHARE
    }

    /// Repairs, then surveys, for as long as the budget lasts.
    pub(crate) fn improve(&mut self, ground: &Ground, regions: &Regions, budget: &mut Work) {
        self.catch_up(ground, budget);
        while !budget.is_spent() && !self.is_up_to_date() {
            if self.potentials.is_empty() {
                self.potentials = Table::new(ground.lattice.area());
                self.scale = Scale::finest(ground);
            }
            if self.next_landmark == LANDMARKS {
                self.next_landmark = 0;
                self.edits = 0;
            }
            let landmark = self.next_landmark;
            let bit = 1 << self.next_landmark;
            self.version += u64::from(self.surveyed.0 & bit != 0);
            self.surveyed.0 &= !bit;
            let survey = self.survey.get_or_insert_with(|| Survey::new(landmark));
            let Some(lowest) = survey.advance(&mut self.potentials, ground, regions, self.scale, budget) else { break };
            self.survey = None;
            self.version += 1;
            match self.scale.coarser() {
                Some(scale) if lowest == 0 && self.surveyed == LandmarkSet::default() => self.scale = scale,
                _ => (self.surveyed.0, self.next_landmark) = (self.surveyed.0 | bit, landmark + 1),
            }
        }
    }

    /// The bound toward the nearest of `goals`, or `None` while no landmark is in use.
    pub(crate) fn toward(&self, ground: &Ground, goals: &[Cell]) -> Option<LandmarkBound<'_>> {
        let usable = self.surveyed.0 & !self.broken.0;
        if usable == 0 {
            return None;
        }
        // A landmark that is not in use spans every potential, so it bounds nothing.
        let mut high: Potentials = array::from_fn(|landmark| if usable >> landmark & 1 == 1 { 0 } else { u16::MAX });
        let mut low = high.map(|potential| !potential);
        // Where all steps are as long, a way and the way back differ by just the weights of their ends.
        let weight_mask = if ground.lattice.dirs == Dirs::EIGHT { 0 } else { u8::MAX };
        for &goal in goals {
            let potentials = self.potentials[ground.lattice.index(goal)];
            let weight = u16::from(ground.weight(goal) & weight_mask);
            low = array::from_fn(|landmark| low[landmark].min(potentials[landmark].saturating_add(weight)));
            high = array::from_fn(|landmark| high[landmark].max(potentials[landmark]));
        }
        Some(LandmarkBound { potentials: &self.potentials, low, high, weight_mask, scale: self.scale })
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.potentials) + self.repairs.capacity() * size_of::<(Cell, LandmarkSet)>()
    }
}

fn lifted(potentials: Potentials, neighbour: Potentials, drop: u16) -> Potentials {
    array::from_fn(|landmark| potentials[landmark].max(neighbour[landmark].saturating_sub(drop)))
}

/// A consistent estimate of the cost to a set of goals.
#[derive(Clone, Copy)]
pub(crate) struct LandmarkBound<'a> {
    potentials: &'a [Potentials],
    /// The range of the goals' potentials.
    low: Potentials,
    high: Potentials,
    weight_mask: u8,
    scale: Scale,
}

impl LandmarkBound<'_> {
    /// From the cell at `index`, which has this weight.
    #[inline(always)]
    pub(crate) fn from(&self, index: usize, weight: u8) -> Cost {
        self.scale.cost(self.potential_gap(index, weight))
    }

    /// Whether the landmark that gives the best bound from a cell lies behind that cell, not behind the goal.
    pub(crate) fn is_from_behind(&self, index: usize) -> bool {
        let here = &self.potentials[index];
        let fall = (0..LANDMARKS).map(|landmark| here[landmark].saturating_sub(self.high[landmark])).max();
        fall > (0..LANDMARKS).map(|landmark| self.low[landmark].saturating_sub(here[landmark])).max()
    }

    /// Starts to fetch a cell's potentials, so that waits for several overlap.
    #[inline(always)]
    pub(crate) fn touch(&self, index: usize) {
        std::hint::black_box(self.potentials[index][0]);
    }

    /// The same, unscaled. Where all steps are as long, it counts steps.
    #[inline(always)]
    pub(crate) fn potential_gap(&self, index: usize, weight: u8) -> u16 {
        let here = &self.potentials[index];
        let weight = u16::from(weight & self.weight_mask);
        // In this shape it compiles to a handful of vector instructions.
        let mut gaps = [0; LANDMARKS];
        for landmark in 0..LANDMARKS {
            let fall = here[landmark].saturating_sub(self.high[landmark]);
            let rise = self.low[landmark].saturating_sub(here[landmark]).saturating_sub(weight);
            gaps[landmark] = (fall as i16 ^ i16::MIN).max(rise as i16 ^ i16::MIN);
        }
        (gaps.into_iter().fold(i16::MIN, i16::max) ^ i16::MIN) as u16
    }
}
