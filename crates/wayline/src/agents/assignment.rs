//! One agent's share of an order, and what has been settled about it so far.

use super::{allowance::Allowance, second_looks::Trust, wavering::Wavering};
use crate::{
    PathError, PathQuery, Profile, Reach, Revision, Route,
    grid::Doorway,
    space::{Border, Cell, CellSet, Lattice},
};
use glam::Vec2;
use std::sync::Arc;

/// Whether a search must go round the agents that will not make way.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Caution {
    Trusting,
    RoundBlockers,
}

/// A cell that an agent is given instead of its goal.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Place {
    pub(crate) cell: Cell,
    /// Where in it exactly, along the axes, if not on its centre.
    pub(crate) point: Option<Vec2>,
    /// Whether it counts as the goal.
    pub(crate) reach: Reach,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Assignment {
    /// Its start is ignored.
    query: PathQuery,
    /// The grid when it was given. What it knows of walls may be as old as that.
    given_on: Revision,
    /// Where in the goal's cell an agent that moves freely is to stop, along the axes.
    point: Option<Vec2>,
    place: Option<Place>,
    /// Of the latest route.
    reach: Reach,
    caution: Caution,
    /// Whether some route has led to the goal itself.
    best_reach: Reach,

    /// The latest, to be told again if the order is repeated.
    route: Option<Box<Route>>,
    liberty: Liberty,
    rarities: Option<Box<Rarities>>,
}

/// What few assignments have, kept apart so that the rest take less memory.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Rarities {
    /// A route to try before any search.
    given: Option<Box<Route>>,
    allowance: Option<Allowance>,
    /// `None` until it has taken a shortcut.
    trust: Option<Trust>,
    /// `None` until its way has become dearer, and again once a way is broken.
    wavering: Option<Wavering>,
    /// What to say if there is no route, in place of what the search says.
    excuse: Option<PathError>,
    march: Option<MarchId>,
    /// The cells of the queues and the blockers that its latest route goes round.
    shunned: Option<Arc<CellSet>>,
}

/// Tells one formation that keeps pace from another.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct MarchId(pub(crate) u32);

/// Whether an agent may leave its route for a better one.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Liberty {
    Free,
    /// Only together with its formation.
    Marching,
    KeepsToRoute,
}

impl Assignment {
    pub(crate) fn new(query: PathQuery, given_on: Revision) -> Self {
        Self {
            query,
            given_on,
            point: None,
            place: None,
            reach: Reach::Goal,
            caution: Caution::Trusting,
            best_reach: Reach::Short,

            route: None,
            liberty: Liberty::Free,
            rarities: None,
        }
    }

    #[inline]
    pub(crate) fn query(&self) -> &PathQuery {
        &self.query
    }

    pub(crate) fn given_on(&self) -> Revision {
        self.given_on
    }

    pub(crate) fn set_point(&mut self, point: Option<Vec2>) {
        self.point = point;
    }

    /// The exact end of its latest route, where that is not a cell's centre.
    pub(crate) fn end_point(&self) -> Option<Vec2> {
        match self.place {
            Some(place) => place.point,
            None => self.point.filter(|_| self.reach == Reach::Goal && !self.query.is_area()),
        }
    }

