//! Restores the landmarks' invariant after edits, by raising potentials outward from them.

use super::{Change, LandmarkSet, MOST_LANDMARKS, Potentials, Scale, Table, narrowed};
use crate::{
    Work,
    space::Links,
    tables::{Halting, Place, Scan, Subgoals},
};
use rustc_hash::FxHashMap;
use std::{array, collections::VecDeque};

/// Invariant: a landmark's invariant can be broken only on a way over a cell that is queued for it.
#[derive(Clone, Default)]
pub(super) struct Repairs {
    queue: VecDeque<Place>,
    queued_for: FxHashMap<Place, LandmarkSet>,
    /// All that anything is queued for.
    pub(super) broken: LandmarkSet,
}

impl Repairs {
    pub(super) fn len(&self) -> usize {
        self.queued_for.len()
    }

    /// An edit changes the steps and subgoals of the nine cells round it. They come first, since most need no more.
    pub(super) fn note_edit(&mut self, subgoals: &Subgoals, place: Place, change: Change, landmarks: LandmarkSet) {
        if landmarks.is_empty() {
            return;
        }
        let is_open = |near| subgoals.chunk(near).weight(near) != 0;
        for near in subgoals.frame().around(place) {
            if subgoals.has(near) || (change == Change::Cheaper && is_open(near)) {
                if self.mark(near, landmarks) {
                    self.queue.push_front(near);
                }
                self.broken = self.broken.or(landmarks);
            }
        }
    }

    /// Returns whether the cell is yet to be queued.
    fn mark(&mut self, place: Place, landmarks: LandmarkSet) -> bool {
        let marked = self.queued_for.entry(place).or_default();
        std::mem::replace(marked, marked.or(landmarks)).is_empty()
    }

    /// Lifts each queued cell to what its neighbours demand, and then them to what it demands.
    pub(super) fn work(
        &mut self,
        table: &mut Table,
        scale: Scale,
        landmarks: LandmarkSet,
        subgoals: &Subgoals,
        links: &Links,
        budget: &mut Work,
    ) {
        let frame = subgoals.frame();
        let mask = landmarks.mask();
        let mut scan = Scan::new(subgoals, scale.metric());
        let mut jumps = Vec::new();
        // Each with the drop to it, and the drop back.
        let mut neighbours: Vec<(Place, u16, u16, Potentials)> = Vec::new();
        while !budget.is_spent()
            && let Some(place) = self.queue.pop_front()
        {
            self.queued_for.remove(&place);
            let chunk = subgoals.chunk(place);
            let toll = scale.toll(chunk, place, chunk.weight(place));
            scan.all_jumps(place, Halting::OnAll, &mut jumps);
            neighbours.clear();
            neighbours.extend(jumps.iter().map(|&jump| {
                let chunk = subgoals.chunk(jump.to);
                let drop = scale.drop(chunk, jump);
                let back = drop + toll - scale.toll(chunk, jump.to, jump.weight);
                (jump.to, narrowed(drop), narrowed(back), *table.row(subgoals, chunk, jump.to))
            }));
            if chunk.is_link_end(place) {
                let ends = links.far_ends(frame.cell(place)).map(|(end, cost)| (frame.place(end), cost));
                neighbours.extend(ends.filter(|&(end, _)| subgoals.has(end)).map(|(end, cost)| {
                    let drop = narrowed(scale.drop_through_link(cost));
                    (end, drop, drop, *table.row(subgoals, subgoals.chunk(end), end))
                }));
            }
            let is_subgoal = chunk.is_subgoal(place);
            let old = if is_subgoal { *table.row(subgoals, chunk, place) } else { [0; MOST_LANDMARKS] };
            let here = neighbours.iter().fold(old, |here, (_, _, back, row)| lifted(&here, row, *back, &mask));
            if is_subgoal && here != old {
                table.set_row(subgoals, place, &here);
            }
            for &(next, drop, _, stale) in &neighbours {
                if lifted(&stale, &here, drop, &mask) == stale {
                    continue;
                }
                // A link and a jump may lead to the same subgoal, so the row is read again.
                let old = *table.row(subgoals, subgoals.chunk(next), next);
                let new = lifted(&old, &here, drop, &mask);
                table.set_row(subgoals, next, &new);
                let raised = LandmarkSet::differing(&old, &new);
                if !raised.is_empty() && self.mark(next, raised) {
                    self.queue.push_back(next);
                }
            }
            budget.spend(Work(2 + neighbours.len() as u64 / 3 + scan.take_work().0));
        }
        if self.queue.is_empty() {
            *self = Self::default();
        }
        self.broken = self.queued_for.values().fold(LandmarkSet::default(), |all, &landmarks| all.or(landmarks));
    }

    pub(super) fn bytes(&self) -> usize {
        self.queue.capacity() * size_of::<Place>() + self.queued_for.capacity() * size_of::<(Place, LandmarkSet)>()
    }
}

#[inline(always)]
fn lifted(potentials: &Potentials, neighbour: &Potentials, drop: u16, mask: &Potentials) -> Potentials {
    array::from_fn(|at| potentials[at].max(neighbour[at].saturating_sub(drop) & mask[at]))
}
