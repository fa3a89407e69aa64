//! Lower bounds on the cost between cells, from their distances to a few landmarks: ALT (Goldberg and Harrelson,
//! "Computing the Shortest Path: A* Search Meets Graph Theory", 2005).
//!
//! Each subgoal holds one *potential* for each landmark: greatest on the landmark, falling with distance, and never
//! below zero. A landmark has a cell in each network of regions, since no route joins two of them.
//!
//! Invariant: for a landmark that is in use, potential falls over a jump or a link by no more than its [`Scale`]d drop.
//! Then any fall is a lower bound, and so is any rise, less what the way there costs more than the way back. Dearer
//! ground keeps the invariant, once its new subgoals have potentials. Cheaper ground may break it, and those landmarks
//! are not used until the repair has spread.

mod bound;
mod flood;
mod repairs;
mod scale;
mod set;
mod siting;
mod spreading;
mod survey;
mod table;

pub(crate) use bound::LandmarkBound;

use super::{Charge, Crossings, Jump, Place, Regions, Subgoals};
use crate::{
    Work,
    space::{Cell, Cost, Ground, Links},
};
use repairs::Repairs;
use scale::{Scale, narrowed};
use set::LandmarkSet;
use std::sync::Arc;
use survey::Survey;
use table::Table;

/// A cache line a subgoal. Where subgoals are dense there are fewer, to stay within the memory allowed.
const MOST_LANDMARKS: usize = 32;
/// However little memory is left, as it is on a grid much smaller than a chunk.
const FEWEST_LANDMARKS: usize = 2;
/// This many are surveyed side by side at most. It is fixed, so that tables do not depend on the number of cores.
const LARGEST_BATCH: usize = 8;
/// Stale potentials give weak bounds, so landmarks are surveyed anew once one cell in this many has been edited.
const STALE_SHARE: usize = 256;
/// A new table leaves one part in so many of its memory for subgoals that edits will add.
const HEADROOM_SHARE: usize = 16;

type Potentials = [u16; MOST_LANDMARKS];

/// What an edit may have done to the routes over a cell.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Change {
    Cheaper,
    Dearer,
}

/// What landmarks are made from.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) ground: &'a Ground,
    pub(crate) regions: &'a Regions,
    pub(crate) crossings: &'a dyn Fn() -> &'a Crossings,
    pub(crate) subgoals: &'a Subgoals,
    pub(crate) links: &'a Links,
    /// The cells that exist.
    pub(crate) area: usize,
    /// In bytes.
    pub(crate) memory_allowed: usize,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Landmarks {
    /// For no landmark until the first survey.
    table: Table,
    scale: Scale,
    /// Landmarks whose survey is complete.
    surveyed: LandmarkSet,
    repairs: Repairs,
    survey: Option<Arc<Survey>>,
    /// The first that this round of surveys has not made.
    next_landmark: usize,
    /// How many more edits the round is good for.
    edits_left: usize,
    /// Changes whenever a bound may have, other than by an edit.
    version: u64,
}

impl Landmarks {
    /// Takes note of edits that the subgoals have caught up with. Call [`Self::repair`] afterwards.
    pub(crate) fn note_edits(&mut self, around: Surroundings, edits: &[(Cell, Change)]) {
        let Surroundings { subgoals, memory_allowed, .. } = around;
        let landmarks = self.table.landmarks();
        if landmarks == 0 {
            return;
        }
        let waiting = edits.len() + self.repairs.len() + self.survey.as_ref().map_or(0, |survey| survey.edits.len());
        let is_outgrown = landmarks > FEWEST_LANDMARKS && Table::bytes_for(subgoals, landmarks) > memory_allowed;
        // Beyond so many, starting again is cheaper.
        if is_outgrown || waiting > around.area.max(1 << 14) / 16 {
            return self.clear();
        }
        self.edits_left = self.edits_left.saturating_sub(edits.len());
        let edits: Vec<_> = edits.iter().map(|&(cell, change)| (subgoals.frame().place(cell), change)).collect();
        for number in subgoals.chunks_round(edits.iter().map(|&(place, _)| place)) {
            self.table.fit(number, subgoals.numbered(number));
        }
        self.repairs.note_edits(subgoals, &edits, self.surveyed);
        if let Some(survey) = &mut self.survey {
            Arc::make_mut(survey).edits.extend(edits);
        }
    }

    pub(crate) fn repair(&mut self, around: Surroundings, budget: &mut Work) {
        if self.needs_repair() {
            self.repairs.work(&mut self.table, self.scale, around, budget);
            self.version += 1;
        }
    }

