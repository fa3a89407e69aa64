//! Sends a group to one cell: a place for each member, and for a large group one flow field for all.
//!
//! Invariant: a member whose ticket is valid is in exactly one group, until it has a route or a search of its own.

mod field_building;
mod gathering;
mod march;
mod places;
mod route_batch;
mod set_up;

use crate::{
    Grid, PathQuery, Pathfinder, Profile, Work,
    agents::{Agents, Ticket},
    motors::Motors,
    orders::{
        routing, shortcuts,
        tuning::{GROUP_DEADLINE_TICKS, GROUP_LANES, LATE_GROUP_TICKS, ROUTE_A_MEMBER},
    },
    parallel,
};
use field_building::FieldBuilding;
use route_batch::RouteBatch;
use std::collections::{BTreeMap, VecDeque};

/// A group that has only just been given its order.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Call {
    query: PathQuery,
    members: Vec<Ticket>,
}

/// Work for a large group that can run beside other such work.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Stage {
    FieldBuilding(Box<FieldBuilding>),
    Routing(RouteBatch),
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Job {
    stage: Stage,
    /// The tick by which its members should have their routes.
    deadline: u64,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Groups {
    calls: Vec<Call>,
    /// The oldest first.
    jobs: VecDeque<Job>,
    finders: [Pathfinder; GROUP_LANES],
}

impl Groups {
    /// Members with different profiles cannot share a field, so each profile makes a group.
    pub(super) fn call(&mut self, agents: &Agents, members: &[Ticket], query: &PathQuery) {
        let mut by_profile = BTreeMap::<&Profile, Vec<Ticket>>::new();
        for &ticket in members {
            by_profile.entry(agents[ticket.slot].profile()).or_default().push(ticket);
        }
        let call = |(profile, members)| Call { query: query.clone().with_profile(profile), members };
        self.calls.extend(by_profile.into_iter().map(call));
    }

    /// How many members are waiting for routes.
    pub(crate) fn queued(&self) -> usize {
        self.calls.iter().map(|call| call.members.len()).chain(self.jobs.iter().map(Job::members)).sum()
    }

    /// What they need on each tick from now on, if all are to meet their deadlines.
    pub(super) fn pace(&self, tick: u64) -> Work {
        let so_far = self.jobs.iter().scan(0, |work, job| {
            *work += job.work_left().0;
            Some(*work / job.deadline.saturating_sub(tick).max(LATE_GROUP_TICKS))
        });
        Work(so_far.max().unwrap_or(0))
    }

    /// New groups are set up at once. Large ones then take turns with the budget. Returns the routes handed out.
    pub(crate) fn plan(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) -> usize {
        let deadline = agents.clock().tick() + GROUP_DEADLINE_TICKS;
        let large = self.calls.drain(..).filter_map(|call| set_up::set_up(agents, grid, call, budget));
        self.jobs.extend(large.map(|building| Job { stage: Stage::FieldBuilding(Box::new(building)), deadline }));
        *budget = (*budget).max(Work(1));
        let mut routes = 0;
        while !budget.is_spent() && !self.jobs.is_empty() {
            if !self.form_batches(agents, grid, budget) {
                self.work_side_by_side(agents, motors, grid, budget);
                routes += self.hand_out(agents, motors, grid);
            }
        }
        routes
    }

    /// Gives places to a group whose field is ready. Returns whether there was one.
    fn form_batches(&mut self, agents: &mut Agents, grid: &Grid, budget: &mut Work) -> bool {
        let is_ready = |job: &Job| matches!(&job.stage, Stage::FieldBuilding(building) if building.is_done());
        let Some(at) = self.jobs.iter().take(GROUP_LANES).position(is_ready) else { return false };
        if let Some(Job { stage: Stage::FieldBuilding(building), deadline }) = self.jobs.remove(at) {
            for batch in building.into_batches(agents, grid, budget).into_iter().rev() {
                self.jobs.insert(at, Job { stage: Stage::Routing(batch), deadline });
            }
        }
        true
    }

    fn work_side_by_side(&mut self, agents: &Agents, motors: &Motors, grid: &Grid, budget: &mut Work) {
        let lanes: Vec<_> = self.jobs.iter_mut().zip(&mut self.finders).collect();
        let share = Work(budget.0.div_ceil(lanes.len() as u64));
        let effort = Work(lanes.iter().map(|(job, _)| job.work_left().min(share).0).sum());
        let spent = parallel::map(lanes, effort, |(job, finder)| {
            let mut left = share;
            match &mut job.stage {
                Stage::FieldBuilding(building) => building.flood(agents, grid, &mut left),
                Stage::Routing(batch) => batch.find_routes(agents, motors, grid, finder, &mut left),
            }
            Work(share.0 - left.0)
        });
        spent.into_iter().for_each(|work| budget.spend(work));
    }

    fn hand_out(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid) -> usize {
        let mut routes = 0;
        for at in (0..self.jobs.len().min(GROUP_LANES)).rev() {
            let Stage::Routing(batch) = &mut self.jobs[at].stage else { continue };
            let is_outdated = batch.is_outdated(grid);
            for (slot, route) in batch.take_routes() {
                routes += usize::from(route.is_some());
                if is_outdated {
                    shortcuts::book_second_look(agents, slot);
                }
                match route {
                    Some(route) => routing::accept(agents, motors, grid, slot, route),
                    None => agents.ask_for_route(slot),
                }
            }
            if batch.waiting() == 0 {
                self.jobs.remove(at);
            }
        }
        routes
    }
}

impl Job {
    fn members(&self) -> usize {
        match &self.stage {
            Stage::FieldBuilding(building) => building.waiting(),
            Stage::Routing(batch) => batch.waiting(),
        }
    }

    /// A guess.
    fn work_left(&self) -> Work {
        let flood = if let Stage::FieldBuilding(building) = &self.stage { building.flood_left().0 } else { 0 };
        Work(flood + ROUTE_A_MEMBER.0 * self.members() as u64)
    }
}
