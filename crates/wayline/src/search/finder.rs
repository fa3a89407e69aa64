use super::{
    PathQuery, Route, SearchStats,
    explorer::Explorer,
    job::{Job, Trail},
    nearest,
};
use crate::{Grid, PathError, TraceStep, Work, best_first::Tracer, space::Cell};
use glam::UVec2;
use std::{fmt, task::Poll};

/// The fixed effort of starting any search.
const SETUP: Work = Work(16);
const MOST_FRESH_STARTS: u8 = 2;

/// Scratch memory for searches, on any grid. Keep one and reuse it: once grown, it allocates only the routes.
///
/// ```
/// # use wayline::*;
/// let grid = Grid::from_picture(".#.\n...", Moves::Four)?;
/// let mut finder = Pathfinder::default();
/// assert_eq!(finder.find(&grid, &PathQuery::new((0, 1), (2, 1)))?.cost(), 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pathfinder {
    explorer: Explorer,
    trail: Trail,
    paused: Option<Job>,
    /// How often edits have made the paused job throw away more than one budget.
    fresh_starts: u8,
}

impl Pathfinder {
    /// Finds the route for `query`, however long the search takes.
    pub fn find(&mut self, grid: &Grid, query: &PathQuery) -> Result<Route, PathError> {
        self.find_whole(grid, query, &mut ())
    }

    /// Like [`Pathfinder::find`], and reports each step of the search.
    pub fn find_traced(
        &mut self,
        grid: &Grid,
        query: &PathQuery,
        mut trace: impl FnMut(TraceStep<UVec2>),
    ) -> Result<Route, PathError> {
        let mut tracer: &mut dyn FnMut(TraceStep<u32>) = &mut |step| trace(step.named(|node| Cell(node).xy()));
        self.find_whole(grid, query, &mut tracer)
    }

    /// Searches until the route is found or `budget` is spent. After `Poll::Pending`, a call with the same grid and
    /// query continues the search.
    ///
    /// The grid may be edited between calls, and the search then starts again. So that edits cannot delay it for ever,
    /// a long search starts again only twice. After that it finishes, and its route is repaired where the edits broke
    /// it. Such a route is legal, but may not be the cheapest.
    pub fn find_within(&mut self, grid: &Grid, query: &PathQuery, budget: &mut Work) -> Poll<Result<Route, PathError>> {
        self.advance(grid, query, &mut (), budget)
    }

    /// The route to the cheapest cell for which `is_wanted` is true. It searches outward from the query's start, calls
    /// `is_wanted` on each cell that it reaches, and stops at the first match. The query's goal is ignored.
    ///
    /// ```
    /// # use wayline::*;
    /// let grid = Grid::from_picture(".9...", Moves::Four)?;
    /// let route = Pathfinder::default().find_nearest(&grid, &PathQuery::from_cell((2, 0)), |cell| cell.x % 4 == 0)?;
    /// assert_eq!(route.end(), UVec2::new(4, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_nearest(
        &mut self,
        grid: &Grid,
        query: &PathQuery,
        is_wanted: impl FnMut(UVec2) -> bool,
    ) -> Result<Route, PathError> {
        self.find_nearest_within(grid, query, is_wanted, Work::UNLIMITED).unwrap_or(Err(PathError::Unreachable))
    }

    /// Like [`Pathfinder::find_nearest`], but gives up and returns `None` after it has looked at about `most` cells.
    pub fn find_nearest_within(
        &mut self,
        grid: &Grid,
        query: &PathQuery,
        mut is_wanted: impl FnMut(UVec2) -> bool,
        mut most: Work,
    ) -> Option<Result<Route, PathError>> {
        self.abandon();
        let memory = (&mut self.explorer.records, &mut self.explorer.heap);
        if let Poll::Ready(found) = nearest::seek(grid, query, memory, |cell| is_wanted(cell.xy()), &mut most) {
            Some(found)
        } else {
            None
        }
    }

    /// The route, if a search finds it within `most`. What that takes comes out of `budget`.
    pub(crate) fn find_briefly(
        &mut self,
        grid: &Grid,
        query: &PathQuery,
        most: Work,
        budget: &mut Work,
    ) -> Option<Route> {
        let mut left = most;
        let found = self.find_within(grid, query, &mut left);
        budget.spend(Work(most.0 - left.0));
        self.abandon();
        if let Poll::Ready(route) = found { route.ok() } else { None }
    }

    /// Forgets any search that is paused.
    pub(crate) fn abandon(&mut self) {
        self.paused = None;
    }

    /// How much work the latest search took.
    pub fn stats(&self) -> SearchStats {
        self.explorer.stats
    }

    fn find_whole(&mut self, grid: &Grid, query: &PathQuery, tracer: &mut impl Tracer) -> Result<Route, PathError> {
        self.paused = None;
        loop {
            if let Poll::Ready(result) = self.advance(grid, query, tracer, &mut { Work::UNLIMITED }) {
                return result;
            }
        }
    }

    fn advance(
        &mut self,
        grid: &Grid,
        query: &PathQuery,
        tracer: &mut impl Tracer,
        budget: &mut Work,
    ) -> Poll<Result<Route, PathError>> {
        let given = *budget;
        let paused = self.paused.take().filter(|job| job.query == *query && job.can_resume_on(grid));
        if paused.is_none() {
            self.explorer.stats = SearchStats::default();
            self.fresh_starts = 0;
        }
        let is_long = self.stats().work > given;
        let job = match paused {
            Some(job) if job.began == grid.revision() || (is_long && self.fresh_starts == MOST_FRESH_STARTS) => Ok(job),
            _ => {
                self.fresh_starts += u8::from(is_long);
                budget.spend(SETUP);
                Job::new(grid, query, budget)
            }
        };
        let poll = job.map_or_else(
            |error| Poll::Ready(Err(error)),
            |mut job| {
                let poll = job.advance(grid, &mut self.explorer, &mut self.trail, tracer, budget);
                self.paused = poll.is_pending().then_some(job);
                poll
            },
        );
        self.explorer.stats.work.0 += given.0 - budget.0;
        poll
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pathfinder").field("stats", &self.stats()).finish_non_exhaustive()
    }
}

/// Only a search that is paused needs the memory.
impl Clone for Pathfinder {
    fn clone(&self) -> Self {
        if self.paused.is_some() {
            return Self {
                explorer: self.explorer.clone(),
                trail: self.trail.clone(),
                paused: self.paused.clone(),
                ..*self
            };
        }
        let mut idle = Self::default();
        idle.explorer.stats = self.stats();
        idle
    }
}
