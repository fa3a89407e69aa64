//! Moves walkers along the steps that they have begun.
//!
//! Invariant: a solid walker that enters a cell is never further through its step than the one that leaves the cell,
//! and does not start until the other has gone if their steps meet at less than a right angle. Steps that share no
//! cell do not cross. So centres stay 1/√2 of a cell apart.

use super::{
    Crowd, Notice,
    roster::Slot,
    walker::{Course, Motion, Seat, Sense, Step},
};
use crate::{
    Grid, Revision,
    space::{Cell, Dir, Dirs, Ground},
};

/// After so many rounds of one tick only walkers that gain ground go on, so that jostling at any speed ends.
const JOSTLING_ROUNDS: u64 = 64;

/// So many walkers are fetched from memory together.
const BATCH: usize = 32;

/// What a round did with a walker.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moved {
    No,
    Partway,
    ToCentre,
}

impl Crowd {
    /// Moves each walker as far as its speed and the others allow, but not past the next cell's centre.
    #[doc(hidden)]
    pub fn advance(&mut self) {
        self.clock.round += 1;
        self.changed.clear();
        self.standing.clear();
        let (round, mut queue) = (self.clock.round, Vec::new());
        let running = std::mem::take(&mut self.running);
        for (at, &first) in running.iter().enumerate() {
            if at % BATCH == 0 {
                self.touch_with_leaders(&running[at..running.len().min(at + BATCH)]);
            }
            if self.coast(first) {
                continue;
            }
            // Those in front go first.
            let mut next = Some(first);
            while let Some(slot) = next.filter(|&slot| self.walkers[slot].advanced_in != round) {
                self.walkers[slot].advanced_in = round;
                queue.push(slot);
                next = self.walker_in_front(slot);
            }
            while let Some(slot) = queue.pop() {
                let moved = self.move_walker(slot);
                self.end_round(slot, moved);
            }
        }
        self.rouse_neighbours();
    }

    fn touch_with_leaders(&self, slots: &[Slot]) {
        slots.iter().for_each(|&slot| self.walkers[slot].touch());
        for &slot in slots {
            self.walkers[self.walkers[slot].step().map_or(slot, |step| step.leader)].touch();
        }
    }

    /// The commonest case, in short: a walker has the cell ahead to itself, and will not reach it in this tick.
    #[inline]
    fn coast(&mut self, slot: Slot) -> bool {
        let (id, walker) = (self.walkers.id(slot), &mut self.walkers[slot]);
        let Motion::Stepping(step @ Step { sense: Sense::Forward, .. }) = &mut walker.motion else { return false };
        if walker.advanced_in == self.clock.round || !(1..step.length() - step.done).contains(&walker.allowance) {
            return false;
        }
        step.done += std::mem::take(&mut walker.allowance);
        if walker.seat == Seat::Taken && walker.is_gaining() {
            walker.progress.gained_at = self.clock.now;
        }
        let state = walker.state(&self.lattice);
        (walker.advanced_in, walker.reported) = (self.clock.round, Some(state.activity));
        walker.leave_round();
        self.changed.push((id, state));
        true
    }

    /// Lets those who wait for a walker that has just stopped choose in the same round as it does.
    fn rouse_neighbours(&mut self) {
        for at in 0..self.standing.len() {
            let walker = &self.walkers[self.standing[at]];
            let (cell, dirs) = (walker.cell, if walker.seat == Seat::Taken { self.lattice.dirs } else { Dirs::NONE });
            for dir in dirs {
                let neighbour = self.lattice.neighbour(cell, dir).and_then(|cell| self.floor.claimant(cell));
                if let Some(slot) = neighbour.filter(|&slot| self.walkers[slot].waits_for(cell)) {
                    self.wake(slot);
                }
            }
        }
    }

    /// Reports a walker, and keeps it for the next round if it may yet use its time.
    #[inline]
    fn end_round(&mut self, slot: Slot, moved: Moved) {
        let (rounds, walker) = (self.clock.round - self.clock.first_round, &self.walkers[slot]);
        let has_more = walker.allowance > 0
            && match moved {
                Moved::ToCentre => walker.is_under_way() || walker.wants_to_walk() || walker.is_at_link(),
                _ if walker.is_standing() => false,
                _ => self.walker_in_front(slot).is_some_and(|front| self.walkers[front].is_running()),
            };
        let is_jostling = || rounds > JOSTLING_ROUNDS && walker.seat == Seat::Taken && !walker.is_gaining();
        let goes_on = has_more && !is_jostling();
        let activity = walker.activity();
        let is_news = moved != Moved::No || Some(activity) != walker.reported;
        // Until its last round, only a stop on a centre is worth telling.
        let tells = is_news && (!goes_on || moved == Moved::ToCentre);
        if tells {
            self.changed.push((self.walkers.id(slot), walker.state(&self.lattice)));
        }
        let walker = &mut self.walkers[slot];
        walker.reported = (tells || !is_news).then_some(activity);
        if goes_on {
            walker.join_round();
            self.running.push(slot);
            self.standing.extend(walker.is_standing().then_some(slot));
        } else {
            walker.leave_round();
        }
    }

