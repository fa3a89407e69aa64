//! Catches what a game adds and removes, at once and on any frame.

use super::state::{Errand, Inbox, Traffic, Unit};
use crate::{
    AnyAngle, Goal, GroupMove, Halt, HoldGround, Mover, NavGrid, NavProfile, NavState, NavTeam, OnMap, Path,
    PathCancelled, PathRequest, Solid,
};
use bevy::prelude::*;
use wayline::PathError;

pub(crate) fn observe(app: &mut App) {
    app.init_resource::<Inbox>()
        .register_required_components::<Mover, Unit>()
        .register_required_components::<Solid, Unit>()
        .register_required_components::<PathRequest, Unit>()
        .add_observer(take_request)
        .add_observer(drop_request)
        .add_observer(halt)
        .add_observer(move_group)
        .add_observer(drop_mover)
        .add_observer(drop_unit)
        .add_observer(drop_map)
        .add_observer(|on: On<Insert, (Mover, Solid, HoldGround, AnyAngle, OnMap)>, mut inbox: ResMut<Inbox>| {
            inbox.units.push(on.entity)
        })
        .add_observer(
            |on: On<Remove, (Solid, HoldGround, AnyAngle, NavProfile, NavTeam, OnMap, ChildOf)>,
             units: Query<(), With<Unit>>,
             mut inbox: ResMut<Inbox>| {
                inbox.units.extend(units.contains(on.entity).then_some(on.entity));
            },
        );
}

fn take_request(
    on: On<Insert, PathRequest>,
    mut units: Query<(&mut Unit, &PathRequest, Has<Path>)>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    let Ok((mut unit, request, has_path)) = units.get_mut(on.entity) else { return };
    unit.serial.0 += 1;
    (unit.errand, unit.group, unit.pursuit) = (Errand::Unsent, None, None);
    inbox.units.push(on.entity);
    if matches!(request.goal(), Goal::Entity(_)) {
        inbox.pursuers.insert(on.entity);
    }
    if has_path {
        commands.entity(on.entity).try_remove::<Path>();
    }
}

fn drop_request(
    on: On<Discard, PathRequest>,
    mut units: Query<(&mut Unit, &PathRequest)>,
    mut maps: Query<&mut Traffic>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    let entity = on.entity;
    let Ok((mut unit, request)) = units.get_mut(entity) else { return };
    if let Some(tie) = unit.tie
        && let Ok(mut traffic) = maps.get_mut(tie.map)
    {
        traffic.crowd.halt(tie.walker);
        inbox.units.push(entity);
    }
    if std::mem::take(&mut unit.errand) != Errand::None {
        let cancelled = PathCancelled { entity, goal: request.goal().clone(), tag: request.tag() };
        commands.queue(move |world: &mut World| {
            // A unit that was despawned has no outcome.
            if let Ok(mut unit) = world.get_entity_mut(entity) {
                unit.remove::<Path>();
                world.trigger(cancelled);
            }
        });
    }
}

fn halt(on: On<Halt>, mut commands: Commands) {
    if let Ok(mut unit) = commands.get_entity(on.entity) {
        unit.try_remove::<PathRequest>();
    }
}

fn move_group(on: On<GroupMove>, mut inbox: ResMut<Inbox>, mut commands: Commands) {
    inbox.last_group.0 += 1;
    let (group, GroupMove { units, request }) = (inbox.last_group, on.event().clone());
    commands.queue(move |world: &mut World| {
        for entity in units {
            let Ok(mut member) = world.get_entity_mut(entity) else { continue };
            let expected = member.get::<Unit>().map_or(0, |unit| unit.serial.0) + 1;
            member.insert(request.clone());
            // An observer may have given it yet another request.
            if let Some(mut unit) = world.get_mut::<Unit>(entity)
                && (unit.serial.0, unit.errand) == (expected, Errand::Unsent)
            {
                unit.group = Some(group);
            }
        }
    });
}

fn drop_mover(
    on: On<Remove, Mover>,
    mut units: Query<&mut Unit>,
    mut maps: Query<&mut Traffic>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    if let Ok(mut unit) = units.get_mut(on.entity) {
        unit.untie(&mut maps);
        inbox.units.push(on.entity);
        commands.entity(on.entity).try_remove::<(PathRequest, NavState)>();
    }
}

fn drop_unit(
    on: On<Remove, Unit>,
    mut units: Query<&mut Unit>,
    mut maps: Query<&mut Traffic>,
    mut inbox: ResMut<Inbox>,
) {
    inbox.waiting.swap_remove(&on.entity);
    if let Ok(mut unit) = units.get_mut(on.entity) {
        unit.untie(&mut maps);
    }
}

fn drop_map(
    on: On<Remove, NavGrid>,
    maps: Query<&Traffic>,
    mut units: Query<&mut Unit>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    commands.entity(on.entity).try_remove::<Traffic>();
    // With one map fewer, those that could not choose may now have only one.
    inbox.retry_waiting();
    for entity in maps.get(on.entity).into_iter().flat_map(Traffic::entities) {
        if let Ok(mut unit) = units.get_mut(entity) {
            unit.tie = None;
            inbox.units.push(entity);
            commands.queue(unit.order(entity).fail(PathError::MapRemoved));
        }
    }
}

impl Unit {
    /// Takes the unit out of its crowd. A request that is under way will be sent again.
    pub(super) fn untie(&mut self, maps: &mut Query<&mut Traffic>) {
        if let Some(tie) = self.tie.take()
            && let Ok(mut traffic) = maps.get_mut(tie.map)
        {
            traffic.remove(tie.walker);
        }
        if self.errand == Errand::Sent {
            self.errand = Errand::Unsent;
        }
    }
}

impl Inbox {
    pub(super) fn retry_waiting(&mut self) {
        self.units.splice(..0, self.waiting.drain(..));
    }
}
