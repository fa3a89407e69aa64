//! Who means to pass through which *aisles*: ways in which two bodies cannot pass each other.
//!
//! Invariant: each step's count is the number of times that it is on bodies' lists.

use super::{state::Moment, tuning::LONG_QUEUE};
use crate::{
    agents::{PerAgent, RightOfWay, Slot},
    prefetch::prefetch,
    space::{Cell, Dirs, Ground},
};
use rustc_hash::FxHashMap;
use std::collections::{VecDeque, hash_map::Entry};

/// From a cell to its neighbour.
pub(super) type Step = (Cell, Cell);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Tally {
    count: u32,
    /// Since when a body has been waiting to go the other way.
    contested: Option<Moment>,
    /// The heaviest that waits to take it, and until when that holds.
    awaited: Option<(RightOfWay, Moment)>,
}

/// Steps that bodies have put their names to.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Ledger {
    steps: FxHashMap<Step, Tally>,
    /// Boxed, since most bodies never meet an aisle.
    lists: PerAgent<Option<Box<List>>>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct List(VecDeque<Step>);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bookings {
    /// For the next aisle. They keep others out.
    claims: Ledger,
    /// For the aisles beyond. They only steer others' detours, so that lanes form.
    intents: Ledger,
}

/// Whether a cell has no room beside the way through it.
#[inline]
pub(super) fn is_aisle(ground: &Ground, cell: Cell) -> bool {
    let lattice = &ground.lattice;
    let exits = ground.exits(cell);
    if exits == lattice.dirs {
        return false;
    }
    let mut sides: Dirs = exits.and(lattice.sides());
    match (sides.next(), sides.next(), sides.next()) {
        (Some(a), Some(b), None) if lattice.tiling.is_hex() => lattice.alignment(a, b) < 0,
        (Some(a), Some(b), None) => a == b.opposite() || !ground.exits(lattice.step(cell, a)).has(b),
        (first, second, _) => first.is_some() && second.is_none(),
    }
}

impl Ledger {
    #[inline]
    fn list(&self, slot: Slot) -> &VecDeque<Step> {
        static NONE: VecDeque<Step> = VecDeque::new();
        self.lists[slot].as_ref().map_or(&NONE, |list| &list.0)
    }

    fn enter(&mut self, slot: Slot, steps: &[Step]) {
        steps.iter().for_each(|&step| self.steps.entry(step).or_default().count += 1);
        if !steps.is_empty() {
            self.lists[slot].get_or_insert_default().0.extend(steps);
        }
    }

    fn note_move(&mut self, slot: Slot, (from, to): Step) {
        let list = self.list(slot);
        let reached = list.iter().take(4).position(|step| step.1 == to).map(|at| at + 1);
        self.strike(slot, reached.unwrap_or(usize::from(list.len() == 1 && list[0].0 == from)));
    }

    /// Takes out up to so many of a body's steps, from the first.
    fn strike(&mut self, slot: Slot, most: usize) {
        let Some(List(list)) = self.lists[slot].as_deref_mut() else { return };
        for step in list.drain(..most.min(list.len())) {
            if let Entry::Occupied(mut tally) = self.steps.entry(step) {
                tally.get_mut().count -= 1;
                if tally.get().count == 0 {
                    tally.remove();
                }
            }
        }
    }
}

impl Bookings {
    pub(super) fn add(&mut self, slot: Slot) {
        self.claims.lists.put_among_defaults(slot, None);
        self.intents.lists.put_among_defaults(slot, None);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        prefetch(&self.claims.lists[slot]);
    }

    #[inline]
    pub(super) fn is_opposed(&self, (from, to): Step) -> bool {
        self.claims.steps.contains_key(&(to, from))
    }

    /// How many mean to take a step the other way.
    #[inline]
    pub(super) fn oncoming(&self, (from, to): Step) -> u32 {
        self.intents.steps.get(&(to, from)).map_or(0, |tally| tally.count)
    }

    /// Since when a body has been waiting for those who take this step.
    pub(super) fn contested_since(&self, step: Step) -> Option<Moment> {
        self.claims.steps.get(&step)?.contested
    }

    /// Notes that a body waits to take these steps.
    pub(super) fn contest(&mut self, steps: &[Step], now: Moment) {
        for &(from, to) in steps {
            if let Some(tally) = self.claims.steps.get_mut(&(to, from)) {
                tally.contested.get_or_insert(now);
            }
        }
    }

    /// Notes that a body with this right of way waits to take these steps, which it intends to.
    pub(super) fn await_turn(&mut self, steps: &[Step], right_of_way: RightOfWay, [now, until]: [Moment; 2]) {
        for step in steps {
            if let Some(tally) = self.intents.steps.get_mut(step)
                && tally.awaited.is_none_or(|(known, end)| right_of_way <= known || end < now)
            {
                tally.awaited = Some((right_of_way, until));
            }
        }
    }

    /// The right of way of the heaviest that waits to take a step the other way.
    pub(super) fn awaiting(&self, (from, to): Step, now: Moment) -> Option<RightOfWay> {
        self.intents
            .steps
            .get(&(to, from))?
            .awaited
            .filter(|&(_, until)| now <= until)
            .map(|(right_of_way, _)| right_of_way)
    }

    pub(super) fn booked_by(&self, slot: Slot) -> impl Iterator<Item = Step> {
        self.claims.list(slot).iter().copied()
    }

    pub(super) fn book(&mut self, slot: Slot, steps: &[Step]) {
        self.claims.enter(slot, steps);
    }

    /// In place of those that it meant to take.
    pub(super) fn intend(&mut self, slot: Slot, steps: &[Step]) {
        self.intents.strike(slot, usize::MAX);
        self.intents.enter(slot, steps);
    }

    pub(super) fn holds(&self, slot: Slot, step: Step) -> bool {
        self.claims.list(slot).contains(&step)
    }

    pub(super) fn next_of(&self, slot: Slot) -> Option<Step> {
        self.claims.list(slot).front().copied()
    }

    /// The first cell of the aisle that a body has booked, if a long queue has booked it too.
    pub(super) fn crowded_mouth(&self, slot: Slot) -> Option<Cell> {
        let steps = self.claims.list(slot);
        // They come to it from several sides, so only the step inside counts them all.
        let is_crowded = steps.iter().take(2).any(|step| self.claims.steps[step].count >= LONG_QUEUE);
        is_crowded.then(|| steps[0].1)
    }

    /// Frees the steps that a body has behind it, now that it has gone from one cell to another.
    #[inline]
    pub(super) fn note_move(&mut self, slot: Slot, step: Step) {
        if !self.intents.steps.is_empty() || !self.claims.steps.is_empty() {
            self.claims.note_move(slot, step);
            self.intents.note_move(slot, step);
        }
    }

    pub(super) fn release(&mut self, slot: Slot) {
        self.claims.strike(slot, usize::MAX);
        self.intents.strike(slot, usize::MAX);
    }
}
