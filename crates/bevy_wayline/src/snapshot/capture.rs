//! From a world to a snapshot's state.

use super::{
    column::{Column, Values, run},
    state::{Globals, Progress, Settings, State},
};
use crate::{
    fixtures::notice_fixtures,
    fog::Sight,
    maps::{MapAtlas, NavFrame},
    movement::notice_units,
    requests::{ClaimedBy, PathRequest},
    save_id::{SaveError, SaveId},
    seniority::Seniority,
    units::{MovedUnits, Mover, Solid},
};
use bevy::{
    ecs::{
        entity::{EntityHashMap, MapEntities},
        entity_disabling::Disabled,
    },
    platform::collections::HashSet,
    prelude::*,
};

type Navigates =
    Or<(With<Seniority>, With<NavFrame>, With<Mover>, With<Solid>, With<PathRequest>, With<Sight>, With<ClaimedBy>)>;

pub(super) fn capture(world: &mut World) -> Result<State, SaveError> {
    world.flush();
    let unnamed = |entities: Query<Entity, (Navigates, Without<SaveId>, Without<MapAtlas>, Allow<Disabled>)>| {
        entities.iter().next()
    };
    if let Some(entity) = run(world, unnamed) {
        return Err(SaveError::Unnamed(entity));
    }
    let ids = Values::<SaveId>::capture(world);
    let mut seen = HashSet::with_capacity(ids.len());
    if let Some(&(_, twice)) = ids.iter().find(|&&(_, id)| !seen.insert(id)) {
        return Err(SaveError::DuplicateId(twice));
    }
    let mut settings = Settings::capture(world);
    check_references(world, &mut settings)?;
    notice_changes(world);
    let mut progress = Progress::capture(world);
    if world.contains_resource::<MovedUnits>() {
        undo_smoothing(&mut progress);
    }
    Ok(State { ids, settings, progress, globals: Globals::capture(world), next_seniority: Seniority::default() })
}

/// Turns Bevy's change ticks, which cannot be copied, into lists that can.
pub(super) fn notice_changes(world: &mut World) {
    run(world, notice_units);
    run(world, notice_fixtures);
}

fn check_references(world: &World, settings: &mut Settings) -> Result<(), SaveError> {
    let mut check = FindUnnamed { world, found: None };
    settings.requests.map_entities(&mut check);
    settings.itineraries.map_entities(&mut check);
    settings.maps_named.map_entities(&mut check);
    settings.claims.map_entities(&mut check);
    settings.keep_out.map_entities(&mut check);
    settings.keep_in.map_entities(&mut check);
    check.found.map_or(Ok(()), |entity| Err(SaveError::Unsaved(entity)))
}

/// It maps each entity to itself.
struct FindUnnamed<'w> {
    world: &'w World,
    found: Option<Entity>,
}

impl EntityMapper for FindUnnamed<'_> {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        if self.world.get_entity(entity).is_ok_and(|entity| !entity.contains::<SaveId>()) {
            self.found = Some(entity);
        }
        entity
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// What is drawn between ticks differs from peer to peer.
fn undo_smoothing(Progress { tracks, unit_frames, transforms, .. }: &mut Progress) {
    let frames: EntityHashMap<_> = unit_frames.iter().map(|(unit, frame)| (*unit, frame)).collect();
    let mut moved: EntityHashMap<_> =
        tracks.iter_mut().filter(|(_, track)| track.has_moved()).map(|(unit, track)| (*unit, track)).collect();
    for (entity, transform) in transforms.iter_mut() {
        if let Some((track, frame)) = moved.get_mut(entity).zip(frames.get(entity)) {
            track.settle(frame, transform);
        }
    }
}
