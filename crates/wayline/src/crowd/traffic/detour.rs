//! Small searches that lead a walker round those near it and back to its guide.

use super::{STEERING_BUDGET, SearchScratch};
use crate::{
    Grid, Work,
    best_first::{BestFirst, Rank, Records, Space, State, Stop},
    crowd::{
        Crowd,
        roster::Slot,
        walker::{Course, Walker},
    },
    space::{Cell, Cost, Dir, Ground},
};

/// Far detours are looked for only while this much of the tick's budget is left.
const KEPT_FOR_NEAR: Work = Work(STEERING_BUDGET.0 * 2 / 3);
/// A walker that has gone so many steps without gaining stops dodging, and insists on the shortest way.
const DODGES: u32 = 8;
/// A walker that is held up looks for another door after every so many waits and fruitless steps.
const SETBACKS_BETWEEN_FAR_LOOKS: u32 = 4;
/// The widest change of lane that is put off.
const WIDEST_SHIFT: usize = 6;

/// What it is worth to avoid a cell, by who is on it. Tuned for trip time in rooms, aisles, mazes and open ground.
mod toll {
    use crate::space::Cost;

    pub(super) const ONCOMING_IN_CORRIDOR: Cost = Cost::eighths(48);
    pub(super) const CLOSED_DOOR: Cost = Cost::eighths(48);
    pub(super) const SLOWER: Cost = Cost::eighths(40);
    pub(super) const ONCOMING: Cost = Cost::eighths(20);
    pub(super) const WAITING: Cost = Cost::eighths(20);
    pub(super) const IN_THE_WAY: Cost = Cost::eighths(12);
    pub(super) const RESTING: Cost = Cost::eighths(10);
    pub(super) const COMPANION: Cost = Cost::eighths(6);
    pub(super) const PASSING: Cost = Cost::eighths(2);
}

/// How far a walker looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    /// Round its neighbours.
    Near,
    /// For another door or corridor.
    Far,
}

impl Horizon {
    pub(super) fn after_setbacks(walker: &Walker) -> Self {
        let setbacks = walker.progress.fruitless_steps.wrapping_add(walker.waits.wrapping_add(1));
        if setbacks.is_multiple_of(SETBACKS_BETWEEN_FAR_LOOKS) { Self::Far } else { Self::Near }
    }

    /// How many steps on a detour rejoins the guide, and the effort after which the walker keeps the guide as it is.
    fn limits(self) -> (usize, Work) {
        match self {
            Self::Near => (8, Work(96)),
            Self::Far => (48, Work(1200)),
        }
    }
}

pub(super) fn is_slower(other: &Walker, walker: &Walker) -> bool {
    other.traits.speed * 1.1 < walker.traits.speed
}

struct Surroundings<'a> {
    crowd: &'a Crowd,
    grid: &'a Grid,
    ground: &'a Ground,
    slot: Slot,
    walker: &'a Walker,
    target: Cell,
    /// Tolls are shifted right by this much.
    discount: u32,
}

impl Surroundings<'_> {
    /// A large walker goes round all that it cannot push, moving or not.
    fn toll_for_large(&self, from: Cell, next: Cell) -> Option<Cost> {
        let swept = self.walker.profile.extent.swept(from, next, self.ground.lattice.size);
        let mut others = swept.filter_map(|cell| self.crowd.floor.claimant(cell)).filter(|&other| other != self.slot);
        others.try_fold(Cost::ZERO, |sum, other| {
            (self.crowd.walkers[other].makes_way_for(self.walker) || next == self.target).then_some(sum + toll::PASSING)
        })
    }

    /// `None` where the walker cannot go at all.
    #[inline]
    fn toll(&self, from: Cell, dir: Dir, next: Cell) -> Option<Cost> {
        let (crowd, walker, lattice) = (self.crowd, self.walker, &self.ground.lattice);
        if self.grid.door_ahead(&walker.profile, from, dir).is_some() {
            return Some(toll::CLOSED_DOOR);
        }
        if walker.is_large() {
            return self.toll_for_large(from, next);
        }
        let is_first = from == walker.cell;
        let Some(slot) = (if is_first { crowd.blocker(from, dir, next) } else { crowd.floor.claimant(next) }) else {
            return Some(if is_first && !crowd.is_clear(self.slot, dir, next) { toll::IN_THE_WAY } else { Cost::ZERO });
        };
        let other = &crowd.walkers[slot];
        let heading = other.next_step(lattice).map(|(dir, _)| dir);
        let is_stopped = heading.is_none() || other.wait.is_some();
        if other.traits.is_frozen() || (is_stopped && !other.makes_way_for(walker)) {
            return (next == self.target).then_some(Cost::ZERO);
        }
        Some(match heading {
            _ if other.order.is_none() && crowd.are_companions(self.slot, slot) => toll::COMPANION,
            None => toll::RESTING,
            Some(heading) if lattice.alignment(heading, dir) < 0 => {
                if self.ground.exits(next).count() <= 2 {
                    toll::ONCOMING_IN_CORRIDOR
                } else {
                    toll::ONCOMING
                }
            }
            Some(_) if is_stopped => toll::WAITING,
            Some(heading) if heading == dir && is_slower(other, walker) => toll::SLOWER,
            Some(_) if is_first => toll::IN_THE_WAY,
            Some(_) => toll::PASSING,
        })
    }
}

