//! Which walker of which crowd a unit is.
//!
//! Invariant: a unit is in at most one crowd, and each time that it joins one it has a new [`Membership`].

use super::track::Track;
use crate::maps::MapCrowd;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use wayline::crowd::WalkerId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Membership {
    pub(crate) map: Entity,
    pub(crate) walker: WalkerId,
    /// A map's new crowd gives out the same walker ids as its old one did.
    number: u32,
}

/// On everything that has a `Mover`, a `Solid` or a `PathRequest`, or once had.
#[derive(Component, Default)]
#[require(Track)]
pub(crate) struct Unit {
    membership: Option<Membership>,
    joined: u32,
    /// It stays on this map, unless it names another.
    last_map: Option<Entity>,
}

/// A unit must be able to leave a map that is disabled.
pub(crate) type Crowds<'w, 's> = Query<'w, 's, &'static mut MapCrowd, Allow<Disabled>>;

impl Unit {
    #[inline]
    pub(crate) fn membership(&self) -> Option<Membership> {
        self.membership
    }

    pub(crate) fn map(&self) -> Option<Entity> {
        self.membership.map(|membership| membership.map)
    }

    pub(crate) fn last_map(&self) -> Option<Entity> {
        self.last_map
    }

    pub(crate) fn join(&mut self, map: Entity, walker: WalkerId) {
        self.last_map = Some(map);
        self.joined = self.joined.wrapping_add(1);
        self.membership = Some(Membership { map, walker, number: self.joined });
    }

    pub(crate) fn leave(&mut self, crowds: &mut Crowds) {
        if let Some(Membership { map, walker, .. }) = self.membership.take()
            && let Ok(mut crowd) = crowds.get_mut(map)
        {
            crowd.remove_unit(walker);
        }
    }

    /// For a crowd that is about to be dropped whole.
    pub(crate) fn forget_crowd(&mut self) {
        self.membership = None;
    }
}
