//! Decides who enters which cell.
//!
//! Standing walkers choose in order of rank. One whose next cell is taken looks for a way round, or else pushes those
//! of lower rank aside or backs out of a corridor to let them by. So the highest in rank always gets on, and every
//! walker's turn to be the highest comes.

mod corridor;
mod detour;
mod large;
mod link;
mod room;
mod shove;

pub(super) use room::Reservation;

use super::{
    Crowd, Gait,
    roster::Slot,
    walker::{Caution, Course, Seat, Walker},
};
use crate::{
    Grid, PathError, Work,
    best_first::{Heap, Record},
    search::CellRecords,
    space::{Cell, Cost, Dir, Dirs},
};
use detour::Horizon;
use rustc_hash::FxHashMap;
use std::time::Duration;

/// What a tick may spend on detours and long chains. Once it is spent, those of lower rank wait or push on.
const STEERING_BUDGET: Work = Work(8_000);
/// What it may spend on looking for shortcuts at any angle. After that, walkers take a plain step.
const SHORTCUT_BUDGET: Work = Work(40_000);
/// A guide that has grown by this much is planned again, since the best way may by now be another.
const STRAY_LIMIT: Cost = Cost::eighths(8 * 16);
/// After so many waits in a row before a walker that will not make way, it searches for a route round.
const WAITS_BEFORE_SEARCH: u32 = 2;
/// It searches again after this many more.
const WAITS_BETWEEN_SEARCHES: u32 = 16;

/// Right of way. The lowest value goes first: the oldest errand, then the shortest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u128);

impl Rank {
    const FIRST: Self = Self(0);
    const NONE: Self = Self(u128::MAX);
}

/// A walker stands until something changes on a cell, or for as long as a step would take.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    cell: Cell,
    seen: Option<(Slot, Posture)>,
    until: Duration,
    /// Its own, or that of a walker that is about to push it.
    rank: Rank,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Posture {
    Standing,
    Moving,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// Solid walkers for which there was no room.
    pub(super) crowded_out: Vec<Slot>,
    /// Walkers that are stuck in mid-step behind one that cannot move.
    pub(super) stranded: Vec<Slot>,
    /// Walkers that reached their destination and found it to be another's home.
    pub(super) homeless: Vec<Slot>,
    deciders: Vec<(Rank, Slot)>,
    search: Option<Box<SearchScratch>>,
}

#[derive(Default)]
struct SearchScratch {
    open: Heap,
    records: CellRecords,
    /// What is left in this tick for looking round.
    budget: Work,
    shortcut_budget: Work,
    chain: FxHashMap<u32, Record<Cost>>,
}

impl Walker {
    pub(super) fn waits_for(&self, cell: Cell) -> bool {
        self.is_standing() && self.wait.is_some_and(|wait| wait.cell == cell)
    }
}

impl Crowd {
    /// No wait lasts longer than a walker takes over this cost.
    const LONGEST_WAIT: Cost = Cost::eighths(8 * 4);

    /// Lets each walker that stands on a centre choose its next step.
    #[doc(hidden)]
    pub fn steer(&mut self, grid: &Grid) {
        if !self.is_for(grid) {
            return;
        }
        self.lattice = *grid.lattice();
        while let Some(slot) = self.scratch.stranded.pop() {
            self.turn_back(grid, slot);
        }
        while let Some(slot) = self.scratch.homeless.pop() {
            let walker = &self.walkers[slot];
            if walker.order.is_some() && walker.course != Course::Unplanned {
                self.settle_nearby(grid, slot);
            }
        }
        let mut deciders = std::mem::take(&mut self.scratch.deciders);
        let mut search = self.scratch.search.take().unwrap_or_default();
        if self.clock.round == self.clock.first_round {
            (search.budget, search.shortcut_budget) = (STEERING_BUDGET, SHORTCUT_BUDGET);
        }
        self.touch_standing(grid);
        for at in 0..self.standing.len() {
            let slot = self.standing[at];
            let walker = &self.walkers[slot];
            if !walker.is_standing() || walker.allowance == 0 {
                continue;
            }
            if !walker.wants_to_walk() {
                if walker.is_at_link() {
                    self.pass_link(grid, slot, &mut search);
                }
            } else if walker.seat != Seat::Taken {
                self.walk_on(grid, slot, &mut search.shortcut_budget);
            } else if walker.ticket.is_none() && self.is_hopeless(slot) {
                self.fail(slot, PathError::Blocked);
            } else {
                deciders.push((self.rank(slot), slot));
            }
        }
        deciders.sort_unstable_by_key(|&(rank, _)| rank);
        for (_, slot) in deciders.drain(..) {
            if self.walkers[slot].is_standing()
                && self.walkers[slot].wants_to_walk()
                && self.current_wait(slot).is_none()
            {
                self.decide(grid, slot, &mut search);
            }
        }
        (self.scratch.deciders, self.scratch.search) = (deciders, Some(search));
    }

