//! Adds options to a request. Any of them combine.

use super::{
    options::RequestOption,
    request::{Goal, PathRequest},
};
use bevy::prelude::*;
use std::{mem::discriminant, time::Duration};
use wayline::crowd::Formation;

impl PathRequest {
    /// Keeps at least so many cells from the goal. It must be no more than [`within`](Self::within).
    pub fn at_least(self, range: f32) -> Self {
        self.with(RequestOption::AtLeast(range))
    }

    /// Stops where the goal is in range and can be seen. [`Solid`](crate::Solid) units spread into an arc.
    pub fn in_sight(self) -> Self {
        self.with(RequestOption::InSight)
    }

    /// Stops where the goal, or each threat, cannot see it.
    pub fn out_of_sight(self) -> Self {
        self.with(RequestOption::OutOfSight)
    }

    /// Has a [`Solid`](crate::Solid) unit take a place of its own in range of an entity. While none is free it waits
    /// nearby, and its request stays open. With [`to_any_entity`](Self::to_any_entity), a place round any of them will
    /// do.
    pub fn taking_turns(self) -> Self {
        self.with(RequestOption::TakingTurns)
    }

    /// Stops with its edge at most so many cells from an entity's, up to 64, and never with a wall between. It stands
    /// in for [`within`](Self::within). A unit on cells measures from its cells to the entity's, so any reach below 1
    /// takes in those that touch.
    pub fn within_reach(self, reach: f32) -> Self {
        self.with(RequestOption::Reach(reach))
    }

    /// Has all units that head for one entity with this option spread evenly round it.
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

    /// For [`to_any_entity`](Self::to_any_entity): passes over those that others have claimed, and puts a
    /// [`ClaimedBy`](crate::ClaimedBy) on the one that it sets off for.
    pub fn claiming(self) -> Self {
        self.with(RequestOption::Claiming)
    }

    /// Walks no farther than so many movement points pay for, at one for a step over open ground. If the goal is
    /// farther, the unit arrives `Short`. The cost of its [`Path`](crate::Path) is what it spends.
    pub fn spending_at_most(self, points: f64) -> Self {
        self.with(RequestOption::Points(points))
    }

    /// Takes for walls the cells that other solid units hold when the request is given, so that none need make way.
    pub fn avoiding_units(self) -> Self {
        self.with(RequestOption::AvoidingUnits)
    }

    /// In a [`GroupMove`](crate::GroupMove) to a cell or a point, has the group stand in this shape round it. With
    /// [`follow`](Self::follow) it is an escort, which keeps the shape round the entity as that moves.
    pub fn in_formation(self, formation: Formation) -> Self {
        self.with(RequestOption::Formation(formation))
    }

    /// The direction in the world that a formation faces, and that a unit with [`Facing`](crate::Facing) turns to when
    /// it has arrived. By default, a formation faces the way that it came.
    pub fn facing(self, direction: Vec3) -> Self {
        self.with(RequestOption::Facing(direction))
    }

    /// Has the unit stand at its goal for so long before it arrives. In an [`Itinerary`](crate::Itinerary) it so stops
    /// there, even for no time at all. A request that never arrives fails as `NeverArrives`.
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
