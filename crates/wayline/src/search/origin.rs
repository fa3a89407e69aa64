//! Which end a search sets out from.
//!
//! Invariant: where these searches apply, a route and its reverse differ in cost by just the weights of their ends, so
//! the cheapest one way is the cheapest the other way.
//!
//! A landmark behind the goal leads a search straight there. One behind the start gives as high a bound, but makes
//! every way that leads away from it look equally good.

use super::{ends::Ends, leg::Method};
use crate::{
    grid::View,
    space::{Cell, Cost, Ground},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Start,
    Goal,
}

impl Origin {
    pub(super) fn choose(view: &View, method: Method, ends: &Ends) -> Self {
        let landmarks = view.landmarks.as_ref().filter(|_| matches!(method, Method::Jumps | Method::FourWay));
        let bound = landmarks.and_then(|landmarks| landmarks.toward(&view.ground, &ends.goals));
        let start = view.ground.lattice.index(ends.start);
        if bound.is_some_and(|bound| bound.is_from_behind(start)) { Self::Goal } else { Self::Start }
    }

    /// The cell that the search starts on, and those that it looks for.
    pub(super) fn ends(self, ends: &Ends) -> (Cell, &[Cell]) {
        match self {
            Self::Start => (ends.start, &ends.goals),
            Self::Goal => (ends.goals[0], std::slice::from_ref(&ends.start)),
        }
    }

    /// The route's cost, from that of the way that the search found.
    pub(super) fn cost(self, ground: &Ground, ends: &Ends, found: Cost) -> Cost {
        let entering = |cell| Cost::STRAIGHT * ground.weight(cell).into();
        match self {
            Self::Start => found,
            Self::Goal => found + entering(ends.goals[0]) - entering(ends.start),
        }
    }
}
