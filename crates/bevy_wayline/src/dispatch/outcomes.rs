//! Turns what a crowd has to tell into components and events.
//!
//! Each command checks that its request is still the unit's, since observers may have acted since it was queued.

use super::lists::Jobseekers;
use crate::{
    fixtures::{PlacedFixtures, Whereabouts},
    maps::{MapCell, MapCrowd, NavFrame, NavWorld},
    requests::{
        Arrived, Bumped, CellEntered, Goal, LinkTaken, PathFailed, PathFound, PathRequest, RequestRecord, Serial,
        WaitingAtDoor, WaitingAtWall, go_on,
    },
    units::{Bearing, Mover, NavState, Path, Unit},
};
use bevy::{
    ecs::{entity::MapEntities, system::SystemParam},
    prelude::*,
};
use std::time::Duration;
use wayline::{
    PathError, Reach, Route,
    crowd::{Activity, Bump, Notice},
};

#[derive(SystemParam)]
pub(crate) struct Outcomes<'w, 's> {
    records: Query<'w, 's, (&'static Unit, &'static RequestRecord)>,
    fixtures: Res<'w, PlacedFixtures>,
    commands: Commands<'w, 's>,
}

/// On a unit that stands at its goal. It lasts while the unit has the same request, or repeats of it.
#[derive(Component, Clone, Copy, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Lingering {
    #[entities]
    pub(super) at: MapCell,
    pub(super) reach: Reach,
    pub(crate) left: Duration,
}

impl Outcomes<'_, '_> {
    #[inline]
    pub(crate) fn pass_on(
        &mut self,
        nav_world: NavWorld,
        crowd: &MapCrowd,
        entity: Entity,
        notice: Notice,
    ) -> Option<()> {
        let owner = |fixture| self.fixtures.entity_for(nav_world, fixture);
        match notice {
            Notice::Entered(cell) => {
                let map_cell = nav_world.name(cell)?;
                self.commands.trigger(CellEntered { entity, cell: map_cell.cell.as_uvec2(), map_cell });
            }
            Notice::AtDoor(door) => self.commands.trigger(WaitingAtDoor { entity, door: owner(door)? }),
            Notice::AtWall(cell) => self.commands.trigger(WaitingAtWall { entity, cell: nav_world.name(cell)? }),
            Notice::Linked { link, from, to } => {
                let (link, entry, exit) = (owner(link)?, nav_world.name(from)?, nav_world.name(to)?);
                let (from, to) = (entry.cell.as_uvec2(), exit.cell.as_uvec2());
                self.commands.trigger(LinkTaken { entity, link, from, to, entry, exit });
            }
            Notice::Routed(route) => {
                let (id, route) = (self.request_of(entity)?, nav_world.name_route(*route));
                self.commands.queue(move |world: &mut World| id.give_path(world, route));
            }
            Notice::Bumped(bump) => {
                let other = if let Bump::Walker(other) = bump { Some(crowd.entity(other)?) } else { None };
                self.commands.trigger(Bumped { entity, other });
            }
            Notice::RouteEnded => {
                let id = self.request_of(entity)?;
                self.commands.queue(move |world: &mut World| id.take_path(world));
            }
            Notice::Arrived(cell, reach) => {
                let (id, cell) = (self.request_of(entity)?, nav_world.name(cell)?);
                self.commands.queue(move |world: &mut World| id.arrive(world, cell, reach, Arrival::AtGoal));
            }
            Notice::Failed(reason) => {
                let id = self.request_of(entity)?;
                self.commands.queue(move |world: &mut World| id.fail(world, reason));
            }
            _ => {}
        }
        Some(())
    }

    /// The request that the unit's walker is carrying out.
    fn request_of(&self, entity: Entity) -> Option<RequestId> {
        let (_, record) = self.records.get(entity).ok().filter(|(unit, record)| record.is_sent(unit))?;
        Some(RequestId::new(entity, record))
    }
}

/// Fails the request that a unit has now, if it has one.
pub(crate) fn fail(entity: Entity, record: &RequestRecord, reason: PathError) -> impl Command + use<> {
    let id = RequestId::new(entity, record);
    move |world: &mut World| id.fail(world, reason)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    AtGoal,
    AfterWait,
}

