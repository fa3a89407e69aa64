//! Requests that go before a unit's others, which it then takes up again.
//!
//! Invariant: a request that is set aside has no outcome until it is taken up again or is cancelled.

use super::{events::PathCancelled, itinerary, record::RequestRecord, request::PathRequest, set_aside::SetAside};
use crate::{
    maps::{MapCrowd, NavWorld, NavWorldData},
    schedule::SameThread,
    units::Unit,
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};

/// Gives a unit a request to carry out first. The unit's current request and its [`Itinerary`](crate::Itinerary) are
/// set aside. They resume when the interrupting request has arrived, has failed or is removed. A member of a group then
/// goes back to its place in the group.
///
/// A second `Interrupt` replaces the first, and the original request stays set aside. Any other new request, a
/// [`Halt`](crate::Halt), or removing the unit's `Mover` cancels both.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn give_chase(sentry: Entity, intruder: Entity, commands: &mut Commands) {
///     commands.trigger(Interrupt::new(sentry, PathRequest::follow(intruder).within_reach(0.2)));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Interrupt {
    /// The unit.
    pub entity: Entity,
    /// The request to carry out first.
    pub request: PathRequest,
}

impl Interrupt {
    /// An event that interrupts the unit `entity` with `request`. It takes effect as soon as it is triggered.
    pub fn new(entity: Entity, request: PathRequest) -> Self {
        Self { entity, request }
    }
}

pub(super) fn interrupt(
    on: On<Interrupt>,
    units: Query<&Unit>,
    nav_worlds: Query<(NavWorldData, &MapCrowd)>,
    mut commands: Commands,
) {
    let Interrupt { entity, request } = on.event().clone();
    let place = units.get(entity).ok().and_then(Unit::membership).and_then(|membership| {
        let (data, crowd) = nav_worlds.get(membership.nav_world).ok()?;
        let (nav_world, (cell, point)) = (NavWorld::new(data)?, crowd.place_of(membership.walker)?);
        let (named, tiling) = (nav_world.name(cell)?, nav_world.grid().tiling());
        Some((named, point + (tiling.to_axes(named.cell.as_uvec2()) - tiling.to_axes(cell)).as_vec2()))
    });
    commands.queue(move |world: &mut World| {
        let Ok(mut unit) = world.get_entity_mut(entity) else { return };
        let aside = unit.get::<SetAside>().cloned().unwrap_or_else(|| {
            let (present, mut record) = (unit.get::<PathRequest>().cloned(), unit.get_mut::<RequestRecord>());
            let was_open = record.as_mut().is_some_and(|record| record.close());
            let mut record = record.map(|record| record.clone()).filter(|_| was_open);
            if let Some((record, (cell, point))) = record.as_mut().filter(|own| own.group().is_some()).zip(place) {
                let is_for_a_cell = present.as_ref().is_some_and(|request| request.range.is_none());
                if is_for_a_cell {
                    record.keep_place(cell, point);
                }
            }
            SetAside(present.zip(record))
        });
        unit.insert(Interrupting).insert((aside, request));
        world.get_entity_mut(entity).into_iter().for_each(|mut unit| _ = unit.remove::<Interrupting>());
    });
}

/// On a unit for the moment in which its interruption is inserted.
#[derive(Component)]
pub(super) struct Interrupting;

pub(super) fn cancel_on_request(
    on: On<Insert, PathRequest>,
    units: Query<(), (With<SetAside>, Without<Interrupting>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if units.contains(on.entity) {
        commands.queue(cancel(on.entity));
    }
}

/// For a `Halt`, or the removal of a unit's `Mover`.
pub(super) fn cancel_on<E: EntityEvent, B: Bundle>(
    on: On<E, B>,
    units: Query<(), (With<SetAside>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if units.contains(on.event_target()) {
        commands.queue(cancel(on.event_target()));
    }
}

fn cancel(entity: Entity) -> impl Command {
    move |world: &mut World| {
        let Some(SetAside(aside)) = world.get_entity_mut(entity).ok().and_then(|mut unit| unit.take::<SetAside>())
        else {
            return;
        };
        world.get_mut(entity).into_iter().for_each(itinerary::drop_stops);
        if let Some((request, _)) = aside {
            world.trigger(PathCancelled { entity, goal: request.goal().clone(), tag: request.tag() });
        }
    }
}

pub(super) fn resume(
    units: Query<(Entity, &Unit), (With<SetAside>, Without<PathRequest>)>,
    mut commands: Commands,
    _: SameThread,
) {
    for (entity, _) in units.iter().sort_by_key::<&Unit, _>(|unit| unit.seniority) {
        commands.queue(move |world: &mut World| {
            let Ok(mut unit) = world.get_entity_mut(entity) else { return };
            let Some(SetAside(Some((request, old)))) = unit.take::<SetAside>() else { return };
            let expected = unit.get().map(RequestRecord::serial).unwrap_or_default().next();
            unit.insert(request);
            // An observer may have given it yet another request.
            world
                .get_mut::<RequestRecord>(entity)
                .into_iter()
                .filter(|own| own.serial() == expected)
                .for_each(|mut own| own.resume(old.clone()));
        });
    }
}
