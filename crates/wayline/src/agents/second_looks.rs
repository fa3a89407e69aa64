//! The agents that are to search again for a better way, when there is time.
//!
//! Invariant: an agent is listed at most once.

use super::slots::WalkerId;
use crate::{Route, space::Cost};
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

/// How far an agent believes that a way which has opened will stay so.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Trust {
    /// It has taken a shortcut of this cost, which it first saw at this time.
    Trying { since: Duration, cost: Cost },
    /// That closed before it got there. It takes the next only after it has been open for `probation`.
    Disappointed { probation: Duration },
    /// The next has been open since this time.
    Watching { probation: Duration, since: Duration, route: Route },
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SecondLooks {
    /// By the time from which each may search.
    queue: BTreeSet<(Duration, WalkerId)>,
    listed: BTreeMap<WalkerId, Duration>,
    /// Members of marches that have found a much better way, which the whole march should take.
    pub(crate) for_marches: Vec<WalkerId>,
}

impl SecondLooks {
    /// One that is listed keeps the earlier of its two times.
    pub(crate) fn book(&mut self, walker: WalkerId, from: Duration) {
        let time = self.listed.entry(walker).or_insert(from);
        self.queue.remove(&(*time, walker));
        *time = from.min(*time);
        self.queue.insert((*time, walker));
    }

    pub(crate) fn take_due(&mut self, now: Duration) -> Option<WalkerId> {
        self.queue.first().filter(|&&(from, _)| from <= now)?;
        let (_, walker) = self.queue.pop_first()?;
        self.listed.remove(&walker);
        Some(walker)
    }
}
