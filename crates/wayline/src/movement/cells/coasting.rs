//! Where the agents are that *coast*: they walk on through a step that nothing hinders, and no tick looks at them.
//!
//! Invariant: an agent has an entry here for exactly as long as it coasts.

use super::{motion::Step, rounds::Stride};
use crate::{
    agents::{Headway, PerAgent, Slot, WalkerState},
    space::{Cell, Cost, Dir, Lattice},
};
use glam::Vec2;

/// Half a cache line.
#[derive(Clone, Copy)]
struct Coast {
    since: Stride,
    from: Cell,
    dir: Dir,
    /// From its cell's centre to its middle, along both axes.
    shift: f32,
    /// Of the step, when it began to coast and in each tick.
    share: f32,
    share_a_tick: f32,
    distance_left: f32,
    distance_a_tick: f32,
}

#[derive(Default)]
pub(super) struct Coasts {
    entries: PerAgent<Option<Coast>>,
    count: usize,
}

impl Coasts {
    pub(super) fn add(&mut self, slot: Slot) {
        self.entries.put(slot, None);
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    /// `stride` is how far the agent goes in a tick, as a fine cost.
    #[inline]
    pub(super) fn begin(
        &mut self,
        slot: Slot,
        now: Stride,
        step: &Step,
        stride: u64,
        shift: Vec2,
        state: &WalkerState,
    ) {
        let stride = stride as i64 as f32;
        self.count += 1;
        self.entries[slot] = Some(Coast {
            since: now,
            from: step.from,
            dir: step.dir,
            shift: shift.x,
            share: step.share(),
            share_a_tick: stride / step.length() as i64 as f32,
            distance_left: state.distance_left,
            distance_a_tick: stride / Cost::STRAIGHT.fine() as f32,
        });
    }

    #[inline]
    pub(super) fn end(&mut self, slot: Slot) {
        self.count -= 1;
        self.entries[slot] = None;
    }

    /// The cell that an agent is coasting away from.
    #[inline]
    pub(super) fn cell_left(&self, slot: Slot) -> Option<Cell> {
        self.entries[slot].map(|coast| coast.from)
    }

    #[inline]
    pub(super) fn headway(&self, slot: Slot, now: Stride, lattice: &Lattice) -> Option<Headway> {
        let coast = self.entries.get(slot)?.as_ref()?;
        let ticks = f32::from(now.since(coast.since));
        let share = coast.share + coast.share_a_tick * ticks;
        Some(Headway {
            position: lattice.axes(coast.from).as_vec2() + coast.dir.offset().as_vec2() * share + coast.shift,
            cell: if share < 0.5 { coast.from } else { lattice.step(coast.from, coast.dir) }.xy(),
            distance_left: coast.distance_left - coast.distance_a_tick * ticks,
        })
    }
}
