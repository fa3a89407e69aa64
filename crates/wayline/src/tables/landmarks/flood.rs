//! One landmark's potentials, by Dijkstra's search over jumps.

use super::{
    Scale,
    spreading::{Arrival, Spreader, Spreading},
};
use crate::{
    Work,
    best_first::Ring,
    space::Links,
    tables::{Place, Subgoals},
};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flood {
    /// By chunk and rank. A chunk that it has not reached has none.
    potentials: Vec<Vec<u16>>,
    /// By how far each has fallen.
    open: Ring<Arrival>,
    scratch: Spreader,
    /// Whether some distance did not fit the scale.
    pub(super) has_run_out: bool,
    pub(super) is_done: bool,
}

impl Flood {
    pub(super) fn new(subgoals: &Subgoals, scale: Scale, seeds: &[Place]) -> Self {
        let mut flood = Self {
            potentials: vec![Vec::new(); subgoals.layout().len()],
            // No step fits within a bucket, so hardly any subgoal is expanded twice.
            open: Ring::new(scale.metric().straight.ilog2()),
            scratch: Spreader::default(),
            has_run_out: false,
            is_done: false,
        };
        seeds.iter().for_each(|&seed| flood.reach(subgoals, (seed, None), 0));
        flood
    }

    pub(super) fn potentials(&self, chunk: usize) -> &[u16] {
        &self.potentials[chunk]
    }

    #[inline(always)]
    fn reach(&mut self, subgoals: &Subgoals, arrival @ (place, _): Arrival, fallen: u32) {
        let chunk = subgoals.chunk(place);
        let page = &mut self.potentials[subgoals.layout().number(place.0)];
        if page.is_empty() {
            *page = vec![0; chunk.subgoal_count()];
        }
        let stored = &mut page[chunk.rank(place)];
        let potential = u32::from(u16::MAX).saturating_sub(fallen) as u16;
        self.has_run_out |= potential == 0 && *stored == 0;
        if potential > *stored {
            *stored = potential;
            self.open.push(fallen.into(), arrival);
        }
    }

    pub(super) fn spread(&mut self, subgoals: &Subgoals, links: &Links, scale: Scale, budget: &mut Work) {
        let mut scratch = std::mem::take(&mut self.scratch);
        let mut spreading = Spreading::new(subgoals, links, scale, &mut scratch);
        while !budget.is_spent() {
            let Some((fallen, arrival @ (place, _))) = self.open.pop(u64::MAX) else {
                self.is_done = true;
                break;
            };
            let potential = self.potentials[subgoals.layout().number(place.0)][subgoals.chunk(place).rank(place)];
            if u64::from(!potential) == fallen {
                budget.spend(spreading.onward(arrival, |next, drop| self.reach(subgoals, next, fallen as u32 + drop)));
            }
        }
        self.scratch = scratch;
    }
}
