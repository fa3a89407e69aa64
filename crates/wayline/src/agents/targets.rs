//! Goals that move, and the agents that pursue them.
//!
//! Invariant: an agent pursues at most one target, and a target lasts only while it is pursued.

use super::{
    clock::Clock,
    slots::{Slot, WalkerId},
};
use crate::{PathQuery, Revision, limits::MAX_RADIUS, space::Lattice};
use glam::{IVec2, UVec2, Vec2};
use std::{collections::BTreeMap, sync::Arc, time::Duration};

/// The caller's own name for a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TargetId(pub u64);

/// Where something is that walkers catch or follow.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Target {
    cells: Arc<[UVec2]>,
    /// Its middle and its radius.
    body: Option<(Vec2, f32)>,
    walker: Option<WalkerId>,
}

impl Target {
    /// Something that covers these cells.
    pub fn new(cells: impl IntoIterator<Item = UVec2>) -> Self {
        Self { cells: cells.into_iter().collect(), body: None, walker: None }
    }

    /// Says where exactly it is, along the axes, and how wide. Walkers that move freely then measure their range from
    /// that point. Values that are not finite are ignored.
    #[must_use]
    pub fn with_body(self, middle: Vec2, radius: f32) -> Self {
        Self { body: (middle.is_finite() && radius.is_finite()).then_some((middle, radius.max(0.0))), ..self }
    }

    /// Says that it is this walker of the crowd. Teammates that catch or follow it then make way for it, and never push
    /// it.
    #[must_use]
    pub fn with_walker(self, walker: WalkerId) -> Self {
        Self { walker: Some(walker), ..self }
    }

    pub(crate) fn covers_same_cells(&self, other: &Self) -> bool {
        self.cells == other.cells
    }

    /// How far its middle is from another's, along the axes.
    pub(crate) fn shift_from(&self, other: &Self) -> f32 {
        self.body.zip(other.body).map_or(0.0, |(own, theirs)| own.0.distance(theirs.0))
    }

