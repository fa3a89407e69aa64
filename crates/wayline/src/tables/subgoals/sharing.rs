//! Lets a profile's subgoals be those of the default view wherever it sees the ground alike.
//!
//! Invariant: a chunk is the default view's own, unless its ground differs or its rays look into one whose ground does.

use super::{Place, Subgoals};
use crate::space::{Cell, Dirs, Ground, Links};
use std::collections::BTreeSet;

/// The chunks that cannot be taken from the default view.
#[derive(Clone, Default)]
pub(crate) struct Unlike {
    weights: BTreeSet<usize>,
    /// For each chunk, how many of those it is or looks into.
    sightings: Vec<u8>,
}

impl Unlike {
    fn is_own(&self, number: usize) -> bool {
        self.sightings[number] > 0
    }

    fn mark(&mut self, subgoals: &Subgoals, number: usize) {
        if self.weights.insert(number) {
            subgoals.chunks_in_line(number).for_each(|near| self.sightings[near] += 1);
        }
    }

    fn unmark(&mut self, subgoals: &Subgoals, number: usize) {
        if self.weights.remove(&number) {
            subgoals.chunks_in_line(number).for_each(|near| self.sightings[near] -= 1);
        }
    }
}

impl Subgoals {
    /// A chunk, and those whose rays look into it.
    fn chunks_in_line(&self, number: usize) -> impl Iterator<Item = usize> {
        let corner = Place(self.layout().corner(number));
        let others = Dirs::FOUR.flat_map(move |dir| self.chunks_ahead(corner, dir));
        others.map(|place| self.layout().number(place.0)).chain([number])
    }

    /// Frees the chunks that are the same in `default`.
    pub(crate) fn share_with(&mut self, default: &Self) -> Unlike {
        let all = 0..self.layout().len();
        self.chunks.share_with(&default.chunks, all.clone());
        let mut unlike = Unlike { weights: BTreeSet::new(), sightings: vec![0; all.len()] };
        all.filter(|&number| !self.has_ground_of(default, number)).for_each(|number| unlike.mark(self, number));
        unlike
    }

    fn has_ground_of(&self, other: &Self, number: usize) -> bool {
        let (own, theirs) = (self.numbered(number), other.numbered(number));
        std::ptr::eq(own, theirs) || own.has_same_ground(theirs)
    }

    /// [`Subgoals::update`] for a profile. It takes what it can from the default view, which has had the same edits.
    pub(crate) fn follow(
        &mut self,
        (default, default_ground): (&Self, &Ground),
        unlike: &mut Unlike,
        ground: &Ground,
        links: &Links,
        edited: &[Cell],
    ) {
        let frame = *self.frame();
        let seen_otherwise = edited.iter().filter(|&&cell| {
            (ground.weight(cell), ground.sides(cell)) != (default_ground.weight(cell), default_ground.sides(cell))
        });
        self.chunks_round(seen_otherwise.map(|&cell| frame.place(cell)))
            .into_iter()
            .for_each(|at| unlike.mark(self, at));
        let touched = self.chunks_round(edited.iter().map(|&cell| frame.place(cell)));
        let mut in_line: Vec<usize> = touched.iter().flat_map(|&number| self.chunks_in_line(number)).collect();
        in_line.sort_unstable();
        in_line.dedup();
        for &number in in_line.iter().filter(|&&number| !unlike.is_own(number)) {
            self.count = self.count - self.numbered(number).subgoal_count() + default.numbered(number).subgoal_count();
            self.chunks.take_from(&default.chunks, number);
        }
        self.update_where(ground, links, edited.iter().copied(), |number| unlike.is_own(number));
        for number in touched {
            if unlike.weights.contains(&number) && self.has_ground_of(default, number) {
                unlike.unmark(self, number);
            }
        }
        self.chunks.share_with(&default.chunks, in_line);
    }
}
