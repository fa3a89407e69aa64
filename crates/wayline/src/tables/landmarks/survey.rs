//! Makes a batch of landmarks in slices. It floods the ground as it was at the start, so edits cannot disturb it.

use super::{Change, Scale, Table, flood::Flood};
use crate::{
    Work, parallel,
    space::Links,
    tables::{Place, Subgoals},
};
use std::ops::Range;

/// This many potentials are copied into the table for a unit of work.
const COPIES_PER_WORK: usize = 32;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Survey {
    pub(super) landmarks: Range<usize>,
    snapshot: Subgoals,
    floods: Vec<Flood>,
    /// This many chunks' potentials are in the table.
    installed: usize,
    /// What the table must catch up with afterwards.
    pub(super) edits: Vec<(Place, Change)>,
}

impl Survey {
    pub(super) fn new(first: usize, sites: &[Vec<Place>], subgoals: &Subgoals, scale: Scale) -> Self {
        Self {
            landmarks: first..first + sites.len(),
            snapshot: subgoals.clone(),
            floods: sites.iter().map(|seeds| Flood::new(subgoals, scale, seeds)).collect(),
            installed: 0,
            edits: Vec::new(),
        }
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.floods.iter().all(|flood| flood.is_done)
    }

    pub(super) fn has_run_out(&self) -> bool {
        self.floods.iter().any(|flood| flood.has_run_out)
    }

    /// Each flood gets an equal share of the budget, on whichever core is free.
    pub(super) fn flood(&mut self, links: &Links, scale: Scale, budget: &mut Work) {
        let floods: Vec<&mut Flood> = self.floods.iter_mut().filter(|flood| !flood.is_done).collect();
        let share = Work(budget.0.div_ceil(floods.len() as u64));
        let effort = Work(budget.0.min((self.snapshot.count() * floods.len()) as u64));
        let spent = parallel::map(floods, effort, |flood| {
            let mut left = share;
            flood.spread(&self.snapshot, links, scale, &mut left);
            share.0 - left.0
        });
        budget.spend(Work(spent.into_iter().sum()));
    }

    /// Copies the floods' potentials to those subgoals that are still there. Returns whether all are copied.
    pub(super) fn install(&mut self, table: &mut Table, subgoals: &Subgoals, budget: &mut Work) -> bool {
        let width = table.landmarks();
        while !budget.is_spent() && self.installed < subgoals.layout().len() {
            let number = self.installed;
            let (then, now) = (self.snapshot.numbered(number), subgoals.numbered(number));
            if now.subgoal_count() == 0 {
                self.installed += 1;
                continue;
            }
            let rows = table.page_mut(number, now).chunks_exact_mut(width);
            for (place, row) in now.subgoals().places(Place(subgoals.layout().corner(number))).zip(rows) {
                let rank = then.is_subgoal(place).then(|| then.rank(place));
                for (potential, flood) in row[self.landmarks.clone()].iter_mut().zip(&self.floods) {
                    *potential = rank.and_then(|rank| flood.potentials(number).get(rank)).copied().unwrap_or(0);
                }
            }
            budget.spend(Work((2 + now.subgoal_count() * (4 + self.floods.len()) / COPIES_PER_WORK) as u64));
            self.installed += 1;
        }
        self.installed == subgoals.layout().len()
    }
}
