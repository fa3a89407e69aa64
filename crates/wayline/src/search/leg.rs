//! One search between settled ends, and the method that suits it.

use super::{Algorithm, PathQuery};
use crate::{
    grid::View,
    space::{Cell, Dirs, Links, Tiling},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Jumps,
    FourWay,
    /// Single steps of one length, with landmarks.
    EvenSteps,
    /// Single steps with landmarks.
    Steps,
    Probes,
    /// Single steps with no tables.
    Textbook(Algorithm),
}

impl Method {
    pub(super) fn choose(view: &View, links: &Links, query: &PathQuery, goals: &[Cell]) -> Self {
        let even = view.ground.lattice.dirs != Dirs::EIGHT;
        let pays_to_jump = view.jumps.as_ref().is_some_and(|jumps| !(even && jumps.are_short(&view.ground)));
        let is_plain = goals.len() == 1 && query.avoided.is_none();
        match query.algorithm {
            // Jumps, buckets and probes all take every move to be a step.
            Algorithm::Auto if !links.is_empty() => Self::Steps,
            Algorithm::BStar if !links.is_empty() => Self::Textbook(Algorithm::AStar),
            Algorithm::Auto if is_plain && pays_to_jump && view.ground.is_uniform() => Self::Jumps,
            Algorithm::Auto if is_plain && even && view.ground.lattice.tiling == Tiling::Square => Self::FourWay,
            Algorithm::Auto if even => Self::EvenSteps,
            Algorithm::Auto => Self::Steps,
            Algorithm::BStar => Self::Probes,
            other => Self::Textbook(other),
        }
    }

    pub(super) fn takes_links(self) -> bool {
        matches!(self, Self::Steps | Self::Textbook(_))
    }

    /// Whether a paused search can go on after an edit.
    pub(super) fn still_suits(self, view: &View) -> bool {
        match self {
            Self::Jumps => view.jumps.is_some() && view.ground.is_uniform(),
            _ => true,
        }
    }
}

/// One search from a cell to the nearest of some goals.
pub(super) struct Leg<'a> {
    pub(super) view: &'a View,
    pub(super) links: &'a Links,
    pub(super) query: &'a PathQuery,
    pub(super) method: Method,
    pub(super) goals: &'a [Cell],
    pub(super) entry: Entry,
}

/// How a call takes up its search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Start(Cell),
    Resume,
    /// The grid or its tables have changed since the last call.
    ResumeWithNewEstimate,
}

impl Leg<'_> {
    /// Given on the first call only.
    pub(super) fn start(&self) -> Option<Cell> {
        if let Entry::Start(cell) = self.entry { Some(cell) } else { None }
    }
}
