//! Lays fog on grids, and reveals what is seen and felt.

use super::{
    components::{NavFog, Sight},
    last_look::{LastLook, Look},
};
use crate::{
    fixtures::Whereabouts,
    maps::{MapCell, MapCrowd, NavChunk, NavGrid, NavWorld, NavWorldData, NavWorldGrid},
    schedule::SameThread,
    units::{NavTeam, Unit, overlay_of},
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use std::collections::BTreeMap;
use wayline::Overlay;

pub(super) fn hide_new_ground(fogs: Query<&NavFog>, mut grids: Query<(Entity, &mut NavGrid, Option<&NavChunk>)>) {
    for (entity, mut grid, chunk) in grids.iter_mut().take_while(|_| !fogs.is_empty()) {
        let Ok(fog) = fogs.get(chunk.map_or(entity, NavChunk::map)) else { continue };
        for overlay in fog.overlays() {
            if !grid.has_fog(overlay)
                && let Err(error) = grid.bypass_change_detection().set_fog(overlay, Some(fog.assumed))
            {
                error_once!("the NavFog of {entity} has too many teams: {error}");
            }
        }
    }
}

/// Only once the fog is gone can it be seen what took its place.
pub(super) fn lift_fog(on: On<Discard, NavFog>, fogs: Query<&NavFog, Allow<Disabled>>, mut commands: Commands) {
    let Ok(old) = fogs.get(on.entity).cloned() else { return };
    let map = on.entity;
    commands.queue(move |world: &mut World| {
        let kept: Vec<Overlay> = world.get::<NavFog>(map).into_iter().flat_map(NavFog::overlays).collect();
        let mut grids = world.query_filtered::<(Entity, &mut NavGrid, Option<&NavChunk>), Allow<Disabled>>();
        for (_, mut grid, _) in grids.iter_mut(world).filter(|(own, _, chunk)| chunk.map_or(*own, NavChunk::map) == map)
        {
            old.overlays()
                .filter(|overlay| !kept.contains(overlay))
                .for_each(|overlay| _ = grid.set_fog(overlay, None));
        }
    });
}

pub(super) fn discover(
    mut eyes: Query<(Entity, &Sight, &mut LastLook, Option<&NavTeam>, Option<&Unit>)>,
    mut nav_worlds: ParamSet<(Query<(NavWorldData, &MapCrowd)>, Query<NavWorldGrid>)>,
    whereabouts: Whereabouts,
    time: Res<Time>,
    _: SameThread,
) {
    let mut news = BTreeMap::<(Entity, Overlay), Vec<UVec2>>::new();
    let crowds = nav_worlds.p0();
    for (data @ (holder, _), crowd) in &crowds {
        for (overlay, cell) in
            NavWorld::new(data).into_iter().flat_map(|nav_world| crowd.discoveries(nav_world.grid(), time.delta()))
        {
            news.entry((holder, overlay)).or_default().push(cell);
        }
    }
    for (entity, sight, mut last_look, team, unit) in &mut eyes {
        let overlay = overlay_of(team);
        if let Some(map) = whereabouts.map_of(entity, unit.and_then(Unit::map))
            && let Some((data @ (holder, _), _)) =
                whereabouts.nav_world_of(map).and_then(|holder| crowds.get(holder).ok())
            && let Some(nav_world) = NavWorld::new(data).filter(|nav_world| nav_world.grid().has_fog(overlay))
            && let Some(eye) =
                whereabouts.cell_on(map, entity).and_then(|cell| nav_world.place(MapCell::new(map, cell)))
            && last_look.renew(Look { overlay, eye, range: sight.0 }, nav_world.grid().revision())
        {
            news.entry((holder, overlay)).or_default().extend(nav_world.grid().discoveries(overlay, eye, sight.0));
        }
    }
    for ((holder, overlay), mut cells) in news.into_iter().filter(|(_, cells)| !cells.is_empty()) {
        // The eyes came in the order of a query.
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        reveal(&mut nav_worlds.p1(), holder, overlay, cells);
    }
}

fn reveal(grids: &mut Query<NavWorldGrid>, nav_world: Entity, overlay: Overlay, cells: Vec<UVec2>) {
    let chunks: Vec<_> = match grids.get_mut(nav_world) {
        Ok((Some(mut atlas), _)) => {
            let ids = atlas.reveal(overlay, &cells);
            ids.into_iter().filter_map(|id| Some((id, atlas.entity_of(id)?))).collect()
        }
        Ok((_, Some(mut grid))) => return grid.bypass_change_detection().reveal(overlay, cells),
        _ => return,
    };
    for (id, chunk) in chunks {
        if let Ok([(Some(mut atlas), _), (_, Some(mut grid))]) = grids.get_many_mut([nav_world, chunk]) {
            atlas.pass_on_discoveries(id, grid.bypass_change_detection());
        }
    }
}
