//! What a caller can ask for.

use super::formation::Formation;
use crate::{
    PathError, PathQuery, Route,
    agents::{Agent, Ending, Intent, Manner, Spacing, TargetId, WalkerId},
    limits::MAX_REACH,
};
use glam::{UVec2, Vec2};

/// What agents are told to do.
///
/// An order's route begins where the agent is, whatever the query's start. It uses the agent's own profile, and leads
/// out of a wall if need be. Repeating an agent's last order does not delay the agent.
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

    /// Follows a route that was found earlier. An agent that is on the route, or within three steps of it, walks the
    /// rest of it. If the agent is farther away, or an edit has blocked the rest, the agent searches for its own route
    /// to the same end.
    pub fn along(route: Route) -> Self {
        Self::new(PathQuery::new(route.start(), route.end()), Kind::GoAlong(Box::new(route)))
    }

    /// Goes to `target`, even as the target moves. The target replaces the goal of `query`, whose other options still
    /// apply. The order fails as `TargetLost` on a tick on which the crowd has no such
    /// [target](crate::crowd::Crowd::place_target).
    pub fn catch(target: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(target, Ending::OnArrival, Intent::Approach))
    }

    /// Like [`Order::catch`], but the order never arrives: the agent waits near `target`, and walks again when the
    /// target moves.
    pub fn follow(target: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(target, Ending::Never, Intent::Approach))
    }

    /// Runs from the cells of the target `threats`, until the query's [`at_least`](PathQuery::at_least) and
    /// [`out_of_sight`](PathQuery::out_of_sight) are met.
    ///
    /// The agent avoids the threats and dead ends where it has a choice, and plans again as the threats move. With
    /// `or_nearest`, an agent that is cornered gets as far away as it can.
    pub fn flee(threats: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(threats, Ending::OnArrival, Intent::Flee))
    }

    /// Like [`Order::flee`], but it never arrives: the agent rests while it is safe, and runs when a threat comes near.
    pub fn keep_away(threats: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(threats, Ending::Never, Intent::Flee))
    }

    /// Strolls and rests in turn, within `radius` cells of `home`. `radius` can be up to
    /// [`MAX_FLIGHT`](crate::limits::MAX_FLIGHT). An agent that is farther away walks home first. The order never
    /// arrives, and its strolls give no `Notice::Routed`.
    pub fn wander(home: impl Into<UVec2>, radius: f32) -> Self {
        Self::new(PathQuery::new(UVec2::ZERO, home).within(radius), Kind::Wander)
    }

    /// Takes one step to the neighbouring cell `to`, and never goes round. The order fails as `GoalBlocked` if the map
    /// does not allow that step, and as `Blocked` if a solid agent rests on the cell.
    pub fn step(to: impl Into<UVec2>) -> Self {
        Self::new(PathQuery::new(UVec2::ZERO, to), Kind::Step)
    }

    /// Changes places with the neighbouring agent `other`. The two pass through each other, so they need no room. The
    /// order fails as `Blocked` unless both are solid, one cell wide and one step apart, and `other` is idle and can
    /// move. `other` gets no notice.
    pub fn swap_with(other: WalkerId) -> Self {
        Self::new(PathQuery::from_cell(UVec2::ZERO), Kind::Swap(other))
    }

    /// Gives a solid agent that catches or follows a target a place of its own in range, such as an attack slot. While
    /// no place is free, the agent waits nearby.
    pub fn taking_turns(mut self) -> Self {
        if let Kind::Pursue(_, _, intent @ Intent::Approach) = &mut self.kind {
            *intent = Intent::TakeTurns;
        }
        self
    }

    /// Makes an agent that catches or follows a target stop when the gap from its edge to the target's edge is at most
    /// `reach` cells, with no wall between them. It replaces the query's range.
    ///
    /// An agent without `Steering` measures from its cells to the target's cells, so with any `reach` below 1 it stops
    /// where their cells touch.
    pub fn within_reach(mut self, reach: f32) -> Self {
        self.manner.get_or_insert_default().reach = Some(reach);
        self
    }

    /// Makes all agents with this order spread evenly round the target that they catch or follow.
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

    /// Makes a group that goes to one cell stand in `formation` round that cell. `facing` is a direction along the
    /// tiling's axes. By default it points from where the group is to the goal.
    ///
    /// With [`Order::follow`], the group is an escort: it keeps the formation round the target, and by default faces
    /// the direction in which the target moves.
    pub fn in_formation(self, formation: Formation, facing: Option<Vec2>) -> Self {
        Self { formation: Some(Box::new((formation, facing))), ..self }
    }

    /// Spends at most `points` movement points, where a step over open ground costs 1. If the goal costs more, the
    /// agent arrives with `Reach::Short` on the last free cell that it can pay for.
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

    /// Makes an agent that moves freely stop on `point`, or as near to it as walls allow. `point` is along the tiling's
    /// axes, inside the goal's cell.
    ///
    /// It has no effect on an agent without `Steering`, on a group of several agents that has no formation, or on a
    /// query with a range.
    pub fn ending_at(self, point: Vec2) -> Self {
        Self { point: point.is_finite().then_some(point), ..self }
    }

    /// The start must not tell an order from its repeat.
    fn new(mut query: PathQuery, kind: Kind) -> Self {
        query.start = UVec2::ZERO;
        Self { query, kind, point: None, formation: None, points: None, manner: None }
    }
}
