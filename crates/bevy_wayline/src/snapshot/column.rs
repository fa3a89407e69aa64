//! The ways in which one component, or one resource, is copied out of a world and put back.

use crate::{maps::MapAtlas, save_id::SaveId};
use bevy::{
    ecs::{
        component::Mutable,
        entity::{EntityHashSet, MapEntities},
        entity_disabling::Disabled,
    },
    prelude::*,
};
use std::marker::PhantomData;

/// The entities that a snapshot holds. Atlases are the plugin's own, so they have no ids.
pub(super) type IsHeld = (Or<(With<SaveId>, With<MapAtlas>)>, Allow<Disabled>);

pub(super) trait Column: Clone + MapEntities {
    fn capture(world: &mut World) -> Self;

    /// Other entities than the `held` ones are left alone.
    fn restore(&self, world: &mut World, held: &EntityHashSet);
}

/// Bevy keeps a cached system's query, which would cost more to build than to run.
pub(super) fn run<Out: Default + 'static, Marker>(
    world: &mut World,
    system: impl IntoSystem<(), Out, Marker> + 'static,
) -> Out {
    world.run_system_cached(system).unwrap_or_default()
}

/// Takes a component off the held entities that did not have it.
pub(super) fn remove_from_others<T: Component>(
    world: &mut World,
    held: &EntityHashSet,
    owners: impl Iterator<Item = Entity>,
) {
    let present = run(world, owners_of::<T>);
    let mut owners = owners.peekable();
    // They mostly come in the same order, which saves building a set.
    let mut surplus: Vec<Entity> = present.into_iter().filter(|entity| owners.next_if_eq(entity).is_none()).collect();
    let owners: EntityHashSet = owners.collect();
    surplus.retain(|entity| held.contains(entity) && !owners.contains(entity));
    for entity in surplus {
        _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<T>());
    }
}

fn owners_of<T: Component>(owners: Query<Entity, (With<T>, IsHeld)>) -> Vec<Entity> {
    owners.iter().collect()
}

/// An observer of the game's may have despawned the entity meanwhile.
pub(super) fn insert(world: &mut World, entity: Entity, component: impl Component) {
    _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.insert(component));
}

/// How a value is put on an entity.
pub(super) trait Put<T> {
    fn put(world: &mut World, entity: Entity, value: &T);
}

/// In place, and only if it differs, so that a game sees a change only where there is one.
#[derive(Clone)]
pub(super) enum IfChanged {}

/// As [`IfChanged`], for an immutable component.
#[derive(Clone)]
pub(super) enum Reinserted {}

/// In place, for the plugin's own components, which nothing watches.
#[derive(Clone)]
pub(super) enum Always {}

impl<T: Component<Mutability = Mutable> + Clone + PartialEq> Put<T> for IfChanged {
    fn put(world: &mut World, entity: Entity, value: &T) {
        match world.get_mut::<T>(entity) {
            Some(present) if *present == *value => {}
            Some(mut present) => present.clone_from(value),
            None => insert(world, entity, value.clone()),
        }
    }
}

impl<T: Component + Clone + PartialEq> Put<T> for Reinserted {
    fn put(world: &mut World, entity: Entity, value: &T) {
        if world.get(entity) != Some(value) {
            insert(world, entity, value.clone());
        }
    }
}

impl<T: Component<Mutability = Mutable> + Clone> Put<T> for Always {
    fn put(world: &mut World, entity: Entity, value: &T) {
        match world.get_mut::<T>(entity) {
            Some(mut present) => present.clone_from(value),
            None => insert(world, entity, value.clone()),
        }
    }
}

/// A component's value on each entity that has it.
#[derive(Clone, Deref, DerefMut)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Values<T, How = IfChanged>(#[deref] Vec<(Entity, T)>, PhantomData<How>);

impl<T: Component + Clone, How: Put<T> + Clone> Column for Values<T, How> {
    fn capture(world: &mut World) -> Self {
        let read = |values: Query<(Entity, &T), IsHeld>| {
            let mut copies = Vec::with_capacity(values.count());
            values.iter().for_each(|(entity, value)| copies.push((entity, value.clone())));
            copies
        };
        Self(run(world, read), PhantomData)
    }

    fn restore(&self, world: &mut World, held: &EntityHashSet) {
        remove_from_others::<T>(world, held, self.iter().map(|&(entity, _)| entity));
        self.iter().for_each(|(entity, value)| How::put(world, *entity, value));
    }
}

impl<T: Component, How> MapEntities for Values<T, How> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for (entity, value) in &mut self.0 {
            entity.map_entities(mapper);
            T::map_entities(value, mapper);
        }
    }
}

/// The entities that have a marker component.
#[derive(Deref, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Marked<T>(
    #[deref]
    #[entities]
    Vec<Entity>,
    PhantomData<T>,
);

impl<T> Clone for Marked<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: Component + Default> Column for Marked<T> {
    fn capture(world: &mut World) -> Self {
        Self(run(world, owners_of::<T>), PhantomData)
    }

    fn restore(&self, world: &mut World, held: &EntityHashSet) {
        remove_from_others::<T>(world, held, self.iter().copied());
        for &entity in &self.0 {
            if world.get::<T>(entity).is_none() {
                insert(world, entity, T::default());
            }
        }
    }
}

/// A resource that the plugin always has.
#[derive(Clone, Deref)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Global<T>(T);

impl<T: Resource<Mutability = Mutable> + Clone + Default> Column for Global<T> {
    fn capture(world: &mut World) -> Self {
        Self(world.get_resource().cloned().unwrap_or_default())
    }

    fn restore(&self, world: &mut World, _: &EntityHashSet) {
        world.get_resource_or_init::<T>().clone_from(&self.0);
    }
}

impl<T: Resource> MapEntities for Global<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        T::map_entities(&mut self.0, mapper);
    }
}
