//! Who is bound for each chokepoint, and how long that makes one more agent wait.
//!
//! Invariant: each queue's counts are the sum of the bookings that agents hold.

use super::{
    chokepoints::{Chokepoint, Crossing, Heading},
    tuning::{BAND_DEPTH, BANDS, MOST_PASSING, ONCOMING_IF_FEWER, ONCOMING_IF_MORE, ONCOMING_IN_LINK, PASSING},
};
use crate::{
    agents::{Lines, Slot},
    space::Cost,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Booking {
    pub(super) crossing: Crossing,
    /// How far off the agent is, in steps.
    pub(super) distance: usize,
    /// How many cells it covers.
    pub(super) area: u32,
}

/// What a chokepoint costs an agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Delay {
    /// For its turn. Queues that follow each other drain at the same time, so only the longest of these counts.
    pub(super) wait: Cost,
    /// For getting past those who come the other way.
    pub(super) passing: Cost,
}

impl Delay {
    pub(super) fn then(self, next: Self) -> Self {
        Self { wait: self.wait.max(next.wait), passing: self.passing + next.passing }
    }

    pub(super) fn total(self) -> Cost {
        self.wait + self.passing
    }
}

/// By heading, and by band of distance.
type Queue = [[u32; BANDS]; 2];

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Queues {
    queues: FxHashMap<Chokepoint, Queue>,
    bookings: FxHashMap<Slot, Vec<Booking>>,
}

impl Queues {
    pub(super) fn is_empty(&self) -> bool {
        self.queues.is_empty()
    }

    /// For an agent that has none.
    pub(super) fn book(&mut self, slot: Slot, bookings: Vec<Booking>) {
        for Booking { crossing, distance, area } in &bookings {
            self.queues.entry(crossing.chokepoint).or_default()[crossing.heading as usize][distance / BAND_DEPTH] +=
                area;
        }
        if !bookings.is_empty() {
            self.bookings.insert(slot, bookings);
        }
    }

    pub(super) fn cancel(&mut self, slot: Slot) {
        for Booking { crossing, distance, area } in self.bookings.remove(&slot).into_iter().flatten() {
            let Some(queue) = self.queues.get_mut(&crossing.chokepoint) else { continue };
            queue[crossing.heading as usize][distance / BAND_DEPTH] -= area;
            if *queue == Queue::default() {
                self.queues.remove(&crossing.chokepoint);
            }
        }
    }

    /// For an agent that is `distance` steps off. Those who are nearer go first, at the chokepoint's flow.
    pub(super) fn delay(&self, Crossing { chokepoint, heading }: Crossing, distance: usize, lines: Lines) -> Delay {
        let Some([forth, back]) = self.queues.get(&chokepoint) else { return Delay::default() };
        let (same, oncoming) = if heading == Heading::Forth { (forth, back) } else { (back, forth) };
        let (band, flow) = (distance / BAND_DEPTH, chokepoint.flow(lines));
        let rank = |stream: &[u32; BANDS], heading| (stream.iter().sum::<u32>(), heading);
        let oncoming_share = match chokepoint {
            Chokepoint::Link(..) => ONCOMING_IN_LINK,
            _ if chokepoint.width() == 1 => 1.0,
            _ if rank(same, heading == Heading::Forth) < rank(oncoming, heading == Heading::Back) => ONCOMING_IF_MORE,
            _ => ONCOMING_IF_FEWER,
        };
        let mut backlog = 0.0_f32;
        for (at, (&same, &oncoming)) in same.iter().zip(oncoming).enumerate().take(band + 1) {
            let share = if at == band { (distance % BAND_DEPTH + 1) as f32 / BAND_DEPTH as f32 } else { 1.0 };
            let arrivals = same as f32 + oncoming_share * oncoming as f32;
            backlog = (backlog + share * (arrivals - flow * BAND_DEPTH as f32)).max(0.0);
        }
        let wait = backlog / flow - distance.saturating_sub(BANDS * BAND_DEPTH) as f32;
        let meanwhile = band.saturating_sub(1)..band + 2 + wait as usize / BAND_DEPTH;
        let met: u32 = oncoming.iter().take(meanwhile.end).skip(meanwhile.start).sum();
        let passing = if chokepoint.has_passing(lines) {
            (PASSING * met as f32 / f32::from(chokepoint.width())).min(MOST_PASSING)
        } else {
            0.0
        };
        let cost = |steps: f32| Cost((steps * Cost::STRAIGHT.0 as f32) as u64);
        Delay { wait: cost(wait), passing: cost(passing) }
    }
}
