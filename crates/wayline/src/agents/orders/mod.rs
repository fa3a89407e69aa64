//! The kinds of order. A new kind is a variant of [`Kind`], a constructor on [`Order`], and a module beside these.

mod groups;
pub(crate) mod pursuit;

pub(crate) use groups::Groups;

use super::{
    lifecycle,
    seam::Movement,
    store::{Agents, Ending, Slot, TargetId},
};
use crate::{PathQuery, Route};

/// What walkers are told to do. Routes begin where the walker is, whatever the query's start, are for the walker's
/// own profile, and lead out of a wall if need be.
///
/// ```
/// # use wayline::{*, crowd::*};
/// let beside = PathQuery::from_cell((0, 0)).within(1.0);
/// let escort = Order::follow(TargetId(7), beside);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Order {
    query: PathQuery,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Go,
    GoAlong(Route),
    Pursue(TargetId, Ending),
}

impl Order {
    /// To the query's goal.
    pub fn go(query: PathQuery) -> Self {
        Self { query, kind: Kind::Go }
    }

    /// Along a route that was found earlier. If it no longer starts on the walker's cell or an edit has blocked it,
    /// the walker searches for its own route to the same end.
    pub fn along(route: Route) -> Self {
        Self { query: PathQuery::new(route.start(), route.end()), kind: Kind::GoAlong(route) }
    }

    /// To a target, wherever it goes. The target stands in for the query's goal. The order fails as `TargetLost` on a
    /// tick on which the crowd has no such [target](crate::crowd::Crowd::place_target).
    pub fn catch(target: TargetId, query: PathQuery) -> Self {
        Self { query, kind: Kind::Pursue(target, Ending::OnArrival) }
    }

    /// As [`Order::catch`], but it never arrives: the walker waits by the target, and sets off when that moves.
    pub fn follow(target: TargetId, query: PathQuery) -> Self {
        Self { query, kind: Kind::Pursue(target, Ending::Never) }
    }
}

/// Gives one agent an order, in place of any that it has.
pub(crate) fn give(agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: Order) {
    agents.targets_mut().stop_pursuing(slot);
    lifecycle::begin(agents, movement, slot, order.query.clone());
    match order.kind {
        Kind::Go => agents.ask_for_route(slot),
        Kind::GoAlong(route) => {
            if let Some(assignment) = agents[slot].assignment_mut() {
                assignment.give_route(route);
            }
            agents.ask_for_route(slot);
        }
        Kind::Pursue(target, ending) => agents.targets_mut().pursue(slot, target, order.query, ending),
    }
    lifecycle::check_traits(agents, movement, slot);
}

/// Gives several agents one order together.
pub(crate) fn give_together(
    agents: &mut Agents,
    movement: &mut impl Movement,
    groups: &mut Groups,
    slots: &[Slot],
    order: &Order,
) {
    let is_one_cell = !order.query.is_area() && !matches!(order.kind, Kind::Pursue(..));
    let mut members = Vec::new();
    for &slot in slots {
        if is_one_cell && !agents[slot].is_large() {
            agents.targets_mut().stop_pursuing(slot);
            lifecycle::begin(agents, movement, slot, order.query.clone());
            members.push(agents.issue_ticket(slot));
            lifecycle::check_traits(agents, movement, slot);
        } else {
            // These find their places as they arrive.
            give(agents, movement, slot, order.clone());
        }
    }
    groups.call(agents, &members, &order.query);
}
