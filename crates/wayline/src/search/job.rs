//! One query's way from its ends to a route, in stages that can each be left and resumed.

use super::{
    Algorithm, PathQuery, Reach, Route,
    ends::Ends,
    estimate::Flow,
    explorer::Explorer,
    leg::{Entry, Leg, Method},
    mending::{Broken, first_break},
    query::OutOfReach,
    straighten::straighten,
};
use crate::{
    Grid, Moves, PathError, Revision, Work,
    best_first::{Stop, Tracer},
    grid::View,
    space::{Cell, Cost, Ground, Links, Passage},
    tables::Landmarks,
};
use smallvec::smallvec;
use std::task::Poll;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum JobStage {
    Fresh,
    Exploring,
    /// Following parents back from the end.
    Retracing(Cost),
}

/// Whose tables a search runs on.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Basis {
    /// Those of the query's profile, which no area or lock bars from anything.
    Plain,
    /// Those that it would have with every key and no areas. A ban only takes routes away, so if their route is
    /// allowed, it is the cheapest.
    Shared,
    /// Those that it has with its bans. They have no landmarks.
    Restricted,
}

impl Basis {
    fn view<'a>(self, grid: &'a Grid, query: &PathQuery) -> Result<&'a View, PathError> {
        if self == Self::Restricted { grid.view_for(&query.profile) } else { grid.unrestricted_view(&query.profile) }
    }
}

/// The cells where a route turns, each with how it is joined to the one before.
pub(super) type Trail = Vec<(Cell, Passage)>;

/// This many parents are followed for a unit of work.
const RETRACED_PER_WORK: u8 = 4;
/// Regions cannot tell that avoided cells cut a goal off, so such a search runs dry each time. If edits go on, it is
/// believed after so many tries.
const MOST_RESTARTS: u8 = 2;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Job {
    pub(super) query: PathQuery,
    pub(super) began: Revision,
    moves: Moves,
    /// The grid and the landmarks that the open list is sorted by.
    estimated_on: (Revision, Option<u64>),
    restarts: u8,
    ends: Ends,
    basis: Basis,
    method: Method,
    stage: JobStage,
    broken: Option<Broken>,
}

impl Job {
    pub(super) fn new(grid: &Grid, query: &PathQuery, budget: &mut Work) -> Result<Self, PathError> {
        if matches!(query.algorithm, Algorithm::WeightedAStar(factor) if !(1.0..f32::INFINITY).contains(&factor)) {
            return Err(PathError::InvalidFactor);
        }
        if !grid.restricts(&query.profile) {
            return Self::on(Basis::Plain, grid, query, budget);
        }
        let ground = grid.checked_ground_for(&query.profile)?;
        let may_share = query.algorithm == Algorithm::Auto
            && !query.profile.breaks_walls()
            && grid.existing(query.start).is_some_and(|start| ground.is_open(start));
        match may_share.then(|| Self::on(Basis::Shared, grid, query, budget)) {
            Some(Ok(job)) if job.ends.reach == Reach::Goal => Ok(job),
            Some(Err(error)) if !query.makes_do() => Err(error),
            _ => Self::on(Basis::Restricted, grid, query, budget),
        }
    }

    fn on(basis: Basis, grid: &Grid, query: &PathQuery, budget: &mut Work) -> Result<Self, PathError> {
        if basis == Basis::Restricted {
            // It is paid whether or not the tables are there already, since that depends on the questions that were
            // asked.
            budget.spend(grid.effort_of_restricting(&query.profile));
        }
        let view = basis.view(grid, query)?;
        let ends = Ends::resolve_on(grid, view, query, budget)?;
        // Only an exact search can tell which of several ends is the cheapest.
        let algorithm = if ends.goals.len() > 1 { Algorithm::Auto } else { query.algorithm };
        let method = Method::choose(view, &grid.fixtures.links, algorithm);
        let began = grid.revision();
        let moves = grid.moves();
        Ok(Self {
            query: query.clone(),
            began,
            moves,
            estimated_on: (began, None),
            restarts: 0,
            ends,
            basis,
            method,
            stage: JobStage::Fresh,
            broken: None,
        })
    }

    pub(super) fn can_resume_on(&self, grid: &Grid) -> bool {
        self.began.is_same_grid(grid.revision())
            && self.moves == grid.moves()
            && (self.basis == Basis::Plain) != grid.restricts(&self.query.profile)
            && self.basis.view(grid, &self.query).is_ok_and(|view| self.method.still_suits(view, &grid.fixtures.links))
    }

