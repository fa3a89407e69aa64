//! Small A* searches that lead an agent round those near it and back to its corridor.

use super::{aisle, scratch::Scratch};
use crate::{
    Grid, PathQuery, Work,
    agents::{Course, Slot},
    best_first::{BestFirst, Records, SortKey, Space, State, Stop},
    movement::cells::{
        board::{Board, is_slower},
        resting,
        tuning::{
            DODGES, FAR_HORIZON, INSISTING_DISCOUNT, KEPT_FOR_NEAR, NEAR_HORIZON, SETBACKS_BETWEEN_FAR_LOOKS,
            STRAY_LIMIT, WIDEST_SHIFT, toll,
        },
        walker::Walker,
    },
    space::{Cell, Cost, Dir, Ground},
};

/// How far an agent looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// Round its neighbours.
    Near,
    /// For another door or aisle.
    Far,
}

impl Look {
    pub(super) fn after_setbacks(board: &Board, slot: Slot) -> Self {
        let waits = board.parts.waiting[slot].count();
        let setbacks = board.parts.progress[slot].fruitless_steps().wrapping_add(waits).wrapping_add(1);
        if setbacks.is_multiple_of(SETBACKS_BETWEEN_FAR_LOOKS) { Self::Far } else { Self::Near }
    }
}

struct Surroundings<'a> {
    board: &'a Board<'a>,
    grid: &'a Grid,
    ground: &'a Ground,
    slot: Slot,
    walker: Walker<'a>,
    target: Cell,
    /// The agent's query, if it bars any step.
    restrictions: Option<&'a PathQuery>,
    /// Tolls are shifted right by so many bits.
    discount: u32,
}

