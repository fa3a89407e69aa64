//! One query's way from its ends to a route, in stages that can each be left and resumed.

use super::{
    Algorithm, PathQuery, Reach, Route,
    ends::Ends,
    explorer::Explorer,
    jumping::elbow,
    leg::{Entry, Leg, Method},
    origin::Origin,
    query::OutOfReach,
    straighten::straighten,
};
use crate::{
    Grid, Moves, PathError, Revision, Work,
    best_first::{Stop, Tracer},
    grid::View,
    space::{Cell, CellMap, Cost, Ground, Passage},
    tables::Landmarks,
};
use smallvec::smallvec;
use std::task::Poll;

#[derive(Clone, Copy)]
enum JobStage {
    Fresh,
    Exploring,
    /// Following parents back from the end.
    Retracing {
        at: Cell,
        cost: Cost,
    },
}

/// Whether the grid has had links at any moment of a search.
#[derive(Clone, Copy, PartialEq)]
enum LinkUse {
    Never,
    Possible,
}

/// Regions cannot tell that avoided cells cut a goal off, so such a search runs dry each time. If edits go on, it is
/// believed after so many tries.
const MOST_RESTARTS: u8 = 2;

/// A route that an edit broke while it was being found. The job searches only for a way round the break.
#[derive(Clone)]
struct Broken {
    before: Vec<Cell>,
    after: Vec<Cell>,
}

#[derive(Clone)]
pub(super) struct Job {
    pub(super) query: PathQuery,
    pub(super) began: Revision,
    moves: Moves,
    /// The grid and the landmarks that the open list is sorted by.
    estimated_on: (Revision, Option<u64>),
    links: LinkUse,
    restarts: u8,
    ends: Ends,
    method: Method,
    origin: Origin,
    stage: JobStage,
    broken: Option<Broken>,
}

impl Job {
    pub(super) fn new(grid: &Grid, query: &PathQuery, budget: &mut Work) -> Result<Self, PathError> {
        if matches!(query.algorithm, Algorithm::WeightedAStar(factor) if !(1.0..f32::INFINITY).contains(&factor)) {
            return Err(PathError::InvalidFactor);
        }
        let ends = Ends::resolve(grid, query, budget)?;
        let view = grid.view_for(&query.profile)?;
        let links = &grid.fixtures.links;
        let method = match Method::choose(view, links, query, &ends.goals) {
            // Only an exact search can tell which of several ends is the cheapest.
            _ if ends.goals.len() > 1 => {
                Method::choose(view, links, &query.clone().with_algorithm(Algorithm::Auto), &ends.goals)
            }
            method => method,
        };
        let began = grid.revision();
        let moves = grid.moves();
        Ok(Self {
            query: query.clone(),
            began,
            moves,
            estimated_on: (began, None),
            links: LinkUse::Never,
            restarts: 0,
            ends,
            method,
            origin: Origin::Start,
            stage: JobStage::Fresh,
            broken: None,
        })
    }

    pub(super) fn can_resume_on(&self, grid: &Grid) -> bool {
        self.began.is_same_grid(grid.revision())
            && self.moves == grid.moves()
            && (grid.fixtures.links.is_empty() || (self.method.takes_links() && self.broken.is_none()))
            && grid.view_for(&self.query.profile).is_ok_and(|view| self.method.still_suits(view))
    }

