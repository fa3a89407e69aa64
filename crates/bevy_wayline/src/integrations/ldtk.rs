//! Makes one grid of the levels that `bevy_ecs_ldtk` has spawned.

use crate::{GridLayout, NavGrid};
use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::{ldtk::LayerInstance, prelude::*};
use wayline::{Grid, Moves, Terrain};

/// Makes an LDtk world a map, from one int-grid layer. Put it beside the `LdtkWorldBundle`.
///
/// The map spans all levels that are spawned, with walls between those that do not touch, and is made anew when they
/// change or the project is reloaded. Cell (0, 0) is its bottom left corner. The levels must be in the project's file.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[type_path = "bevy_wayline::editors::ldtk"]
#[reflect(Component)]
#[must_use]
pub struct LdtkNav {
    layer: String,
    values: HashMap<i32, Terrain>,
    moves: Moves,
}

impl LdtkNav {
    /// Reads the layer of this name, and gives its values these terrains. Other values, and 0 unless listed, are open.
    pub fn new(layer: impl Into<String>, values: impl IntoIterator<Item = (i32, Terrain)>) -> Self {
        Self { layer: layer.into(), values: values.into_iter().collect(), moves: Moves::Four }
    }

    /// With other steps than the four straight ones.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    fn layer_of<'a>(&self, project: &'a LdtkProject, level: &LevelIid) -> Result<&'a LayerInstance, String> {
        let level = project.get_raw_level_by_iid(level.get()).ok_or("a level is not in the project")?;
        let layers = level.layer_instances.as_ref().ok_or("its levels are saved in separate files")?;
        let int_grids = || layers.iter().filter(|layer| !layer.int_grid_csv.is_empty() && layer.c_wid > 0);
        int_grids().find(|layer| layer.identifier.eq_ignore_ascii_case(&self.layer)).ok_or_else(|| {
            let names: Vec<_> = int_grids().map(|layer| &layer.identifier).collect();
            format!("level {:?} has no int-grid layer {:?}, only {names:?}", level.identifier, self.layer)
        })
    }

    /// Each layer comes with its bottom left corner. There is at least one.
    fn stitch(&self, layers: &[(Vec2, &LayerInstance)]) -> Result<(NavGrid, GridLayout), String> {
        let pitch = layers[0].1.grid_size as f32;
        let corner = layers.iter().fold(Vec2::INFINITY, |corner, (at, _)| corner.min(*at));
        let first_cell = |at: Vec2| ((at - corner) / pitch).round().as_uvec2();
        let size_of = |layer: &LayerInstance| IVec2::new(layer.c_wid, layer.c_hei).as_uvec2();
        let ends = layers.iter().map(|&(at, layer)| first_cell(at).saturating_add(size_of(layer)));
        let grid = Grid::from_fn(ends.fold(UVec2::ZERO, UVec2::max), self.moves, |_| Terrain::WALL);
        let cells = layers.iter().flat_map(|&(at, layer)| {
            let rows = layer.int_grid_csv.chunks(layer.c_wid as usize).zip((0..size_of(layer).y).rev());
            let values = rows.flat_map(|(row, y)| (0..).map(move |x| UVec2::new(x, y)).zip(row));
            values
                .map(move |(cell, value)| (first_cell(at) + cell, self.values.get(value).copied().unwrap_or_default()))
        });
        let grid = grid.and_then(|mut grid| grid.set_many(cells).map(|()| grid)).map_err(|error| error.to_string())?;
        Ok((NavGrid::new(grid), GridLayout::xy(pitch).with_origin((corner + pitch / 2.0).extend(0.0))))
    }
}

pub(super) fn read_levels(
    worlds: Query<(Entity, Ref<LdtkNav>, &LdtkProjectHandle, Ref<Children>)>,
    levels: Query<(&LevelIid, Ref<Transform>)>,
    projects: Option<Res<Assets<LdtkProject>>>,
    mut commands: Commands,
) {
    for (world, nav, handle, children) in &worlds {
        let Some(project) = projects.as_ref().and_then(|projects| projects.get(&handle.handle)) else { continue };
        let spawned = || levels.iter_many(children.iter());
        // During a reload there are no levels for a frame, and the old map serves.
        let is_news = nav.is_changed() || children.is_changed() || spawned().any(|(_, at)| at.is_changed());
        if !is_news || spawned().next().is_none() {
            continue;
        }
        let layers = spawned().map(|(level, at)| {
            let layer = nav.layer_of(project, level)?;
            let offset = Vec2::new(layer.px_total_offset_x as f32, -(layer.px_total_offset_y as f32));
            Ok((at.translation.truncate() + offset, layer))
        });
        match layers.collect::<Result<Vec<_>, String>>().and_then(|layers| nav.stitch(&layers)) {
            Ok(map) => _ = commands.entity(world).insert(map),
            Err(cause) => error!("the LDtk world {world} cannot be navigated: {cause}"),
        }
    }
}
