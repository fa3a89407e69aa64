//! Where solid walkers come to rest. No two have the same home, so none has to fight for one.

use super::{
    Crowd,
    guide::Guide,
    roster::Slot,
    walker::{Course, Seat, Walker},
};
use crate::{
    PathError, Reach, Revision,
    space::{Cell, Cost, Ground, Spread},
};

/// A place this many steps farther from the goal than the nearest is taken if it is on the walker's side.
const LEEWAY: u32 = 2;
/// Farther from their places than this, companions keep them, so that a group arrives in the shape it was given.
const NEARLY_THERE: Cost = Cost::eighths(8 * 48);
/// The most trades that one walker sets off at a time.
const LONGEST_TRADE: usize = 256;

impl Crowd {
    pub(super) fn set_home(&mut self, slot: Slot, home: Option<Cell>) {
        let walker = &mut self.walkers[slot];
        let home = home.filter(|_| walker.seat == Seat::Taken);
        if let Some(old) = std::mem::replace(&mut walker.home, home)
            && self.homes.get(&old) == Some(&slot)
        {
            self.homes.remove(&old);
        }
        self.homes.extend(home.map(|home| (home, slot)));
    }

    pub(super) fn is_anothers_home(&self, slot: Slot, cell: Cell) -> bool {
        self.walkers[slot].seat == Seat::Taken && self.homes.get(&cell).is_some_and(|&owner| owner != slot)
    }

    /// A walker learns that its destination is another's home when it is next to it, or meets those gathered there.
    #[inline]
    pub(super) fn finds_destination_taken(&self, slot: Slot, next: Cell) -> bool {
        let guide = &self.walkers[slot].guide;
        let idler = self.floor.claimant(next).map(|other| &self.walkers[other]).filter(|other| other.order.is_none());
        let is_worth_a_look = idler.is_some() || guide.turns().next() == Some(next);
        is_worth_a_look
            && guide.end().is_some_and(|end| {
                let owner =
                    || self.homes.get(&end).filter(|&&owner| owner != slot).map(|&owner| self.walkers[owner].rally);
                if end == next { owner().is_some() } else { idler.is_some_and(|idler| owner() == Some(idler.rally)) }
            })
    }

    /// Sends a walker whose destination is taken to the nearest place that is not.
    pub(super) fn settle_nearby(&mut self, ground: &Ground, slot: Slot) {
        let walker = &self.walkers[slot];
        if walker.is_out_of_patience(self.clock.now) {
            return self.fail(slot, PathError::Blocked);
        }
        let (at, wanted) = (walker.cell, walker.guide.end().unwrap_or(walker.cell));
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
        let place = best.map_or(at, |(_, cell)| cell);
        self.set_home(slot, Some(place));
        let walker = &mut self.walkers[slot];
        walker.rally = origin;
        if let Some(order) = &mut walker.order {
            order.place = Some((place, order.place.map_or(Reach::Short, |(_, reach)| reach)));
        }
        walker.drop_guide();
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
            walker.course != Course::Unplanned && walker.home == Some(walker.guide.end().unwrap_or(walker.cell))
        };
        other.rally == walker.rally
            && (other.order.is_none() || other.guide.cost < NEARLY_THERE)
            && other.makes_way_for(walker)
            && has_place(walker)
            && has_place(other)
    }
}
