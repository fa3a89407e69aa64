//! Goals that move, and the agents that pursue them.
//!
//! Invariant: an agent pursues at most one target, and a target lasts only while it is pursued.

use super::{
    clock::Clock,
    slots::{Slot, SomeAgents, WalkerId},
    target::{Target, TargetId},
};
use crate::{PathQuery, Revision};
use glam::{UVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use std::time::Duration;

/// One that has waited so long for a place goes before those that are nearer.
const FAIR_WAIT: Duration = Duration::from_secs(10);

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

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Arrival {
    AtEndOfRoute,
    WhenInRange,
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

/// Which places round its target a pursuer takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Spacing {
    #[default]
    OwnSide,
    /// With its direction from the target in the plane, once its pack has shared those out.
    AllRound(Option<Vec2>),
}

/// How a pursuer closes on its target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Manner {
    /// From edge to edge. It stands in for the query's range.
    pub(crate) reach: Option<f32>,
    pub(crate) spacing: Spacing,
}

/// Round a target, those in the inner ring strike and those in the outer one wait.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Ring {
    Inner,
    Outer,
}

/// The point of the plane that a round body has claimed by its target, and is on its way to.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Post {
    pub(crate) point: Vec2,
    pub(crate) ring: Ring,
}

/// Why a pursuer keeps a station.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Duty {
    Escort,
    /// To stay in its band while the target moves.
    Band,
}

