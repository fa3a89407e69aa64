//! Dresses the tilemaps that `bevy_ecs_tiled` spawns as the layers of one map.

use crate::{NavLayer, NavTile, TilemapNav};
use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_tiled::prelude::{
    tiled::{Properties, PropertyValue},
    *,
};
use std::{num::NonZeroU8, str::FromStr};
use wayline::{Moves, Terrain, TerrainKind};

/// Makes a `TiledMap` a map, also after it is reloaded. Tiles get their terrain from these custom properties:
///
/// | Property | Value |
/// |---|---|
/// | `wall` | true or false |
/// | `weight` | 1 to 255 |
/// | `kind` | 0 to 255, for a [`TerrainKind`] |
///
/// The highest layer whose tile has any of them decides a cell. In the lowest layer, a tile with none is open.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_wayline::editors::tiled"]
#[reflect(Component, Default)]
#[must_use]
pub struct TiledNav {
    base: TilemapNav,
    flags: Vec<(String, Terrain)>,
}

impl TiledNav {
    /// With other steps than the four straight ones.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { base: self.base.with_moves(moves), ..self }
    }

    /// The terrain of cells that have no tile.
    pub fn with_empty_cells(self, terrain: Terrain) -> Self {
        Self { base: self.base.with_empty_cells(terrain), ..self }
    }

    /// Gives this terrain to tiles on which a property of the game's own, such as `collides`, is true.
    pub fn with_flag(mut self, property: impl Into<String>, terrain: Terrain) -> Self {
        self.flags.push((property.into(), terrain));
        self
    }

    fn terrain(&self, properties: &Properties) -> Result<Option<Terrain>, String> {
        for (name, terrain) in &self.flags {
            if read(properties, name, "true or false")? == Some(true) {
                return Ok(Some(*terrain));
            }
        }
        let is_wall: Option<bool> = read(properties, "wall", "true or false")?;
        let weight: Option<NonZeroU8> = read(properties, "weight", "a whole number from 1 to 255")?;
        let kind: Option<u8> = read(properties, "kind", "a whole number from 0 to 255")?;
        let ground = match (is_wall, weight, kind) {
            (None, None, None) => return Ok(None),
            (Some(true), ..) => Terrain::WALL,
            _ => Terrain::weighted(weight.map_or(1, NonZeroU8::get)),
        };
        Ok(Some(ground.with_kind(kind.map_or(TerrainKind::PLAIN, TerrainKind))))
    }
}

/// A new property in Tiled is a string unless its type is changed, so values are read by their text.
fn read<T: FromStr>(properties: &Properties, name: &str, expected: &str) -> Result<Option<T>, String> {
    let mut found = properties.iter().filter(|(key, _)| key.trim().eq_ignore_ascii_case(name));
    let text = match (found.next(), found.next()) {
        (None, _) => return Ok(None),
        (Some(_), Some(_)) => return Err(format!("it has the property {name:?} twice")),
        (Some((_, PropertyValue::BoolValue(value))), _) => value.to_string(),
        (Some((_, PropertyValue::IntValue(value))), _) => value.to_string(),
        (Some((_, PropertyValue::FloatValue(value))), _) => value.to_string(),
        (Some((_, PropertyValue::StringValue(value))), _) => value.trim().to_ascii_lowercase(),
        (Some((_, other)), _) => format!("{other:?}"),
    };
    text.parse().map(Some).map_err(|_| format!("its property {name:?} must be {expected}, not {text:?}"))
}

pub(super) fn read_layers(
    maps: Query<(Entity, &TiledNav, &TiledMap), Or<(Changed<TiledNav>, Changed<TiledMapStorage>)>>,
    assets: Option<Res<Assets<TiledMapAsset>>>,
    children: Query<&Children>,
    tilemaps: Query<&ChildOf, With<TiledTilemap>>,
    tiles: Query<(Entity, &TiledTilesetId, &TiledTileId), With<TiledTile>>,
    mut commands: Commands,
) {
    for (map, nav, handle) in &maps {
        let Some(asset) = assets.as_ref().and_then(|assets| assets.get(&handle.0)) else { continue };
        let mut terrains = HashMap::new();
        let mut height = 0_u16;
        let mut layer = None;
        // Each layer has a tilemap for each tileset.
        for tilemap in children.iter_descendants_depth_first(map) {
            let Ok(child_of) = tilemaps.get(tilemap) else { continue };
            if layer.replace(child_of.parent()) != Some(child_of.parent()) {
                height = height.saturating_add(1);
            }
            let above = NavLayer::above(map).at_height(height);
            commands.entity(tilemap).insert(if height == 1 { above.with_other_tiles(Terrain::OPEN) } else { above });
            for (tile, tileset, id) in tiles.iter_many(children.relationship_sources::<Children>(tilemap)) {
                let terrain = terrains.entry((tileset.0, id.0)).or_insert_with(|| {
                    let tile = get_tile_from_map(&asset.map, tileset.0, id.0)?;
                    let complain = |cause: &String| error!("tile {} of {:?}: {cause}", id.0, tile.tileset().name);
                    nav.terrain(&tile.properties).inspect_err(complain).ok()?
                });
                match *terrain {
                    Some(terrain) => _ = commands.entity(tile).insert(NavTile(terrain)),
                    None => _ = commands.entity(tile).remove::<NavTile>(),
                }
            }
        }
        // Until its tiles are there, units must not take the map for open ground.
        if layer.is_some() {
            let shape = (asset.tilemap_size, grid_size_from_map(&asset.map), tilemap_type_from_map(&asset.map));
            commands.entity(map).insert((nav.base.clone(), shape, asset.largest_tile_size));
        }
    }
}
