//! Who wants to go where: the kinds of order, the life of one, and the searches that they need.
//!
//! A new kind is a variant of [`Kind`], a constructor on [`Order`], and a module beside these.

mod congestion;
pub(crate) mod effects;
mod escorts;
pub(crate) mod evacuation;
pub(crate) mod feeling;
mod flights;
mod formation;
mod formations;
pub(crate) mod lifecycle;
mod planner;
pub(crate) mod routing;
mod shortcuts;
mod tuning;
mod validation;

mod attack_slots;
mod breaches;
mod groups;
mod hordes;
mod melee;
mod order;
mod pairing;
mod pursuit;
mod ranges;
mod review;
mod steps;
mod strays;
mod surrounding;
mod waiting_lists;
mod wandering;

pub(crate) use congestion::Congestion;
pub use formation::Formation;
pub use order::Order;
pub(crate) use planner::Planner;
pub use planner::{Departure, PlanningStats};
pub(crate) use steps::Exchange;
pub use tuning::{PEAK_PLANNING_BUDGET, PLANNING_BUDGET};
pub(crate) use validation::Validation;

use crate::{
    Grid, PathQuery, Reach, Work,
    agents::{Agents, Allowance, Assignment, Notice, Place, Purpose, Slot, TargetId, Ticket},
    limits::MAX_FORMATION,
    motors::Motors,
    space::Cell,
};
use attack_slots::AttackSlots;
use flights::Flights;
use formations::Formations;
use glam::Vec2;
use groups::Groups;
use hordes::Hordes;
use order::Kind;
use review::Party;
use std::sync::Arc;
use steps::Steps;
use waiting_lists::{Turn, WaitingLists};

/// Whether an agent was given its order alone.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Company {
    Alone,
    Group,
}

/// Tells one giving of an order from another. The members of a group share one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct OrderId(u32);

/// An order as an agent was given it.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Given {
    id: OrderId,
    order: Arc<Order>,
    company: Company,
}

/// Gives out orders. Invariant: an order that repeats an agent's last one changes nothing about how it moves.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Orders {
    /// By slot.
    last: Vec<Option<Given>>,
    last_id: OrderId,
    parties: Vec<Party>,
    groups: Groups,
    formations: Formations,
    steps: Steps,
    seekers: Seekers,
    waiting_lists: WaitingLists,
}

/// Those whose routes depend on where a target is, or on who else is bound there.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Seekers {
    hordes: Hordes,
    attack_slots: AttackSlots,
    flights: Flights,
    melee: melee::Melee,
    escorts: escorts::Escorts,
    surrounding: surrounding::Packs,
}

impl Orders {
    /// Sends pursuers after targets that have moved.
    pub(crate) fn retarget(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid) {
        pursuit::retarget(agents, motors, grid, &mut self.seekers);
        self.waiting_lists.strike_lapsed(agents);
    }

    /// Finds routes for those that plan together. Returns how many searches that took.
    pub(crate) fn plan(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) -> usize {
        let Seekers { hordes, attack_slots, flights, melee, .. } = &mut self.seekers;
        let mut share = if self.groups.queued() + self.formations.queued() > 0 { Work(budget.0 / 2) } else { *budget };
        budget.spend(share);
        wandering::set_off(agents, motors, grid);
        melee.plan(agents, motors, grid, &mut share);
        attack_slots.plan(agents, grid, &mut share);
        let searches = flights.plan(agents, motors, grid, &mut share) + hordes.plan(agents, motors, grid, &mut share);
        budget.0 += share.0;
        searches + self.formations.plan(agents, motors, grid, budget) + self.groups.plan(agents, motors, grid, budget)
    }