/// A place that moves with a target.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Station {
    /// With x to the right and y ahead.
    pub(crate) offset: Vec2,
    /// In the plane. Unless it is fixed, it turns to where the target goes.
    pub(crate) facing: Vec2,
    pub(crate) fixed_facing: Option<Vec2>,
    pub(crate) duty: Duty,
    /// Where that is now. It stands in for the target.
    pub(crate) place: Option<Target>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pursuer {
    pub(crate) manner: Manner,
    pub(crate) station: Option<Box<Station>>,

    pub(crate) post: Option<Post>,
    /// Whether its order ends only once it is found to be in range, and not with a route.
    pub(crate) arrival: Arrival,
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

impl Pursuer {
    /// What one with a station heads for, in place of its target.
    pub(crate) fn place(&self) -> Option<&Target> {
        self.station.as_ref()?.place.as_ref()
    }

    pub(crate) fn is_escort(&self) -> bool {
        self.station.as_ref().is_some_and(|station| station.duty == Duty::Escort)
    }

    /// Whether it wants a place of its own, and not just to be near.
    pub(crate) fn needs_own_place(&self) -> bool {
        self.intent == Intent::TakeTurns || self.query.is_demanding() || self.manner != Manner::default()
    }
}

/// A target with a body, as its pursuer sees it. Points are along the axes.
#[derive(Clone, Copy)]
pub(crate) struct Quarry {
    pub(crate) ending: Ending,
    pub(crate) reach: Option<f32>,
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
    trails: FxHashMap<TargetId, Trail>,
    targets: FxHashMap<TargetId, Target>,
    pursuers: SomeAgents<Pursuer>,
}

impl Targets {
    pub(crate) fn place(&mut self, id: TargetId, target: Target) {
        self.targets.insert(id, target);
    }

    pub(crate) fn remove(&mut self, id: TargetId) {
        self.targets.remove(&id);
    }

    pub(crate) fn pursue(
        &mut self,
        slot: Slot,
        target: TargetId,
        query: PathQuery,
        (ending, intent, manner): (Ending, Intent, Manner),
    ) {
        self.pursuers.insert(
            slot,
            Pursuer {
                manner,
                station: None,
                post: None,
                arrival: Arrival::AtEndOfRoute,
                target,
                query,
                ending,
                intent,
                aim: None,
                chase: Chase::Unaimed,
                ground: None,
                queued_at: None,
            },
        );
    }

    pub(crate) fn stop_pursuing(&mut self, slot: Slot) {
        self.pursuers.remove(slot);
    }

    pub(crate) fn pursuers(&self) -> impl Iterator<Item = Slot> {
        self.pursuers.iter().map(|(slot, _)| slot)
    }

    /// An agent's pursuit, and its target unless that is gone.
    pub(crate) fn pursuit_of(&mut self, slot: Slot) -> Option<(&mut Pursuer, Option<&Target>)> {
        let pursuer = self.pursuers.get_mut(slot)?;
        let target = self.targets.get(&pursuer.target);
        Some((pursuer, target))
    }

    pub(crate) fn pursuit(&self, slot: Slot) -> Option<(&Pursuer, &Target)> {
        let pursuer = self.pursuers.get(slot)?;
        Some((pursuer, self.targets.get(&pursuer.target)?))
    }

    /// Those that have claimed posts, with the points.
    pub(crate) fn posts(&self) -> impl Iterator<Item = (Slot, Vec2)> {
        self.pursuers.iter().filter_map(|(slot, pursuer)| Some((slot, pursuer.post?.point)))
    }

    /// Whether it is on its way to strike.
    pub(crate) fn has_inner_post(&self, slot: Slot) -> bool {
        self.pursuers.get(slot).and_then(|pursuer| pursuer.post).is_some_and(|post| post.ring == Ring::Inner)
    }

    pub(crate) fn waits_for_post(&self, slot: Slot) -> bool {
        self.pursuers.get(slot).is_some_and(|own| (own.arrival, own.chase) == (Arrival::WhenInRange, Chase::Queued))
    }

    pub(crate) fn has_stood_for(&self, id: TargetId, clock: &Clock, time: Duration) -> bool {
        self.trails.get(&id).is_none_or(|trail| clock.now() - trail.moved_at >= time)
    }

    /// Along the axes. Zero for a target that has no body.
    pub(crate) fn velocity_of(&self, id: TargetId) -> Vec2 {
        self.trails.get(&id).map_or(Vec2::ZERO, |trail| trail.velocity)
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
        let pursuer @ &Pursuer { target: id, ending, manner, .. } = self.pursuers.get(slot)?;
        let (middle, radius) = pursuer.place().or(self.targets.get(&id))?.body?;
        let &Trail { velocity, moved_at, .. } = self.trails.get(&id)?;
        Some(Quarry { ending, reach: manner.reach, middle, radius, velocity, moved_at })
    }

    /// The agent is as near to its target, where that is now, as it will get.
    pub(crate) fn note_caught_up(&mut self, slot: Slot) {
        if let Some((pursuer, target)) = self.pursuit_of(slot).filter(|(pursuer, _)| pursuer.chase != Chase::Queued) {
            pursuer.aim = pursuer.place().or(target).cloned();
            pursuer.chase = Chase::OnTarget;
        }
    }

    /// A follower has lost its place.
    pub(crate) fn note_displaced(&mut self, slot: Slot) {
        if let Some(pursuer) = self.pursuers.get_mut(slot).filter(|pursuer| pursuer.intent != Intent::Flee) {
            pursuer.chase = Chase::Unaimed;
        }
    }

    /// The walker that an agent catches or follows.
    pub(crate) fn leader_of(&self, slot: Slot) -> Option<WalkerId> {
        let pursuer = self.pursuers.get(slot).filter(|pursuer| pursuer.intent != Intent::Flee)?;
        self.targets.get(&pursuer.target)?.walker
    }

    /// The query and the threats of an agent that keeps away from them, and rests.
    pub(crate) fn wary(&self, slot: Slot) -> Option<(&PathQuery, &Target)> {
        let pursuer =
            self.pursuers.get(slot).filter(|own| (own.intent, own.chase) == (Intent::Flee, Chase::Resting))?;
        Some((&pursuer.query, self.targets.get(&pursuer.target)?))
    }

    /// What those that wait for a place are sorted by, before their distances: one that has waited too long goes first.
    pub(crate) fn overdue_since(&self, slot: Slot, clock: &Clock) -> Duration {
        let since = self.pursuers.get(slot).and_then(|pursuer| pursuer.queued_at);
        since.filter(|&since| clock.now() - since >= FAIR_WAIT).unwrap_or(Duration::MAX)
    }

    #[inline]
    pub(crate) fn has_pursuers(&self) -> bool {
        !self.pursuers.is_empty()
    }

    pub(crate) fn is_pursuing(&self, slot: Slot) -> bool {
        self.pursuers.get(slot).is_some()
    }

    pub(crate) fn is_following(&self, slot: Slot) -> bool {
        self.pursuers.get(slot).is_some_and(|pursuer| pursuer.ending == Ending::Never)
    }

    /// Notes that an agent has come to the end of its route, and returns whether its order goes on. `is_near` says
    /// whether it stands near enough to some cells, and `is_displaced` whether it has lost the place that it was given.
    pub(crate) fn goes_on(&mut self, slot: Slot, is_near: impl Fn(&[UVec2]) -> bool, is_displaced: bool) -> bool {
        let Some((pursuer, target)) = self.pursuit_of(slot) else { return false };
        let target = pursuer.place().or(target).cloned();
        if pursuer.arrival == Arrival::WhenInRange {
            pursuer.chase = Chase::Queued;
        }
        if is_displaced && (pursuer.intent, pursuer.chase) == (Intent::TakeTurns, Chase::OnTarget) {
            pursuer.chase = Chase::Queued;
        }
        if pursuer.chase == Chase::Outdated && target.as_ref().is_some_and(|target| is_near(target.cells())) {
            pursuer.aim = target;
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
        let pursued: FxHashSet<TargetId> = self.pursuers.iter().map(|(_, pursuer)| pursuer.target).collect();
        self.targets.retain(|id, _| pursued.contains(id));
    }

    pub(crate) fn rename(&mut self, mut rename: impl FnMut(TargetId) -> TargetId) {
        self.trails = std::mem::take(&mut self.trails).into_iter().map(|(id, trail)| (rename(id), trail)).collect();
        self.targets = std::mem::take(&mut self.targets).into_iter().map(|(id, target)| (rename(id), target)).collect();
        self.pursuers.values_mut().for_each(|pursuer| pursuer.target = rename(pursuer.target));
    }
}
