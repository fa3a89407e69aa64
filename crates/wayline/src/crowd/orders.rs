//! An order's life: given, routed, and carried out or given up.

use super::{
    Crowd, Notice, WalkerId,
    guide::Guide,
    roster::Slot,
    walker::{Caution, Course, Order, Walker},
};
use crate::{Grid, PathError, PathQuery, Reach, Route, space::Cell};

/// How often other walkers may send one to another place or the long way round before its patience ceases to be renewed.
const FRESH_STARTS: u8 = 12;

impl Walker {
    pub(super) fn drop_guide(&mut self) {
        (self.guide, self.course, self.wait, self.door) = (Guide::default(), Course::Unplanned, None, None);
    }

    pub(super) fn cancel_search(&mut self) {
        (self.ticket, self.pushed_since_search) = (None, None);
    }
}

impl Crowd {
    /// Gives a walker a new order, in place of any that it has. The route begins where the walker is, whatever the
    /// query's start, is for the walker's own profile, and leads out of a wall if need be.
    pub fn send(&mut self, walker: WalkerId, query: PathQuery) {
        if let Some(slot) = self.walkers.find(walker) {
            self.give_order(slot, query);
            self.ask_for_route(slot);
            self.check_traits(slot);
        }
    }

    /// As [`Crowd::send`], along a route that was found earlier. If it no longer starts on the walker's cell or an edit
    /// has blocked it, the walker searches for its own route to the same end.
    pub fn send_along(&mut self, walker: WalkerId, route: Route) {
        self.send(walker, PathQuery::new(route.start(), route.end()));
        if let Some(order) = self.walkers.find(walker).and_then(|slot| self.walkers[slot].order.as_mut()) {
            order.given = Some(route);
        }
    }

    /// Ends a walker's order without a notice. It stops on the next cell's centre.
    pub fn halt(&mut self, walker: WalkerId) {
        if let Some(slot) = self.walkers.find(walker).filter(|&slot| self.walkers[slot].order.is_some()) {
            self.rest(slot);
        }
    }

    pub(super) fn give_order(&mut self, slot: Slot, query: PathQuery) {
        self.leave_shortcut(slot);
        self.set_home(slot, None);
        let walker = &mut self.walkers[slot];
        walker.rally = self.lattice.cell(query.aim().as_uvec2()).unwrap_or(walker.cell);
        let query = query.leaving_walls().with_profile(&walker.profile);
        walker.order = Some(Box::new(Order {
            query,
            place: None,
            reach: Reach::Goal,
            caution: Caution::Trusting,
            fresh_starts: 0,
            given: None,
        }));
        (walker.progress.since, walker.reported) = (self.clock.tick, None);
        walker.drop_guide();
        walker.cancel_search();
        self.wake(slot);
    }

    pub(super) fn check_traits(&mut self, slot: Slot) {
        let walker = &self.walkers[slot];
        if let Some(error) = walker.traits.check().err().filter(|_| walker.order.is_some()) {
            self.fail(slot, error);
        }
    }

    /// Forgets all that was reckoned from a walker's old cell.
    pub(super) fn start_afresh(&mut self, slot: Slot) {
        let walker = &mut self.walkers[slot];
        if let Some(order) = &mut walker.order {
            order.fresh_starts = 0;
            let place = order.place.map(|(place, _)| place);
            walker.drop_guide();
            self.set_home(slot, place.filter(|&place| !self.is_anothers_home(slot, place)));
            // A search that has not begun keeps its turn, and will start from the new cell.
            if self.walkers[slot].ticket.is_none() || self.walkers[slot].pushed_since_search.is_some() {
                self.ask_for_route(slot);
            }
        } else {
            self.rest(slot);
        }
        self.wake(slot);
    }

    /// Makes a walker's cell its home, and ends its order.
    pub(super) fn rest(&mut self, slot: Slot) {
        self.leave_shortcut(slot);
        let walker = &mut self.walkers[slot];
        walker.drop_guide();
        walker.cancel_search();
        (walker.order, walker.course, walker.rally) = (None, Course::AsPlanned, walker.cell);
        walker.progress.come_to_rest();
        let cell = walker.cell;
        self.set_home(slot, Some(cell));
    }

    pub(super) fn fail(&mut self, slot: Slot, error: PathError) {
        if self.walkers[slot].order.is_some() {
            self.notify(slot, Notice::Failed(error));
        }
        self.rest(slot);
    }

    pub(super) fn arrive_if_there(&mut self, slot: Slot) {
        let walker = &self.walkers[slot];
        let (cell, rally) = (walker.cell, walker.rally);
        if !walker.guide.is_empty()
            || walker.guide.onward.is_some()
            || !walker.is_standing()
            || walker.course == Course::Unplanned
        {
            return;
        }
        let Some(order) = &walker.order else { return self.walkers[slot].cancel_search() };
        if self.is_anothers_home(slot, cell) {
            return self.scratch.homeless.push(slot);
        }
        self.notify(slot, Notice::Arrived(cell.xy(), order.reach));
        self.rest(slot);
        self.walkers[slot].rally = rally;
    }

