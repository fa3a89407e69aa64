//! Writes levels onto their floors' grids as they come, and walls as they go.

use super::{
    LdtkFloor, LdtkNav,
    levels::{Ground, Projects},
};
use crate::{GridLayout, NavGrid, OnMap, maps::Annex};
use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use std::collections::BTreeMap;
use wayline::{Grid, GridError, Terrain, limits::MAX_SIDE};

/// A level as it was spawned.
#[derive(Clone, Copy, PartialEq)]
struct Spawned {
    entity: Entity,
    depth: i32,
    translation: Vec2,
}

/// The cells that all floors of a world have.
#[derive(Clone, Copy, Default, PartialEq)]
struct Span {
    corner: Vec2,
    pitch: f32,
    size: UVec2,
    extent: Extent,
}

/// Which levels a span is round.
#[derive(Clone, Copy, Default, PartialEq)]
enum Extent {
    #[default]
    Spawned,
    Project,
}

impl Span {
    /// Round some rectangles of cells, each with its bottom left corner.
    fn round(parts: impl Iterator<Item = (Vec2, UVec2)> + Clone, pitch: f32) -> Self {
        let corner = parts.clone().fold(Vec2::INFINITY, |corner, (at, _)| corner.min(at));
        let span = Self { corner, pitch, size: UVec2::ZERO, extent: Extent::Spawned };
        Self {
            size: parts.map(|(at, size)| span.cell_at(at).saturating_add(size)).fold(UVec2::ZERO, UVec2::max),
            ..span
        }
    }

    fn cell_at(&self, corner: Vec2) -> UVec2 {
        ((corner - self.corner) / self.pitch).round().as_uvec2()
    }
}

struct Floor {
    map: Entity,
    /// Each with its first cell and its size.
    levels: Vec<(Spawned, UVec2, UVec2)>,
}

#[derive(Component, Default)]
pub(crate) struct Floors {
    seen: Vec<Spawned>,
    span: Span,
    by_depth: BTreeMap<i32, Floor>,
}

pub(crate) fn read_levels(
    mut worlds: Query<(Entity, Ref<LdtkNav>, &mut Floors, &LdtkProjectHandle, &Children)>,
    levels: Query<(Entity, &LevelIid, &Transform, Option<Ref<Children>>)>,
    layers: Query<(), Added<LayerMetadata>>,
    mut grids: Query<&mut NavGrid>,
    projects: Projects,
    settings: Option<Res<LdtkSettings>>,
    mut commands: Commands,
) {
    for (world, nav, mut floors, handle, children) in &mut worlds {
        let Some(project) = projects.projects.as_ref().and_then(|all| all.get(&handle.handle)) else { continue };
        let mut respawned = Vec::new();
        let raw = levels.iter_many(children).filter_map(|(entity, iid, at, content)| {
            let is_new = content
                .is_some_and(|content| content.is_changed() && content.iter().any(|layer| layers.contains(layer)));
            respawned.extend(is_new.then_some(entity));
            let level = project.get_raw_level_by_iid(iid.get())?;
            Some((Spawned { entity, depth: level.world_depth, translation: at.translation.truncate() }, level))
        });
        let raw: Vec<_> = raw.collect();
        let is_as_seen = raw.iter().map(|&(spawned, _)| spawned).eq(floors.seen.iter().copied());
        // During a reload there are no levels for a frame, and the old map serves.
        if raw.is_empty() || (is_as_seen && respawned.is_empty() && !nav.is_changed()) {
            continue;
        }
        floors.seen = raw.iter().map(|&(spawned, _)| spawned).collect();
        let read = |&(spawned, level)| Ok((spawned, Ground::new(&nav, level, projects.layers_of(project, level)?)?));
        let written = raw.iter().map(read).collect::<Result<Vec<_>, String>>().and_then(|present| {
            let behaviour = settings.as_ref().map(|settings| settings.level_spawn_behavior);
            let span = span_of(project, &present, behaviour.unwrap_or_default());
            let is_stale = |level: Entity| nav.is_changed() || respawned.contains(&level);
            floors.arrange(world, span, &present, &mut commands);
            floors.write(&nav, &present, is_stale, &mut grids, &mut commands).map_err(|error| error.to_string())
        });
        if let Err(cause) = written {
            error!("the LDtk world {world} cannot be navigated: {cause}");
        }
    }
}

