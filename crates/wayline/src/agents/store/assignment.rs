//! One agent's share of an order, and what has been settled about it so far.

use crate::{
    PathQuery, Profile, Reach, Route,
    space::{Cell, Lattice},
};

/// Whether a search must go round the agents that will not make way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caution {
    Trusting,
    Wary,
}

/// A cell that an agent is given instead of its goal.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) cell: Cell,
    /// Whether it counts as the goal.
    pub(crate) reach: Reach,
}

pub(crate) struct Assignment {
    /// Its start is ignored.
    query: PathQuery,
    place: Option<Place>,
    /// Of the latest route.
    reach: Reach,
    caution: Caution,
    /// A route to try before any search.
    given: Option<Route>,
}

impl Assignment {
    pub(crate) fn new(query: PathQuery) -> Self {
        Self { query, place: None, reach: Reach::Goal, caution: Caution::Trusting, given: None }
    }

    #[inline]
    pub(crate) fn query(&self) -> &PathQuery {
        &self.query
    }

    pub(crate) fn place(&self) -> Option<Place> {
        self.place
    }

    pub(crate) fn set_place(&mut self, place: Option<Place>) {
        self.place = place;
    }

    pub(crate) fn reach(&self) -> Reach {
        self.reach
    }

    pub(crate) fn caution(&self) -> Caution {
        self.caution
    }

    pub(crate) fn set_caution(&mut self, caution: Caution) {
        self.caution = caution;
    }

    pub(crate) fn given_route(&self) -> Option<&Route> {
        self.given.as_ref()
    }

    pub(crate) fn give_route(&mut self, route: Route) {
        self.given = Some(route);
    }

    /// A place that was chosen for another size or sort of unit may not suit.
    pub(super) fn set_profile(&mut self, profile: &Profile) {
        self.query.profile = profile.clone();
        self.place = None;
    }

    /// Notes that the agent is taking this route, and returns whether that meets the order.
    pub(crate) fn adopt(&mut self, lattice: &Lattice, route: &Route) -> Reach {
        self.given = None;
        self.reach = match self.place {
            _ if route.reach == Reach::Short => Reach::Short,
            Some(place) => place.reach,
            None if self.query.is_met_on(lattice, Cell::new(route.end().x, route.end().y)) => Reach::Goal,
            None => Reach::Short,
        };
        self.reach
    }
}
