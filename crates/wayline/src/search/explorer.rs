//! Puts together the parts that a method needs, and runs them.

use super::{
    Algorithm, SearchStats,
    branch_star::Probes,
    estimate::{Aim, Flow},
    jumping::Jumping,
    leg::{Entry, Leg, Method},
    records::CellRecords,
    stepping::Stepping,
};
use crate::{
    Work,
    best_first::{BestFirst, Buckets, End, Heap, Line, OpenList, Records, SortKey, Space, State, Stop, Tracer},
    grid::View,
    space::{Cell, Cost, Links, Passage},
};

/// Beyond this, weighted A* is greedy search anyway, and sums stay far from overflow.
const GREATEST_FACTOR: f32 = 65_536.0;

/// The scratch memory of every method.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Explorer {
    pub(super) records: CellRecords,
    pub(super) probes: Probes,
    pub(super) stats: SearchStats,
    jumping: Jumping,
    pub(super) heap: Heap,
    buckets: Buckets,
    line: Line,
}

impl Explorer {
    /// The cost of the way that was found to `end`.
    pub(super) fn cost(&mut self, method: Method, end: Cell) -> Cost {
        if method == Method::Jumps { self.jumping.best } else { self.records.get(end.0).g }
    }

    pub(super) fn flow(&self, method: Method) -> Flow {
        if method == Method::Jumps { self.jumping.flow } else { Flow::Forward }
    }

    /// Adds to a trail the way from its last cell back to that cell's parent. Returns whether it had one.
    #[inline]
    pub(super) fn retrace(
        &mut self,
        method: Method,
        view: &View,
        links: &Links,
        trail: &mut Vec<(Cell, Passage)>,
    ) -> bool {
        let Some(&(at, _)) = trail.last() else { return false };
        if method == Method::Jumps {
            return view.subgoals.as_ref().is_some_and(|subgoals| self.jumping.retrace(subgoals, at, trail));
        }
        let lattice = &view.ground.lattice;
        let parent = Cell(self.records.get(at.0).parent);
        if parent == at {
            return false;
        }
        // Where there is no step, there was a link, even if an edit has taken it away.
        let is_step = method == Method::Probes || lattice.step(parent, lattice.heading(parent, at)) == at;
        let is_link = !is_step || links.is_taken(&view.ground, parent, at);
        trail.push((parent, if is_link { Passage::Link } else { Passage::Step }));
        true
    }

    pub(super) fn explore(&mut self, leg: &Leg, tracer: &mut impl Tracer, budget: &mut Work) -> Stop {
        let &Leg { view, links, query, .. } = leg;
        let algorithm = match (leg.method, &view.subgoals) {
            (Method::Jumps, Some(subgoals)) => {
                return self.jumping.run(leg, subgoals, tracer, budget, &mut self.stats.expanded);
            }
            (Method::Textbook(algorithm), _) => algorithm,
            _ => Algorithm::AStar,
        };
        let ground = &view.ground;
        if leg.entry == Entry::Start {
            self.records.reset(ground.lattice.size);
            self.heap.reset(if algorithm == Algorithm::Greedy { SortKey::EstimateAlone } else { SortKey::Total });
            self.line.reset(if algorithm == Algorithm::DepthFirst { End::Newest } else { End::Oldest });
            self.buckets.reset();
        }
        let aim = &Aim::new(ground, leg.goals).allowing_for(links, Flow::Forward);
        let mut run = Run { records: &mut self.records, tracer, leg, budget, stats: &mut self.stats };
        let factor = match algorithm {
            Algorithm::Dijkstra | Algorithm::BreadthFirst | Algorithm::DepthFirst => 0.0,
            Algorithm::WeightedAStar(factor) => factor.min(GREATEST_FACTOR),
            _ => 1.0,
        };
        let factor = (f64::from(factor) * 65_536.0) as u64;
        let space = Stepping { ground, aim, links, query, scale: |estimate: Cost| Cost((estimate.0 * factor) >> 16) };
        match (leg.method, algorithm) {
            (Method::Probes, _) => self.probes.run(leg, run.records, run.tracer, run.budget, &mut run.stats.expanded),
            (Method::EvenSteps, _) => run.search(space, &mut self.buckets, State::Open),
            (_, Algorithm::BreadthFirst | Algorithm::DepthFirst) => run.search(space, &mut self.line, State::Unseen),
            (_, Algorithm::Greedy) => run.search(space, &mut self.heap, State::Unseen),
            _ => run.search(space, &mut self.heap, State::Open),
        }
    }
}

/// What all best-first methods have in common.
struct Run<'a, T> {
    records: &'a mut CellRecords,
    tracer: &'a mut T,
    leg: &'a Leg<'a>,
    budget: &'a mut Work,
    stats: &'a mut SearchStats,
}

impl<T: Tracer> Run<'_, T> {
    #[inline(never)]
    fn search(&mut self, mut space: impl Space<Cost = Cost>, open: &mut impl OpenList<Cost>, improves: State) -> Stop {
        let mut search = BestFirst { space: &mut space, records: self.records, open, tracer: self.tracer, improves };
        match self.leg.entry {
            Entry::Start => search.seed(self.leg.start.0),
            Entry::ResumeWithNewEstimate if improves == State::Open => search.resort(),
            _ => {}
        }
        search.run(self.budget, &mut self.stats.expanded)
    }
}