    /// Starts to fetch what their choices will read, so that the waits overlap.
    fn touch_standing(&self, grid: &Grid) {
        for walker in self.standing.iter().map(|&slot| &self.walkers[slot]) {
            walker.touch();
            std::hint::black_box((walker.wait.is_some(), walker.ticket.is_some(), walker.waits));
            std::hint::black_box((self.floor.claimant(walker.cell), grid.view.ground.exits(walker.cell)));
        }
    }

    /// For a walker that heeds no other.
    #[inline]
    fn walk_on(&mut self, grid: &Grid, slot: Slot, budget: &mut Work) {
        if let Some((dir, _)) = self.legal_next_step(grid, slot)
            && !(self.walkers[slot].traits.gait == Gait::AnyAngle && self.take_shortcut(grid, slot, budget))
        {
            self.begin_step(grid, slot, dir);
        }
    }

    /// The guide's next step, unless a door is closed there. If an edit has barred it, the walker asks for a new route.
    fn legal_next_step(&mut self, grid: &Grid, slot: Slot) -> Option<(Dir, Cell)> {
        let walker = &self.walkers[slot];
        let (ground, (dir, next)) = (grid.ground_for(&walker.profile), walker.next_step(&self.lattice)?);
        // Only a route that began in a wall may lead on through one.
        let is_way_out = || !ground.is_open(walker.cell) && (ground.is_open(next) || walker.inspected == self.revision);
        if ground.exits(walker.cell).has(dir) || (is_way_out() && walker.ticket.is_none()) {
            let Some(door) = grid.door_ahead(&walker.profile, walker.cell, dir) else { return Some((dir, next)) };
            self.wait_at_door(slot, door);
        } else if walker.ticket.is_none() {
            self.ask_for_route(slot);
        }
        None
    }

    fn decide(&mut self, grid: &Grid, slot: Slot, search: &mut SearchScratch) {
        let walker = &mut self.walkers[slot];
        let ground = grid.ground_for(&walker.profile);
        walker.wait = None;
        if walker.progress.strayed > STRAY_LIMIT && walker.ticket.is_none() {
            self.ask_for_route(slot);
        }
        if self.walkers[slot].course == Course::Altered && !self.walkers[slot].is_large() {
            self.keep_lane(grid, slot);
        }
        let Some((dir, next)) = self.legal_next_step(grid, slot) else { return };
        let walker = &self.walkers[slot];
        if walker.is_large() {
            return self.decide_for_large(grid, slot, next, search);
        }
        if self.finds_destination_taken(slot, next) {
            return self.settle_nearby(grid, slot);
        }
        let horizon = if self.faces_oncoming_in_corridor(ground, slot) {
            Horizon::Far
        } else if walker.course != Course::Displaced && self.is_clear(slot, dir, next) {
            return self.begin_step(grid, slot, dir);
        } else {
            Horizon::after_setbacks(walker)
        };
        if let Some(other) = self.floor.claimant(next).filter(|&other| self.walkers[other].makes_way_for(walker)) {
            self.share_gains(slot, other);
        }
        self.look_for_detour(grid, slot, horizon, search);
        self.trade_homes(ground, slot);
        let Some((dir, next)) = self.legal_next_step(grid, slot) else { return self.arrive_if_there(slot) };
        let cell = self.walkers[slot].cell;
        let Some(other) = self.blocker(cell, dir, next) else { return self.begin_step(grid, slot, dir) };
        let is_reserved = self.reserver(cell, next).is_some();
        if !is_reserved && self.walkers[other].is_unyielding_to(&self.walkers[slot]) {
            self.wait_before_unyielding(slot, other);
        } else if is_reserved || !self.is_ready(other) || self.effective_rank(other) < self.rank(slot) {
            self.wait_for(slot, other, self.rank(slot));
        } else if !self.back_out_if_need_be(grid, slot, other, search)
            && self.shove(grid, slot, other, self.errand(slot, Dirs::NONE.with(dir)), search) == shove::Shoved::Never
        {
            self.wait_before_unyielding(slot, other);
        }
    }

    /// It also gives up its rank, so that it shuts in nobody who could get out past it.
    fn wait_before_unyielding(&mut self, slot: Slot, other: Slot) {
        let walker = &mut self.walkers[slot];
        walker.refusals = walker.refusals.saturating_add(1);
        let refusals = walker.refusals;
        if refusals >= WAITS_BEFORE_SEARCH {
            walker.progress.since = self.clock.tick;
        }
        self.wait_for(slot, other, self.rank(slot));
        if refusals % WAITS_BETWEEN_SEARCHES == WAITS_BEFORE_SEARCH {
            self.search_warily(slot);
        }
    }

