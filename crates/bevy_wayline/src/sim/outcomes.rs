//! Ends requests. Each command checks that its request is still the unit's, since observers may have acted since.

use super::state::{Errand, Serial, Traffic, Unit};
use crate::{Arrived, CellEntered, Mover, NavState, Path, PathFailed, PathFound, PathRequest};
use bevy::prelude::*;
use wayline::{
    PathError, Reach, Route,
    crowd::{Activity, Notice},
};

/// A particular request of a particular unit.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub(super) entity: Entity,
    pub(super) serial: Serial,
}

impl Order {
    fn request(self, world: &World) -> Option<&PathRequest> {
        world.get::<Unit>(self.entity).filter(|unit| unit.serial == self.serial && unit.errand != Errand::None)?;
        world.get(self.entity)
    }

    /// Takes the request off its unit, with no cancellation.
    fn close(self, world: &mut World) -> Option<PathRequest> {
        let request = self.request(world)?.clone();
        let mut unit = world.entity_mut(self.entity);
        unit.get_mut::<Unit>()?.errand = Errand::None;
        if let Some(mut state) = unit.get_mut::<NavState>() {
            (state.activity, state.distance_left) = (Activity::Idle, 0.0);
        }
        unit.remove::<(PathRequest, Path)>();
        Some(request)
    }

    pub(super) fn fail(self, reason: PathError) -> impl Command {
        move |world: &mut World| {
            if let Some(request) = self.close(world) {
                world.trigger(PathFailed {
                    entity: self.entity,
                    goal: request.goal().clone(),
                    tag: request.tag(),
                    reason,
                });
            }
        }
    }

    fn arrive(self, cell: UVec2, reach: Reach) -> impl Command {
        move |world: &mut World| {
            if let Some(request) = self.close(world) {
                world.trigger(Arrived {
                    entity: self.entity,
                    goal: request.goal().clone(),
                    tag: request.tag(),
                    cell,
                    reach,
                });
            }
        }
    }

    fn give_path(self, route: Route) -> impl Command {
        move |world: &mut World| {
            let Some(request) = self.request(world) else { return };
            let found = PathFound { entity: self.entity, goal: request.goal().clone(), tag: request.tag() };
            if !world.entity(self.entity).contains::<Mover>() {
                self.close(world);
            }
            if let Ok(mut unit) = world.get_entity_mut(self.entity) {
                unit.insert(Path(route));
                world.trigger(found);
            }
        }
    }
}

/// Turns what a crowd has to tell into components and events. `concerned` hears of each unit involved.
pub(super) fn pass_on_notices(
    traffic: &mut Traffic,
    order_of: impl Fn(Entity) -> Option<Order>,
    commands: &mut Commands,
    mut concerned: impl FnMut(Entity),
) {
    for (walker, notice) in traffic.crowd.take_notices() {
        let Some(entity) = traffic.entity(walker) else { continue };
        concerned(entity);
        match (notice, order_of(entity)) {
            (Notice::Entered(cell), _) => commands.trigger(CellEntered { entity, cell }),
            (Notice::Routed(route), Some(order)) => commands.queue(order.give_path(route)),
            (Notice::Arrived(cell, reach), Some(order)) => commands.queue(order.arrive(cell, reach)),
            (Notice::Failed(reason), Some(order)) => commands.queue(order.fail(reason)),
            _ => {}
        }
    }
}

impl Unit {
    pub(super) fn order(&self, entity: Entity) -> Order {
        Order { entity, serial: self.serial }
    }

    /// The order that the unit's walker is carrying out.
    pub(super) fn sent_order(&self, entity: Entity) -> Option<Order> {
        (self.errand == Errand::Sent).then(|| self.order(entity))
    }
}
