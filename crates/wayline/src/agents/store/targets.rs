//! Goals that move, and the agents that pursue them.
//!
//! Invariant: an agent pursues at most one target, and a target lasts only while it is pursued.

use super::slots::Slot;
use crate::PathQuery;
use glam::UVec2;
use std::{collections::BTreeMap, sync::Arc};

/// The caller's own name for a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TargetId(pub u64);

/// Where something is that walkers catch or follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    cells: Arc<[UVec2]>,
}

impl Target {
    /// Something that covers these cells.
    pub fn new(cells: impl IntoIterator<Item = UVec2>) -> Self {
        Self { cells: cells.into_iter().collect() }
    }

    pub(crate) fn cells(&self) -> &[UVec2] {
        &self.cells
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    OnArrival,
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chase {
    /// It needs a route to wherever the target is now.
    Unaimed,
    OnTarget,
    /// The target has moved since it was aimed at, but not far.
    Outdated,
    /// A follower has caught up, or come as near as it can.
    Resting,
}

pub(crate) struct Pursuer {
    pub(crate) target: TargetId,
    /// The target stands in for its goal.
    pub(crate) query: PathQuery,
    pub(crate) ending: Ending,
    /// The target when the agent was last sent there.
    pub(crate) aim: Option<Target>,
    pub(crate) chase: Chase,
}

#[derive(Default)]
pub(crate) struct Targets {
    targets: BTreeMap<TargetId, Target>,
    pursuers: BTreeMap<Slot, Pursuer>,
}

impl Targets {
    pub(crate) fn place(&mut self, id: TargetId, target: Target) {
        self.targets.insert(id, target);
    }

    pub(crate) fn remove(&mut self, id: TargetId) {
        self.targets.remove(&id);
    }

    pub(crate) fn pursue(&mut self, slot: Slot, target: TargetId, query: PathQuery, ending: Ending) {
        self.pursuers.insert(slot, Pursuer { target, query, ending, aim: None, chase: Chase::Unaimed });
    }

    pub(crate) fn stop_pursuing(&mut self, slot: Slot) {
        self.pursuers.remove(&slot);
    }

    pub(crate) fn pursuers(&self) -> impl Iterator<Item = Slot> {
        self.pursuers.keys().copied()
    }

    /// An agent's pursuit, and its target unless that is gone.
    pub(crate) fn pursuit_of(&mut self, slot: Slot) -> Option<(&mut Pursuer, Option<&Target>)> {
        let pursuer = self.pursuers.get_mut(&slot)?;
        let target = self.targets.get(&pursuer.target);
        Some((pursuer, target))
    }

    pub(crate) fn is_pursuing(&self, slot: Slot) -> bool {
        self.pursuers.contains_key(&slot)
    }

    /// Notes that an agent has come to the end of its route, and returns whether its order goes on. `is_near` says
    /// whether it stands near enough to some cells.
    pub(crate) fn goes_on(&mut self, slot: Slot, is_near: impl Fn(&[UVec2]) -> bool) -> bool {
        let Some((pursuer, target)) = self.pursuit_of(slot) else { return false };
        if pursuer.chase == Chase::Outdated && target.is_some_and(|target| is_near(target.cells())) {
            pursuer.aim = target.cloned();
            pursuer.chase = Chase::OnTarget;
        }
        match (pursuer.chase, pursuer.ending) {
            (Chase::Outdated | Chase::Unaimed, _) => pursuer.chase = Chase::Unaimed,
            (_, Ending::Never) => pursuer.chase = Chase::Resting,
            (_, Ending::OnArrival) => self.stop_pursuing(slot),
        }
        self.is_pursuing(slot)
    }

    pub(crate) fn forget_unpursued(&mut self) {
        let mut pursued: Vec<TargetId> = self.pursuers.values().map(|pursuer| pursuer.target).collect();
        pursued.sort_unstable();
        self.targets.retain(|id, _| pursued.binary_search(id).is_ok());
    }
}
