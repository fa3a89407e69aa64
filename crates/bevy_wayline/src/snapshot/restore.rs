//! From a snapshot's state to a world.
//!
//! The plugin's observers run as components are put back. No request is open meanwhile, so they trigger no outcome, and
//! all that they note down is overwritten afterwards.

use super::{
    capture::notice_changes,
    column::{Column, Values, insert, remove_from_others, run},
    state::State,
};
use crate::{
    fixtures::PlacedFixtures,
    maps::{MapAtlas, MapCrowd, reopen_links},
    requests::{PathRequest, RequestRecord, SetAside},
    save_id::SaveId,
    seniority::Seniority,
    units::{Inbox, Reckoning, Unit},
};
use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet, MapEntities},
        entity_disabling::Disabled,
    },
    platform::collections::HashMap,
    prelude::*,
};
use std::borrow::Cow;

/// Which world a snapshot was taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    ThisWorld,
    Elsewhere,
}

pub(super) fn restore(state: &State, origin: Origin, world: &mut World) {
    world.flush();
    state.next_seniority.reserve();
    run(world, detach_units);
    let entities = find_entities(state, origin, world);
    let held: EntityHashSet = entities.values().copied().collect();
    let mut state = Cow::Borrowed(state);
    if origin == Origin::Elsewhere || entities.iter().any(|(then, now)| then != now) {
        state.to_mut().map_entities(&mut Renaming { entities, origin, world });
    }
    for atlas in run(world, atlases).into_iter().filter(|atlas| !held.contains(atlas)) {
        world.despawn(atlas);
    }
    // Putting a request back would cancel what is set aside.
    remove_from_others::<SetAside>(world, &held, std::iter::empty());
    state.settings.restore(world, &held);
    state.progress.restore(world, &held);
    notice_changes(world);
    state.globals.restore(world, &held);
    run(world, reopen_links);
    admit_newcomers(world, &held);
}

fn detach_units(mut units: Query<(&mut Unit, Option<&mut RequestRecord>), Allow<Disabled>>) {
    for (mut unit, record) in &mut units {
        unit.forget_crowd();
        record.into_iter().for_each(|mut record| _ = record.close());
    }
}

fn atlases(atlases: Query<Entity, With<MapAtlas>>) -> Vec<Entity> {
    atlases.iter().collect()
}

/// The entity that each of the snapshot's is in this world. Those that are missing are spawned.
fn find_entities(state: &State, origin: Origin, world: &mut World) -> EntityHashMap<Entity> {
    let present: HashMap<SaveId, Entity> =
        Values::<SaveId>::capture(world).iter().map(|&(entity, id)| (id, entity)).collect();
    let mut entities = EntityHashMap::with_capacity(state.ids.len());
    for &(then, id) in state.ids.iter() {
        entities.insert(then, present.get(&id).copied().unwrap_or_else(|| world.spawn(id).id()));
    }
    for &(then, _) in state.progress.atlases.iter() {
        let is_here = origin == Origin::ThisWorld && world.get::<MapAtlas>(then).is_some();
        entities.insert(then, if is_here { then } else { world.spawn(MapAtlas::name()).id() });
    }
    entities
}

struct Renaming<'w> {
    entities: EntityHashMap<Entity>,
    origin: Origin,
    world: &'w mut World,
}

impl EntityMapper for Renaming<'_> {
    /// An entity that the snapshot does not hold had been despawned. Here, its id must name nothing either.
    fn get_mapped(&mut self, then: Entity) -> Entity {
        *self.entities.entry(then).or_insert_with(|| match self.origin {
            Origin::ThisWorld => then,
            Origin::Elsewhere => {
                let dead = self.world.spawn_empty().id();
                self.world.despawn(dead);
                dead
            }
        })
    }

    fn set_mapped(&mut self, then: Entity, now: Entity) {
        self.entities.insert(then, now);
    }
}

/// The restored crowds and grids know nothing of the entities that the snapshot does not hold. Those begin afresh, as
/// if they had just been spawned.
fn admit_newcomers(world: &mut World, held: &EntityHashSet) {
    let mut newcomers = run(world, |all: Query<(Entity, AnyOf<(&Unit, &Seniority)>), Allow<Disabled>>| {
        all.iter()
            .map(|(entity, (unit, own))| (unit.map(|unit| unit.seniority).or(own.copied()), entity))
            .collect::<Vec<_>>()
    });
    newcomers.retain(|(_, entity)| !held.contains(entity));
    newcomers.sort_unstable();
    for (_, entity) in newcomers {
        if let Some(mut seniority) = world.get_mut::<Seniority>(entity) {
            *seniority = Seniority::default();
            world.resource_mut::<PlacedFixtures>().look_again(entity);
            world.entity_mut(entity).remove::<MapCrowd>();
        }
        if let Some(mut unit) = world.get_mut::<Unit>(entity) {
            unit.seniority = Seniority::default();
            insert(world, entity, Reckoning::default());
            world.resource_mut::<Inbox>().push(entity);
        }
        if let Some(request) = world.get::<PathRequest>(entity).cloned() {
            insert(world, entity, request);
        }
    }
}
