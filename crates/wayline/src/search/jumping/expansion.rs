//! The inner loop of a search by jumps.

use super::{
    Jumping, Range, Terminal,
    frontier::{BUCKET_BITS, Estimate, Via},
};
use crate::{
    TraceAction, TraceStep, Work,
    best_first::{Record, State, Tracer},
    search::{
        estimate::{Aim, Flow},
        leg::Leg,
    },
    space::{Cost, Dir},
    tables::{Jump, Onward, Place, Scan, Subgoals},
};

/// This many jumps are weighed up for a unit of work.
const JUMPS_PER_WORK: u64 = 3;

/// Landmarks are asked at once about a subgoal whose f is within this of its parent's without them.
const WORTH_REFINING: Cost = Cost::steps_of(4);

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
            let h = self.aim.estimate(source);
            self.search.frontier.queue(place, h, Estimate::Rough);
            self.report(TraceAction::Added, place, |_| h);
            if place == self.search.target.place {
                self.search.best = Cost::ZERO;
            }
        }
        budget.spend(Work(sources.len() as u64 / 2));
    }

    /// Raises a subgoal's estimate to what the landmarks allow.
    #[inline(always)]
    fn refined(&mut self, unobstructed: Cost, place: Place, weight: u8) -> Cost {
        let target = &self.search.target;
        let Some((landmarks, bound)) = self.leg.landmarks.zip(target.bound.as_ref()) else { return unobstructed };
        let bound = landmarks.estimate(bound, self.subgoals, place, weight, self.search.flow.charge());
        let is_in_doubt = target.may_pass(place) && bound > unobstructed;
        let direct = is_in_doubt.then(|| self.scan.direct(target.place, place)).flatten();
        direct.map_or(bound, |cost| bound.min(Cost(cost.into()))).max(unobstructed)
    }

    /// Takes each jump that is the cheapest way yet to its end.
    #[inline(always)]
    fn take(&mut self, jumps: &[Jump], parent: Place, g: Cost, f: Cost, via: impl Fn(Dir) -> Via) {
        for &Jump { to, arrival, weight, cost } in jumps {
            let g = g + Cost(cost.into());
            let Some(is_first) = self.search.frontier.improve(to, g, parent, via(arrival)) else { continue };
            let mut h = Cost::ZERO;
            if to == self.search.target.place {
                self.search.best = g;
            } else {
                h = self.aim.estimate_at(self.subgoals.frame().axes(to));
                // Potentials are a wait for memory, and a way that already looks worse may never be taken up.
                let estimate = if g + h > f + WORTH_REFINING { Estimate::Rough } else { Estimate::Refined };
                if estimate == Estimate::Refined {
                    h = self.refined(h, to, weight);
                }
                self.search.frontier.queue(to, g + h, estimate);
            }
            self.report(if is_first { TraceAction::Added } else { TraceAction::Replaced }, to, |_| h);
        }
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
            let Some((f, place, estimate, visit)) = search.frontier.next(limit) else { break true };
            if f + f > beyond_range && !search.range.has_cut_short {
                search.range = Range::for_cost(f + f);
                self.scan.set_range(search.range.steps);
            }
            let chunk = self.subgoals.chunk(place);
            if estimate == Estimate::Rough && chunk.is_subgoal(place) {
                weighed += 1;
                let refined = visit.g + self.refined(f - visit.g, place, chunk.weight(place));
                if refined > f {
                    self.search.frontier.queue_again(place, refined);
                    continue;
                }
            }
            *expanded += 1;
            self.report(TraceAction::Closed, place, |g| f - g);

            let around = chunk.around(place);
            let onward = match visit.via {
                Via::Jump(arrival) => {
                    self.search.turns[self.search.flow as usize].after(self.subgoals, &around, arrival)
                }
                Via::Nothing => self.leave_source(place),
                Via::Link => self.subgoals.exits(place),
            };
            if visit.via == Via::Nothing && self.has_joined(place) {
                jumps.clone_from(&self.search.source.jumps);
            } else {
                let frontier = &self.search.frontier;
                let saving = |near| frontier.visit(near).map(|near| visit.g - near.g);
                self.scan.onward_jumps(place, &around, onward, saving, &mut jumps);
            }
            // Scans do not look out for the target, so the way to it is tried wherever the estimate allows one.
            let Terminal { place: target, weight, .. } = self.search.target;
            let straight_there = self.subgoals.frame().lattice.distance(target.xy() - place.xy()) * weight.into();
            if (around.centre == weight) & (f <= visit.g + straight_there + Cost(1 << BUCKET_BITS))
                && let Some(cost) = self.scan.direct(place, target)
            {
                jumps.push(Jump { to: target, arrival: Dir::EAST, weight, cost });
            }
            weighed += 4 + jumps.len() as u64;
            self.take(&jumps, place, visit.g, f, Via::Jump);
            if chunk.is_link_end(place) {
                weighed += self.take_links(place, visit.g, f, &mut jumps);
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

    /// The steps that lead to no other source.
    fn leave_source(&self, place: Place) -> Onward {
        let mut onward = self.subgoals.exits(place);
        for dir in onward.steps {
            if self.search.frontier.visit(place.after(1, dir)).is_some_and(|visit| visit.via == Via::Nothing) {
                onward = onward.without(dir);
            }
        }
        onward
    }

    /// Returns how many there were.
    #[inline(never)]
    fn take_links(&mut self, place: Place, g: Cost, f: Cost, jumps: &mut Vec<Jump>) -> u64 {
        let Leg { view, links, .. } = self.leg;
        let (frame, ground) = (self.subgoals.frame(), &view.ground);
        let jump = |end, cost: Cost| Jump {
            to: frame.place(end),
            arrival: Dir::EAST,
            weight: ground.weight(end),
            cost: cost.0 as u32,
        };
        jumps.clear();
        match self.search.flow {
            Flow::Forward => jumps.extend(links.leaving(ground, frame.cell(place)).map(|hop| jump(hop.to, hop.cost))),
            Flow::Backward => {
                jumps.extend(links.entering(ground, frame.cell(place)).map(|hop| jump(hop.from, hop.cost)))
            }
        }
        let count = jumps.len() as u64;
        self.take(jumps, place, g, f, |_| Via::Link);
        count
    }
}
