//! Where a unit may go, besides what its own profile says: its team's knowledge, its keys and its areas.

use super::{Inbox, NavProfile, NavTeam, overlay_of};
use crate::maps::NavArea;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use std::sync::Arc;
use wayline::{AreaId, Grid, Profile, TerrainKind};

/// The [keys](crate::NavDoor::with_key) that a unit holds.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// const BRASS: TerrainKind = TerrainKind(7);
/// let vault = world.spawn(NavDoor::default().with_key(BRASS)).id();
/// let steward = world.spawn((Mover::new(4.0), NavKeys(vec![BRASS])));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct NavKeys(pub Vec<TerrainKind>);

/// The [`NavArea`]s that a unit treats as walls. No request, push or knockback takes the unit into them. If it is
/// already inside one, it walks out.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn forbid(zone: Single<Entity, Added<NavArea>>, mut colonists: Query<&mut KeepOut>) {
///     colonists.iter_mut().for_each(|mut keep_out| keep_out.0.push(*zone));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct KeepOut(#[entities] pub Vec<Entity>);

/// The [`NavArea`] that a unit stays in. No request, push or knockback takes the unit out of it. If the unit is already
/// outside, it walks in.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// # let pasture = world.spawn_empty().id();
/// world.spawn((Mover::new(1.0), KeepIn(pasture), PathRequest::wander(6.0)));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct KeepIn(#[entities] pub Entity);

#[derive(Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Passes {
    pub(crate) keys: Vec<TerrainKind>,
    pub(crate) kept_out_of: Vec<AreaId>,
    pub(crate) kept_in: Option<AreaId>,
}

/// What adds to a unit's own profile.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Access {
    team: NavTeam,
    /// Most units have none.
    passes: Option<Arc<Passes>>,
}

impl Access {
    pub(crate) fn new(team: NavTeam, passes: Passes) -> Self {
        Self { team, passes: (passes != Passes::default()).then(|| Arc::new(passes)) }
    }

    /// It heeds its team's overlay if the grid has one.
    pub(crate) fn profile_on(&self, grid: &Grid, own: Option<&NavProfile>) -> Profile {
        let mut profile = own.map(|own| own.0.clone()).unwrap_or_default();
        if let Some(Passes { keys, kept_out_of, kept_in }) = self.passes.as_deref() {
            profile = keys.iter().copied().fold(profile, Profile::with_key);
            profile = kept_out_of.iter().copied().fold(profile, Profile::keeping_out_of);
            profile = kept_in.iter().copied().fold(profile, Profile::keeping_in);
        }
        let overlay = overlay_of(Some(&self.team));
        if grid.overlays().any(|laid| laid == overlay) { profile.with_overlay(overlay) } else { profile }
    }
}

/// A unit may name an entity before that is an area.
pub(super) fn note_new_area(
    on: On<Add, NavArea>,
    units: Query<(Entity, AnyOf<(&KeepOut, &KeepIn)>), Allow<Disabled>>,
    mut inbox: ResMut<Inbox>,
) {
    for (unit, (keep_out, keep_in)) in &units {
        if keep_out.is_some_and(|own| own.0.contains(&on.entity)) || keep_in == Some(&KeepIn(on.entity)) {
            inbox.notice(unit);
        }
    }
}
