//! Gathers linked maps into atlases, and keeps those in line with their chunks.
//!
//! Invariant: maps that a link has joined share one navigation world for as long as they exist, so that a lift which
//! comes and goes disturbs nobody.

use super::{
    cell::MapCell,
    chunks::{NavChunk, NavChunks},
    crowd::MapCrowd,
    finder::IsMap,
    frame::NavFrame,
    grid::NavGrid,
    link::MapLink,
    nav_world::{Joined, JoinedMaps, MapAtlas},
    news::MapNews,
};
use crate::seniority::Seniority;
use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet, EntityIndexSet},
        entity_disabling::Disabled,
    },
    prelude::*,
};
use wayline::{Atlas, ChunkId, FloorCell, Grid, Moves, Tables, Tiling};

type Ground = AnyOf<(&'static NavChunks, &'static NavGrid)>;

fn shape_of((chunks, grid): (Option<&NavChunks>, Option<&NavGrid>)) -> Option<(Moves, Tiling)> {
    chunks.map(|own| (own.moves, own.tiling)).or(grid.map(|grid| (grid.moves(), grid.tiling())))
}

/// The links whose maps may have yet to be joined.
#[derive(Resource, Default)]
pub(crate) struct OpenLinks {
    links: EntityIndexSet,
    complained_of: EntityHashSet,
}

pub(super) fn reopen_links_of_dissolved(
    _: On<Remove, Joined>,
    links: Query<Entity, With<MapLink>>,
    open: ResMut<OpenLinks>,
) {
    reopen_links(links, open);
}

pub(crate) fn reopen_links(links: Query<Entity, With<MapLink>>, mut open: ResMut<OpenLinks>) {
    open.links.extend(&links);
}

pub(super) fn note_enabled_link(
    on: On<Remove, Disabled>,
    links: Query<(), (With<MapLink>, Allow<Disabled>)>,
    mut open: ResMut<OpenLinks>,
) {
    open.links.extend(links.contains(on.entity).then_some(on.entity));
}

pub(super) fn join_maps(
    changed: Query<Entity, Changed<MapLink>>,
    seniorities: Query<&Seniority>,
    links: Query<&MapLink>,
    maps: Query<Ground, IsMap>,
    alone: Query<(Entity, &NavChunks, &Seniority), Without<Joined>>,
    mut open: ResMut<OpenLinks>,
    mut commands: Commands,
) {
    for (map, own, _) in alone.iter().sort::<&Seniority>() {
        let shape = (own.moves, own.tiling);
        commands.queue(move |world: &mut World| join(world, [map; 2], shape));
    }
    let OpenLinks { links: open, complained_of } = &mut *open;
    open.extend(&changed);
    open.sort_by_cached_key(|&owner| seniorities.get(owner).ok().copied());
    open.retain(|&owner| {
        let Some(ends) = links.get(owner).ok().map(|link| link.ends().map(|end| end.map)).filter(|[a, b]| a != b)
        else {
            return false;
        };
        let [Some(a), Some(b)] = ends.map(|map| maps.get(map).ok().and_then(shape_of)) else { return true };
        if a == b {
            commands.queue(move |world: &mut World| join(world, ends, a));
        } else if complained_of.insert(owner) {
            error!("the MapLink on {owner} is left out: give its maps the same moves and tiling, not {a:?} and {b:?}");
        }
        a != b
    });
    complained_of.retain(|owner| open.contains(owner));
}

fn join(world: &mut World, maps: [Entity; 2], (moves, tiling): (Moves, Tiling)) {
    let nav_worlds = maps.map(|map| world.get::<Joined>(map).map(|joined| joined.0));
    let nav_world = nav_worlds[0]
        .or(nav_worlds[1])
        .unwrap_or_else(|| world.spawn((MapAtlas::new(Atlas::new(moves, tiling)), MapAtlas::name())).id());
    for (map, old) in maps.into_iter().zip(nav_worlds).filter(|&(_, old)| old != Some(nav_world)) {
        let movers =
            old.and_then(|old| world.get::<JoinedMaps>(old)).map_or(vec![map], |others| others.iter().collect());
        for mover in movers {
            if let Ok(mut mover) = world.get_entity_mut(mover) {
                mover.remove::<MapCrowd>().insert(Joined(nav_world));
            }
        }
    }
}

/// Chunks are never searched, so they need no tables.
pub(super) fn prepare_chunks(
    mut chunks: Query<(Entity, &NavChunk, &mut NavGrid)>,
    bounded: Query<(), (With<NavGrid>, Without<NavChunks>)>,
    mut commands: Commands,
) {
    for (entity, chunk, mut grid) in chunks.iter_mut().filter(|(.., grid)| grid.tables() == Tables::On) {
        grid.bypass_change_detection().set_tables(Tables::Off);
        commands.entity(entity).try_remove::<(MapCrowd, Joined)>();
        if bounded.contains(chunk.map) {
            warn!("the NavChunk on {entity} is left out: its map needs NavChunks in place of a NavGrid");
        }
    }
}

pub(super) fn follow_chunks(
    mut atlases: Query<(Entity, &mut MapAtlas, Option<&JoinedMaps>)>,
    maps: Query<((Entity, &Seniority), Ground, &NavFrame), IsMap>,
    chunks: Query<(Entity, &Seniority, &NavChunk, &NavGrid, &NavFrame)>,
    mut news: ResMut<MapNews>,
    mut commands: Commands,
) {
    let mut by_map = EntityHashMap::<Vec<(Entity, (ChunkId, FloorCell, &Grid))>>::new();
    for (entity, seniority, chunk, grid, frame) in chunks.iter().sort::<&Seniority>() {
        let corner = maps.get(chunk.map).ok().and_then(|(.., whole)| chunk.corner(frame, whole));
        let placed =
            corner.map(|corner| (entity, (ChunkId(seniority.0), MapCell::new(chunk.map, corner).on_floor(), &**grid)));
        by_map.entry(chunk.map).or_default().extend(placed);
    }
    for (nav_world, mut atlas, members) in &mut atlases {
        let floors = || maps.iter_many(members.into_iter().flat_map(|members| members.iter()));
        let mut shapes = floors().filter_map(|(_, ground, _)| shape_of(ground));
        let agreed = shapes.next().filter(|&first| shapes.all(|other| other == first));
        // Maps that have a new tiling are joined afresh.
        if members.is_none() || agreed.is_some_and(|(_, tiling)| tiling != atlas.grid().tiling()) {
            commands.entity(nav_world).despawn();
            continue;
        }
        agreed.into_iter().for_each(|(moves, _)| atlas.grid_mut().set_moves(moves));
        let mut ground = Vec::new();
        for ((map, seniority), (endless, grid), _) in floors() {
            match grid.filter(|_| endless.is_none()) {
                Some(grid) => {
                    ground.push((map, (ChunkId(seniority.0), MapCell::new(map, IVec2::ZERO).on_floor(), &**grid)))
                }
                None => ground.extend(by_map.remove(&map).into_iter().flatten()),
            }
        }
        let coverage: Vec<_> = ground.iter().map(|&(_, (id, corner, grid))| (id, corner, grid.size())).collect();
        if coverage != atlas.coverage {
            atlas.coverage = coverage;
            news.reloaded.insert(nav_world);
            atlas.chunks = ground.iter().map(|&(entity, (id, ..))| (id, entity)).collect();
        }
        for (chunk, error) in atlas.follow(ground.into_iter().map(|(_, chunk)| chunk)) {
            error!("the ground of {} is left out: {error}", atlas.entity_of(chunk).unwrap_or(nav_world));
        }
    }
}
