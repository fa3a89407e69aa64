//! Finds the nearest free cell for one newcomer after another, without flooding the same crowd for each.
//!
//! A search walks down *distance labels* and raises those that turn out too low, as in the shortest augmenting path
//! method for flows (Ahuja and Orlin, 1991). Invariant: no label is above its cell's steps to a free cell. So cells may
//! be taken between searches, but none may come free.

use super::{Cell, CellMap, Dirs, Lattice, Spread};
use crate::Work;

/// The label of a cell from which no free one can be reached.
const NONE_IN_REACH: u32 = u32::MAX;
/// Labels rise slowly where there is much to learn. After so many raises for each labelled cell, a flood takes over.
const RAISES_A_CELL: usize = 4;

#[derive(Default)]
pub(crate) struct Vacancies {
    /// Zero where there is none.
    labels: CellMap<u32>,
}

impl Vacancies {
    /// The cells from the nearest free one back to `origin`.
    pub(crate) fn way_back(
        &mut self,
        lattice: &Lattice,
        origin: Cell,
        exits: impl Fn(Cell) -> Dirs,
        is_free: impl Fn(Cell) -> bool,
        budget: &mut Work,
    ) -> Option<Vec<Cell>> {
        let (mut way, mut raises) = (vec![origin], 0);
        while raises <= RAISES_A_CELL * self.labels.len() {
            budget.spend(Work(1));
            let at = way[way.len() - 1];
            let label = self.label(at);
            if label == NONE_IN_REACH {
                return None;
            }
            if label == 0 && is_free(at) {
                way.reverse();
                return Some(way);
            }
            let mut least = NONE_IN_REACH;
            let mut neighbours = exits(at).filter_map(|dir| lattice.neighbour(at, dir));
            let downhill = neighbours.find(|&next| {
                least = least.min(self.label(next));
                least < label
            });
            if let Some(next) = downhill {
                way.push(next);
                continue;
            }
            self.labels.insert(at, least.saturating_add(1));
            way.truncate((way.len() - 1).max(1));
            raises += 1;
        }
        self.flood(lattice, origin, exits, is_free, budget)
    }

    fn label(&self, cell: Cell) -> u32 {
        self.labels.get(&cell).copied().unwrap_or(0)
    }

    fn flood(
        &mut self,
        lattice: &Lattice,
        origin: Cell,
        exits: impl Fn(Cell) -> Dirs,
        is_free: impl Fn(Cell) -> bool,
        budget: &mut Work,
    ) -> Option<Vec<Cell>> {
        let (mut spread, mut taken) = (Spread::new(origin), Vec::new());
        let found = std::iter::from_fn(|| spread.next(lattice, &exits)).find(|&(cell, steps)| {
            taken.push((cell, steps));
            is_free(cell)
        });
        budget.spend(Work(2 * taken.len() as u64));
        for (cell, steps) in taken {
            let label = self.labels.entry(cell).or_default();
            *label = found.map_or(NONE_IN_REACH, |(_, nearest)| (nearest - steps).max(*label));
        }
        found.map(|(cell, _)| spread.way_back(cell).collect())
    }
}