    /// Notes where the agent has come to rest, and whether that counts.
    pub(crate) fn end_at(&mut self, place: Place) {
        self.place = Some(place);
        self.reach = place.reach;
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

    pub(crate) fn has_seen_way_to_goal(&self) -> bool {
        self.best_reach == Reach::Goal
    }

    pub(crate) fn caution(&self) -> Caution {
        self.caution
    }

    pub(crate) fn set_caution(&mut self, caution: Caution) {
        self.caution = caution;
    }

    pub(crate) fn given_route(&self) -> Option<&Route> {
        self.rarities.as_ref()?.given.as_deref()
    }

    pub(crate) fn give_route(&mut self, route: Box<Route>) {
        self.rarities.get_or_insert_default().given = Some(route);
        self.liberty = Liberty::KeepsToRoute;
    }

    fn drop_given_route(&mut self) {
        self.rarities.iter_mut().for_each(|rarities| rarities.given = None);
    }

    pub(crate) fn keep_to_route(&mut self) {
        self.liberty = Liberty::KeepsToRoute;
    }

    /// For an order whose end has been worked out, and that no plain search would find again.
    pub(crate) fn settle_on(&mut self, end: Cell) {
        self.query = self.query.clone().ending_on(end).or_nearest();
    }

    pub(crate) fn allowance(&self) -> Option<&Allowance> {
        self.rarities.as_ref()?.allowance.as_ref()
    }

    pub(crate) fn set_allowance(&mut self, allowance: Allowance) {
        self.rarities.get_or_insert_default().allowance = Some(allowance);
        self.keep_to_route();
    }

    pub(crate) fn march(&self) -> Option<MarchId> {
        self.rarities.as_ref()?.march
    }

    pub(crate) fn join_march(&mut self, march: MarchId) {
        self.rarities.get_or_insert_default().march = Some(march);
        if self.liberty == Liberty::Free {
            self.liberty = Liberty::Marching;
        }
    }

    pub(crate) fn liberty(&self) -> Liberty {
        self.liberty
    }

    pub(crate) fn trust(&self) -> Option<&Trust> {
        self.rarities.as_ref()?.trust.as_ref()
    }

    pub(crate) fn set_trust(&mut self, trust: Option<Trust>) {
        if trust.is_some() || self.rarities.is_some() {
            self.rarities.get_or_insert_default().trust = trust;
        }
    }

    pub(crate) fn wavering(&self) -> Option<Wavering> {
        self.rarities.as_ref()?.wavering
    }

    pub(crate) fn set_wavering(&mut self, wavering: Option<Wavering>) {
        if wavering.is_some() || self.rarities.is_some() {
            self.rarities.get_or_insert_default().wavering = wavering;
        }
    }

    pub(crate) fn shunned(&self) -> Option<&CellSet> {
        self.rarities.as_ref()?.shunned.as_deref()
    }

    pub(crate) fn shun(&mut self, cells: Arc<CellSet>) {
        if !cells.is_empty() || self.rarities.is_some() {
            self.rarities.get_or_insert_default().shunned = Some(cells).filter(|cells| !cells.is_empty());
        }
    }

    pub(crate) fn route(&self) -> Option<&Route> {
        self.route.as_deref()
    }

    pub(crate) fn takes_shortcuts(&self) -> bool {
        self.liberty == Liberty::Free
    }

    /// No later route passes a door that the agent has waited for long enough.
    pub(crate) fn give_up_on_door(&mut self, doorway: Option<&Doorway>) {
        let query = self.query.clone().sealing_diagonals();
        self.query = match doorway {
            Some(Doorway::Cells(cells)) => query.avoiding(cells.iter().map(|cell| cell.xy())),
            Some(&Doorway::Between(a, b)) => query.avoiding_border(Border::between(a, b)),
            None => query,
        };
        self.drop_given_route();
        self.rarities.get_or_insert_default().excuse = Some(PathError::Blocked);
    }

    pub(crate) fn excuse(&self) -> Option<PathError> {
        self.rarities.as_ref()?.excuse.clone()
    }

    pub(super) fn set_profile(&mut self, profile: &Profile) {
        self.query.profile = profile.clone();
    }

    /// Notes that the agent is taking this route, and marks on it whether it meets the order.
    pub(crate) fn adopt(&mut self, lattice: &Lattice, route: &mut Route) {
        self.drop_given_route();
        self.rarities.iter_mut().for_each(|rarities| rarities.shunned = None);
        self.reach = match self.place {
            _ if route.reach == Reach::Short => Reach::Short,
            Some(place) => place.reach,
            None if self.query.is_met_on(lattice, Cell::new(route.end().x, route.end().y)) => Reach::Goal,
            None => Reach::Short,
        };
        route.reach = self.reach;
        if self.reach == Reach::Goal && self.place.is_none() {
            self.best_reach = Reach::Goal;
        }
        route.shrink_to_fit();
        self.route.insert(Box::new(route.clone())).shrink_to_fit();
    }
}
