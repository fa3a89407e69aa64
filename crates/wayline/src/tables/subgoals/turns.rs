//! Which steps a cheapest route may take from a cell, judged by the eight cells round it: the pruning of jump point
//! search (Harabor and Grastien, 2011), carried over to weights (Carlson et al., 2023) and to hexagons.
//!
//! Of routes that cost the same, the *canonical* one takes its steps in rising rank. Over even ground it is a *sweep*
//! in one direction, and then a *ray* in a neighbouring direction of higher rank.
//!
//! Invariant: a step is pruned only if another way to its end is cheaper, or as cheap with a last step of higher rank.
//! So each cell keeps its canonical last step, whichever cheapest way led to the cell before it.

use super::Metric;
use crate::space::{Dir, Dirs, Lattice};
use glam::IVec2;

/// The weights of a cell and of the eight round it. Zero is a wall.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Around {
    /// By direction.
    pub(super) ring: [u8; 8],
    pub(super) centre: u8,
}

impl Around {
    #[inline(always)]
    pub(super) fn weight(&self, dir: Dir) -> u8 {
        self.ring[dir.index()]
    }

    /// The directions whose cells have this weight.
    #[inline(always)]
    pub(super) fn weighing(&self, weight: u8) -> Dirs {
        const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let differences = u64::from_le_bytes(self.ring) ^ u64::from_le_bytes([weight; 8]);
        let top_bits_of_zeros = !((differences & LOW) + LOW | differences | LOW);
        Dirs::from_bits(((top_bits_of_zeros >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8)
    }

    #[inline(always)]
    pub(super) fn open(&self) -> Dirs {
        Dirs::EIGHT.minus(self.weighing(0))
    }

    /// Visits the steps from one cell of the ring to the others.
    #[inline(always)]
    fn steps_along(&self, lattice: &Lattice, from: Dir, mut visit: impl FnMut(Dir, Dir)) {
        for turn in [1, -1] {
            let next = from.turned(turn);
            let dir = from.turned(turn * if from.is_oblique() { 3 } else { 2 });
            if self.weight(next) != 0 {
                visit(dir, next);
            }
            // From one side to the next, between the centre and a corner.
            let (side, dir) = (from.turned(turn * 2), from.turned(turn * 3));
            if !from.is_oblique() && self.weight(side) != 0 {
                let open = Dirs::NONE.with(dir).with(dir.turned(turn)).with_if(dir.turned(-turn), self.weight(next) != 0);
                if lattice.legal_steps(open).has(dir) {
                    visit(dir, side);
                }
            }
        }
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
pub(super) fn branches(lattice: &Lattice, sweep: Dir) -> Dirs {
    let least_alignment = i32::from(lattice.dirs != Dirs::FOUR);
    let is_branch = |&ray: &Dir| lattice.alignment(sweep, ray) >= least_alignment;
    lattice.dirs.filter(|&ray| rank(lattice, ray) > rank(lattice, sweep)).filter(is_branch).collect()
}

/// The offset at which the canonical way over even ground turns from its sweep to its ray.
#[inline]
pub(super) fn elbow(lattice: &Lattice, offset: IVec2) -> IVec2 {
    let has_diagonal = lattice.dirs == Dirs::EIGHT || (lattice.dirs == Dirs::SIX && offset.x * offset.y < 0);
    if has_diagonal { offset.signum() * offset.abs().min_element() } else { offset.with_y(0) }
}

/// A way to a cell of the ring: its cost, and the rank of its last step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way(u32, std::cmp::Reverse<u32>);

/// For each cell of the ring, the best way of up to two steps that leads there from `from` and not over the centre.
fn bypasses(lattice: &Lattice, metric: Metric, around: &Around, from: Dir) -> [Way; 8] {
    let mut ways = [Way(u32::MAX, std::cmp::Reverse(0)); 8];
    ways[from.index()].0 = 0;
    let mut note = |cost: u32, start: Dir, dir: Dir, end: Dir| {
        let cost = cost + metric.step(dir, around.weight(start), around.weight(end));
        ways[end.index()] = ways[end.index()].min(Way(cost, std::cmp::Reverse(rank(lattice, dir))));
        cost
    };
    around.steps_along(lattice, from, |dir, middle| {
        let cost = note(0, from, dir, middle);
        around.steps_along(lattice, middle, |dir, end| _ = note(cost, middle, dir, end));
    });
    ways
}

/// Whether a cheapest route may have to turn on a cell of even ground, where these cells round it are open.
pub(super) fn is_corner(lattice: &Lattice, open: Dirs) -> bool {
    let metric = Metric::exact(lattice, super::Charge::Entered);
    let around = Around { ring: std::array::from_fn(|dir| open.bits() >> dir & 1), centre: 1 };
    let exits = lattice.legal_steps(open);
    exits.into_iter().any(|from| {
        let ways = bypasses(lattice, metric, &around, from);
        exits.without(from.opposite()).any(|to| ways[to.index()].0 > metric.length(from) + metric.length(to))
    })
}

fn prune(lattice: &Lattice, metric: Metric, around: &Around, arrival: Dir) -> Onward {
    let exits = lattice.legal_steps(around.open());
    let from = arrival.opposite();
    let mut onward = Onward::all(exits);
    // The way in may have been walled up since.
    if !exits.has(from) {
        return onward;
    }
    let mut ways = bypasses(lattice, metric, around, from);
    let so_far = metric.step(arrival, around.weight(from), around.centre);
    let direct = |to: Dir| so_far + metric.step(to, around.centre, around.weight(to));
    for middle in exits {
        around.steps_along(lattice, middle, |dir, end| {
            let cost = direct(middle) + metric.step(dir, around.weight(middle), around.weight(end));
            ways[end.index()] = ways[end.index()].min(Way(cost, std::cmp::Reverse(rank(lattice, dir))));
        });
    }
    for to in exits {
        if ways[to.index()].0 < direct(to) {
            onward = onward.without(to);
        } else if ways[to.index()] < Way(direct(to), std::cmp::Reverse(rank(lattice, to))) {
            onward.steps = onward.steps.without(to);
        }
    }
    onward
}

const REMEMBERED_BITS: u32 = 10;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Remembered {
    around: Around,
    known: Dirs,
    by_arrival: [Onward; 8],
}

/// Remembers what was pruned, since a map repeats a few patterns many times.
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
            *self = Self { rules: Some((*lattice, metric)), remembered: vec![Remembered::default(); 1 << REMEMBERED_BITS] };
        }
    }

    /// The steps that may follow one in the direction `arrival`.
    #[inline(always)]
    pub(crate) fn after(&mut self, around: &Around, arrival: Dir) -> Onward {
        let hash = (u64::from_le_bytes(around.ring) ^ u64::from(around.centre) << 4).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (hash >> (u64::BITS - REMEMBERED_BITS)) as usize;
        match self.remembered.get(slot) {
            Some(entry) if entry.around == *around && entry.known.has(arrival) => entry.by_arrival[arrival.index()],
            _ => self.learn(slot, around, arrival),
        }
    }

    #[inline(never)]
    fn learn(&mut self, slot: usize, around: &Around, arrival: Dir) -> Onward {
        let Some((lattice, metric)) = &self.rules else { return Onward::default() };
        let entry = &mut self.remembered[slot];
        let known = if entry.around == *around { entry.known } else { Dirs::NONE };
        (entry.around, entry.known) = (*around, known.with(arrival));
        entry.by_arrival[arrival.index()] = prune(lattice, *metric, around, arrival);
        entry.by_arrival[arrival.index()]
    }
}
