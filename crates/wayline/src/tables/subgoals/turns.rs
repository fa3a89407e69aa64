//! Which steps a cheapest route may take from a cell, judged by the eight cells round it: the pruning of jump point
//! search (Harabor and Grastien, 2011), carried over to weights (Carlson et al., 2023) and to hexagons.
//!
//! Of routes that cost the same, the *canonical* one takes its steps in rising rank. Over even ground it is a *sweep*
//! in one direction, and then a *ray* in a neighbouring direction of higher rank.
//!
//! Invariant: a step is pruned only if another way to its end is cheaper, or as cheap with a last step of higher rank.
//! So each cell keeps its canonical last step, whichever cheapest way led to the cell before it.

use super::{Metric, Subgoals};
use crate::space::{Dir, Dirs, Lattice};

/// The edges among a cell and the eight round it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Fences {
    /// The steps from the cell that they bar. Where one is oblique, so is the step across it.
    pub(super) steps: Dirs,
    /// The cells of the ring that they part from the next, going anticlockwise.
    pub(super) ring: Dirs,
}

impl Fences {
    pub(super) const NONE: Self = Self { steps: Dirs::NONE, ring: Dirs::NONE };
}

/// The weights of a cell and of the eight round it, with the edges among them. Zero is a wall.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Around {
    /// A byte for each direction.
    ring: u64,
    pub(crate) centre: u8,
    pub(super) fences: Fences,
}

impl Around {
    #[inline(always)]
    pub(super) fn new(ring: [u8; 8], centre: u8, fences: Fences) -> Self {
        Self { ring: u64::from_le_bytes(ring), centre, fences }
    }

    /// Open ground, with walls but in these directions.
    pub(super) fn even(open: Dirs, fences: Fences) -> Self {
        Self::new(std::array::from_fn(|dir| open.bits() >> dir & 1), 1, fences)
    }

    #[inline(always)]
    pub(super) fn weight(&self, dir: Dir) -> u8 {
        (self.ring >> (dir.index() * 8)) as u8
    }