    /// The walker whose step limits this one's.
    #[inline]
    fn walker_in_front(&self, slot: Slot) -> Option<Slot> {
        let walker = &self.walkers[slot];
        let step = walker.step().filter(|_| walker.seat == Seat::Taken)?;
        match step.sense {
            Sense::Following => Some(step.leader).filter(|&leader| {
                let leader = &self.walkers[leader];
                leader.seat == Seat::Taken && leader.step().is_some_and(|theirs| theirs.from == step.to)
            }),
            Sense::Forward => None,
            Sense::Back => self.floor.claimant(step.from).filter(|&follower| follower != slot),
        }
    }

    #[inline]
    fn move_walker(&mut self, slot: Slot) -> Moved {
        let Some(&step) = self.walkers[slot].step() else { return self.glide(slot) };
        let front = self.walker_in_front(slot).map(|front| &self.walkers[front]);
        let level = |front: &Step| front.done * step.cost.0 / front.cost.0;
        let (sense, limit) = match (step.sense, front.and_then(|front| front.step())) {
            (Sense::Back, None) => (Sense::Back, 0),
            // One more than level, so that the follower is always back first.
            (Sense::Back, Some(front)) => (Sense::Back, (level(front) + 1).min(step.done)),
            (_, None) => (Sense::Forward, step.length()),
            (_, Some(front)) if self.lattice.alignment(step.dir, front.dir) < 0 => (Sense::Following, step.done),
            (_, Some(front)) => (Sense::Following, level(front).max(step.done)),
        };
        let (is_clear, is_stranded) = (front.is_none(), front.is_some_and(|front| front.traits.is_frozen()));
        let walker = &mut self.walkers[slot];
        if sense == Sense::Following && (is_stranded || walker.is_out_of_patience(self.clock.now)) {
            self.scratch.stranded.push(slot);
        }
        let travel = limit.abs_diff(step.done).min(walker.allowance);
        let (done, end) =
            if sense == Sense::Back { (step.done - travel, 0) } else { (step.done + travel, step.length()) };
        walker.allowance -= travel;
        if travel > 0 && walker.seat == Seat::Taken && sense != Sense::Back && walker.is_gaining() {
            walker.progress.gained_at = self.clock.now;
        }
        if done == end && is_clear {
            self.finish_step(slot, step);
            return Moved::ToCentre;
        }
        walker.motion = Motion::Stepping(Step { done, sense, ..step });
        if travel == 0 { Moved::No } else { Moved::Partway }
    }

    fn finish_step(&mut self, slot: Slot, step: Step) {
        let walker = &self.walkers[slot];
        if walker.seat == Seat::Taken && walker.is_large() {
            let (extent, size) = (walker.profile.extent, self.lattice.size);
            let kept = extent.cells(walker.cell, size);
            extent.swept(step.from, step.to, size).for_each(|cell| self.floor.set_claimant(cell, None));
            kept.for_each(|cell| self.floor.set_claimant(cell, Some(slot)));
        } else if walker.seat == Seat::Taken {
            self.floor.set_leaver(step.from, None);
            if step.sense == Sense::Back {
                self.release(slot, step.to);
            }
        }
        self.walkers[slot].motion = Motion::Standing;
        if step.sense != Sense::Back {
            self.notify(slot, Notice::Entered(step.to.xy()));
        }
        self.arrive_if_there(slot);
    }

    fn glide(&mut self, slot: Slot) -> Moved {
        let walker = &mut self.walkers[slot];
        let may_move = walker.is_under_way();
        let (Motion::Gliding(glide), true) = (&mut walker.motion, may_move) else { return Moved::No };
        let (to, length) = glide.leg(&self.lattice);
        let travel = (length - glide.done).min(walker.allowance);
        if travel == 0 && glide.done < length {
            return Moved::No;
        }
        walker.allowance -= travel;
        if travel > 0 {
            walker.progress.gained_at = self.clock.now;
        }
        glide.done += travel;
        if glide.done < length {
            return Moved::Partway;
        }
        let passed = glide.way.pop().zip(glide.shortcut.as_mut());
        if let Some((cell, shortcut)) = passed {
            shortcut.entered = cell;
        }
        // A glide that has begun stays under way.
        (glide.from, glide.done) = (to, 1);
        let (entered, is_over) = (glide.shortcut.map(|shortcut| shortcut.entered), glide.way.is_empty());
        if let Some(cell) = entered {
            self.notify(slot, Notice::Entered(cell.xy()));
        }
        if is_over {
            self.walkers[slot].motion = Motion::Standing;
            self.arrive_if_there(slot);
        }
        Moved::ToCentre
    }

