//! From a request to an order for a crowd.

use super::{
    options::RequestOption,
    request::{Ending, Goal, OutOfReach, PathRequest},
};
use crate::maps::{Aim, MapCell, NavFrame, NavWorld};
use bevy::prelude::*;
use wayline::{
    PathError, PathQuery,
    crowd::{Order, TargetId, WalkerId},
};

/// The crowd fills in the start.
const START: UVec2 = UVec2::ZERO;

/// What the unit itself adds to a request.
#[derive(Default)]
pub(crate) struct ResolvedTarget {
    /// A job, or its threats.
    pub(crate) target: Option<TargetId>,
    /// Of a step or a swap, or a wanderer's home.
    pub(crate) end: Option<MapCell>,
    /// Its own in a group that it rejoins, with the point there along the axes of that map.
    pub(crate) place: Option<(MapCell, Vec2)>,
    pub(crate) partner: Option<WalkerId>,
    /// Cells of the navigation world's grid.
    pub(crate) avoided: Vec<UVec2>,
}

/// Where a request is read.
pub(crate) struct Setting<'a> {
    pub(crate) nav_world: NavWorld<'a>,
    /// The map whose cells it means, unless it says.
    pub(crate) base_map: Entity,
    /// All of the navigation world's.
    pub(crate) maps: &'a [(Entity, NavFrame)],
}

impl Setting<'_> {
    fn frame(&self, map: Entity) -> Result<&NavFrame, PathError> {
        self.maps.iter().find(|(own, _)| *own == map).map(|(_, frame)| frame).ok_or(PathError::Unreachable)
    }

    fn map_under(&self, point: Vec3) -> Entity {
        let has_ground = |map, frame: &NavFrame| {
            frame.signed_cell_at(point).and_then(|cell| self.nav_world.place(MapCell::new(map, cell))).is_some()
        };
        let holders = self.maps.iter().filter(|(map, frame)| has_ground(*map, frame)).map(|&(map, _)| map);
        holders.min_by_key(|&map| map != self.base_map).unwrap_or(self.base_map)
    }

    /// To the nearest of those that are on its maps.
    fn query(&self, goals: impl Iterator<Item = MapCell>) -> Result<PathQuery, PathError> {
        let goals: Vec<_> = goals.filter(|goal| self.frame(goal.map).is_ok()).collect();
        if goals.is_empty() { Err(PathError::Unreachable) } else { Ok(self.nav_world.query(START, &goals)) }
    }
}

impl PathRequest {
    pub(crate) fn order(&self, setting: &Setting, own: ResolvedTarget) -> Result<Order, PathError> {
        if self.ending == Ending::Never && self.wait().is_some() {
            return Err(PathError::NeverArrives);
        }
        let frame = setting.frame(setting.base_map)?;
        let facing = self.direction().map(|direction| frame.layout.axes_of_offset(direction));
        Ok(self.terms.iter().fold(self.plain_order(setting, own)?, |order, option| match option {
            RequestOption::TakingTurns => order.taking_turns(),
            &RequestOption::Reach(reach) => order.within_reach(reach),
            RequestOption::Surrounding => order.surrounding(),
            &RequestOption::Points(points) => order.spending_at_most(points),
            RequestOption::Formation(formation) => order.in_formation(formation.clone(), facing),
            _ => order,
        }))
    }

    fn plain_order(&self, setting: &Setting, own: ResolvedTarget) -> Result<Order, PathError> {
        let Setting { nav_world, base_map, .. } = *setting;
        let refined = |query| self.refined(query).avoiding(own.avoided.iter().copied());
        let to_target = || refined(PathQuery::from_cell(START));
        let pursue = if self.ending == Ending::OnArrival { Order::catch } else { Order::follow };
        let to_point = |map: Entity, point: Vec3| {
            let frame = setting.frame(map)?;
            let cell = frame.cell_on_or_off(point).ok_or(PathError::NonFinitePoint)?;
            let order = Order::go(refined(nav_world.query(START, &[MapCell::new(map, cell)])));
            Ok(nav_world.place_point(map, frame.layout.axes(point)).into_iter().fold(order, Order::ending_at))
        };
        if let Some((cell, point)) = own.place {
            let order = Order::go(refined(nav_world.query(START, &[cell])).or_nearest());
            return Ok(nav_world.place_point(cell.map, point).into_iter().fold(order, Order::ending_at));
        }
        let query = match (self.goal(), nav_world) {
            (&Goal::Entity(target), _) => return Ok(pursue(Aim::Entity(target).id(), to_target())),
            (Goal::AnyEntity(_), _) => return Ok(pursue(own.target.ok_or(PathError::TargetLost)?, to_target())),
            (Goal::AwayFrom(_), _) => {
                let flee = if self.ending == Ending::OnArrival { Order::flee } else { Order::keep_away };
                return Ok(flee(own.target.ok_or(PathError::TargetLost)?, to_target()));
            }
            (Goal::Wander, _) => {
                let home = own.end.and_then(|home| nav_world.place(home)).ok_or(PathError::GoalOutside)?;
                return Ok(Order::wander(home, self.range.unwrap_or_default()));
            }
            (Goal::Step(_), _) => {
                return Ok(Order::step(own.end.and_then(|end| nav_world.place(end)).unwrap_or(UVec2::MAX)));
            }
            (Goal::Swap(_), _) => match own.partner {
                Some(partner) => return Ok(Order::swap_with(partner)),
                None => setting.query(std::iter::once(own.end.ok_or(PathError::TargetLost)?))?,
            },
            (&Goal::Point(point), _) => return to_point(setting.map_under(point), point),
            (&Goal::PointOn(map, point), _) => return to_point(map, point),
            (&Goal::Cell(cell), NavWorld::Map(..)) => PathQuery::new(START, cell),
            (Goal::Any(cells), NavWorld::Map(..)) => PathQuery::to_any(START, cells.iter().copied()),
            (&Goal::Cell(cell), _) => nav_world.query(START, &[MapCell::from_unsigned(base_map, cell)]),
            (Goal::Any(cells), _) => setting.query(cells.iter().map(|&cell| MapCell::from_unsigned(base_map, cell)))?,
            (&Goal::MapCell(cell), _) => setting.query(std::iter::once(cell))?,
            (Goal::AnyMapCell(cells), _) => setting.query(cells.iter().copied())?,
        };
        let given = self.given.clone().and_then(|route| nav_world.place_route(base_map, route));
        Ok(given.map_or(Order::go(refined(query)), Order::along))
    }

    pub(crate) fn refined(&self, mut query: PathQuery) -> PathQuery {
        if let Some(range) = self.range {
            query = query.within(range);
        }
        if self.out_of_reach == OutOfReach::GoNear {
            query = query.or_nearest();
        }
        self.terms.iter().fold(query.with_algorithm(self.algorithm), |query, option| match *option {
            RequestOption::AtLeast(range) => query.at_least(range),
            RequestOption::InSight => query.in_sight(),
            RequestOption::OutOfSight => query.out_of_sight(),
            _ => query,
        })
    }
}