    /// The route that came with a walker's order, if it can still be walked.
    pub(super) fn given_route(&self, grid: &Grid, slot: Slot) -> Option<Route> {
        let walker = &self.walkers[slot];
        let given = walker.order.as_ref()?.given.as_ref().filter(|route| route.start() == walker.cell.xy())?;
        given.retraced(grid.ground_for(&walker.profile), &grid.fixtures.links)
    }

    /// What to search for, for a walker that has asked.
    pub(super) fn query_of(&self, slot: Slot) -> PathQuery {
        let walker = &self.walkers[slot];
        let start = walker.cell.xy();
        let Some(order) = &walker.order else {
            return PathQuery::new(start, walker.home.unwrap_or(walker.cell).xy()).with_profile(&walker.profile);
        };
        let mut query = order.query.clone();
        query.start = start;
        if let Some((place, _)) = order.place {
            query = query.ending_on(place);
        }
        let sighted = self.planning.unyielding(walker.traits.team).filter(|_| order.caution == Caution::Wary);
        let Some(mut cells) = sighted.cloned() else { return query };
        if walker.is_large() {
            let cells = std::sync::Arc::make_mut(&mut cells);
            cells.retain(|&cell| self.floor.claimant(cell) != Some(slot));
        }
        // The end is known by now, and falling short of it would turn a wait into an arrival.
        if let Some(end) = walker.guide.destination().filter(|_| !query.is_area() || order.reach == Reach::Short) {
            query = query.ending_on(end);
        }
        query.also_avoiding(&cells).exactly()
    }

    /// Takes the answer to a walker's search.
    pub(super) fn answer(&mut self, grid: &Grid, slot: Slot, answer: Result<Route, PathError>) {
        let walker = &mut self.walkers[slot];
        let (ground, links) = (grid.ground_for(&walker.profile), &grid.fixtures.links);
        let pushed = walker.pushed_since_search.take();
        walker.ticket = None;
        let route = match (answer, &mut walker.order) {
            (Ok(route), _) => route,
            // Those in the way may yet move. If walls are in the way too, a plain search will say so.
            (Err(_), Some(order)) if order.caution == Caution::Wary => {
                order.caution = Caution::Trusting;
                let is_walkable = (walker.wants_to_walk() || walker.is_at_link())
                    && ground.walk(walker.cell, walker.guide.turns()).is_some();
                if !is_walkable {
                    self.ask_for_route(slot);
                }
                return;
            }
            // The place was the crowd's choice, so losing it is no reason to fail.
            (Err(_), Some(order)) if order.place.is_some() => {
                order.place = None;
                walker.drop_guide();
                self.set_home(slot, None);
                return self.ask_for_route(slot);
            }
            (Err(error), _) => return self.fail(slot, error),
        };
        let mut guide = Guide::along(&route, ground, links);
        let start = Cell::new(route.start().x, route.start().y);
        pushed.iter().flatten().fold(start, |at, &dir| guide.follow(ground, at, dir));
        // A search that was begun at a link's entry must not make the walker pay for the link again.
        if walker.guide.is_empty()
            && guide.is_empty()
            && let Some((new, old)) = guide.onward.as_mut().zip(walker.guide.onward.as_ref())
            && new.exit() == old.exit()
        {
            new.waited = old.waited;
        }
        let (before, after) = (walker.guide.whole_cost(), guide.whole_cost());
        match &mut walker.order {
            Some(order) if order.fresh_starts < FRESH_STARTS && walker.course == Course::Unplanned => {
                order.fresh_starts += 1;
                walker.progress.set_out(after, &self.clock);
            }
            Some(order) if order.caution == Caution::Trusting && walker.course != Course::Unplanned => {
                walker.progress.note_new_route(before, after);
            }
            Some(order) if order.fresh_starts < FRESH_STARTS => {
                order.fresh_starts += u8::from(after > before);
                walker.progress.note_new_route(before, after);
            }
            _ => walker.progress.note_new_route(after, after),
        }
        (walker.guide, walker.course, walker.wait, walker.inspected) = (guide, Course::AsPlanned, None, self.revision);
        if let Some(order) = &mut walker.order {
            order.reach = match order.place {
                _ if route.reach == Reach::Short => Reach::Short,
                Some((_, reach)) => reach,
                None if order.query.is_met_on(&self.lattice, Cell::new(route.end().x, route.end().y)) => Reach::Goal,
                None => Reach::Short,
            };
            order.given = None;
            let reach = order.reach;
            let mut route = Box::new(route);
            route.reach = reach;
            self.notify(slot, Notice::Routed(route));
        }
        self.wake(slot);
        self.arrive_if_there(slot);
    }
}
