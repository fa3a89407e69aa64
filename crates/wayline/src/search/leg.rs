//! One search between settled ends, and the method that suits it.

use super::{Algorithm, PathQuery};
use crate::{
    grid::View,
    space::{Cell, Dirs, Links},
    tables::Landmarks,
};

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Method {
    /// It is blind to avoided cells, so a route that meets one is searched for again in single steps.
    Jumps,
    /// Single steps of one length.
    EvenSteps,
    Probes,
    /// Single steps.
    Textbook(Algorithm),
}

impl Method {
    pub(super) fn choose(view: &View, links: &Links, algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Auto if view.subgoals.is_some() => Self::Jumps,
            Algorithm::Auto => Self::single_steps(view, links),
            Algorithm::BStar if links.is_empty() => Self::Probes,
            Algorithm::BStar => Self::Textbook(Algorithm::AStar),
            other => Self::Textbook(other),
        }
    }

    /// The fastest exact one that needs no tables.
    pub(super) fn single_steps(view: &View, links: &Links) -> Self {
        let is_even = view.ground.lattice.dirs != Dirs::EIGHT && links.is_empty();
        if is_even { Self::EvenSteps } else { Self::Textbook(Algorithm::AStar) }
    }

    /// Whether a paused search can go on after an edit.
    pub(super) fn still_suits(self, view: &View, links: &Links) -> bool {
        match self {
            Self::Jumps => view.subgoals.is_some(),
            Self::EvenSteps | Self::Probes => links.is_empty(),
            Self::Textbook(_) => true,
        }
    }
}

/// One search from a cell to the nearest of some goals.
pub(super) struct Leg<'a> {
    pub(super) view: &'a View,
    pub(super) landmarks: Option<&'a Landmarks>,
    pub(super) links: &'a Links,
    pub(super) query: &'a PathQuery,
    pub(super) method: Method,
    pub(super) start: Cell,
    pub(super) goals: &'a [Cell],
    pub(super) entry: Entry,
}

/// How a call takes up its search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Start,
    Resume,
    /// The grid or its tables have changed since the last call.
    ResumeWithNewEstimate,
}
