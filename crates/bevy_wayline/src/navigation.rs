//! Questions that are answered at once.

use crate::{
    NavFrame, NavGrid,
    sim::{Traffic, Unit},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use wayline::Grid;

/// Answers questions about maps and the units on them, as of the last tick.
#[derive(SystemParam)]
pub struct Navigation<'w, 's> {
    maps: Query<'w, 's, (&'static NavGrid, &'static NavFrame, Option<&'static Traffic>)>,
    units: Query<'w, 's, &'static Unit>,
}

impl Navigation<'_, '_> {
    /// The map, if there is exactly one.
    pub fn only_map(&self) -> Option<MapView<'_>> {
        self.maps.single().ok().map(MapView::new)
    }

    /// The map on this entity.
    pub fn map(&self, map: Entity) -> Option<MapView<'_>> {
        self.maps.get(map).ok().map(MapView::new)
    }

    /// The world points that a unit means to pass: the centre that it is stepping to, then each turn.
    pub fn way_ahead(&self, unit: Entity) -> impl Iterator<Item = Vec3> {
        let link = self.units.get(unit).ok().and_then(|unit| unit.link);
        let way = link.and_then(|link| {
            let (_, frame, traffic) = self.maps.get(link.map).ok()?;
            Some(traffic?.crowd.way_ahead(link.walker).map(|cell| frame.center(cell)))
        });
        way.into_iter().flatten()
    }
}

/// One map, from [`Navigation`].
#[derive(Clone, Copy)]
pub struct MapView<'a> {
    grid: &'a Grid,
    frame: &'a NavFrame,
    traffic: Option<&'a Traffic>,
}

impl<'a> MapView<'a> {
    fn new((grid, frame, traffic): (&'a NavGrid, &'a NavFrame, Option<&'a Traffic>)) -> Self {
        Self { grid, frame, traffic }
    }

    /// Its cells.
    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// Where they are in the world.
    pub fn frame(&self) -> &'a NavFrame {
        self.frame
    }

    /// The [`Solid`](crate::Solid) unit that stands on a cell or is entering it, or else the one still leaving it.
    pub fn occupant(&self, cell: impl Into<UVec2>) -> Option<Entity> {
        let traffic = self.traffic?;
        traffic.entity(traffic.crowd.occupant(cell)?)
    }
}
