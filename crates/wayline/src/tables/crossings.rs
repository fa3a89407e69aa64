//! Which regions the links lead between.

use super::{Region, Regions};
use crate::{
    Work,
    space::{Ground, Links},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Valid until a link or a region changes.
#[derive(Clone, Default)]
pub(crate) struct Crossings {
    /// Sorted.
    pairs: Vec<(Region, Region)>,
}

impl Crossings {
    pub(crate) fn new(ground: &Ground, regions: &Regions, links: &Links) -> Self {
        let ends = links.usable(ground).filter_map(|hop| regions.of(ground, hop.from).zip(regions.of(ground, hop.to)));
        let mut pairs: Vec<_> = ends.filter(|(from, to)| from != to).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self { pairs }
    }

    /// The other regions that links lead to from `start`, by the fewest links first.
    pub(crate) fn beyond<'a>(&'a self, start: Region, budget: &'a mut Work) -> impl Iterator<Item = Region> + 'a {
        let mut waiting = VecDeque::new();
        let mut seen = FxHashSet::from_iter([start]);
        std::iter::successors(Some(start), move |&from| {
            let first = self.pairs.partition_point(|pair| pair.0 < from);
            for &(_, to) in self.pairs[first..].iter().take_while(|pair| pair.0 == from) {
                budget.spend(Work(1));
                waiting.extend(seen.insert(to).then_some(to));
            }
            waiting.pop_front()
        })
        .skip(1)
    }

    /// Gives one name to all regions that links join, whichever way they lead.
    pub(super) fn networks(&self) -> impl FnMut(Region) -> Region {
        let mut parents = FxHashMap::default();
        for &(from, to) in &self.pairs {
            Region::unite(&mut parents, from, to);
        }
        move |region| region.root(&mut parents)
    }
}
