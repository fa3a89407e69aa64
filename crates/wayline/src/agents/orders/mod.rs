//! The kinds of order. A new kind is a variant of [`Kind`], a constructor on [`Order`], and a module beside these.

mod groups;
pub(crate) mod pursuit;

pub(crate) use groups::Groups;

use super::{
    lifecycle,
    report::Notice,
    seam::Movement,
    store::{Agents, Ending, Purpose, Slot, TargetId},
};
use crate::{PathQuery, Reach, Route};
use glam::UVec2;
use std::sync::Arc;

/// What walkers are told to do. Routes begin where the walker is, whatever the query's start, are for the walker's
/// own profile, and lead out of a wall if need be. An order that repeats a walker's last one costs it no time.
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
        Self::new(query, Kind::Go)
    }

    /// Along a route that was found earlier. If it no longer starts on the walker's cell or an edit has blocked it,
    /// the walker searches for its own route to the same end.
    pub fn along(route: Route) -> Self {
        Self::new(PathQuery::new(route.start(), route.end()), Kind::GoAlong(route))
    }

    /// To a target, wherever it goes. The target stands in for the query's goal. The order fails as `TargetLost` on a
    /// tick on which the crowd has no such [target](crate::crowd::Crowd::place_target).
    pub fn catch(target: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(target, Ending::OnArrival))
    }

    /// As [`Order::catch`], but it never arrives: the walker waits by the target, and sets off when that moves.
    pub fn follow(target: TargetId, query: PathQuery) -> Self {
        Self::new(query, Kind::Pursue(target, Ending::Never))
    }

    /// The start must not tell an order from its repeat.
    fn new(mut query: PathQuery, kind: Kind) -> Self {
        query.start = UVec2::ZERO;
        Self { query, kind }
    }
}

/// Whether an agent was given its order alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Company {
    Alone,
    Group,
}

/// Gives out orders. Invariant: an order that repeats an agent's last one changes nothing about how it moves.
#[derive(Default)]
pub(crate) struct Orders {
    /// By slot.
    last: Vec<Option<(Arc<Order>, Company)>>,
    groups: Groups,
}

impl Orders {
    pub(crate) fn groups_mut(&mut self) -> &mut Groups {
        &mut self.groups
    }

    /// Gives one agent an order, in place of any that it has.
    pub(crate) fn give(&mut self, agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: Order) {
        let order = Arc::new(order);
        if !self.take_as_repeat(agents, movement, slot, &order, Company::Alone) {
            start(agents, movement, slot, &order);
        }
    }

    /// Gives several agents one order together.
    pub(crate) fn give_together(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        slots: &[Slot],
        order: Order,
    ) {
        let order = Arc::new(order);
        let is_one_cell = !order.query.is_area() && !matches!(order.kind, Kind::Pursue(..));
        let mut members = Vec::new();
        for &slot in slots {
            if self.take_as_repeat(agents, movement, slot, &order, Company::Group) {
                continue;
            }
            if is_one_cell {
                agents.targets_mut().stop_pursuing(slot);
                lifecycle::begin(agents, movement, slot, order.query.clone());
                members.push(agents.issue_ticket(slot, Purpose::Route));
                lifecycle::check_traits(agents, movement, slot);
            } else {
                // These find their places as they arrive.
                start(agents, movement, slot, &order);
            }
        }
        self.groups.call(agents, &members, &order.query);
    }

    /// Records an order. Returns whether it repeats the last, and has been seen to.
    fn take_as_repeat(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        slot: Slot,
        order: &Arc<Order>,
        company: Company,
    ) -> bool {
        self.last.resize(self.last.len().max(slot.index() + 1), None);
        let given = Some((order.clone(), company));
        if std::mem::replace(&mut self.last[slot.index()], given.clone()) != given {
            return false;
        }
        if agents[slot].has_order() || agents.targets().is_pursuing(slot) {
            if let Some(route) = agents[slot].assignment().and_then(|assignment| assignment.route()) {
                agents.notify(slot, Notice::Routed(Box::new(route.clone())));
            }
            return true;
        }
        let Some(reach) = still_fulfilled(agents, slot).filter(|_| order.kind == Kind::Go) else { return false };
        let place = agents.homes().of(slot).unwrap_or(agents[slot].cell());
        let rally_point = agents.homes().rally_point(slot);
        start(agents, movement, slot, order);
        if agents[slot].has_order() {
            agents.promise_place(slot, place, rally_point, reach);
        }
        true
    }
}

/// How an agent arrived, if it would do no better now.
fn still_fulfilled(agents: &Agents, slot: Slot) -> Option<Reach> {
    let fulfilled = agents.fulfilled(slot)?;
    let query = fulfilled.assignment.query();
    let reach = fulfilled.assignment.reach();
    let goal = agents.lattice().cell(query.goal.as_uvec2());
    let holds = match goal.filter(|&goal| goal == agents.homes().rally_point(slot)) {
        _ if reach == Reach::Goal => true,
        _ if query.is_area() => false,
        // Another agent kept it from the goal.
        Some(goal) => agents.homes().owner(goal).is_some(),
        // Walls did.
        None => fulfilled.revision == agents.revision(),
    };
    holds.then_some(reach)
}

fn start(agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: &Order) {
    agents.targets_mut().stop_pursuing(slot);
    lifecycle::begin(agents, movement, slot, order.query.clone());
    match &order.kind {
        Kind::Go => agents.ask_for_route(slot),
        Kind::GoAlong(route) => {
            if let Some(assignment) = agents[slot].assignment_mut() {
                assignment.give_route(route.clone());
            }
            agents.ask_for_route(slot);
        }
        &Kind::Pursue(target, ending) => agents.targets_mut().pursue(slot, target, order.query.clone(), ending),
    }
    lifecycle::check_traits(agents, movement, slot);
}