    /// `trail` is scratch memory that must be left alone between calls.
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        explorer: &mut Explorer,
        trail: &mut Vec<Cell>,
        tracer: &mut impl Tracer,
        budget: &mut Work,
    ) -> Poll<Result<Route, PathError>> {
        let view = grid.view_for(&self.query.profile)?;
        while !budget.is_spent() {
            if !grid.fixtures.links.is_empty() {
                self.links = LinkUse::Possible;
            }
            let JobStage::Retracing { mut at, cost } = self.stage else {
                trail.clear();
                self.explore(grid, view, explorer, tracer, budget)?;
                continue;
            };
            let lattice = grid.lattice();
            let (origin, _) = self.origin.ends(&self.ends);
            while at != origin && !budget.is_spent() {
                let parent = explorer.parent(self.method, lattice, at);
                trail.push(at);
                if self.method == Method::Jumps {
                    trail.push(elbow(lattice, parent, at));
                }
                at = parent;
                budget.spend(Work(1));
            }
            self.stage = JobStage::Retracing { at, cost };
            if at == origin {
                trail.push(at);
                if self.origin == Origin::Start {
                    trail.reverse();
                }
                let cost = self.origin.cost(&view.ground, &self.ends, cost);
                let route = if self.links == LinkUse::Never {
                    self.finish(grid, view, trail, cost, budget)?
                } else {
                    self.finish_linked(grid, view, trail, budget)?
                };
                if let Some(mut route) = route {
                    route.reach = self.ends.reach;
                    return Poll::Ready(Ok(route));
                }
            }
        }
        Poll::Pending
    }

    fn explore(
        &mut self,
        grid: &Grid,
        view: &View,
        explorer: &mut Explorer,
        tracer: &mut impl Tracer,
        budget: &mut Work,
    ) -> Result<(), PathError> {
        if tracer.is_listening() && self.method == Method::FourWay {
            // Only the general loop keeps what a trace reports.
            self.method = Method::EvenSteps;
        }
        if matches!(self.stage, JobStage::Fresh) {
            // A trace that ran backward would only confuse.
            self.origin =
                if tracer.is_listening() { Origin::Start } else { Origin::choose(view, self.method, &self.ends) };
        }
        let (origin, goals) = self.origin.ends(&self.ends);
        let today = (grid.revision(), view.landmarks.as_ref().map(Landmarks::version));
        let entry = match self.stage {
            JobStage::Fresh => Entry::Start(origin),
            _ if self.estimated_on != today => Entry::ResumeWithNewEstimate,
            _ => Entry::Resume,
        };
        self.estimated_on = today;
        let leg = Leg { view, links: &grid.fixtures.links, query: &self.query, method: self.method, goals, entry };
        self.stage = match explorer.explore(&leg, tracer, budget) {
            Stop::OutOfBudget => JobStage::Exploring,
            Stop::Found(end) => JobStage::Retracing { at: Cell(end), cost: explorer.cost(self.method, Cell(end)) },
            Stop::Exhausted if self.method == Method::Probes => {
                explorer.stats.fell_back = true;
                self.method = Method::Textbook(Algorithm::AStar);
                JobStage::Fresh
            }
            Stop::Exhausted if self.is_worth_another_try(grid) => {
                *self = Self { restarts: self.restarts.saturating_add(1), ..Self::new(grid, &self.query, budget)? };
                JobStage::Fresh
            }
            // The goal's region is the start's, so only avoided cells can be in the way.
            Stop::Exhausted if self.query.out_of_reach == OutOfReach::GoNear => {
                let lattice = grid.lattice();
                let tiling = grid.tiling();
                let goal = tiling.to_axes(self.query.aim().as_uvec2());
                let closed = explorer.records.closed();
                let nearest = closed.min_by_key(|&(cell, cost)| (tiling.span_squared(lattice.axes(cell) - goal), cost));
                let (at, cost) = nearest.ok_or(PathError::Unreachable)?;
                self.ends.reach = Reach::Short;
                JobStage::Retracing { at, cost }
            }
            Stop::Exhausted => return Err(PathError::Unreachable),
        };
        Ok(())
    }

    /// For a search that has run dry.
    fn is_worth_another_try(&self, grid: &Grid) -> bool {
        let is_believed = self.query.avoided.is_some() && self.restarts >= MOST_RESTARTS;
        self.broken.is_some() || (self.began != grid.revision() && !is_believed)
    }

    /// The route along `trail`, or `None` if an edit has broken it and the job goes on.
    fn finish(
        &mut self,
        grid: &Grid,
        view: &View,
        trail: &[Cell],
        cost: Cost,
        budget: &mut Work,
    ) -> Result<Option<Route>, PathError> {
        let ground = &view.ground;
        let lattice = grid.lattice();
        let is_final = self.began == grid.revision() && self.broken.is_none() && self.ends.way_out.is_empty();
        let route = if is_final && self.method != Method::Probes {
            Route::through(lattice, trail[0], trail.iter().copied(), cost)
        } else {
            let steps = trail.windows(2).flat_map(|pair| lattice.run(pair[0], pair[1]).map(|(_, cell)| cell));
            let mut cells: Vec<Cell> = trail[..1].iter().copied().chain(steps).collect();
            if let Some(broken) = self.broken.take() {
                cells = broken.mended(&cells);
            }
            budget.spend(Work(cells.len() as u64));
            if let Some(cut) = first_break(ground, &cells) {
                self.go_round(grid, view, cells, cut, budget)?;
                return Ok(None);
            }
            if self.query.algorithm == Algorithm::BStar {
                cells = straighten(ground, &self.query, &cells);
            }
            cells.splice(..0, self.ends.way_out.iter().copied());
            let Some(cost) = ground.walk(cells[0], cells.iter().copied()) else {
                *self = Self::new(grid, &self.query, budget)?;
                return Ok(None);
            };
            Route::through(lattice, cells[0], cells.iter().copied(), cost)
        };
        Ok(Some(route))
    }

    /// The same on a grid with links, where the trail holds every cell. A broken route is searched for afresh.
    fn finish_linked(
        &mut self,
        grid: &Grid,
        view: &View,
        trail: &[Cell],
        budget: &mut Work,
    ) -> Result<Option<Route>, PathError> {
        let cells = [&self.ends.way_out, trail].concat();
        budget.spend(Work(cells.len() as u64));
        let passage = |from, to| grid.fixtures.links.passage(&view.ground, from, to);
        let cost = cells.windows(2).try_fold(Cost::ZERO, |sum, pair| Some(sum + passage(pair[0], pair[1])?.0));
        let Some(cost) = cost.filter(|_| view.ground.is_open(self.ends.start)) else {
            *self = Self::new(grid, &self.query, budget)?;
            return Ok(None);
        };
        let is_link = |from, to| matches!(passage(from, to), Some((_, Passage::Link)));
        Ok(Some(Route::linked(grid.lattice(), &cells, is_link, cost)))
    }

    /// Sets out from `cells[cut]` for the next cell of the route that is still in reach, or else starts again.
    fn go_round(
        &mut self,
        grid: &Grid,
        view: &View,
        mut cells: Vec<Cell>,
        cut: usize,
        budget: &mut Work,
    ) -> Result<(), PathError> {
        let region = |at: usize| view.region(cells[at]);
        let is_joined = region(0).is_some() && region(0) == region(cells.len() - 1);
        let Some(rejoin) = (cut + 1..cells.len()).find(|&at| is_joined && region(at) == region(0)) else {
            *self = Self::new(grid, &self.query, budget)?;
            return Ok(());
        };
        self.ends.start = cells[cut];
        self.ends.goals = smallvec![cells[rejoin]];
        self.method = Method::choose(view, &grid.fixtures.links, &self.query, &self.ends.goals);
        self.stage = JobStage::Fresh;
        let after = cells.split_off(rejoin + 1);
        cells.truncate(cut);
        self.broken = Some(Broken { before: cells, after });
        Ok(())
    }
}

/// The index of the first cell from which the next step is illegal.
fn first_break(ground: &Ground, cells: &[Cell]) -> Option<usize> {
    let is_legal = |pair: &[Cell]| ground.exits(pair[0]).has(ground.lattice.heading(pair[0], pair[1]));
    if ground.is_open(cells[0]) { cells.windows(2).position(|pair| !is_legal(pair)) } else { Some(0) }
}

impl Broken {
    /// The route with the detour in it, less the stretches that the detour would walk twice.
    fn mended(mut self, detour: &[Cell]) -> Vec<Cell> {
        let places: CellMap<usize> = detour.iter().copied().zip(0..).collect();
        let mut first = 0;
        let mut last = detour.len() - 1;
        if let Some(meeting) = self.before.iter().position(|cell| places.contains_key(cell)) {
            first = places[&self.before[meeting]];
            self.before.truncate(meeting);
        }
        if let Some(meeting) = self.after.iter().rposition(|cell| places.get(cell).is_some_and(|&at| at >= first)) {
            last = places[&self.after[meeting]];
            self.after.drain(..=meeting);
        }
        self.before.extend(detour[first..=last].iter().chain(&self.after));
        self.before
    }
}
