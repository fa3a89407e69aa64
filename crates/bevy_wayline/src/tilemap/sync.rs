//! Carries changed tiles over to their grids.

use super::{
    NavLayer, NavTile, TileEdited, TileWatch, TilemapNav,
    geometry::Geometry,
    stacks::{Cover, Height, Patch, Spot, Stacks},
};
use crate::{
    GridLayout, NavGrid,
    schedule::{MapSystems, ReadMaps},
};
use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;
use wayline::{Edge, Grid, Terrain};

/// What must be read again, whether or not a scan would find it. `RemovedComponents` would forget on frames without a
/// tick.
#[derive(Resource, Default)]
struct Reported {
    tiles: Vec<Entity>,
    tilemaps: EntityHashSet,
}

pub(crate) fn plugin(app: &mut App) {
    let read = |world: &mut World| -> Result { Ok(world.run_system_cached(read_tiles)?) };
    app.register_type::<(TilemapNav, NavLayer, NavTile, TileWatch)>()
        .add_systems(ReadMaps, (read, write_grids).chain().in_set(MapSystems::Tiles))
        .init_resource::<Stacks>()
        .init_resource::<Reported>()
        .init_resource::<TileWatch>()
        .add_observer(|on: On<TileEdited>, mut reported: ResMut<Reported>| reported.tiles.push(on.entity))
        .add_observer(note_insertion)
        .add_observer(|on: On<Insert, Patch>, patches: Query<&Patch, Allow<Disabled>>, mut stacks: ResMut<Stacks>| {
            patches.get(on.entity).into_iter().for_each(|patch| stacks.lay_patch(on.entity, patch));
        })
        .add_observer(|on: On<Discard, Patch>, patches: Query<&Patch, Allow<Disabled>>, mut stacks: ResMut<Stacks>| {
            patches.get(on.entity).into_iter().for_each(|patch| stacks.lift_patch(on.entity, patch));
        })
        .add_observer(
            |on: On<Remove, (TilePos, TilemapId, NavTile, TileTextureIndex)>, mut reported: ResMut<Reported>| {
                reported.tiles.push(on.entity);
            },
        )
        .add_observer(|on: On<Remove, (TilemapNav, NavLayer)>, mut reported: ResMut<Reported>| {
            _ = reported.tilemaps.insert(on.entity)
        })
        .add_observer(|on: On<Remove, TilemapNav>, mut commands: Commands| {
            commands.entity(on.entity).try_remove::<NavGrid>();
        });
}

fn note_insertion(
    on: On<Insert, (TilePos, TilemapId, NavTile, TileTextureIndex)>,
    watch: Res<TileWatch>,
    mut reported: ResMut<Reported>,
) {
    if *watch == TileWatch::Reports {
        reported.tiles.push(on.entity);
    }
}

type Tile = (Entity, &'static TilePos, &'static TilemapId, Option<&'static NavTile>, Option<&'static TileTextureIndex>);

/// The cells, by map, whose tiles have changed since their grids were last written.
pub(crate) fn unwritten_cells(world: &mut World) -> Vec<(Entity, Vec<UVec2>)> {
    _ = world.run_system_cached(read_tiles);
    world.get_resource::<Stacks>().map(|stacks| stacks.dirty.clone().into_iter().collect()).unwrap_or_default()
}

pub(crate) fn write_again(world: &mut World, map: Entity, cells: &[UVec2]) {
    if let Some(mut stacks) = world.get_resource_mut::<Stacks>() {
        stacks.dirty.entry(map).or_default().extend(cells);
    }
}

