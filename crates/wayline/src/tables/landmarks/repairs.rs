//! Restores the landmarks' invariant after edits, by raising potentials outward from them.
//!
//! The cells round an edit are mended for all landmarks at once. What that raises spreads for each landmark alone,
//! since each has its shadow on another side, and so the landmarks that an edit hardly touched are soon in use again.

use super::{
    Change, LandmarkSet, MOST_LANDMARKS, Potentials, Scale, Surroundings, Table, narrowed,
    spreading::{Arrival, Spreader, Spreading},
};
use crate::{
    Work,
    space::Dirs,
    tables::{Place, Subgoals},
};
use std::collections::BinaryHeap;

/// Landmarks take turns of so much work, so that one with a long way to go holds up no other.
const TURN: Work = Work(64);

/// This many of the cells that wait to be mended are looked through for a neighbour.
const NEARBY: usize = 32;

/// Invariant: a landmark's invariant can be broken only on a way over a cell that waits here for it.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Repairs {
    /// Cells whose steps an edit changed.
    disturbed: Vec<Place>,
    disturbed_for: LandmarkSet,
    /// For each landmark, the subgoals that were raised and have not passed that on, the highest first.
    raised: [BinaryHeap<(u16, Arrival)>; MOST_LANDMARKS],
    raised_for: LandmarkSet,
    scratch: Spreader,
}

impl Repairs {
    pub(super) fn broken(&self) -> LandmarkSet {
        self.disturbed_for.or(self.raised_for)
    }

    pub(super) fn len(&self) -> usize {
        self.disturbed.len() + self.raised.iter().map(BinaryHeap::len).sum::<usize>()
    }

    /// An edit changes the steps and subgoals of the nine cells round it.
    pub(super) fn note_edits(&mut self, subgoals: &Subgoals, edits: &[(Place, Change)], landmarks: LandmarkSet) {
        let is_at_rest = self.raised_for.is_empty();
        // Opening a cell also opens the diagonals beside it, and each of those ends above or below it.
        let rows_opened = u32::from(subgoals.frame().lattice.dirs == Dirs::EIGHT);
        let mut cells: Vec<Place> = Vec::new();
        for &(place, change) in edits.iter().filter(|_| !landmarks.is_empty()) {
            let is_on_new_way =
                |near: Place| near.0.x() == place.0.x() && near.0.y().abs_diff(place.0.y()) <= rows_opened;
            // Subgoals may be new. Other cells matter where a new way leads over them, or a repair was cut across.
            let needs_mending = |&near: &Place| {
                let matters = !is_at_rest || (change == Change::Cheaper && is_on_new_way(near));
                subgoals.has(near) || (matters && subgoals.chunk(near).weight(near) != 0)
            };
            cells.extend(subgoals.frame().around(place).filter(needs_mending));
        }
        cells.sort_unstable();
        cells.dedup();
        if !cells.is_empty() {
            self.disturbed_for = self.disturbed_for.or(landmarks);
            self.disturbed.append(&mut cells);
        }
    }

    pub(super) fn work(&mut self, table: &mut Table, scale: Scale, around: Surroundings, budget: &mut Work) {
        let mut scratch = std::mem::take(&mut self.scratch);
        let spreading = &mut Spreading::new(around.subgoals, around.links, scale, &mut scratch);
        while !budget.is_spent()
            && let Some(place) = self.disturbed.pop()
        {
            budget.spend(self.mend(place, table, scale, around.subgoals, spreading));
        }
        if self.disturbed.is_empty() {
            (self.disturbed, self.disturbed_for) = Default::default();
        }
        // The shortest queue is likely the nearest to its end.
        while !budget.is_spent()
            && let Some(landmark) = self.raised_for.iter().min_by_key(|&landmark| self.raised[landmark].len())
        {
            budget.spend(self.spread(landmark, table, around.subgoals, spreading));
        }
        self.scratch = scratch;
    }

    /// Lifts a cell to what its neighbours demand, and then them to what it demands.
    fn mend(
        &mut self,
        place: Place,
        table: &mut Table,
        scale: Scale,
        subgoals: &Subgoals,
        spreading: &mut Spreading,
    ) -> Work {
        let mask = self.disturbed_for.mask();
        let toll = |place| scale.toll(subgoals.chunk(place), place, subgoals.chunk(place).weight(place));
        let row = |table: &Table, place| *table.row(subgoals, subgoals.chunk(place), place);
        let mut neighbours = Vec::new();
        let mut here = if subgoals.has(place) { row(table, place) } else { [0; _] };
        let work = spreading.onward((place, None), |arrival @ (next, _), drop| {
            here = lifted(&here, &row(table, next), narrowed(drop + toll(place) - toll(next)), &mask);
            neighbours.push((arrival, narrowed(drop)));
        });
        if subgoals.has(place) && here != row(table, place) {
            table.row_mut(subgoals, place).iter_mut().zip(here).for_each(|(stored, new)| *stored = new);
        }
        for (arrival @ (next, _), drop) in neighbours {
            let old = row(table, next);
            let new = lifted(&old, &here, drop, &mask);
            // One that is yet to be mended will take and pass on more than this.
            if new != old && !self.disturbed.iter().rev().take(NEARBY).any(|&waiting| waiting == next) {
                for landmark in LandmarkSet::differing(&old, &new).iter() {
                    self.raise(landmark, arrival, new[landmark], table, subgoals);
                }
            }
        }
        Work(2 * work.0)
    }

    /// Passes on one landmark's raises for a turn.
    fn spread(&mut self, landmark: usize, table: &mut Table, subgoals: &Subgoals, spreading: &mut Spreading) -> Work {
        let potential_of = |table: &Table, place| table.row(subgoals, subgoals.chunk(place), place)[landmark];
        let mut work = Work(1);
        while work < TURN {
            let Some((potential, arrival @ (place, _))) = self.raised[landmark].pop() else {
                self.raised[landmark] = BinaryHeap::new();
                self.raised_for = self.raised_for.minus(LandmarkSet::of(landmark..landmark + 1));
                break;
            };
            work.0 += 1;
            // Otherwise it has been raised again, or an edit has taken it away and had its cell mended.
            if subgoals.has(place) && potential_of(table, place) == potential {
                let passed = spreading.onward(arrival, |next, drop| {
                    let potential = potential.saturating_sub(narrowed(drop));
                    if potential > potential_of(table, next.0) {
                        self.raise(landmark, next, potential, table, subgoals);
                    }
                });
                work.0 += passed.0;
            }
        }
        work
    }

    #[inline]
    fn raise(&mut self, landmark: usize, arrival: Arrival, potential: u16, table: &mut Table, subgoals: &Subgoals) {
        table.row_mut(subgoals, arrival.0)[landmark] = potential;
        self.raised[landmark].push((potential, arrival));
        self.raised_for = self.raised_for.or(LandmarkSet::of(landmark..landmark + 1));
    }

    pub(super) fn bytes(&self) -> usize {
        let raised: usize = self.raised.iter().map(BinaryHeap::capacity).sum();
        self.disturbed.capacity() * size_of::<Place>() + raised * size_of::<(u16, Arrival)>()
    }
}

#[inline(always)]
fn lifted(potentials: &Potentials, neighbour: &Potentials, drop: u16, mask: &Potentials) -> Potentials {
    let mut lifted = *potentials;
    for (at, potential) in lifted.iter_mut().enumerate() {
        *potential = (*potential).max(neighbour[at].saturating_sub(drop) & mask[at]);
    }
    lifted
}
