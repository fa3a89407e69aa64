//! One landmark's potentials, by Dijkstra's search over jumps.

use super::Scale;
use crate::{
    Work,
    best_first::Ring,
    space::{Dir, Links},
    tables::{Halting, Jump, Place, Scan, Subgoals, Turns},
};

#[derive(Clone)]
pub(super) struct Flood {
    /// By chunk and rank. A chunk that it has not reached has none.
    potentials: Vec<Vec<u16>>,
    /// By how far each has fallen, with the step that led there.
    open: Ring<(Place, Option<Dir>)>,
    turns: Turns,
    jumps: Vec<Jump>,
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
            turns: Turns::default(),
            jumps: Vec::new(),
            has_run_out: false,
            is_done: false,
        };
        flood.turns.prepare(&subgoals.frame().lattice, scale.metric());
        seeds.iter().for_each(|&seed| flood.reach(subgoals, seed, 0, None));
        flood
    }

    pub(super) fn potentials(&self, chunk: usize) -> &[u16] {
        &self.potentials[chunk]
    }

    #[inline(always)]
    fn reach(&mut self, subgoals: &Subgoals, place: Place, fallen: u32, arrival: Option<Dir>) {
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
            self.open.push(fallen.into(), (place, arrival));
        }
    }

    /// Links count both ways, so that a landmark bounds the way to it as well as the way from it.
    pub(super) fn spread(&mut self, subgoals: &Subgoals, links: &Links, scale: Scale, budget: &mut Work) {
        let frame = subgoals.frame();
        let mut scan = Scan::new(subgoals, scale.metric());
        let mut jumps = std::mem::take(&mut self.jumps);
        while !budget.is_spent() {
            let Some((fallen, (place, arrival))) = self.open.pop(u64::MAX) else {
                self.is_done = true;
                break;
            };
            let (chunk, fallen) = (subgoals.chunk(place), fallen as u32);
            if u32::from(!self.potentials[subgoals.layout().number(place.0)][chunk.rank(place)]) != fallen {
                continue;
            }
            let around = chunk.around(place);
            let is_link_end = chunk.is_link_end(place);
            let onward = match arrival {
                Some(arrival) if !is_link_end => self.turns.after(subgoals, &around, arrival),
                _ => subgoals.exits(place),
            };
            scan.jumps(place, &around, onward, Halting::OnAll, &mut jumps);
            for &jump in &jumps {
                self.reach(subgoals, jump.to, fallen + scale.drop(subgoals.chunk(jump.to), jump), Some(jump.arrival));
            }
            if is_link_end {
                for (end, cost) in links.far_ends(frame.cell(place)) {
                    budget.spend(Work(1));
                    let end = frame.place(end);
                    if subgoals.chunk(end).is_link_end(end) {
                        self.reach(subgoals, end, fallen + scale.drop_through_link(cost), None);
                    }
                }
            }
            budget.spend(Work(1 + jumps.len() as u64 / 8 + scan.take_work().0));
        }
        self.jumps = jumps;
    }
}
