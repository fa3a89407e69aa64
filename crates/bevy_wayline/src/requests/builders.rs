//! Adds options to a request. Any of them combine.

use super::{
    options::RequestOption,
    request::{Goal, PathRequest},
};
use bevy::prelude::*;
use std::{mem::discriminant, time::Duration};
use wayline::crowd::Formation;

impl PathRequest {
    /// Stops at least `range` cells from the goal. `range` must be no more than the range given to
    /// [`within`](Self::within).
    pub fn at_least(self, range: f32) -> Self {
        self.with(RequestOption::AtLeast(range))
    }

    /// Stops where the goal is in range and can be seen. [`Solid`](crate::Solid) units spread into an arc.
    pub fn in_sight(self) -> Self {
        self.with(RequestOption::InSight)
    }

    /// Stops where the unit cannot be seen from the goal or, when it flees, from any threat.
    pub fn out_of_sight(self) -> Self {
        self.with(RequestOption::OutOfSight)
    }

    /// Gives each [`Solid`](crate::Solid) unit a place of its own in range of the target entity, such as an attack
    /// slot. While no place is free, the unit waits nearby and keeps its request. With
    /// [`to_any_entity`](Self::to_any_entity), it takes a place round any of the entities.
    pub fn taking_turns(self) -> Self {
        self.with(RequestOption::TakingTurns)
    }

    /// Stops when the gap from the unit's edge to the target entity's edge is at most `reach` cells, with no wall
    /// between them. `reach` can be up to 64. It replaces [`within`](Self::within).
    ///
    /// A unit without `Steering` measures from its cells to the target's cells, so with any `reach` below 1 it stops
    /// where their cells touch.
    pub fn within_reach(self, reach: f32) -> Self {
        self.with(RequestOption::Reach(reach))
    }

    /// Makes all units that head for one entity with this option spread evenly round that entity.
    pub fn surrounding(self) -> Self {
        self.with(RequestOption::Surrounding)
    }

    /// Whether its units share out the places round all its entities, and do not each choose one.
    pub(crate) fn besets_many(&self) -> bool {
        matches!(self.goal(), Goal::AnyEntity(_))
            && self.terms.contains(&RequestOption::TakingTurns)
            && !self.terms.contains(&RequestOption::Claiming)
    }

    /// Whether the unit is to choose one of many entities before it sets off.
    pub(crate) fn needs_job(&self) -> bool {
        matches!(self.goal(), Goal::AnyEntity(_)) && !self.besets_many()
    }

    /// For [`to_any_entity`](Self::to_any_entity): skips the entities that other units have claimed, and puts a
    /// [`ClaimedBy`](crate::ClaimedBy) on the entity that this unit chooses.
    pub fn claiming(self) -> Self {
        self.with(RequestOption::Claiming)
    }

    /// Spends at most `points` movement points, where a step over open ground costs 1. If the goal costs more, the unit
    /// stops early and arrives with `Reach::Short`. The cost of its [`Path`](crate::Path) is what it spends.
    pub fn spending_at_most(self, points: f64) -> Self {
        self.with(RequestOption::Points(points))
    }

    /// Plans round the cells that other solid units occupy when the request is given, so that no unit has to make way.
    pub fn avoiding_units(self) -> Self {
        self.with(RequestOption::AvoidingUnits)
    }

    /// In a [`GroupMove`](crate::GroupMove) to a cell or a point, makes the group stand in `formation` round the goal.
    /// With [`follow`](Self::follow), the group is an escort: it keeps the formation round the followed entity as that
    /// entity moves.
    pub fn in_formation(self, formation: Formation) -> Self {
        self.with(RequestOption::Formation(formation))
    }

    /// Sets the world direction that a formation faces. When a unit has arrived, its `NavState::heading` becomes
    /// `direction`, and with [`Facing`](crate::Facing) it turns that way. By default, a formation faces the direction
    /// from the group's start to the goal.
    pub fn facing(self, direction: Vec3) -> Self {
        self.with(RequestOption::Facing(direction))
    }

    /// Makes the unit stand at its goal for `time` before `Arrived` is triggered. In an
    /// [`Itinerary`](crate::Itinerary), this brings the unit to a stop at the goal, even if `time` is zero.
    ///
    /// A request that never arrives, such as `follow`, fails as `NeverArrives` with this option.
    pub fn then_wait(self, time: Duration) -> Self {
        self.with(RequestOption::Wait(time))
    }

    pub(crate) fn wait(&self) -> Option<Duration> {
        self.terms.iter().find_map(|option| if let &RequestOption::Wait(time) = option { Some(time) } else { None })
    }

    pub(crate) fn home(&self) -> Option<IVec2> {
        self.terms.iter().find_map(|option| if let &RequestOption::Home(cell) = option { Some(cell) } else { None })
    }

    /// In place of any other of its kind.
    pub(crate) fn with(mut self, option: RequestOption) -> Self {
        self.terms.retain(|own| discriminant(own) != discriminant(&option));
        self.terms.push(option);
        self
    }

    pub(crate) fn party(&self) -> Option<u64> {
        self.terms.iter().find_map(|option| if let &RequestOption::Party(party) = option { Some(party) } else { None })
    }

    pub(crate) fn direction(&self) -> Option<Vec3> {
        self.terms
            .iter()
            .find_map(|option| if let &RequestOption::Facing(direction) = option { Some(direction) } else { None })
    }
}
