//! The cells of one LDtk level.

use super::LdtkNav;
use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::{
    ldtk::{LayerInstance, Level},
    prelude::*,
};
use std::collections::BTreeSet;
use wayline::Terrain;

#[derive(SystemParam)]
pub(crate) struct Projects<'w> {
    pub(super) projects: Option<Res<'w, Assets<LdtkProject>>>,
    #[cfg(feature = "ldtk_external_levels")]
    external: Option<Res<'w, Assets<bevy_ecs_ldtk::assets::LdtkExternalLevel>>>,
}

impl Projects<'_> {
    #[cfg_attr(not(feature = "ldtk_external_levels"), allow(unused_variables))]
    pub(super) fn layers_of<'a>(
        &'a self,
        project: &'a LdtkProject,
        level: &'a Level,
    ) -> Result<&'a [LayerInstance], String> {
        #[cfg(feature = "ldtk_external_levels")]
        if let bevy_ecs_ldtk::assets::LdtkProjectData::Parent(parent) = project.data() {
            let loaded = self.external.as_ref().and_then(|levels| parent.get_external_level_by_iid(levels, &level.iid));
            let layers = loaded.and_then(|loaded| loaded.raw().layer_instances.as_deref());
            return layers.ok_or_else(|| format!("the file of level {:?} is not loaded", level.identifier));
        }
        let cure = "its levels are saved in separate files, so turn on bevy_wayline's feature `ldtk_external_levels`";
        level.layer_instances.as_deref().ok_or(cure.into())
    }
}

/// The int-grid layers of a level that are read, the lowest first.
pub(super) struct Ground<'a> {
    level: &'a Level,
    layers: Vec<(&'a LayerInstance, &'a HashMap<i32, Terrain>)>,
}

impl<'a> Ground<'a> {
    pub(super) fn new(nav: &'a LdtkNav, level: &'a Level, layers: &'a [LayerInstance]) -> Result<Self, String> {
        let int_grids =
            || layers.iter().filter(|layer| !layer.int_grid_csv.is_empty() && layer.c_wid > 0 && layer.grid_size > 0);
        let find = |name: &str| {
            int_grids().find(|layer| layer.identifier.eq_ignore_ascii_case(name)).ok_or_else(|| {
                let names: Vec<_> = int_grids().map(|layer| &layer.identifier).collect();
                format!("level {:?} has no int-grid layer {name:?}, only {names:?}", level.identifier)
            })
        };
        let wanted =
            std::iter::once((&nav.layer, &nav.values)).chain(nav.above.iter().map(|(name, values)| (name, values)));
        Ok(Self {
            level,
            layers: wanted.map(|(name, values)| Ok((find(name)?, values))).collect::<Result<_, String>>()?,
        })
    }

    pub(super) fn pitch(&self) -> f32 {
        self.layers[0].0.grid_size as f32
    }

    pub(super) fn size(&self) -> UVec2 {
        IVec2::new(self.layers[0].0.c_wid, self.layers[0].0.c_hei).as_uvec2()
    }

    /// From the level's bottom left corner to that of its cells.
    pub(super) fn offset(&self) -> Vec2 {
        offset_of(self.layers[0].0) * Vec2::new(1.0, -1.0)
    }

    /// From the bottom left.
    pub(super) fn cells(&self) -> impl Iterator<Item = (UVec2, Terrain)> {
        let size = self.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y))).map(move |cell| {
            let from_top = Vec2::new(cell.x as f32, (size.y - 1 - cell.y) as f32);
            let pixel = offset_of(self.layers[0].0) + (from_top + 0.5) * self.pitch();
            let said = |(layer, values): &(&LayerInstance, &HashMap<i32, Terrain>)| {
                values.get(value_at(layer, pixel)?).copied()
            };
            (cell, self.layers.iter().rev().find_map(said).unwrap_or_default())
        })
    }

    /// Warns if something is painted in the level, and none of it has a terrain.
    pub(super) fn check_values(&self) {
        let painted = |layer: &'a LayerInstance| layer.int_grid_csv.iter().filter(|&&value| value != 0);
        let (lowest, _) = self.layers[0];
        let unlisted: BTreeSet<_> = painted(lowest).collect();
        let has_terrain =
            self.layers.iter().any(|(layer, values)| layer.int_grid_csv.iter().any(|value| values.contains_key(value)));
        if !has_terrain && !unlisted.is_empty() {
            let (level, layer) = (&self.level.identifier, &lowest.identifier);
            warn!(
                "level {level:?} has no walls: layer {layer:?} has only the values {unlisted:?}, \
                 so list those that block in LdtkNav::new"
            );
        }
    }
}

fn offset_of(layer: &LayerInstance) -> Vec2 {
    IVec2::new(layer.px_total_offset_x, layer.px_total_offset_y).as_vec2()
}

/// At a pixel from the level's top left.
fn value_at(layer: &LayerInstance, pixel: Vec2) -> Option<&i32> {
    let at = ((pixel - offset_of(layer)) / layer.grid_size as f32).floor().as_ivec2();
    let is_inside = (0..layer.c_wid).contains(&at.x) && at.y >= 0;
    is_inside.then(|| layer.int_grid_csv.get(at.y as usize * layer.c_wid as usize + at.x as usize))?
}
