//! What a body works out some 16 times a second.

use super::{
    avoidance, guidance,
    neighbours::{self, Neighbours},
    patience,
    pilot::Errand,
    placing,
    scene::Scene,
    sight,
    tuning::{DODGE_A_BODY, LOOK_A_BODY, THINK_AFTER, THINK_EVERY, THINKING_TOGETHER, avoidance::WALL_SIGHT},
    yielding,
};
use crate::{agents::Slot, parallel};
use glam::Vec2;
use std::time::Duration;

/// Bodies that are told something on one tick spread their thinking over so many phases.
const PHASES: u32 = 4;

/// How a body would get past those near it.
struct Choice {
    neighbours: Neighbours,
    horizon: f32,
    dodge: Option<Vec2>,
}

/// Lets those think whose time it is.
pub(super) fn think(scene: &mut Scene, running: &[Slot]) {
    let is_together = running.len() >= THINKING_TOGETHER * PHASES as usize;
    let mut thinkers = Vec::new();
    for &slot in running {
        let body = &scene.fleet.bodies[slot];
        if body.think_in >= body.slice / 2.0 {
            scene.fleet.bodies[slot].pass_slice();
        } else if is_together {
            thinkers.push(slot);
        } else {
            let elapsed = take_aim(scene, slot);
            act_on(scene, slot, choose(scene, slot), elapsed);
        }
    }
    let foreseen: Vec<_> = parallel::map_each(&thinkers, LOOK_A_BODY, |&slot| sight::foresee(scene, slot)).collect();
    let aim = |(&slot, foreseen): (&Slot, _)| {
        scene.foreseen = foreseen;
        take_aim(scene, slot)
    };
    let elapsed: Vec<f32> = thinkers.iter().zip(foreseen).map(aim).collect();
    scene.foreseen = None;
    let choices = parallel::map_each(&thinkers, DODGE_A_BODY, |&slot| choose(scene, slot));
    for ((&slot, choice), elapsed) in thinkers.iter().zip(choices).zip(elapsed) {
        act_on(scene, slot, choice, elapsed);
    }
}

/// Returns the time since the body last thought.
fn take_aim(scene: &mut Scene, slot: Slot) -> f32 {
    let elapsed = std::mem::take(&mut scene.fleet.bodies[slot].unthought);
    placing::find_start(scene, slot);
    scene.fleet.bodies[slot].leader = scene.agents.leader_of(slot);
    let body = &mut scene.fleet.bodies[slot];
    let period = THINK_EVERY.min(THINK_AFTER / body.speed.max(body.velocity.length()));
    let is_early = elapsed < period * 0.99 && body.think_in == 0.0;
    body.think_in = if is_early { period * (1 + slot.0 % PHASES) as f32 / PHASES as f32 } else { period };

    let aim = guidance::aim(scene, slot, elapsed);
    let position = scene.position(slot);
    let body = &mut scene.fleet.bodies[slot];
    body.aim = aim;
    body.preferred = body.preferred_at(position);
    scene.fleet.bodies[slot].rank = patience::rank(scene, slot);
    elapsed
}

fn choose(scene: &Scene, slot: Slot) -> Choice {
    let position = scene.position(slot);
    let is_going = scene.agents[slot].is_solid() && scene.fleet.roster.is_awake(slot);
    let neighbours = if is_going { neighbours::of(scene, slot) } else { Neighbours::new() };

    let body = &scene.fleet.bodies[slot];
    let horizon = avoidance::horizon(body, position);
    // One that stands moves when it is asked to, and one in a knot has a clear way.
    let may_dodge =
        body.preferred != Vec2::ZERO && !matches!(scene.fleet.pilots[slot].errand.as_deref(), Some(Errand::Untie(_)));
    let jammed = scene.fleet.pilots[slot].progress.jammed(scene.now);
    let walls = || scene.walls(slot).faces(position, WALL_SIGHT);
    let dodge = may_dodge.then(|| avoidance::dodge(body, horizon, jammed, &neighbours, walls)).flatten();
    Choice { neighbours, horizon, dodge }
}

fn act_on(scene: &mut Scene, slot: Slot, Choice { neighbours, horizon, dodge }: Choice, elapsed: f32) {
    scene.fleet.bodies[slot].dodge = dodge;

    yielding::press(scene, slot, &neighbours, horizon);
    if scene.fleet.roster.is_awake(slot) {
        patience::note_progress(scene, slot, elapsed, &neighbours);
        scene.fleet.discs.note_gain(slot, Duration::from_secs_f64(scene.fleet.pilots[slot].progress.gained_at()));
    }
    scene.fleet.bodies[slot].pass_slice();
}
