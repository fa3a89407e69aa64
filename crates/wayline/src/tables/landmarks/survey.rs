use super::{Heights, Scale};
use crate::{
    Work,
    space::{Cell, Ground},
    tables::{Region, Regions},
};
use glam::UVec2;
use std::collections::BTreeMap;

/// Landmarks are picked from about this many cells a side.
const SAMPLES: u32 = 48;
const CLEARED_PER_WORK: usize = 2;

/// Fills one lane, in slices: wipes it, picks a landmark in each region, and spreads heights from those.
#[derive(Clone)]
pub(super) struct Survey {
    lane: usize,
    cleared: usize,
    /// A ring of the cells still to spread from, by height. Empty until landmarks are picked.
    pending: Vec<Vec<Cell>>,
    pending_count: usize,
    height: u16,
}

impl Survey {
    pub(super) fn new(lane: usize) -> Self {
        Self { lane, cleared: 0, pending: Vec::new(), pending_count: 0, height: u16::MAX }
    }

    /// Once the lane is complete, returns the lowest height that it reached.
    pub(super) fn advance(
        &mut self,
        heights: &mut [Heights],
        ground: &Ground,
        regions: &Regions,
        scale: Scale,
        budget: &mut Work,
    ) -> Option<u16> {
        let count = (heights.len() - self.cleared).min((budget.0 as usize).saturating_mul(CLEARED_PER_WORK));
        heights[self.cleared..][..count].iter_mut().for_each(|heights| heights[self.lane] = 0);
        self.cleared += count;
        budget.spend(Work((count / CLEARED_PER_WORK) as u64));
        if self.cleared < heights.len() {
            return None;
        }
        if self.pending.is_empty() {
            self.pending = vec![Vec::new(); usize::from(scale.longest_drop(u8::MAX) + 1).next_power_of_two()];
            for landmark in self.pick_landmarks(heights, ground, regions) {
                heights[ground.lattice.index(landmark)][self.lane] = u16::MAX;
                self.queue(landmark, u16::MAX);
            }
            budget.spend(Work(ground.lattice.size.min(UVec2::splat(SAMPLES)).element_product().into()));
        }
        self.spread(heights, ground, scale, budget)
    }

    /// In each region, the sample farthest from the landmarks of the lanes before.
    fn pick_landmarks(&self, heights: &[Heights], ground: &Ground, regions: &Regions) -> Vec<Cell> {
        let (size, mut farthest) = (ground.lattice.size, BTreeMap::<Region, (u16, Cell)>::new());
        let samples = size.min(UVec2::splat(SAMPLES));
        for sample in Cell::rectangle(UVec2::ZERO, samples) {
            let at = sample.xy() * (size - 1) / (samples - 1).max(UVec2::ONE);
            let cell = Cell::new(at.x, at.y);
            if let Some(region) = regions.of(ground, cell) {
                let nearness = heights[ground.lattice.index(cell)][..self.lane].iter().copied().max().unwrap_or(0);
                let best = farthest.entry(region).or_insert((nearness, cell));
                *best = (nearness, cell).min(*best);
            }
        }
        farthest.into_values().map(|(_, cell)| cell).collect()
    }

    #[inline]
    fn bucket(&mut self, height: u16) -> &mut Vec<Cell> {
        let mask = self.pending.len() - 1;
        &mut self.pending[usize::from(height) & mask]
    }

    #[inline]
    fn queue(&mut self, cell: Cell, height: u16) {
        self.bucket(height).push(cell);
        self.pending_count += 1;
    }

    fn spread(&mut self, heights: &mut [Heights], ground: &Ground, scale: Scale, budget: &mut Work) -> Option<u16> {
        let lane = self.lane % super::LANES;
        while self.pending_count > 0 {
            if budget.is_spent() {
                return None;
            }
            let Some(cell) = self.bucket(self.height).pop() else {
                // Drained buckets would otherwise keep a whole ring's worth of memory.
                let spare = std::mem::take(self.bucket(self.height));
                self.height -= 1;
                let later = self.bucket(self.height.wrapping_sub(scale.longest_drop(1)));
                if later.capacity() == 0 {
                    *later = spare;
                }
                continue;
            };
            self.pending_count -= 1;
            // A cell that has risen since was queued again, here or for repair.
            if heights[ground.lattice.index(cell)][lane] != self.height {
                continue;
            }
            budget.spend(Work(1));
            for (dir, next) in ground.neighbours(cell) {
                let height = self.height.saturating_sub(scale.drop(ground, cell, dir, next));
                let stored = &mut heights[ground.lattice.index(next)][lane];
                if height > *stored {
                    *stored = height;
                    self.queue(next, height);
                }
            }
        }
        // Within one step of the bottom, the range has run out.
        Some(self.height.saturating_sub(scale.longest_drop(ground.heaviest())))
    }
}
