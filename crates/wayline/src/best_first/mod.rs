//! A* (Hart, Nilsson and Raphael, 1968), which searches in single steps and on graphs plug their parts into, and the
//! queues of all searches.

mod buckets;
mod heap;
mod line;
mod ring;
mod trace;

pub(crate) use buckets::Buckets;
pub(crate) use heap::{Heap, SortKey};
pub(crate) use line::{End, Line};
pub(crate) use ring::Ring;
pub(crate) use trace::Tracer;
pub use trace::{TraceAction, TraceStep};

use crate::{Work, space::Cost};
use std::ops::Add;

/// A cost that a search can add up and order.
pub(crate) trait Amount: Copy + Default + PartialOrd + Add<Output = Self> {
    /// A whole number that sorts as the amount does.
    fn key(self) -> u64;
    fn reported(self) -> f64;
}

impl Amount for Cost {
    #[inline]
    fn key(self) -> u64 {
        self.0
    }

    fn reported(self) -> f64 {
        self.steps()
    }
}

impl Amount for f64 {
    /// Holds because amounts are never negative.
    fn key(self) -> u64 {
        self.abs().to_bits()
    }

    fn reported(self) -> f64 {
        self
    }
}

/// What is searched. Nodes are numbers of the space's choosing.
pub(crate) trait Space {
    type Cost: Amount;

    fn is_goal(&mut self, node: u32) -> bool;
    fn estimate(&self, node: u32) -> Self::Cost;
    /// Visits each successor with the cost of getting there. The start is its own parent.
    fn expand(&mut self, node: u32, parent: u32, visit: impl FnMut(&Self, u32, Self::Cost)) -> Work;

    /// What a step costs beyond what [`Space::expand`] says, or `None` if it is barred after all. It is asked only
    /// about steps that could be the best way to their ends, so it is the place for what is slow to work out.
    #[inline(always)]
    fn toll(&self, _from: u32, _to: u32) -> Option<Self::Cost> {
        Some(Self::Cost::default())
    }
}

/// The best known way to a node.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Record<C> {
    pub(crate) g: C,
    pub(crate) parent: u32,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum State {
    #[default]
    Unseen,
    Open,
    Closed,
}

pub(crate) trait Records<C> {
    fn get(&mut self, node: u32) -> &mut Record<C>;
}

/// Decides which node is expanded next. It may hold stale entries; the loop skips those of closed nodes.
pub(crate) trait OpenList<C> {
    fn push(&mut self, node: u32, g: C, h: C);
    fn pop(&mut self) -> Option<u32>;
    /// Readies an empty list for entries that may be lower than any before. The lowest is pushed first.
    fn start_over(&mut self) {}
}

pub(crate) enum Stop {
    Found(u32),
    Exhausted,
    OutOfBudget,
}

/// A search, borrowed for one stretch of work. All that must outlast a pause is in its parts.
pub(crate) struct BestFirst<'a, S, R, O, T> {
    pub(crate) space: &'a mut S,
    pub(crate) records: &'a mut R,
    pub(crate) open: &'a mut O,
    pub(crate) tracer: &'a mut T,
    /// A cheaper way replaces the known one for nodes up to this state.
    pub(crate) improves: State,
}

impl<S: Space, R: Records<S::Cost>, O: OpenList<S::Cost>, T: Tracer> BestFirst<'_, S, R, O, T> {
    pub(crate) fn seed(&mut self, start: u32) {
        let record = Record { g: S::Cost::default(), parent: start, state: State::Open };
        let h = self.space.estimate(start);
        *self.records.get(start) = record;
        self.open.push(start, record.g, h);
        self.tracer.report(|| TraceStep::new(TraceAction::Added, start, record, h));
    }

    /// Sorts the open nodes by today's estimate. Closed nodes have their true costs under any consistent estimate, so
    /// this keeps a search exact when one takes the place of another.
    pub(crate) fn resort(&mut self) {
        let mut entries = Vec::new();
        while let Some(node) = self.open.pop() {
            let record = *self.records.get(node);
            if record.state == State::Open {
                entries.push((node, record.g, self.space.estimate(node)));
            }
        }
        entries.sort_unstable_by_key(|&(node, g, h)| ((g + h).key(), g.key(), node));
        entries.dedup_by_key(|&mut (node, ..)| node);
        self.open.start_over();
        for (node, g, h) in entries {
            self.open.push(node, g, h);
        }
    }

    /// Runs with no budget.
    pub(crate) fn finish(&mut self) -> Stop {
        self.run(&mut { Work::UNLIMITED }, &mut 0)
    }

    pub(crate) fn run(&mut self, budget: &mut Work, expanded: &mut u64) -> Stop {
        let Self { space, records, open, tracer, improves } = self;
        while !budget.is_spent() {
            let Some(node) = open.pop() else { return Stop::Exhausted };
            let record = records.get(node);
            if std::mem::replace(&mut record.state, State::Closed) == State::Closed {
                continue;
            }
            let here = *record;
            *expanded += 1;
            tracer.report(|| TraceStep::new(TraceAction::Closed, node, here, space.estimate(node)));
            if space.is_goal(node) {
                return Stop::Found(node);
            }
            budget.spend(space.expand(
                node,
                here.parent,
                #[inline(always)]
                |space, next, cost| {
                    let known = records.get(next);
                    let (state, known_g) = (known.state, known.g);
                    let is_best = |&g: &S::Cost| state == State::Unseen || (g < known_g && state <= *improves);
                    let with_toll = |g| Some(g + space.toll(node, next)?).filter(is_best);
                    if let Some(g) = Some(here.g + cost).filter(is_best).and_then(with_toll) {
                        *known = Record { g, parent: node, state: State::Open };
                        let h = space.estimate(next);
                        open.push(next, g, h);
                        let action = if state == State::Open { TraceAction::Replaced } else { TraceAction::Added };
                        tracer.report(|| TraceStep::new(action, next, *known, h));
                    }
                },
            ));
        }
        Stop::OutOfBudget
    }
}
