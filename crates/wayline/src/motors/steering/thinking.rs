//! What a body works out some 16 times a second.

use super::{
    avoidance,
    body::Aim,
    context::StepContext,
    corners, gathering, guidance,
    neighbours::{self, NearestBodies, Neighbour, Neighbours},
    patience, placing,
    sight::{self, Foresight},
    state::PathOverride,
    tuning::{
        ARC_SIGHT, CRUISING_DISTANCE, CRUISING_SLACK, DODGE_A_BODY, LOOK_A_BODY, THINK_AFTER, THINK_EVERY,
        THINKERS_AT_ONCE, THINKING_TOGETHER,
        avoidance::{SIGHT, WALL_SIGHT},
    },
    walls::Face,
    yielding,
};
use crate::{
    agents::Slot,
    parallel,
    prefetch::{prefetch, stages_ahead, with_rest},
};
use glam::Vec2;

/// Bodies that are told something on one tick spread their thinking over so many phases.
const PHASES: u32 = 4;

/// How a body would get past those near it.
struct Choice {
    neighbours: Neighbours,
    horizon: f32,
    dodge: Option<Vec2>,
}

/// Lets those think whose time it is.
pub(super) fn think(context: &mut StepContext, running: &[Slot]) {
    let is_together = running.len() >= THINKING_TOGETHER * PHASES as usize;
    let mut thinkers = Vec::new();
    for (&slot, rest) in with_rest(running) {
        stages_ahead(rest, 6).into_iter().for_each(|&later| prefetch(&context.store.bodies[later].think_in));
        let body = &context.store.bodies[slot];
        if body.think_in >= body.substep / 2.0 {
            context.store.bodies[slot].pass_substep();
        } else if is_together {
            thinkers.push(slot);
        } else {
            let elapsed = take_aim(context, slot, None);
            act_on(context, slot, &choose(context, slot, look_round(context, slot)), elapsed);
        }
    }
    thinkers.chunks(THINKERS_AT_ONCE).for_each(|thinkers| think_together(context, thinkers));
}

/// What only reads is spread over the cores.
fn think_together(context: &mut StepContext, thinkers: &[Slot]) {
    let foreseen = parallel::map_batches(thinkers, LOOK_A_BODY, |batch| foresee_all(context, batch));
    let aim = |((&slot, rest), foreseen)| {
        prefetch_thinkers(context, rest);
        take_aim(context, slot, foreseen)
    };
    let elapsed: Vec<f32> = with_rest(thinkers).zip(foreseen.into_iter().flatten()).map(aim).collect();

    let choices = parallel::map_batches(thinkers, DODGE_A_BODY, |batch| choose_all(context, batch));
    for (((&slot, rest), choice), elapsed) in with_rest(thinkers).zip(choices.iter().flatten()).zip(elapsed) {
        stages_ahead(rest, 1).into_iter().for_each(|&later| context.store.prefetch(&context.agents, later));
        act_on(context, slot, choice, elapsed);
        if is_cruising(context, slot) {
            context.store.bodies[slot].think_in *= CRUISING_SLACK;
        }
    }
}

#[inline(always)]
fn prefetch_thinkers(context: &StepContext, rest: &[Slot]) {
    if let Some(&slot) = stages_ahead(rest, 2) {
        context.store.prefetch(&context.agents, slot);
    }
    if let Some(&slot) = stages_ahead(rest, 1) {
        context.grid.view.ground.prefetch(context.store.bodies[slot].cell);
        if sight::is_look_due(context, slot) {
            context.agents[slot].prefetch_way();
        }
    }
}

fn foresee_all(context: &StepContext, thinkers: &[Slot]) -> Vec<Option<Foresight>> {
    let foresee = |(&slot, rest)| {
        prefetch_thinkers(context, rest);
        sight::foresee(context, slot)
    };
    with_rest(thinkers).map(foresee).collect()
}

fn choose_all(context: &StepContext, thinkers: &[Slot]) -> Vec<Choice> {
    let look_round = |(&slot, rest)| {
        let discs = &context.store.discs;
        stages_ahead(rest, 3).into_iter().for_each(|&later| context.store.prefetch(&context.agents, later));
        stages_ahead(rest, 2).into_iter().for_each(|&later| discs.prefetch_buckets(discs.position(later), SIGHT));
        stages_ahead(rest, 1).into_iter().for_each(|&later| discs.prefetch_near(discs.position(later), SIGHT));
        look_round(context, slot)
    };
    let nearest: Vec<_> = with_rest(thinkers).map(look_round).collect();
    thinkers.iter().zip(nearest).map(|(&slot, nearest)| choose(context, slot, nearest)).collect()
}

