//! The kinds of order. A new kind is a variant of [`Kind`], a constructor on [`Order`], and a module beside these.

mod flights;
mod formations;

mod groups;
mod hordes;
mod order;
mod pairing;
mod posts;
mod pursuit;
mod review;
mod steps;
mod waiting_lists;

pub use formations::Formation;
pub use order::Order;
pub(crate) use steps::Exchange;

use flights::Flights;
use formations::Formations;
use groups::Groups;
use hordes::Hordes;
use order::Kind;
use posts::Posts;
use review::Party;
use steps::Steps;
use waiting_lists::{Turn, WaitingLists};

use super::{
    lifecycle,
    report::Notice,
    seam::Movement,
    store::{Agents, Allowance, Assignment, Place, Purpose, Slot, Ticket},
};
use crate::{Grid, PathQuery, Reach, Work, limits::MAX_FORMATION, space::Cell};
use glam::Vec2;
use std::sync::Arc;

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
    parties: Vec<Party>,
    groups: Groups,
    formations: Formations,
    steps: Steps,
    seekers: Seekers,
    waiting_lists: WaitingLists,
}

/// Those whose routes depend on where a target is, or on who else is bound there.
#[derive(Default)]
struct Seekers {
    hordes: Hordes,
    posts: Posts,
    flights: Flights,
}

impl Orders {
    /// Sends pursuers after targets that have moved.
    pub(crate) fn retarget(&mut self, agents: &mut Agents, movement: &mut impl Movement) {
        pursuit::retarget(agents, movement, &mut self.seekers);
        self.waiting_lists.strike_lapsed(agents);
    }

    /// Finds routes for those that plan together. Returns how many searches that took.
    pub(crate) fn plan(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        grid: &Grid,
        budget: &mut Work,
    ) -> usize {
        let Seekers { hordes, posts, flights } = &mut self.seekers;
        let mut share = if self.groups.queued() + self.formations.queued() > 0 { Work(budget.0 / 2) } else { *budget };
        budget.spend(share);
        posts.plan(agents, grid, &mut share);
        let searches =
            flights.plan(agents, movement, grid, &mut share) + hordes.plan(agents, movement, grid, &mut share);
        budget.0 += share.0;
        searches
            + self.formations.plan(agents, movement, grid, budget)
            + self.groups.plan(agents, movement, grid, budget)
    }

    /// How many of those are waiting for routes.
    pub(crate) fn queued(&self) -> usize {
        let Seekers { hordes, posts, flights } = &self.seekers;
        self.groups.queued() + self.formations.queued() + hordes.queued() + posts.queued() + flights.queued()
    }

    /// The number of the ticket that a pursuer has held longest. Groups keep to a [pace](Self::pace) instead.
    pub(crate) fn oldest_ticket(&self) -> Option<u64> {
        self.seekers.hordes.oldest_ticket()
    }

    /// What large groups need on each tick, beyond the usual budget.
    pub(crate) fn pace(&self, agents: &Agents) -> Work {
        self.groups.pace(agents.clock().tick())
    }

    /// Sets off those who take one step. Returns the pairs that are to change places.
    pub(crate) fn take_steps(
        &mut self,
        agents: &mut Agents,
        movement: &mut impl Movement,
        grid: &Grid,
    ) -> Vec<Exchange> {
        self.steps.take(agents, movement, grid)
    }

    /// The speeds that agents are to have from now on, as formations keep pace and break up.
    pub(crate) fn new_speeds(&mut self, agents: &Agents, movement: &impl Movement) -> Vec<(Slot, f32)> {
        self.formations.paces.regulate(agents, movement)
    }

    /// Takes note of the speed that a caller gives an agent, and returns the one that it is to have.
    pub(crate) fn paced(&mut self, agents: &Agents, slot: Slot, speed: f32) -> f32 {
        self.formations.paces.limit(agents.id(slot), speed)
    }

    /// Where the middle of each of these would be, along the axes, in an order's formation.
    pub(crate) fn preview(
        agents: &Agents,
        movement: &impl Movement,
        grid: &Grid,
        slots: &[Slot],
        order: &Order,
    ) -> Vec<(Slot, Vec2)> {
        if order.check().is_ok() && is_for_formation(order, slots) {
            formations::preview(agents, movement, grid, slots, order)
        } else {
            Vec::new()
        }
    }

