//! What it is worth to an agent on cells to go round each of those near it.

use super::{aisle, searches::Searches};
use crate::{
    Grid,
    agents::{Course, Slot},
    following::detours::Detour,
    motors::cells::{
        context::{StepContext, is_slower},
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
    pub(super) fn after_setbacks(context: &StepContext, slot: Slot) -> Self {
        let waits = context.store.waiting[slot].count();
        let setbacks = context.store.trips[slot].fruitless_steps().wrapping_add(waits).wrapping_add(1);
        if setbacks.is_multiple_of(SETBACKS_BETWEEN_FAR_LOOKS) { Self::Far } else { Self::Near }
    }
}

struct Surroundings<'a> {
    context: &'a StepContext<'a>,
    grid: &'a Grid,
    ground: &'a Ground,
    slot: Slot,
    walker: Walker<'a>,
    target: Cell,
}

impl Surroundings<'_> {
    /// A large agent goes round all that it cannot push, moving or not.
    fn toll_for_large(&self, from: Cell, next: Cell) -> Option<Cost> {
        let swept = self.walker.extent().swept(from, next, self.ground.lattice.size);
        let mut others = swept.filter_map(|cell| self.context.claimant(cell)).filter(|&other| other != self.slot);
        others.try_fold(Cost::ZERO, |sum, other| {
            (self.context.agents[other].steps_aside_for(&self.walker) || next == self.target)
                .then_some(sum + toll::PASSING)
        })
    }

    /// `None` where the agent cannot go at all.
    #[inline]
    fn toll(&self, from: Cell, dir: Dir, next: Cell) -> Option<Cost> {
        let Self { context, walker, .. } = self;
        if self.grid.barrier_ahead(walker.profile(), from, dir).is_some() {
            return Some(toll::CLOSED_DOOR);
        }
        if walker.is_large() {
            return self.toll_for_large(from, next);
        }
        if self.ground.lattice.cells_beside(from, dir).is_some_and(|sides| context.sentry(sides, walker).is_some()) {
            return None;
        }
        let is_first = from == walker.cell();
        let Some(slot) = (if is_first {
            context.blocker(from, dir, next)
        } else {
            context.claimant(next).or_else(|| context.body_in_way(from, next))
        }) else {
            return Some(if is_first && !context.is_clear(self.slot, dir, next) {
                toll::IN_THE_WAY
            } else {
                Cost::ZERO
            });
        };
        let other = context.walker(slot);
        let heading = context.next_step(slot).map(|(dir, _)| dir);
        let is_stopped = heading.is_none() || other.waiting.wait().is_some();
        if other.is_frozen() || (is_stopped && !other.steps_aside_for(walker)) {
            // One that only stands beside the last step can be gone round.
            let is_on_target = || context.claimant(next) == Some(slot) || context.body_in_way(next, next).is_some();
            return (next == self.target && is_on_target()).then_some(Cost::ZERO);
        }
        Some(match heading {
            _ if !other.has_order() && resting::are_companions(context, self.slot, slot) => toll::COMPANION,
            _ if context.agents.leader_of(slot) == Some(self.slot) && other.makes_way_for(walker) => toll::PASSING,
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

/// Replaces the start of an agent's corridor by the best way there is, given who stands about. Returns whether it
/// found one.
pub(super) fn look_for_detour(
    context: &mut StepContext,
    grid: &Grid,
    slot: Slot,
    look: Look,
    searches: &mut Searches,
) -> bool {
    if searches.local.budget.is_spent() {
        context.agents.set_course(slot, Course::Altered);
        return false;
    }
    // One that looked far would leave its formation.
    let is_far = look == Look::Far && searches.local.budget > KEPT_FOR_NEAR && !context.agents[slot].is_marching();
    let horizon = if is_far { FAR_HORIZON } else { NEAR_HORIZON };
    let walker = context.walker(slot);
    let ground = grid.ground_for(walker.profile());
    if walker.corridor().is_empty() {
        return false;
    }
    let detour = Detour::new(&context.agents, slot, walker.cell(), horizon);
    let insists = context.store.trips[slot].fruitless_steps() > DODGES && !is_far;
    let discount = if insists { INSISTING_DISCOUNT.ilog2() } else { 0 };
    let around = Surroundings { context, grid, ground, slot, walker, target: detour.target };
    let toll = |from, dir, next| Some(Cost(around.toll(from, dir, next)?.0 >> discount) * ground.weight(from).into());
    let is_found =
        searches.local.find(&context.agents, grid, detour, walker.stepper.heading().or(Some(Dir::EAST)), toll);
    context.agents.set_course(slot, Course::Altered);
    if !is_found {
        return false;
    }
    let before = context.agents[slot].corridor().whole_cost();
    searches.local.take(&mut context.agents, grid, detour);
    let after = context.agents[slot].corridor().whole_cost();
    context.store.trips[slot].note_detour(before, after);
    if is_far || after > before + STRAY_LIMIT {
        // This is as good as a new route, and a search that ignored the crowd would only undo it.
        context.store.trips[slot].forgive_straying();
    }
    true
}

/// Puts off rejoining the old line for as long as that costs nothing, so that a stream of agents spreads out.
pub(super) fn keep_lane(context: &mut StepContext, grid: &Grid, slot: Slot) {
    let walker = context.walker(slot);
    let ground = grid.ground_for(walker.profile());
    let lattice = &ground.lattice;
    let start = walker.cell();

    let Some(heading) = walker.stepper.heading() else { return };
    let Some(corner) = walker.corridor().turns().next() else { return };
    let shift = lattice.heading(start, corner);
    let width = lattice.run(start, corner).take(WIDEST_SHIFT + 1).count();
    // The next turn and the order are looked at last, since they lie elsewhere in memory.
    if width > WIDEST_SHIFT
        || shift == heading
        || walker.corridor().turns().nth(1).is_none_or(|after| lattice.heading(corner, after) != heading)
        || !grid.open_ways(walker.profile(), start).has(heading)
        || walker.is_marching()
    {
        return;
    }
    let ahead = lattice.step(start, heading);
    let joint = lattice.step(corner, heading);
    let is_restricted = walker.assignment().is_some_and(|assignment| assignment.query().avoided.is_some());
    let costs = ground.walk(start, [ahead, joint]).zip(ground.walk(start, [corner, joint]));
    if !is_restricted && costs.is_some_and(|(new, old)| new <= old) && context.is_clear(slot, heading, ahead) {
        let backward = std::iter::repeat_n(shift, width).chain([heading]);
        context.agents.splice(slot, ground, width + 1, backward);
    }
}
