//! Where solid walkers come to rest. No two have the same home, so none has to fight for one.

use super::{
    Crowd,
    guide::Guide,
    roster::Slot,
    walker::{Course, Seat, Walker},
};
use crate::{
    Grid, PathError, Reach, Revision,
    space::{Cell, Cost, Ground, Spread},
};

/// A place this many steps farther from the goal than the nearest is taken if it is on the walker's side.
const LEEWAY: u32 = 2;
/// Farther from their places than this, companions keep them, so that a group arrives in the shape it was given.
const NEARLY_THERE: Cost = Cost::eighths(8 * 48);
/// How many cells round a taken goal are looked through for a free one.
const OTHER_GOALS: usize = 512;
/// The most trades that one walker sets off at a time.
const LONGEST_TRADE: usize = 256;

impl Crowd {
    pub(super) fn set_home(&mut self, slot: Slot, home: Option<Cell>) {
        let walker = &mut self.walkers[slot];
        let home = home.filter(|_| walker.seat == Seat::Taken);
        let (extent, size) = (walker.profile.extent, self.lattice.size);
        if let Some(old) = std::mem::replace(&mut walker.home, home) {
            for cell in extent.cells(old, size) {
                if self.homes.get(&cell) == Some(&slot) {
                    self.homes.remove(&cell);
                }
            }
        }
        if let Some(home) = home {
            self.homes.extend(extent.cells(home, size).map(|cell| (cell, slot)));
        }
    }

    pub(super) fn is_anothers_home(&self, slot: Slot, cell: Cell) -> bool {
        let walker = &self.walkers[slot];
        let mut under = walker.profile.extent.cells(cell, self.lattice.size);
        walker.seat == Seat::Taken && under.any(|cell| self.homes.get(&cell).is_some_and(|&owner| owner != slot))
    }

    /// A walker learns that its destination is another's home when it is next to it, or meets those gathered there.
    #[inline]
    pub(super) fn finds_destination_taken(&self, slot: Slot, next: Cell) -> bool {
        let guide = &self.walkers[slot].guide;
        let idler = self.floor.claimant(next).map(|other| &self.walkers[other]).filter(|other| other.order.is_none());
        let is_worth_a_look = idler.is_some() || guide.turns().next() == Some(next);
        is_worth_a_look
            && guide.final_end().is_some_and(|end| {
                let owner =
                    || self.homes.get(&end).filter(|&&owner| owner != slot).map(|&owner| self.walkers[owner].rally);
                if end == next { owner().is_some() } else { idler.is_some_and(|idler| owner() == Some(idler.rally)) }
            })
    }

    /// Sends a walker whose destination is taken to the nearest place that is not.
    pub(super) fn settle_nearby(&mut self, grid: &Grid, slot: Slot) {
        let walker = &self.walkers[slot];
        let ground = grid.ground_for(&walker.profile);
        if walker.is_out_of_patience(self.clock.now) {
            return self.fail(slot, PathError::Blocked);
        }
        let (at, wanted) = (walker.cell, walker.guide.end().unwrap_or(walker.cell));
        if let Some(place) = self.free_goal_near(ground, slot, wanted) {
            return self.head_for(slot, place, wanted, Reach::Goal);
        }
        let is_in_company = self.homes.get(&wanted).is_some_and(|&owner| self.walkers[owner].rally == walker.rally);
        let origin = if is_in_company && ground.is_open(walker.rally) { walker.rally } else { wanted };
        let (mut flood, mut best, mut limit) = (Spread::new(origin), None, u32::MAX);
        while let Some((cell, steps)) = flood.next(&self.lattice, |cell| ground.exits(cell))
            && steps <= limit
        {
            if !self.is_anothers_home(slot, cell) {
                limit = limit.min(steps + LEEWAY);
                let score = self.lattice.distance_between(at, cell) + Cost::STRAIGHT * (2 * steps);
                best = best.into_iter().chain([(score, cell)]).min();
            }
        }
        let promised = walker.order.as_ref().and_then(|order| order.place.filter(|_| !order.query.is_area()));
        self.head_for(
            slot,
            best.map_or(at, |(_, cell)| cell),
            origin,
            promised.map_or(Reach::Short, |(_, reach)| reach),
        );
    }

