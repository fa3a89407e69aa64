//! A* from subgoal to subgoal, guided by landmarks: the fast path for every kind of map and goal.
//!
//! A search has one *target* and any number of *sources*. With several goals it runs backward from them, so that a goal
//! costs next to nothing until it looks the nearest.
//!
//! Invariant: scans may stop at the search's *range*. If any did, a route is believed only if it costs no more than so
//! many steps, and the search otherwise begins again with a wider range.

mod expansion;
mod frontier;
mod terminal;

use super::{
    estimate::{Aim, Flow},
    leg::{Entry, Leg},
};
use crate::{
    Work,
    best_first::{Stop, Tracer},
    scratch::Scratch,
    space::{Cell, Cost, Passage},
    tables::{Charge, Jump, Metric, Scan, Subgoals, Turns},
};
use expansion::Expansion;
use frontier::{Frontier, Via};
use terminal::Terminal;

/// The range is at first twice the distance between the ends, and so many steps more.
const LEAST_RANGE: u64 = 64;
/// This many of a terminal's jumps are looked at for a unit of work.
const JUMPS_PER_WORK: usize = 4;
const NO_ROUTE: Cost = Cost(u64::MAX);

/// How far scans look, in steps.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Range {
    steps: u32,
    has_cut_short: bool,
}

impl Range {
    fn for_cost(cost: Cost) -> Self {
        let steps = 2 * (cost.0 / Cost::STRAIGHT.0) + LEAST_RANGE;
        Self { steps: steps.try_into().unwrap_or(u32::MAX), has_cut_short: false }
    }

    fn cost(self) -> Cost {
        Cost::STRAIGHT * self.steps
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Jumping {
    pub(super) flow: Flow,
    frontier: Frontier,
    target: Terminal,
    /// Where there is just one.
    source: Terminal,
    range: Range,
    /// The cheapest route so far.
    pub(super) best: Cost,
    /// By flow.
    turns: Scratch<[Turns; 2]>,
    jumps: Vec<Jump>,
}

impl Flow {
    fn charge(self) -> Charge {
        if self == Self::Forward { Charge::Entered } else { Charge::Left }
    }
}

impl Jumping {
    pub(super) fn run(
        &mut self,
        leg: &Leg,
        subgoals: &Subgoals,
        tracer: &mut impl Tracer,
        budget: &mut Work,
        expanded: &mut u64,
    ) -> Stop {
        let lattice = &leg.view.ground.lattice;
        let mut entry = leg.entry;
        if entry == Entry::Start {
            let distances = leg.goals.iter().map(|&goal| lattice.distance_between(leg.start, goal));
            self.range = Range::for_cost(distances.min().unwrap_or_default() * leg.view.ground.lightest());
        }
        loop {
            let mut scan = Scan::new(subgoals, Metric::exact(lattice, Charge::Entered));
            scan.set_range(self.range.steps);
            match entry {
                Entry::Start => self.join_ends(leg, subgoals, &mut scan, tracer.is_listening(), budget),
                Entry::ResumeWithNewEstimate => self.target.join(self.target.place, subgoals, leg.landmarks, &mut scan),
                Entry::Resume => {}
            }
            let metric = Metric::exact(lattice, self.flow.charge());
            self.turns[self.flow as usize].prepare(lattice, metric);
            let target = [subgoals.frame().cell(self.target.place)];
            let aim = Aim::new(&leg.view.ground, &target);
            // Landmarks know the links better, but they cannot rank sources.
            let aim = match self.target.bound {
                Some(_) if leg.goals.len() == 1 => aim.roughly_allowing_for(leg.links),
                _ => aim.allowing_for(leg.links, self.flow),
            };
            let mut expansion = Expansion { search: self, leg, subgoals, aim, scan: scan.in_metric(metric), tracer };
            if entry == Entry::Start {
                expansion.seed(budget);
            }
            if !expansion.expand_all(budget, expanded) {
                return Stop::OutOfBudget;
            }
            if !self.range.has_cut_short || self.best <= self.range.cost() {
                return if self.best == NO_ROUTE { Stop::Exhausted } else { Stop::Found(target[0].0) };
            }
            self.range = Range::for_cost(self.range.cost() * 2);
            entry = Entry::Start;
        }
    }

    fn join_ends(&mut self, leg: &Leg, subgoals: &Subgoals, scan: &mut Scan, is_traced: bool, budget: &mut Work) {
        let frame = subgoals.frame();
        self.frontier.reset(subgoals);
        self.best = NO_ROUTE;
        self.flow = Flow::Backward;
        self.target.join(frame.place(leg.start), subgoals, leg.landmarks, scan);
        if let &[goal] = leg.goals {
            self.source.join(frame.place(goal), subgoals, leg.landmarks, scan);
            budget.spend(Work((self.source.jumps.len() / JUMPS_PER_WORK) as u64));
            // A landmark behind the target leads a search straight there. One behind the source gives as high a bound,
            // but makes every way that leads away from it look equally good.
            let bounds = self.target.bound.as_ref().zip(self.source.bound.as_ref());
            // A trace that ran backward would only confuse.
            if is_traced || !bounds.is_some_and(|(start, goal)| start.has_better_landmark_than(goal)) {
                std::mem::swap(&mut self.target, &mut self.source);
                self.flow = Flow::Forward;
            }
        }
        budget.spend(Work((self.target.jumps.len() / JUMPS_PER_WORK) as u64));
    }

    /// Adds to a trail the way from its last cell back to that cell's parent. Returns whether it had one.
    pub(super) fn retrace(&self, subgoals: &Subgoals, at: Cell, trail: &mut Vec<(Cell, Passage)>) -> bool {
        let frame = subgoals.frame();
        let at = frame.place(at);
        let Some(visit) = self.frontier.visit(at) else { return false };
        let elbow = match visit.via {
            Via::Nothing => return false,
            Via::Link => None,
            Via::Jump(_) => Some(subgoals.elbow(visit.parent, at)),
        };
        trail.extend(
            elbow.filter(|&elbow| elbow != at && elbow != visit.parent).map(|at| (frame.cell(at), Passage::Step)),
        );
        trail.push((frame.cell(visit.parent), if elbow.is_some() { Passage::Step } else { Passage::Link }));
        true
    }
}