/// `present` has at least one level.
fn span_of(project: &LdtkProject, present: &[(Spawned, Ground)], behaviour: LevelSpawnBehavior) -> Span {
    let (pitch, offset) = (present[0].1.pitch(), present[0].1.offset());
    let spawned = present.iter().map(|(level, ground)| (level.translation + ground.offset(), ground.size()));
    let all: Vec<_> = project
        .iter_raw_levels()
        .map(|level| {
            let size = IVec2::new(level.px_wid, level.px_hei).as_vec2();
            (
                Vec2::new(level.world_x as f32, -(level.world_y as f32 + size.y)) + offset,
                (size / pitch).ceil().as_uvec2(),
            )
        })
        .collect();
    let whole = Span::round(all.into_iter().chain(spawned.clone()), pitch);
    match behaviour {
        LevelSpawnBehavior::UseWorldTranslation { .. } if whole.size.max_element() <= MAX_SIDE => {
            return Span { extent: Extent::Project, ..whole };
        }
        LevelSpawnBehavior::UseWorldTranslation { .. } => {
            warn_once!(
                "an LDtk project spans over {MAX_SIDE} cells, so its cells are renumbered as levels come and go: \
                 send units to points"
            );
        }
        LevelSpawnBehavior::UseZeroTranslation => {}
    }
    Span::round(spawned, pitch)
}

impl Floors {
    /// Gives each depth that is present a map.
    fn arrange(&mut self, world: Entity, span: Span, present: &[(Spawned, Ground)], commands: &mut Commands) {
        self.span = span;
        let depths = || present.iter().map(|(level, _)| level.depth);
        let own = self.by_depth.iter().find(|(_, floor)| floor.map == world).map(|(&depth, _)| depth);
        // Once there are several floors, the game may have linked them.
        if own.is_none_or(|own| self.by_depth.len() == 1 && depths().all(|depth| depth != own)) {
            let heir = depths()
                .filter(|depth| !self.by_depth.contains_key(depth))
                .min_by_key(|&depth| (depth.unsigned_abs(), depth));
            if let Some(depth) = heir {
                let floor = own.and_then(|own| self.by_depth.remove(&own));
                self.by_depth.insert(depth, floor.unwrap_or(Floor { map: world, levels: Vec::new() }));
                commands.entity(world).insert(LdtkFloor(depth));
            }
        }
        for depth in depths() {
            self.by_depth.entry(depth).or_insert_with(|| {
                let map = commands.spawn((LdtkFloor(depth), Annex, Transform::default(), ChildOf(world))).id();
                Floor { map, levels: Vec::new() }
            });
        }
    }

    fn write(
        &mut self,
        nav: &LdtkNav,
        present: &[(Spawned, Ground)],
        is_stale: impl Fn(Entity) -> bool,
        grids: &mut Query<&mut NavGrid>,
        commands: &mut Commands,
    ) -> Result<(), GridError> {
        let span = self.span;
        let layout = GridLayout::xy(span.pitch).with_origin((span.corner + span.pitch / 2.0).extend(0.0));
        for (&depth, floor) in &mut self.by_depth {
            let here = || present.iter().filter(|(level, _)| level.depth == depth);
            let place = |(level, ground): &(Spawned, Ground)| {
                (*level, span.cell_at(level.translation + ground.offset()), ground.size())
            };
            let old = std::mem::replace(&mut floor.levels, here().map(place).collect());
            let is_renumbered = old.iter().any(|was| floor.levels.iter().any(|is| is.0 == was.0 && is.1 != was.1));
            let is_replaced = old.iter().any(|was| {
                was.0.depth != depth || (span.extent == Extent::Spawned && floor.levels.iter().all(|is| is.0 != was.0))
            });
            let kept =
                grids.get_mut(floor.map).ok().filter(|grid| grid.size() == span.size && !is_renumbered && !is_replaced);
            let gone = old.iter().filter(|level| kept.is_some() && !floor.levels.contains(level));
            let mut edits: Vec<_> = gone
                .flat_map(|&(_, first, size)| {
                    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (first + UVec2::new(x, y), Terrain::WALL)))
                })
                .filter(|(cell, _)| cell.cmplt(span.size).all())
                .collect();
            let is_news =
                |level: &(Spawned, UVec2, UVec2)| kept.is_none() || !old.contains(level) || is_stale(level.0.entity);
            for (level, (_, ground)) in floor.levels.iter().zip(here()).filter(|(level, _)| is_news(level)) {
                ground.check_values();
                edits.extend(ground.cells().map(|(cell, terrain)| (level.1 + cell, terrain)));
                commands.entity(level.0.entity).try_insert(OnMap(floor.map));
            }
            match kept {
                Some(mut grid) => {
                    grid.set_moves(nav.moves);
                    grid.set_many(edits)?;
                }
                None => {
                    let mut grid = Grid::from_fn(span.size, nav.moves, |_| Terrain::WALL)?;
                    grid.set_many(edits)?;
                    commands.entity(floor.map).try_insert(NavGrid::new(grid));
                }
            }
            commands.entity(floor.map).try_insert(layout);
        }
        Ok(())
    }
}