fn read_tiles(
    changed: Query<Tile, Or<(Changed<TilePos>, Changed<TilemapId>, Changed<NavTile>, Changed<TileTextureIndex>)>>,
    tiles: Query<Tile>,
    tilemaps: Query<AnyOf<(&TilemapNav, &NavLayer)>>,
    reconfigured: Query<Entity, Or<(Changed<TilemapNav>, Changed<NavLayer>)>>,
    watch: Res<TileWatch>,
    mut reported: ResMut<Reported>,
    mut stacks: ResMut<Stacks>,
) {
    let Reported { tiles: named, tilemaps: mut whole } = std::mem::take(&mut *reported);
    whole.extend(&reconfigured);
    named.iter().for_each(|&tile| stacks.lift(tile));
    let scans = *watch == TileWatch::Scan || watch.is_changed();
    let changed = (scans && !tilemaps.is_empty()).then(|| changed.iter()).into_iter().flatten();
    let of_whole =
        (!whole.is_empty()).then(|| tiles.iter().filter(|(_, _, id, ..)| whole.contains(&id.0))).into_iter().flatten();
    for (tile, position, id, own, texture) in
        changed.filter(|(_, _, id, ..)| !whole.contains(&id.0)).chain(of_whole).chain(tiles.iter_many(&named))
    {
        let position = UVec2::from(position);
        let source = match tilemaps.get(id.0) {
            Ok((Some(base), _)) => {
                let bare = Some((Height::Layer(0), Terrain::OPEN)).filter(|&(_, open)| open != base.empty);
                Some((Spot { map: id.0, cell: position }, 0, &base.legend, bare))
            }
            Ok((None, Some(layer))) => {
                let spot = Spot { map: layer.base, cell: layer.cell_of(position) };
                Some((spot, layer.height, &layer.legend, layer.bare.map(|bare| (Height::Bare, bare))))
            }
            _ => None,
        };
        let cover = source.and_then(|(spot, height, legend, bare)| {
            let listed = || legend.textures.get(&texture?.0).copied();
            let own = own.map(|own| own.0).or_else(listed).or(legend.others);
            let (height, terrain) = own.map(|terrain| (Height::Layer(height), terrain)).or(bare)?;
            Some((spot, Cover { owner: tile, height, terrain }))
        });
        match cover {
            Some((spot, cover)) => stacks.lay(spot, cover),
            None => stacks.lift(tile),
        }
    }
}

fn write_grids(
    mut maps: Query<(Entity, Ref<TilemapNav>, Geometry, Option<(&mut NavGrid, &mut GridLayout)>)>,
    mut stacks: ResMut<Stacks>,
    mut refused: Local<EntityHashSet>,
    mut commands: Commands,
) -> Result {
    let (mut dirty, mut dirty_edges) = (std::mem::take(&mut stacks.dirty), std::mem::take(&mut stacks.dirty_edges));
    refused.retain(|&map| maps.contains(map));
    for (map, nav, geometry, current) in &mut maps {
        let size = geometry.size();
        let tiling = geometry.tiling();
        let terrain = |cell| stacks.terrain(Spot { map, cell }).unwrap_or(nav.empty);
        let Some((mut grid, mut layout)) = current.filter(|(grid, _)| (grid.size(), grid.tiling()) == (size, tiling))
        else {
            match Grid::from_fn(size, nav.moves, terrain) {
                Ok(grid) => {
                    let mut grid = grid.with_tiling(tiling);
                    write_edges(&mut grid, map, &stacks, stacks.edges_of(map))?;
                    commands.entity(map).insert((NavGrid::new(grid), geometry.layout()));
                }
                Err(error) if refused.insert(map) => {
                    error!("the tilemap {map} cannot be navigated: {error}");
                    commands.entity(map).remove::<NavGrid>();
                }
                Err(_) => {}
            }
            continue;
        };
        refused.remove(&map);
        layout.set_if_neq(geometry.layout());
        let mut cells = dirty.remove(&map).unwrap_or_default();
        // Tiles come in the order of a query.
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        if nav.is_changed() {
            cells = grid.iter().map(|(cell, _)| cell).collect();
            grid.set_moves(nav.moves);
        }
        let edits = cells.into_iter().map(|cell| (cell, terrain(cell)));
        let edits: Vec<_> = edits.filter(|&(cell, new)| grid.beneath(cell).is_some_and(|old| old != new)).collect();
        if !edits.is_empty() {
            grid.set_many(edits)?;
        }
        if let Some(edges) = dirty_edges.remove(&map) {
            write_edges(&mut grid, map, &stacks, edges.into_iter())?;
        }
    }
    Ok(())
}

fn write_edges(grid: &mut Grid, map: Entity, stacks: &Stacks, edges: impl Iterator<Item = [UVec2; 2]>) -> Result {
    let on_grid = edges.filter(|&[from, to]| grid.edge(from, to).is_some() && grid.get(to).is_some());
    let wanted =
        |edge @ [from, to]: [UVec2; 2]| (from, to, if stacks.has_edge(map, edge) { Edge::Wall } else { Edge::Open });
    let mut edges: Vec<_> = on_grid.map(wanted).collect();
    edges.sort_unstable_by_key(|&(from, to, _)| (from.to_array(), to.to_array()));
    Ok(grid.set_edges(edges)?)
}
