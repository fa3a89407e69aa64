//! Where solid walkers come to rest. No two have the same home, so none has to fight for one.

use super::{
    Crowd,
    roster::Slot,
    walker::{Course, Seat},
};
use crate::{
    Reach,
    space::{Cell, Cost, Ground, Spread},
};

/// A place this many steps farther from the goal than the nearest is taken if it is on the walker's side.
const LEEWAY: u32 = 2;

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

    /// Sends a walker whose destination is taken to the nearest place that is not.
    pub(super) fn settle_nearby(&mut self, ground: &Ground, slot: Slot) {
        let walker = &self.walkers[slot];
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

    /// Where a walker's way is barred by companions at rest, each takes the next one's home and the last goes on.
    pub(super) fn trade_homes(&mut self, ground: &Ground, mut slot: Slot) {
        while let Some((dir, next)) = self.walkers[slot].next_step(&self.lattice)
            && let Some(other) = self.floor.claimant(next)
            && self.are_companions(slot, other)
            && self.walkers[slot].guide.end() != Some(next)
        {
            let walker = &mut self.walkers[slot];
            let (at, home, inspected) = (walker.cell, walker.home, walker.inspected);
            let mut onward = std::mem::take(&mut walker.guide);
            onward.follow(ground, at, dir);
            walker.guide.follow(ground, next, dir.opposite());
            walker.cancel_search();
            walker.progress.restart(walker.guide.cost, &self.clock);
            if let Some((place, _)) = walker.order.as_mut().and_then(|order| order.place.as_mut()) {
                *place = next;
            }
            self.set_home(slot, Some(next));
            self.set_home(other, home);
            let companion = &mut self.walkers[other];
            companion.progress.restart(onward.cost, &self.clock);
            companion.progress.leave_home(&self.clock);
            (companion.guide, companion.course, companion.inspected) = (onward, Course::AsPlanned, inspected);
            self.wake(other);
            slot = other;
        }
    }

    /// Whether `other` rests at a gathering in which the walker has a place too.
    pub(super) fn are_companions(&self, slot: Slot, other: Slot) -> bool {
        let (walker, other) = (&self.walkers[slot], &self.walkers[other]);
        let is_at_rest =
            other.order.is_none() && other.guide.is_empty() && other.is_standing() && other.ticket.is_none();
        let has_place = walker.home.is_some() && walker.home == walker.guide.end();
        is_at_rest && has_place && other.rally == walker.rally && other.makes_way_for(walker)
    }
}
