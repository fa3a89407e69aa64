use super::{Potentials, Scale};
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

/// Makes one landmark, in slices: wipes its potentials, picks its cell in each region, and runs Dijkstra from those.
#[derive(Clone)]
pub(super) struct Survey {
    landmark: usize,
    cleared: usize,
    /// A ring of the cells still to spread from, by potential. Empty until landmarks are picked.
    pending: Vec<Vec<Cell>>,
    pending_count: usize,
    potential: u16,
}

impl Survey {
    pub(super) fn new(landmark: usize) -> Self {
        Self { landmark, cleared: 0, pending: Vec::new(), pending_count: 0, potential: u16::MAX }
    }

    pub(super) fn is_wiping(&self) -> bool {
        self.pending.is_empty()
    }

    /// Once the landmark is complete, returns the lowest potential that it reached.
    pub(super) fn advance(
        &mut self,
        potentials: &mut [Potentials],
        ground: &Ground,
        regions: &Regions,
        scale: Scale,
        budget: &mut Work,
    ) -> Option<u16> {
        let count = (potentials.len() - self.cleared).min((budget.0 as usize).saturating_mul(CLEARED_PER_WORK));
        potentials[self.cleared..][..count].iter_mut().for_each(|potentials| potentials[self.landmark] = 0);
        self.cleared += count;
        budget.spend(Work((count / CLEARED_PER_WORK) as u64));
        if self.cleared < potentials.len() {
            return None;
        }
        if self.pending.is_empty() {
            self.pending = vec![Vec::new(); usize::from(scale.longest_drop(u8::MAX) + 1).next_power_of_two()];
            for cell in self.pick_landmarks(potentials, ground, regions) {
                potentials[ground.lattice.index(cell)][self.landmark] = u16::MAX;
                self.queue(cell, u16::MAX);
            }
            budget.spend(Work(ground.lattice.size.min(UVec2::splat(SAMPLES)).element_product().into()));
        }
        self.spread(potentials, ground, scale, budget)
    }

    /// In each region, the sample farthest from the earlier landmarks.
    fn pick_landmarks(&self, potentials: &[Potentials], ground: &Ground, regions: &Regions) -> Vec<Cell> {
        let (size, mut farthest) = (ground.lattice.size, BTreeMap::<Region, (u16, Cell)>::new());
        let samples = size.min(UVec2::splat(SAMPLES));
        for sample in Cell::rectangle(UVec2::ZERO, samples) {
            let at = sample.xy() * (size - 1) / (samples - 1).max(UVec2::ONE);
            let cell = Cell::new(at.x, at.y);
            if let Some(region) = regions.of(ground, cell) {
                let nearness =
                    potentials[ground.lattice.index(cell)][..self.landmark].iter().copied().max().unwrap_or(0);
                let best = farthest.entry(region).or_insert((nearness, cell));
                *best = (nearness, cell).min(*best);
            }
        }
        farthest.into_values().map(|(_, cell)| cell).collect()
    }

    #[inline]
    fn bucket(&mut self, potential: u16) -> &mut Vec<Cell> {
        let mask = self.pending.len() - 1;
        &mut self.pending[usize::from(potential) & mask]
    }

    #[inline]
    fn queue(&mut self, cell: Cell, potential: u16) {
        self.bucket(potential).push(cell);
        self.pending_count += 1;
    }

    fn spread(
        &mut self,
        potentials: &mut [Potentials],
        ground: &Ground,
        scale: Scale,
        budget: &mut Work,
    ) -> Option<u16> {
        let landmark = self.landmark % super::LANDMARKS;
        while self.pending_count > 0 {
            if budget.is_spent() {
                return None;
            }
            let Some(cell) = self.bucket(self.potential).pop() else {
                // Drained buckets would otherwise keep a whole ring's worth of memory.
                let spare = std::mem::take(self.bucket(self.potential));
                self.potential -= 1;
                let later = self.bucket(self.potential.wrapping_sub(scale.longest_drop(1)));
                if later.capacity() == 0 {
                    *later = spare;
                }
                continue;
            };
            self.pending_count -= 1;
            // A cell that has risen since was queued again, here or for repair.
            if potentials[ground.lattice.index(cell)][landmark] != self.potential {
                continue;
            }
            budget.spend(Work(1));
            for (dir, next) in ground.neighbours(cell) {
                let potential = self.potential.saturating_sub(scale.drop(ground, cell, dir, next));
                let stored = &mut potentials[ground.lattice.index(next)][landmark];
                if potential > *stored {
                    *stored = potential;
                    self.queue(next, potential);
                }
            }
        }
        // Within one step of the bottom, the range has run out.
        Some(self.potential.saturating_sub(scale.longest_drop(ground.heaviest())))
    }
}
