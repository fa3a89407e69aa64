use super::{Cell, Cost, FixtureId, Ground};
use std::collections::BTreeMap;

/// One direction of a link.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) cost: Cost,
    pub(crate) id: FixtureId,
}

/// How a route gets from one cell to its next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Passage {
    Step,
    Link,
}

/// The ways between cells that are not steps. A hop can be used where both its ends are open.
#[derive(Clone, Default)]
pub(crate) struct Links {
    by_entry: BTreeMap<(Cell, FixtureId), Hop>,
    by_exit: BTreeMap<(Cell, FixtureId), Hop>,
}

impl Links {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.by_entry.is_empty()
    }

    pub(crate) fn insert(&mut self, hop: Hop) {
        self.by_entry.insert((hop.from, hop.id), hop);
        self.by_exit.insert((hop.to, hop.id), hop);
    }

    pub(crate) fn remove(&mut self, hop: Hop) {
        self.by_entry.remove(&(hop.from, hop.id));
        self.by_exit.remove(&(hop.to, hop.id));
    }

    pub(crate) fn usable<'a>(&'a self, ground: &'a Ground) -> impl Iterator<Item = Hop> + 'a {
        only_usable(self.by_entry.values(), ground)
    }

    pub(crate) fn leaving<'a>(&'a self, ground: &'a Ground, cell: Cell) -> impl Iterator<Item = Hop> + 'a {
        only_usable(at(&self.by_entry, cell), ground)
    }

    pub(crate) fn entering<'a>(&'a self, ground: &'a Ground, cell: Cell) -> impl Iterator<Item = Hop> + 'a {
        only_usable(at(&self.by_exit, cell), ground)
    }

    pub(crate) fn cheapest(&self, ground: &Ground, from: Cell, to: Cell) -> Option<Hop> {
        self.leaving(ground, from).filter(|hop| hop.to == to).min_by_key(|hop| hop.cost)
    }

    /// The cheaper of a step and a link between two cells, if there is either.
    pub(crate) fn passage(&self, ground: &Ground, from: Cell, to: Cell) -> Option<(Cost, Passage)> {
        let dir = ground.lattice.heading(from, to);
        let is_step = ground.lattice.neighbour(from, dir) == Some(to) && ground.allows(from, dir);
        let step = is_step.then(|| (ground.step_cost(dir, to), Passage::Step));
        step.into_iter().chain(self.cheapest(ground, from, to).map(|hop| (hop.cost, Passage::Link))).min()
    }
}

fn at(hops: &BTreeMap<(Cell, FixtureId), Hop>, cell: Cell) -> impl Iterator<Item = &Hop> {
    hops.range((cell, FixtureId(0))..=(cell, FixtureId(u64::MAX))).map(|(_, hop)| hop)
}

fn only_usable<'a>(hops: impl Iterator<Item = &'a Hop>, ground: &Ground) -> impl Iterator<Item = Hop> {
    hops.copied().filter(|hop| ground.is_open(hop.from) && ground.is_open(hop.to))
}