    fn search_warily(&mut self, slot: Slot) {
        let walker = &mut self.walkers[slot];
        if let (Some(order), None) = (&mut walker.order, walker.ticket) {
            order.caution = Caution::Wary;
            let team = walker.traits.team;
            self.sight_unyielding(team);
            self.ask_for_route(slot);
        }
    }

    fn wait_for(&mut self, slot: Slot, other: Slot, rank: Rank) {
        if self.walkers[other].traits.team == self.walkers[slot].traits.team {
            self.share_gains(slot, other);
        }
        let cell = self.walkers[other].cell;
        let seen = self.look_at(cell);
        let step = self.walkers[other].step().map(|step| self.walkers[other].time_for(step.cost));
        let walker = &mut self.walkers[slot];
        let own = walker.time_for(Cost::STRAIGHT);
        let until = self.clock.now.saturating_add(step.map_or(own, |step| step.clamp(own, own.saturating_mul(4))));
        (walker.wait, walker.waits) = (Some(Wait { cell, seen, until, rank }), walker.waits.saturating_add(1));
    }

    /// Whether a walker stands, and could step in this tick. One that has just used up its time counts as moving, or
    /// those of lower rank would get to choose before it.
    #[inline]
    fn is_ready(&self, slot: Slot) -> bool {
        let walker = &self.walkers[slot];
        walker.is_standing() && (walker.allowance > 0 || walker.advanced_in <= self.clock.first_round)
    }

    #[inline]
    fn look_at(&self, cell: Cell) -> Option<(Slot, Posture)> {
        let slot = self.floor.claimant(cell)?;
        Some((slot, if self.is_ready(slot) { Posture::Standing } else { Posture::Moving }))
    }

    #[inline]
    fn current_wait(&self, slot: Slot) -> Option<&Wait> {
        self.walkers[slot]
            .wait
            .as_ref()
            .filter(|wait| self.clock.now < wait.until && self.look_at(wait.cell) == wait.seen)
    }

    #[inline]
    fn rank(&self, slot: Slot) -> Rank {
        let walker = &self.walkers[slot];
        if !walker.wants_to_walk() && !walker.is_at_link() {
            return Rank::NONE;
        }
        let cost = walker.progress.first_cost.0.min(u32::MAX.into());
        Rank(u128::from(walker.progress.since) << 64 | u128::from(cost) << 32 | u128::from(slot.0))
    }

    #[inline]
    fn effective_rank(&self, slot: Slot) -> Rank {
        self.current_wait(slot).map_or(self.rank(slot), |wait| wait.rank)
    }

    /// Whether a step can be taken now and at full speed.
    fn is_clear(&self, slot: Slot, dir: Dir, next: Cell) -> bool {
        let walker = &self.walkers[slot];
        let hinders = |leaver: Slot| {
            let leaver = &self.walkers[leaver];
            detour::is_slower(leaver, walker)
                || leaver.step().is_some_and(|step| self.lattice.alignment(step.dir, dir) < 0)
        };
        self.blocker(walker.cell, dir, next).is_none() && !self.floor.leaver(next).is_some_and(hinders)
    }

    /// The walker that keeps a step from beginning: it has reserved the cell, is on it or stuck in leaving it, or is
    /// crossing the diagonal.
    #[inline]
    fn blocker(&self, from: Cell, dir: Dir, next: Cell) -> Option<Slot> {
        let stuck = || self.floor.leaver(next).filter(|&leaver| self.walkers[leaver].traits.is_frozen());
        self.reserver(from, next)
            .or_else(|| self.crosser(from, dir))
            .or_else(|| self.floor.claimant(next))
            .or_else(stuck)
    }

    #[inline]
    fn crosser(&self, from: Cell, dir: Dir) -> Option<Slot> {
        if !dir.is_oblique() || self.lattice.tiling.is_hex() {
            return None;
        }
        let (left, right) =
            (self.lattice.neighbour(from, dir.turned(1))?, self.lattice.neighbour(from, dir.turned(-1))?);
        let crossing = |from: Cell, to: Cell| {
            self.floor.leaver(from).filter(|&other| self.walkers[other].step().is_some_and(|step| step.to == to))
        };
        crossing(left, right).or_else(|| crossing(right, left))
    }

    /// A little noise, the same on every run, so that no tie is broken the same way for ever.
    #[inline]
    fn jitter(&self, cell: Cell, dir: Dir) -> Cost {
        let seed = (u64::from(cell.0) << 3 | dir.index() as u64) ^ self.clock.tick << 35;
        Cost(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
    }
}
