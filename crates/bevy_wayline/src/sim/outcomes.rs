//! Ends requests. Each command checks that its request is still the unit's, since observers may have acted since.

use super::state::{Chase, Errand, Serial, Traffic, Unit};
use crate::{
    Arrived, CellEntered, LinkTaken, Mover, NavState, Path, PathFailed, PathFound, PathRequest, WaitingAtDoor,
    fixtures::Laid, itinerary, request::Ending,
};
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

    /// `Some` if the end of a route is not the end of the request, since its target has moved or is being followed.
    fn keep_pursuing(self, world: &mut World, cell: UVec2) -> Option<()> {
        let ending = self.request(world)?.ending;
        let mut entity = world.entity_mut(self.entity);
        let unit = entity.get_mut::<Unit>()?.into_inner();
        let chase = &mut unit.pursuit.as_mut()?.chase;
        match (*chase, ending) {
            (Chase::Outdated, _) => unit.errand = Errand::Unsent,
            (_, Ending::Never) => *chase = Chase::Resting(cell),
            (_, Ending::OnArrival) => return None,
        }
        entity.remove::<Path>();
        Some(())
    }

    fn arrive(self, cell: UVec2, reach: Reach) -> impl Command {
        move |world: &mut World| {
            if self.keep_pursuing(world, cell).is_none()
                && let Some(request) = self.close(world)
            {
                world.trigger(Arrived {
                    entity: self.entity,
                    goal: request.goal().clone(),
                    tag: request.tag(),
                    cell,
                    reach,
                });
                // What the game's observers order goes before the itinerary.
                world.flush();
                itinerary::go_on(world, self.entity);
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
    (map, traffic): (Entity, &mut Traffic),
    laid: &Laid,
    order_of: impl Fn(Entity) -> Option<Order>,
    commands: &mut Commands,
    mut concerned: impl FnMut(Entity, &Notice),
) {
    for (walker, notice) in traffic.crowd.take_notices() {
        let Some(entity) = traffic.entity(walker) else { continue };
        concerned(entity, &notice);
        let owner = |fixture| laid.owner(fixture).unwrap_or(map);
        let order = if matches!(notice, Notice::Entered(_)) { None } else { order_of(entity) };
        match (notice, order) {
            (Notice::AtDoor(door), _) => commands.trigger(WaitingAtDoor { entity, door: owner(door) }),
            (Notice::Linked { link, from, to }, _) => {
                commands.trigger(LinkTaken { entity, link: owner(link), from, to })
            }
            (Notice::Entered(cell), _) => commands.trigger(CellEntered { entity, cell }),
            (Notice::Routed(route), Some(order)) => commands.queue(order.give_path(*route)),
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
