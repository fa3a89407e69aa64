//! Units: what a game puts on them, which walker each is, and where it is shown.

mod components;
mod inbox;
mod membership;
mod track;

pub use components::{AnyAngle, HoldGround, Mover, NavProfile, NavState, NavTeam, Path, Solid};
pub(crate) use inbox::Inbox;
pub(crate) use membership::{Membership, Unit};
pub(crate) use track::{MovedUnits, Track, is_worth_a_scan};

use crate::maps::{MapCrowd, NavGrid, OnMap};
use bevy::prelude::*;

/// Observers catch what a game adds and removes, because `RemovedComponents` expires on frames with no tick.
pub(crate) struct UnitsPlugin;

impl Plugin for UnitsPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<(Mover, NavState, Solid, HoldGround, NavTeam, NavProfile, AnyAngle, Path)>()
            .init_resource::<Inbox>()
            .register_required_components::<Mover, Unit>()
            .register_required_components::<Solid, Unit>()
            .add_observer(note_insertion)
            .add_observer(note_removal)
            .add_observer(drop_mover)
            .add_observer(drop_unit)
            .add_observer(drop_map);
    }
}

fn note_insertion(on: On<Insert, (Mover, Solid, HoldGround, AnyAngle, OnMap)>, mut inbox: ResMut<Inbox>) {
    inbox.push(on.entity);
}

fn note_removal(
    on: On<Remove, (Solid, HoldGround, AnyAngle, NavProfile, NavTeam, OnMap, ChildOf)>,
    units: Query<(), With<Unit>>,
    mut inbox: ResMut<Inbox>,
) {
    if units.contains(on.entity) {
        inbox.push(on.entity);
    }
}

fn drop_mover(
    on: On<Remove, Mover>,
    mut units: Query<&mut Unit>,
    mut crowds: Query<&mut MapCrowd>,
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
    mut units: Query<&mut Unit>,
    mut crowds: Query<&mut MapCrowd>,
    mut inbox: ResMut<Inbox>,
) {
    inbox.stop_waiting(on.entity);
    if let Ok(mut unit) = units.get_mut(on.entity) {
        unit.leave(&mut crowds);
    }
}

fn drop_map(
    on: On<Remove, NavGrid>,
    crowds: Query<&MapCrowd>,
    mut units: Query<&mut Unit>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    commands.entity(on.entity).try_remove::<MapCrowd>();
    // With one map fewer, those that could not choose may now have only one.
    inbox.retry_waiting();
    for entity in crowds.get(on.entity).into_iter().flat_map(MapCrowd::entities) {
        if let Ok(mut unit) = units.get_mut(entity) {
            unit.forget_crowd();
            inbox.push(entity);
        }
    }
}
