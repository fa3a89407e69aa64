use super::{Cell, CellMap, Cost, Dir, Dirs, FixtureId, Ground, Lattice};
use smallvec::SmallVec;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum HopKind {
    Link(FixtureId),
    /// It is walked and paid for as a step.
    Ledge(Dir),
}

/// One direction of a link, or the way over a ledge.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Hop {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) cost: Cost,
    pub(crate) kind: HopKind,
}

impl Hop {
    pub(crate) fn over_ledge(lattice: &Lattice, from: Cell, dir: Dir) -> Self {
        Self { from, to: lattice.step(from, dir), cost: Cost::STRAIGHT, kind: HopKind::Ledge(dir) }
    }

    pub(crate) fn link(self) -> Option<FixtureId> {
        if let HopKind::Link(id) = self.kind { Some(id) } else { None }
    }

    fn by_cost(self) -> (Cost, HopKind, Cell) {
        (self.cost, self.kind, self.from)
    }

    fn is_shortcut(self, lattice: &Lattice) -> bool {
        self.cost < lattice.distance_between(self.from, self.to)
    }
}

/// How a route gets from one cell to its next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Passage {
    Step,
    Link,
}

/// The hops at each cell, by kind.
type HopsByCell = CellMap<SmallVec<[Hop; 1]>>;

/// The ways between cells that are not exits. A hop can be used where both its ends are open, and fog does not
/// hide its entry.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Links {
    by_entry: HopsByCell,
    by_exit: HopsByCell,
    /// The hops that cost less than any walk between their ends could, cheapest first.
    shortcuts: BTreeMap<(Cost, HopKind, Cell), Hop>,
}

impl Links {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.by_entry.is_empty()
    }

    pub(crate) fn insert(&mut self, hop: Hop, lattice: &Lattice) {
        for hops in [self.by_entry.entry(hop.from), self.by_exit.entry(hop.to)].map(|entry| entry.or_default()) {
            hops.insert(hops.partition_point(|other| other.kind < hop.kind), hop);
        }
        if hop.is_shortcut(lattice) {
            self.shortcuts.insert(hop.by_cost(), hop);
        }
    }

    pub(crate) fn remove(&mut self, hop: Hop) {
        for (by_cell, cell) in [(&mut self.by_entry, hop.from), (&mut self.by_exit, hop.to)] {
            let Some(hops) = by_cell.get_mut(&cell) else { continue };
            if let Ok(at) = hops.binary_search_by_key(&hop.kind, |other| other.kind) {
                hops.remove(at);
            }
            if hops.is_empty() {
                by_cell.remove(&cell);
            }
        }
        self.shortcuts.remove(&hop.by_cost());
    }

    /// Usable or not.
    pub(crate) fn ledges_from(&self, cell: Cell) -> Dirs {
        let hops = self.by_entry.get(&cell).into_iter().flatten();
        hops.filter_map(|hop| if let HopKind::Ledge(dir) = hop.kind { Some(dir) } else { None }).collect()
    }

    /// For when distances have changed.
    pub(crate) fn fit_to(&mut self, lattice: &Lattice) {
        let shortcuts = self.by_entry.values().flatten().filter(|hop| hop.is_shortcut(lattice));
        self.shortcuts = shortcuts.map(|&hop| (hop.by_cost(), hop)).collect();
    }

    /// Usable or not, cheapest first.
    pub(crate) fn shortcuts(&self) -> impl ExactSizeIterator<Item = Hop> {
        self.shortcuts.values().copied()
    }

    /// Whether a hop begins or ends on a cell, usable or not.
    #[inline]
    pub(crate) fn touch(&self, cell: Cell) -> bool {
        !self.is_empty() && (self.by_entry.contains_key(&cell) || self.by_exit.contains_key(&cell))
    }

    /// Whether a link, and not only a ledge, begins on a cell.
    pub(crate) fn leads_from(&self, cell: Cell) -> bool {
        self.by_entry.get(&cell).is_some_and(|hops| hops.iter().any(|hop| hop.link().is_some()))
    }

    /// The cells on which hops begin, in no set order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Cell> {
        self.by_entry.keys().copied()
    }

    /// The other end and the cost of each hop that begins or ends on a cell, usable or not.
    pub(crate) fn far_ends(&self, cell: Cell) -> impl Iterator<Item = (Cell, Cost)> {
        let exits = self.by_entry.get(&cell).into_iter().flatten().map(|hop| (hop.to, hop.cost));
        exits.chain(self.by_exit.get(&cell).into_iter().flatten().map(|hop| (hop.from, hop.cost)))
    }

    /// In no set order.
    pub(crate) fn usable<'a>(&'a self, ground: &'a Ground) -> impl Iterator<Item = Hop> + 'a {
        only_usable(self.by_entry.values().flatten(), ground)
    }

    pub(crate) fn leaving<'a>(&'a self, ground: &'a Ground, cell: Cell) -> impl Iterator<Item = Hop> + 'a {
        only_usable(self.by_entry.get(&cell).into_iter().flatten(), ground)
    }

    pub(crate) fn entering<'a>(&'a self, ground: &'a Ground, cell: Cell) -> impl Iterator<Item = Hop> + 'a {
        only_usable(self.by_exit.get(&cell).into_iter().flatten(), ground)
    }

    /// Of the links between two cells.
    pub(crate) fn cheapest(&self, ground: &Ground, from: Cell, to: Cell) -> Option<Hop> {
        self.leaving(ground, from).filter(|hop| hop.to == to && hop.link().is_some()).min_by_key(|hop| hop.cost)
    }

    /// The cheaper of a step and a link between two cells, if there is either.
    pub(crate) fn passage(&self, ground: &Ground, from: Cell, to: Cell) -> Option<(Cost, Passage)> {
        let dir = ground.lattice.heading(from, to);
        let is_step = ground.lattice.neighbour(from, dir) == Some(to) && ground.allows(from, dir);
        let step = is_step.then(|| (ground.step_cost(dir, to), Passage::Step));
        step.into_iter().chain(self.cheapest(ground, from, to).map(|hop| (hop.cost, Passage::Link))).min()
    }

    /// Whether a route that goes from one cell straight to another does so through a link.
    pub(crate) fn is_taken(&self, ground: &Ground, from: Cell, to: Cell) -> bool {
        !self.is_empty() && matches!(self.passage(ground, from, to), Some((_, Passage::Link)))
    }
}

fn only_usable<'a>(hops: impl Iterator<Item = &'a Hop>, ground: &Ground) -> impl Iterator<Item = Hop> {
    hops.filter_map(|&hop| match hop.kind {
        HopKind::Link(_) => {
            (ground.is_open(hop.from) && ground.is_open(hop.to) && !ground.hides_links(hop.from)).then_some(hop)
        }
        HopKind::Ledge(dir) => {
            ground.ledges(hop.from).has(dir).then(|| Hop { cost: ground.step_cost(dir, hop.to), ..hop })
        }
    })
}
