//! The plugin's own records on maps and units.

use super::track::Track;
use crate::{AnyAngle, HoldGround, Mover, NavProfile, NavTeam, Solid};
use bevy::{
    ecs::{entity::EntityIndexSet, query::QueryData},
    prelude::*,
};
use std::time::Duration;
use wayline::{
    Grid,
    crowd::{Body, Crowd, Gait, Team, Traits, WalkerId},
};

/// A map's units.
#[derive(Component)]
pub(crate) struct Traffic {
    pub(crate) crowd: Crowd,
    /// By walker index.
    entities: Vec<Option<(WalkerId, Entity)>>,
}

impl Traffic {
    pub(super) fn new(grid: &Grid) -> Self {
        Self { crowd: Crowd::new(grid), entities: Vec::new() }
    }

    #[inline]
    pub(crate) fn entity(&self, walker: WalkerId) -> Option<Entity> {
        self.entities.get(walker.index())?.filter(|&(id, _)| id == walker).map(|(_, entity)| entity)
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entities.iter().flatten().map(|&(_, entity)| entity)
    }

    pub(super) fn register(&mut self, walker: WalkerId, entity: Entity) {
        self.entities.resize(self.entities.len().max(walker.index() + 1), None);
        self.entities[walker.index()] = Some((walker, entity));
    }

    pub(super) fn remove(&mut self, walker: WalkerId) {
        if self.entity(walker).is_some() {
            self.crowd.remove(walker);
            self.entities[walker.index()] = None;
        }
    }
}

/// Ties a unit to its walker.
#[derive(Clone, Copy)]
pub(crate) struct Tie {
    pub(crate) map: Entity,
    pub(crate) walker: WalkerId,
}

/// Tells one request of a unit from the next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Serial(pub(super) u64);

/// Ties together the requests of one `GroupMove`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupId(pub(crate) u64);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Errand {
    /// There is no request, or it has had its outcome.
    #[default]
    None,
    /// The crowd does not know of it yet.
    Unsent,
    Sent,
}

/// A request whose goal is an entity.
pub(super) struct Pursuit {
    /// The target's cells when the unit was last sent there. Never empty.
    pub(super) cells: Vec<UVec2>,
    pub(super) chase: Chase,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chase {
    OnTarget,
    /// The target has moved since, but not far.
    Outdated,
    /// A follower has caught up, and stands on this cell.
    Resting(UVec2),
}

/// On everything that has a `Mover`, a `Solid` or a `PathRequest`, or once had.
#[derive(Component, Default)]
#[require(Track)]
pub(crate) struct Unit {
    pub(crate) tie: Option<Tie>,
    pub(super) serial: Serial,
    pub(super) errand: Errand,
    pub(crate) group: Option<GroupId>,
    pub(super) pursuit: Option<Box<Pursuit>>,
}

/// The units that need a look on the next tick, in the order in which they changed.
#[derive(Resource, Default)]
pub(crate) struct Inbox {
    pub(super) units: Vec<Entity>,
    /// Those that have no map yet, in order of arrival.
    pub(super) waiting: EntityIndexSet,
    /// How long requests have been waiting for a map.
    pub(super) waited: Duration,
    pub(super) last_group: GroupId,
    /// Those whose goal is an entity, in order of their requests.
    pub(super) pursuers: EntityIndexSet,
}

#[derive(QueryData)]
pub(super) struct UnitTraits {
    pub(super) mover: Option<&'static Mover>,
    pub(super) is_solid: Has<Solid>,
    holds_ground: Has<HoldGround>,
    is_any_angle: Has<AnyAngle>,
    team: Option<&'static NavTeam>,
    pub(super) profile: Option<&'static NavProfile>,
}

impl UnitTraitsItem<'_, '_> {
    pub(super) fn traits(&self) -> Traits {
        let body = match (self.is_solid, self.holds_ground) {
            (false, _) => Body::Ghost,
            (true, false) => Body::Solid,
            (true, true) => Body::Firm,
        };
        self.mover
            .map_or(Traits::new(0.0), Mover::traits)
            .with_body(body)
            .with_gait(if self.is_any_angle { Gait::AnyAngle } else { Gait::CellByCell })
            .with_team(Team(self.team.map_or(0, |team| team.0)))
    }
}
