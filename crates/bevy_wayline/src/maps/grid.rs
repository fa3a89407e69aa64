//! Maps, and which units are on them.

use super::{
    chunks::NavChunks,
    frame::{GridLayout, NavFrame},
    hierarchy::Hierarchy,
    news::MapNews,
};
use crate::seniority::Seniority;
use bevy::{ecs::entity::EntityHashSet, prelude::*};
use wayline::{Grid, GridError, Terrain};

/// Makes its entity a map. It derefs to the [`Grid`], and an edit counts from the next tick.
///
/// The entity's `Transform` and [`GridLayout`] place it in the world. If it moves, its units move with it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// let map = world.spawn((NavGrid::new(Grid::from_picture("...", Moves::Four)?), GridLayout::xy(16.0))).id();
/// world.get_mut::<NavGrid>(map).unwrap().set((1, 0), Terrain::WALL)?;
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Component, Clone, Debug, Deref, DerefMut, Reflect)]
#[type_path = "bevy_wayline::map"]
#[reflect(Component)]
#[require(Transform, GridLayout, NavFrame, Seniority)]
pub struct NavGrid(Grid);

impl NavGrid {
    /// A map of this grid. The plugin builds the grid's speed-up tables, so you need not call `optimize`.
    pub fn new(grid: Grid) -> Self {
        Self(grid)
    }

    /// Changes one cell, as [`Grid::set`] does.
    // Through `Deref` alone, `Reflect::set` would be found first.
    pub fn set(&mut self, cell: impl Into<UVec2>, terrain: Terrain) -> Result<(), GridError> {
        self.0.set(cell, terrain)
    }
}

/// The map that a unit, an obstacle, a door or a link is on. The plugin changes it when a unit takes a
/// [`MapLink`](crate::MapLink).
///
/// You can leave it out if the world has only one map, or if the entity is a descendant of a map or of an entity with
/// `OnMap`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn recruit(cellar: Entity, commands: &mut Commands) {
///     commands.spawn((Mover::new(4.0), OnMap(cellar)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::map"]
#[reflect(Component)]
#[relationship(relationship_target = MapUnits)]
pub struct OnMap(pub Entity);

/// The entities that name this map with [`OnMap`].
#[derive(Component, Debug, Default, Reflect)]
#[type_path = "bevy_wayline::map"]
#[reflect(Component)]
#[relationship_target(relationship = OnMap)]
pub struct MapUnits(EntityHashSet);

/// On a map while it is scaled to no area. It keeps the frame that it had, and all on it keep their cells.
#[derive(Component, Default)]
pub(crate) struct Flattened;

pub(super) fn place_maps(
    mut maps: Query<(Entity, AnyOf<(&NavChunks, &NavGrid)>, &GridLayout, &mut NavFrame, Has<Flattened>)>,
    hierarchy: Hierarchy,
    mut news: ResMut<MapNews>,
    mut commands: Commands,
) {
    for (map, (chunks, grid), own, mut frame, was_flattened) in &mut maps {
        let layout = own.transformed(hierarchy.global(map).unwrap_or_default().affine());
        let is_flattened = own.has_area() && !layout.has_area();
        match (was_flattened, is_flattened) {
            (false, true) => _ = commands.entity(map).try_insert(Flattened),
            (true, false) => _ = commands.entity(map).try_remove::<Flattened>(),
            _ => {}
        }
        let layout = if is_flattened { frame.layout } else { layout };
        if let Some(new) = chunks
            .map(|chunks| NavFrame::endless(chunks.tiling, layout))
            .or(grid.map(|grid| NavFrame::new(grid, layout)))
            && frame.set_if_neq(new)
        {
            news.moved.insert(map);
        }
    }
}
