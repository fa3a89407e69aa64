use crate::{
    best_first::Ring,
    search::pages::CellPages,
    space::{Cost, Dir},
    tables::{Place, Subgoals},
};

/// The open list sorts to within about a third of a step. Any finer, and sorting costs more than expanding twice.
pub(super) const BUCKET_BITS: u32 = 7;

/// How a search got to a cell from its parent.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Via {
    /// It began there.
    #[default]
    Nothing,
    /// With the direction of its last step.
    Jump(Dir),
    Link,
}

/// Whether an estimate has had the landmarks' help.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Estimate {
    Rough,
    Refined,
}

#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Visit {
    pub(super) g: Cost,
    pub(super) parent: Place,
    pub(super) via: Via,
    pub(super) is_waiting: bool,
}

/// The best known way to each subgoal, and those that are yet to be expanded.
///
/// Invariant: a subgoal waits again whenever a cheaper way to it is found, so estimates need only never be too high.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Frontier {
    visits: CellPages<Visit>,
    open: Ring<(Place, Estimate)>,
}

impl Frontier {
    pub(super) fn reset(&mut self, subgoals: &Subgoals) {
        self.visits.reset(subgoals.frame().size);
        self.open.reset(BUCKET_BITS);
    }

    #[inline(always)]
    pub(super) fn visit(&self, place: Place) -> Option<&Visit> {
        self.visits.get(place.0)
    }

    /// Notes a way if it is the cheapest yet, and then returns whether it is also the first.
    #[inline(always)]
    pub(super) fn improve(&mut self, place: Place, g: Cost, parent: Place, via: Via) -> Option<bool> {
        let (visit, is_new) = self.visits.entry(place.0);
        (is_new || g < visit.g).then(|| {
            *visit = Visit { g, parent, via, is_waiting: true };
            is_new
        })
    }

    #[inline(always)]
    pub(super) fn queue(&mut self, place: Place, f: Cost, estimate: Estimate) {
        self.open.push(f.0, (place, estimate));
    }

    /// Puts back a subgoal whose estimate has risen.
    #[inline(always)]
    pub(super) fn queue_again(&mut self, place: Place, f: Cost) {
        self.visits.entry(place.0).0.is_waiting = true;
        self.queue(place, f, Estimate::Refined);
    }

    /// One of the most promising subgoals, with its f. `None` only if no f is below `limit`.
    #[inline(always)]
    pub(super) fn next(&mut self, limit: Cost) -> Option<(Cost, Place, Estimate, Visit)> {
        loop {
            let (f, (place, estimate)) = self.open.pop(limit.0)?;
            let (visit, _) = self.visits.entry(place.0);
            if f < limit.0 && std::mem::take(&mut visit.is_waiting) {
                return Some((Cost(f), place, estimate, *visit));
            }
        }
    }
}