    /// Its cells, and those whose centres are under its body.
    pub(crate) fn cells_covered(&self, lattice: &Lattice) -> Vec<UVec2> {
        let under = self.body.into_iter().flat_map(|(middle, radius)| {
            let (own, reach) = (lattice.tiling.nearest_axes(middle), radius.min(MAX_RADIUS) as i32 + 1);
            let square =
                (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| own.saturating_add(IVec2::new(x, y))));
            square.filter(move |axes| lattice.tiling.span(axes.as_vec2() - middle) <= radius)
        });
        let under = under.filter_map(|axes| lattice.cell_at_axes(axes)).map(|cell| cell.xy());
        self.cells.iter().copied().chain(under.filter(|cell| !self.cells.contains(cell))).collect()
    }

    /// The cells that it covers.
    pub fn cells(&self) -> &[UVec2] {
        &self.cells
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Ending {
    OnArrival,
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Chase {
    /// It needs a route to wherever the target is now.
    Unaimed,
    OnTarget,
    /// The target has moved since it was aimed at, but not far.
    Outdated,
    /// A follower has caught up, or come as near as it can.
    Resting,
    /// It waits for a place at its target, or is on its way to wait.
    Queued,
}

/// What a pursuer wants of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Intent {
    Approach,
    /// A place of its own, however long it must wait for one.
    TakeTurns,
    Flee,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pursuer {
    pub(crate) target: TargetId,
    /// The target stands in for its goal.
    pub(crate) query: PathQuery,
    pub(crate) ending: Ending,
    pub(crate) intent: Intent,
    /// The target when the agent was last sent there.
    pub(crate) aim: Option<Target>,
    pub(crate) chase: Chase,
    /// The ground at that time.
    pub(crate) ground: Option<Revision>,
    /// When it first had to wait for a place at the target, unless it has had one since.
    pub(crate) queued_at: Option<Duration>,
}

/// A target with a body, as its pursuer sees it. Points are along the axes.
#[derive(Clone, Copy)]
pub(crate) struct Quarry {
    pub(crate) ending: Ending,
    pub(crate) middle: Vec2,
    pub(crate) radius: f32,
    pub(crate) velocity: Vec2,
    pub(crate) moved_at: Duration,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Trail {
    middle: Vec2,
    velocity: Vec2,
    moved_at: Duration,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Targets {
    trails: BTreeMap<TargetId, Trail>,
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

    pub(crate) fn pursue(&mut self, slot: Slot, target: TargetId, query: PathQuery, ending: Ending, intent: Intent) {
        self.pursuers.insert(
            slot,
            Pursuer { target, query, ending, intent, aim: None, chase: Chase::Unaimed, ground: None, queued_at: None },
        );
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

    /// Takes the targets' velocities from how they have moved since the last tick.
    pub(super) fn note_motion(&mut self, clock: &Clock) {
        let trail_of = |(&id, target): (&TargetId, &Target)| {
            let (middle, _) = target.body?;
            let last = self.trails.get(&id).copied().unwrap_or(Trail {
                middle,
                velocity: Vec2::ZERO,
                moved_at: Duration::ZERO,
            });
            let velocity = Some((middle - last.middle) / clock.delta() as f32).filter(|velocity| velocity.is_finite());
            let moved_at = if middle == last.middle { last.moved_at } else { clock.now() };
            Some((id, Trail { middle, velocity: velocity.unwrap_or_default(), moved_at }))
        };
        self.trails = self.targets.iter().filter_map(trail_of).collect();
    }

    pub(crate) fn quarry_of(&self, slot: Slot) -> Option<Quarry> {
        let &Pursuer { target: id, ending, .. } = self.pursuers.get(&slot)?;
        let (middle, radius) = self.targets.get(&id)?.body?;
        let &Trail { velocity, moved_at, .. } = self.trails.get(&id)?;
        Some(Quarry { ending, middle, radius, velocity, moved_at })
    }

    /// The agent is as near to its target, where that is now, as it will get.
    pub(crate) fn note_caught_up(&mut self, slot: Slot) {
        if let Some((pursuer, target)) = self.pursuit_of(slot).filter(|(pursuer, _)| pursuer.chase != Chase::Queued) {
            pursuer.aim = target.cloned();
            pursuer.chase = Chase::OnTarget;
        }
    }

    /// A follower has lost its place.
    pub(crate) fn note_displaced(&mut self, slot: Slot) {
        if let Some(pursuer) = self.pursuers.get_mut(&slot).filter(|pursuer| pursuer.intent != Intent::Flee) {
            pursuer.chase = Chase::Unaimed;
        }
    }

    /// The walker that an agent catches or follows.
    pub(crate) fn leader_of(&self, slot: Slot) -> Option<WalkerId> {
        let pursuer = self.pursuers.get(&slot).filter(|pursuer| pursuer.intent != Intent::Flee)?;
        self.targets.get(&pursuer.target)?.walker
    }

    /// The query and the threats of an agent that keeps away from them, and rests.
    pub(crate) fn wary(&self, slot: Slot) -> Option<(&PathQuery, &Target)> {
        let pursuer =
            self.pursuers.get(&slot).filter(|own| (own.intent, own.chase) == (Intent::Flee, Chase::Resting))?;
        Some((&pursuer.query, self.targets.get(&pursuer.target)?))
    }

    pub(crate) fn queued_at(&self, slot: Slot) -> Option<Duration> {
        self.pursuers.get(&slot)?.queued_at
    }

    #[inline]
    pub(crate) fn has_pursuers(&self) -> bool {
        !self.pursuers.is_empty()
    }

    pub(crate) fn is_pursuing(&self, slot: Slot) -> bool {
        self.pursuers.contains_key(&slot)
    }

    pub(crate) fn is_following(&self, slot: Slot) -> bool {
        self.pursuers.get(&slot).is_some_and(|pursuer| pursuer.ending == Ending::Never)
    }

    /// Notes that an agent has come to the end of its route, and returns whether its order goes on. `is_near` says
    /// whether it stands near enough to some cells, and `is_displaced` whether it has lost the place that it was given.
    pub(crate) fn goes_on(&mut self, slot: Slot, is_near: impl Fn(&[UVec2]) -> bool, is_displaced: bool) -> bool {
        let Some((pursuer, target)) = self.pursuit_of(slot) else { return false };
        if is_displaced && (pursuer.intent, pursuer.chase) == (Intent::TakeTurns, Chase::OnTarget) {
            pursuer.chase = Chase::Queued;
        }
        if pursuer.chase == Chase::Outdated && target.is_some_and(|target| is_near(target.cells())) {
            pursuer.aim = target.cloned();
            pursuer.chase = Chase::OnTarget;
        }
        match (pursuer.chase, pursuer.ending) {
            (Chase::Queued, _) => {}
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

    pub(crate) fn rename(&mut self, mut rename: impl FnMut(TargetId) -> TargetId) {
        self.trails = std::mem::take(&mut self.trails).into_iter().map(|(id, trail)| (rename(id), trail)).collect();
        self.targets = std::mem::take(&mut self.targets).into_iter().map(|(id, target)| (rename(id), target)).collect();
        self.pursuers.values_mut().for_each(|pursuer| pursuer.target = rename(pursuer.target));
    }
}
