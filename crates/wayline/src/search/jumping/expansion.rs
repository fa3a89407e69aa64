//! The inner loop of a search by jumps.

use super::{Jumping, Range, frontier::Via};
use crate::{
    TraceAction, TraceStep, Work,
    best_first::{Record, State, Tracer},
    search::{
        estimate::{Aim, Flow},
        leg::Leg,
    },
    space::{Cost, Dir},
    tables::{Onward, Place, Scan, Subgoals},
};

/// So many jumps are weighed up for a unit of work.
const JUMPS_PER_WORK: u64 = 4;

/// A search, borrowed for one stretch of work.
pub(super) struct Expansion<'a, T> {
    pub(super) search: &'a mut Jumping,
    pub(super) leg: &'a Leg<'a>,
    pub(super) subgoals: &'a Subgoals,
    pub(super) aim: Aim<'a>,
    pub(super) scan: Scan<'a>,
    pub(super) tracer: &'a mut T,
}

impl<T: Tracer> Expansion<'_, T> {
    pub(super) fn seed(&mut self, budget: &mut Work) {
        let starts = [self.leg.start];
        let sources = if self.search.flow == Flow::Forward { &starts } else { self.leg.goals };
        for &source in sources {
            let place = self.subgoals.frame().place(source);
            self.search.frontier.improve(place, Cost::ZERO, place, Via::Nothing);
            let h = if self.subgoals.has(place) { self.estimate(place) } else { self.aim.estimate(source) };
            self.search.frontier.queue(place, h);
            self.report(TraceAction::Added, place, |_| h);
            if place == self.search.target.place {
                self.search.best = Cost::ZERO;
            }
        }
        budget.spend(Work(sources.len() as u64 / 2));
    }

    /// For a target that has been joined anew, perhaps to subgoals that were expanded before.
    pub(super) fn approach_from_visited(&mut self) {
        for at in 0..self.search.target.jumps.len() {
            let jump = self.search.target.jumps[at];
            if let Some(visit) = self.search.frontier.visit(jump.to) {
                self.reach(self.search.target.place, visit.g + Cost(jump.cost.into()), jump.to, Via::Approach);
            }
        }
    }

    /// For a subgoal.
    #[inline(always)]
    fn estimate(&self, place: Place) -> Cost {
        let unobstructed = self.aim.estimate_at(self.subgoals.frame().axes(place));
        match self.leg.landmarks.zip(self.search.target.bound.as_ref()) {
            Some((landmarks, bound)) => {
                unobstructed.max(landmarks.estimate(bound, self.subgoals, place, self.search.flow.charge()))
            }
            None => unobstructed,
        }
    }

    #[inline(always)]
    fn reach(&mut self, place: Place, g: Cost, parent: Place, via: Via) {
        let Some(is_first) = self.search.frontier.improve(place, g, parent, via) else { return };
        let mut h = Cost::ZERO;
        if place == self.search.target.place {
            self.search.best = g;
        } else {
            h = self.estimate(place);
            self.search.frontier.queue(place, g + h);
        }
        self.report(if is_first { TraceAction::Added } else { TraceAction::Replaced }, place, |_| h);
    }

    #[inline(always)]
    fn report(&mut self, action: TraceAction, place: Place, h: impl FnOnce(Cost) -> Cost) {
        let frame = self.subgoals.frame();
        self.tracer.report(|| {
            let visit = self.search.frontier.visit(place).copied().unwrap_or_default();
            let record = Record { g: visit.g, parent: frame.cell(visit.parent).0, state: State::Open };
            TraceStep::new(action, frame.cell(place).0, record, h(visit.g))
        });
    }

    /// Returns whether no subgoal is left that could lead to a cheaper route within the range.
    #[inline(never)]
    pub(super) fn expand_all(&mut self, budget: &mut Work, expanded: &mut u64) -> bool {
        let mut jumps = std::mem::take(&mut self.search.jumps);
        let mut weighed = 0;
        let is_done = loop {
            let search = &mut *self.search;
            search.range.has_cut_short |= self.scan.is_cut_short();
            budget.spend(Work(weighed / JUMPS_PER_WORK + self.scan.take_work().0));
            weighed %= JUMPS_PER_WORK;
            if budget.is_spent() {
                break false;
            }
            let beyond_range = search.range.cost() + Cost(1);
            let limit = if search.range.has_cut_short { search.best.min(beyond_range) } else { search.best };
            let Some((f, place, visit)) = search.frontier.next(limit) else { break true };
            if f + f > beyond_range && !search.range.has_cut_short {
                search.range = Range::for_cost(f + f);
                self.scan.set_range(search.range.steps);
            }
            *expanded += 1;
            self.report(TraceAction::Closed, place, |g| f - g);

            let chunk = self.subgoals.chunk(place);
            let around = chunk.around(place);
            let onward = match visit.via {
                Via::Jump(arrival) => self.search.turns[self.search.flow as usize].after(&around, arrival),
                Via::Nothing => self.leave_source(place),
                Via::Link | Via::Approach => self.subgoals.exits(place),
            };
            if visit.via == Via::Nothing && self.has_joined(place) {
                jumps.clone_from(&self.search.source.jumps);
            } else {
                self.scan.jumps(place, &around, onward, &mut jumps);
            }
            for jump in &jumps {
                self.reach(jump.to, visit.g + Cost(jump.cost.into()), place, Via::Jump(jump.arrival));
            }
            weighed += 3 + jumps.len() as u64;
            if chunk.link_ends.has(place) {
                weighed += self.take_links(place, visit.g);
            }
            if let Some(cost) = self.search.target.approach_from(place) {
                self.reach(self.search.target.place, visit.g + Cost(cost.into()), place, Via::Approach);
            }
        };
        self.search.jumps = jumps;
        if is_done && self.search.best < super::NO_ROUTE {
            *expanded += 1;
            self.report(TraceAction::Closed, self.search.target.place, |_| Cost::ZERO);
        }
        is_done
    }

    /// Whether a source's jumps are known from when it was joined.
    fn has_joined(&self, source: Place) -> bool {
        self.leg.goals.len() == 1 && self.search.source.jumps.first().is_some_and(|jump| jump.to != source)
    }

    /// Tries the way to the target that meets no subgoal, and returns the steps that lead to no other source.
    fn leave_source(&mut self, place: Place) -> Onward {
        let mut onward = self.subgoals.exits(place);
        for dir in onward.steps {
            if self.search.frontier.visit(place.after(1, dir)).is_some_and(|visit| visit.via == Via::Nothing) {
                onward = onward.without(dir);
            }
        }
        let target = self.search.target.place;
        if !onward.steps.is_empty()
            && let Some(cost) = self.scan.direct(place, target)
        {
            self.reach(target, Cost(cost.into()), place, Via::Jump(Dir::EAST));
        }
        onward
    }

    /// Returns how many there were.
    fn take_links(&mut self, place: Place, g: Cost) -> u64 {
        let Leg { view, links, .. } = self.leg;
        let frame = self.subgoals.frame();
        let flow = self.search.flow;
        let mut count = 0;
        let mut take = |end, cost| {
            self.reach(frame.place(end), g + cost, place, Via::Link);
            count += 1;
        };
        match flow {
            Flow::Forward => links.leaving(&view.ground, frame.cell(place)).for_each(|hop| take(hop.to, hop.cost)),
            Flow::Backward => links.entering(&view.ground, frame.cell(place)).for_each(|hop| take(hop.from, hop.cost)),
        }
        count
    }
}