    /// Another cell that meets the walker's order, where more than one does.
    fn free_goal_near(&self, ground: &Ground, slot: Slot, origin: Cell) -> Option<Cell> {
        let query = &self.walkers[slot].order.as_ref().filter(|order| order.query.is_area())?.query;
        let mut flood = Spread::new(origin);
        let cells = std::iter::from_fn(|| flood.next(&self.lattice, |cell| ground.exits(cell))).take(OTHER_GOALS);
        cells
            .map(|(cell, _)| cell)
            .find(|&cell| !self.is_anothers_home(slot, cell) && query.is_met_on(&self.lattice, cell))
    }

    /// Gives a walker a place of its own instead of its goal.
    pub(super) fn promise_place(&mut self, slot: Slot, place: Cell, rally: Cell, reach: Reach) {
        self.set_home(slot, Some(place));
        let walker = &mut self.walkers[slot];
        walker.rally = rally;
        if let Some(order) = &mut walker.order {
            order.place = Some((place, reach));
        }
    }

    fn head_for(&mut self, slot: Slot, place: Cell, rally: Cell, reach: Reach) {
        self.promise_place(slot, place, rally, reach);
        self.walkers[slot].drop_guide();
        self.ask_for_route(slot);
    }

    /// Lets each companion ahead of a walker take over the farther of their two homes. That makes no way longer in
    /// sum, and spares them having to pass each other.
    pub(super) fn trade_homes(&mut self, ground: &Ground, mut slot: Slot) {
        for _ in 0..LONGEST_TRADE {
            let Some((dir, next)) = self.walkers[slot].next_step(&self.lattice) else { break };
            let Some(other) = self.floor.claimant(next).filter(|&other| self.are_companions(slot, other)) else {
                break;
            };
            let (walker, ahead) = (&self.walkers[slot], &self.walkers[other]);
            let (at, home, other_home) = (walker.cell, walker.home, ahead.home);
            let is_head_on = ahead.next_step(&self.lattice).is_some_and(|(_, cell)| cell == at);
            let goes_farther = walker.guide.cost > ahead.guide.cost + ground.step_cost(dir, next);
            if ahead.cell != next || !ground.exits(at).has(dir) || !(is_head_on || goes_farther) {
                break;
            }
            let (mut onward, mut back) = (walker.guide.clone(), ahead.guide.clone());
            onward.follow(ground, at, dir);
            back.follow(ground, next, dir.opposite());
            let inspected = walker.inspected.earlier(ahead.inspected);
            let records = [walker.progress, ahead.progress];
            self.walkers[slot].progress.note_trade(records[1], back.cost);
            self.walkers[other].progress.note_trade(records[0], onward.cost);
            self.share_gains(other, slot);
            self.rehome(slot, other_home, back, inspected);
            self.rehome(other, home, onward, inspected);
            slot = other;
        }
    }

    fn rehome(&mut self, slot: Slot, home: Option<Cell>, guide: Guide, inspected: Revision) {
        self.set_home(slot, home);
        let walker = &mut self.walkers[slot];
        if walker.order.is_none() && walker.guide.is_empty() {
            walker.progress.leave_home(&self.clock);
        }

        (walker.guide, walker.inspected, walker.wait) = (guide, inspected, None);
        walker.cancel_search();
        if let Some(((place, _), home)) = walker.order.as_mut().and_then(|order| order.place.as_mut()).zip(home) {
            *place = home;
        }
        self.wake(slot);
        self.arrive_if_there(slot);
    }

    /// Whether both have places at one gathering, and `other` is at it or nearly.
    pub(super) fn are_companions(&self, slot: Slot, other: Slot) -> bool {
        let (walker, other) = (&self.walkers[slot], &self.walkers[other]);
        let has_place = |walker: &Walker| {
            walker.course != Course::Unplanned
                && walker.guide.onward.is_none()
                && walker.home == Some(walker.guide.end().unwrap_or(walker.cell))
        };
        // One that was sent to within a range must not be traded out of it.
        let is_particular = |walker: &Walker| walker.order.as_ref().is_some_and(|order| order.query.is_area());
        other.rally == walker.rally
            && (other.order.is_none() || other.guide.cost < NEARLY_THERE)
            && other.makes_way_for(walker)
            && other.profile == walker.profile
            && has_place(walker)
            && has_place(other)
            && !is_particular(walker)
            && !is_particular(other)
    }
}