    fn needs_repair(&self) -> bool {
        !self.repairs.broken().is_empty()
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { version: self.version + 1, ..Self::default() };
    }

    /// Whether it has anything that edits could outdate.
    pub(crate) fn has_begun(&self) -> bool {
        self.table.landmarks() > 0
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.edits_left > 0 && self.next_landmark == self.table.landmarks() && !self.needs_repair()
    }

    /// Repairs, then surveys, for as long as the budget lasts.
    pub(crate) fn improve(&mut self, around: Surroundings, budget: &mut Work) {
        while !budget.is_spent() && !self.is_up_to_date() {
            if self.needs_repair() {
                self.repair(around, budget);
            } else if let Some(survey) = self.survey.take() {
                self.continue_survey(survey, around, budget);
            } else {
                self.begin_survey(around, budget);
            }
        }
    }

    fn begin_survey(&mut self, around: Surroundings, budget: &mut Work) {
        let Surroundings { ground, subgoals, memory_allowed, .. } = around;
        if self.next_landmark == self.table.landmarks() {
            let memory = memory_allowed - memory_allowed / HEADROOM_SHARE;
            let fitting =
                (FEWEST_LANDMARKS..=MOST_LANDMARKS).rfind(|&count| Table::bytes_for(subgoals, count) <= memory);
            let count = fitting.unwrap_or(FEWEST_LANDMARKS);
            if count > self.table.landmarks() * 3 / 2 {
                let (table, scale) = (Table::new(subgoals, count), Scale::finest(&ground.lattice));
                *self = Self { table, scale, version: self.version + 1, ..Self::default() };
            }
            self.next_landmark = 0;
            self.edits_left = around.area / STALE_SHARE + 1;
        }
        // Each batch is placed by the distances from those before it, so the first ones are small.
        let first = self.next_landmark;
        let landmarks = first..(first + first.clamp(1, LARGEST_BATCH)).min(self.table.landmarks());
        let sites = siting::sites(landmarks, &self.table, self.scale, around, budget);
        self.survey = Some(Arc::new(Survey::new(first, &sites, subgoals, self.scale)));
    }

    fn continue_survey(&mut self, mut shared: Arc<Survey>, around: Surroundings, budget: &mut Work) {
        let survey = Arc::make_mut(&mut shared);
        let landmarks = LandmarkSet::of(survey.landmarks.clone());
        if !survey.is_flooded() {
            survey.flood(around.links, self.scale, budget);
            // The first landmark's flood shows how large the map is.
            match self.scale.coarser().filter(|_| survey.has_run_out() && survey.landmarks.start == 0) {
                Some(scale) => {
                    (self.scale, self.surveyed) = (scale, LandmarkSet::default());
                    self.version += 1;
                }
                None => self.survey = Some(shared),
            }
            return;
        }
        self.version += 1;
        self.surveyed = self.surveyed.minus(landmarks);
        if !survey.install(&mut self.table, around.subgoals, budget) {
            self.survey = Some(shared);
            return;
        }
        self.surveyed = self.surveyed.or(landmarks);
        self.next_landmark = survey.landmarks.end;
        self.repairs.note_edits(around.subgoals, &survey.edits, landmarks);
    }

    fn usable(&self) -> LandmarkSet {
        self.surveyed.minus(self.repairs.broken())
    }

    /// `None` while no landmark is in use. It holds until the grid or [`Self::version`] changes.
    ///
    /// `jumps` are all that lead from `target`, or one of no length if it is a subgoal.
    pub(crate) fn bound(&self, subgoals: &Subgoals, target: Place, jumps: &[Jump]) -> Option<LandmarkBound> {
        let usable = Some(self.usable()).filter(|usable| !usable.is_empty())?;
        Some(LandmarkBound::new(&self.table, self.scale, usable, subgoals, target, jumps))
    }

    /// From a subgoal of this weight to the bound's target, or with [`Charge::Left`] from the target to it.
    #[inline(always)]
    pub(crate) fn estimate(
        &self,
        bound: &LandmarkBound,
        subgoals: &Subgoals,
        place: Place,
        weight: u8,
        charge: Charge,
    ) -> Cost {
        let chunk = subgoals.chunk(place);
        let toll = self.scale.toll(chunk, place, weight);
        bound.cost(self.table.row(subgoals, chunk, place), self.table.landmarks(), toll, charge)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.table.bytes() + self.repairs.bytes()
    }
}