/// Whether a body gains ground, and is far from its next turn.
fn is_cruising(context: &StepContext, slot: Slot) -> bool {
    let body = &context.store.bodies[slot];
    body.aim.point().is_some_and(|point| point.distance(context.position(slot)) > CRUISING_DISTANCE)
        && !matches!(body.aim, Aim::Shadow { .. })
        && body.hull.is_none()
        && !context.has_stalled(slot, THINK_EVERY)
}

/// Returns the time since the body last thought.
fn take_aim(context: &mut StepContext, slot: Slot, foreseen: Option<Foresight>) -> f32 {
    let elapsed = std::mem::take(&mut context.store.bodies[slot].unthought);
    placing::find_start(context, slot);
    context.store.bodies[slot].leader =
        context.agents.leader_of(slot).or_else(|| gathering::holder_of_point(context, slot));
    let body = &mut context.store.bodies[slot];
    (body.right_of_way, body.footing) = (context.agents[slot].right_of_way(), context.agents[slot].footing());
    let period = THINK_EVERY.min(THINK_AFTER / body.speed.max(body.velocity.length()));
    let is_early = elapsed < period * 0.99 && body.think_in == 0.0;
    body.think_in = if is_early { period * (1 + slot.0 % PHASES) as f32 / PHASES as f32 } else { period };

    let aim = guidance::aim(context, slot, elapsed, foreseen);
    let position = context.position(slot);
    let body = &mut context.store.bodies[slot];
    body.aim = aim;
    body.preferred = body.preferred_at(position);
    context.store.bodies[slot].rank = patience::rank(context, slot);
    elapsed
}

/// `None` if a body need not heed anyone.
fn look_round(context: &StepContext, slot: Slot) -> Option<NearestBodies> {
    let is_resting = matches!(context.store.bodies[slot].aim, Aim::Nowhere)
        && !context.agents[slot].has_order()
        && context.store.bodies[slot].hull.is_none();
    let is_going = context.agents[slot].is_solid() && context.store.awake.has(slot) && !is_resting;
    is_going.then(|| neighbours::nearest_bodies(context, slot))
}

fn choose(context: &StepContext, slot: Slot, nearest: Option<NearestBodies>) -> Choice {
    let position = context.position(slot);
    let neighbours = nearest.map_or_else(Neighbours::new, |nearest| neighbours::describe(context, slot, &nearest));
    let body = &context.store.bodies[slot];
    let horizon = avoidance::horizon(body, position);
    // One that stands moves when it is asked to, one in a deadlock has a clear way, and a player dodges for itself.
    let may_dodge = body.preferred != Vec2::ZERO
        && context.store.states[slot].held.is_none()
        && !matches!(context.store.states[slot].path_override.as_deref(), Some(PathOverride::Resolve(_)));
    let jammed = context.store.states[slot].stall.jammed(context.now);
    let walls = || context.walls(slot).faces(position, WALL_SIGHT);
    let dodge = may_dodge.then(|| avoidance::dodge(body, horizon, jammed, &neighbours, walls)).flatten();
    Choice { neighbours, horizon, dodge }
}

fn act_on(context: &mut StepContext, slot: Slot, choice: &Choice, elapsed: f32) {
    let &Choice { ref neighbours, horizon, dodge } = choice;
    context.store.bodies[slot].dodge = dodge;

    measure_room_to_turn(context, slot, neighbours);
    corners::note_crowding(context, slot, elapsed, neighbours);
    yielding::press(context, slot, neighbours, horizon);
    if context.store.awake.has(slot) && !context.is_steered_directly(slot) {
        patience::note_progress(context, slot, elapsed, neighbours);
    }
    context.store.bodies[slot].pass_substep();
}

fn measure_room_to_turn(context: &mut StepContext, slot: Slot, neighbours: &[Neighbour]) {
    let body = &context.store.bodies[slot];
    let Some(hull) = &body.hull else { return };
    let (heading, wished) = (body.heading, body.dodge.unwrap_or(body.preferred).normalize_or_zero());
    let walls = context.walls(slot).faces(context.position(slot), ARC_SIGHT.min(2.0 * hull.arc_at(body.speed)));
    let others = neighbours.iter().map(|other| Face { normal: other.offset.normalize_or_zero(), gap: other.gap });
    if let Some(hull) = &mut context.store.bodies[slot].hull {
        hull.measure_room(heading, wished, walls.into_iter().chain(others));
    }
}