fn nearest_of(In((unit, map, listed)): In<(Entity, Entity, Vec<Entity>)>, whereabouts: Whereabouts) -> Option<Entity> {
    let middle = whereabouts.axes_on(map, unit)?;
    let distance = |other: Entity| {
        let round = whereabouts.body_on(map, other).map(|(own, radius)| own.distance(middle) - radius);
        round.or_else(|| whereabouts.axes_of_cells(map, other).map(|cell| cell.distance(middle) - 0.5).reduce(f32::min))
    };
    let others = listed.into_iter().filter(|&other| other != unit && whereabouts.cells_on(map, other).is_some());
    others
        .filter_map(|other| Some((distance(other)?, other)))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, other)| other)
}

/// A particular request of a particular unit.
#[derive(Clone, Copy)]
pub(super) struct RequestId {
    entity: Entity,
    serial: Serial,
}

impl RequestId {
    pub(super) fn new(entity: Entity, record: &RequestRecord) -> Self {
        Self { entity, serial: record.serial() }
    }

    fn request(self, world: &World) -> Option<&PathRequest> {
        world.get::<RequestRecord>(self.entity).filter(|record| record.serial() == self.serial && record.is_open())?;
        world.get(self.entity)
    }

    /// Takes the request off its unit, with no cancellation.
    fn close(self, world: &mut World) -> Option<PathRequest> {
        let request = self.request(world)?.clone();
        let mut unit = world.entity_mut(self.entity);
        unit.get_mut::<RequestRecord>()?.close();
        if let Some(mut state) = unit.get_mut::<NavState>() {
            state.activity = Activity::Idle;
            (state.distance_left, state.is_in_range) = (0.0, false);
        }
        unit.remove::<(PathRequest, Path)>();
        Some(request)
    }

    fn fail(self, world: &mut World, reason: PathError) {
        use PathError::{GoalBlocked, GoalOutside, TargetLost, Unreachable};
        if matches!(reason, TargetLost | Unreachable | GoalBlocked | GoalOutside)
            && self.request(world).is_some()
            && world.get_mut::<RequestRecord>(self.entity).is_some_and(|mut record| record.pass_over_job())
        {
            world.entity_mut(self.entity).remove::<Path>();
            world.resource_mut::<Jobseekers>().insert(self.entity);
        } else if let Some(request) = self.close(world) {
            world.trigger(PathFailed { entity: self.entity, goal: request.goal().clone(), tag: request.tag(), reason });
        }
    }

    pub(super) fn arrive(self, world: &mut World, map_cell: MapCell, reach: Reach, arrival: Arrival) {
        let Some((direction, wait)) = self.request(world).map(|request| (request.direction(), request.wait())) else {
            return;
        };
        direction.into_iter().for_each(|direction| _ = self.face(world, map_cell.map, direction));
        if let Some(left) = wait.filter(|wait| arrival == Arrival::AtGoal && !wait.is_zero()) {
            world.entity_mut(self.entity).remove::<Path>().insert_if_new(Lingering { at: map_cell, reach, left });
            return;
        }
        let job = world.get::<RequestRecord>(self.entity).and_then(RequestRecord::job);
        let Some(request) = self.close(world) else { return };
        let target = match request.goal() {
            &Goal::Entity(target) => Some(target),
            Goal::AnyEntity(listed) if request.besets_many() => {
                world.run_system_cached_with(nearest_of, (self.entity, map_cell.map, listed.clone())).ok().flatten()
            }
            _ => job,
        };
        let (goal, tag, cell) = (request.goal().clone(), request.tag(), map_cell.cell.as_uvec2());
        world.trigger(Arrived { entity: self.entity, goal, tag, cell, map_cell, reach, target });
        // What the game's observers order goes before the itinerary.
        world.flush();
        go_on(world, self.entity);
    }

    fn face(self, world: &mut World, map: Entity, direction: Vec3) -> Option<()> {
        let bearing = world.get::<NavFrame>(map)?.layout.axes_of_offset(direction);
        let membership = world.entity_mut(self.entity).insert(Bearing(bearing)).get::<Unit>()?.membership()?;
        // Only a hull has to be turned by its crowd.
        world.get_mut::<MapCrowd>(membership.nav_world)?.turn_to(membership.walker, bearing).ok()
    }

    fn give_path(self, world: &mut World, route: Route) {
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

    fn take_path(self, world: &mut World) {
        if self.request(world).is_some() {
            world.entity_mut(self.entity).remove::<Path>();
        }
    }
}