    /// Sets a standing walker off. If it is solid, the cell ahead must have no claimant.
    pub(super) fn begin_step(&mut self, grid: &Grid, slot: Slot, dir: Dir) {
        let walker = &mut self.walkers[slot];
        let ground = grid.ground_for(&walker.profile);
        let (from, to) = (walker.cell, self.lattice.step(walker.cell, dir));
        let cost = self.lattice.length(dir) * ground.pace(to).into();
        let leader = (walker.seat == Seat::Taken).then(|| self.floor.leaver(to)).flatten();
        let (sense, leader) = leader.map_or((Sense::Forward, slot), |leader| (Sense::Following, leader));
        walker.motion = Motion::Stepping(Step { from, to, dir, sense, leader, cost, done: 0 });
        walker.stop_waiting();
        self.note_step(ground, slot, dir);
        if self.walkers[slot].seat == Seat::Taken && !self.walkers[slot].is_large() {
            self.floor.set_claimant(from, None);
            self.floor.set_leaver(from, Some(slot));
            self.floor.set_claimant(to, Some(slot));
            self.wake(slot);
        }
    }

    /// Moves a walker's cell one step on, and everything that is reckoned from it.
    pub(super) fn note_step(&mut self, ground: &Ground, slot: Slot, dir: Dir) {
        let walker = &mut self.walkers[slot];
        let (before, is_chosen) =
            (walker.guide.whole_cost(), walker.next_step(&self.lattice).is_some_and(|next| next.0 == dir));
        if walker.is_at_rest() {
            walker.progress.leave_home(&self.clock);
        }
        walker.cell = walker.guide.follow(ground, walker.cell, dir);
        walker.heading = Some(dir);
        walker.progress.note_step(before, walker.guide.whole_cost());
        if walker.is_gaining() {
            walker.refusals = 0;
        }
        if let Some(steps) = &mut walker.pushed_since_search {
            steps.push(dir);
        }
        if !is_chosen && walker.course != Course::Unplanned {
            walker.course = Course::Displaced;
        }
    }

    /// Turns back every walker whose step an edit has made illegal.
    pub(super) fn turn_back_from_walls(&mut self, grid: &Grid, since: Revision) {
        for at in 0..self.busy.len() {
            let slot = self.busy[at];
            let walker = &self.walkers[slot];
            let ground = grid.ground_for(&walker.profile);
            match &walker.motion {
                Motion::Stepping(step) if !ground.allows(step.from, step.dir) => self.turn_back(grid, slot),
                Motion::Gliding(glide) if glide.shortcut.is_some() => self.check_shortcut(grid, slot, since),
                Motion::Gliding(glide) if glide.way.iter().any(|&cell| !ground.is_open(cell)) => {
                    self.put_down_here(slot)
                }
                _ => {}
            }
        }
    }

    /// Reverses a step, and those of the walkers that follow it. Each keeps its claim until it is back.
    pub(super) fn turn_back(&mut self, grid: &Grid, first: Slot) {
        let mut next = Some(first);
        while let Some(slot) = next.take()
            && let Motion::Stepping(step) = &mut self.walkers[slot].motion
            && step.sense != Sense::Back
        {
            step.sense = Sense::Back;
            let step = *step;
            let walker = &self.walkers[slot];
            let has_nowhere_to_go = walker.is_at_rest();
            self.note_step(grid.ground_for(&walker.profile), slot, step.dir.opposite());
            if self.walkers[slot].seat == Seat::Taken {
                next = self.floor.claimant(step.from);
                self.floor.set_claimant(step.from, next.or(Some(slot)));
            }
            if has_nowhere_to_go {
                self.rest(slot);
            }
        }
    }

    /// Gives up a claim. A walker that is going back to the cell takes it over.
    pub(super) fn release(&mut self, slot: Slot, cell: Cell) {
        if self.floor.claimant(cell) == Some(slot) {
            let is_going_back =
                |&leaver: &Slot| self.walkers[leaver].step().is_some_and(|step| step.sense == Sense::Back);
            self.floor.set_claimant(cell, self.floor.leaver(cell).filter(is_going_back));
        }
    }
}
