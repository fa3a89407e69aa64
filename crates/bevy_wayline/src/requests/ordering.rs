//! From a request to an order for a crowd.

use super::request::{Ending, Goal, OutOfReach, PathRequest};
use crate::maps::{MapCell, NavFrame, Site};
use bevy::prelude::*;
use wayline::{
    PathError, PathQuery,
    crowd::{Order, TargetId},
};

/// The crowd fills in the start.
const START: UVec2 = UVec2::ZERO;

pub(super) fn target_id(target: Entity) -> TargetId {
    TargetId(target.to_bits())
}

/// Where a request is read.
pub(super) struct Setting<'a> {
    pub(super) site: Site<'a>,
    /// The map whose cells it means, unless it says.
    pub(super) home: Entity,
    /// All of the site's.
    pub(super) maps: &'a [(Entity, NavFrame)],
}

impl Setting<'_> {
    fn frame(&self, map: Entity) -> Result<&NavFrame, PathError> {
        self.maps.iter().find(|(own, _)| *own == map).map(|(_, frame)| frame).ok_or(PathError::Unreachable)
    }

    fn map_under(&self, point: Vec3) -> Entity {
        let has_ground = |map, frame: &NavFrame| {
            frame.signed_cell_at(point).and_then(|cell| self.site.place(MapCell::new(map, cell))).is_some()
        };
        let holders = self.maps.iter().filter(|(map, frame)| has_ground(*map, frame)).map(|&(map, _)| map);
        holders.min_by_key(|&map| map != self.home).unwrap_or(self.home)
    }

    /// To the nearest of those that are on its maps.
    fn query(&self, goals: impl Iterator<Item = MapCell>) -> Result<PathQuery, PathError> {
        let goals: Vec<_> = goals.filter(|goal| self.frame(goal.map).is_ok()).collect();
        if goals.is_empty() { Err(PathError::Unreachable) } else { Ok(self.site.query(START, &goals)) }
    }
}

impl PathRequest {
    pub(super) fn order(&self, setting: &Setting) -> Result<Order, PathError> {
        let Setting { site, home, .. } = *setting;
        let query = match (self.goal(), site) {
            (&Goal::Entity(target), _) => {
                let pursue = if self.ending == Ending::OnArrival { Order::catch } else { Order::follow };
                return Ok(pursue(target_id(target), self.refined(PathQuery::from_cell(START))));
            }
            (&Goal::Point(point), _) => return self.order_to_point(setting, setting.map_under(point), point),
            (&Goal::PointOn(map, point), _) => return self.order_to_point(setting, map, point),
            (&Goal::Cell(cell), Site::Map(..)) => PathQuery::new(START, cell),
            (Goal::Any(cells), Site::Map(..)) => PathQuery::to_any(START, cells.iter().copied()),
            (&Goal::Cell(cell), _) => site.query(START, &[MapCell::from_unsigned(home, cell)]),
            (Goal::Any(cells), _) => setting.query(cells.iter().map(|&cell| MapCell::from_unsigned(home, cell)))?,
            (&Goal::MapCell(cell), _) => setting.query(std::iter::once(cell))?,
            (Goal::AnyMapCell(cells), _) => setting.query(cells.iter().copied())?,
        };
        let given = self.given.clone().and_then(|route| site.place_route(home, route));
        Ok(given.map_or(Order::go(self.refined(query)), Order::along))
    }

    fn order_to_point(&self, setting: &Setting, map: Entity, point: Vec3) -> Result<Order, PathError> {
        let frame = setting.frame(map)?;
        let cell = frame.cell_on_or_off(point).ok_or(PathError::NonFinitePoint)?;
        let order = Order::go(self.refined(setting.site.query(START, &[MapCell::new(map, cell)])));
        Ok(setting.site.place_point(map, frame.layout.axes(point)).into_iter().fold(order, Order::ending_at))
    }

    fn refined(&self, mut query: PathQuery) -> PathQuery {
        if let Some(range) = self.range {
            query = query.within(range);
        }
        if self.out_of_reach == OutOfReach::GoNear {
            query = query.or_nearest();
        }
        query.with_algorithm(self.algorithm)
    }
}