    /// `trail` is scratch memory that must be left alone between calls.
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        explorer: &mut Explorer,
        trail: &mut Trail,
        tracer: &mut impl Tracer,
        budget: &mut Work,
    ) -> Poll<Result<Route, PathError>> {
        let links = &grid.fixtures.links;
        // A trace shows one search.
        if tracer.is_listening() && self.basis == Basis::Shared {
            *self = Self::on(Basis::Restricted, grid, &self.query, budget)?;
        }
        let (mut basis, mut view) = (self.basis, self.basis.view(grid, &self.query)?);
        while !budget.is_spent() {
            if basis != self.basis {
                (basis, view) = (self.basis, self.basis.view(grid, &self.query)?);
            }
            let JobStage::Retracing(cost) = self.stage else {
                trail.clear();
                trail.extend(self.explore(grid, view, explorer, tracer, budget)?.map(|end| (end, Passage::Step)));
                continue;
            };
            let is_whole = (0..RETRACED_PER_WORK).any(|_| !explorer.retrace(self.method, view, links, trail));
            budget.spend(Work(1));
            if is_whole {
                if explorer.flow(self.method) == Flow::Forward {
                    reverse(trail);
                }
                if view.ground.has_edges() {
                    step_over_ledges(&view.ground, links, trail);
                }
                if let Some(mut route) = self.finish(grid, view, trail, cost, budget)? {
                    route.reach = self.ends.reach;
                    if self.basis != Basis::Shared || self.is_allowed(grid, &route, budget) {
                        return Poll::Ready(Ok(route));
                    }
                    *self = Self::on(Basis::Restricted, grid, &self.query, budget)?;
                }
            }
        }
        Poll::Pending
    }

    /// Returns the cell to retrace from, once it is found.
    fn explore(
        &mut self,
        grid: &Grid,
        view: &View,
        explorer: &mut Explorer,
        tracer: &mut impl Tracer,
        budget: &mut Work,
    ) -> Result<Option<Cell>, PathError> {
        let (links, query) = (&grid.fixtures.links, &self.query);
        // A trace shows one search, and from the start.
        if tracer.is_listening() && self.method == Method::Jumps && (self.ends.goals.len() > 1 || query.may_bar()) {
            self.method = Method::single_steps(view, links);
        }
        let landmarks = grid
            .landmarks_for(&query.profile)
            .filter(|_| self.method == Method::Jumps && self.basis != Basis::Restricted);
        let today = (grid.revision(), landmarks.map(Landmarks::version));
        let entry = match self.stage {
            JobStage::Fresh => Entry::Start,
            _ if self.estimated_on != today => Entry::ResumeWithNewEstimate,
            _ => Entry::Resume,
        };
        self.estimated_on = today;
        let Ends { start, ref goals, .. } = self.ends;
        let leg = Leg { view, landmarks, links, query, method: self.method, start, goals, entry };
        let mut end = None;
        self.stage = match explorer.explore(&leg, tracer, budget) {
            Stop::OutOfBudget => JobStage::Exploring,
            Stop::Found(found) => JobStage::Retracing(explorer.cost(self.method, *end.insert(Cell(found)))),
            Stop::Exhausted if self.method == Method::Probes => {
                explorer.stats.fell_back = true;
                self.method = Method::Textbook(Algorithm::AStar);
                JobStage::Fresh
            }
            Stop::Exhausted if self.is_worth_another_try(grid) => {
                *self = Self { restarts: self.restarts.saturating_add(1), ..Self::new(grid, &self.query, budget)? };
                JobStage::Fresh
            }
            Stop::Exhausted if self.method == Method::Jumps => {
                self.method = Method::single_steps(view, links);
                JobStage::Fresh
            }
            // The goal's region is the start's, so only avoided cells can be in the way.
            Stop::Exhausted if self.query.out_of_reach == OutOfReach::GoNear => {
                let lattice = grid.lattice();
                let tiling = grid.tiling();
                let aim = self.query.aim();
                let gap = |cell: Cell| {
                    let aim = if grid.pages.is_some() { self.query.aim_from(grid, cell)? } else { aim };
                    Some(tiling.span_squared(lattice.axes(cell) - tiling.to_axes(aim.as_uvec2())))
                };
                let closed = explorer.records.closed().filter_map(|(cell, cost)| Some((gap(cell)?, cost, cell)));
                let (_, cost, at) = closed.min_by_key(|&(gap, cost, _)| (gap, cost)).ok_or(PathError::Unreachable)?;
                self.ends.reach = Reach::Short;
                end = Some(at);
                JobStage::Retracing(cost)
            }
            Stop::Exhausted => return Err(PathError::Unreachable),
        };
        Ok(end)
    }

    /// Whether a route that the shared tables gave heeds the profile's bans.
    fn is_allowed(&self, grid: &Grid, route: &Route, budget: &mut Work) -> bool {
        budget.spend(Work(route.cost() as u64 / 8));
        route.reach == Reach::Goal
            && route.retraced(grid.ground_for(&self.query.profile), &grid.fixtures.links).is_some()
    }

    /// For a search that has run dry.
    fn is_worth_another_try(&self, grid: &Grid) -> bool {
        let is_believed = self.query.avoided.is_some() && self.restarts >= MOST_RESTARTS;
        self.broken.is_some() || (self.began != grid.revision() && !is_believed)
    }

    /// The route along `trail`, or `None` if it cannot be walked and the job goes on.
    fn finish(
        &mut self,
        grid: &Grid,
        view: &View,
        trail: &Trail,
        cost: Cost,
        budget: &mut Work,
    ) -> Result<Option<Route>, PathError> {
        let (ground, links, lattice) = (&view.ground, &grid.fixtures.links, grid.lattice());
        if self.method == Method::Jumps && self.query.may_bar() && self.is_barred(ground, trail, budget) {
            (self.method, self.stage) = (Method::single_steps(view, links), JobStage::Fresh);
            return Ok(None);
        }
        let is_final = self.began == grid.revision() && self.broken.is_none() && self.ends.way_out.is_empty();
        if is_final && self.method != Method::Probes {
            let legs = trail.chunk_by(|_, next| next.1 == Passage::Step);
            return Ok(Some(Route::in_legs(lattice, legs.map(|leg| leg.iter().map(|turn| turn.0)), cost)));
        }
        let mut cells = vec![trail[0].0];
        for (&(from, _), &(to, passage)) in trail.iter().zip(&trail[1..]) {
            match passage {
                Passage::Step => cells.extend(lattice.run(from, to).map(|(_, cell)| cell)),
                Passage::Link => cells.push(to),
            }
        }
        if let Some(broken) = self.broken.take() {
            cells = broken.mended(&cells);
        }
        budget.spend(Work(cells.len() as u64));
        if let Some(cut) = first_break(ground, links, &cells) {
            self.go_round(grid, view, cells, cut, budget)?;
            return Ok(None);
        }
        if self.query.algorithm == Algorithm::BStar && links.is_empty() {
            let turns = straighten(ground, &self.query, &cells);
            let steps = turns.windows(2).flat_map(|pair| lattice.run(pair[0], pair[1]).map(|(_, cell)| cell));
            cells = turns[..1].iter().copied().chain(steps).collect();
        }
        cells.splice(..0, self.ends.way_out.iter().copied());
        let route = Route::over(ground, links, &cells);
        if route.is_none() {
            *self = Self::new(grid, &self.query, budget)?;
        }
        Ok(route)
    }

    /// Whether a trail takes a step or a link that the query forbids.
    fn is_barred(&self, ground: &Ground, trail: &Trail, budget: &mut Work) -> bool {
        trail.iter().zip(&trail[1..]).any(|(&(mut from, _), &(to, passage))| match passage {
            Passage::Link => self.query.avoids(to),
            Passage::Step => {
                budget.spend(Work(u64::from(from.xy().chebyshev_distance(to.xy())) / 4));
                let mut steps = ground.lattice.run(from, to);
                steps.any(|(dir, next)| self.query.bars(ground, std::mem::replace(&mut from, next), dir))
            }
        })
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
        self.method = Method::choose(view, &grid.fixtures.links, self.query.algorithm);
        self.stage = JobStage::Fresh;
        let after = cells.split_off(rejoin + 1);
        cells.truncate(cut);
        self.broken = Some(Broken { before: cells, after });
        Ok(())
    }
}

fn reverse(trail: &mut Trail) {
    trail.reverse();
    trail.iter_mut().fold(Passage::Step, |before, (_, passage)| std::mem::replace(passage, before));
}

/// A search takes a ledge for a link, but it is walked as a step.
fn step_over_ledges(ground: &Ground, links: &Links, trail: &mut Trail) {
    for at in 1..trail.len() {
        let ((from, _), (to, passage)) = (trail[at - 1], trail[at]);
        if passage == Passage::Link && matches!(links.passage(ground, from, to), Some((_, Passage::Step))) {
            trail[at].1 = Passage::Step;
        }
    }
}
