//! A *navigation world* is an entity that has a crowd. A map that stands alone is its own. Maps that links join, and
//! those of chunks, are the floors of an [`Atlas`] on an entity of the plugin's, whose grid has other cell numbers.

use super::{
    cell::{MapCell, floor_of, map_floor},
    grid::NavGrid,
};
use crate::seniority::Seniority;
use bevy::{
    ecs::{entity::MapEntities, query::QueryItem},
    platform::collections::HashMap,
    prelude::*,
};
use wayline::{Atlas, ChunkId, FixtureId, FloorCell, Grid, MoveRange, PathError, PathQuery, Route};

/// The navigation world of a map that is not its own.
#[derive(Component)]
#[relationship(relationship_target = JoinedMaps)]
pub(crate) struct Joined(pub(crate) Entity);

/// In the order in which they joined.
#[derive(Component)]
#[relationship_target(relationship = Joined)]
pub(crate) struct JoinedMaps(Vec<Entity>);

#[derive(Component, Deref, DerefMut, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
#[require(Seniority)]
pub(crate) struct MapAtlas {
    #[deref]
    atlas: Atlas,
    /// A chunk's id is its entity's seniority, so that the newest of those that overlap counts.
    pub(super) chunks: HashMap<ChunkId, Entity>,
    /// The corner and the size of each chunk.
    pub(super) coverage: Vec<(ChunkId, FloorCell, UVec2)>,
}

impl MapAtlas {
    pub(super) fn new(atlas: Atlas) -> Self {
        Self { atlas, chunks: HashMap::new(), coverage: Vec::new() }
    }

    pub(crate) fn entity_of(&self, chunk: ChunkId) -> Option<Entity> {
        self.chunks.get(&chunk).copied()
    }

    pub(crate) fn name() -> Name {
        Name::new("Wayline atlas")
    }
}

impl MapEntities for MapAtlas {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.atlas.rename_floors(|floor| map_floor(floor, mapper));
        self.chunks.values_mut().for_each(|chunk| chunk.map_entities(mapper));
        self.coverage.iter_mut().for_each(|(_, corner, _)| corner.floor = map_floor(corner.floor, mapper));
    }
}

pub(crate) type NavWorldData = (Entity, AnyOf<(&'static MapAtlas, &'static NavGrid)>);
pub(crate) type NavWorldGrid = AnyOf<(&'static mut MapAtlas, &'static mut NavGrid)>;

/// For tables and discoveries. They change no cost, so a game that watches its grid for changes need not hear of them.
pub(crate) fn grid_mut<'a>(nav_world: &'a mut QueryItem<NavWorldGrid>) -> Option<&'a mut Grid> {
    match nav_world {
        (Some(atlas), _) => Some(atlas.grid_mut()),
        (None, grid) => grid.as_mut().map(|grid| &mut **grid.bypass_change_detection()),
    }
}

/// Translates between a navigation world's grid and the cells of its maps.
#[derive(Clone, Copy)]
pub(crate) enum NavWorld<'a> {
    Map(Entity, &'a Grid),
    Atlas(&'a MapAtlas),
}

impl<'a> NavWorld<'a> {
    pub(crate) fn new((entity, (atlas, grid)): QueryItem<'a, '_, NavWorldData>) -> Option<Self> {
        atlas.map(Self::Atlas).or(grid.map(|grid| Self::Map(entity, grid)))
    }

    pub(crate) fn grid(self) -> &'a Grid {
        match self {
            Self::Map(_, grid) => grid,
            Self::Atlas(atlas) => atlas.grid(),
        }
    }

    /// Where a cell is on the grid, if it is loaded.
    pub(crate) fn place(self, at: MapCell) -> Option<UVec2> {
        match self {
            Self::Map(map, grid) => Some(at.cell.as_uvec2()).filter(|&cell| at.map == map && grid.get(cell).is_some()),
            Self::Atlas(atlas) => atlas.cell(at.on_floor()),
        }
    }

    /// The map and the cell that a cell of the grid stands for.
    #[inline]
    pub(crate) fn name(self, cell: UVec2) -> Option<MapCell> {
        match self {
            Self::Map(map, _) => Some(MapCell::from_unsigned(map, cell)),
            Self::Atlas(atlas) => MapCell::from_floor(atlas.floor_cell(cell)?),
        }
    }

    /// Where a point, along the axes of a map, is along the grid's.
    pub(crate) fn place_point(self, map: Entity, axes: Vec2) -> Option<Vec2> {
        let Self::Atlas(atlas) = self else { return Some(axes) };
        let tiling = atlas.grid().tiling();
        let offset = atlas.offset(MapCell::new(map, tiling.from_axes(tiling.nearest_axes(axes))).on_floor())?;
        Some(axes + tiling.to_axes(offset.as_uvec2()).as_vec2())
    }

    /// To the nearest of some goals on its maps, from a cell of the grid.
    pub(crate) fn query(self, start: UVec2, goals: &[MapCell]) -> PathQuery {
        match (self, goals) {
            (Self::Map(..), [goal]) => PathQuery::toward(start, goal.cell),
            (Self::Map(..), _) => PathQuery::to_any(start, goals.iter().map(|goal| goal.cell.as_uvec2())),
            (Self::Atlas(atlas), _) => {
                let goals: Vec<_> = goals.iter().map(|goal| goal.on_floor()).collect();
                goals.first().map_or(PathQuery::to_any(start, []), |&any| atlas.query(any, &goals).starting_on(start))
            }
        }
    }

    /// A query that is in one map's numbers.
    pub(crate) fn place_query(self, map: Entity, query: &PathQuery) -> PathQuery {
        match self {
            Self::Map(..) => query.clone(),
            Self::Atlas(atlas) => atlas.query_on(floor_of(map), query),
        }
    }

    /// A route that is in its maps' numbers or, if it does not say which those are, in this map's.
    pub(crate) fn place_route(self, map: Entity, route: Route) -> Option<Route> {
        match self {
            Self::Map(..) => Some(route),
            Self::Atlas(atlas) => atlas.route_on_grid(floor_of(map), route),
        }
    }

    pub(crate) fn name_route(self, route: Route) -> Route {
        match self {
            Self::Map(..) => route,
            Self::Atlas(atlas) => atlas.route_on_floors(route),
        }
    }

    /// In the numbers of the map that it starts on.
    pub(crate) fn range(self, query: &PathQuery, budget: f64) -> Result<MoveRange, PathError> {
        match self {
            Self::Map(_, grid) => MoveRange::new(grid, query, budget),
            Self::Atlas(atlas) => atlas.range(query, budget),
        }
    }

    /// For a fixture of the grid: the entity whose grid it was placed on, if any, and the id that it was given.
    pub(crate) fn name_fixture(self, id: FixtureId) -> Option<(Option<Entity>, FixtureId)> {
        match self {
            Self::Map(map, _) => Some((Some(map), id)),
            Self::Atlas(atlas) => {
                atlas.fixture_source(id).map(|(chunk, id)| (chunk.and_then(|chunk| atlas.entity_of(chunk)), id))
            }
        }
    }
}
