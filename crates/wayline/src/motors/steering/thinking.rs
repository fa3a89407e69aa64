//! What a body works out some 16 times a second.

use super::{
    arrival, avoidance,
    body::Aim,
    context::StepContext,
    corners, guidance,
    neighbours::{self, Neighbour, Neighbours},
    patience, placing,
    sight::{self, Foresight},
    state::PathOverride,
    tuning::{
        ARC_SIGHT, CRUISING_DISTANCE, CRUISING_SLACK, DODGE_A_BODY, LOOK_A_BODY, THINK_AFTER, THINK_EVERY,
        THINKING_SQUARE, THINKING_TOGETHER, avoidance::WALL_SIGHT,
    },
    walls::Face,
    yielding,
};
use crate::{agents::Slot, parallel};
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
    for &slot in running {
        let body = &context.store.bodies[slot];
        if body.think_in >= body.substep / 2.0 {
            context.store.bodies[slot].pass_substep();
        } else if is_together {
            thinkers.push(slot);
        } else {
            let elapsed = take_aim(context, slot, None);
            act_on(context, slot, choose(context, slot), elapsed);
        }
    }
    // Those who think one after another then have the same neighbours and walls in the cache.
    thinkers.sort_by_cached_key(|&slot| {
        let square = (context.position(slot) / THINKING_SQUARE).as_ivec2();
        (square.y as i16, square.x as i16)
    });
    let foreseen: Vec<_> = parallel::map_each(&thinkers, LOOK_A_BODY, |&slot| sight::foresee(context, slot)).collect();
    let aim = |(&slot, foreseen): (&Slot, _)| take_aim(context, slot, foreseen);
    let elapsed: Vec<f32> = thinkers.iter().zip(foreseen).map(aim).collect();

    let choices = parallel::map_each(&thinkers, DODGE_A_BODY, |&slot| choose(context, slot));
    for ((&slot, choice), elapsed) in thinkers.iter().zip(choices).zip(elapsed) {
        act_on(context, slot, choice, elapsed);
        if is_cruising(context, slot) {
            context.store.bodies[slot].think_in *= CRUISING_SLACK;
        }
    }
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
        context.agents.leader_of(slot).or_else(|| arrival::holder_of_point(context, slot));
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

fn choose(context: &StepContext, slot: Slot) -> Choice {
    let position = context.position(slot);
    let is_resting = matches!(context.store.bodies[slot].aim, Aim::Nowhere)
        && !context.agents[slot].has_order()
        && context.store.bodies[slot].hull.is_none();
    let is_going = context.agents[slot].is_solid() && context.store.awake.has(slot) && !is_resting;
    let neighbours = if is_going { neighbours::of(context, slot) } else { Neighbours::new() };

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

fn act_on(context: &mut StepContext, slot: Slot, Choice { neighbours, horizon, dodge }: Choice, elapsed: f32) {
    context.store.bodies[slot].dodge = dodge;

    measure_room_to_turn(context, slot, &neighbours);
    corners::note_crowding(context, slot, elapsed, &neighbours);
    yielding::press(context, slot, &neighbours, horizon);
    if context.store.awake.has(slot) && !context.is_steered_directly(slot) {
        patience::note_progress(context, slot, elapsed, &neighbours);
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
