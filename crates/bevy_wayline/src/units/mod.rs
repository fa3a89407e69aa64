//! Units: what a game puts on them, which walker each is, and where it is shown.

mod access;
mod alliances;
mod components;
mod inbox;
mod membership;
mod scan;
mod steering;
mod track;

pub(crate) use access::{Access, Passes};
pub use access::{KeepIn, KeepOut, NavKeys};
pub(crate) use alliances::Blocs;
pub use alliances::NavAlliances;
pub(crate) use components::overlay_of;
pub use components::{
    AnyAngle, FormationRank, HoldGround, Mover, NavGroups, NavMass, NavProfile, NavState, NavTeam, Path, Solid,
};
pub(crate) use inbox::Inbox;
pub(crate) use membership::{Crowds, Membership, Unit};
pub(crate) use scan::{Row, Shown, is_worth_a_scan, scan};
pub(crate) use steering::Bearing;
pub use steering::{DesiredVelocity, DirectControl, Facing, Knockback, Steering};
pub(crate) use track::{MovedUnits, Reckoning, Track, UnitFrame};

use crate::maps::{Joined, MapCrowd, NavChunk, NavChunks, NavFrame, NavGrid, OnMap};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};

/// Observers catch what a game adds and removes, because `RemovedComponents` expires on frames with no tick.
pub(crate) struct UnitsPlugin;

impl Plugin for UnitsPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<(Mover, NavState, Solid, HoldGround, NavTeam, NavProfile, AnyAngle, Path)>()
            .register_type::<(Steering, DesiredVelocity, DirectControl, Facing, NavGroups, NavKeys, NavMass)>()
            .register_type::<(FormationRank, NavAlliances, KeepIn, KeepOut)>()
            .init_resource::<NavAlliances>()
            .init_resource::<Blocs>()
            .init_resource::<Inbox>()
            .register_required_components::<Mover, Unit>()
            .register_required_components::<Solid, Unit>()
            .add_observer(note_insertion)
            .add_observer(note_removal)
            .add_observer(access::note_new_area)
            .add_observer(disable)
            .add_observer(enable)
            .add_observer(drop_mover)
            .add_observer(drop_unit)
            .add_observer(drop_map)
            .add_observer(drop_crowd)
            .add_observer(disable_floor);
    }
}

fn note_insertion(
    on: On<Insert, (Mover, Solid, HoldGround, AnyAngle, DesiredVelocity, OnMap)>,
    mut inbox: ResMut<Inbox>,
) {
    inbox.push(on.entity);
}

fn note_removal(
    on: On<
        Remove,
        (
            Solid,
            HoldGround,
            AnyAngle,
            Steering,
            DesiredVelocity,
            NavProfile,
            NavTeam,
            NavGroups,
            (NavKeys, KeepIn, KeepOut),
            NavMass,
            DirectControl,
            FormationRank,
            OnMap,
            ChildOf,
        ),
    >,
    units: Query<(), With<Unit>>,
    mut inbox: ResMut<Inbox>,
) {
    if units.contains(on.entity) {
        inbox.push(on.entity);
    }
}

/// A disabled unit is off its map. It keeps its request.
fn disable(
    on: On<Add, Disabled>,
    mut units: Query<
        (&mut Unit, &UnitFrame, &mut Track, &mut Reckoning, &mut Transform, Option<&mut NavState>),
        Allow<Disabled>,
    >,
    mut crowds: Crowds,
    mut inbox: ResMut<Inbox>,
) {
    let Ok((mut unit, frame, mut track, mut reckoning, mut transform, state)) = units.get_mut(on.entity) else {
        return;
    };
    if unit.map().is_some() {
        transform.translation = track.true_translation(frame, &transform);
        track.forget_move();
    }
    unit.leave(&mut crowds);
    *reckoning = Reckoning::default();
    inbox.stop_waiting(on.entity);
    if let Some(mut state) = state {
        *state = NavState::default();
    }
}

fn enable(
    on: On<Remove, Disabled>,
    entities: Query<(Has<Unit>, Has<NavFrame>), Allow<Disabled>>,
    mut inbox: ResMut<Inbox>,
) {
    match entities.get(on.entity) {
        Ok((true, _)) => inbox.push(on.entity),
        Ok((_, true)) => inbox.retry_waiting(),
        _ => {}
    }
}

fn drop_mover(
    on: On<Remove, Mover>,
    mut units: Query<&mut Unit, Allow<Disabled>>,
    mut crowds: Crowds,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    if let Ok(mut unit) = units.get_mut(on.entity) {
        unit.leave(&mut crowds);
        inbox.push(on.entity);
        commands.entity(on.entity).try_remove::<NavState>();
    }
}

fn drop_unit(
    on: On<Remove, Unit>,
    mut units: Query<&mut Unit, Allow<Disabled>>,
    mut crowds: Crowds,
    mut inbox: ResMut<Inbox>,
) {
    inbox.stop_waiting(on.entity);
    if let Ok(mut unit) = units.get_mut(on.entity) {
        unit.leave(&mut crowds);
    }
}

fn drop_map(
    on: On<Remove, (NavGrid, NavChunks)>,
    maps: Query<Option<&Joined>, (Without<NavChunk>, Allow<Disabled>)>,
    mut crowds: Crowds,
    mut units: Query<&mut Unit, Allow<Disabled>>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    let Ok(joined) = maps.get(on.entity) else { return };
    commands.entity(on.entity).try_remove::<(MapCrowd, Joined)>();
    // With one map fewer, those that could not choose may now have only one.
    inbox.retry_waiting();
    let nav_world = joined.map_or(on.entity, |joined| joined.0);
    for entity in crowds.get(nav_world).into_iter().flat_map(MapCrowd::entities).collect::<Vec<_>>() {
        if let Some(mut unit) = units.get_mut(entity).ok().filter(|unit| unit.last_map() == Some(on.entity)) {
            match joined {
                Some(_) => unit.leave(&mut crowds),
                None => unit.forget_crowd(),
            }
            inbox.push(entity);
        }
    }
}

/// Maps that stay have moved to another navigation world.
fn drop_crowd(
    on: On<Remove, MapCrowd>,
    crowds: Query<&MapCrowd, Allow<Disabled>>,
    mut units: Query<&mut Unit, Allow<Disabled>>,
    mut inbox: ResMut<Inbox>,
) {
    let Ok(crowd) = crowds.get(on.entity) else { return };
    for entity in crowd.entities() {
        if let Some(mut unit) = units.get_mut(entity).ok().filter(|unit| unit.nav_world() == Some(on.entity)) {
            unit.carry_over(crowd);
            inbox.push(entity);
        }
    }
}

/// The navigation world of a disabled floor ticks on, so its units must leave that crowd.
fn disable_floor(
    on: On<Add, Disabled>,
    floors: Query<&Joined, Allow<Disabled>>,
    crowds: Query<&MapCrowd>,
    mut inbox: ResMut<Inbox>,
) {
    let crowd = floors.get(on.entity).and_then(|nav_world| crowds.get(nav_world.0));
    crowd.into_iter().flat_map(MapCrowd::entities).for_each(|unit| inbox.push(unit));
}
