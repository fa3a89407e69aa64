//! Which walker of which crowd a unit is.
//!
//! Invariant: a unit is in at most one crowd, and each time that it joins one it has a new [`Membership`].

use super::{Access, track::Track};
use crate::{maps::MapCrowd, seniority::Seniority};
use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};
use wayline::crowd::WalkerId;

#[derive(Clone, Copy, PartialEq, Eq, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Membership {
    #[entities]
    pub(crate) nav_world: Entity,
    pub(crate) walker: WalkerId,
    /// A navigation world's new crowd gives out the same walker ids as its old one did.
    number: u32,
}

/// On everything that has a `Mover`, a `Solid` or a `PathRequest`, or once had.
#[derive(Component, Default, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Track)]
pub(crate) struct Unit {
    #[entities]
    membership: Option<Membership>,
    joined: u32,
    pub(crate) seniority: Seniority,
    /// It stays on this map, unless it names another or takes a link.
    #[entities]
    last_map: Option<Entity>,
    /// Its velocity along the axes, if it has lost its crowd only because its map has a new navigation world or the
    /// atlas a new grid.
    momentum: Option<Vec2>,
    /// As of its last tick, so that questions need not read components that games write.
    pub(crate) access: Access,
}

/// A unit must be able to leave a map that is disabled.
pub(crate) type Crowds<'w, 's> = Query<'w, 's, &'static mut MapCrowd, Allow<Disabled>>;

impl Unit {
    #[inline]
    pub(crate) fn membership(&self) -> Option<Membership> {
        self.membership
    }

    pub(crate) fn map(&self) -> Option<Entity> {
        self.membership.and(self.last_map)
    }

    pub(crate) fn nav_world(&self) -> Option<Entity> {
        self.membership.map(|membership| membership.nav_world)
    }

    pub(crate) fn last_map(&self) -> Option<Entity> {
        self.last_map
    }

    pub(crate) fn join(&mut self, map: Entity, nav_world: Entity, walker: WalkerId) {
        self.last_map = Some(map);
        self.joined = self.joined.wrapping_add(1);
        self.membership = Some(Membership { nav_world, walker, number: self.joined });
    }

    /// For another map of its navigation world.
    pub(crate) fn cross_to(&mut self, map: Entity) {
        self.last_map = Some(map);
    }

    pub(crate) fn leave(&mut self, crowds: &mut Crowds) {
        if let Some(Membership { nav_world, walker, .. }) = self.membership.take()
            && let Ok(mut crowd) = crowds.get_mut(nav_world)
        {
            crowd.remove_unit(walker);
        }
    }

    /// For a crowd that is about to be dropped whole.
    pub(crate) fn forget_crowd(&mut self) {
        self.membership = None;
    }

    /// Leaves a crowd that is about to be dropped, to walk on in the next as if nothing had happened.
    pub(crate) fn carry_over(&mut self, crowd: &MapCrowd) {
        self.momentum = self.membership.take().and_then(|own| crowd.state(own.walker)).map(|state| state.velocity);
    }

    pub(crate) fn take_momentum(&mut self) -> Option<Vec2> {
        self.momentum.take()
    }
}