    /// The directions whose cells have this weight.
    #[inline(always)]
    pub(super) fn weighing(&self, weight: u8) -> Dirs {
        const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let differences = self.ring ^ u64::from_le_bytes([weight; 8]);
        let top_bits_of_zeros = !(((differences & LOW) + LOW) | differences | LOW);
        Dirs::from_bits(((top_bits_of_zeros >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8)
    }

    #[inline(always)]
    pub(super) fn open(&self) -> Dirs {
        Dirs::EIGHT.minus(self.weighing(0))
    }

    #[inline(always)]
    pub(super) fn exits(&self, lattice: &Lattice) -> Dirs {
        lattice.legal_steps(self.open()).minus(self.fences.steps)
    }
}

/// The steps that are left after pruning.
#[derive(Clone, Copy, Default)]
pub(crate) struct Onward {
    pub(crate) steps: Dirs,
    /// Those that no other way beats outright. A ray that is beaten here is also beaten all along a sweep from here.
    pub(crate) unbeaten: Dirs,
}

impl Onward {
    pub(super) fn all(steps: Dirs) -> Self {
        Self { steps, unbeaten: steps }
    }

    /// For a step that is known to be beaten.
    #[inline]
    pub(crate) fn without(self, dir: Dir) -> Self {
        Self { steps: self.steps.without(dir), unbeaten: self.unbeaten.without(dir) }
    }
}

fn rank(lattice: &Lattice, dir: Dir) -> u32 {
    match dir {
        _ if dir.is_oblique() => 0,
        Dir::NORTH | Dir::SOUTH if lattice.dirs != Dirs::EIGHT => 2,
        _ => 1,
    }
}

/// The rays that branch off a sweep.
pub(super) fn rays(lattice: &Lattice, sweep: Dir) -> Dirs {
    let least_alignment = i32::from(lattice.dirs != Dirs::FOUR);
    let is_branch = |&ray: &Dir| lattice.alignment(sweep, ray) >= least_alignment;
    lattice.dirs.filter(|&ray| rank(lattice, ray) > rank(lattice, sweep)).filter(is_branch).collect()
}

/// A way to a cell of the ring: its cost, above how far its last step falls short of the highest rank. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way(u32);

impl Way {
    /// Dearer than any way within the ring.
    const BARRED: u32 = 1 << 24;

    #[inline(always)]
    fn new(lattice: &Lattice, cost: u32, last: Dir) -> Self {
        Self(cost << 2 | (3 - rank(lattice, last)))
    }

    #[inline(always)]
    fn cost(self) -> u32 {
        self.0 >> 2
    }
}

/// For each cell of the ring, the best way that goes on from these costs and ends with a step along the ring.
#[inline(always)]
fn along_ring(lattice: &Lattice, metric: Metric, around: &Around, mut costs: [u32; 8]) -> [Way; 8] {
    let open = around.open();
    let mut ways = [Way(Way::BARRED << 2); 8];
    let mut step = |from: Dir, dir: Dir, to: Dir, is_legal: bool| {
        let cost = metric.step(dir, around.weight(from), around.weight(to));
        let cost = costs[from.index()] + if is_legal & open.has(to) { cost } else { Way::BARRED };
        ways[to.index()] = ways[to.index()].min(Way::new(lattice, cost, dir));
        costs[to.index()] = costs[to.index()].min(cost);
    };
    for turn in [1, -1] {
        // Half a turn more, so that a way may pass where the circuit began.
        for quarter in 0..6 {
            let side = Dir::EAST.turned(2 * turn * quarter);
            let [corner, next_side, across, back] = [1, 2, 3, 4].map(|eighths| side.turned(turn * eighths));
            let [first, second] = if turn == 1 { [side, corner] } else { [corner, next_side] };
            step(side, next_side, corner, !around.fences.ring.has(first));
            step(corner, back, next_side, !around.fences.ring.has(second));
            let beside = Dirs::NONE.with(across).with(back).with_if(next_side, open.has(corner));
            step(side, across, next_side, lattice.legal_steps(beside).has(across) && !around.fences.steps.has(corner));
        }
    }
    ways
}

/// Whether a cheapest route may have to turn on a cell of even ground.
pub(super) fn is_corner(lattice: &Lattice, metric: Metric, around: &Around) -> bool {
    let exits = around.exits(lattice);
    exits.into_iter().any(|from| {
        let mut costs = [Way::BARRED; 8];
        costs[from.index()] = 0;
        let ways = along_ring(lattice, metric, around, costs);
        let mut turns = exits.without(from).without(from.opposite());
        turns.any(|to| {
            // A way that is only as cheap excuses the turn if it takes the same two steps in the other order.
            let can_swap = rays(lattice, from.opposite()).has(to) || rays(lattice, to).has(from.opposite());
            ways[to.index()].cost() >= metric.length(from) + metric.length(to) + u32::from(can_swap)
        })
    })
}

pub(super) fn prune(lattice: &Lattice, metric: Metric, around: &Around, arrival: Dir) -> Onward {
    let exits = around.exits(lattice);
    let from = arrival.opposite();
    // The way in may have been walled up since.
    if !exits.has(from) {
        return Onward::all(exits);
    }
    let so_far = metric.step(arrival, around.weight(from), around.centre);
    let mut costs = [Way::BARRED; 8];
    let exits = exits.without(from);
    exits.for_each(|to| costs[to.index()] = so_far + metric.step(to, around.centre, around.weight(to)));
    costs[from.index()] = 0;
    let ways = along_ring(lattice, metric, around, costs);
    exits.fold(Onward::default(), |Onward { steps, unbeaten }, to| {
        let (own, other) = (Way::new(lattice, costs[to.index()], to), ways[to.index()]);
        Onward { steps: steps.with_if(to, own <= other), unbeaten: unbeaten.with_if(to, own.cost() <= other.cost()) }
    })
}

const REMEMBERED_BITS: u32 = 12;

#[derive(Clone, Copy, Default)]
struct Remembered {
    ring: u64,
    centre: u8,
    fences: Fences,
    arrival: Option<Dir>,
    onward: Onward,
}

/// Remembers what was pruned on uneven ground and beside edges, since a map repeats a few patterns many times.
#[derive(Clone, Default)]
pub(crate) struct Turns {
    rules: Option<(Lattice, Metric)>,
    remembered: Vec<Remembered>,
}

impl Turns {
    pub(crate) fn prepare(&mut self, lattice: &Lattice, metric: Metric) {
        let is_alike = |(old, old_metric): &(Lattice, Metric)| {
            (old.moves, old.dirs, *old_metric) == (lattice.moves, lattice.dirs, metric)
        };
        if !self.rules.as_ref().is_some_and(is_alike) {
            *self = Self { rules: Some((*lattice, metric)), remembered: Vec::new() };
        }
    }

    /// The steps that may follow one in the direction `arrival`.
    #[inline(always)]
    pub(crate) fn after(&mut self, subgoals: &Subgoals, around: &Around, arrival: Dir) -> Onward {
        let open = around.open();
        if open == around.weighing(around.centre) && around.fences == Fences::NONE {
            return subgoals.rules.even_ground.onward(open, arrival);
        }
        let fences = u64::from(around.fences.steps.bits()) << 17 | u64::from(around.fences.ring.bits()) << 33;
        let rest = u64::from(around.centre) << 4 | fences | (arrival.index() as u64) << 60;
        let slot = ((around.ring ^ rest).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - REMEMBERED_BITS)) as usize;
        match self.remembered.get(slot) {
            Some(old)
                if (old.ring, old.centre, old.fences, old.arrival)
                    == (around.ring, around.centre, around.fences, Some(arrival)) =>
            {
                old.onward
            }
            _ => self.learn(slot, around, arrival),
        }
    }

    #[inline(never)]
    fn learn(&mut self, slot: usize, around: &Around, arrival: Dir) -> Onward {
        let Some((lattice, metric)) = &self.rules else { return Onward::default() };
        let onward = prune(lattice, *metric, around, arrival);
        self.remembered.resize(1 << REMEMBERED_BITS, Remembered::default());
        self.remembered[slot] = Remembered {
            ring: around.ring,
            centre: around.centre,
            fences: around.fences,
            arrival: Some(arrival),
            onward,
        };
        onward
    }
}
