//! The kinds of order. A new kind is a variant of [`Kind`], a constructor on [`Order`], and a module beside these.

mod frontier;
mod groups;
mod hordes;
mod pursuit;

use groups::Groups;
use hordes::Hordes;

use super::{
    lifecycle,
    report::Notice,
    seam::Movement,
    store::{Agents, Assignment, Ending, Place, Purpose, Slot, TargetId},
};
use crate::{Grid, PathQuery, Reach, Route, Work};
use glam::{UVec2, Vec2};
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
    point: Option<Vec2>,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Go,
    GoAlong(Box<Route>),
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
        Self::new(PathQuery::new(route.start(), route.end()), Kind::GoAlong(Box::new(route)))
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

    /// Has a walker that moves freely stop on this point of the goal's cell, along the axes, or as near to it as walls
    /// allow. It means nothing on cells, in a group of several, or with a range.
    pub fn ending_at(self, point: Vec2) -> Self {
        Self { point: point.is_finite().then_some(point), ..self }
    }

    /// The start must not tell an order from its repeat.
    fn new(mut query: PathQuery, kind: Kind) -> Self {
        query.start = UVec2::ZERO;
        Self { query, kind, point: None }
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
    hordes: Hordes,
}

impl Orders {
    /// Sends pursuers after targets that have moved.
    pub(crate) fn retarget(&mut self, agents: &mut Agents, movement: &mut impl Movement) {
        pursuit::retarget(agents, movement, &mut self.hordes);
    }

    /// Finds routes for those that plan together. Returns how many searches that took.
    pub(crate) fn plan(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        grid: &Grid,
        budget: &mut Work,
    ) -> usize {
        let mut share = if self.groups.queued() > 0 { Work(budget.0 / 2) } else { *budget };
        budget.spend(share);
        let floods = self.hordes.plan(agents, movement, grid, &mut share);
        budget.0 += share.0;
        floods + self.groups.plan(agents, movement, grid, budget)
    }

    /// How many of those are waiting for routes.
    pub(crate) fn queued(&self) -> usize {
        self.groups.queued() + self.hordes.queued()
    }

    /// The number of the ticket that a pursuer has held longest. Groups keep to a [pace](Self::pace) instead.
    pub(crate) fn oldest_ticket(&self) -> Option<u64> {
        self.hordes.oldest_ticket()
    }

    /// What large groups need on each tick, beyond the usual budget.
    pub(crate) fn pace(&self, agents: &Agents) -> Work {
        self.groups.pace(agents.clock().tick())
    }

    /// Gives one agent an order, in place of any that it has.
    pub(crate) fn give(&mut self, agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: Order) {
        let order = Arc::new(Order { point: order.point.filter(|_| agents[slot].is_steered()), ..order });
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
        if let [slot] = *slots
            && agents[slot].is_steered()
            && order.point.is_some()
        {
            return self.give(agents, movement, slot, order);
        }
        let order = Arc::new(Order { point: None, ..order });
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
        let point = agents.latest_assignment(slot).and_then(Assignment::end_point);
        let rally_point = agents.homes().rally_point(slot);
        start(agents, movement, slot, order);
        if agents[slot].has_order() {
            agents.promise_place(slot, place, rally_point, reach);
        }
        if let Some(assignment) = agents[slot].assignment_mut() {
            assignment.set_place(Some(Place { cell: place, point, reach }));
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

/// An agent of even size that stands on the cell of a point may be a whole cell from it.
fn query_for(agents: &Agents, slot: Slot, order: &Order) -> PathQuery {
    let point = order.point.filter(|_| agents[slot].is_large() && !order.query.is_area());
    match point.and_then(|point| agents.cell_under(point - agents[slot].extent().shift()).ok()) {
        Some(cell) => order.query.clone().ending_on(cell),
        None => order.query.clone(),
    }
}

fn start(agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: &Order) {
    agents.targets_mut().stop_pursuing(slot);
    lifecycle::begin(agents, movement, slot, query_for(agents, slot, order));
    if let Some(assignment) = agents[slot].assignment_mut() {
        assignment.set_point(order.point);
    }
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