impl Surroundings<'_> {
    /// A large agent goes round all that it cannot push, moving or not.
    fn toll_for_large(&self, from: Cell, next: Cell) -> Option<Cost> {
        let swept = self.walker.extent().swept(from, next, self.ground.lattice.size);
        let mut others = swept.filter_map(|cell| self.board.claimant(cell)).filter(|&other| other != self.slot);
        others.try_fold(Cost::ZERO, |sum, other| {
            (self.board.agents[other].steps_aside_for(&self.walker) || next == self.target)
                .then_some(sum + toll::PASSING)
        })
    }

    /// `None` where the agent cannot go at all.
    #[inline]
    fn toll(&self, from: Cell, dir: Dir, next: Cell) -> Option<Cost> {
        let Self { board, walker, .. } = self;
        if self.grid.door_ahead(walker.profile(), from, dir).is_some() {
            return Some(toll::CLOSED_DOOR);
        }
        if walker.is_large() {
            return self.toll_for_large(from, next);
        }
        if self.ground.lattice.cells_beside(from, dir).is_some_and(|sides| board.sentry(sides, walker).is_some()) {
            return None;
        }
        let is_first = from == walker.cell();
        let Some(slot) = (if is_first {
            board.blocker(from, dir, next)
        } else {
            board.claimant(next).or_else(|| board.body_in_way(from, next))
        }) else {
            return Some(if is_first && !board.is_clear(self.slot, dir, next) { toll::IN_THE_WAY } else { Cost::ZERO });
        };
        let other = board.walker(slot);
        let heading = board.next_step(slot).map(|(dir, _)| dir);
        let is_stopped = heading.is_none() || other.waiting.wait().is_some();
        if other.is_frozen() || (is_stopped && !other.steps_aside_for(walker)) {
            return (next == self.target).then_some(Cost::ZERO);
        }
        Some(match heading {
            _ if !other.has_order() && resting::are_companions(board, self.slot, slot) => toll::COMPANION,
            _ if board.agents.leader_of(slot) == Some(self.slot) && other.makes_way_for(walker) => toll::PASSING,
            None => toll::RESTING,
            Some(heading) if self.ground.lattice.alignment(heading, dir) < 0 => {
                if aisle::is_aisle(self.ground, next) {
                    toll::ONCOMING_IN_AISLE
                } else {
                    toll::ONCOMING
                }
            }
            Some(_) if is_stopped => toll::WAITING,
            Some(heading) if heading == dir && is_slower(&other, walker) => toll::SLOWER,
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
        let ground = self.ground;
        let cell = Cell(node);
        let ahead = if node == parent {
            self.walker.stepper.heading().unwrap_or(Dir::EAST)
        } else {
            ground.lattice.heading(Cell(parent), cell)
        };
        for dir in ground.steps(cell).ending_with(ahead) {
            let next = ground.lattice.step(cell, dir);
            if next.0 != parent
                && !self.restrictions.is_some_and(|query| query.bars(ground, cell, dir))
                && let Some(toll) = self.toll(cell, dir, next)
            {
                let toll = Cost(toll.0 >> self.discount) * ground.weight(cell).into();
                visit(self, next.0, ground.step_cost(dir, next) + toll);
            }
        }
        Work(1)
    }
}

/// Replaces the start of an agent's corridor by the best way there is, given who stands about. Returns whether it
/// found one.
pub(super) fn look_for_detour(board: &mut Board, grid: &Grid, slot: Slot, look: Look, scratch: &mut Scratch) -> bool {
    if scratch.budget.is_spent() {
        board.agents[slot].set_course(Course::Altered);
        return false;
    }
    let is_far = look == Look::Far && scratch.budget > KEPT_FOR_NEAR;
    let horizon = if is_far { FAR_HORIZON } else { NEAR_HORIZON };
    let walker = board.walker(slot);
    let ground = grid.ground_for(walker.profile());
    let start = walker.cell();
    let Some((count, (_, target))) = (1..).zip(walker.steps(&ground.lattice)).take(horizon.steps).last() else {
        return false;
    };
    let insists = board.parts.progress[slot].fruitless_steps() > DODGES && !is_far;
    let discount = if insists { INSISTING_DISCOUNT.ilog2() } else { 0 };
    let restrictions = walker.agent.assignment().map(|order| order.query()).filter(|query| query.may_bar());
    let space = &mut Surroundings { board, grid, ground, slot, walker, target, restrictions, discount };
    scratch.open.reset(SortKey::Total);
    scratch.detour.reset(ground.lattice.size);
    let mut search = BestFirst {
        space,
        records: &mut scratch.detour,
        open: &mut scratch.open,
        tracer: &mut (),
        improves: State::Open,
    };
    search.seed(start.0);
    let mut left = horizon.effort;
    let stop = search.run(&mut left, &mut 0);
    scratch.budget.spend(Work(4 + horizon.effort.0 - left.0));
    board.agents[slot].set_course(Course::Altered);
    if !matches!(stop, Stop::Found(_)) {
        return false;
    }
    let corridor = board.agents[slot].corridor_mut();
    let before = corridor.whole_cost();
    let mut at = target;
    let backward = std::iter::from_fn(|| {
        let parent = (at != start).then(|| Cell(scratch.detour.get(at.0).parent))?;
        Some(ground.lattice.heading(parent, std::mem::replace(&mut at, parent)))
    });
    corridor.splice(ground, start, count, backward);
    board.parts.progress[slot].note_detour(before, corridor.whole_cost());
    if is_far || corridor.whole_cost() > before + STRAY_LIMIT {
        // This is as good as a new route, and a search that ignored the crowd would only undo it.
        board.parts.progress[slot].forgive_straying();
    }
    true
}

/// Puts off rejoining the old line for as long as that costs nothing, so that a stream of agents spreads out.
pub(super) fn keep_lane(board: &mut Board, grid: &Grid, slot: Slot) {
    let walker = board.walker(slot);
    let ground = grid.ground_for(walker.profile());
    let lattice = &ground.lattice;
    let start = walker.cell();
    let Some(heading) = walker.stepper.heading() else { return };
    let Some(corner) = walker.corridor().turns().next() else { return };
    let shift = lattice.heading(start, corner);
    let width = lattice.run(start, corner).take(WIDEST_SHIFT + 1).count();
    // The next turn is looked at last, since it lies elsewhere in memory.
    if width > WIDEST_SHIFT
        || shift == heading
        || walker.corridor().turns().nth(1).is_none_or(|after| lattice.heading(corner, after) != heading)
        || !grid.open_ways(walker.profile(), start).has(heading)
    {
        return;
    }
    let ahead = lattice.step(start, heading);
    let joint = lattice.step(corner, heading);
    let is_restricted = walker.assignment().is_some_and(|assignment| assignment.query().avoided.is_some());
    let costs = ground.walk(start, [ahead, joint]).zip(ground.walk(start, [corner, joint]));
    if !is_restricted && costs.is_some_and(|(new, old)| new <= old) && board.is_clear(slot, heading, ahead) {
        let backward = std::iter::repeat_n(shift, width).chain([heading]);
        board.agents[slot].corridor_mut().splice(ground, start, width + 1, backward);
    }
}
