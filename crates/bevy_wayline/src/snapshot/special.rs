//! The columns that are no plain copy of a component.

use super::column::{Column, IsHeld, Put, Reinserted, insert, remove_from_others, run};
use crate::{
    maps::{Joined, JoinedMaps, NavGrid},
    save_id::SaveId,
    schedule::PeakPlanningBudget,
};
use bevy::{
    ecs::{
        entity::{EntityHashSet, MapEntities},
        entity_disabling::Disabled,
    },
    prelude::*,
};
use wayline::GridState;

/// A clone of a [`NavGrid`] would be another grid, which its crowd would not know.
#[derive(Clone, Deref)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grids(Vec<(Entity, GridState)>);

impl Column for Grids {
    fn capture(world: &mut World) -> Self {
        Self(run(world, |grids: Query<(Entity, &NavGrid), IsHeld>| {
            grids.iter().map(|(entity, grid)| (entity, GridState::of(grid))).collect::<Vec<_>>()
        }))
    }

    fn restore(&self, world: &mut World, held: &EntityHashSet) {
        remove_from_others::<NavGrid>(world, held, self.iter().map(|&(entity, _)| entity));
        for (entity, state) in &self.0 {
            let grid = NavGrid::new(state.clone().into_grid());
            match world.get_mut::<NavGrid>(*entity) {
                // Only its tables and its fog can differ, and a game is not told of those.
                Some(mut present) if present.checksum() == grid.checksum() => *present.bypass_change_detection() = grid,
                Some(mut present) => *present = grid,
                None => insert(world, *entity, grid),
            }
        }
    }
}

impl MapEntities for Grids {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.iter_mut().for_each(|(entity, _)| entity.map_entities(mapper));
    }
}

/// The maps of each atlas, in the order in which they joined it.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Floors(Vec<(Entity, Vec<Entity>)>);

impl Column for Floors {
    fn capture(world: &mut World) -> Self {
        Self(run(world, |atlases: Query<(Entity, &JoinedMaps)>| {
            atlases.iter().map(|(atlas, maps)| (atlas, maps.iter().collect())).collect::<Vec<_>>()
        }))
    }

    fn restore(&self, world: &mut World, _: &EntityHashSet) {
        let Self(present) = Self::capture(world);
        for &map in present.iter().filter(|floors| !self.0.contains(floors)).flat_map(|(_, maps)| maps) {
            _ = world.get_entity_mut(map).map(|mut map| _ = map.remove::<Joined>());
        }
        for (atlas, maps) in self.0.iter().filter(|floors| !present.contains(floors)) {
            maps.iter().for_each(|&map| insert(world, map, Joined(*atlas)));
        }
    }
}

impl MapEntities for Floors {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for (atlas, maps) in &mut self.0 {
            atlas.map_entities(mapper);
            maps.map_entities(mapper);
        }
    }
}

/// Each child, and its parent. A parent that has no id is the game's to put back.
#[derive(Clone, Deref, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Parents(#[entities] Vec<[Entity; 2]>);

impl Column for Parents {
    fn capture(world: &mut World) -> Self {
        Self(run(
            world,
            |children: Query<(Entity, &ChildOf), IsHeld>, named: Query<(), (With<SaveId>, Allow<Disabled>)>| {
                let pairs = children.iter().map(|(child, of)| [child, of.parent()]);
                pairs.filter(|&[_, parent]| named.contains(parent)).collect::<Vec<_>>()
            },
        ))
    }

    fn restore(&self, world: &mut World, held: &EntityHashSet) {
        let children: EntityHashSet = self.iter().map(|&[child, _]| child).collect();
        for &[child, _] in
            Self::capture(world).iter().filter(|[child, _]| held.contains(child) && !children.contains(child))
        {
            _ = world.get_entity_mut(child).map(|mut child| _ = child.remove::<ChildOf>());
        }
        self.iter().for_each(|&[child, parent]| Reinserted::put(world, child, &ChildOf(parent)));
    }
}

/// The cells of each tilemap whose tiles were edited after the last tick.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct EditedTiles(Vec<(Entity, Vec<UVec2>)>);

#[cfg_attr(not(feature = "tilemap"), allow(unused_variables))]
impl Column for EditedTiles {
    fn capture(world: &mut World) -> Self {
        #[cfg(feature = "tilemap")]
        return Self(crate::tilemap::unwritten_cells(world));
        #[cfg(not(feature = "tilemap"))]
        Self::default()
    }

    fn restore(&self, world: &mut World, _: &EntityHashSet) {
        #[cfg(feature = "tilemap")]
        self.0.iter().for_each(|(map, cells)| crate::tilemap::write_again(world, *map, cells));
    }
}

impl MapEntities for EditedTiles {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.iter_mut().for_each(|(map, _)| map.map_entities(mapper));
    }
}

/// A world need not have one.
#[derive(Clone, Deref, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct PeakBudget(Option<PeakPlanningBudget>);

impl Column for PeakBudget {
    fn capture(world: &mut World) -> Self {
        Self(world.get_resource().copied())
    }

    fn restore(&self, world: &mut World, _: &EntityHashSet) {
        match self.0 {
            Some(budget) => world.insert_resource(budget),
            None => _ = world.remove_resource::<PeakPlanningBudget>(),
        }
    }
}