    /// Gives one agent an order, in place of any that it has.
    pub(crate) fn give(&mut self, agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: Order) {
        let order = Arc::new(order);
        if !self.take_as_repeat(agents, movement, slot, &order, Company::Alone) {
            self.start(agents, movement, slot, &order);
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
        let has_formation = is_for_formation(&order, slots);
        let order = Arc::new(Order { point: order.point.filter(|_| has_formation), ..order });
        let is_one_cell = !order.query.is_area() && matches!(order.kind, Kind::Go | Kind::GoAlong(_));
        let mut members = Vec::new();
        for &slot in slots {
            if self.take_as_repeat(agents, movement, slot, &order, Company::Group) {
                continue;
            }
            if is_one_cell {
                begin(agents, movement, slot, &order, order.query.clone());
                members.push(agents.issue_ticket(slot, Purpose::Route));
                check(agents, movement, slot, &order);
            } else {
                // These find their places as they arrive.
                self.start(agents, movement, slot, &order);
            }
        }
        if !members.is_empty() {
            self.parties.push(Party::new(agents, order.clone(), members.iter().map(|ticket| ticket.slot).collect()));
        }
        if has_formation {
            self.formations.call(members, order);
        } else {
            self.groups.call(agents, &members, &order.query);
        }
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
        let last = &mut self.last[slot.index()];
        let is_same = |(last, own): &(Arc<Order>, Company)| *own == company && order.repeats(last, &agents[slot]);
        if !last.as_ref().is_some_and(is_same) {
            self.waiting_lists.leave(agents.id(slot));
            *last = Some((order.clone(), company));
            return false;
        }
        if agents[slot].has_order() || agents.targets().is_pursuing(slot) {
            if let Some(route) = agents[slot].assignment().and_then(|assignment| assignment.route()) {
                agents.notify(slot, Notice::Routed(Box::new(route.clone())));
            }
            return true;
        }
        *last = Some((order.clone(), company));
        if order.kind != Kind::Go || order.points.is_some() {
            return false;
        }
        if let Some(goal) = self.waiting_lists.goal_of(agents, slot).or_else(|| contested_goal(agents, slot)) {
            match self.waiting_lists.ask(agents, slot, goal) {
                Turn::Own => {
                    self.start(agents, movement, slot, order);
                    agents.set_home(slot, agents[slot].has_order().then_some(goal).or(agents.homes().of(slot)));
                }
                // It stays idle, and so makes way for the one whose turn it is.
                Turn::Anothers => agents.notify(slot, Notice::Arrived(agents[slot].cell().xy(), Reach::Short)),
            }
            return true;
        }
        let Some(reach) = still_fulfilled(agents, slot) else { return false };
        let place = agents.homes().of(slot).unwrap_or(agents[slot].cell());
        let point = agents.latest_assignment(slot).and_then(Assignment::end_point);
        let rally_point = agents.homes().rally_point(slot);
        self.start(agents, movement, slot, order);
        if agents[slot].has_order() {
            agents.promise_place(slot, place, rally_point, reach);
        }
        if let Some(assignment) = agents[slot].assignment_mut() {
            assignment.set_place(Some(Place { cell: place, point, reach }));
        }
        true
    }

    fn start(&mut self, agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: &Order) {
        begin(agents, movement, slot, order, query_for(agents, slot, order));
        if let Some(assignment) = agents[slot].assignment_mut() {
            assignment.set_point(order.point);
        }
        match &order.kind {
            Kind::Go if order.query.is_demanding() => self.seekers.posts.call(agents, slot),
            Kind::Go => agents.ask_for_route(slot),
            Kind::GoAlong(route) => {
                if let Some(assignment) = agents[slot].assignment_mut() {
                    assignment.give_route(route.clone());
                }
                agents.ask_for_route(slot);
            }
            &Kind::Pursue(target, ending, intent) => {
                agents.targets_mut().pursue(slot, target, order.query.clone(), ending, intent)
            }
            Kind::Step => self.steps.call(ticket_without_guess(agents, slot), None),
            &Kind::Swap(other) => self.steps.call(ticket_without_guess(agents, slot), Some(other)),
        }
        check(agents, movement, slot, order);
    }
}

fn is_for_formation(order: &Order, slots: &[Slot]) -> bool {
    order.formation.is_some()
        && order.kind == Kind::Go
        && !order.query.is_area()
        && (2..=MAX_FORMATION).contains(&slots.len())
}

/// For an agent that must not set off toward its query's goal while it waits.
fn ticket_without_guess(agents: &mut Agents, slot: Slot) -> Ticket {
    agents[slot].assignment_mut().into_iter().for_each(Assignment::keep_to_route);
    agents.issue_ticket(slot, Purpose::Route)
}

/// The goal that another agent kept this one from.
fn contested_goal(agents: &Agents, slot: Slot) -> Option<Cell> {
    let assignment = &agents.fulfilled(slot)?.assignment;
    let goal = agents.lattice().cell(assignment.query().goal.as_uvec2())?;
    let is_in_reach = assignment.has_seen_way_to_goal()
        || (goal == agents.homes().rally_point(slot) && agents.is_anothers_home(slot, goal));
    (assignment.reach() == Reach::Short && !assignment.query().is_area() && is_in_reach).then_some(goal)
}

/// How an agent arrived, if it would do no better now.
fn still_fulfilled(agents: &Agents, slot: Slot) -> Option<Reach> {
    let fulfilled = agents.fulfilled(slot)?;
    let reach = fulfilled.assignment.reach();
    let query = fulfilled.assignment.query();
    // Only walls keep an agent from a goal for as long as the ground stays the same.
    let is_walled_off = || agents.lattice().cell(query.goal.as_uvec2()) != Some(agents.homes().rally_point(slot));
    let holds =
        reach == Reach::Goal || (!query.is_area() && is_walled_off() && fulfilled.revision == agents.revision());
    holds.then_some(reach)
}

/// An agent of even size that stands on the cell of a point may be a whole cell from it.
fn query_for(agents: &Agents, slot: Slot, order: &Order) -> PathQuery {
    let point =
        order.point.filter(|_| agents[slot].stops_anywhere() && agents[slot].is_large() && !order.query.is_area());
    match point.and_then(|point| agents.cell_under(point - agents[slot].extent().shift()).ok()) {
        Some(cell) => order.query.clone().ending_on(cell),
        None => order.query.clone(),
    }
}

fn begin(agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: &Order, query: PathQuery) {
    agents.targets_mut().stop_pursuing(slot);
    lifecycle::begin(agents, movement, slot, query);
    if let Some((assignment, points)) = agents[slot].assignment_mut().zip(order.points) {
        assignment.set_allowance(Allowance::new(points));
    }
}

/// Fails an order that is not valid, or that its agent could not carry out.
fn check(agents: &mut Agents, movement: &mut impl Movement, slot: Slot, order: &Order) {
    match order.check() {
        Ok(()) => lifecycle::check_traits(agents, movement, slot),
        Err(error) => lifecycle::fail(agents, movement, slot, error),
    }
}
