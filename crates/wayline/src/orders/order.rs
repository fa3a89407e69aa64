//! What a caller can ask for.

use super::formation::Formation;
use crate::{
    PathError, PathQuery, Route,
    agents::{Agent, Ending, Intent, Manner, Spacing, TargetId, WalkerId},
    limits::MAX_REACH,
};
use glam::{UVec2, Vec2};

/// What walkers are told to do. Routes begin where the walker is, whatever the query's start, are for the walker's
/// own profile, and lead out of a wall if need be. An order that repeats a walker's last one costs it no time.
///
/// ```
/// # use wayline::{*, crowd::*};
/// let beside = PathQuery::from_cell((0, 0)).within(1.0);
/// let escort = Order::follow(TargetId(7), beside);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Order {
    pub(super) query: PathQuery,
    pub(super) kind: Kind,
    pub(super) point: Option<Vec2>,
    /// With its facing, along the axes.
    pub(super) formation: Option<Box<(Formation, Option<Vec2>)>>,
    pub(super) points: Option<f64>,
    pub(super) manner: Option<Box<Manner>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Kind {
    Go,
    GoAlong(Box<Route>),
    Pursue(TargetId, Ending, Intent),
    Wander,
    Step,
    Swap(WalkerId),
}

impl Order {
    /// To the query's goal.
    pub fn go(query: PathQuery) -> Self {
        Self::new(query, Kind::Go)
    }

    /// Along a route that was found earlier. A walker that is on it, or within three steps, takes what is left of it.
    /// If it is farther off or an edit has blocked that, it searches for its own route to the same end.
    pub fn along(route: Route) -> Self {
        Self::new(PathQuery::new(route.start(), route.end()), Kind::GoAlong(Box::new(route)))
    }

    /// To a target, wherever it goes. The target stands in for the query's goal. The order fails as `TargetLost` on a
    /// tick on which the crowd has no such [target](crate::crowd::Crowd::place_target).
    pub fn catch(target: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(target, Ending::OnArrival, Intent::Approach))
    }

    /// As [`Order::catch`], but it never arrives: the walker waits by the target, and sets off when that moves.
    pub fn follow(target: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(target, Ending::Never, Intent::Approach))
    }

    /// Away from a target's cells, until the query's [`at_least`](PathQuery::at_least) and
    /// [`out_of_sight`](PathQuery::out_of_sight) are met. The way keeps off the threats and out of dead ends, where
    /// there is a choice, and is found again as they move. With `or_nearest`, a walker that is cornered gets as far as
    /// it can.
    pub fn flee(threats: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(threats, Ending::OnArrival, Intent::Flee))
    }

    /// As [`Order::flee`], but it never arrives: the walker rests while it is safe, and runs when a threat comes near.
    pub fn keep_away(threats: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(threats, Ending::Never, Intent::Flee))
    }

    /// To stroll and rest by turns, within so many cells of a home, up to [`MAX_FLIGHT`](crate::limits::MAX_FLIGHT). It
    /// never arrives, and its strolls give no notices of routes. A walker that is farther off walks home first.
    pub fn wander(home: impl Into<UVec2>, radius: f32) -> Self {
        Self::new(PathQuery::new(UVec2::ZERO, home).within(radius), Kind::Wander)
    }

    /// One step, to this neighbouring cell and by no other way. It fails as `GoalBlocked` if there is no such step, and
    /// as `Blocked` if a solid walker rests there.
    pub fn step(to: impl Into<UVec2>) -> Self {
        Self::new(PathQuery::new(UVec2::ZERO, to), Kind::Step)
    }

    /// To change places with a neighbour. The two pass through each other, so they need no room. It fails as `Blocked`
    /// unless both are solid, one cell wide and a step apart, and the other is idle and can move. The other gets no
    /// notice.
    pub fn swap_with(other: WalkerId) -> Self {
        Self::new(PathQuery::from_cell(UVec2::ZERO), Kind::Swap(other))
    }

    /// Has a solid walker that catches or follows a target take a place of its own in range. While none is free, it
    /// waits nearby.
    pub fn taking_turns(mut self) -> Self {
        if let Kind::Pursue(_, _, intent @ Intent::Approach) = &mut self.kind {
            *intent = Intent::TakeTurns;
        }
        self
    }

    /// Has a walker that catches or follows a target stop with its edge so many cells from the target's, and no wall
    /// between. It stands in for the query's range. A walker on cells measures from its cells to the target's, so any
    /// reach below 1 takes in those that touch.
    pub fn within_reach(mut self, reach: f32) -> Self {
        self.manner.get_or_insert_default().reach = Some(reach);
        self
    }

    /// Has all walkers with this order spread evenly round the target that they catch or follow.
    pub fn surrounding(mut self) -> Self {
        self.manner.get_or_insert_default().spacing = Spacing::AllRound(None);
        self
    }

    pub(super) fn pursues(&self, target: TargetId) -> bool {
        matches!(self.kind, Kind::Pursue(own, ..) if own == target)
    }

    pub(super) fn is_escort(&self) -> bool {
        self.formation.is_some() && matches!(self.kind, Kind::Pursue(_, Ending::Never, Intent::Approach))
    }

    /// Has a group that goes to one cell stand in a formation round it. `facing` is along the axes, and by default from
    /// where the group is to the goal. With [`Order::follow`] it is an escort: it holds the formation round the target,
    /// and by default faces the way that that goes.
    pub fn in_formation(self, formation: Formation, facing: Option<Vec2>) -> Self {
        Self { formation: Some(Box::new((formation, facing))), ..self }
    }

    /// Has a walker go no farther than this cost, in steps over open ground. If the goal is farther, it arrives `Short`
    /// on the last free cell that it can pay for.
    pub fn spending_at_most(self, points: f64) -> Self {
        Self { points: Some(points), ..self }
    }

    /// Whether it asks the same of an agent as another does. One that rests on centres has no use for a point.
    pub(super) fn repeats(&self, other: &Self, agent: &Agent) -> bool {
        let heeds_point = agent.stops_anywhere() || self.formation.is_some();
        (&self.query, &self.kind, &self.formation, self.points, &self.manner)
            == (&other.query, &other.kind, &other.formation, other.points, &other.manner)
            && (self.point == other.point || !heeds_point)
    }

    pub(super) fn check(&self) -> Result<(), PathError> {
        if self.points.is_some_and(|points| !(0.0..=f64::INFINITY).contains(&points)) {
            return Err(PathError::InvalidRange);
        }
        if let Some(manner) = &self.manner {
            if !matches!(self.kind, Kind::Pursue(_, _, Intent::Approach | Intent::TakeTurns)) || self.is_escort() {
                return Err(PathError::NeedsTarget);
            }
            if !manner.reach.is_none_or(|reach| (0.0..=MAX_REACH).contains(&reach) && self.query.least_range() <= reach)
            {
                return Err(PathError::InvalidRange);
            }
        }
        self.formation.as_deref().map_or(Ok(()), |(formation, facing)| formation.check(*facing))
    }

    /// Has a walker that moves freely stop on this point of the goal's cell, along the axes, or as near to it as walls
    /// allow. It means nothing on cells, in a group of several that has no formation, or with a range.
    pub fn ending_at(self, point: Vec2) -> Self {
        Self { point: point.is_finite().then_some(point), ..self }
    }

    /// The start must not tell an order from its repeat.
    fn new(mut query: PathQuery, kind: Kind) -> Self {
        query.start = UVec2::ZERO;
        Self { query, kind, point: None, formation: None, points: None, manner: None }
    }
}