impl Space for Surroundings<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        node == self.target.0
    }

    #[inline]
    fn estimate(&self, node: u32) -> Cost {
        self.ground.lattice.distance_between(Cell(node), self.target) * self.ground.lightest()
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (ground, cell) = (self.ground, Cell(node));
        let ahead = if node == parent {
            self.walker.heading.unwrap_or(Dir::EAST)
        } else {
            ground.lattice.heading(Cell(parent), cell)
        };
        for dir in ground.exits(cell).ending_with(ahead) {
            let next = ground.lattice.step(cell, dir);
            if next.0 != parent
                && !self.walker.order.as_ref().is_some_and(|order| order.query.avoids(next))
                && let Some(toll) = self.toll(cell, dir, next)
            {
                visit(
                    self,
                    next.0,
                    ground.step_cost(dir, next) + Cost(toll.0 >> self.discount) * ground.weight(cell).into(),
                );
            }
        }
        Work(1)
    }
}

impl Crowd {
    /// Replaces the start of a walker's guide by the best way there is, given who stands about.
    pub(super) fn look_for_detour(&mut self, grid: &Grid, slot: Slot, horizon: Horizon, scratch: &mut SearchScratch) {
        if scratch.budget.is_spent() {
            self.walkers[slot].course = Course::Altered;
            return;
        }
        let is_far = horizon == Horizon::Far && scratch.budget > KEPT_FOR_NEAR;
        let (lookahead, effort) = if is_far { Horizon::Far.limits() } else { Horizon::Near.limits() };
        let walker = &self.walkers[slot];
        let (ground, start, lattice) = (grid.ground_for(&walker.profile), walker.cell, grid.lattice());
        let Some((count, (_, target))) = (1..).zip(walker.guide.steps(lattice, start)).take(lookahead).last() else {
            return;
        };
        let discount = if walker.progress.fruitless_steps > DODGES && !is_far { 4 } else { 0 };
        let space = &mut Surroundings { crowd: self, grid, ground, slot, walker, target, discount };
        scratch.open.reset(Rank::Total);
        scratch.records.reset(lattice.size);
        let (records, open) = (&mut scratch.records, &mut scratch.open);
        let mut search = BestFirst { space, records, open, tracer: &mut (), improves: State::Open };
        search.seed(start.0);
        let mut left = effort;
        let stop = search.run(&mut left, &mut 0);
        scratch.budget.spend(Work(4 + effort.0 - left.0));
        let walker = &mut self.walkers[slot];
        walker.course = Course::Altered;
        if matches!(stop, Stop::Found(_)) {
            let (mut at, before) = (target, walker.guide.whole_cost());
            let backward = std::iter::from_fn(|| {
                let parent = (at != start).then(|| Cell(scratch.records.get(at.0).parent))?;
                Some(lattice.heading(parent, std::mem::replace(&mut at, parent)))
            });
            walker.guide.splice(ground, start, count, backward);
            walker.progress.note_detour(before, walker.guide.whole_cost());
            if is_far {
                // This is as good as a new route, and a search that ignored the crowd would only undo it.
                walker.progress.strayed = Cost::ZERO;
            }
        }
    }

    /// Puts off rejoining the old line for as long as that costs nothing, so that a stream of walkers spreads out.
    pub(super) fn keep_lane(&mut self, grid: &Grid, slot: Slot) {
        let (walker, lattice) = (&self.walkers[slot], grid.lattice());
        let ground = grid.ground_for(&walker.profile);
        let (start, mut turns) = (walker.cell, walker.guide.turns());
        let (Some(heading), Some(corner), Some(after)) = (walker.heading, turns.next(), turns.next()) else { return };
        drop(turns);
        let (shift, width) =
            (lattice.heading(start, corner), lattice.run(start, corner).take(WIDEST_SHIFT + 1).count());
        if lattice.heading(corner, after) != heading || width > WIDEST_SHIFT || !walker.open_ways(grid).has(heading) {
            return;
        }
        let (ahead, joint) = (lattice.step(start, heading), lattice.step(corner, heading));
        let is_restricted = walker.order.as_ref().is_some_and(|order| order.query.avoided.is_some());
        let costs = ground.walk(start, [ahead, joint]).zip(ground.walk(start, [corner, joint]));
        if !is_restricted && costs.is_some_and(|(new, old)| new <= old) && self.is_clear(slot, heading, ahead) {
            let backward = std::iter::repeat_n(shift, width).chain([heading]);
            self.walkers[slot].guide.splice(ground, start, width + 1, backward);
        }
    }
}