    /// How many of those are waiting for routes.
    pub(crate) fn queued(&self) -> usize {
        let Seekers { hordes, attack_slots, flights, .. } = &self.seekers;
        self.groups.queued() + self.formations.queued() + hordes.queued() + attack_slots.queued() + flights.queued()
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
    pub(crate) fn take_steps(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid) -> Vec<Exchange> {
        self.steps.take(agents, motors, grid)
    }

    /// The speeds that agents are to have from now on, as formations keep pace and break up.
    pub(crate) fn new_speeds(&mut self, agents: &Agents, motors: &Motors) -> Vec<(Slot, f32)> {
        self.formations.paces.regulate(agents, motors)
    }

    /// Takes note of the speed that a caller gives an agent, and returns the one that it is to have.
    pub(crate) fn paced(&mut self, agents: &Agents, slot: Slot, speed: f32) -> f32 {
        self.formations.paces.limit(agents.id(slot), speed)
    }

    pub(crate) fn rename_targets(&mut self, mut rename: impl FnMut(TargetId) -> TargetId) {
        self.seekers.escorts.rename_targets(&mut rename);
        for given in self.last.iter_mut().flatten() {
            if let Kind::Pursue(target, ending, intent) = given.order.kind
                && let new = rename(target)
                && new != target
            {
                Arc::make_mut(&mut given.order).kind = Kind::Pursue(new, ending, intent);
            }
        }
    }

    /// Where the middle of each of these would be, along the axes, in an order's formation.
    pub(crate) fn preview(
        agents: &Agents,
        motors: &Motors,
        grid: &Grid,
        slots: &[Slot],
        order: &Order,
    ) -> Vec<(Slot, Vec2)> {
        if order.check().is_ok() && is_for_formation(order, slots) {
            formations::preview(agents, motors, grid, slots, order)
        } else {
            Vec::new()
        }
    }

    /// Gives one agent an order, in place of any that it has.
    pub(crate) fn give(&mut self, agents: &mut Agents, motors: &mut Motors, slot: Slot, order: Order) {
        let given = self.issue(order, Company::Alone);
        if !self.take_as_repeat(agents, motors, slot, &given) {
            self.start(agents, motors, slot, &given.order);
        }
    }

    /// Gives several agents one order together.
    pub(crate) fn give_together(&mut self, agents: &mut Agents, motors: &mut Motors, slots: &[Slot], order: Order) {
        if let [slot] = *slots
            && agents[slot].stops_anywhere()
            && order.point.is_some()
        {
            return self.give(agents, motors, slot, order);
        }
        let has_formation = is_for_formation(&order, slots);
        let given = self.issue(Order { point: order.point.filter(|_| has_formation), ..order }, Company::Group);
        let order = given.order.clone();
        let is_one_cell = !order.query.is_area() && matches!(order.kind, Kind::Go | Kind::GoAlong(_));
        let mut members = Vec::new();
        for &slot in slots {
            if self.take_as_repeat(agents, motors, slot, &given) {
                continue;
            }
            if is_one_cell {
                begin(agents, motors, slot, &order, order.query.clone());
                members.push(agents.issue_ticket(slot, Purpose::Route));
                check(agents, motors, slot, &order);
            } else {
                // These find their places as they arrive.
                self.start(agents, motors, slot, &order);
            }
        }
        if !members.is_empty() {
            self.parties.push(Party::new(agents, given, members.iter().map(|ticket| ticket.slot).collect()));
        }
        if has_formation {
            self.formations.call(members, order);
        } else {
            self.groups.call(agents, &members, &order.query);
        }
    }

    fn issue(&mut self, order: Order, company: Company) -> Given {
        self.last_id.0 = self.last_id.0.wrapping_add(1);
        Given { id: self.last_id, order: Arc::new(order), company }
    }

    /// Records an order. Returns whether it repeats the last, and has been seen to.
    fn take_as_repeat(&mut self, agents: &mut Agents, motors: &mut Motors, slot: Slot, given: &Given) -> bool {
        let order = &given.order;
        self.last.resize(self.last.len().max(slot.index() + 1), None);
        let last = &mut self.last[slot.index()];
        let is_same = |last: &Given| last.company == given.company && order.repeats(&last.order, &agents[slot]);
        if !last.as_ref().is_some_and(is_same) {
            self.waiting_lists.leave(agents.id(slot));
            *last = Some(given.clone());
            return false;
        }
        if agents[slot].has_order() || agents.has_standing_order(slot) {
            if let Some(route) = agents[slot].assignment().and_then(|assignment| assignment.route()) {
                agents.notify(slot, Notice::Routed(Box::new(route.clone())));
            }
            return true;
        }
        *last = Some(given.clone());
        if order.kind != Kind::Go || order.points.is_some() {
            return false;
        }
        if let Some(goal) = self.waiting_lists.goal_of(agents, slot).or_else(|| contested_goal(agents, slot)) {
            match self.waiting_lists.ask(agents, slot, goal) {
                Turn::Own => {
                    self.start(agents, motors, slot, order);
                    agents.set_reserved_goal(
                        slot,
                        agents[slot].has_order().then_some(goal).or(agents.reserved_goals().of(slot)),
                    );
                }
                // It stays idle, and so makes way for the one whose turn it is.
                Turn::Anothers => agents.notify(slot, Notice::Arrived(agents[slot].cell().xy(), Reach::Short)),
            }
            return true;
        }
        let Some(reach) = still_fulfilled(agents, slot) else { return false };
        let place = agents.reserved_goals().of(slot).unwrap_or(agents[slot].cell());
        let point = agents.latest_assignment(slot).and_then(Assignment::end_point);
        let rally_point = agents.reserved_goals().rally_point(slot);
        self.start(agents, motors, slot, order);
        if agents[slot].has_order() {
            agents.promise_place(slot, place, rally_point, reach);
        }
        if let Some(assignment) = agents[slot].assignment_mut() {
            assignment.set_place(Some(Place { cell: place, point, reach }));
        }
        true
    }

    fn start(&mut self, agents: &mut Agents, motors: &mut Motors, slot: Slot, order: &Order) {
        begin(agents, motors, slot, order, query_for(agents, slot, order));
        if let Some(assignment) = agents[slot].assignment_mut() {
            assignment.set_point(order.point);
        }
        match &order.kind {
            Kind::Go if order.query.is_demanding() => self.seekers.attack_slots.call(agents, slot),
            Kind::Go => agents.ask_for_route(slot),
            Kind::GoAlong(route) => {
                if let Some(assignment) = agents[slot].assignment_mut() {
                    assignment.give_route(route.clone());
                }
                agents.ask_for_route(slot);
            }
            &Kind::Pursue(target, ending, intent) => {
                let manner = order.manner.as_deref().copied().unwrap_or_default();
                agents.targets_mut().pursue(slot, target, order.query.clone(), (ending, intent, manner));
                if order.is_escort() {
                    self.seekers.escorts.call(agents.id(slot), order);
                }
            }
            Kind::Wander => {
                check(agents, motors, slot, order);
                if agents[slot].has_order() {
                    wandering::begin(agents, motors, slot, &order.query);
                }
                return;
            }
            Kind::Step => self.steps.call(ticket_without_guess(agents, slot), None),
            &Kind::Swap(other) => self.steps.call(ticket_without_guess(agents, slot), Some(other)),
        }
        check(agents, motors, slot, order);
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
    let assignment = agents.fulfilled(slot)?;
    let goal = agents.lattice().cell(assignment.query().goal.as_uvec2())?;
    let is_in_reach = assignment.has_seen_way_to_goal()
        || (goal == agents.reserved_goals().rally_point(slot) && agents.is_reserved_by_other(slot, goal));
    (assignment.reach() == Reach::Short && !assignment.query().is_area() && is_in_reach).then_some(goal)
}

/// How an agent arrived, if it would do no better now.
fn still_fulfilled(agents: &Agents, slot: Slot) -> Option<Reach> {
    let fulfilled = agents.fulfilled(slot)?;
    let reach = fulfilled.reach();
    let query = fulfilled.query();
    // Only walls keep an agent from a goal for as long as the ground stays the same.
    let is_walled_off =
        || agents.lattice().cell(query.goal.as_uvec2()) != Some(agents.reserved_goals().rally_point(slot));
    let holds =
        reach == Reach::Goal || (!query.is_area() && is_walled_off() && fulfilled.given_on() == agents.revision());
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

fn begin(agents: &mut Agents, motors: &mut Motors, slot: Slot, order: &Order, query: PathQuery) {
    agents.end_standing_order(slot);
    lifecycle::begin(agents, motors, slot, query);
    if let Some((assignment, points)) = agents[slot].assignment_mut().zip(order.points) {
        assignment.set_allowance(Allowance::new(points));
    }
}

/// Fails an order that is not valid, or that its agent could not carry out.
fn check(agents: &mut Agents, motors: &mut Motors, slot: Slot, order: &Order) {
    match order.check() {
        Ok(()) => lifecycle::check_traits(agents, motors, slot),
        Err(error) => lifecycle::fail(agents, motors, slot, error),
    }
}
