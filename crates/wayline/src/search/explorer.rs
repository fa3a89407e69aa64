//! Puts together the parts that a method needs, and runs them.

use super::{
    Algorithm, SearchStats,
    branch_star::Probes,
    estimate::Aim,
    four_way::FourWay,
    jumping::Jumping,
    leg::{Entry, Leg, Method},
    records::CellRecords,
    stepping::Stepping,
};
use crate::{
    Work,
    best_first::{BestFirst, Buckets, End, Heap, Line, OpenList, Records, SortKey, Space, State, Stop, Tracer},
    space::{Cell, Cost, Lattice},
};

/// Beyond this, weighted A* is greedy search anyway, and sums stay far from overflow.
const GREATEST_FACTOR: f32 = 65_536.0;

/// The scratch memory of every method.
#[derive(Clone, Default)]
pub(super) struct Explorer {
    pub(super) records: CellRecords,
    pub(super) probes: Probes,
    pub(super) stats: SearchStats,
    four_way: FourWay,
    successors: Vec<(Cell, Cost)>,
    heap: Heap,
    buckets: Buckets,
    line: Line,
}

impl Explorer {
    /// The cost of the way that was found to `end`.
    pub(super) fn cost(&mut self, method: Method, end: Cell) -> Cost {
        if method == Method::FourWay { self.four_way.cost } else { self.records.get(end.0).g }
    }

    #[inline]
    pub(super) fn parent(&mut self, method: Method, lattice: &Lattice, cell: Cell) -> Cell {
        if method == Method::FourWay {
            self.four_way.parent(lattice, cell)
        } else {
            Cell(self.records.get(cell.0).parent)
        }
    }

    pub(super) fn explore(&mut self, leg: &Leg, tracer: &mut impl Tracer, budget: &mut Work) -> Stop {
        if leg.method == Method::FourWay {
            return self.four_way.run(leg, budget, &mut self.stats.expanded);
        }
        let &Leg { view, links, query, .. } = leg;
        let ground = &leg.view.ground;
        let textbook = if let Method::Textbook(algorithm) = leg.method { Some(algorithm) } else { None };
        if leg.start().is_some() {
            self.records.reset(ground.lattice.size);
            self.heap.reset(if textbook == Some(Algorithm::Greedy) { SortKey::EstimateAlone } else { SortKey::Total });
            self.line.reset(if textbook == Some(Algorithm::DepthFirst) { End::Newest } else { End::Oldest });
            self.buckets.reset();
        }
        let landmarks = view.landmarks.as_ref().filter(|_| textbook.is_none());
        let landmarks = landmarks.and_then(|landmarks| landmarks.toward(ground, leg.goals));
        let aim = &Aim::new(ground, leg.goals, landmarks).allowing_for(links);
        let mut run = Run { records: &mut self.records, tracer, entry: leg.entry, budget, stats: &mut self.stats };
        let exact = Stepping { ground, aim, links, query, scale: |estimate| estimate };
        match (leg.method, &view.jumps) {
            (Method::Jumps, Some(jumps)) => run.search(
                Jumping { ground, jumps, landmarks, found: &mut self.successors, goal: leg.goals[0] },
                &mut self.heap,
                State::Open,
            ),
            (Method::Jumps, None) => Stop::Exhausted,
            (Method::FourWay | Method::EvenSteps, _) => run.search(exact, &mut self.buckets, State::Open),
            (Method::Steps, _) => run.search(exact, &mut self.heap, State::Open),
            (Method::Probes, _) => self.probes.run(leg, run.records, run.tracer, run.budget, &mut run.stats.expanded),
            (Method::Textbook(algorithm), _) => {
                let factor = match algorithm {
                    Algorithm::Dijkstra | Algorithm::BreadthFirst | Algorithm::DepthFirst => 0.0,
                    Algorithm::WeightedAStar(factor) => factor.min(GREATEST_FACTOR),
                    _ => 1.0,
                };
                let factor = (f64::from(factor) * 65_536.0) as u64;
                let scaled =
                    Stepping { ground, aim, links, query, scale: |estimate: Cost| Cost((estimate.0 * factor) >> 16) };
                match algorithm {
                    Algorithm::BreadthFirst | Algorithm::DepthFirst => {
                        run.search(scaled, &mut self.line, State::Unseen)
                    }
                    Algorithm::Greedy => run.search(scaled, &mut self.heap, State::Unseen),
                    _ => run.search(scaled, &mut self.heap, State::Open),
                }
            }
        }
    }
}

/// What all best-first methods have in common.
struct Run<'a, T> {
    records: &'a mut CellRecords,
    tracer: &'a mut T,
    entry: Entry,
    budget: &'a mut Work,
    stats: &'a mut SearchStats,
}

impl<T: Tracer> Run<'_, T> {
    #[inline(never)]
    fn search(&mut self, mut space: impl Space<Cost = Cost>, open: &mut impl OpenList<Cost>, improves: State) -> Stop {
        let mut search = BestFirst { space: &mut space, records: self.records, open, tracer: self.tracer, improves };
        match self.entry {
            Entry::Start(start) => search.seed(start.0),
            Entry::ResumeWithNewEstimate if improves == State::Open => search.resort(),
            _ => {}
        }
        search.run(self.budget, &mut self.stats.expanded)
    }
}
