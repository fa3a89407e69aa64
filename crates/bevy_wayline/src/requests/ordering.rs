//! From a request to an order for a crowd.

use super::{
    request::{Ending, Goal, OutOfReach, PathRequest},
    terms::Term,
};
use crate::maps::{MapCell, NavFrame, Site};
use bevy::prelude::*;
use wayline::{
    PathError, PathQuery,
    crowd::{Order, TargetId, WalkerId},
};

/// The crowd fills in the start.
const START: UVec2 = UVec2::ZERO;

pub(super) fn target_id(target: Entity) -> TargetId {
    TargetId(target.to_bits())
}

/// Stands for all that a unit flees from. No entity has these bits while that unit has its own.
pub(super) fn threats_id(unit: Entity) -> TargetId {
    TargetId(!unit.to_bits())
}

/// What the unit itself adds to a request.
#[derive(Default)]
pub(crate) struct Particulars {
    /// A job, or its threats.
    pub(super) target: Option<TargetId>,
    /// Of a step or a swap.
    pub(super) end: Option<MapCell>,
    pub(super) partner: Option<WalkerId>,
    /// Cells of the site's grid.
    pub(super) avoided: Vec<UVec2>,
}

/// Where a request is read.
pub(crate) struct Setting<'a> {
    pub(crate) site: Site<'a>,
    /// The map whose cells it means, unless it says.
    pub(crate) home: Entity,
    /// All of the site's.
    pub(crate) maps: &'a [(Entity, NavFrame)],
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
    pub(crate) fn order(&self, setting: &Setting, own: Particulars) -> Result<Order, PathError> {
        let frame = setting.frame(setting.home)?;
        let facing = self.direction().map(|direction| frame.layout.axes_of_offset(direction));
        Ok(self.terms.iter().fold(self.plain_order(setting, own)?, |order, term| match term {
            Term::TakingTurns => order.taking_turns(),
            &Term::Points(points) => order.spending_at_most(points),
            Term::Formation(formation) => order.in_formation(formation.clone(), facing),
            _ => order,
        }))
    }

    fn plain_order(&self, setting: &Setting, own: Particulars) -> Result<Order, PathError> {
        let Setting { site, home, .. } = *setting;
        let refined = |query| self.refined(query).avoiding(own.avoided.iter().copied());
        let to_target = || refined(PathQuery::from_cell(START));
        let pursue = if self.ending == Ending::OnArrival { Order::catch } else { Order::follow };
        let to_point = |map: Entity, point: Vec3| {
            let frame = setting.frame(map)?;
            let cell = frame.cell_on_or_off(point).ok_or(PathError::NonFinitePoint)?;
            let order = Order::go(refined(site.query(START, &[MapCell::new(map, cell)])));
            Ok(site.place_point(map, frame.layout.axes(point)).into_iter().fold(order, Order::ending_at))
        };
        let query = match (self.goal(), site) {
            (&Goal::Entity(target), _) => return Ok(pursue(target_id(target), to_target())),
            (Goal::AnyEntity(_), _) => return Ok(pursue(own.target.ok_or(PathError::TargetLost)?, to_target())),
            (Goal::AwayFrom(_), _) => return Ok(Order::flee(own.target.ok_or(PathError::TargetLost)?, to_target())),
            (Goal::Step(_), _) => {
                return Ok(Order::step(own.end.and_then(|end| site.place(end)).unwrap_or(UVec2::MAX)));
            }
            (Goal::Swap(_), _) => match own.partner {
                Some(partner) => return Ok(Order::swap_with(partner)),
                None => setting.query(std::iter::once(own.end.ok_or(PathError::TargetLost)?))?,
            },
            (&Goal::Point(point), _) => return to_point(setting.map_under(point), point),
            (&Goal::PointOn(map, point), _) => return to_point(map, point),
            (&Goal::Cell(cell), Site::Map(..)) => PathQuery::new(START, cell),
            (Goal::Any(cells), Site::Map(..)) => PathQuery::to_any(START, cells.iter().copied()),
            (&Goal::Cell(cell), _) => site.query(START, &[MapCell::from_unsigned(home, cell)]),
            (Goal::Any(cells), _) => setting.query(cells.iter().map(|&cell| MapCell::from_unsigned(home, cell)))?,
            (&Goal::MapCell(cell), _) => setting.query(std::iter::once(cell))?,
            (Goal::AnyMapCell(cells), _) => setting.query(cells.iter().copied())?,
        };
        let given = self.given.clone().and_then(|route| site.place_route(home, route));
        Ok(given.map_or(Order::go(refined(query)), Order::along))
    }

    pub(super) fn refined(&self, mut query: PathQuery) -> PathQuery {
        if let Some(range) = self.range {
            query = query.within(range);
        }
        if self.out_of_reach == OutOfReach::GoNear {
            query = query.or_nearest();
        }
        self.terms.iter().fold(query.with_algorithm(self.algorithm), |query, term| match *term {
            Term::AtLeast(range) => query.at_least(range),
            Term::InSight => query.in_sight(),
            Term::OutOfSight => query.out_of_sight(),
            _ => query,
        })
    }
}
