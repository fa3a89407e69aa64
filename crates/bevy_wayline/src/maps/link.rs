//! Links between maps.

use super::cell::MapCell;
use crate::seniority::Seniority;
use bevy::prelude::*;
use wayline::{FloorFixture, Link};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Ways {
    One,
    Two,
}

/// Stairs, a lift, a ladder or a portal between two cells of any maps. The two maps must have the same moves and
/// tiling.
///
/// Routes lead across maps that are linked, and are the cheapest over all of them. A unit that takes the link triggers
/// [`MapChanged`](crate::MapChanged) and [`LinkTaken`](crate::LinkTaken).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// # let [hall, attic] = [(); 2].map(|()| world.spawn_empty().id());
/// world.spawn(MapLink::two_way(MapCell::new(hall, (4, 0)), MapCell::new(attic, (4, 2))).with_cost(3));
/// world.spawn((Mover::new(4.0), OnMap(hall), PathRequest::to_map_cell(MapCell::new(attic, (9, 9)))));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[must_use]
#[require(Seniority)]
pub struct MapLink {
    #[entities]
    pub(crate) from: MapCell,
    #[entities]
    pub(crate) to: MapCell,
    pub(crate) cost: u16,
    pub(crate) ways: Ways,
}

impl MapLink {
    /// A link that leads only from `from` to `to`, at the cost of one step.
    pub fn one_way(from: MapCell, to: MapCell) -> Self {
        Self { from, to, cost: 1, ways: Ways::One }
    }

    /// A link that leads both ways between `a` and `b`, at the cost of one step.
    pub fn two_way(a: MapCell, b: MapCell) -> Self {
        Self { ways: Ways::Two, ..Self::one_way(a, b) }
    }

    /// Makes the link cost as much, and take as long, as `cost` steps over open ground.
    pub fn with_cost(self, cost: u16) -> Self {
        Self { cost, ..self }
    }

    /// Its entry and its exit.
    pub fn ends(&self) -> [MapCell; 2] {
        [self.from, self.to]
    }

    /// For when both ends are on one grid.
    pub(crate) fn on_grid(&self) -> Link {
        let link = if self.ways == Ways::One { Link::one_way } else { Link::two_way };
        link(self.from.cell.as_uvec2(), self.to.cell.as_uvec2()).with_cost(self.cost)
    }

    pub(crate) fn on_floors(&self) -> FloorFixture {
        let link = if self.ways == Ways::One { FloorFixture::one_way } else { FloorFixture::two_way };
        link(self.from.on_floor(), self.to.on_floor(), self.cost)
    }
}
